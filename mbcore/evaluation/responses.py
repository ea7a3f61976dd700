"""How the target varies with each feature: its means by band, or Kaplan–Meier curves."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mbcore import progress
from mbcore.data.dataset import MISSING, Dataset
from mbcore.data.survival import kaplan_meier
from mbcore.evaluation.bands import (
    FEWEST_ROWS,
    GAP,
    Bands,
    banded,
    commonest,
    halved,
    totals,
    within,
    written,
)
from mbcore.prediction.folds import cases

MOST_FEATURES, MOST_CLASSES = 24, 5
_MOST_BANDS, _MOST_LEVELS, _MOST_CURVES = 12, 24, 4
_MOST_TELLING = 6
_PARTNERS = 12
_CLEAR = 25
"""The χ² beyond its expectation at which a second feature is worth a second line."""
_TIMES = 60


class Line(NamedTuple):
    label: str
    y: np.ndarray
    """A value for each place along the response, or NaN where rows are too few."""
    margin: np.ndarray | None = None
    """Half the width of a 95% interval."""


class Response(NamedTuple):
    """The target against one feature or, for a censored target, survival against time."""

    labels: list[str]
    x: np.ndarray | None
    """Where each label lies, as in `Bands.values`. None for levels."""
    lines: list[Line]
    ends: list[str]
    """The least and the greatest of `x`, in writing."""
    partner: str | None = None
    """The feature that parts the lines, where this one tells little without it."""
    levels: int = 0
    """For a category with no order, the number of levels. The most telling are shown."""


class Responses(NamedTuple):
    measure: str
    """What the lines show, in words."""
    shares: bool
    """Whether they run from 0 to 1."""
    overall: float | None
    """The mean over all rows, if there is one."""
    features: dict[str, Response]
    survival: bool = False
    """Whether the lines are Kaplan–Meier curves."""


def responses(data: Dataset, target: str, features: Sequence[str]) -> Responses:
    """Describe the target along each feature, as the rows show it. Nothing else is held fixed.

    Parameters
    ----------
    data : Dataset
        With its roles settled, as `Result.data` is.
    target : str
    features : sequence of str
        Best first; the first `MOST_FEATURES` are described. One that tells mainly together with
        another is split by it.

    Returns
    -------
    Responses

    Examples
    --------
    >>> import mbcore
    >>> data = mbcore.load_network("lucas").sample(2000, seed=0)
    >>> smoking = responses(data, "Lung_cancer", ["Smoking"]).features["Smoking"]
    >>> len(smoking.labels), len(smoking.lines)
    (2, 1)
    """
    features = features[:MOST_FEATURES]
    data = data.only([target, *features, *data.roles.given]).take(~data.missing(target))
    each = progress.steps(features, "Plotting effects")
    if data.roles.event is not None:
        found = {name: _survival(data, target, name) for name in each}
        return Responses(f"Share without the event, as {target} passes", True, None, found, True)
    measure, outcomes = _outcomes(data, target)
    first, shares = next(iter(outcomes.values())), not data.is_numeric(target)
    informative = first.sum() if shares and len(outcomes) == 1 else data.n_rows / 2
    count = int(np.clip((2 * informative) ** (1 / 3), 3, _MOST_BANDS))
    halves = {name: halved(data, name) for name in features[:_PARTNERS] if len(outcomes) == 1}
    case, found = np.unique(cases(data), return_inverse=True)[1], {}
    for name in each:
        bands = banded(data, name, count, _MOST_LEVELS)
        levels = 0
        if bands.values is None and len(bands.labels) > 2 and not _in_order(bands.labels):
            bands = banded(data, name, count, data.n_rows)
            levels, bands = len(bands.labels), _most_telling(bands, first)
        partner = _partner(first, bands, {n: h for n, h in halves.items() if n != name})
        if partner is None:
            lines = [_line(label, y, bands, case) for label, y in outcomes.items()]
        else:
            lines = [
                _line(label, first, within(bands, halves[partner].codes == i), case)
                for i, label in enumerate(halves[partner].labels)
            ]
        found[name] = Response(
            bands.labels, bands.values, lines, _ends(data, name, bands.values), partner, levels
        )
    return Responses(measure, shares, float(first.mean()) if len(outcomes) == 1 else None, found)


def _outcomes(data: Dataset, target: str) -> tuple[str, dict[str, np.ndarray]]:
    """Return what to average: the target, the rarer of two classes, or the commonest of more."""
    y = data.column(target)
    if not data.is_numeric(target):
        classes = commonest(data, target, MOST_CLASSES, 1)
        marks = {label: 1.0 * (classes.codes == i) for i, label in enumerate(classes.labels)}
        if len(marks) > 2:
            return f"Share of each class of {target}", marks
        rarer = min(reversed(marks), key=lambda label: marks[label].sum())
        return f"Share with {target} = {rarer}", {rarer: marks[rarer]}
    if not (past := [name for name in data.roles.given if data.is_numeric(name)]):
        return f"Mean {target}", {target: y}
    design = np.column_stack([np.ones(len(y)), *(np.nan_to_num(data.column(n)) for n in past)])
    left = y - design @ np.linalg.lstsq(design, y)[0]
    return f"Mean {target}, less what its past predicts", {target: left}


def _ends(data: Dataset, name: str, values: np.ndarray | None) -> list[str]:
    known = np.empty(0) if values is None else values[np.isfinite(values)]
    return written(data, name, np.unique(known[[0, -1]])) if len(known) else []


def _in_order(labels: list[str]) -> bool:
    """Say whether levels have an order of their own, as grades and dates do."""
    return all(label.removeprefix("-")[:1].isdigit() or label == GAP for label in labels)


def _most_telling(bands: Bands, y: np.ndarray) -> Bands:
    """Keep the levels that account for most of the target's variation, highest mean first."""
    sums, counts = totals(y, bands.codes, len(bands.labels))
    told = (sums - counts * y.mean()) ** 2 / counts
    kept = np.argsort(-told, kind="stable")[:_MOST_TELLING]
    kept = kept[np.argsort(-sums[kept] / counts[kept], kind="stable")]
    places = np.full(len(counts) + 1, MISSING)
    places[kept] = np.arange(len(kept))
    return Bands(places[bands.codes], [bands.labels[i] for i in kept], None)


