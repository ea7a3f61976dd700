"""A Dataset's two blocks while they are built, and numbers coded a block at a time."""

from __future__ import annotations

import numpy as np

from mbcore.data.dataset import MISSING, code_type
from mbcore.reading.identifiers import MOST_LEVELS


class Block:
    """Columns × rows, grown in place: joining pieces at the end would take twice the memory."""

    def __init__(self, dtype: type, n_rows: int, most_columns: int) -> None:
        self._array: np.ndarray = np.empty((0, n_rows), dtype)
        self._used, self._most = 0, most_columns

    def append(self, columns: np.ndarray) -> np.ndarray:
        """Add columns, and return their slots."""
        start, self._used = self._used, self._used + len(columns)
        if self._array.dtype == np.int16 and columns.dtype == np.int32:
            self._array = self._array.astype(np.int32)
        if self._used > len(self._array):
            self._resize(min(max(self._used, start + start // 4), self._most))
        self._array[start : self._used] = columns
        return np.arange(start, self._used)

    def finish(self) -> np.ndarray:
        self._resize(self._used)
        return self._array

    def _resize(self, n_columns: int) -> None:
        self._array.resize((n_columns, self._array.shape[1]), refcheck=False)


def split_levels(values: np.ndarray, counts: np.ndarray) -> list[tuple[object, ...]]:
    flat = values.tolist()
    if values.dtype.kind == "f":
        flat = [int(x) if x.is_integer() else x for x in flat]
    ends = np.cumsum(counts).tolist()
    return [tuple(flat[start:end]) for start, end in zip([0, *ends[:-1]], ends, strict=True)]


def ranks(block: np.ndarray, values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Rank each cell among its column's distinct values, which lie end to end in `values`."""
    codes = np.zeros(block.shape, dtype=code_type(counts.max()))
    starts = np.cumsum(counts) - counts
    if counts.max() > MOST_LEVELS:
        for k, (start, count) in enumerate(zip(starts, counts, strict=True)):
            codes[k] = np.searchsorted(values[start : start + count], block[k])
    else:
        for level in range(counts.max() - 1):
            # A column that has run out of levels compares with its last, which nothing exceeds.
            codes += block > values[starts + np.minimum(level, counts - 1)][:, None]
    if block.dtype.kind == "f":
        codes[np.isnan(block)] = MISSING
    return codes
