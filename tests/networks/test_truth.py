"""The truth among visible variables, and with exact copies as one."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import mbcore
from mbcore.networks.truth import hiding, mean_score, true_blanket, true_causes, true_neighbours
from tests.references.graphs import random_dag


def subsets(names):
    return (set(chosen) for size in range(len(names) + 1) for chosen in combinations(names, size))


@pytest.mark.parametrize("seed", range(25))
def test_the_visible_truth_matches_its_definition(seed):
    graph = random_dag(seed, 6, 8)
    names = np.random.default_rng(seed).permutation(sorted(graph)).tolist()
    truth, visible = hiding(graph, names[:2]), set(names[2:])
    for target in visible:
        others = visible - {target}

        def apart(name, given, target=target):
            return nx.is_d_separator(graph, target, name, given)

        assert true_blanket(truth, target) == {x for x in others if not apart(x, others - {x})}
        assert true_neighbours(truth, target) == {
            x for x in others if not any(apart(x, given) for given in subsets(others - {x}))
        }


def test_causes_act_through_hidden_variables():
    graph = nx.DiGraph([("Far", "A"), ("A", "U"), ("U", "Y"), ("B", "Y"), ("U", "C")])
    assert true_causes(hiding(graph, ["U"]), "Y") == {"A", "B"}


def test_a_hidden_variable_has_no_column_and_changes_no_other():
    network = mbcore.load_network("lucas")
    whole, part = network.sample(200), network.sample(200, hidden=["Genetics"])
    assert part.to_frame().equals(whole.to_frame().drop(columns="Genetics"))
    assert "Attention_Disorder" in true_blanket(part.truth, "Lung_cancer")
    assert "Attention_Disorder" not in true_blanket(whole.truth, "Lung_cancer")


def test_the_oracle_is_right_about_an_excluded_common_cause():
    data = mbcore.parse_network("U -> A, Y").sample(100)
    found = mbcore.select_all(data, test="oracle", exclude=["U"])
    assert found["Y"].selected == ["A"]
    assert mean_score(found, data.truth).f1 == 1


@pytest.mark.parametrize("original", ["Hub", "zHub"])
def test_the_name_of_a_copy_changes_no_score(original):
    network = mbcore.parse_network(f"{original} -> Twin : 1\n{original} -> A, B, C\nD -> C")
    data = network.sample(5000)
    assert mean_score(mbcore.select_all(data), data.truth).f1 == 1
