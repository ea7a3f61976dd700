"""Cuts numeric columns into bins of equal counts."""

import numpy as np

from mbcore.data.dataset import MISSING
from mbcore.independence.numbers import each_block
from mbcore.kernels import kernel, part

MOST_BINS = 8


def fine_bins(rows: int) -> int:
    """Return the cube root of the row count, which a regression can bear, from 2 up to 32."""
    return min(32, max(2, int(rows ** (1 / 3))))


def binned(numbers: np.ndarray, slots: np.ndarray, bins: int | None) -> np.ndarray:
    """Code `numbers[slots]` in bins of equal counts, by default as many as each column can bear."""
    codes = np.zeros((len(slots), numbers.shape[1]), np.int16)

    def code(run: slice, block: np.ndarray) -> None:
        cut(block, np.sort(block, axis=1), bins or 0, codes[run])

    each_block(code, numbers, slots)
    return codes


@kernel
def cut(block: np.ndarray, ranked: np.ndarray, bins: int, codes: np.ndarray) -> None:
    """Equal values stay together, and the bins still to come share what is left.

    So a column that is mostly zero gets one bin for its zeros, and splits the rest.
    """
    for i in range(len(block)):
        values, column = block[i], codes[i]
        present = _count_below(ranked[i], np.inf, np.int64(1))
        wanted = bins or _default_bins(present)
        least, start = max(1, present // (5 * wanted)), 0
        for row in range(len(values)):
            column[row] = 0 if values[row] == values[row] else MISSING
        for made in range(1, wanted if present else 0):
            share = max(least, (present - start) // (wanted - made + 1))
            value = ranked[i, min(start + share, present - 1)]
            below = _count_below(ranked[i], value, np.int64(0))
            above = _count_below(ranked[i], value, np.int64(1))
            # However few rows differ from the rest, a column that varies gets its first cut.
            room = least if made > 1 else 1
            below_fits = below - start >= room and present - below >= room
            above_fits = above - start >= room and present - above >= room
            if below_fits or above_fits:
                nearer = start + share - below <= above - start - share
                start = below if below_fits and (nearer or not above_fits) else above
                edge = ranked[i, start]
                for row in range(len(values)):
                    column[row] += np.int16(values[row] >= edge)


@part
def _default_bins(rows: int) -> int:
    """Return the fifth root of the row count, from 3 up. Under 60 rows, G² can test only 2."""
    return 2 if rows < 60 else min(MOST_BINS, max(3, int((rows + 0.5) ** 0.2)))


@part
def _count_below(ranked: np.ndarray, value: float, or_equal: int) -> int:
    """Search sorted values, after which come any gaps."""
    low, high = 0, len(ranked)
    while low < high:
        middle = (low + high) // 2
        if ranked[middle] < value or (or_equal and ranked[middle] == value):
            low = middle + 1
        else:
            high = middle
    return low
