from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GroupKFold

from mbcore import InputError
from mbcore.api import as_dataset
from mbcore.data.roles import Roles
from mbcore.prediction.folds import splits, subsamples

ROWS = 600
RNG = np.random.default_rng(0)
FRAME = pd.DataFrame({"x": RNG.normal(size=ROWS), "y": RNG.random(ROWS) < 0.2})
GROUPS, TIME = 7 * RNG.geometric(0.04, ROWS), RNG.integers(100, size=ROWS) / 4


def table(**roles):
    return replace(as_dataset(FRAME), roles=Roles(True, "y", **roles))


@pytest.mark.parametrize("folds", [5, GroupKFold(5)])
def test_groups_stay_whole_and_every_row_is_scored_once(folds):
    found = splits(table(groups=GROUPS), "y", folds)

    assert len(found) == 5
    assert sorted(np.concatenate([test for _, test in found])) == [*range(ROWS)]
    assert not any({*GROUPS[train]} & {*GROUPS[test]} for train, test in found)


def test_neither_the_order_of_rows_nor_the_codes_of_groups_matter():
    order = RNG.permutation(ROWS)
    plain, shuffled = table(groups=GROUPS), table(groups=10_000 - GROUPS).take(order)

    for ours, theirs in zip(splits(plain, "y"), splits(shuffled, "y"), strict=True):
        assert {*ours.test} == {*order[theirs.test]}
    ours, theirs = (next(subsamples(data, "y", 1, 0.5)) for data in (plain, shuffled))
    assert {*ours} == {*order[theirs]}


@pytest.mark.parametrize("groups", [None, GROUPS % 3, GROUPS], ids=["series", "few", "panel"])
def test_no_row_is_predicted_from_a_later_one_or_from_its_own_time(groups):
    found = splits(table(time=TIME, groups=groups), "y")
    scored = np.concatenate([test for _, test in found])

    assert len(found) == 5 and len(set(scored)) == len(scored) > 0.4 * ROWS
    assert all(TIME[train].max() < TIME[test].min() for train, test in found)
    if groups is GROUPS:
        assert not any({*GROUPS[train]} & {*GROUPS[test]} for train, test in found)


def test_events_are_shared_out_evenly():
    event = np.arange(ROWS) < 15
    assert [event[test].sum() for _, test in splits(table(event=event), "x")] == [3] * 5


@pytest.mark.parametrize("role", [{"groups": GROUPS}, {"time": TIME}], ids=["groups", "time"])
def test_a_subsample_parts_no_group_and_no_moment(role):
    (codes,) = role.values()
    drawn = list(subsamples(table(**role), "y", 20, 2 / 3))

    assert all(np.isin(codes, codes[rows]).sum() == len(rows) for rows in drawn)
    assert np.mean([len(rows) for rows in drawn]) == pytest.approx(400, rel=0.1)


def test_few_groups_give_few_folds_and_one_gives_none():
    assert len(splits(table(groups=GROUPS % 3), "y", 5)) == 3
    for role in ("groups", "time"):
        with pytest.raises(InputError, match=r"one (group|time)"):
            splits(table(**{role: 0 * GROUPS}), "y")
