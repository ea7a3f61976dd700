"""The ranking of any method's list, and its held-out skill at each length."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import mbcore
from mbcore.evaluation.cross_validation import cross_validate
from mbcore.evaluation.shortlist import shortlist
from mbcore.evaluation.skill_curve import lengths, skill_curve
from mbcore.evaluation.trust import assess

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(3000, 8)), columns=list("abcdefgh"))
LINEAR = X.assign(y=2 * X.c + X.a + 0.12 * X.b + RNG.normal(size=3000))


def test_members_are_ordered_as_forward_regression_orders_them():
    found = shortlist(mbcore.select(LINEAR, "y", "iamb"))

    left = [sm.OLS(LINEAR.y, sm.add_constant(X)[["const", *"cab"[:k]]]).fit().ssr for k in range(4)]
    assert list(found.ranked) == ["c", "a", "b"]
    assert list(found.ranked.values()) == pytest.approx(
        1 - np.divide(left[1:], left[:-1]), abs=0.01
    )


@pytest.mark.parametrize("method", ["boosted", "lasso"])
def test_a_cut_of_a_ranking_is_its_n_features(method):
    result = mbcore.select(LINEAR, "y", method, keep=["h"])
    for length in (1, 5):
        again = mbcore.select(LINEAR, "y", method, keep=["h"], n_features=length)
        assert shortlist(result, length).features == again.selected


@pytest.mark.parametrize("method", ["boosted", "dcmb"])
def test_the_curve_follows_the_share_of_variance_that_is_known(method):
    curve = skill_curve(mbcore.select(LINEAR, "y", method))

    assert [curve.points[k].mean for k in range(3)] == pytest.approx([0, 4 / 6, 5 / 6], abs=0.02)
    assert curve.everything.mean == pytest.approx(5 / 6, abs=0.02)
    assert (curve.n_features, curve.enough, curve.wanting) == (8, 2, {0, 1})


def test_features_chosen_from_noise_show_no_skill_at_any_length():
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(60, 150))).add_prefix("x")
    result = mbcore.select(frame, "x0", "lasso", n_features=8)
    chosen_on_all_rows = cross_validate(frame[["x0", *result.selected]], "x0", "all")

    assert max(point.mean for point in skill_curve(result).points.values()) < 0.1
    assert chosen_on_all_rows.means["nb.r2"] > 0.25


def test_trust_judges_the_list_as_it_was_cut():
    result = mbcore.select(LINEAR, "y", "dcmb")
    trust = assess(result, subsamples=2, classifiers=["boosted"], length=1)

    assert list(trust.features.index) == ["c"] and not trust.others
    assert trust.accuracy.r2.iloc[0] == pytest.approx(skill_curve(result).points[1].mean)


def test_a_long_ranking_is_scored_at_a_few_lengths_with_its_own_among_them():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 200))).add_prefix("x")
    scored = lengths(mbcore.select(frame, "x0", "lasso", n_features=37), also=150)
    assert {0, 1, 37, 150} <= {*scored} and len(scored) <= 20
