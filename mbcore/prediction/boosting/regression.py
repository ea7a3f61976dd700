"""A ridge regression on terms, for any loss, fitted by Newton's method."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from mbcore import progress
from mbcore.prediction.boosting.losses import Loss
from mbcore.prediction.boosting.terms import Basis, Term, is_large

_MOST_STEPS = 15
_SETTLED = 0.3
"""A step that promises less deviance than this is the last."""
_SWEEPS = 4


class Regression:
    """The fit of `terms`, begun from the prediction `start`, on the rows that `train` marks.

    The levels of a large category never enter the matrix: their means are taken out of it.
    """

    def __init__(
        self,
        basis: Basis,
        loss: Loss,
        terms: Sequence[Term],
        start: np.ndarray,
        penalties: Mapping[Term, float] | None = None,
        train: np.ndarray | float = 1.0,
    ) -> None:
        self.basis, self.loss, self.terms, self.train = basis, loss, tuple(terms), train
        self.penalties = {term: (penalties or {}).get(term, loss.penalty) for term in terms}
        dense = {term: basis[term] for term in terms if not is_large(term)}
        self.matrix = np.vstack([np.ones(start.shape[1]), *dense.values()])
        self.spans = spans(dense, first=1)
        self.ridge = np.full(len(self.matrix), 1e-6)
        for term, span in self.spans.items():
            self.ridge[span] = self.penalties[term]
        self.large = {t: basis.columns[t[0].column].codes + 1 for t in terms if is_large(t)}

        self.prediction = start
        for _ in range(_MOST_STEPS):
            before, (residuals, weights) = self.prediction, loss.slopes(self.prediction)
            self.prediction, self.coefficients, self.curvature = self._step(
                before + residuals / weights, weights * train
            )
            if loss.quadratic or (weights * (self.prediction - before) ** 2).sum() < _SETTLED:
                break

    @cached_property
    def deviance(self) -> float:
        return float((self.loss.rows(self.prediction) * self.train).sum())

    @cached_property
    def slopes(self) -> tuple[np.ndarray, np.ndarray]:
        """The residuals and weights, which are 0 outside the training rows."""
        residuals, weights = self.loss.slopes(self.prediction)
        return residuals * self.train, weights * self.train

    @cached_property
    def spare(self) -> float:
        """The rows that are left over the coefficients."""
        levels = sum(int(codes.max()) for codes in self.large.values())
        return max(np.count_nonzero(self.slopes[1][0]) - len(self.matrix) - levels, 1)

    @cached_property
    def noise(self) -> float:
        """The deviance that one useless coefficient removes, on average."""
        return max(self.deviance / self.spare, 1e-9) if self.loss.dispersed else 1.0

    def refit(self, terms: Sequence[Term]) -> "Regression":
        """Fit other terms, beginning from this fit."""
        return Regression(self.basis, self.loss, terms, self.prediction, self.penalties, self.train)

    def shrunk(self) -> "Regression":
        """Refit, shrinking each term of many coefficients as far as their spread suggests."""
        residuals, weights = self.slopes
        penalties = dict(self.penalties)
        for term, codes in self.large.items():
            totals = np.array([np.bincount(codes, w) for w in weights])
            sums = self.prediction - self.coefficients @ self.matrix
            sums = np.array([np.bincount(codes, row) for row in sums * weights + residuals])
            sums -= totals * (sums.sum(axis=1) / totals.sum(axis=1))[:, None]
            penalties[term] = self._penalty(sums, totals)
        for term, span in self.spans.items():
            if span.stop - span.start > 2:
                totals = np.diagonal(self.curvature, axis1=1, axis2=2)[:, span]
                penalties[term] = self._penalty(self.coefficients[:, span] * totals, totals)
        return Regression(self.basis, self.loss, self.terms, self.prediction, penalties, self.train)

    def _penalty(self, sums: np.ndarray, totals: np.ndarray) -> float:
        """Return the noise over the variance of some effects, by the method of moments."""
        seen = totals > 0
        excess = (sums[seen] ** 2 / totals[seen]).sum() / self.noise - seen.sum()
        return max(float(totals.sum() / max(excess, 0.1 * seen.sum())), self.loss.penalty)

    def on(self, train: np.ndarray) -> np.ndarray:
        """Predict every row from those that `train` marks, by one Newton step from this fit."""
        residuals, weights = self.slopes
        return self._step(self.prediction + residuals / weights, weights * train)[0]

    def within(self, matrix: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Take the shrunken means of the large categories' levels out of each row of a matrix."""
        if not self.large:
            return matrix
        left, n = matrix.T.copy(), len(weights)
        means: dict[Term, np.ndarray] = {}
        for term, codes in [*self.large.items()] * (_SWEEPS if len(self.large) > 1 else 1):
            if term in means:
                left += means[term][codes]
            totals = np.bincount(codes, weights) + self.penalties[term]
            shares = sparse.csc_array((weights / totals[codes], codes, np.arange(n + 1)))
            means[term] = shares @ left
            left -= means[term][codes]
        return left.T

    def _step(self, aims: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, ...]:
        """Fit each output by weighted least squares. Return the fits, coefficients and matrices."""
        found = []
        for aim, weight in zip(aims, weights, strict=True):
            progress.tick()
            matrix, left = self.within(self.matrix, weight), self.within(aim[None], weight)[0]
            weighted = matrix * weight
            curvature = weighted @ self.matrix.T + np.diag(self.ridge)
            coefficients = np.linalg.solve(curvature, weighted @ aim)
            found.append((coefficients @ matrix + (aim - left), coefficients, curvature))
        return tuple(map(np.array, zip(*found, strict=True)))


def spans(blocks: Mapping[Term, np.ndarray], first: int = 0) -> dict[Term, slice]:
    """Say where each block lies once they are stacked."""
    found = {}
    for term, block in blocks.items():
        found[term] = slice(first, first := first + len(block))
    return found
