"""Which method runs when none is named."""

import numpy as np
import pandas as pd
import pytest

import mbcore
from mbcore.methods import default
from mbcore.problem import Problem


def network(name, rows=1000):
    return mbcore.load_network(name).sample(rows, seed=5).to_frame()


@pytest.mark.parametrize(("name", "target"), [("lucas", "Lung_cancer"), ("child", "Disease")])
def test_categories_that_form_a_sparse_network_get_posterior(name, target):
    result = mbcore.select(network(name), target)
    assert result.method == "posterior"
    assert "Posterior" in result.reason


def test_a_number_a_gap_or_groups_make_it_boosted():
    table, rng = network("lucas"), np.random.default_rng(0)
    gappy = table.assign(Smoking=table.Smoking.mask(rng.random(1000) < 0.1))
    assert mbcore.select(gappy, "Lung_cancer").method == "boosted"
    assert mbcore.select(table.assign(age=rng.normal(size=1000)), "Lung_cancer").method == "boosted"
    assert mbcore.select(table, "Lung_cancer", groups=np.arange(1000) // 5).method == "boosted"


def test_unrelated_categories_get_boosted():
    table = pd.DataFrame(np.random.default_rng(0).integers(2, size=(600, 20))).add_prefix("x")
    result = mbcore.select(table.assign(y=table.x3 ^ table.x7), "y")
    assert (result.method, sorted(result.selected)) == ("boosted", ["x3", "x7"])


def test_items_with_a_hidden_common_cause_get_boosted():
    rng = np.random.default_rng(0)
    items = (rng.normal(size=(3000, 15)) + rng.normal(size=(3000, 1))).round().clip(-2, 2)
    table = pd.DataFrame(items).add_prefix("x")
    result = mbcore.select(table.assign(y=table.x0 + table.x1 > rng.logistic(size=3000)), "y")
    assert (result.method, sorted(result.selected)) == ("boosted", ["x0", "x1"])


def test_the_choice_encodes_nothing_if_it_is_given_a_tester(monkeypatch):
    problem = Problem(mbcore.load_network("lucas").sample(1000, seed=5), "Lung_cancer")
    monkeypatch.delattr(default, "make_tester")
    assert default.choose(problem.data, "Lung_cancer", problem.ci)[0] == "posterior"
    assert problem.ci.n_tests == 0
