"""A ridge regression on terms, for any loss, fitted by Newton's method."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from mbcore import progress
from mbcore.prediction.boosting.losses import Loss
from mbcore.prediction.boosting.terms import Basis, Term, is_large
from mbcore.threads import together

_MOST_STEPS = 20
_SETTLED = 0.3
"""A step that promises less deviance than this is the last."""
_DRIFT = 0.25
"""The matrix is summed again once the weights have moved by this share."""
_SWEEPS = 4
_WORTH_SHARING = 10_000_000
"""Multiplications in one product of matrices."""


class Regression:
    """The fit of `terms` to the rows that `train` marks, begun from the fit `near`.

    It borrows the sums of products that `near` has made. The levels of a large category never
    enter the matrix: their means are taken out of it.
    """

    def __init__(
        self,
        basis: Basis,
        loss: Loss,
        terms: Sequence[Term] = (),
        penalties: Mapping[Term, float] | None = None,
        train: np.ndarray | float = 1.0,
        near: Regression | None = None,
    ) -> None:
        self.basis, self.loss, self.terms, self.train = basis, loss, tuple(terms), train
        self.penalties = {term: (penalties or {}).get(term, loss.penalty) for term in terms}
        self.prediction: np.ndarray = near.prediction if near else loss.start
        dense = {term: basis[term] for term in terms if not is_large(term)}
        self.matrix = np.vstack([np.ones(loss.start.shape[1]), *dense.values()])
        self.spans = spans(dense)
        self._ridge = np.full(len(self.matrix), 1e-6)
        for term, span in self.spans.items():
            self._ridge[span] = self.penalties[term]
        self._large = {term: self.penalties[term] for term in terms if is_large(term)}
        if near and near._large == self._large and near.train is train:
            self._borrow(near)
        else:
            self._sum(loss.slopes(self.prediction)[1])
        self._settle()

    def _sum(self, weights: np.ndarray) -> None:
        self._weights: np.ndarray = weights
        self._products: np.ndarray = self.products(self.matrix, weights * self.train)

    def _borrow(self, near: Regression) -> None:
        source = np.zeros(len(self.matrix), np.intp)
        for term in self.spans.keys() & near.spans.keys():
            source[self.spans[term]] = range(near.spans[term].start, near.spans[term].stop)
        self._weights, self._products = near._weights, near._products[:, source][:, :, source]
        if len(new := np.flatnonzero(source == 0)[1:]):
            for products, weights in zip(self._products, self._weights * self.train, strict=True):
                products[new] = self._within(self.matrix[new], weights) * weights @ self.matrix.T
                products[:, new] = products[new].T

    def _settle(self) -> None:
        """Step with the true slope but an old curvature, for as long as that makes headway."""
        sizes = [np.inf, np.inf]
        for _ in range(_MOST_STEPS):
            residuals, weights = self.loss.slopes(self.prediction)
            drifted = np.abs(weights - self._weights).sum() > _DRIFT * weights.sum()
            if drifted or sizes[-1] > sizes[-2] / 3:
                self._sum(weights)
            before, weights = self.prediction, self._weights * self.train
            moves = residuals / self._weights
            self.prediction, self.coefficients = self._step(moves, weights, self._products)
            sizes.append((weights * (self.prediction - before) ** 2).sum())
            if self.loss.quadratic or sizes[-1] < _SETTLED:
                return

    def _step(
        self, moves: np.ndarray, weights: np.ndarray, products: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Fit each output, moved so, by weighted least squares. Return fits and coefficients."""
        progress.tick()
        aims = self.prediction + moves
        sums = self._each_within(aims, weights) * weights @ self.matrix.T
        systems = zip(products + np.diag(self._ridge), sums, strict=True)
        coefficients = np.array([_solve(*system) for system in systems])
        fitted = coefficients @ self.matrix
        if self._large:
            fitted = aims - self._each_within(aims - fitted, weights)
        return fitted, coefficients

    def products(self, matrix: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Sum the products of the rows of a matrix for each output, within any large categories."""

        def product(weight: np.ndarray) -> np.ndarray:
            progress.tick()
            if self._large:
                return self._within(matrix, weight) * weight @ matrix.T
            used = slice(None) if weight.all() else np.flatnonzero(weight)
            scaled = matrix[:, used] * np.sqrt(weight[used])
            return scaled @ scaled.T

        long = len(matrix) * matrix.size > _WORTH_SHARING
        return np.array(together(product, [*weights]) if long else [*map(product, weights)])

    def _each_within(self, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        pairs = zip(values, weights, strict=True)
        return np.array([self._within(row[None], weight)[0] for row, weight in pairs])

    def _within(self, matrix: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Take the shrunken means of the large categories' levels out of each row of a matrix."""
        if not self._large:
            return matrix
        left, columns = matrix.T.copy(), np.arange(len(weights) + 1)
        means: dict[Term, np.ndarray] = {}
        for term in [*self._large] * (_SWEEPS if len(self._large) > 1 else 1):
            codes = self._codes(term)
            if term in means:
                left += means[term][codes]
            totals = np.bincount(codes, weights) + self._large[term]
            means[term] = sparse.csc_array((weights / totals[codes], codes, columns)) @ left
            left -= means[term][codes]
        return left.T

    def _codes(self, term: Term) -> np.ndarray:
        return self.basis.columns[term[0].column].codes + 1

    @cached_property
    def curvature(self) -> np.ndarray:
        """For each output, the inverse of the coefficients' covariance, in units of the noise."""
        return self._products + np.diag(self._ridge)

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
        levels = sum(int(self._codes(term).max()) for term in self._large)
        return max(int(np.count_nonzero(self.slopes[1][0])) - len(self.matrix) - levels, 1)

    @cached_property
    def noise(self) -> float:
        """The deviance that one useless coefficient removes, on average."""
        return max(self.deviance / self.spare, 1e-9) if self.loss.dispersed else self.loss.overlap

    def refit(
        self, terms: Sequence[Term], penalties: Mapping[Term, float] | None = None
    ) -> Regression:
        """Fit other terms, or with other penalties, beginning from this fit."""
        penalties = {**self.penalties, **(penalties or {})}
        return Regression(self.basis, self.loss, terms, penalties, self.train, self)

    def shrunk(self) -> Regression:
        return self.refit(self.terms, self.shrinkage(self.terms))

    def shrinkage(self, terms: Collection[Term]) -> dict[Term, float]:
        """Give each term of many coefficients the penalty that their spread suggests."""
        (residuals, weights), penalties = self.slopes, {}
        for term in filter(is_large, terms):
            effects = (self.prediction - self.coefficients @ self.matrix) * weights + residuals
            sums, totals = (
                np.array([np.bincount(self._codes(term), row) for row in x])
                for x in (effects, weights)
            )
            sums -= totals * (sums.sum(axis=1) / totals.sum(axis=1))[:, None]
            penalties[term] = self._penalty(sums, totals)
        for term, span in self.spans.items():
            if span.stop - span.start > 2 and term in terms:
                totals = np.diagonal(self.curvature, axis1=1, axis2=2)[:, span]
                penalties[term] = self._penalty(self.coefficients[:, span] * totals, totals)
        return penalties

    def _penalty(self, sums: np.ndarray, totals: np.ndarray) -> float:
        """Return the noise over the variance of some effects, by the method of moments."""
        seen = totals > 0
        excess = (sums[seen] ** 2 / totals[seen]).sum() / self.noise - seen.sum()
        return max(float(totals.sum() / max(excess, 0.1 * seen.sum())), self.loss.penalty)

    def on(self, trains: Sequence[np.ndarray]) -> list[np.ndarray]:
        """Predict every row from each set of marked rows, by one Newton step from this fit."""
        (residuals, weights), found = self.slopes, []
        whole = self._products
        if not (self.loss.quadratic or self._large):
            whole = self.products(self.matrix, weights)
        for train in trains:
            if self._large:
                products = self.products(self.matrix, weights * train)
            else:  # The rows left out are the fewer.
                products = whole - self.products(self.matrix, weights * (1 - train))
            found.append(self._step(residuals / weights, weights * train, products)[0])
        return found


def _solve(matrix: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Solve by Cholesky's method or, where rounding has spoilt the matrix for it, by Gauss's."""
    _, solution, failed = lapack.dposv(matrix, values)
    return np.linalg.solve(matrix, values) if failed else solution


def spans(blocks: Mapping[Term, np.ndarray]) -> dict[Term, slice]:
    """Say where each block lies once they are stacked under a constant."""
    found, first = {}, 1
    for term, block in blocks.items():
        found[term] = slice(first, first := first + len(block))
    return found
