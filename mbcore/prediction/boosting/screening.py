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
_SIMPLE = ("line", "bend")
_WORK = 2e9
"""The most multiplications spent on one search of pairs."""
_MOST_FUNCTIONS = 2500
_SMALL = 1e-9


def surprise(statistic: np.ndarray | float, df: np.ndarray | float) -> np.ndarray:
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
        self._latest: tuple[Regression, np.ndarray] | None = None
        self._factors: dict[Factor, np.ndarray] = {}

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
        for j in np.flatnonzero(self.numeric).tolist():
            column = self.columns[j]
            sums[j] = np.bincount(column.bins, np.append(column.scores, 0)[column.codes], BINS)
        return sums / self._counts.clip(min=1)

    def singles(self, fit: Regression) -> np.ndarray:
        """Return the surprise of each of `SHAPES` × columns, or -inf where it does not apply."""
        if (latest := self._latest) is None or latest[0] is not fit:
            latest = self._latest = fit, self._singles(fit)
        return latest[1]

    def _singles(self, fit: Regression) -> np.ndarray:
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

    def pairs(
        self, fit: Regression, order: Sequence[int], most: int, shapes: Sequence[str] = _SIMPLE
    ) -> dict[Term, float]:
        """Return the most surprising products. If time is short, those early in `order` count."""
        outputs, n = fit.prediction.shape
        factors = self._leading(order, shapes, min(np.sqrt(_WORK / outputs / n), _MOST_FUNCTIONS))
        if len(factors) < 2:
            return {}
        matrix = np.vstack([*factors.values()])
        squares, statistics = matrix**2, np.zeros((len(matrix), len(matrix)), np.float32)
        for residuals, weights in zip(*fit.slopes, strict=True):
            progress.tick()
            # Half the weight goes to the residuals' own size, so that an outlier cannot stand out.
            spread = squares * np.sqrt((residuals**2 + fit.noise * weights) / 2).astype(np.float32)
            sums = matrix * residuals.astype(np.float32) @ matrix.T
            statistics += sums**2 / (spread @ spread.T + _SMALL)
        sizes = np.array([len(block) for block in factors.values()])
        starts, named = sizes.cumsum() - sizes, list(factors)
        statistics = np.add.reduceat(np.add.reduceat(statistics, starts), starts, axis=1)
        found = surprise(statistics, outputs * np.outer(sizes, sizes).astype(np.float32))
        owner = np.array([factor.column for factor in named])
        first, second = np.nonzero((owner[:, None] < owner) & (found > 2.5))
        best = np.argsort(-found[first, second], kind="stable")[:most]
        pairs = zip(first[best], second[best], strict=True)
        return {(named[a], named[b]): float(found[a, b]) for a, b in pairs}

    def triple(self, fit: Regression, order: Sequence[int]) -> dict[Term, float]:
        """Return the most surprising product of three lines or two-level columns, if any."""
        outputs, n = fit.prediction.shape
        plain = [j for j in order if self.numeric[j] or len(self.columns[j].counts) == 2]
        factors = self._leading(plain, ["line"], np.cbrt(_WORK / outputs / n / 2))
        if len(factors) < 3:
            return {}
        named, matrix = list(factors), np.vstack([*factors.values()])
        squares, residuals = matrix**2, fit.slopes[0].astype(np.float32)
        noise, best = (residuals**2).sum(axis=0), (0.0, 0, 0, 0)
        for a in range(2, len(named)):
            progress.tick()
            sums = (matrix[:a] * (residuals * matrix[a])[:, None]) @ matrix[:a].T
            spread = squares[:a] * (noise * squares[a]) @ squares[:a].T
            found = np.triu((sums**2).sum(axis=0) / (spread + _SMALL), 1)
            b, c = divmod(int(found.argmax()), a)
            best = max(best, (float(found[b, c]), a, b, c))
        term = tuple(sorted(named[i] for i in best[1:]))
        return {term: float(surprise(np.array(best[0] * outputs), outputs))}

    def _leading(
        self, order: Sequence[int], shapes: Sequence[str], room: float
    ) -> dict[Factor, np.ndarray]:
        """Return these shapes of numbers, and the contrasts of categories, while there is room."""
        factors = {}
        for j in order:
            column = self.columns[j]
            for shape in shapes if column.numeric else [] if column.large else ["contrasts"]:
                if (factor := Factor(j, shape)) not in self._factors:
                    self._factors[factor] = evaluate(column, shape).astype(np.float32)
                if len(block := self._factors[factor]):
                    factors[factor], room = block, room - len(block)
            if room < 0:
                break
        return factors


def _along(values: np.ndarray, sums: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Return χ² for a trend in the values of the bins."""
    values = values - np.average(values, axis=1, weights=totals, keepdims=True)
    return (values * sums).sum(axis=1) ** 2 / ((values**2 * totals).sum(axis=1) + _SMALL)


def _between(sums: np.ndarray, totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return χ² for any difference between the bins, and its degrees of freedom."""
    return (sums**2 / (totals + 0.5)).sum(axis=1), (totals / (totals + 0.5)).sum(axis=1) - 1
