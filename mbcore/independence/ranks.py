"""Replaces numbers by the normal scores of their ranks, which disarms outliers and skew."""

import math
from functools import lru_cache

import numpy as np

from mbcore.data.dataset import MISSING
from mbcore.independence.bins import cut
from mbcore.independence.numbers import each_block
from mbcore.kernels import kernel

_LAST = 0x7FFFFFFFFFFFFFFF


def scores_and_bins(
    numbers: np.ndarray, slots: np.ndarray, bins: int | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Score `numbers[slots]` by mid-rank, with mean 0 and variance 1. Gaps and constants get 0.

    The same sort gives the codes that `binned` would.
    """
    shape = len(slots), numbers.shape[1]
    found, codes, quantiles = np.empty(shape), np.empty(shape, np.int16), lru_cache(4)(_quantiles)

    def score(run: slice, block: np.ndarray) -> None:
        order, ranked = _sorted(block)
        cut(block, ranked, bins or 0, codes[run])
        present = block.shape[1] - np.count_nonzero(codes[run] == MISSING, axis=1)
        for rows in np.unique(present).tolist():
            _score(np.flatnonzero(present == rows), order, ranked, quantiles(rows), found[run])

    each_block(score, numbers, slots)
    return found, codes


def _quantiles(rows: int) -> np.ndarray:
    """Return the normal quantiles of the ranks 1, 1½, 2 and so on, among so many rows."""
    from scipy.special import ndtri

    lower = ndtri((np.arange(rows) / 2 + 1) / (rows + 1))
    return np.append(lower, -lower[-2::-1])


def _sorted(block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each column's order and sorted values, with gaps last.

    NumPy sorts three times as fast as it finds an order. So each value carries its row in its last
    bits, and the few that this misplaces are then put right.
    """
    keys, ranked = np.empty((2, *block.shape))
    order, mask = keys.view(np.int64), (1 << block.shape[1].bit_length()) - 1
    _tag(block, block.view(np.int64), mask, order)
    order.sort(axis=1)
    if not _untag(block, mask, order, ranked):
        order = block.argsort(axis=1)
        ranked = np.take_along_axis(block, order, axis=1)
    return order, ranked


@kernel
def _tag(block: np.ndarray, bits: np.ndarray, mask: int, keys: np.ndarray) -> None:
    for i in range(len(block)):
        for row in range(block.shape[1]):
            # As integers, floats are in order once the negative ones are turned round.
            key = bits[i, row] if bits[i, row] >= 0 else -(bits[i, row] & _LAST)
            keys[i, row] = (key if block[i, row] == block[i, row] else _LAST) & ~mask | row


@kernel
def _untag(block: np.ndarray, mask: int, order: np.ndarray, ranked: np.ndarray) -> bool:
    """Finish the sort by insertion, and say so, unless that would take long."""
    moves = 4 * block.size
    for i in range(len(block)):
        rows, values = order[i], ranked[i]
        for k in range(len(rows)):
            rows[k] &= mask
            values[k] = block[i, np.uint64(rows[k])]
        for k in range(1, len(rows)):
            while k and values[k] < values[k - 1]:
                values[k], values[k - 1] = values[k - 1], values[k]
                rows[k], rows[k - 1] = rows[k - 1], rows[k]
                k, moves = k - 1, moves - 1
            if moves < 0:
                return False
    return True


@kernel
def _score(
    columns: np.ndarray,
    order: np.ndarray,
    ranked: np.ndarray,
    quantiles: np.ndarray,
    out: np.ndarray,
) -> None:
    present = (len(quantiles) + 1) // 2
    for i in columns:
        values, start, total, squares = ranked[i], 0, 0.0, 0.0
        for end in range(1, present + 1):
            if end == present or values[end] != values[start]:
                score = quantiles[np.uint64(start + end - 1)]
                total, squares = total + (end - start) * score, squares + (end - start) * score**2
                while start < end:
                    values[start] = score
                    start += 1
        mean = total / max(1, present)
        scale = 1 / math.sqrt(squares / present - mean**2) if squares else 0.0
        for k in range(len(values)):
            out[i, np.uint64(order[i, k])] = (values[k] - mean) * scale if k < present else 0.0
