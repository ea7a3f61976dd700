"""Counts each family's table, and scores it under every model of a categorical child."""

from typing import NamedTuple

import numpy as np

from mbcore.independence.counting import (
    Cells,
    Columns,
    count,
    number_cells,
    prefers_bits,
    stratify,
    workspace,
)
from mbcore.kernels import kernel, part
from mbcore.kernels.intrinsics import trailing_zeros
from mbcore.methods.posterior.dirichlet import N_PRIORS, Priors, empty_priors, evidence, prepare
from mbcore.methods.posterior.patterns import (
    MOST_CELLS,
    MOST_LEVELS,
    FamilyTable,
    additive,
    empty_table,
    gate,
)

GATE, SHARP_GATE, ADDITIVE, N_MODELS = range(N_PRIORS, N_PRIORS + 4)
"""The models before these are full tables, one for each Dirichlet prior."""
_FEW_CELLS, _MANY_ROWS = 256, 200_000
"""Beyond both, the bits of a table's cells outgrow the processor's cache, and rows are quicker."""


class Scratch(NamedTuple):
    cells: Cells
    priors: Priors
    table: FamilyTable
    places: np.ndarray
    """Each cell's place among all combinations of the parents' levels."""


def scratch(columns: Columns) -> Scratch:
    """Allocate one thread's workspace."""
    levels, cells = int(columns.levels.max()), workspace(columns)
    priors = empty_priors(levels, columns.codes.shape[1])
    return Scratch(cells, priors, empty_table(levels), np.empty(MOST_CELLS + 1, np.int64))


@kernel
def table_scores(
    columns: Columns,
    s: Scratch,
    children: np.ndarray,
    parents: np.ndarray,
    used: np.ndarray,
    out: np.ndarray,
) -> None:
    """Write each family's log Bayes factor against no parents, for the models that are `used`.

    Families should be sorted by child. Where a table is too large, `out` is left as it is.
    """
    cells, priors, table, _ = s
    counts, margin, prepared = table.counts, np.int64(MOST_CELLS), -1
    for i in range(len(children)):
        child, family = children[i], parents[i]
        levels, size = np.int64(columns.levels[child]), 1.0
        for x in family:
            size *= columns.levels[x]
        if size * levels >= len(cells.counts):
            continue
        bits = prefers_bits(columns, cells, family[-1], family[:-1], levels)
        bits &= size * levels <= _FEW_CELLS or len(cells.of_row) < _MANY_ROWS
        if whole := not bits and size * levels <= len(cells.of_row):
            n_cells = _count_whole(columns, s, child, family)
        else:
            n_cells = np.int64(cells.start[stratify(columns, cells, family[-1], family[:-1], bits)])
            count(columns, cells, child, np.int64(0), n_cells, bits)
        counts[margin, levels] = 0
        for level in range(levels):
            total = 0
            for cell in range(n_cells):
                total += cells.counts[np.uint64(cell * levels + level)]
            counts[margin, level] = total
            counts[margin, levels] += total
        if child != prepared:
            prepare(priors, counts[margin], levels)
            prepared = child

        for m in range(N_PRIORS):
            if used[m]:
                out[i, m] = -evidence(priors, counts, margin, levels, m)
        for cell in range(n_cells):
            row = min(cell, MOST_CELLS - 1)  # Only the patterns need all the rows at once.
            total = 0
            for level in range(levels):
                counts[row, level] = cells.counts[np.uint64(cell * levels + level)]
                total += counts[row, level]
            counts[row, levels] = total
            for m in range(N_PRIORS):
                if used[m]:
                    out[i, m] += evidence(priors, counts, row, levels, m)

        if n_cells <= MOST_CELLS and levels <= MOST_LEVELS:
            if used[GATE] or used[SHARP_GATE]:
                out[i, GATE], out[i, SHARP_GATE] = gate(priors, table, n_cells, levels)
            if used[ADDITIVE] and len(family) == 1:  # One effect is a full table.
                out[i, ADDITIVE] = out[i, 0]
            elif used[ADDITIVE]:
                if not whole:
                    _find_places(columns, s, family, n_cells, bits)
                _label(columns, s, family, n_cells)
                out[i, ADDITIVE] = additive(priors, table, n_cells, levels, len(family))


@part
def _count_whole(columns: Columns, s: Scratch, child: int, family: np.ndarray) -> int:
    """Count a table that has fewer cells than the data has rows, and then drop its empty rows.

    This leaves the same counts as `stratify` and `count`, for one pass over the rows, not three.
    """
    counts, levels = s.cells.counts, np.int64(columns.levels[child])
    total, found = np.int64(number_cells(columns, s.cells, child, family)), 0
    counts[: total + 1] = 0
    for cell in s.cells.of_row:  # Rows with a gap go to cell 0.
        counts[np.uint32(cell + 1)] += 1
    for place in range(total // levels):
        seen = 0
        for level in range(levels):
            seen |= counts[np.uint64(place * levels + level + 1)]
            counts[np.uint64(found * levels + level)] = counts[
                np.uint64(place * levels + level + 1)
            ]
        s.places[min(found, MOST_CELLS)] = place
        found += seen > 0
    return found


@part
def _find_places(
    columns: Columns, s: Scratch, family: np.ndarray, n_cells: int, bits: bool
) -> None:
    """Read each cell's place from one of its rows."""
    cells, places = s.cells, s.places
    if bits:
        for cell in range(n_cells):
            word = 0
            while not cells.masks[cell, word]:
                word += 1
            places[cell] = 64 * word + trailing_zeros(cells.masks[cell, word])
    else:
        for row in range(len(cells.of_row)):
            if cells.of_row[row] >= 0:
                places[cells.of_row[row]] = row
    for cell in range(n_cells):
        row, places[cell] = places[cell], 0
        for x in family:
            places[cell] = places[cell] * columns.levels[x] + columns.codes[x, row]


@part
def _label(columns: Columns, s: Scratch, family: np.ndarray, n_cells: int) -> None:
    """Spell each cell's place out as its parents' levels."""
    table = s.table
    table.first[0] = 0
    for j in range(len(family)):
        table.first[j + 1] = table.first[j] + columns.levels[family[j]]
    for cell in range(n_cells):
        place = np.uint32(s.places[cell])
        for j in range(len(family) - 1, -1, -1):
            table.labels[j, cell] = table.first[j] + place % columns.levels[family[j]]
            place = np.uint32(place // columns.levels[family[j]])
