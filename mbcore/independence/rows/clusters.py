"""The variance of a score when the rows of a group go together.

Two estimates are averaged. The sandwich (Liang and Zeger, 1986) sums the score within each group.
It assumes nothing about how rows go together, but is unsteady where groups are few, unequal or
mostly empty of a rare value. Moulton's (1990) design effect is 1 + (m − 1)·ρx·ρy, for groups of
m rows and intraclass correlations ρ. It is steady, but takes all rows of a group as equally alike.
The more groups share in the score, the more the sandwich counts.
"""

from typing import NamedTuple

import numpy as np

from mbcore.independence.rows.runs import run_sums

_PRIOR_GROUPS = 8
"""Moulton's estimate counts as much as so many groups."""
_LEAST_EFFECT = 0.05
_TINY = 1e-300


class Likeness(NamedTuple):
    """The intraclass correlations of some variables' terms, in the directions that part them."""

    mean: np.ndarray
    mean_square: np.ndarray


class Clusters:
    """Some rows, parted into groups."""

    def __init__(self, groups: np.ndarray) -> None:
        unsorted = (groups[1:] < groups[:-1]).any()
        self._order = groups.argsort(kind="stable") if unsorted else None
        order = self._order if unsorted else slice(None)
        self._ends = np.flatnonzero(np.diff(groups[order], append=-1)) + 1
        self.n, self.count = len(groups), len(self._ends)
        self.sizes = np.diff(self._ends, prepend=0)
        self.pairs = max(1.0, float(self.sizes @ (self.sizes - 1)))
        """Ordered pairs of rows that share a group."""
        self.of_row = np.empty(self.n, np.int64)
        self.of_row[order] = np.repeat(np.arange(self.count), self.sizes)

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Add up within each group, along the last axis."""
        return run_sums(values if self._order is None else values.take(self._order, -1), self._ends)

    def correlations(self, terms: np.ndarray) -> np.ndarray:
        """Return the intraclass correlation matrices of whitened terms."""
        sums = self.sums(terms)
        return (sums @ sums.mT - np.vecdot(terms[:, :, None], terms[:, None])) / self.pairs

    def likeness(self, terms: np.ndarray) -> Likeness:
        rho, rank = self.correlations(terms), (terms * terms).mean(axis=2).sum(axis=1).clip(1)
        return Likeness(rho.trace(axis1=1, axis2=2) / rank, (rho * rho).sum(axis=(1, 2)) / rank)

    def likeness_of_levels(self, codes: np.ndarray) -> tuple[float, float]:
        """Return the `likeness` of a category's terms without making them, for it may have many."""
        from scipy.sparse import csr_array

        counts = np.bincount(codes)
        table = csr_array((np.sqrt(self.n / counts[codes]), (self.of_row, codes)))
        constant = np.sqrt(counts / self.n)
        shares, rank = table.T @ self.sizes, max(1, np.count_nonzero(counts) - 1)
        gram = table.T @ table if table.shape[1] <= self.count else table @ table.T
        # The trace and the squared norm of the sums' products, less the constant's direction.
        along = constant @ shares
        trace, norm = gram.trace() - along, (gram.data**2).sum() - 2 * shares @ shares + along**2
        mean_square = (norm - 2 * self.n * trace) / rank + self.n**2
        return (trace / rank - self.n) / self.pairs, mean_square / self.pairs**2

    def leverage(self, terms: np.ndarray) -> np.ndarray:
        """Return how many of each group's rows a regression on some whitened terms fits in full."""
        return (self.sums(terms) ** 2).sum(axis=0) / self.n

    def left(self, leverage: np.ndarray) -> float:
        """Return the share of the variance between groups that a regression leaves in view."""
        free = (self.sizes - leverage).clip(0)
        return float(free @ free / (self.sizes @ self.sizes) / ((free / self.sizes).mean() + 1e-9))

    def kurtosis(self, terms: np.ndarray) -> np.ndarray:
        """Return how unevenly the groups hold the variance of some terms: 1 if evenly."""
        squares = self.sums(np.einsum("ijk,ijk->ik", terms, terms))
        return self.n * (squares**2 / self.sizes).sum(axis=1) / (squares.sum(axis=1) ** 2 + _TINY)

    def design_effect(self, rho: np.ndarray) -> np.ndarray:
        """Return Moulton's factor, for a product of two intraclass correlations."""
        return np.maximum(_LEAST_EFFECT, 1 + self.pairs / self.n * rho)

    def moulton(
        self, plain: np.ndarray, df: np.ndarray, x: Likeness, y: Likeness, left: float
    ) -> np.ndarray:
        """Correct χ² values for the mean and spread of their design effects (Rao and Scott)."""
        rho = x.mean * y.mean
        effect = self.design_effect(rho)
        variance = (self.pairs / self.n) ** 2 * (x.mean_square * y.mean_square - rho**2).clip(0)
        between = 1 - 1 / effect.clip(1)
        ratio = plain / (effect * df) * (1 - between * (1 - left))
        # Wilson and Hilferty's cube root carries the value from Satterthwaite's degrees to its own.
        own = 2 / (9 * df)
        wider = 1 + variance / effect**2
        return df * ((np.cbrt(ratio) - 1 + own * wider) / np.sqrt(wider) + 1 - own).clip(0) ** 3

    def robust(
        self, scores: np.ndarray, rho: np.ndarray, kurtosis: np.ndarray, left: float
    ) -> np.ndarray:
        """Return each candidate's χ² value, after a regression that has `left` some variance.

        `scores` is candidates × df × rows, with a variance of 1 a row were the rows independent.
        `rho` is candidates × df × df, the products of the two sides' intraclass correlations,
        and `kurtosis` is the product of theirs.
        """
        df, sums = scores.shape[1], self.sums(scores)
        sandwich, moulton = sums @ sums.mT / self.n, np.eye(df) + self.pairs / self.n * rho
        effect = moulton.trace(axis1=1, axis2=2).clip(_LEAST_EFFECT) / df
        between = 1 - 1 / effect.clip(1)
        total, size = sums.sum(axis=2), (sums * sums).sum(axis=1)
        ratio = size.sum(axis=1) / (self.n * df * effect)

        # The sandwich tells the size of the variance from fewer groups than it needs for the shape.
        # It counts in full where it exceeds Moulton's by more than chance and the signal explain.
        sharing = size.sum(axis=1) ** 2 / ((size * size).sum(axis=1) + _TINY)
        sharing = np.minimum(sharing, self.count / kurtosis.clip(1))
        signal = (1 + between) * (total * total).sum(axis=1) / (self.n * df * effect * self.count)
        surprise = sharing * (ratio - signal - 1).clip(0) ** 2
        shaped, trusted = (
            np.maximum(sharing / (sharing + _PRIOR_GROUPS * k * k), 1 - k / surprise.clip(k))
            for k in (df, 1)
        )
        rest = (trusted - shaped) * ratio + 1 - trusted
        variance = shaped[:, None, None] * sandwich + rest[:, None, None] * moulton
        values, vectors = np.linalg.eigh(variance)
        along = (total[:, None] @ vectors)[:, 0]
        score = (along**2 / np.maximum(values, _LEAST_EFFECT)).sum(axis=1) / self.n

        # A score has a bound, which grows with the groups. Bartlett's form of it is nearer to χ².
        inverse = between + (1 - between) * (shaped + (trusted - shaped) / df)
        most = self.count / inverse.clip(1e-3)
        free = most * (1 - between * (1 - left)) - (df + 2) / 2
        return -free.clip(0) * np.log1p(-np.minimum(score / most, 1 - 1e-9))
