"""Contingency tables of a tall table, put together from counts that many tests share.

A table is fixed by the counts of its *conjunctions*, such as "A = 0 and C = 1", in which each
column either has a level or is left free. A complete column's last level is never counted: it is
what the others leave. Most conjunctions leave some column free, so a smaller test has already
counted them, and every test among the same columns needs the same ones.

The counts of one batch are a matrix. Its lines are the conjunctions of the conditioning set and
the target, which are its *axes*. Its first entry in each is that conjunction alone, and the others
add a level of one candidate.
"""

from typing import NamedTuple

import numpy as np

from mbcore.independence.counting import Cells, Columns
from mbcore.kernels import part
from mbcore.kernels.intrinsics import count_both, intersect

FEWEST_ROWS = 30_000
"""With fewer rows, counting again is as quick as looking a count up."""
MOST_AXES = 12
_SLOTS = 1 << 18
_ENTRIES = 1 << 18
_TILE = 512
"""Words of each bit row that are counted together, so that they stay in the processor's cache."""
_AXIS, _ROW, _HELD, _FIELDS = range(4)


class Joint(NamedTuple):
    """One thread's counts."""

    known: np.ndarray
    """A hash table of (key, count), in which a new conjunction displaces an old one."""
    matrix: np.ndarray
    keys: np.ndarray
    """For each entry of the matrix, its key if it has yet to be counted, or else 0."""
    added: np.ndarray
    """The bit row that each entry of a line adds."""
    path: np.ndarray
    """The axes, the bit rows of one line, and those of which the masks were last made."""


def empty_joint(columns: Columns) -> Joint:
    tall = columns.codes.shape[1] >= FEWEST_ROWS
    return Joint(
        known=np.zeros((_SLOTS * tall, 2), np.uint64),
        matrix=np.empty(_ENTRIES * tall, np.int64),
        keys=np.empty(_ENTRIES * tall, np.uint64),
        added=np.empty(len(columns.bits) * tall, np.int64),
        path=np.empty((_FIELDS, MOST_AXES + 1), np.int64),
    )


@part
def counted_levels(columns: Columns, x: int) -> int:
    return np.int64(columns.levels[x]) - columns.complete[x]


@part
def count_jointly(
    columns: Columns, cells: Cells, joint: Joint, target: int, given: np.ndarray, xs: np.ndarray
) -> int:
    """Fill the matrix for these candidates, and return the length of its lines."""
    axes, n_lines, width = joint.path[_AXIS, : len(given) + 1], 1, 1
    for i in range(len(axes)):
        axes[i] = given[i] if i < len(given) else target
        n_lines *= counted_levels(columns, axes[i]) + 1
    joint.added[0] = 0
    for x in xs:
        for level in range(counted_levels(columns, x)):
            joint.added[width] = columns.first[x] + level
            width += 1

    matrix, keys = joint.matrix[: n_lines * width], joint.keys[: n_lines * width]
    for line in range(n_lines):
        shared = np.uint64(0)
        for row in joint.path[_ROW, _bit_rows(columns, joint, axes, line) : len(axes)]:
            shared += _hash(row)
        for i in range(width):
            key = shared + _hash(joint.added[i])
            stored, count = joint.known[key % np.uint64(_SLOTS)]
            matrix[line * width + i] = count if stored == key else 0
            keys[line * width + i] = np.uint64(0) if stored == key else key
    matrix[(n_lines - 1) * width] = columns.codes.shape[1]
    for word in range(0, columns.bits.shape[1], _TILE):
        _count_tile(columns, cells, joint, axes, n_lines, width, word)
    for i in range(len(keys)):
        if keys[i]:
            slot = keys[i] % np.uint64(_SLOTS)
            joint.known[slot, 0], joint.known[slot, 1] = keys[i], matrix[i]

    # Along each axis, the lines in which it is free become those of its last level, or its gaps.
    step = len(matrix)
    for z in axes:
        levels = counted_levels(columns, z)
        step //= levels + 1
        for first in range(0, len(matrix), (levels + 1) * step):
            for level in range(levels):
                for i in range(first, first + step):
                    matrix[i + levels * step] -= matrix[i + level * step]
    return width


@part
def _bit_rows(columns: Columns, joint: Joint, axes: np.ndarray, line: int) -> int:
    """Put a line's bit rows in `path`, and return where they begin. "Free" follows the levels."""
    rows, at = joint.path[_ROW], len(axes)
    for z in axes[::-1]:
        line, level = divmod(line, counted_levels(columns, z) + 1)
        if level < counted_levels(columns, z):
            at -= 1
            rows[at] = columns.first[z] + level
    return at


@part
def _hash(row: int) -> np.uint64:
    """Mix the bits of a number, as SplitMix64 does. Row 0, the set of all rows, gives 0."""
    value = np.uint64(row) * np.uint64(0x9E3779B97F4A7C15)
    value = (value ^ value >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ value >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return value ^ value >> np.uint64(31)


@part
def _count_tile(
    columns: Columns,
    cells: Cells,
    joint: Joint,
    axes: np.ndarray,
    n_lines: int,
    width: int,
    word: int,
) -> None:
    """Add one tile of rows to every entry that has to be counted."""
    bits = columns.bits[:, word : word + _TILE]
    masks, held = cells.masks[:, : bits.shape[1]], joint.path[_HELD]
    held[0] = -1
    for line in range(n_lines):
        source, above, made = bits, 0, False
        for i in range(width):
            if joint.keys[line * width + i]:
                if not made:  # Mask d is the conjunction of the line's first d + 1 bit rows.
                    rows = joint.path[_ROW, _bit_rows(columns, joint, axes, line) : len(axes)]
                    for depth, row in enumerate(rows):
                        if held[depth] != row:
                            intersect(source, above, bits, row, masks, depth)
                            held[depth], held[depth + 1] = row, -1
                        source, above = masks, depth
                    made = True
                joint.matrix[line * width + i] += count_both(source, above, bits, joint.added[i])


@part
def read_table(
    columns: Columns, cells: Cells, joint: Joint, n_axes: int, width: int, at: int, x: int
) -> int:
    """Leave in `cells` what `stratify` and `count` would, with the empty cells too.

    The entries of `x` begin at `at` in each line. Returns the number of strata.
    """
    axes, n_lines, complete = joint.path[_AXIS, :n_axes], 1, True
    for z in axes:
        n_lines *= counted_levels(columns, z) + 1
        complete &= columns.complete[z]
    levels, counted, cell = np.int64(columns.levels[x]), counted_levels(columns, x), 0
    for line in range(n_lines):
        if complete or not _holds_gaps(columns, axes, line):
            left = cells.size[cell] = joint.matrix[line * width]
            for level in range(counted):
                cells.counts[cell * levels + level] = joint.matrix[line * width + at + level]
                left -= joint.matrix[line * width + at + level]
            cells.counts[cell * levels + counted] = left  # If x has gaps, the next cell covers it.
            cell += 1
    y_levels = columns.levels[axes[-1]]
    for stratum in range(cell // y_levels + 1):
        cells.start[stratum] = stratum * y_levels
    return cell // y_levels


@part
def _holds_gaps(columns: Columns, axes: np.ndarray, line: int) -> bool:
    for z in axes[::-1]:
        line, level = divmod(line, counted_levels(columns, z) + 1)
        if level == columns.levels[z]:
            return True
    return False
