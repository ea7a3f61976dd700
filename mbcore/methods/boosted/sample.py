"""The rows, columns, target and folds with which the boosted method works."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mbcore.data.canonical import canonical_order
from mbcore.data.dataset import MISSING, Dataset, in_use
from mbcore.prediction.boosting.columns import BINS, Column, category, number, prepare
from mbcore.prediction.boosting.losses import CoxLoss, LogLoss, Loss, PoissonDeviance, SquaredError
from mbcore.prediction.boosting.screening import Screen
from mbcore.prediction.boosting.terms import Basis, evaluate, standardised
from mbcore.prediction.folds import Split, splits

MOST_ROWS = 40_000
"""More rows could only show gains that lie under the floor."""
_ROWS_PER_LEVEL, _EVENTS = 10, 3000
_MOST_CLASSES = 16
_FEW_ROWS = 1000
_MISMATCH = 0.03
"""A category explains a column's gaps if it misplaces at most this share of them."""
_MOST_COMPARED = 500


@dataclass(frozen=True, eq=False)
class Sample:
    columns: list[Column]
    """By variable. The target's place holds a constant."""
    losses: list[Loss]
    """The scales on which the target might be predicted, the safest first."""
    groups: np.ndarray | None
    folds: list[Split]
    notes: list[str]
    within: bool = False
    """Whether only the differences within a group count."""

    def basis(self) -> Basis:
        return Basis(self.columns, self.groups if self.within else None)

    @cached_property
    def screen(self) -> Screen:
        return Screen(self.columns)

    @property
    def n_rows(self) -> int:
        return self.losses[0].start.shape[1]


def draw(data: Dataset, names: Sequence[str], target: int, seed: int) -> Sample:
    """Prepare the variables of a table, in a way that depends on its content alone."""
    rng, name = np.random.default_rng(seed), names[target]
    rows = canonical_order(data)
    rows = _limited(data, name, known := rng.permutation(rows[~data.missing(name)[rows]]))
    notes = [
        f"Boosted used {len(rows):,} of the {len(known):,} rows, drawn at random"
        f"{'' if data.is_numeric(name) else ', as evenly from each class as possible'}. More "
        "could only show gains too small to earn a place."
    ] * (len(rows) < len(known))
    columns = prepare(data, names, rows)
    columns[target] = category(np.zeros(len(rows), int))
    own = data.only([name]).take(rows)
    groups = None if own.roles.groups is None else category(own.roles.groups).codes
    folds = splits(own, name, min(3 if len(rows) > _FEW_ROWS else 5, len(rows)), seed)
    return Sample(_without_repeated_gaps(columns, rng), _losses(own, name), groups, folds, notes)


def _limited(data: Dataset, target: str, rows: np.ndarray) -> np.ndarray:
    """Cut a long table short, leaving enough of each level, of a rare class and of the events."""
    codes = np.zeros(len(rows), int)
    if not data.is_numeric(target):
        codes = category(data.column(target)[rows]).codes
    used = in_use(data)
    levels = max((len(data.levels[s]) for s in data.slot[used[~data.numeric[used]]]), default=0)
    wanted = _ROWS_PER_LEVEL * levels
    if (event := data.roles.event) is not None:  # To favour the events would bias the hazards.
        wanted = max(wanted, _EVENTS * len(rows) // max(event[rows].sum(), 1))
    usual = MOST_ROWS / np.sqrt(np.clip(codes.max(), 1, 4))  # Each further class costs a fit.
    most = int(np.clip(wanted, usual, 5 * MOST_ROWS))
    order = np.argsort(codes, kind="stable")
    place = np.empty(len(rows))
    place[order] = np.arange(len(rows)) - np.searchsorted(codes[order], codes[order])
    return rows[np.sort(np.argsort(place, kind="stable")[:most])]


def _losses(data: Dataset, target: str) -> list[Loss]:
    values = data.column(target)
    if data.roles.event is not None:
        return [CoxLoss(values, data.roles.event)]
    if not data.is_numeric(target):
        column = category(values)
        classes = np.arange(min(len(column.counts), _MOST_CLASSES))
        return [LogLoss(column.codes == classes[len(classes) == 2 :, None])]
    column = number(values)
    scales = [standardised(evaluate(column, shape)[0]) for shape in ("line", "raw")]
    alike = bool(np.mean(scales[0] * scales[1]) > 0.99)
    losses: list[Loss] = [SquaredError(scale) for scale in scales[alike:]]
    skewed = values.min() >= 0 and np.mean(scales[1] ** 3) > 1
    return [*losses, PoissonDeviance(values)] if skewed else losses


def _without_repeated_gaps(columns: list[Column], rng: np.random.Generator) -> list[Column]:
    """Hide gaps that only repeat a category, such as a question that is put to smokers alone.

    The category then gets the credit for what they tell. Trees see a bin drawn at random there.
    """
    plain = [c for c in columns if not (c.gaps or c.numeric) and len(c.counts) < BINS]
    for j in [j for j, column in enumerate(columns) if column.gaps][:_MOST_COMPARED]:
        gaps = columns[j].codes == MISSING
        allowed, rows = _MISMATCH * min(gaps.sum(), (~gaps).sum()), np.flatnonzero(gaps)
        for other in plain[:_MOST_COMPARED] if allowed else ():
            empty = np.bincount(other.codes[rows], minlength=len(other.counts))
            if np.minimum(empty, other.counts - empty).sum() <= allowed:
                bins = columns[j].bins.copy()
                bins[gaps] = rng.choice(bins[~gaps], len(rows))
                columns[j] = replace(columns[j], bins=bins, gaps=False)
                break
    return columns
