"""Whole numbers that are codes, and whole numbers that are not."""

import numpy as np
import pandas as pd
import pytest

import mbcore
from mbcore.data.codes import find_codes
from mbcore.reading.columns import from_frame


def branches(labels, n=2500, seed=0, sizes=None):
    """A branch has an effect of its own on the target, and on three columns that add nothing."""
    rng = np.random.default_rng(seed)
    branch = rng.choice(len(labels), n, p=None if sizes is None else sizes / sizes.sum())
    columns = rng.normal(size=len(labels))[branch, None] + rng.normal(size=(n, 4))
    return pd.DataFrame(columns, columns=list("abcy")).assign(branch=np.asarray(labels)[branch])


@pytest.mark.parametrize(
    ("labels", "sizes"),
    [
        (np.arange(1, 16), None),
        (np.arange(200), None),
        (np.arange(1, 41), 1 / np.arange(1, 41)),
        (np.random.default_rng(0).choice(np.arange(10_000, 99_999), 30, replace=False), None),
    ],
    ids=["numbered", "many", "by size", "postcodes"],
)
def test_codes_act_as_levels(labels, sizes):
    result = mbcore.select(branches(labels, sizes=sizes), "y", "dcmb", alpha=0.001, groups=False)
    assert result.selected == ["branch"]
    assert not result.data.is_numeric("branch")
    assert any("codes with no order" in note for note in result.notes)


def test_a_target_of_numbered_classes():
    rng = np.random.default_rng(1)
    y = rng.integers(20, size=500)
    table = pd.DataFrame(
        rng.normal(size=(20, 3))[y] + rng.normal(size=(500, 3)), columns=list("abc")
    )
    result = mbcore.select(table.assign(y=y + 1), "y", "dcmb")
    assert (result.selected, result.data.is_numeric("y")) == (["a", "b", "c"], False)


@pytest.mark.parametrize("seed", range(5))
def test_measurements_stay_numbers(seed):
    rng = np.random.default_rng(seed)
    age, month = rng.integers(18, 80, 4000), rng.integers(1, 13, 4000)
    visits, spent = rng.poisson(age / 10), rng.poisson(30, 4000) * (rng.random(4000) < 0.3)
    y = (age > 65) + np.sin(month * np.pi / 6) + visits / 3 + (spent > 0) + rng.normal(size=4000)
    table = {
        "age": age,
        "month": month,
        "visits": visits,
        "spent": spent,
        "y": (9 * y).round() + 50,
    }
    assert (
        find_codes(from_frame(pd.DataFrame(table).assign(idle=rng.integers(30, size=4000)))) == []
    )


def test_a_trait_of_a_patient_is_no_code_for_the_patient():
    rng = np.random.default_rng(2)
    patient = np.arange(120).repeat(8)
    table = pd.DataFrame(rng.normal(size=(120, 3))[patient], columns=list("abc"))
    table = table.assign(age=rng.integers(30, 70, 120)[patient], y=rng.normal(size=960))
    assert mbcore.select(table, "y", "dcmb", groups=patient).data.is_numeric("age")


def test_a_type_that_the_user_set_stands():
    assert find_codes(from_frame(branches(np.arange(15)), types={"branch": "numeric"})) == []


def test_a_long_table_is_judged_on_some_of_its_rows():
    assert find_codes(from_frame(branches(np.arange(15), n=80_000))) == ["branch"]
