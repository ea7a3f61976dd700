"""Sums of products between the terms of variables, from which any regression can be read.

A category's terms are an indicator for each level. A number's are its score s and, to catch
curves, t² and t³, where t is s held within ±2. No matrix of terms is ever built: the sums for a
pair of variables are taken once over all rows, and a test subtracts the rows that it lacks.
"""

from typing import Any, NamedTuple

import numpy as np

from mbcore.kernels import part
from mbcore.kernels.intrinsics import plus

MOST_TERMS = 600
"""A test with more terms than this, besides those of its widest category, is undecided."""
BEND = 2.0
_PAIRS = 1 << 15
_FEW_LEVELS = 6
"""Up to so many, a pass in vectors for each level is quicker than one row at a time."""


class Terms(NamedTuple):
    """The variables, followed by the constant. Read-only, so threads share it."""

    codes: np.ndarray
    scores: np.ndarray
    """Zero where a value is missing."""
    slot: np.ndarray
    """A number's row in `scores`, or the complement (~) of a category's row in `codes`."""
    width: np.ndarray
    """Each variable's number of terms."""
    gap_start: np.ndarray
    gaps: np.ndarray
    """Variable x is missing in the rows `gaps[gap_start[x]:gap_start[x + 1]]`."""
    rows: np.ndarray
    """All of them."""


class Store(NamedTuple):
    """One thread's sums over all rows, for the pairs met most recently."""

    pair: np.ndarray
    start: np.ndarray
    sums: np.ndarray
    used: np.ndarray


def terms(
    codes: np.ndarray,
    levels: np.ndarray,
    numeric: np.ndarray,
    scores: np.ndarray,
    degree: np.ndarray,
) -> Terms:
    """Prepare coded variables, of which the `numeric` ones are read from `scores` instead."""
    n, is_number = codes.shape[1], np.append(numeric, False)
    gappy = np.flatnonzero(codes.min(axis=1, initial=0) < 0)
    lacking = codes[gappy] < 0
    counts = np.zeros(len(codes) + 2, np.int64)
    counts[gappy + 1] = np.count_nonzero(lacking, axis=1)
    rows = np.arange(n, dtype=np.uint32)
    return Terms(
        codes=np.vstack([codes[~numeric], np.zeros(n, np.int16)]),
        scores=scores,
        slot=np.where(is_number, is_number.cumsum() - 1, -(~is_number).cumsum()),
        width=np.append(np.where(numeric, degree, levels), 1).astype(np.int64),
        gap_start=counts.cumsum(),
        gaps=np.broadcast_to(rows, lacking.shape)[lacking],
        rows=rows,
    )


def store(terms: Terms) -> Store:
    pair, start = np.full((2, _PAIRS + 2 * len(terms.width)), -1)
    room = 8 * MOST_TERMS * max(MOST_TERMS, int(terms.width.max())) + 128 * len(terms.width)
    return Store(pair, start, np.empty(room), np.zeros(1, np.int64))


@part
def totals(terms: Terms, store: Store, a: int, b: int, out: np.ndarray, at: int, side: int) -> int:
    """Write the sums over all rows of a × b, from `out[at]` on. Return the rows that were read."""
    high, low = max(a, b), min(a, b)
    pair, read = high * (high + 1) // 2 + low, 0
    entry, size = pair & (_PAIRS - 1), terms.width[a] * terms.width[b]
    if high in (low, len(terms.width) - 1):  # Every test of `low` needs these, so none shares them.
        entry = _PAIRS + 2 * low + (high == low)
    if store.pair[entry] != pair:
        if store.used[0] + size > len(store.sums):
            store.used[0] = 0
            for i in range(len(store.pair)):
                store.pair[i] = -1
        start, read = store.used[0], len(terms.rows)
        store.pair[entry], store.start[entry], store.used[0] = pair, start, start + size
        for i in range(start, start + size):
            store.sums[i] = 0.0
        add(terms, high, low, terms.rows, 1.0, store.sums, start, terms.width[low])
    down, across = (terms.width[b], 1) if a >= b else (1, terms.width[a])
    for i in range(terms.width[a]):
        for j in range(terms.width[b]):
            out[at + i * side + j] = store.sums[store.start[entry] + i * down + j * across]
    return read


@part
def add(
    terms: Terms, a: int, b: int, rows: np.ndarray, sign: float, out: np.ndarray, at: int, side: int
) -> None:
    """Add `sign` × term i of a × term j of b to `out[at + i * side + j]`, over some rows."""
    down, across = side, 1
    if terms.slot[a] >= 0:
        a, b, down, across = b, a, 1, side
    codes = terms.codes[max(0, ~terms.slot[a])]
    if terms.slot[b] < 0:
        for row in rows:
            i, j = codes[row], terms.codes[~terms.slot[b], row]
            if i >= 0 and j >= 0:
                out[np.uint64(at + i * down + j * across)] += sign
    elif terms.slot[a] < 0 and terms.width[a] <= (_FEW_LEVELS if len(rows) == len(codes) else 1):
        for level in range(terms.width[a]):
            within = _sums_within(codes, np.int16(level), terms.scores[terms.slot[b]], rows)
            for j in range(terms.width[b]):
                out[at + level * down + j * across] += sign * within[j]
    elif terms.slot[a] < 0:
        scores, curved = terms.scores[terms.slot[b]], terms.width[b] > 1
        for row in rows:
            if codes[row] >= 0:
                cell = at + codes[row] * down
                s, square, cube = _powers(scores[row])
                out[np.uint64(cell)] += sign * s
                if curved:
                    out[np.uint64(cell + across)] += sign * square
                    out[np.uint64(cell + 2 * across)] += sign * cube
    else:
        sums = _products(terms.scores[terms.slot[a]], terms.scores[terms.slot[b]], rows)
        for i in range(terms.width[a]):
            for j in range(terms.width[b]):
                out[at + i * down + j * across] += sign * sums[3 * i + j]


@part
def _powers(s: float) -> tuple[float, float, float]:
    t = min(BEND, max(-BEND, s))
    return s, t * t, t * t * t


@part
def _sums_within(
    codes: np.ndarray, level: Any, scores: np.ndarray, rows: np.ndarray
) -> tuple[float, float, float]:
    s1 = s2 = s3 = 0.0
    whole = len(rows) == len(codes)
    for i in range(len(rows)):
        row = np.uint64(i if whole else rows[i])
        a1, a2, a3 = _powers(scores[row] * (codes[row] == level))
        s1, s2, s3 = plus(s1, a1), plus(s2, a2), plus(s3, a3)
    return s1, s2, s3


@part
def _products(a: np.ndarray, b: np.ndarray, rows: np.ndarray) -> tuple[float, ...]:
    s11 = s12 = s13 = s21 = s22 = s23 = s31 = s32 = s33 = 0.0
    whole = len(rows) == len(a)
    for i in range(len(rows)):
        row = np.uint64(i if whole else rows[i])
        (a1, a2, a3), (b1, b2, b3) = _powers(a[row]), _powers(b[row])
        s11, s12, s13 = plus(s11, a1 * b1), plus(s12, a1 * b2), plus(s13, a1 * b3)
        s21, s22, s23 = plus(s21, a2 * b1), plus(s22, a2 * b2), plus(s23, a2 * b3)
        s31, s32, s33 = plus(s31, a3 * b1), plus(s32, a3 * b2), plus(s33, a3 * b3)
    return s11, s12, s13, s21, s22, s23, s31, s32, s33
