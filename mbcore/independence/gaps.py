"""Says when the rows that a test leaves out hide what it asks about.

Only smokers say how much they smoke. Given that answer, smoking is constant, and would pass for
independent of everything. A test that has lost all but one level of a variable, or nearly all the
rows of a common level, can therefore find dependence, but not independence.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from mbcore.independence.counting import Columns
from mbcore.independence.pooling import level_counts
from mbcore.kernels import kernel, part

_HIDDEN = 0.1
"""A level is hidden if it keeps less than this part of its share of the rows."""
_COMMON = 10
"""A level is common if its share is at least so many rows."""


class Gaps(NamedTuple):
    codes: np.ndarray
    levels: np.ndarray
    missing: np.ndarray
    """Each variable's number of gaps."""
    spare: np.ndarray
    """How many rows each variable can lose with nothing hidden, whichever they are."""
    tally: np.ndarray
    """One thread's workspace: the rows of each level that are lost, and that are kept."""


def find_gaps(columns: Columns) -> Gaps:
    """Prepare `hides` for one thread."""
    codes, levels = columns.codes, columns.levels
    widest = int(levels.max(initial=0))
    missing, spare = np.zeros((2, len(levels)))
    if not columns.complete.all():
        for run, counts in _level_counts(columns, widest):
            present = counts.sum(axis=1)
            rarest = np.where(counts >= _COMMON, counts, np.inf).min(axis=1)
            missing[run] = codes.shape[1] - present
            spare[run] = np.minimum((1 - _HIDDEN) * rarest, present - counts.max(axis=1) - 1)
    return Gaps(codes, levels, missing, spare.clip(0), np.empty((2, widest), np.int64))


def _level_counts(columns: Columns, widest: int) -> Iterable[tuple[np.ndarray, np.ndarray]]:
    """Do what `level_counts` does, from the bit rows if every column has them."""
    everyone, level = np.arange(len(columns.levels)), np.arange(widest)
    if not columns.first.all():
        return level_counts(columns.codes, everyone, widest)
    sizes = np.bitwise_count(columns.bits).sum(axis=1, dtype=np.intp)
    used = level < columns.levels[:, None]
    return [(everyone, sizes[(columns.first[:, None] + level) * used] * used)]


@part
def hides(gaps: Gaps, x: Any, y: Any, given: np.ndarray) -> bool:
    """Say whether the gaps of the other variables hide a level of `x`, or one of `y`."""
    lost, x, y = 0.0, np.int64(x), np.int64(y)
    for z in given:
        lost += gaps.missing[z]
    for _ in range(2):
        if lost + gaps.missing[y] > gaps.spare[x] and _hides_level(gaps, x, y, given):
            return True
        x, y = y, x
    return False


@kernel
def _hides_level(gaps: Gaps, x: int, other: int, given: np.ndarray) -> bool:
    """A kernel, so that it is compiled even where the walk is not."""
    codes, lost, kept = gaps.codes, gaps.tally[0], gaps.tally[1]
    for level in range(gaps.levels[x]):
        lost[level] = kept[level] = 0
    rows = seen = 0
    for row in range(codes.shape[1]):
        if codes[x, row] >= 0:
            complete = codes[other, row] >= 0
            for z in given:
                complete &= codes[z, row] >= 0
            gaps.tally[int(complete), codes[x, row]] += 1
            rows += int(complete)
    share = rows / max(1.0, codes.shape[1] - gaps.missing[x])
    for level in range(gaps.levels[x]):
        due = share * (lost[level] + kept[level])
        if due >= _COMMON and kept[level] < _HIDDEN * due:
            return True
        seen += int(kept[level] > 0)
    return seen < 2
