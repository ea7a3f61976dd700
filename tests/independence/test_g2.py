import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import log_ndtr, logsumexp
from scipy.stats import chi2

import mbcore
from mbcore.independence.chi2 import chi2_log_p, surely_enough
from mbcore.independence.choice import make_tester
from mbcore.independence.outcomes import Outcome, Query
from mbcore.kernels import kernel
from mbcore.reading.columns import from_matrix
from tests.references import naive


@kernel
def log_p_and_bound(statistic, df, log_p):
    return chi2_log_p(statistic, df), surely_enough(df, log_p)


def table(n_rows, levels, missing=0.0, seed=0):
    """Dependent columns, as naive rows and as a Dataset whose levels are used as they are."""
    rng = np.random.default_rng(seed)
    shared = rng.integers(1000, size=(n_rows, 1))
    noise = rng.integers(1000, size=(n_rows, len(levels)))
    values = (np.where(rng.random(noise.shape) < 0.4, shared, noise) % levels).astype(float)
    values[rng.random(values.shape) < missing * (np.arange(len(levels)) % 2)] = np.nan
    rows = [[None if math.isnan(v) else v for v in row] for row in values.tolist()]
    return rows, replace(from_matrix(values, types="category"), sampled=True)


def test_g2_matches_bnlearn(reference):
    data = mbcore.read_table(reference / "networks" / "alarm_500.txt")
    expected = pd.read_csv(reference / "expected" / "g2_alarm_500.csv", keep_default_na=False)
    assert len(expected) == 60
    for row in expected.itertuples():
        found = mbcore.ci_test(data, row.x, row.y, row.given.split())
        assert found.statistic == pytest.approx(row.g2, rel=1e-9, abs=1e-9)
        assert found.df == max(row.df, 1)
        assert found.log_p == pytest.approx(row.log_p, rel=1e-8, abs=1e-8)


@pytest.mark.parametrize("n_rows", [12, 64, 129, 513, 3000])
@pytest.mark.parametrize("missing", [0, 0.2], ids=["complete", "gaps"])
@pytest.mark.parametrize(
    "levels", [(2, 3, 4, 2, 2), (20, 2, 3, 2, 2), (3, 2, 25, 9, 2)], ids=["bits", "wide", "rows"]
)
def test_g2_matches_its_definition(n_rows, missing, levels):
    rows, data = table(n_rows, levels, missing)
    for x, y, given in [(0, 1, ()), (1, 0, (2,)), (0, 4, (2, 3)), (3, 0, (1, 2, 4))]:
        names = [data.names[v] for v in (x, y, *given)]
        found = mbcore.ci_test(data, names[0], names[1], names[2:])
        statistic, df, log_p, outcome = naive.g2(rows, x, y, given)
        assert (found.statistic, found.df) == (pytest.approx(statistic, abs=1e-8), df)
        assert found.log_p == pytest.approx(log_p, abs=1e-6)
        assert found.outcome == outcome


def test_p_that_underflows_keeps_its_logarithm():
    frame = pd.DataFrame({"a": [0, 1] * 5000, "b": [1, 0] * 5000})
    found = mbcore.ci_test(frame, "a", "b")
    assert found.statistic == pytest.approx(20000 * math.log(2))
    assert found.log_p == pytest.approx(math.log(2) + log_ndtr(-math.sqrt(found.statistic)))
    assert found.p == 0


def test_no_degrees_of_freedom_count_as_one():
    frame = pd.DataFrame({"a": [0, 1] * 50, "b": [0, 0, 1, 1] * 25, "z": [0, 1] * 50, "c": 7})
    assert mbcore.ci_test(frame, "a", "b", ["z"]) == (0, 1, 0, Outcome.INDEPENDENT)
    assert mbcore.ci_test(frame, "a", "c") == (0, 1, 0, Outcome.INDEPENDENT)


@pytest.mark.parametrize("df", [1, 2, 3, 4, 7, 30, 255, 256, 2001])
def test_log_p_matches_scipy_and_the_bound_holds(df):
    for statistic in [1e-6, 0.3, df - 0.5, df, df + 1, 2 * df + 30, 999, 1200]:
        expected = chi2.logsf(statistic, df)
        assert log_p_and_bound(float(statistic), df, 0.0)[0] == pytest.approx(expected, rel=1e-9)
    for log_p in (-0.7, -4.6, -200.0):
        assert chi2.logsf(log_p_and_bound(1.0, df, log_p)[1], df) < log_p


def test_log_p_of_a_huge_statistic_is_the_poisson_sum():
    x, k = 5e5, np.arange(20)
    expected = -x + logsumexp(k * math.log(x) - [math.lgamma(i + 1) for i in k])
    assert log_p_and_bound(2 * x, 40, 0.0)[0] == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("seed", range(12))
def test_a_batched_search_is_its_single_tests(seed):
    levels = (2, 3, 2, 4, 2, 18, 2, 3)
    rows, data = table([60, 250, 900][seed % 3], levels, 0.15 * (seed % 2), seed)
    ci = make_tester(data, merge=False)
    pool, candidates = [4, 1, 3, 6], [1, 5, 6, 7]
    search = ci.search(0)
    separated = search.separate(candidates, within=pool, forced=[2])

    for x in candidates:
        sets = [(2, *s) for s in naive.subsets([z for z in pool if z != x], 2)]
        tests = [naive.g2(rows, x, 0, given) for given in sets]
        outcomes = [test[3] for test in tests]
        end = outcomes.index("independent") + 1 if "independent" in outcomes else len(sets)
        listed = ci.tests(Query(0, (), (2,), pool, 0, 2), x)
        assert [(s, t.outcome) for s, t in listed] == list(zip(sets, outcomes, strict=True))[:end]
        assert search.separator(x) == (sets[end - 1] if "independent" in outcomes else None)
        assert (x in separated) == ("independent" in outcomes)
        if decided := [test[2] for test in tests[:end] if test[3] != "undecided"]:
            assert search.log_p(x) == pytest.approx(max(decided))
        else:
            assert x in search.untested()
