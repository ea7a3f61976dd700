"""The rank tests, against SciPy and tabulated quantiles."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mbcore import InputError
from mbcore.evaluation.ranks import critical_difference, rank
from mbcore.view.charts.critical_difference import diagram


@pytest.mark.parametrize("seed", range(8))
def test_friedman_is_scipys_and_iman_davenport_is_anova_on_the_ranks(seed):
    rng = np.random.default_rng(seed)
    n, m = rng.integers(4, 12), rng.integers(3, 9)
    scores = rng.normal(size=(n, m)) + np.arange(m) * 0.3
    ranks = stats.rankdata(-scores, axis=1)
    between = n * ((ranks.mean(axis=0) - ranks.mean()) ** 2).sum() / (m - 1)
    f = between / (((ranks - ranks.mean(axis=0)) ** 2).sum() / ((m - 1) * (n - 1)))

    found = rank(pd.DataFrame(scores))

    assert (found.chi2, found.chi2_p) == pytest.approx(tuple(stats.friedmanchisquare(*scores.T)))
    assert (found.f, found.f_p) == pytest.approx((f, stats.f.sf(f, m - 1, (m - 1) * (n - 1))))


@pytest.mark.parametrize(("m", "q"), [(2, 1.960), (5, 2.728), (8, 3.031), (13, 3.313)])
def test_the_critical_difference_has_the_tabulated_quantile(m, q):
    assert critical_difference(m, 12) == pytest.approx(q * (m * (m + 1) / 72) ** 0.5, rel=3e-4)


def test_ties_share_a_rank_and_failures_share_the_worst():
    table = pd.DataFrame([[0.1 + 0.2, 0.3, 0.1, 0.9], [None, 0.5, None, 0.2]], columns=list("ABCD"))

    assert rank(table).mean_ranks == {"D": 1.5, "B": 1.75, "A": 3.0, "C": 3.75}
    assert rank(table, higher_is_better=False).mean_ranks["A"] == 3.0


def test_two_data_sets_that_agree_on_two_methods_prove_nothing():
    found = rank(pd.DataFrame({"A": [2, 2], "B": [1, 1]}))

    assert (found.f, found.f_p, found.significant) == (np.inf, 0.5, False)
    assert found.to_dict()["f"] is None


def test_bars_join_exactly_the_methods_within_the_critical_difference():
    scores = np.random.default_rng(1).normal(size=(14, 7)) + np.arange(7) * 0.7
    found = rank(pd.DataFrame(scores, columns=list("ABCDEFG")))
    ranks, cliques = found.mean_ranks, found.cliques()

    for a in ranks:
        for b in set(ranks) - {a}:
            close = abs(ranks[a] - ranks[b]) < found.critical_difference
            assert any({a, b} <= set(clique) for clique in cliques) == close
    assert not any(set(a) < set(b) for a in cliques for b in cliques)
    assert sum(trace.line.width == 5 for trace in diagram(found).data) == len(cliques) > 1


def test_a_tie_is_called_a_tie():
    scores = pd.DataFrame({"A": [2] * 12, "B": [2] * 12, "C": [1] * 12})

    assert "A and B tie for first, and are clearly ahead of C." in rank(scores).verdict()
    assert "A ranks first" in rank(scores.assign(A=3)).verdict()


def test_one_data_set_is_refused():
    with pytest.raises(InputError, match="two data sets"):
        rank(pd.DataFrame({"A": [1], "B": [2]}))
