"""Quick score tests of every column, and every pair, against the residuals of a regression.

They only make a shortlist: none allows for what a term shares with those already fitted.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from mbcore import progress
from mbcore.prediction.boosting.columns import BINS, Column
from mbcore.prediction.boosting.regression import Regression
from mbcore.prediction.boosting.terms import Factor, Term, evaluate, single

SHAPES = ("line", "bend", "step", "gap", "curve", "wave", "levels")
_PAIR_WORK = 4e9
"""The most multiplications spent on one search of pairs."""
_MOST_FACTORS = 2500
_SMALL = 1e-9


def surprise(statistic: np.ndarray, df: np.ndarray | float) -> np.ndarray:
    """Turn χ² into a standard normal score, as Wilson and Hilferty do."""
    df = np.maximum(df, 1)
    spread = 2 / (9 * df)
    return (np.cbrt(statistic / df) - 1 + spread) / np.sqrt(spread)


class Screen:
    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = columns
        self.numeric = np.array([column.numeric for column in columns])
        self.gaps = np.array([column.gaps for column in columns])
        self.levels = np.array([column.levels and not column.large for column in columns])
        self._factors: dict[int, dict[Factor, np.ndarray]] = {}

    def _by_bin(self, values: np.ndarray) -> np.ndarray:
        progress.tick()
        return np.array([np.bincount(column.bins, values, BINS) for column in self.columns])

    @cached_property
    def _counts(self) -> np.ndarray:
        return self._by_bin(np.ones(len(self.columns[0].bins)))

    @cached_property
    def _scores(self) -> np.ndarray:
        """The mean normal score in each bin."""
        sums = np.zeros(self._counts.shape)
        for j in np.flatnonzero(self.numeric):
            column = self.columns[j]
            sums[j] = np.bincount(column.bins, np.append(column.scores, 0)[column.codes], BINS)
        return sums / self._counts.clip(min=1)

    def singles(self, fit: Regression) -> np.ndarray:
        """Return the surprise of each of `SHAPES` × columns, or -inf where it does not apply."""
        statistics, df = np.zeros((2, len(SHAPES), len(self.columns)))
        for residuals, weights in zip(*fit.slopes, strict=True):
            sums, totals = self._by_bin(residuals), self._counts * weights.mean() + _SMALL
            gap = sums[:, 0] ** 2 / totals[:, 0] * totals.sum(axis=1) / totals[:, 1:].sum(axis=1)
            sums, totals, scores = sums[:, 1:], totals[:, 1:], self._scores[:, 1:]
            whole = totals.sum(axis=1, keepdims=True)
            sums = sums - totals * sums.sum(axis=1, keepdims=True) / whole
            below = totals.cumsum(axis=1)[:, :-1]
            step = sums.cumsum(axis=1)[:, :-1] ** 2 / (below * (1 - below / whole) + 1)
            thirds = np.arange(0, BINS - 2, 6)
            coarse = _between(*(np.add.reduceat(x, thirds, axis=1) for x in (sums, totals)))
            fine = _between(sums, totals)
            line, bend = (_along(x, sums, totals) for x in (scores, np.abs(scores)))
            found = (line, 1), (bend, 1), (step.max(axis=1), 2), (gap, 1), coarse, fine, fine
            for i, (statistic, freedom) in enumerate(found):
                statistics[i] += statistic / fit.noise
                df[i] += freedom
        numeric = self.numeric
        applies = [numeric, numeric, numeric, self.gaps, numeric, numeric, self.levels]
        return np.where(applies, surprise(statistics, df), -np.inf)

    def term(self, shape: str, j: int, fit: Regression) -> Term:
        """Return a column's term of some shape. A step is put where it fits the residuals best."""
        if shape != "step":
            return single(j, shape)
        column, gain = self.columns[j], 0.0
        for residuals, weights in zip(*fit.slopes, strict=True):
            sums, totals = (
                np.bincount(column.codes + 1, x)[1:].cumsum() for x in (residuals, weights)
            )
            share = totals / (totals[-1] + _SMALL)
            gain = gain + (sums - share * sums[-1]) ** 2 / (totals * (1 - share) + 1)
        return single(j, shape, int(np.argmax(gain)))

    def large(self, fit: Regression) -> dict[Term, float]:
        """Return the surprise of each column with more levels than bins."""
        found = {}
        for j, column in enumerate(self.columns):
            if column.large:
                sums, totals = (
                    np.array([np.bincount(column.codes + 1, row) for row in x]) for x in fit.slopes
                )
                statistic, df = _between(sums, totals + _SMALL)
                found[single(j, "large")] = float(surprise(statistic.sum() / fit.noise, df.sum()))
        return found

    def pairs(self, fit: Regression, order: Sequence[int], most: int) -> dict[Term, float]:
        """Return the most surprising products. If time is short, those early in `order` count."""
        outputs, n = fit.prediction.shape
        room = min(np.sqrt(_PAIR_WORK / (outputs * n)), _MOST_FACTORS)
        factors: dict[Factor, np.ndarray] = {}
        for j in order:
            factors |= self._factors_of(j)
            if (room := room - sum(map(len, self._factors[j].values()))) < 0:
                break
        if len(factors) < 2:
            return {}
        matrix = np.vstack([*factors.values()])
        squares, statistics = matrix**2, np.zeros((len(matrix), len(matrix)), np.float32)
        for residuals, weights in zip(*fit.slopes, strict=True):
            progress.tick()
            spread = squares * np.sqrt((residuals**2 + fit.noise * weights) / 2).astype(np.float32)
            statistics += (matrix * residuals.astype(np.float32) @ matrix.T) ** 2 / (
                spread @ spread.T + _SMALL
            )
        sizes = np.array([len(block) for block in factors.values()])
        starts, named = sizes.cumsum() - sizes, list(factors)
        statistics = np.add.reduceat(np.add.reduceat(statistics, starts), starts, axis=1)
        found = surprise(statistics, outputs * np.outer(sizes, sizes).astype(np.float32))
        owner = np.array([factor.column for factor in named])
        first, second = np.nonzero((owner[:, None] < owner) & (found > 2.5))
        best = np.argsort(-found[first, second], kind="stable")[:most]
        return {
            (named[a], named[b]): float(found[a, b])
            for a, b in zip(first[best], second[best], strict=True)
        }

    def _factors_of(self, j: int) -> dict[Factor, np.ndarray]:
        if j not in self._factors:
            column = self.columns[j]
            shapes = ["line", "bend"] if column.numeric else [] if column.large else ["contrasts"]
            blocks = {Factor(j, s): evaluate(column, s).astype(np.float32) for s in shapes}
            self._factors[j] = {factor: block for factor, block in blocks.items() if len(block)}
        return self._factors[j]


def _along(values: np.ndarray, sums: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Return χ² for a trend in the values of the bins."""
    values = values - np.average(values, axis=1, weights=totals, keepdims=True)
    return (values * sums).sum(axis=1) ** 2 / ((values**2 * totals).sum(axis=1) + _SMALL)


def _between(sums: np.ndarray, totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return χ² for any difference between the bins, and its degrees of freedom."""
    return (sums**2 / (totals + 0.5)).sum(axis=1), (totals / (totals + 0.5)).sum(axis=1) - 1
