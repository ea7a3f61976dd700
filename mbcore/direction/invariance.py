"""The stable list: the features that predict best among those that do so alike everywhere.

Peters, Bühlmann and Meinshausen (JRSS B 78, 2016) test whether one model's residuals look the same
in every environment. Pfister et al. (Annals of Applied Statistics 15, 2021) show that the best list
to pass, the stable blanket, is the blanket without the disturbed effects and all that they cause.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import chdtrc, chdtri

from mbcore import progress
from mbcore.data.dataset import Dataset, natural_key
from mbcore.direction import models
from mbcore.prediction.folds import cases, subsamples

STRICTER = 10
"""A list fails at α divided by this, since dropping a sound feature costs skill everywhere."""
SUSPECT = 0.2
"""A list with what looks like a disturbed effect fails at this p, if one without it passes."""
CAUTION = 10
"""Where no list passes, differences between environments count this many times over."""
MOST_ROWS = 30_000
_FITS = 300
"""About how many lists the search may try."""

Features = frozenset[str]


class Fit(NamedTuple):
    """One model on the rows of all environments."""

    loss: float
    """The mean squared residual."""
    log_p: float
    """Of the hypothesis that the residuals are alike in every environment."""
    gain: float
    """The share of the loss that a model for each environment would save."""


class StableList(NamedTuple):
    features: list[str]
    passed: bool
    """If not, no list is alike everywhere, and this one gives up least to stronger shifts."""
    dropped: dict[str, float]
    """Each other member, with the ln p of the list with it added."""
    unstable: list[str]
    """Those of them that change between environments. The rest add nothing without these."""
    log_p: float


def stable_list(
    data: Dataset,
    target: str,
    environment: str,
    members: Sequence[str],
    spouses: Collection[str],
    alpha: float,
) -> StableList:
    """Choose among the members of a blanket. No row may lack the target or the environment."""
    if data.n_rows > MOST_ROWS:
        data = data.take(next(subsamples(data, target, 1, MOST_ROWS / data.n_rows)))
    fits, level = _Fits(data, target, environment, members), math.log(alpha / STRICTER)
    whole = frozenset(members)
    changing = frozenset(x for x in members if fits.change(x, ()) <= level)
    # A disturbed effect changes even given the other members, as one that is passed on does not.
    suspects = {x for x in changing - {*spouses} if fits.change(x, whole - {x}) <= level}

    def is_clear(names: Features) -> bool:
        return fits[names].log_p > (math.log(SUSPECT) if names & suspects else level)

    def passes(names: Features) -> bool:
        return fits[names].log_p > level

    best = _search(fits, whole, changing, is_clear)
    best = _search(fits, whole, changing, passes) if best is None else best
    if best is None:
        # What changes only given the target stays: then it is the target that has changed.
        staying = {x for x in members if fits.change(x, None) > level}
        tried = [names for names in fits if names >= staying]
        chosen = min(tried, key=lambda names: fits[names].loss * (1 + CAUTION * fits[names].gain))
    else:
        chosen = best if best == whole else _without_idle(fits, best, level, alpha)
    dropped = {name: fits[chosen | {name}].log_p for name in members if name not in chosen}
    kept = sorted(chosen, key=natural_key)
    unstable = [name for name in dropped if name in changing]
    return StableList(kept, best is not None, dropped, unstable, fits[chosen].log_p)


def _search(
    fits: _Fits, members: Features, changing: Features, passes: Callable[[Features], bool]
) -> Features | None:
    """Drop changing features from the lists nearest to passing, then put back what helps."""
    best, lists = None, [members]
    width = max(1, 2 * _FITS // max(1, len(changing)) ** 2)

    def better(candidates: Iterable[Features]) -> list[Features]:
        return [c for c in candidates if best is None or fits[c].loss < fits[best].loss]

    def improved(candidates: Iterable[Features]) -> Features | None:
        return min(filter(passes, better(candidates)), key=lambda c: fits[c].loss, default=best)

    while lists:
        progress.report(
            "Looking for the stable list", len(members - lists[0]) / (len(changing) + 1)
        )
        best = improved(lists)
        # A list predicts no better than one that holds it, so the rest need no further look.
        nearest = sorted(better(lists), key=lambda c: -fits[c].log_p)[:width]
        lists = list(dict.fromkeys(c - {name} for c in nearest for name in sorted(c & changing)))
    while (
        best is not None and (more := improved(best | {x} for x in sorted(members - best))) != best
    ):
        best = more
    return best


def _without_idle(fits: _Fits, chosen: Features, level: float, alpha: float) -> Features:
    """Drop what helped only through a feature that is gone, as the other parent of a child does."""
    for name in sorted(chosen, key=lambda name: (fits[chosen - {name}].loss, name)):
        less = chosen - {name}
        worth = fits.n_rows * math.log(fits[less].loss / fits[chosen].loss)
        if worth < chdtri(fits.design.width([name]), alpha) and fits[less].log_p > level:
            chosen = less
    return chosen


class _Fits(dict[Features, Fit]):
    """Fits and tests each list when it is first looked up."""

    def __init__(self, data: Dataset, target: str, environment: str, names: Sequence[str]) -> None:
        self.design, self.n_rows = models.Design(data, target, names), data.n_rows
        codes = data.column(environment)
        self._rows = [np.flatnonzero(codes == code) for code in np.unique(codes)]
        self._cases = np.unique(cases(data), return_inverse=True)[1]

    def __missing__(self, names: Features) -> Fit:
        """Test the residuals' level, their slopes and their spread, and take the worst of these."""
        matrix, outcomes = self.design.matrix(sorted(names)), self.design.outcomes
        forecast = models.fit(matrix, outcomes)(matrix)
        residuals, constant = outcomes - forecast, matrix[:, :1]
        loss = max(float(np.square(residuals).mean()), np.finfo(float).tiny)
        if self.design.numeric:
            sizes = np.abs(residuals[:, 0]) - np.abs(residuals).mean()
            tests = [self._test(constant, sizes, sizes.var())]
            series = [(residuals[:, 0], loss)]
        else:
            seen = np.flatnonzero(outcomes.any(axis=0))
            variances = forecast * (1 - forecast)
            tests = []
            series = [(residuals[:, j], variances[:, j]) for j in seen[len(seen) == 2 :]]
        tests += [self._test(constant, *each) for each in series]
        slopes = [self._test(matrix, *each) for each in series]
        log_p = min(_log_p(statistic, df) for statistic, df in tests + slopes)
        gain = np.mean([max(0, statistic - df) for statistic, df in slopes]) / self.n_rows
        self[names] = Fit(loss, min(0, log_p + math.log(len(tests + slopes))), float(gain))
        return self[names]

    def change(self, name: str, given: Iterable[str] | None) -> float:
        """Return ln p of a feature being alike everywhere: given the target and more, or alone."""
        known = self.design.matrix(sorted(given or ()))
        if given is not None:
            known = np.hstack([known, self.design.outcomes])
        terms = self.design.matrix([name])[:, -self.design.width([name]) :]
        tests = []
        for residuals in (terms - known @ np.linalg.lstsq(known, terms)[0]).T:
            sizes = np.abs(residuals) - np.abs(residuals).mean()
            tests += [self._test(known, r, r.var()) for r in (residuals, sizes) if r.var() > 1e-12]
        return min((_log_p(*test) + math.log(len(tests)) for test in tests), default=0)

    def _test(self, terms: np.ndarray, residuals: np.ndarray, variance: Any) -> tuple[float, int]:
        """Score test of whether the terms explain the residuals differently by environment."""
        weighted = terms * np.reshape(variance, (-1, 1))
        parts = [(terms[r].T @ residuals[r], terms[r].T @ weighted[r]) for r in self._rows]
        each = np.sum([_explained(*part) for part in parts], axis=0)
        statistic, df = each - _explained(terms.T @ residuals, terms.T @ weighted)
        return max(0.0, statistic) / self._design_effect(residuals), max(1, round(df))

    def _design_effect(self, residuals: np.ndarray) -> float:
        """Say by what factor groups of rows, or their order in time, widen a mean's variance."""
        if self._cases.max() + 1 == self.n_rows:
            return 1.0
        centred = residuals.copy()
        for rows in self._rows:
            centred[rows] -= centred[rows].mean()
        return max(1, np.square(np.bincount(self._cases, centred)).sum() / (centred @ centred or 1))


def _log_p(statistic: float, df: int) -> float:
    """Return ln p or, where p would underflow, the term that dominates it."""
    return math.log(p) if (p := chdtrc(df, statistic)) else -statistic / 2


def _explained(scores: np.ndarray, information: np.ndarray) -> tuple[float, int]:
    values, vectors = np.linalg.eigh(information)
    used = values > 1e-7 * values[-1]
    return float((np.square(scores @ vectors[:, used]) / values[used]).sum()), int(used.sum())
