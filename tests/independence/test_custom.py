"""A plain Python function as the test of independence."""

import json
import pickle
import runpy
from collections import Counter
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.base import clone

import mbcore
from mbcore.selectors import DCMBSelector
from mbcore.view import script

TESTING = [name for name, method in mbcore.METHODS.items() if method.tests]


def partial_correlation(x, y, given):
    """Fisher's z, from its definition."""
    precision = np.linalg.inv(np.atleast_2d(np.corrcoef(np.c_[x, y, given].T)))
    r = precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1])
    return 2 * stats.norm.sf(abs(np.arctanh(r)) * np.sqrt(len(x) - given.shape[1] - 3))


@pytest.fixture(scope="module")
def table():
    far, parent, y, spouse, child, noise = np.random.default_rng(0).normal(size=(6, 300))
    parent += far
    y += parent
    child += y + spouse
    names = ["far", "parent", "y", "spouse", "child", "noise"]
    return pd.DataFrame(np.c_[far, parent, y, spouse, child, noise], columns=names)


@pytest.mark.parametrize("method", TESTING)
def test_every_method_decides_as_with_the_compiled_test(table, method):
    own = mbcore.select(table, "y", method, test=partial_correlation)
    compiled = mbcore.select(table, "y", method, test="fisher-z")
    assert own.selected == compiled.selected
    assert len(own.trace.steps) == len(compiled.trace.steps)
    assert str(own.why("far")).splitlines()[0] == str(compiled.why("far")).splitlines()[0]


def test_ci_test_reports_the_p_value_of_the_function(table):
    found = mbcore.ci_test(table, "far", "y", ["parent"], test=partial_correlation)
    assert found.p == pytest.approx(partial_correlation(table.far, table.y, table[["parent"]]))
    found = mbcore.ci_test(table, "noise", "y", test=lambda x, y, _: stats.kendalltau(x, y))
    assert found.p == pytest.approx(stats.kendalltau(table.noise, table.y).pvalue)


@pytest.mark.parametrize(
    ("p", "outcome"),
    [(0, "dependent"), (0.01, "dependent"), (1, "independent"), (None, "undecided")],
)
def test_outcomes(table, p, outcome):
    assert mbcore.ci_test(table, "far", "y", test=lambda *_: p).outcome == outcome


@pytest.mark.parametrize("answer", [True, 1.5, -0.1, "0.5", (3.0, 0.1)])
def test_anything_but_a_p_value_is_refused(table, answer):
    with pytest.raises(mbcore.InputError, match="must return a p-value"):
        mbcore.select(table, "y", "dcmb", test=lambda *_: answer)


def test_a_random_function_gets_each_question_once_so_the_trace_agrees(table):
    rng, asked = np.random.default_rng(0), Counter()

    def random(x, y, given):
        asked[x.name, y.name, *given] += 1
        return rng.uniform(0, 0.015)

    result = mbcore.select(table, "y", "dcmb", test=random)
    assert result.trace.steps
    assert result.problem.select("y").selected == result.selected
    assert set(asked.values()) == {1}


def test_the_function_gets_complete_rows_with_their_own_values():
    frame = pd.DataFrame(
        {
            "x": [0.5, 1.5, None, 3.5, 9.25] * 4,
            "y": ["a", "b", "a", None, "c"] * 4,
            "z": np.arange(20) ** 2 / 7,
        }
    )
    seen = []
    mbcore.ci_test(frame, "x", "y", ["z"], test=lambda *columns: seen.append(columns))
    x, y, given = seen[0]
    expected = frame.dropna()
    assert (x.tolist(), y.tolist()) == (expected.x.tolist(), expected.y.tolist())
    assert y.dtype == "category"
    assert given.to_dict("list") == {"z": expected.z.tolist()}


def test_a_result_is_stored_and_shown(table):
    result = mbcore.select(table, "y", "dcmb", test=partial_correlation)
    stored = json.loads(json.dumps(result.to_dict()))
    assert stored["settings"]["test"] == "function partial_correlation"
    assert str(pickle.loads(pickle.dumps(result)).why("far")) == str(result.why("far"))
    assert result.player()


def test_the_script_imports_the_function_or_asks_for_it(table, tmp_path):
    table.to_csv(tmp_path / "table.csv", index=False)
    origin = script.from_file(str(tmp_path / "table.csv"))
    result = mbcore.select(table, "y", "dcmb", test=partial_correlation)
    (tmp_path / "again.py").write_text(script.script(result, origin), encoding="utf-8")
    assert runpy.run_path(tmp_path / "again.py")["result"].selected == result.selected

    result = mbcore.select(table, "y", "dcmb", test=partial(partial_correlation))
    assert "Put your function 'partial_correlation' here" in script.script(result, origin)


def test_a_selector_takes_a_function(table):
    selector = clone(DCMBSelector(test=partial_correlation)).fit(table.drop(columns="y"), table.y)
    selector = pickle.loads(pickle.dumps(selector))
    assert list(selector.get_feature_names_out()) == ["parent", "spouse", "child"]
