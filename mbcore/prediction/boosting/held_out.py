"""Trees on top of a regression, grown for as long as they help on rows that they have not seen."""

from collections.abc import Sequence

import numpy as np

from mbcore.prediction.boosting.columns import BINS, Column
from mbcore.prediction.boosting.losses import Loss
from mbcore.prediction.boosting.trees import Trees

RATE = 0.15
AT_ONCE = 5
_MOST_ROUNDS = 16
_ENOUGH = 0.001
"""A round must remove this share of the held-out loss for another to follow."""


def plant(columns: Sequence[Column], loss: Loss, start: np.ndarray, train: np.ndarray) -> Trees:
    """Set trees to improve a prediction. They may split on it too, and so bend its scale."""
    rounded = start.round(6)  # Rounding errors must not part rows that are alike.
    cuts = np.sort(rounded[:, train])[:, np.arange(1, BINS) * len(train) // BINS]
    own = [np.searchsorted(*pair).astype(np.uint8) for pair in zip(cuts, rounded, strict=True)]
    bins = np.array([*(column.bins for column in columns), *own]).T
    ordered = np.array([column.numeric for column in columns] + [True] * len(own))
    return Trees(bins, ordered, loss, start, train)


def boost(folds: Sequence[Trees], tests: Sequence[np.ndarray]) -> tuple[np.ndarray, int]:
    """Grow every fold's trees in step. Return the best held-out losses, and their round."""
    loss, rows = folds[0].loss, np.concatenate(tests)

    def losses() -> np.ndarray:
        prediction = folds[0].prediction.copy()
        for trees, test in zip(folds, tests, strict=True):
            prediction[:, test] = trees.prediction[:, test]
        return loss.rows(prediction)[rows]

    best, rounds = losses(), 0
    while rounds < _MOST_ROUNDS:
        for trees in folds:
            trees.grow(AT_ONCE, RATE)
        before, found = best.sum(), losses()
        if found.sum() < before:
            best, rounds = found, rounds + 1
        if found.sum() >= (1 - _ENOUGH) * before:
            break
    return best, rounds
