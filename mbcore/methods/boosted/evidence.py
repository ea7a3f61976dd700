"""When a larger regression is worth its extra terms."""

from collections.abc import Collection, Iterable

import numpy as np
from scipy.special import chdtri

from mbcore.methods.boosted.prior import LINE, Prior
from mbcore.prediction.boosting.groups import design_effect
from mbcore.prediction.boosting.losses import PoissonDeviance
from mbcore.prediction.boosting.regression import Regression
from mbcore.prediction.boosting.terms import SIDES, Term, columns_of, is_large

_LEVELS = {
    "line": LINE,
    "gap": LINE,
    "raw": 0.008,
    "levels": 0.007,
    "large": 0.002,
    "bend": 0.001,
    "curve": 0.001,
    "wave": 0.0003,
    "step": 0.00005,  # It has had its choice of places.
}
_CODES, _PAIR, _CURVED_PAIR, _TRIPLE, _CORNER = 0.001, 1e-4, 2e-5, 2e-6, 3e-7

_LENIENCE = 0.7
"""The regression nominates from this share of the floor up: trees may find more in a column."""
_FLOOR, _PER_MEMBER, _HIGHEST_FLOOR = 0.0007, 0.00015, 0.0015


def floor(left: float, members: int) -> float:
    """Return the least worth of a place in a list that leaves a share `left` of the loss.

    It does not shrink as rows are added, so the list does not grow with them. It is lower where
    little is left to explain, and higher in a list that is already long.
    """
    return max(_FLOOR * max(left, 0.01) ** 0.5, min(_PER_MEMBER * members, _HIGHEST_FLOOR))


class Evidence:
    """Prices terms and columns in units of χ², and weighs a gain in fit against the price.

    `expect` must be told the number of members whenever it has changed much.
    """

    def __init__(self, empty: Regression, prior: Prior, groups: np.ndarray | None) -> None:
        self.empty, self.prior, self.kept, self.groups = empty, prior, prior.kept, groups
        self._terms: dict[Term, tuple[float, float]] = {}
        self.expect(0)

    def expect(self, members: int) -> None:
        self._plain, self._other = self.prior.prices(members).tolist()

    def price(self, terms: Collection[Term]) -> float:
        plain = {term[0].column for term in terms if _is_plain(term)}
        entries = [(self._plain if j in plain else self._other)[j] for j in columns_of(terms)]
        return sum(self.of(term)[0] for term in terms) + sum(entries)

    def added_price(self, term: Term, paid: Collection[int]) -> float:
        """Return about what a term adds to the price, if some columns are paid for already."""
        entry = self._plain if _is_plain(term) else self._other
        return self.of(term)[0] + sum(entry[f.column] for f in term if f.column not in paid)

    def df(self, terms: Iterable[Term]) -> float:
        return sum(self.of(term)[1] for term in terms)

    def of(self, term: Term) -> tuple[float, float]:
        """Return a term's price, and the χ² that it gains on average if it is useless."""
        if term not in self._terms:
            basis, penalty = self.empty.basis, self.empty.loss.penalty
            column = basis.columns[term[0].column]
            sizes = column.counts if is_large(term) else (basis[term] ** 2).sum(axis=1)
            information = np.outer(self.empty.slopes[1].mean(axis=1), sizes)
            redundant = len(term) == 1 and len(sizes) > 1  # Levels and knots sum to a constant.
            df = (1 - (penalty / (information + penalty)) ** 2).sum() - redundant * len(information)
            df = max(float(df) / self.empty.loss.overlap, 1)
            self._terms[term] = float(chdtri(df, _level(term, column.numeric))), df
        return self._terms[term]

    def least(self, fit: Regression) -> float:
        """Return the deviance that a column must remove, beyond chance, to reach the judge."""
        left = fit.deviance / self.empty.deviance
        return _LENIENCE * self.empty.deviance * floor(left, len(columns_of(fit.terms)))

    def margin(self, small: Regression, big: Regression) -> float:
        """Return the χ² by which the larger of two nested fits beats its price, if it does."""
        gain = small.deviance - big.deviance
        df = self.df(term for term in big.terms if term not in small.terms)
        new = columns_of(big.terms) - columns_of(small.terms) - self.kept
        if gain - df * big.noise < self.least(big) * (len(new) or 1 / 3):
            return -np.inf
        statistic, change = gain / big.noise, big.prediction - small.prediction
        if big.loss.dispersed or self.groups is not None:
            spare = big.spare if self.groups is None else max(int(self.groups.max()) - 1, 1)
            statistic /= self._unevenness(big, change, df)
            statistic = (spare + df / 2 - 1) * np.log1p(statistic / spare)  # From F to χ².
        if self.groups is not None:  # The sandwich is too trusting where few groups matter.
            inflation = design_effect(small, change, self.groups)
            statistic = min(statistic, gain / small.noise / inflation)
        return float(statistic - self.price(big.terms) + self.price(small.terms))

    def _unevenness(self, big: Regression, change: np.ndarray, df: float) -> float:
        """Return the sandwich estimate of the variance of a change in fit, over the usual one."""
        residuals, weights = big.slopes
        sizes, pulls = (weights * change**2).sum(axis=0), (residuals * change).sum(axis=0)
        if self.groups is not None:
            sizes, pulls = np.bincount(self.groups, sizes), np.bincount(self.groups, pulls)
        # A row or group that the new terms fit all by itself is given its residual back.
        leverage = df * sizes / sizes.sum()
        if isinstance(big.loss, PoissonDeviance):  # A few large amounts can carry any term.
            pulls += sizes
        elif df > len(change):
            pulls += sizes * leverage.clip(max=1)
        else:
            pulls /= (1 - leverage).clip(min=0.05)
        return max(float((pulls**2).sum() / (big.noise * sizes.sum())), 1.0)


def _is_plain(term: Term) -> bool:
    return len(term) == 1 and term[0].shape in ("line", "raw", "gap", "levels")


def _level(term: Term, numeric: bool) -> float:
    """Return the p-value that a term must beat: the more there are of its kind, the smaller."""
    shapes = {factor.shape for factor in term}
    if shapes <= {*SIDES}:
        return _CORNER ** (len(term) / 2)
    if len(term) > 2:
        return _TRIPLE
    if len(term) == 2:
        return _CURVED_PAIR if shapes & {"bend", "ripple"} else _PAIR
    return _CODES if numeric and shapes == {"levels"} else _LEVELS[term[0].shape]
