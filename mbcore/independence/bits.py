"""Sets of rows as rows of bits, where counting a cell is an AND and a population count."""

import numpy as np

from mbcore.kernels import part
from mbcore.kernels.intrinsics import LONG, SHORT, matches


def bit_rows(count: int, n_rows: int) -> np.ndarray:
    """Allocate room for `count` sets of rows, in whole vectors aligned to cache lines."""
    words = SHORT if n_rows <= 64 * SHORT else -(-n_rows // (64 * LONG)) * LONG
    return aligned(count * words, np.uint64).reshape(count, words)


def aligned(size: int, dtype: type) -> np.ndarray:
    """Allocate an array that begins on a cache line."""
    room: np.ndarray = np.empty(size + 64, dtype)
    skip = -room.__array_interface__["data"][0] % 64 // room.itemsize
    return room[skip : skip + size]


@part
def pack(codes: np.ndarray, level: int, out: np.ndarray) -> None:
    """Set in `out` the bit of each row whose code is `level`."""
    n = len(codes)
    whole, rest = n >> 6, n & 63
    for word in range(whole):
        out[word] = matches(codes, word * 64, level)
    for word in range(whole, len(out)):
        out[word] = 0
    if rest and whole:
        out[whole] = matches(codes, n - 64, level) >> np.uint64(64 - rest)
    else:
        for row in range(rest):
            out[0] |= np.uint64(codes[row] == level) << np.uint64(row)


@part
def transpose(square: np.ndarray) -> None:
    """Exchange bit j of word i with bit i of word j, among 64, by swapping ever finer blocks."""
    half, mask = np.uint64(32), np.uint64(0xFFFFFFFF)
    while half:
        for first in range(np.uint64(0), np.uint64(64), half + half):
            for i in range(first, first + half):
                swapped = (square[i] >> half ^ square[i + half]) & mask
                square[i] ^= swapped << half
                square[i + half] ^= swapped
        half >>= np.uint64(1)
        mask ^= mask << half
