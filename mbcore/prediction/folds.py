"""Parts a table's rows into those that a model learns from and those that score it."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from mbcore.data.canonical import canonical_order
from mbcore.data.dataset import Dataset
from mbcore.errors import InputError
from mbcore.options import SEED


class Split(NamedTuple):
    """Positions of rows, in the table's order."""

    train: np.ndarray
    test: np.ndarray


@runtime_checkable
class Splitter(Protocol):
    """One of scikit-learn's splitters, such as `KFold`."""

    def split(self, X: Any, y: Any) -> Any: ...

    def get_n_splits(self) -> int: ...


Folds = int | Sequence[int] | np.ndarray | Splitter
"""The number of folds, the fold of each row, or a splitter."""


def splits(data: Dataset, target: str, folds: Folds = 5, seed: int = 0) -> list[Split]:
    """Return the training and test rows of each fold. Rows that lack the target are in neither."""
    known = np.flatnonzero(~data.missing(target))
    if isinstance(folds, Splitter):
        try:
            parts = list(folds.split(known[:, None], data.column(target)[known]))
        except ValueError as error:
            raise InputError(f"{type(folds).__name__} cannot make its folds: {error}") from error
        return [Split(known[np.sort(train)], known[np.sort(test)]) for train, test in parts]
    fold_of = assign_folds(data, target, folds, seed)[known]
    return [Split(known[fold_of != i], known[fold_of == i]) for i in range(1, fold_of.max() + 1)]


def assign_folds(data: Dataset, target: str, folds: Folds = 5, seed: int = 0) -> np.ndarray:
    """Give each row a fold from 1 up, or 0 if it lacks the target.

    Rows are shuffled, sorted by the target and dealt out, so every fold has its share of each
    class, however rare, or of each range of a number. The order of the rows plays no part.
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
    if not 2 <= int(folds) <= len(known):
        raise InputError(
            f"Cannot make {folds} folds from {len(known):,} rows with a value of {target!r}. "
            "Ask for at least 2, and no more than there are rows."
        )
    order, rng = canonical_order(data), np.random.default_rng(SEED.check(seed))
    shuffled = rng.permutation(order[np.isin(order, known)])
    values = data.column(target)[shuffled]
    if not data.is_numeric(target):  # Classes go by their first row, not by their names.
        _, first, places = np.unique(values, return_index=True, return_inverse=True)
        values = first[places]
    dealt = shuffled[np.argsort(values, kind="stable")]
    fold_of[dealt] = np.arange(len(dealt)) % int(folds) + 1
    return fold_of
