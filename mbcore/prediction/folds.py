"""Parts a table's rows into those that a model learns from and those that score it.

Groups of rows stay whole, and in time no row is predicted from a later one.
"""

from collections.abc import Iterator, Sequence
from numbers import Integral
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from mbcore.data.canonical import canonical_order
from mbcore.data.dataset import Dataset
from mbcore.errors import InputError
from mbcore.options import SEED

_PERIODS = 60
"""A series is cut into this many periods, each of which counts as one case."""
_FEWEST_GROUPS = 10
"""A panel with fewer groups than this cannot spare any, and is parted by time alone."""


class Split(NamedTuple):
    """Positions of rows, in the table's order."""

    train: np.ndarray
    test: np.ndarray


@runtime_checkable
class Splitter(Protocol):
    """One of scikit-learn's splitters, such as `KFold`."""

    def split(self, X: Any, y: Any, groups: Any) -> Any: ...

    def get_n_splits(self) -> int: ...


Folds = int | Sequence[int] | np.ndarray | Splitter
"""The number of folds, the fold of each row, or a splitter."""


def splits(data: Dataset, target: str, folds: Folds = 5, seed: int = 0) -> list[Split]:
    """Return the training and test rows of each fold. Rows that lack the target are in neither.

    Given a number, the folds follow `data.roles`, and there may be fewer if groups or times are
    few. Folds given row by row, or by a splitter, are taken as they are.
    """
    known = np.flatnonzero(~data.missing(target))
    if isinstance(folds, Splitter):
        return _by_splitter(data, target, known, folds)
    if not isinstance(folds, Integral) or data.roles.time is None:
        return _each_fold(known, assign_folds(data, target, folds, seed)[known])
    count, time = _count(int(folds), len(known), target), data.roles.time[known]
    if not _by_period(data):
        panel = _forward_to_other_groups(
            known, time, assign_folds(data, target, count, seed)[known]
        )
        if len(panel) > 1:
            return panel
    return _forward(known, time, count)


def assign_folds(data: Dataset, target: str, folds: Folds = 5, seed: int = 0) -> np.ndarray:
    """Give each row a fold from 1 up, or 0 if it lacks the target. Time plays no part.

    Rows, or whole groups, are shuffled, sorted by the target and dealt out, so every fold has its
    share of each class, however rare, or of each range of a number, whatever the order of the rows.
    """
    known = np.flatnonzero(~data.missing(target))
    fold_of = np.zeros(data.n_rows, dtype=np.intp)
    if not isinstance(folds, Integral):
        given = np.asarray(folds)
        if given.shape != (data.n_rows,) or len(np.unique(given[known])) < 2:
            raise InputError(
                f"Give the number of folds, or a fold for each of the {data.n_rows:,} rows, with "
                "at least two different ones."
            )
        fold_of[known] = np.unique(given[known], return_inverse=True)[1] + 1
        return fold_of
    count, rng = _count(int(folds), len(known), target), np.random.default_rng(SEED.check(seed))
    shuffled = rng.permutation(_in_canonical_order(data, target))
    values, event, groups = data.column(target)[shuffled], data.roles.event, data.roles.groups
    if event is not None:  # A censored time can follow from a feature, which would be dealt too.
        values = event[shuffled]
    elif not data.is_numeric(target):  # Classes go by their first row, not by their names.
        values = _as_they_appear(values)
    dealt = shuffled[np.argsort(values, kind="stable")]
    turns = np.arange(len(dealt))
    if groups is not None:  # A group takes the turn of one of its rows, drawn at random.
        leaders = shuffled[np.unique(groups[shuffled], return_index=True)[1]]
        if len(leaders) < 2:
            raise InputError("All the rows are in one group, so none can be held out.")
        in_turn = groups[dealt[np.isin(dealt, leaders)]]
        turns = _as_they_appear(np.append(in_turn, groups[dealt]))[len(leaders) :]
    fold_of[dealt] = turns % count + 1
    return fold_of


def cases(data: Dataset) -> np.ndarray:
    """Give each row the code of the independent case that it is part of: row, group or period."""
    time, groups = data.roles.time, data.roles.groups
    if time is not None and _by_period(data):
        return np.searchsorted(np.sort(time), time) * _PERIODS // len(time)
    return np.arange(data.n_rows) if groups is None else groups


def subsamples(
    data: Dataset, target: str, count: int, share: float, seed: int = 0
) -> Iterator[np.ndarray]:
    """Yield the rows of `count` subsamples, each a `share` of the `cases`, without replacement."""
    rows, rng = _in_canonical_order(data, target), np.random.default_rng(SEED.check(seed))
    case = _as_they_appear(cases(data)[rows])
    total = case.max(initial=-1) + 1
    for _ in range(count):
        yield np.sort(rows[np.isin(case, rng.permutation(total)[: max(1, round(share * total))])])


def _by_period(data: Dataset) -> bool:
    groups = data.roles.groups
    return groups is None or len(np.unique(groups)) < _FEWEST_GROUPS


def _each_fold(rows: np.ndarray, fold_of: np.ndarray) -> list[Split]:
    return [Split(rows[fold_of != i], rows[fold_of == i]) for i in np.unique(fold_of)]


def _forward(rows: np.ndarray, time: np.ndarray, count: int) -> list[Split]:
    """Cut the last two thirds of the time into periods, and predict each from all before it."""
    starts = np.quantile(time, np.linspace(1 / 3, 1, count + 1)[:-1], method="higher")
    starts = np.unique(starts[starts > time.min()])
    if not len(starts):
        raise InputError(
            "Nearly all the rows share one time, so none can be predicted from earlier."
        )
    period = np.searchsorted(starts, time, side="right")
    return [Split(rows[period < i], rows[period == i]) for i in range(1, len(starts) + 1)]


def _forward_to_other_groups(
    rows: np.ndarray, time: np.ndarray, fold_of: np.ndarray
) -> list[Split]:
    """Predict the later rows of each fold's groups from the earlier rows of the other groups."""
    starts = np.quantile(time, np.linspace(1 / 3, 2 / 3, fold_of.max()), method="higher")
    parts = [
        Split(rows[(fold_of != i) & (time < start)], rows[(fold_of == i) & (time >= start)])
        for i, start in enumerate(starts, 1)
    ]
    return [part for part in parts if len(part.train) and len(part.test)]


def _by_splitter(data: Dataset, target: str, rows: np.ndarray, splitter: Splitter) -> list[Split]:
    groups = None if data.roles.groups is None else data.roles.groups[rows]
    try:
        parts = list(splitter.split(rows[:, None], data.column(target)[rows], groups))
    except ValueError as error:
        raise InputError(f"{type(splitter).__name__} cannot make its folds: {error}") from error
    return [Split(rows[np.sort(train)], rows[np.sort(test)]) for train, test in parts]


def _count(folds: int, rows: int, target: str) -> int:
    if not 2 <= folds <= rows:
        raise InputError(
            f"Cannot make {folds} folds from {rows:,} rows with a value of {target!r}. "
            "Ask for at least 2, and no more than there are rows."
        )
    return folds


def _in_canonical_order(data: Dataset, target: str) -> np.ndarray:
    order = canonical_order(data)
    return order[~data.missing(target)[order]]


def _as_they_appear(values: np.ndarray) -> np.ndarray:
    """Number distinct values from 0, in the order in which they first appear."""
    _, first, places = np.unique(values, return_index=True, return_inverse=True)
    return first.argsort().argsort()[places]
