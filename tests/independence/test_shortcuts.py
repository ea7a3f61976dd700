"""Every way of counting, and every shortcut, gives what testing one set at a time gives."""

import math
import threading
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import mbcore
from mbcore import progress, threads
from mbcore.api import as_dataset
from mbcore.independence import g2
from mbcore.independence.outcomes import Outcome, Query
from mbcore.independence.search import rank
from mbcore.problem import Problem
from tests.references import naive


def factor_table(n_rows, n_columns, levels, factors=1, gaps=0.0, seed=0):
    """Columns that share a few factors, cut unevenly into each number of levels in turn."""
    rng = np.random.default_rng(seed)
    loadings = rng.uniform(0.2, 1.3, (factors, n_columns))
    loadings *= rng.random(loadings.shape) < 1.5 / factors
    values = rng.normal(size=(n_rows, factors)) @ loadings + rng.normal(size=(n_rows, n_columns))
    for j, column in enumerate(values.T):
        shares = np.linspace(0, 1, levels[j % len(levels)] + 1)[1:-1] ** rng.uniform(0.7, 1.4)
        column[:] = np.digitize(column, np.quantile(column, shares))
    values[:, 2::3][rng.random(values[:, 2::3].shape) < gaps] = np.nan
    return as_dataset(pd.DataFrame(values).add_prefix("x").astype("category"))


def new_tester(data, **options):
    return Problem(data, test="g2", groups=False, time=False, **options).ci


def found(result):
    return result.selected, result.neighbours, result.via, result.recovered, result.removed


@pytest.mark.parametrize(
    ("n_rows", "levels", "gaps"),
    [(2500, (4,), 0), (3000, (2, 5, 3), 0.1), (150_077, (3, 2, 4), 0.05)],
    ids=["dense", "mixed", "tall"],
)
def test_a_batch_equals_single_tests(n_rows, levels, gaps):
    ci = new_tester(factor_table(n_rows, 28, levels, factors=2, gaps=gaps))
    pool, candidates = [1, 2, 3, 4, 5, 6], range(7, 28)
    search = ci.search(0, candidates)
    search.separate(within=pool)
    subsets = [given for size in range(4) for given in combinations(pool, size)]
    for x in candidates:
        tests = [(ci.test(0, x, given), given) for given in subsets]
        decided = [pair for pair in tests if pair[0].outcome is not Outcome.UNDECIDED]
        first = next((given for t, given in decided if t.outcome is Outcome.INDEPENDENT), None)
        assert search.separator(x) == first
        if first is None:
            assert search.log_p(x) == max(test.log_p for test, _ in decided)
    assert 0 < len(search.separated()) < len(candidates)


def test_ties_go_by_variable_wherever_they_stand():
    values = {
        7: math.inf,
        6: math.inf,
        5: -3.0,
        4: -3 + 1e-12,
        3: -3 + 1e-6,
        2: -8.0,
        1: 0.0,
        0: 0.0,
    }
    assert rank(values, values.get) == [2, 4, 5, 3, 0, 1, 6, 7]


@pytest.mark.parametrize("pool", [(), (3,), (5, 3, 4)])
@pytest.mark.parametrize("fixed", [(), (2,)])
def test_a_search_lists_its_single_tests_in_order(pool, fixed):
    ci = new_tester(factor_table(20_000, 8, (2,)), alpha=0.5)
    listed = ci.tests(Query(0, forced=fixed, pool=pool, largest=2), 1)
    subsets = [(*fixed, *some) for size in range(3) for some in combinations(pool, size)]
    assert [given for given, _ in listed] == subsets


@pytest.mark.parametrize("given", [(), (1,), (2, 3), (5, 4, 2)])
def test_counts_shared_between_tests_match_the_definition(given):
    ci = new_tester(factor_table(150_077, 9, (2, 3), gaps=0.1))
    rows = [[None if c < 0 else c for c in row] for row in ci.encoding.columns.codes.T.tolist()]
    for x, y in ((0, 7), (8, 6)):
        statistic, df, *_ = naive.g2(rows, x, y, given)
        for test in (ci.test(x, y, given), ci.test(y, x, given[::-1])):
            assert (test.statistic, test.df) == (pytest.approx(statistic), df)
    assert ci.workspace().table.joint.known.any()


@pytest.mark.parametrize(
    ("n_rows", "levels", "gaps"), [(40, (2, 3, 4), 0), (333, (3, 2, 7), 0.2), (9000, (16, 2), 0.01)]
)
def test_bounds_hold_the_exact_statistic_closely(n_rows, levels, gaps):
    ci = new_tester(factor_table(n_rows, g2.FEWEST_COLUMNS + 9, levels, factors=3, gaps=gaps))
    bounded = 0
    for target in range(3):
        low, high, df = ci.bounds(target)
        for x in ci.features(target):
            if df[x]:
                test = ci.test(target, x)
                assert low[x] <= test.statistic <= high[x] < low[x] + n_rows * 3e-4
                assert test.df == df[x]
                bounded += 1
    assert bounded > ci.n_variables


SHAPES = {
    "dense": lambda: factor_table(4000, 20, (3, 4)),
    "dense with gaps": lambda: factor_table(6000, 22, (2, 3), factors=2, gaps=0.05, seed=1),
    "wide": lambda: factor_table(90, 400, (2, 3), factors=6, gaps=0.1, seed=2),
    "tall": lambda: factor_table(150_000, 12, (3, 2), factors=3, seed=3),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("method", ["dcmb", "mmmb", "hiton-mb", "pcmb", "ipcmb"])
def test_searches_that_end_early_give_what_whole_ones_do(shape, method):
    data, options = SHAPES[shape](), {"k_or": 1, "k_and": 1} if method == "dcmb" else {}
    whole = Problem(data, test="g2")
    whole.ci.all_targets, whole.ci.screens = True, False
    for target in data.names[:4]:
        quick = mbcore.select(data, target, method, test="g2", **options)
        assert found(quick) == found(whole.select(target, method, **options))


def test_no_neighbour_is_searched_in_full_when_every_column_is_a_member():
    data = factor_table(30_000, 26, (2,), seed=4)
    alone = mbcore.select(data, "x0", "mmpc")
    blanket = mbcore.select(data, "x0", "dcmb", k_and=1)
    assert len(blanket.selected) >= 22
    assert blanket.n_tests < 3 * alone.n_tests


@pytest.mark.parametrize("shape", SHAPES)
def test_any_number_of_threads_gives_the_same_result_count_and_trace(monkeypatch, shape):
    def run(limit):
        monkeypatch.setattr(threads, "thread_limit", lambda: limit)
        result = mbcore.select(data, "x0", "dcmb", test="g2", k_and=0.5)
        steps = [(step.kind, list(step.variables)) for step in result.trace.steps]
        return found(result), result.n_tests, steps

    data = SHAPES[shape]()
    monkeypatch.setattr(threads, "_PATIENCE", -1)
    assert run(1) == run(2) == run(5)


def test_a_long_search_uses_other_threads_and_can_be_stopped(monkeypatch):
    class Stop(BaseException):
        pass

    def watch(*_):
        watchers.add(threading.current_thread())
        if len(ci._cursors) > 1:
            raise Stop

    monkeypatch.setattr(threads, "thread_limit", lambda: 2)
    ci, watchers = new_tester(factor_table(8000, 200, (2,))), set()
    with pytest.raises(Stop), progress.watching(watch):
        ci.search(0, range(180, 200)).separate(within=range(1, 180))
    assert watchers == {threading.current_thread()}
    assert ci.n_tests < 5 * math.comb(179, 3)
