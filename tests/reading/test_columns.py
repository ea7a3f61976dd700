"""Typing the columns of frames and matrices, and spotting leaks."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse

from mbcore import InputError
from mbcore.data.leaks import leaks
from mbcore.reading.columns import from_frame, from_matrix


def values(data, name):
    return [None if pd.isna(x) else x for x in data.to_frame([name])[name]]


@settings(max_examples=80, deadline=None, derandomize=True, database=None)
@given(
    arrays(
        float,
        array_shapes(min_dims=2, max_dims=2, max_side=25),
        elements=st.integers(-6, 6).map(float) | st.sampled_from([0.5, 1e18, np.nan]),
    ),
    st.sampled_from([np.asarray, sparse.csr_array, sparse.coo_matrix]),
)
def test_numbers_follow_the_stated_rule(matrix, stored):
    data = from_matrix(stored(matrix))
    for i, column in enumerate(matrix.T):
        seen = sorted({x for x in column if x == x})
        category = len(seen) <= 2 or (len(seen) <= 10 and all(x % 1 == 0 for x in seen))
        assert data.numeric[i] != category
        assert values(data, f"X{i + 1}") == [x if x == x else None for x in column]
        assert not category or list(data.levels[data.slot[i]]) == seen


@pytest.mark.parametrize(
    ("column", "numeric", "expected"),
    [
        (pd.array(["b", None, "a"], "string"), False, ["b", None, "a"]),
        (pd.array(["b", None, "a"], "string[pyarrow]"), False, ["b", None, "a"]),
        (pd.array([7, None, 3], "Int64"), False, [7, None, 3]),
        (pd.array([7, None, 3], "int64[pyarrow]"), False, [7, None, 3]),
        (pd.array([0.5, 1, 2], "Float64"), True, [0.5, 1, 2]),
        (pd.array([True, None, False], "boolean"), False, [True, None, False]),
        (np.array([True, False, True]), False, [True, False, True]),
        (np.array([2**63, 2**63 + 1, 0], "uint64"), False, [2**63, 2**63 + 1, 0]),
        (np.array([0.5, 1.5, np.inf, 2], "float16"), True, [0.5, 1.5, None, 2]),
        (pd.Categorical(["b", None, "NA"], ["z", "b", "NA"]), False, ["b", None, None]),
        (pd.Categorical([0.5, 1.5, 2.5]), False, [0.5, 1.5, 2.5]),
        (pd.arrays.SparseArray([0, 0, 4]), False, [0, 0, 4]),
        ([1, "a", 1.0, None], False, ["1", "a", "1", None]),
        ([Decimal("1.5"), Decimal(2), Decimal(3)], True, [1.5, 2, 3]),
        (["1.5", "?", "2", "3"], True, [1.5, None, 2, 3]),
        (list(map(str, range(12))) * 3, False, list(map(str, range(12))) * 3),
        ([[1], [2], [1]], False, ["[1]", "[2]", "[1]"]),
        ([datetime.date(2020, 1, 2), None], False, ["2020-01-02", None]),
        (pd.date_range("1970-01-02", periods=11, freq="2D", tz="UTC"), True, [*range(1, 23, 2)]),
        (pd.to_timedelta([0.5, 1, None, 2], "s"), True, [0.5, 1, None, 2]),
        ([None, None], False, [None, None]),
    ],
)
def test_every_kind_of_pandas_column(column, numeric, expected):
    data = from_frame(pd.DataFrame({"x": column}))
    assert (data.numeric[0], values(data, "x")) == (numeric, expected)


def test_levels_are_sorted_unless_the_user_ordered_them():
    ordered = pd.Categorical(["high", "low", "low"], ["low", "unused", "high"], ordered=True)
    data = from_frame(pd.DataFrame({"a": ["x10", "x2", "X1"], "b": ordered}))
    assert data.levels == [("X1", "x2", "x10"), ("low", "high")]


def test_any_labels_become_distinct_names():
    frame = pd.DataFrame([range(6)], columns=[0, "a", "a", "a (2)", ("p", "q"), ""])
    assert from_frame(frame).names == ("0", "a", "a (3)", "a (2)", "p q", "X6")


def test_what_is_left_out():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "row": rng.permutation(400),
            "customerID": rng.integers(10**9, size=400),
            "code": [f"P{i}" for i in range(400)],
            "remark": [f"this is remark number {i}" for i in range(400)],
            "same": "x",
            "nothing": np.nan,
            "height": rng.random(400),
            "paid": rng.choice(10**6, 400, replace=False),
            "region": rng.integers(50, size=400).astype(str),
        }
    )
    reasons = {name: why[:8] for name, why in from_frame(frame).left_out.items()}
    assert reasons == {
        **dict.fromkeys(["row", "customerID", "code"], "an ident"),
        "remark": "free tex",
        "same": "constant",
        "nothing": "empty",
    }
    brought_back = from_frame(frame, types={"row": "numeric", "code": "category"})
    assert not {"row", "code"} & set(brought_back.left_out)


def test_more_levels_than_sixteen_bits_hold():
    data = from_matrix(np.arange(40_000)[::-1, None], ["x"], types="category")
    assert values(data, "x") == list(range(40_000))[::-1]


@pytest.mark.parametrize("frame", [pd.DataFrame(), pd.DataFrame({"a": []})])
def test_an_empty_frame_is_refused(frame):
    with pytest.raises(InputError, match="has no"):
        from_frame(frame)


def test_leaks_of_every_kind_are_flagged_and_strong_causes_are_not():
    rng = np.random.default_rng(0)
    score = rng.normal(size=600)
    passed = score > 0.9
    frame = pd.DataFrame(
        {
            "passed": passed,
            "score": score,
            "nearly": passed ^ (rng.random(600) < 0.01),
            "prize": np.where(passed, rng.random(600), np.nan),
            "cause": score + rng.normal(0, 0.7, 600),
            "many": rng.integers(250, size=600).astype(str),
            "squared": np.exp(score) + rng.normal(0, 0.01, 600),
        }
    )
    assert set(leaks(from_frame(frame), "passed")) == {"score", "nearly", "prize", "squared"}
    assert set(leaks(from_frame(frame), "score")) == {"squared"}
    assert not leaks(from_matrix(rng.normal(size=(100, 5000))), "X1")
