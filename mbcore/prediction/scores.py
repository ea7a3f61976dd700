"""How good a forecast of held-out rows is, and how sure one can be of that."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mbcore.data.batches import batches
from mbcore.data.dataset import Dataset
from mbcore.prediction.classifiers import Holdout

_ERRORS, _LEAST = 3, 0.002
"""A difference is clear beyond so many standard errors, and this size."""


class Score(NamedTuple):
    """A figure on one fold. It is NaN where the fold cannot give one, as AUC with one class."""

    value: float
    influence: np.ndarray
    """How far each independent case pulls the figure. Their squares add up to its variance."""


class Estimate(NamedTuple):
    """A mean over folds, with its standard error."""

    mean: float
    error: float


def skill_name(data: Dataset, target: str) -> str:
    """Name the figure that `skill` gives for a target: "auc", "r2" or "concordance"."""
    if data.roles.event is not None:
        return "concordance"
    return "r2" if data.is_numeric(target) else "auc"


def skill(holdout: Holdout, forecast: np.ndarray) -> Score:
    """Score `Holdout.forecast` by a figure that means the same however rare an outcome is.

    R² is against `Holdout.guess`. AUC is averaged over the classes, each against the
    rest. Concordance is Harrell's.
    """
    data, test = holdout.data, holdout.test
    if (event := data.roles.event) is not None:
        value, pulls = _concordance(data.column(holdout.target)[test], event[test], forecast)
    elif holdout.numeric:
        value, pulls = _r2(holdout.actual, forecast, holdout.guess)
    else:
        value, pulls = _mean_auc(holdout.actual, forecast)
    return _by_case(holdout, value, pulls)


def scores(holdout: Holdout, forecast: np.ndarray) -> dict[str, Score]:
    """Return `skill` by its name and, for classes, `log_loss`, `accuracy` and `balanced` too."""
    found = {skill_name(holdout.data, holdout.target): skill(holdout, forecast)}
    if holdout.numeric:
        return found
    actual = holdout.actual
    # A model that rules a class out, as a vote of neighbours may, is not charged without limit.
    given = np.maximum(forecast[np.arange(len(actual)), actual], 1 / (len(holdout.train) + 1))
    right, alike = 1.0 * (forecast.argmax(axis=1) == actual), np.zeros_like(actual)
    return found | {
        "log_loss": _by_case(holdout, *_mean(-np.log(given), alike)),
        "accuracy": _by_case(holdout, *_mean(right, alike)),
        "balanced": _by_case(holdout, *_mean(right, actual)),
    }


def estimate(folds: Sequence[Score]) -> Estimate:
    """Average the folds that have a figure.

    The error is the larger of two: that from the cases, which overlooks that each fold has its own
    model, and that from the spread of the folds, which is rough because they are few.
    """
    if not (known := _known(folds)):
        return Estimate(math.nan, math.nan)
    values = np.array([fold.value for fold in known])
    from_folds = values.std(ddof=1) / math.sqrt(len(known)) if len(known) > 1 else 0
    return Estimate(float(values.mean()), float(max(_error_from_cases(known), from_folds)))


def lead(ours: Sequence[Score], theirs: Sequence[Score]) -> Estimate:
    """Estimate by how much one forecast beats another on the same folds."""
    return estimate(_differences(ours, theirs))


def compared(ours: Sequence[Score], theirs: Sequence[Score]) -> int:
    """Say whether one forecast is clearly better than another (1), clearly worse (−1), or neither.

    Where every fold agrees which is better, it does not matter how much they differ in size.
    """
    if not (gaps := _known(_differences(ours, theirs))):
        return 0
    mean, error = estimate(gaps)
    if all(gap.value * mean > 0 for gap in gaps):
        error = _error_from_cases(gaps)
    cases = sum(len(gap.influence) - 1 for gap in gaps)
    errors = _ERRORS + (_ERRORS**3 + _ERRORS) / (4 * max(cases, 1))  # Student's t, to first order.
    return int(math.copysign(1, mean)) if abs(mean) > max(errors * error, _LEAST) else 0


def _known(folds: Sequence[Score]) -> list[Score]:
    return [fold for fold in folds if not math.isnan(fold.value)]


def _differences(ours: Sequence[Score], theirs: Sequence[Score]) -> list[Score]:
    pairs = zip(ours, theirs, strict=True)
    return [Score(a.value - b.value, a.influence - b.influence) for a, b in pairs]


def _error_from_cases(folds: Sequence[Score]) -> float:
    return math.sqrt(sum(np.square(fold.influence).sum() for fold in folds)) / len(folds)


def _by_case(holdout: Holdout, value: float, pulls: np.ndarray) -> Score:
    pulls = np.bincount(holdout.cases, pulls)
    return Score(float(value), pulls * math.sqrt(len(pulls) / max(1, len(pulls) - 1)))


def _mean(values: np.ndarray, classes: np.ndarray) -> tuple[float, np.ndarray]:
    """Average within each class, and then over the classes."""
    _, places, counts = np.unique(classes, return_inverse=True, return_counts=True)
    means = np.bincount(places, values) / counts
    return means.mean(), (values - means[places]) / (counts[places] * len(counts))


def _r2(actual: np.ndarray, forecast: np.ndarray, guess: np.ndarray) -> tuple[float, np.ndarray]:
    ours, theirs = (actual - forecast) ** 2, (actual - guess) ** 2
    if not (total := theirs.sum()):
        return math.nan, theirs
    share = ours.sum() / total
    return 1 - share, (share * theirs - ours) / total


def _mean_auc(actual: np.ndarray, chances: np.ndarray) -> tuple[float, np.ndarray]:
    if len(present := np.unique(actual)) < 2:
        return math.nan, np.zeros(len(actual))
    each = [_auc(actual == code, chances[:, code].round(12)) for code in present]
    values, pulls = zip(*each, strict=True)
    return float(np.mean(values)), np.mean(pulls, axis=0)


def _auc(positive: np.ndarray, chance: np.ndarray) -> tuple[float, np.ndarray]:
    """DeLong, DeLong and Clarke-Pearson (1988): each row's share of rightly ordered pairs."""
    right = np.empty(len(chance))
    for side, sign in ((positive, 1), (~positive, -1)):
        others, own = np.sort(sign * chance[~side]), sign * chance[side]
        right[side] = (
            (others.searchsorted(own) + others.searchsorted(own, "right")) / 2 / len(others)
        )
    value, alike = right[positive].mean(), np.where(positive, positive.sum(), (~positive).sum())
    # A row that is alone in its class cannot vouch for itself, so it is set against chance.
    return value, np.where(alike > 1, right - value, right - 0.5) / np.sqrt(
        alike * (alike - 1).clip(1)
    )


def _concordance(time: np.ndarray, event: np.ndarray, risk: np.ndarray) -> tuple[float, np.ndarray]:
    """Return the share of pairs of known order in which the earlier event had the higher risk."""
    pairs, right = np.zeros(len(time)), np.zeros(len(time))
    events = np.flatnonzero(event)
    for batch in batches(len(events), len(time)):
        first = events[batch, None]
        ordered = (time[first] < time) | ((time[first] == time) & ~event)
        riskier, tied = ordered & (risk[first] > risk), ordered & (risk[first] == risk)
        for total, marks, weight in ((pairs, ordered, 1), (right, riskier, 1), (right, tied, 0.5)):
            total += weight * marks.sum(axis=0)
            total[first[:, 0]] += weight * marks.sum(axis=1)
    if not pairs.any():
        return math.nan, pairs
    value = right.sum() / pairs.sum()
    centre = value if len(events) > 1 else 0.5  # As for a lone row in `_auc`.
    return value, 2 * (right - centre * pairs) / pairs.sum()
