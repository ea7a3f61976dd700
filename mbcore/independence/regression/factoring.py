"""Makes terms uncorrelated in turn, as Cholesky's factor does.

Kernels work on a square of sums, stored flat, of which only the lower triangle is read.
"""

import math

import numpy as np

from mbcore.kernels import part
from mbcore.kernels.intrinsics import plus

COLLINEAR = 1e-11
"""A term is redundant if earlier ones leave less than this variance."""
_SHORT = 16
"""Fewer products than this are not worth setting up vectors for."""


@part
def cholesky(
    f: np.ndarray, side: int, origin: int, start: int, end: int, y: int, x: int, floor: float
) -> None:
    """Factor the rows from `start` to `end` in place, not regressing x's terms on y's.

    The diagonal holds reciprocals, and 0 for a term that earlier ones determine.
    """
    for i in range(start, end):
        for j in range(origin, i + 1):
            value = f[i * side + j] - dot(f, i * side, j * side, origin, j if j < x else y)
            value -= dot(f, i * side, j * side, x, j)
            if j < i:
                f[i * side + j] = value * f[j * side + j]
            else:
                f[i * side + i] = 1 / math.sqrt(value) if value > floor else 0.0


@part
def dot(f: np.ndarray, a: int, b: int, start: int, end: int) -> float:
    """Multiply the rows that begin at `a` and `b`, over some of their columns."""
    total = 0.0
    if end - start < _SHORT:
        for k in range(start, end):
            total += f[np.uint64(a + k)] * f[np.uint64(b + k)]
        return total
    for k in range(start, end):
        total = plus(total, f[np.uint64(a + k)] * f[np.uint64(b + k)])
    return total


@part
def rank(f: np.ndarray, side: int, start: int, end: int) -> int:
    found = 0
    for i in range(start, end):
        found += f[i * side + i] > 0
    return found


@part
def log_determinant(f: np.ndarray, side: int, start: int, end: int, floor: float) -> float:
    """Add up the logarithms of what earlier terms leave of each of these, or else of `floor`."""
    total = 0.0
    for i in range(start, end):
        total += -2 * math.log(f[i * side + i]) if f[i * side + i] else math.log(floor)
    return total


def whitened(terms: np.ndarray) -> np.ndarray:
    """Make each candidate's terms uncorrelated, in place and in turn, with mean square 1 or 0."""
    n = terms.shape[2]
    for j in range(terms.shape[1]):
        term, earlier = terms[:, j : j + 1], terms[:, :j]
        if j:
            term -= (term @ earlier.mT / n) @ earlier
        variance = term @ term.mT / n
        term *= (variance > COLLINEAR) / np.sqrt(variance.clip(COLLINEAR))
    return terms
