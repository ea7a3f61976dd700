"""Counts all the candidates of a dense search in one pass over the rows.

The panel holds the candidates row by row, with a byte for each of their levels. Adding each row
to the sums of its cell gives every candidate's table, however many cells there are.
"""

import math
from typing import NamedTuple

import numpy as np

from mbcore.independence.bits import aligned
from mbcore.independence.bounds import g2_bounds, planes_of
from mbcore.independence.chi2 import chi2_log_p, surely_enough
from mbcore.independence.counting import Cells, Columns, number_cells
from mbcore.kernels import part
from mbcore.kernels.lanes import BYTES, WIDTH, add_bytes, at_least, load, spread, store

_MOST_COLUMNS = 512
_MOST_BYTES = 128 << 20
_MOST_SUMS = 1 << 20
_CARRY = 128
_FEWEST = 4
"""Fewer candidates than this are always tested one by one."""

# The rows of `Panel.layout`.
_PLACE, _ASKED, _RECENT, _START, _COMPLETE, _NEEDED, _STATE, _FIELDS = range(8)
_TARGET, _N_RECENT, _N_BLOCKS, _REGRET = range(4)


class Panel(NamedTuple):
    """One thread's panel."""

    rows: np.ndarray
    bytes: np.ndarray
    """The sums by cell, which move to `sums` before they can overflow."""
    sums: np.ndarray
    found: np.ndarray
    """For each place, the lower bound on G², its degrees of freedom, and the rows counted."""
    layout: np.ndarray
    """By variable, its place or −1, and whether it is among those asked about recently. Those
    variables. By block, its first byte, and whether it is complete and needed now. The state."""


