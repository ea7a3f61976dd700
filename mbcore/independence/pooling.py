"""Merges the rare levels of a category, by their counts alone: never by name or by row order."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mbcore.data.batches import batches
from mbcore.data.dataset import MISSING

FEW_LEVELS = 6
"""A column with no more levels than this is never pooled."""
MANY_LEVELS = 10
"""Beyond this many levels, the rare ones are pooled even where the rows allow them all."""
_MOST_CODES = np.iinfo(np.int16).max - 1


class Rule(NamedTuple):
    """How many levels a test can bear."""

    rows_per_level: int
    """A column keeps at most one level for each so many rows."""
    fewest_rows: int
    """A level with fewer rows than this is rare."""
    most_levels: int
    sparing: bool = False
    """Whether rare levels stay apart if they hold more than √rows between them. Pooled, they would
    leave enough of their effects unexplained to be found as dependence."""

    def allowed(self, rows: np.ndarray | int) -> np.ndarray:
        """Return the most levels for a column with values in so many rows."""
        return np.minimum(np.maximum(rows // self.rows_per_level, FEW_LEVELS), self.most_levels)


FOR_COUNTING = Rule(50, 10, 2000)
"""Leaves five rows a cell when a column is crossed with two others of three levels."""
FOR_REGRESSION = Rule(3, 3, _MOST_CODES, sparing=True)
AS_THEY_ARE = Rule(1, 0, _MOST_CODES)


class Pool(NamedTuple):
    """What became of one column."""

    before: int
    levels: int
    rows: int
    """`levels` of its `before` levels, which hold `rows` rows, are now one."""


def pool(codes: np.ndarray, slots: np.ndarray, rule: Rule) -> tuple[np.ndarray, dict[int, Pool]]:
    """Pool the columns `codes[slots]`. Return the whole block, and what changed by slot."""
    pools: dict[int, Pool] = {}
    if codes.max(initial=0) < FEW_LEVELS:
        return codes.astype(np.int16, copy=False), pools
    top = codes.max(axis=1)
    slots = slots[top[slots] >= FEW_LEVELS]
    result, width = codes.astype(np.int16), int(top[slots].max(initial=0)) + 1
    for batch, counts in level_counts(codes, slots, width):
        rare = _rare(counts, rule)
        if rare.any() or width > _MOST_CODES:
            kept = (counts > 0) & ~rare
            renamed = np.where(kept, kept.cumsum(axis=1) - 1, kept.sum(axis=1, keepdims=True))
            renamed = np.c_[renamed, np.full(len(batch), MISSING)]  # Found at index −1.
            result[batch] = np.take_along_axis(renamed, codes[batch], axis=1)
            found = np.c_[(counts > 0).sum(axis=1), rare.sum(axis=1), (counts * rare).sum(axis=1)]
            changed = rare.any(axis=1)
            pools |= zip(
                batch[changed].tolist(), map(Pool._make, found[changed].tolist()), strict=True
            )
    return result, pools


def level_counts(
    codes: np.ndarray, slots: np.ndarray, width: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield runs of `slots`, with each column's count of every code below `width`."""
    for batch in batches(len(slots), max(codes.shape[1], width)):
        run = slots[batch]
        if codes.shape[1] > 10_000 and width <= FEW_LEVELS:  # Comparing is then ten times quicker.
            found = [[np.count_nonzero(codes[x] == code) for code in range(width)] for x in run]
            yield run, np.array(found, np.intp)
            continue
        cells = codes[run] + (np.arange(len(run)) * (width + 1) + 1)[:, None]
        counts = np.bincount(cells.ravel(), minlength=len(run) * (width + 1))
        yield run, counts.reshape(len(run), -1)[:, 1:]


def _rare(counts: np.ndarray, rule: Rule) -> np.ndarray:
    """Mark the levels to pool. Levels with equal counts share one fate."""
    used = counts > 0
    levels = used.sum(axis=1, keepdims=True)
    allowed = rule.allowed(counts.sum(axis=1, keepdims=True))
    falling = -np.sort(-counts, axis=1)
    first_out = np.take_along_axis(falling, np.minimum(allowed, counts.shape[1]) - 1, axis=1)
    crowded = (levels > allowed) & (counts <= first_out)
    small = (levels > MANY_LEVELS) & (counts < rule.fewest_rows)
    if rule.sparing:
        small &= (counts * small).sum(axis=1, keepdims=True) ** 2 <= counts.sum(
            axis=1, keepdims=True
        )
    rare = used & (crowded | small)
    # Pooling one level changes nothing, and pooling all of them would lose the column.
    pooled = rare.sum(axis=1, keepdims=True)
    return rare & (pooled > 1) & ((pooled < levels) | (levels > _MOST_CODES))
