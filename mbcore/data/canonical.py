"""One form for a table, whatever the order of its rows and columns and the names of its levels."""

from dataclasses import replace

import numpy as np

from mbcore import threads
from mbcore.data.batches import batches
from mbcore.data.dataset import MISSING, Dataset, in_use

_ROUNDS = 64


def canonical(data: Dataset) -> Dataset:
    """Put the rows in canonical order, and number each column's levels as they then first appear.

    Whatever is drawn at random from the result does not depend on how the table was written.
    """
    data = data.take(canonical_order(data))
    codes, levels = data.codes.copy(), list(data.levels)
    for slot in data.slot[~data.numeric].tolist():
        first = np.full(len(levels[slot]) + 1, data.n_rows)
        np.minimum.at(first, codes[slot], np.arange(data.n_rows))
        order = first[:-1].argsort(kind="stable")
        codes[slot] = np.append(order.argsort(), MISSING)[codes[slot]]
        levels[slot] = [levels[slot][code] for code in order.tolist()]
    return replace(data, codes=codes, levels=levels)


def canonical_order(data: Dataset) -> np.ndarray:
    """Order the rows by their content alone. Columns that are left out play no part.

    This is colour refinement: a level is known by the rows that hold it, and a row by its levels.
    Where a symmetry of the table leaves two levels alike, either may be marked as the first.
    """
    used = in_use(data)
    start = np.zeros(data.n_rows, np.uint64)
    numbers = [data.numbers[slot] for slot in data.slot[used[data.numeric[used]]].tolist()]
    for run in batches(len(numbers), data.n_rows, 1 << 22):
        for ranks in threads.together(_ranks, numbers[run]):
            start = _mixed(start + ranks)
    slots = data.slot[used[~data.numeric[used]]]
    sizes = np.array([len(data.levels[slot]) + 1 for slot in slots.tolist()], np.intp)
    missing = np.cumsum(sizes) - sizes  # Each column's first colour is that of `MISSING`.
    colours = _mixed(np.repeat(2 * np.arange(len(slots), dtype=np.uint64), sizes))
    colours[missing] = _mixed(colours[missing])

    rows, kinds = _mixed(start), 0
    for _ in range(_ROUNDS):
        before, rows, held = rows, start.copy(), np.zeros(len(colours), np.uint64)
        for run in batches(len(slots), data.n_rows):
            cells = data.codes[slots[run]] + missing[run, None] + 1
            np.add.at(held, cells.ravel(), np.tile(before, len(cells)))
            own = slice(missing[run.start], missing[run.start] + sizes[run].sum())
            colours[own] = _mixed(colours[own] + held[own])
            rows += colours[cells].sum(axis=0)
        rows = _mixed(rows)
        present = np.flatnonzero(held)
        _, first, counts = np.unique(colours[present], return_index=True, return_counts=True)
        kinds, kinds_before = n_distinct(rows), kinds
        if kinds == data.n_rows or len(first) == len(present):
            break
        if kinds == kinds_before:
            colours[present[first[counts > 1][0]]] ^= np.uint64(1)
    return rows.argsort(kind="stable")


def n_distinct(hashes: np.ndarray) -> int:
    """Count different hashes by sorting, which is several times as fast as `np.unique`."""
    ordered = np.sort(hashes)
    return int(np.count_nonzero(ordered[1:] != ordered[:-1])) + bool(len(ordered))


def _ranks(values: np.ndarray) -> np.ndarray:
    """Count for each value those that are smaller. Gaps are the largest."""
    order, ranks = values.argsort(), np.empty(len(values), np.uint64)
    ranked = values[order]
    ranks[order] = np.searchsorted(ranked, ranked)
    return ranks


def _mixed(x: np.ndarray) -> np.ndarray:
    """Hash each value, as SplitMix64 does."""
    x = x + np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ x >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return x ^ x >> np.uint64(31)
