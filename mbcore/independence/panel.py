"""Counts all the candidates of a dense search in one pass over the rows.

The panel holds the candidates' bit rows turned on their side: for each row of the table, a word
with a bit for each of 64 levels. Adding each row's bits to the sums of its cell gives every
candidate's table, however many cells there are. The levels are laid out as `bounds` describes,
and each *strip* of 64 is stored for all rows before the next.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from mbcore.independence.bits import aligned, transpose
from mbcore.independence.bounds import g2_bounds, planes_of
from mbcore.independence.chi2 import chi2_log_p, surely_enough
from mbcore.independence.counting import PACKED_LEVELS, Cells, Columns, number_cells
from mbcore.kernels import part
from mbcore.kernels.intrinsics import rarely
from mbcore.kernels.lanes import WIDTH, add_bits, load, spread, store

_FEWEST, _MOST_COLUMNS = 3, 512
_MOST_WORDS, _MOST_SUMS = 1 << 23, 1 << 20
_MOST_ROWS = 1 << 24
"""Single precision counts no further."""
_STRIP, _CARRY = 64, 128
_FRESH_MEMORY = 1_000_000
"""The cycles that the first use of the panel's memory costs."""

# The rows of `Panel.layout`, and the entries of its last one.
_PLACE, _ASKED, _RECENT, _START, _COMPLETE, _NEEDED, _STATE, _FIELDS = range(8)
_TARGET, _N_RECENT, _N_BLOCKS, _REGRET, _WIDTH = range(5)


class Panel(NamedTuple):
    """One thread's panel."""

    words: np.ndarray
    bytes: np.ndarray
    """One strip's sums by cell, which are carried to `sums` before they can overflow."""
    sums: np.ndarray
    found: np.ndarray
    """For each place, the lower bound on G², its degrees of freedom, and the rows counted."""
    layout: np.ndarray
    """By variable, its place or −1, and whether it was asked about recently. Those variables.
    By block, its first level, and whether it is complete and needed now. The state."""