def _line(label: str, y: np.ndarray, bands: Bands, case: np.ndarray) -> Line:
    """Average within each band. The interval counts a group of rows as one case."""
    size = len(bands.labels)
    sums, counts = totals(y, bands.codes, size)
    means = np.where(counts >= FEWEST_ROWS, sums / np.maximum(counts, 1), np.nan)
    rows = np.flatnonzero(bands.codes != MISSING)
    cells, cell = np.unique(case[rows] * size + bands.codes[rows], return_inverse=True)
    pulls = np.bincount(cell, y[rows] - means[bands.codes[rows]])
    return Line(
        label, means, 1.96 * np.bincount(cells % size, pulls**2, size) ** 0.5 / counts.clip(1)
    )


def _partner(y: np.ndarray, bands: Bands, others: dict[str, Bands]) -> str | None:
    """Find a feature within whose halves this one tells at least twice as much as overall."""
    y = (y - y.mean()) / (y.std() or 1)

    def told(part: Bands) -> float:
        sums, counts = totals(y, part.codes, len(part.labels))
        between = (sums**2 / counts.clip(1)).sum() - sums.sum() ** 2 / max(counts.sum(), 1)
        return between - (np.count_nonzero(counts) - 1)

    together = {
        name: sum(told(within(bands, halves.codes == i)) for i in range(2))
        for name, halves in others.items()
    }
    best = max(together, key=together.__getitem__, default=None)
    return best if best and together[best] > 2 * max(told(bands), 0) + _CLEAR else None


def _survival(data: Dataset, target: str, name: str) -> Response:
    time, event = data.column(target), data.roles.event
    assert event is not None
    bands, grid = banded(data, name, 3, _MOST_CURVES), np.linspace(0, time.max(), _TIMES)
    lines = []
    for i, label in enumerate(bands.labels):
        if (rows := bands.codes == i).sum() >= FEWEST_ROWS:
            times, shares = kaplan_meier(time[rows], event[rows])
            curve = np.append(1.0, shares)[np.searchsorted(times, grid, side="right")]
            lines.append(
                Line(label, np.where(grid <= np.sort(time[rows])[-FEWEST_ROWS], curve, np.nan))
            )
    return Response([], grid, lines, _ends(data, target, grid))
