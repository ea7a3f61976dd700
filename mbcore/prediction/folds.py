"""Deals rows into folds."""

from collections.abc import Sequence
from numbers import Integral

import numpy as np

from mbcore.data.canonical import canonical_order
from mbcore.data.dataset import Dataset
from mbcore.errors import InputError
from mbcore.options import SEED

Folds = int | Sequence[int] | np.ndarray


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
