"""Bounds on G² between one column of a wide table and all the others, from one pass."""

from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from mbcore.independence.bounds import g2_bounds, planes_of
from mbcore.independence.counting import PACKED_LEVELS, Columns
from mbcore.kernels import Kernel, direct, kernel, part
from mbcore.kernels.intrinsics import count_both
from mbcore.kernels.lanes import WIDTH, at_least, count_across, load, spread, store

FEWEST_COLUMNS, MOST_ROWS = 256, 1 << 14
"""Outside these, the exact tests are about as quick."""


class Blocks(NamedTuple):
    """The bit rows of the columns again, sixteen side by side. Read-only, so threads share it."""

    bits: np.ndarray
    """`Columns.bits`, as 32-bit words."""
    words: np.ndarray
    planes: np.ndarray
    complete: np.ndarray
    rows_needed: np.ndarray
    """By column, the rows that decide its test, for each level of the target but one."""


class Screen:
    """Called with a target, it returns what `Statistic.bounds` describes."""

    def __init__(self, columns: Columns, rows_per_df: int) -> None:
        self._columns, self._rows_per_df = columns, rows_per_df

    @cached_property
    def _blocks(self) -> Blocks:
        columns, p = self._columns, len(self._columns.levels)
        n_blocks = -(-p // WIDTH)
        needed = np.full(n_blocks * WIDTH, np.inf, np.float32)
        needed[:p] = np.where(columns.first, self._rows_per_df * (columns.levels - 1.0), np.inf)
        widest = min(PACKED_LEVELS, max(2, int(columns.levels.max())))
        words = np.zeros(n_blocks * widest * -(-columns.codes.shape[1] // 32) * WIDTH, np.uint32)
        layout = np.empty(n_blocks, np.int64), np.empty(n_blocks, bool)
        blocks = Blocks(columns.bits.view(np.uint32), words, *layout, needed)
        _interleave(columns, np.arange(p), blocks)
        return blocks

    @cached_property
    def _bound(self) -> Kernel:
        example = 0, np.empty(1, np.float32), np.empty((3, 1), np.float32)
        return partial(
            direct(_bound, self._columns, self._blocks, *example), self._columns, self._blocks
        )

    def __call__(self, target: int) -> np.ndarray | None:
        if not self._columns.first[target]:
            return None
        found = np.empty((3, len(self._blocks.rows_needed)), np.float32)
        self._bound(
            target, np.empty(PACKED_LEVELS * (PACKED_LEVELS * WIDTH + 1), np.float32), found
        )
        return found


@part
def _n_words(columns: Columns) -> int:
    return -(-columns.codes.shape[1] // 32)


@kernel
def _interleave(columns: Columns, variables: np.ndarray, blocks: Blocks) -> None:
    at, n_words = 0, _n_words(columns)
    for block in range(len(blocks.planes)):
        members = variables[block * WIDTH : (block + 1) * WIDTH]
        planes, blocks.complete[block] = planes_of(columns, members)
        blocks.planes[block] = planes
        for x in members:
            for level in range(min(planes, columns.levels[x]) if columns.first[x] else 0):
                row, start = blocks.bits[columns.first[x] + level], at + level * n_words * WIDTH
                for word in range(n_words):
                    blocks.words[np.uint64(start + word * WIDTH + x % WIDTH)] = row[word]
        at += planes * n_words * WIDTH


@kernel
def _bound(
    columns: Columns, blocks: Blocks, target: int, scratch: np.ndarray, found: np.ndarray
) -> None:
    first, levels, at = np.int64(columns.first[target]), np.int64(columns.levels[target]), 0
    n_words = _n_words(columns)
    sizes, counts = scratch[:levels], scratch[levels:]
    for level in range(levels):
        sizes[level] = count_both(columns.bits, first + level, columns.bits, first + level)
    for block in range(len(blocks.planes)):
        planes = blocks.planes[block]
        for plane in range(planes):
            for level in range(levels):
                both = count_across(blocks.bits[first + level][:n_words], blocks.words, at)
                store(counts, (level * planes + plane) * WIDTH, both)
            at += n_words * WIDTH
        low, high, df, rows = g2_bounds(
            counts, 0, planes * WIDTH, planes, blocks.complete[block], sizes, levels
        )
        decided = at_least(rows, load(blocks.rows_needed, block * WIDTH) * spread(levels - 1))
        store(found[0], block * WIDTH, low)
        store(found[1], block * WIDTH, high)
        store(found[2], block * WIDTH, df * decided)
