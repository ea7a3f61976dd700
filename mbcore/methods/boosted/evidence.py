"""When a larger regression is worth its extra terms."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
from scipy.special import chdtri

from mbcore.prediction.boosting.groups import design_effect
from mbcore.prediction.boosting.regression import Regression
from mbcore.prediction.boosting.terms import Term, columns_of, is_large

FALSE_COLUMNS = 0.1
"""About how many useless columns may enter by chance, however many there are."""
FLOOR = 0.0007
FALSE_RELATED, ECHO, TOP = 0.4, 2, 0.05
_LINE = 0.01
_TRIPLE = 2e-6
_LEVELS = {
    "line": _LINE,
    "raw": 0.008,
    "gap": _LINE,
    "levels": 0.007,
    "large": 0.002,
    "step": 0.00005,
    "wave": 0.0003,
}
"""The p-value that a shape must beat. A step has had its choice of places."""
_CURVED, _PAIR, _CURVED_PAIR = 0.001, 0.0001, 0.00002


def floor(empty: float, left: float) -> float:
    """Return the least loss that a feature must remove, given the loss with none and with all.

    It does not shrink as rows are added, so the list does not grow with them.
    """
    return FLOOR * float(np.sqrt(empty * max(left, 0.01 * empty)))


def _entry(level: float) -> float:
    return float(chdtri(1, level) - chdtri(1, _LINE))


class Evidence:
    """Prices terms and columns in units of χ², and weighs a gain in fit against the price."""

    def __init__(self, empty: Regression, free: Collection[int], groups: np.ndarray | None) -> None:
        self.empty, self.free, self.groups = empty, set(free), groups
        candidates = max(len(empty.basis.columns) - len(free), 1)
        self.candidates = candidates
        self.entry = np.full(
            len(empty.basis.columns), _entry(min(FALSE_COLUMNS / candidates, _LINE))
        )
        self.entry[list(free)] = 0
        """The price of a column, beyond that of its terms."""
        rows = empty.prediction.shape[1]
        self.group_size = 1.0 if groups is None else float((np.bincount(groups) ** 2).sum() / rows)
        """The largest design effect that groups can have."""
        self._prices: dict[Term, tuple[float, float]] = {}

    def price(self, terms: Collection[Term]) -> float:
        return sum(self.of(term)[0] for term in terms) + self.entry[list(columns_of(terms))].sum()

    def favour(self, related: Sequence[int], echoes: Sequence[int]) -> None:
        """Lower the price of some columns, the first most."""
        self.entry[echoes] += ECHO
        shares = 1 / np.arange(2, len(related) + 2)
        for j, share in zip(related, shares / shares.sum(), strict=True):
            self.entry[j] = min(self.entry[j], _entry(min(FALSE_RELATED * share + 1e-12, TOP)))
        self.entry[list(self.free)] = 0

    def least(self, fit: Regression) -> float:
        """Return the floor on a column's gain, in units of χ²."""
        return floor(self.empty.deviance, fit.deviance) / fit.noise

    def df(self, terms: Iterable[Term]) -> float:
        return sum(self.of(term)[1] for term in terms)

    def of(self, term: Term) -> tuple[float, float]:
        """Return a term's price, and the χ² that it gains on average if it is useless."""
        if term not in self._prices:
            basis, shapes = self.empty.basis, [factor.shape for factor in term]
            column = basis.columns[term[0].column]
            sizes = column.counts if is_large(term) else (basis[term] ** 2).sum(axis=1)
            information = np.outer(self.empty.slopes[1].mean(axis=1), sizes)
            shrinkage = self.empty.loss.penalty / (information + self.empty.loss.penalty)
            redundant = len(term) == 1 and len(sizes) > 1  # Levels and knots sum to a constant.
            df = max((1 - shrinkage**2).sum() - redundant * len(information), 1)
            if len(term) > 1:
                level = (
                    _TRIPLE
                    if len(term) > 2
                    else _CURVED_PAIR
                    if {"bend", "ripple"} & {*shapes}
                    else _PAIR
                )
            else:
                coded = column.numeric and shapes[0] == "levels"
                level = _CURVED if coded else _LEVELS.get(shapes[0], _CURVED)
            self._prices[term] = float(chdtri(df, level)), float(df)
        return self._prices[term]

    def margin(self, small: Regression, big: Regression) -> float:
        """Return the χ² by which the larger of two nested fits beats its price, if it does."""
        extra = [term for term in big.terms if term not in small.terms]
        gain, df = small.deviance - big.deviance, self.df(extra)
        new = columns_of(big.terms) - columns_of(small.terms) - self.free
        least = floor(self.empty.deviance, big.deviance) / (1 if new else 4)
        if gain - df * big.noise < least:
            return -self.price(extra)
        change = big.prediction - small.prediction
        statistic = gain / big.noise
        if big.loss.dispersed or self.groups is not None:
            spare = big.spare if self.groups is None else max(int(self.groups.max()) - 1, 1)
            statistic /= self._unevenness(big, change, df)
            statistic = (spare + df / 2 - 1) * np.log1p(statistic / spare)  # From F to χ².
        if self.groups is not None:
            statistic = min(
                statistic, gain / small.noise / design_effect(small, change, self.groups)
            )
        return float(statistic - self.price(big.terms) + self.price(small.terms))

    def _unevenness(self, big: Regression, change: np.ndarray, df: float) -> float:
        """Return the sandwich estimate of the variance of a change in fit, over the usual one."""
        residuals, weights = big.slopes
        sizes = (weights * change**2).sum(axis=0)
        pulls = (residuals * change).sum(axis=0)
        if self.groups is not None:
            sizes, pulls = np.bincount(self.groups, sizes), np.bincount(self.groups, pulls)
        # A row or group that the new terms fit all by itself is given its residual back.
        leverage = df * sizes / sizes.sum()
        if df > len(change):
            pulls += sizes * leverage.clip(max=1)
        else:
            pulls /= (1 - leverage).clip(min=0.05)
        return max(float((pulls**2).sum() / (big.noise * sizes.sum())), 1.0)