def empty_panel(columns: Columns) -> Panel:
    p, n = columns.codes.shape
    strips = (min(p, _MOST_COLUMNS) // WIDTH + 1) * PACKED_LEVELS * WIDTH // _STRIP
    n_sums = min(_MOST_SUMS, n * strips * _STRIP) if n < _MOST_ROWS else 0
    layout = np.zeros((_FIELDS, p + 5), np.int64)
    layout[_PLACE] = -1
    return Panel(
        words=np.empty(min(_MOST_WORDS, strips * (n + 63)), np.uint64),
        bytes=aligned(min(n_sums, n * _STRIP), np.uint8),
        sums=aligned(n_sums, np.float32),
        found=np.empty(3 * _MOST_COLUMNS, np.float32),
        layout=layout,
    )


@part
def pays(
    columns: Columns, panel: Panel, target: int, xs: np.ndarray, n_cells: int, each: float
) -> bool:
    """Say whether a pass beats tests of `each` cycles, first rebuilding the panel if that is due.

    It is due once the time lost to an unsuitable panel has reached the cost of a new one.
    """
    n, state, singly = columns.codes.shape[1], panel.layout[_STATE], each * len(xs)
    if not _FEWEST <= len(xs) <= _MOST_COLUMNS or n_cells >= n or singly < 4 * n:
        return False
    planes = planes_of(columns, xs)[0] * -(-len(xs) // WIDTH)
    ideal = _cycles(n, n_cells, planes)
    if ideal >= singly or (n_cells + 1) * _in_strips(planes * WIDTH) > len(panel.sums):
        return False

    _note(panel, target, xs)
    now = min(_cycles_now(panel, xs, n, n_cells, each), singly)
    state[_REGRET] += max(0, now - ideal)
    if state[_REGRET] > 5 * ideal + (0 if state[_N_BLOCKS] else _FRESH_MEMORY):
        _rebuild(columns, panel)
        now = _cycles_now(panel, xs, n, n_cells, each)
    return now < singly


@part
def _cycles(n: int, n_cells: int, planes: int) -> float:
    strip = 3.3 + 100 / n_cells  # Rows of one cell wait for each other's sums.
    return n * (0.7 + strip * (_in_strips(planes * WIDTH) // _STRIP)) + 9 * n_cells * (planes + 1)


@part
def _in_strips(n_levels: int) -> int:
    return -(-n_levels // _STRIP) * _STRIP


@part
def _cycles_now(panel: Panel, xs: np.ndarray, n: int, n_cells: int, each: float) -> float:
    """Mark the blocks that hold `xs`, and return the cost of a pass and of the tests it leaves."""
    needed, state, absent, end = panel.layout[_NEEDED], panel.layout[_STATE], 0, 0
    for block in range(state[_N_BLOCKS]):
        needed[block] = False
    for x in xs:
        place = panel.layout[_PLACE, x]
        if place < 0:
            absent += 1
        else:
            needed[place // WIDTH], end = True, max(end, place // WIDTH + 1)
    state[_WIDTH] = _in_strips(panel.layout[_START, end])
    if end == 0 or (n_cells + 1) * state[_WIDTH] > len(panel.sums):
        return math.inf
    return _cycles(n, n_cells, panel.layout[_START, end] // WIDTH) + absent * each


@part
def _note(panel: Panel, target: int, xs: np.ndarray) -> None:
    """Add `xs` to the variables asked about since the panel was built or the target changed."""
    state = panel.layout[_STATE]
    if state[_TARGET] != target:
        _forget(panel)
        state[_TARGET] = target
    for x in xs:
        if not panel.layout[_ASKED, x] and state[_N_RECENT] < _MOST_COLUMNS:
            panel.layout[_ASKED, x], panel.layout[_RECENT, state[_N_RECENT]] = True, x
            state[_N_RECENT] += 1


@part
def _forget(panel: Panel) -> None:
    for i in range(panel.layout[_STATE, _N_RECENT]):
        panel.layout[_ASKED, panel.layout[_RECENT, i]] = False
    panel.layout[_STATE, _N_RECENT] = panel.layout[_STATE, _REGRET] = 0


@part
def _rebuild(columns: Columns, panel: Panel) -> None:
    """Fill the panel with as many of the recent variables as it has room for."""
    state, start, words = panel.layout[_STATE], panel.layout[_START], panel.words
    n, recent = _in_strips(columns.codes.shape[1]), panel.layout[_RECENT, : state[_N_RECENT]]
    state[_N_BLOCKS] = 0
    for block in range(-(-len(recent) // WIDTH)):
        planes, complete = planes_of(columns, recent[block * WIDTH : (block + 1) * WIDTH])
        start[block + 1], panel.layout[_COMPLETE, block] = start[block] + planes * WIDTH, complete
        state[_N_BLOCKS] += n * _in_strips(start[block + 1]) <= _STRIP * len(words)

    size = n * _in_strips(start[state[_N_BLOCKS]]) // _STRIP
    for i in range(size):
        words[i] = 0
    for x in range(len(columns.levels)):
        panel.layout[_PLACE, x] = -1
    for place, x in enumerate(recent[: state[_N_BLOCKS] * WIDTH]):
        if columns.first[x]:
            panel.layout[_PLACE, x], (block, lane) = place, divmod(place, WIDTH)
            for level in range(min(columns.levels[x], (start[block + 1] - start[block]) // WIDTH)):
                strip, bit = divmod(start[block] + level * WIDTH + lane, _STRIP)
                for word in range(n // 64):
                    words[strip * n + word * 64 + bit] = columns.bits[
                        columns.first[x] + level, word
                    ]
    for square in range(0, size, 64):
        transpose(words[square : square + 64])
    _forget(panel)


@part
def count_all(columns: Columns, cells: Cells, panel: Panel, target: int, given: np.ndarray) -> None:
    """Count the blocks that `pays` marked, and bound their G². The empty cells are kept."""
    n_cells, y_levels = (
        number_cells(columns, cells, target, given),
        np.int64(columns.levels[target]),
    )
    start, width = panel.layout[_START], panel.layout[_STATE, _WIDTH]
    for level in range(0, width, _STRIP):
        _add_strip(cells.of_row, panel, cells.size[: n_cells + 1], level, width)
    for stratum in range(n_cells // y_levels + 1):
        cells.start[stratum] = stratum * y_levels

    for block in range(panel.layout[_STATE, _N_BLOCKS]):
        if panel.layout[_NEEDED, block]:
            planes = (start[block + 1] - start[block]) // WIDTH
            complete, sizes = panel.layout[_COMPLETE, block] > 0, cells.size[:n_cells]
            low, _, df, rows = g2_bounds(
                panel.sums, start[block], width, planes, complete, sizes, y_levels
            )
            store(panel.found, block * WIDTH, low)
            store(panel.found, _MOST_COLUMNS + block * WIDTH, df)
            store(panel.found, 2 * _MOST_COLUMNS + block * WIDTH, rows)


@part
def _add_strip(of_row: np.ndarray, panel: Panel, sizes: np.ndarray, level: int, width: int) -> None:
    """Sum the strip that begins at `level`, by cell. A last cell takes the rows with gaps."""
    words, small = panel.words[level // _STRIP * _in_strips(len(of_row)) :], panel.bytes
    for cell in range(len(sizes)):
        sizes[cell] = 0
    for i in range(len(sizes) * _STRIP):
        small[i] = 0
    for row in range(len(of_row)):
        at: Any = min(np.uint32(of_row[row]), np.uint32(len(sizes) - 1))
        add_bits(small, at * _STRIP, words[row])
        sizes[at] += 1
        if rarely(sizes[at] % _CARRY == 0):
            _carry(panel, at, at * width + level, sizes[at] > _CARRY)
            for i in range(0, _STRIP, WIDTH):
                store(small, at * _STRIP + i, spread(0.0))
    for cell in range(len(sizes)):
        _carry(panel, cell, cell * width + level, sizes[cell] >= _CARRY)


@part
def _carry(panel: Panel, cell: int, at: int, again: bool) -> None:
    for i in range(0, _STRIP, WIDTH):
        before = load(panel.sums, at + i) if again else spread(0.0)
        store(panel.sums, at + i, before + load(panel.bytes, cell * _STRIP + i))


@part
def holds(panel: Panel, x: int) -> bool:
    return panel.layout[_PLACE, x] >= 0


@part
def surely_dependent(panel: Panel, x: int, log_p: float, fewest_rows: float) -> bool:
    """Say whether the bounds prove that the test of `x` is decided, and below `log_p`."""
    place = panel.layout[_PLACE, x]
    low, df = float(panel.found[place]), np.uint32(panel.found[_MOST_COLUMNS + place])
    if df == 0 or panel.found[2 * _MOST_COLUMNS + place] < fewest_rows:
        return False
    return low > surely_enough(df, log_p) or chi2_log_p(low, df) < log_p


@part
def read_counts(columns: Columns, cells: Cells, panel: Panel, x: int, n_cells: int) -> None:
    """Leave in `cells` what `count` would for `x`."""
    block, lane = divmod(panel.layout[_PLACE, x], WIDTH)
    levels, first = np.int64(columns.levels[x]), panel.layout[_START, block] + lane
    counted, width = levels - columns.complete[x], panel.layout[_STATE, _WIDTH]
    for cell in range(n_cells):
        left = np.int64(cells.size[cell])
        for level in range(counted):
            size = np.int64(panel.sums[np.uint64(cell * width + first + level * WIDTH)])
            cells.counts[np.uint64(cell * levels + level)], left = size, left - size
        cells.counts[np.uint64(cell * levels + counted)] = left  # With gaps, the next covers it.
