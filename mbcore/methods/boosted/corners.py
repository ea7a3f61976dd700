"""Finds rules of two or three thresholds, such as "old, and on a high dose", in the residuals."""

from collections.abc import Sequence

import numpy as np

from mbcore import progress
from mbcore.prediction.boosting.regression import Regression
from mbcore.prediction.boosting.screening import Screen
from mbcore.prediction.boosting.terms import SIDES, Factor, Term, columns_of

_MOST_COLUMNS = 16
_MOST_SEEDS = 6
_MOST_FOUND = 4
_PROMISING = 8.0


def corners(screen: Screen, fit: Regression, order: Sequence[int]) -> list[Term]:
    """Add a threshold to each likely one, and to each rule of two, and list the best results."""
    numbers = [j for j in order if screen.numeric[j]]
    members = columns_of(fit.terms)
    outsiders = [j for j in numbers if j not in members]
    steps = [term for term in fit.terms if term[0].shape == "step"]
    steps += [screen.term("step", j, fit) for j in outsiders[: _MOST_SEEDS // 2]]
    steps += [(Factor(j, "step", _median(screen, j)),) for j in numbers if j in members]
    seeds = [(f._replace(shape=side),) for (f,) in steps[: 2 * _MOST_SEEDS] for side in SIDES]
    rules = [term for term in fit.terms if len(term) == 2 and term[0].shape in SIDES]

    found = {}
    for seed in (*seeds, *rules):
        progress.tick()
        others = [j for j in numbers[:_MOST_COLUMNS] if j not in columns_of([seed])]
        gain, added = _best_cut(fit, seed, others, exact=False)
        if gain > _PROMISING:
            found[(*seed, added)] = gain
    best = sorted(found, key=lambda rule: -found[rule])[:_MOST_FOUND]
    return [_sharpened(fit, rule) for rule in best]


def _median(screen: Screen, j: int) -> int:
    return int(np.searchsorted(screen.columns[j].scores, 0))


def _sharpened(fit: Regression, rule: Term) -> Term:
    """Move each threshold, last first, to where it does best given the others."""
    for _ in rule:
        *others, last = rule
        rule = (_best_cut(fit, tuple(others), [last.column], exact=True)[1], *others)
    return tuple(sorted(rule))


def _best_cut(
    fit: Regression, rule: Term, columns: Sequence[int], exact: bool
) -> tuple[float, Factor]:
    """Return χ² for the best further threshold within a rule, between values or between bins."""
    rows, (residuals, weights) = np.flatnonzero(fit.basis[rule][0]), fit.slopes
    inside, weight = residuals[:, rows], weights.mean(axis=1)
    best = 0.0, Factor(columns[0] if columns else 0, SIDES[0])
    for j in columns:
        column = fit.basis.columns[j]
        places = column.codes[rows] + 1 if exact else column.bins[rows]
        sums = np.array([np.bincount(places, row, 3)[1:] for row in inside]).cumsum(axis=1)
        counts = np.bincount(places, minlength=3)[1:].cumsum()
        sums, counts = (
            np.array([sums, sums[:, -1:] - sums]),
            np.array([counts, counts[-1] - counts]),
        )
        gains = (sums**2 / weight[:, None]).sum(axis=1) / (
            counts * (1 - counts / weights.shape[1]) + 5
        )
        side, at = divmod(int(gains.argmax()), gains.shape[1])
        if (gain := float(gains[side, at]) / fit.noise) > best[0]:
            at = at if exact else int(column.codes[column.bins <= at + 1].max(initial=0))
            best = gain, Factor(j, SIDES[side], at)
    return best
