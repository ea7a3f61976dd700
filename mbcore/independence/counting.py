"""Contingency tables of coded columns, counted with bits or with plain rows, whichever is cheaper.

`stratify` splits the rows by a conditioning set and then by a target. That already gives the
counts of a family (a variable and its parents). `count` then crosses those cells with one more
column. A row with a missing value in any column involved falls in no cell.
"""

from typing import NamedTuple

import numpy as np

from mbcore.independence.bits import bit_rows, pack
from mbcore.kernels import kernel, part
from mbcore.kernels.intrinsics import count_both, intersect

PACKED_LEVELS = 16
"""Columns with more levels get no bit rows, whose memory grows with levels × rows."""
_BIT_CELLS = 1024
_MASK_BYTES = 32 << 20
_SPARE_CELLS = 1 << 20


class Columns(NamedTuple):
    """Coded columns in both forms. Read-only, so threads share it."""

    codes: np.ndarray
    levels: np.ndarray
    complete: np.ndarray
    first: np.ndarray
    """The bit row of each column's level 0, or 0 if it has none."""
    bits: np.ndarray
    """Row 0 is the set of all rows."""


class Cells(NamedTuple):
    """One thread's workspace: the non-empty cells of the latest `stratify`."""

    start: np.ndarray
    """Stratum s has the cells from `start[s]` up to `start[s + 1]`, one per target level seen."""
    size: np.ndarray
    masks: np.ndarray
    of_row: np.ndarray
    counts: np.ndarray
    """After `count`, `counts[cell * levels + level]`."""


def pack_columns(codes: np.ndarray, levels: np.ndarray, complete: np.ndarray) -> Columns:
    """Prepare columns × rows of int16 codes, each running from 0 to `levels - 1`."""
    packed = np.where(levels <= PACKED_LEVELS, levels, 0)
    first = np.where(packed > 0, np.cumsum(packed) - packed + 1, 0).astype(np.uint32)
    bits = bit_rows(int(packed.sum()) + 1, codes.shape[1])
    bits[0] = ~np.uint64(0)
    columns = Columns(codes, levels.astype(np.uint32), complete, first, bits)
    _pack_all(columns)
    return columns


def workspace(columns: Columns) -> Cells:
    """Allocate a workspace for tables of up to `len(counts) - 1` cells, empty ones included."""
    n = columns.codes.shape[1]
    masks = min(_BIT_CELLS, max(32, _MASK_BYTES // columns.bits[0].nbytes))
    return Cells(
        start=np.empty(n + 2, np.uint32),
        size=np.empty(n + 1, np.uint32),
        masks=bit_rows(masks, n),
        of_row=np.empty(n, np.int32),
        counts=np.empty(max(n, _SPARE_CELLS) + 1, np.uint32),
    )


@kernel
def _pack_all(columns: Columns) -> None:
    for x in range(len(columns.levels)):
        if columns.first[x]:
            for level in range(columns.levels[x]):
                pack(columns.codes[x], level, columns.bits[columns.first[x] + level])


@part
def prefers_bits(
    columns: Columns, cells: Cells, target: int, given: np.ndarray, widest: int
) -> bool:
    """Choose how to count, if the columns to be crossed have up to `widest` levels."""
    size, packed = float(columns.levels[target]), columns.first[target] > 0
    for z in given:
        size *= columns.levels[z]
        packed &= columns.first[z] > 0
    fits = 2 * size <= len(cells.masks) and size * widest <= _BIT_CELLS
    return packed and widest <= PACKED_LEVELS and fits


@part
def stratify(columns: Columns, cells: Cells, target: int, given: np.ndarray, bits: bool) -> int:
    """Find the non-empty cells of `given` × `target`, and return the number of strata."""
    if bits:
        return _split_bits(columns, cells, target, given)
    return _split_rows(columns, cells, target, given)


@part
def _split_bits(columns: Columns, cells: Cells, target: int, given: np.ndarray) -> int:
    # Each split reads one half of `masks` and writes the other, ending in the first half.
    half = len(cells.masks) >> 1
    source, origin, strata, found = columns.bits, 0, 1, 1
    for depth in range(len(given) + 1):
        z = given[depth] if depth < len(given) else target
        into = half * ((len(given) - depth) & 1)
        parents, strata, found = found, 0, 0
        for parent in range(origin, origin + parents):
            cells.start[strata] = before = found
            for row in range(columns.first[z], columns.first[z] + columns.levels[z]):
                size = intersect(source, parent, columns.bits, row, cells.masks, into + found)
                cells.size[found] = size
                found += size > 0
            strata += found > before
        source, origin = cells.masks, into
    cells.start[strata] = found
    return strata


@part
def number_cells(columns: Columns, cells: Cells, target: int, given: np.ndarray) -> int:
    """Set `of_row` to each row's cell, or −1, and return the number of cells, empty or not."""
    of_row, total = cells.of_row, 1
    for row in range(len(of_row)):
        of_row[row] = 0
    for depth in range(len(given) + 1):
        z = given[depth] if depth < len(given) else target
        codes, levels = columns.codes[z], np.int32(columns.levels[z])
        total *= columns.levels[z]
        for row in range(len(of_row)):
            cell = np.int32(of_row[row] * levels + codes[row])
            of_row[row] = np.int32(-1) if of_row[row] < 0 or codes[row] < 0 else cell
    return total


@part
def _split_rows(columns: Columns, cells: Cells, target: int, given: np.ndarray) -> int:
    of_row, tally = cells.of_row, cells.counts
    total = number_cells(columns, cells, target, given)
    # Cell 0 of the tally collects the rows with a missing value.
    for cell in range(total + 1):
        tally[cell] = 0
    for cell in of_row:
        tally[np.uint32(cell + 1)] += 1

    strata = found = 0
    for first in range(1, total + 1, columns.levels[target]):
        cells.start[strata] = before = found
        for cell in range(first, first + columns.levels[target]):
            cells.size[found], tally[cell] = tally[cell], found
            found += cells.size[found] > 0
        strata += found > before
    cells.start[strata] = found
    for row in range(len(of_row)):
        if of_row[row] >= 0:
            of_row[row] = tally[np.uint32(of_row[row] + 1)]
    return strata


@part
def count(columns: Columns, cells: Cells, x: int, low: int, high: int, bits: bool) -> None:
    """Cross the cells from `low` up to `high` with `x`. With rows, ask for all cells at once."""
    levels, counts = np.uint64(columns.levels[x]), cells.counts
    if bits:
        # With nothing missing, the last level is whatever the others leave.
        counted, first = levels - np.uint64(columns.complete[x]), columns.first[x]
        for cell in range(np.uint64(low), np.uint64(high)):
            left = np.int64(cells.size[cell])
            for level in range(counted):
                size = count_both(cells.masks, cell, columns.bits, first + level)
                counts[cell * levels + level] = size
                left -= size
            if counted < levels:
                counts[cell * levels + counted] = left
    else:
        for i in range(high * columns.levels[x]):
            counts[i] = 0
        codes = columns.codes[x]
        for row in range(len(codes)):
            if (cells.of_row[row] | codes[row]) >= 0:
                counts[np.uint64(cells.of_row[row]) * levels + np.uint64(codes[row])] += 1