def empty_panel(columns: Columns) -> Panel:
    p, n = columns.codes.shape
    widest_row = (min(p, _MOST_COLUMNS) + WIDTH) * WIDTH
    layout = np.zeros((_FIELDS, p + 4), np.int64)
    layout[_PLACE] = -1
    return Panel(
        rows=aligned(min(_MOST_BYTES, n * widest_row), np.uint8),
        bytes=aligned(min(_MOST_SUMS, n * widest_row), np.uint8),
        sums=aligned(min(_MOST_SUMS, n * widest_row), np.float32),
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
    n, state = columns.codes.shape[1], panel.layout[_STATE]
    if not _FEWEST <= len(xs) <= _MOST_COLUMNS:
        return False
    planes, _ = planes_of(columns, xs)
    ideal = _cycles(n, n_cells, planes * -(-len(xs) // WIDTH))
    if ideal >= each * len(xs):
        return False

    _note(panel, target, xs)
    now = min(_cycles_now(panel, xs, n, n_cells, each), each * len(xs))
    state[_REGRET] += max(0, now - ideal)
    if state[_REGRET] > 2 * n * state[_N_RECENT]:
        _rebuild(columns, panel)
        now = _cycles_now(panel, xs, n, n_cells, each)
    return now < each * len(xs)


@part
def _cycles(n: int, n_cells: int, planes: int) -> float:
    return n * (3.0 + 2.0 * (_whole(planes * WIDTH) // BYTES)) + 10.0 * n_cells * (planes + 1)


@part
def _cycles_now(panel: Panel, xs: np.ndarray, n: int, n_cells: int, each: float) -> float:
    """Mark the blocks that hold `xs`, and return the cost of a pass and of the tests it leaves."""
    needed, absent, end = panel.layout[_NEEDED], 0, 0
    for block in range(panel.layout[_STATE, _N_BLOCKS]):
        needed[block] = False
    for x in xs:
        place = panel.layout[_PLACE, x]
        if place < 0:
            absent += 1
        else:
            needed[place // WIDTH], end = True, max(end, place // WIDTH + 1)
    if (n_cells + 1) * _whole(panel.layout[_START, end]) > len(panel.sums):
        return math.inf
    return _cycles(n, n_cells, panel.layout[_START, end] // WIDTH) + absent * each


@part
def _stride(panel: Panel) -> int:
    return _whole(panel.layout[_START, panel.layout[_STATE, _N_BLOCKS]])


@part
def _whole(n_bytes: int) -> int:
    """Round up to what `add_bytes` takes at once."""
    return -(-n_bytes // BYTES) * BYTES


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
    n, state, start = columns.codes.shape[1], panel.layout[_STATE], panel.layout[_START]
    recent = panel.layout[_RECENT, : state[_N_RECENT]]
    state[_N_BLOCKS] = 0
    for block in range(-(-len(recent) // WIDTH)):
        planes, complete = planes_of(columns, recent[block * WIDTH : (block + 1) * WIDTH])
        start[block + 1], panel.layout[_COMPLETE, block] = start[block] + planes * WIDTH, complete
        state[_N_BLOCKS] += n * _whole(start[block + 1]) <= len(panel.rows)

    for x in range(len(columns.levels)):
        panel.layout[_PLACE, x] = -1
    for block in range(state[_N_BLOCKS]):
        members = recent[block * WIDTH : (block + 1) * WIDTH]
        for lane, x in enumerate(members):
            panel.layout[_PLACE, x] = block * WIDTH + lane if columns.first[x] else -1
        for low in range(0, n, _CARRY):
            _fill(columns, panel, members, start[block], start[block + 1], low)
    _forget(panel)


@part
def _fill(
    columns: Columns, panel: Panel, members: np.ndarray, start: int, end: int, low: int
) -> None:
    """Write one block's planes, the bytes from `start` to `end`, for a few rows from `low` on."""
    n, turned = columns.codes.shape[1], panel.sums
    count, stride = min(_CARRY, n - low), _stride(panel)
    for lane, x in enumerate(members):
        for i, code in enumerate(columns.codes[x, low : low + count]):
            turned[np.uint64(i * WIDTH + lane)] = code
    for byte in range(start, end, WIDTH):
        level = spread((byte - start) // WIDTH)
        for i in range(count):
            codes = load(turned, i * WIDTH)
            same = at_least(codes, level) * at_least(level, codes)
            store(panel.rows, (low + i) * stride + byte, same)


@part
def bound_all(columns: Columns, cells: Cells, panel: Panel, target: int, given: np.ndarray) -> None:
    """Bound G² for the blocks that `pays` marked."""
    n_cells = number_cells(columns, cells, target, given)
    start, needed, width = panel.layout[_START], panel.layout[_NEEDED], 0
    for block in range(panel.layout[_STATE, _N_BLOCKS]):
        width = _whole(start[block + 1]) if needed[block] else width
    sizes = cells.counts[: n_cells + 1]
    _add_rows(cells.of_row, panel, sizes, width)

    y_levels = np.int64(columns.levels[target])
    for block in range(panel.layout[_STATE, _N_BLOCKS]):
        if needed[block]:
            planes = (start[block + 1] - start[block]) // WIDTH
            complete = panel.layout[_COMPLETE, block] > 0
            low, _, df, counted = g2_bounds(
                panel.sums, width + start[block], width, planes, complete, sizes[1:], y_levels
            )
            store(panel.found, block * WIDTH, low)
            store(panel.found, _MOST_COLUMNS + block * WIDTH, df)
            store(panel.found, 2 * _MOST_COLUMNS + block * WIDTH, counted)


@part
def _add_rows(of_row: np.ndarray, panel: Panel, sizes: np.ndarray, width: int) -> None:
    """Sum the first `width` bytes by cell. Cells move up by one, and 0 takes the rows with gaps."""
    rows, small, stride = panel.rows, panel.bytes, _stride(panel)
    for cell in range(len(sizes)):
        sizes[cell] = 0
    for i in range(len(sizes) * width):
        small[i] = 0
    # Neighbouring rows are often alike, and would wait for each other's sums.
    n, step = len(of_row), min(len(of_row) // 4 + 1, 1024)
    for low in range(0, n, 4 * step):
        for first in range(low, low + step):
            for turn in range(4):
                row = first + turn * step
                if row < n:
                    cell = np.uint32(of_row[np.uint64(row)] + 1)
                    add_bytes(small, cell * width, rows, row * stride)
                    byte = BYTES
                    while byte < width:
                        add_bytes(small, cell * width + byte, rows, row * stride + byte)
                        byte += BYTES
                    sizes[cell] += 1
                    if sizes[cell] % _CARRY == 0:
                        _carry(panel, cell * width, width, sizes[cell] > _CARRY)
    for cell in range(len(sizes)):
        _carry(panel, cell * width, width, sizes[cell] >= _CARRY)


@part
def _carry(panel: Panel, start: int, width: int, again: bool) -> None:
    for at in range(start, start + width, WIDTH):
        before = load(panel.sums, at) if again else spread(0.0)
        store(panel.sums, at, before + load(panel.bytes, at))
        store(panel.bytes, at, spread(0.0))


@part
def surely_dependent(panel: Panel, x: int, log_p: float, fewest_rows: float) -> bool:
    """Say whether the latest pass proves that the test of `x` is decided, and below `log_p`."""
    place = panel.layout[_PLACE, x]
    if place < 0 or panel.found[2 * _MOST_COLUMNS + place] < fewest_rows:
        return False
    low, df = float(panel.found[place]), np.uint32(panel.found[_MOST_COLUMNS + place])
    return df > 0 and (low > surely_enough(df, log_p) or chi2_log_p(low, df) < log_p)
