"""J(k): how well the blanket found at k on some rows predicts the other rows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from mbcore import progress
from mbcore.data.canonical import canonical
from mbcore.data.dataset import Dataset
from mbcore.independence.tester import Tester
from mbcore.methods.k_grid import Cell, KGrid
from mbcore.prediction.classifiers import Holdout, holdouts
from mbcore.prediction.folds import Split, splits


class Validation:
    """Scores settings of k in percentage points: accuracy, or R² for a numeric target.

    With no `folds` this is the paper's single 9:1 split. Either way DCMB never sees the rows that
    score it. The score serves to choose k, so the best of it is no estimate of test accuracy.
    """

    def __init__(
        self,
        ci: Tester,
        target: int,
        classifier: Any = "nb",
        folds: int | None = None,
        correct_neighbours: bool = False,
        seed: int = 0,
    ) -> None:
        names, name = ci.encoding.names, ci.encoding.names[target]
        data = canonical(ci.encoding.data.only(names))
        self.classifier, self.folds = classifier, folds
        self.numeric = data.is_numeric(name)
        self._parts = [
            _Part(ci, holdout, classifier, correct_neighbours)
            for holdout in holdouts(data, name, _splits(data, name, folds, seed), seed)
        ]
        self.rows = sum(len(part.holdout.test) for part in self._parts)
        """How many rows score a setting. With none, every setting scores 0."""
        inner = self._parts[0].grid if folds is None and self._parts else None
        self.grid = inner or KGrid(ci, target, correct_neighbours)
        """The settings to choose from: those of the one inner training part, or of all rows."""
        self._scores: dict[Cell, float] = {}

    def __call__(self, cell: Cell) -> float:
        """Score one cell of `grid`."""
        if cell not in self._scores:
            k_or, k_and = self.grid.k(cell)
            self._scores[cell] = self.surface([k_or], [k_and]).item()
        return self._scores[cell]

    def surface(self, k_or: Sequence[float], k_and: Sequence[float]) -> np.ndarray:
        """Score every pair of these values."""
        loss, scale = np.zeros((len(k_or), len(k_and))), 0.0
        for part in progress.steps(self._parts, "Scoring on held-out rows"):
            loss += part.losses(k_or, k_and)
            scale += part.loss(()) if self.numeric else len(part.holdout.test)
        return (100 * (1 - loss / scale)).round(9) if scale else np.zeros_like(loss)


class _Part:
    """DCMB on one set of training rows, and its losses on the rest."""

    def __init__(
        self, ci: Tester, holdout: Holdout, classifier: Any, correct_neighbours: bool
    ) -> None:
        self.holdout, self._classifier = holdout, classifier
        self._kept = [ci.encoding.names[x] for x in ci.kept]
        inner = ci.refit(holdout.training, keep=self._kept)
        x = inner.encoding.variable(holdout.target)
        # On fewer rows, the target may turn constant or become the copy of another column.
        copies = [] if x is None else inner.encoding.copies(x)
        self._kept += [name for name in copies if name != holdout.target][:1]
        self.grid = None if x is None or x in inner.kept else KGrid(inner, x, correct_neighbours)
        self._losses: dict[tuple[int, ...], float] = {}

    def losses(self, k_or: Sequence[float], k_and: Sequence[float]) -> np.ndarray | float:
        if (grid := self.grid) is None:
            return self.loss(())
        columns, rows = grid.cuts(1, k_and), {}
        corners = [grid.corner((i, 0))[0] for i in grid.cuts(0, k_or)]
        for i in set(corners):
            rows[i] = [self.loss(tuple(grid.selection((i, j)).members)) for j in columns]
        return np.array([rows[i] for i in corners])

    def loss(self, members: tuple[int, ...]) -> float:
        if members not in self._losses:
            names = [self.grid.ci.encoding.names[x] for x in members] if self.grid else []
            losses = self.holdout.losses(names + self._kept, self._classifier)
            self._losses[members] = losses.sum()
        return self._losses[members]


def _splits(data: Dataset, target: str, folds: int | None, seed: int) -> list[Split]:
    """Split the rows into folds or, with no `folds`, hold out one of ten: in time, the last."""
    count = min(folds or 10, data.n_rows)
    every = splits(data, target, count, seed) if count > 1 else []
    return every if folds else every[:1] if data.roles.time is None else every[-1:]
