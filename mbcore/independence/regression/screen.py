"""Bounds on the marginal tests between one number of a wide table and all the others.

Each number's terms are made uncorrelated and rounded to a byte, so that one quick pass gives all
their correlations with the target's. By Cauchy and Schwarz, each is off by no more than the length
of what the rounding lost. Gaps widen the bounds: a term keeps only the rows that the other
variable has, and so loses some of its variance.
"""

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mbcore.data.batches import batches
from mbcore.independence.encoding import Encoding
from mbcore.independence.moments import Terms
from mbcore.independence.regression.curves import with_curves
from mbcore.independence.regression.factoring import whitened
from mbcore.independence.regression.statistics import beyond_coincidence, from_correlations
from mbcore.kernels import kernel, part
from mbcore.kernels.intrinsics import plus

_ROUNDING = 1e-4
"""More than single precision can lose of a correlation."""
FEWEST_ROWS = 14
"""So many decide any marginal test between numbers."""


class Bytes(NamedTuple):
    """The numbers that have no redundant term."""

    variables: np.ndarray
    terms: np.ndarray
    """Variables × terms × rows, with zeros for gaps and padding."""
    unit: np.ndarray
    error: np.ndarray
    kurtosis: np.ndarray


class Screen:
    """Called with a target, it returns what `Statistic.bounds` describes."""

    def __init__(
        self, encoding: Encoding, terms: Terms, fisher: bool, kurtosis: np.ndarray
    ) -> None:
        self._encoding, self._all, self._fisher, self._kurtosis = encoding, terms, fisher, kurtosis
        self._width = terms.width[:-1][encoding.as_number].item(0)

    def _terms(self, xs: np.ndarray) -> np.ndarray:
        """Return terms of length 1, or 0 if they are redundant."""
        terms = with_curves(self._all.scores[self._all.slot[xs]], self._width)
        n, missing = terms.shape[2], self._encoding.fine.missing[xs, None, None]
        terms -= terms.sum(axis=2, keepdims=True) / np.maximum(1, n - missing)
        if missing.any():
            terms *= self._encoding.fine.codes[xs, None] >= 0
        padded = np.zeros((len(xs), self._width, -(-n // 64) * 64), np.float32)
        padded[..., :n] = whitened(terms) / math.sqrt(n)
        return padded

    @cached_property
    def _bytes(self) -> Bytes:
        xs, parts = np.flatnonzero(self._encoding.as_number), []
        for run in batches(len(xs), self._width * self._encoding.data.n_rows, 1 << 16):
            terms = self._terms(xs[run])
            unit = np.abs(terms).max(axis=2) / 127
            full = unit.all(axis=1)
            terms, unit = terms[full] / unit[full, :, None], unit[full]
            rounded = np.rint(terms)
            error = np.linalg.norm(terms - rounded, axis=2) * unit + _ROUNDING
            parts.append((xs[run][full], rounded.astype(np.int8), unit, error))
        variables, terms, unit, error = map(np.concatenate, zip(*parts, strict=True))
        return Bytes(variables, terms, unit, error, self._kurtosis[variables])

    def __call__(self, target: int) -> np.ndarray | None:
        if not self._encoding.as_number[target]:
            return None
        own = self._terms(np.array([target]))[0]
        if not own.any(axis=1).all():
            return None
        found = np.zeros((3, len(self._kurtosis)), np.float32)
        found[1] = np.inf
        present, kurtosis = self._encoding.fine.codes[target] >= 0, self._kurtosis[target]
        _bound(self._bytes, self._all, target, own, present, kurtosis, self._fisher, found)
        return found


@kernel
def _bound(
    others: Bytes,
    terms: Terms,
    target: int,
    own: np.ndarray,
    present: np.ndarray,
    kurtosis: float,
    fisher: bool,
    found: np.ndarray,
) -> None:
    width = len(own)
    lacking = terms.gaps[terms.gap_start[target] : terms.gap_start[target + 1]]
    for i, x in enumerate(others.variables):
        gaps = terms.gaps[terms.gap_start[x] : terms.gap_start[x + 1]]
        rows = len(present) - len(lacking)
        for row in gaps:
            rows -= present[row]
        lost_x = lost_y = 0.0
        for k in range(width if rows < len(present) else 0):
            length = math.sqrt(_squares(others.terms[i, k], lacking)) * others.unit[i, k]
            lost_x += (length + others.error[i, k]) ** 2
            lost_y += _squares(own[k], gaps) * (1 + _ROUNDING)
        # The means move as well, by at most these amounts when squared and multiplied by the rows.
        moved_x, moved_y = lost_x * len(lacking) / rows, lost_y * len(gaps) / rows
        left_x, left_y = 1 - lost_x - moved_x, 1 - lost_y - moved_y
        if rows < FEWEST_ROWS or min(left_x, left_y) < 0.1:
            continue
        stretch, shift = 1 / (left_x * left_y), math.sqrt(moved_x * moved_y)

        sums, unit, error = _products(others.terms[i], own), others.unit[i], others.error[i]
        low, high = _squared(sums[0] * unit[0], error[0] + shift)
        low_x = low_y = (1 - stretch) * high
        high_x = high_y = (stretch - 1) * high * (width > 1)
        for k in range(1, width):
            least, most = _squared(sums[k] * unit[k], error[k] + shift)
            low_x, high_x = low_x + least, high_x + most * stretch
            least, most = _squared(sums[2 + k] * unit[0], error[0] + shift)
            low_y, high_y = low_y + least, high_y + most * stretch
        low_x, low_y, high, df = max(0.0, low_x), max(0.0, low_y), high * stretch, 2 * width - 1
        rarity = 0.0 if fisher else others.kurtosis[i] * kurtosis / rows
        for side in range(2):
            r, by_x, by_y = (high, high_x, high_y) if side else (low, low_x, low_y)
            value = from_correlations(r, by_x, by_y, rows, np.int64(1), width, width, fisher)
            found[side, x] = beyond_coincidence(value, df, rarity)
        found[2, x] = df if high + max(high_x, high_y) < 1 else 0


@part
def _squares(term: np.ndarray, rows: np.ndarray) -> float:
    total = 0.0
    for row in rows:
        total += np.float64(term[row]) ** 2
    return total


@part
def _products(a: np.ndarray, b: np.ndarray) -> tuple[Any, ...]:
    """Multiply each term of `a` by the score of `b`, and then its score by the curves of `b`."""
    s11 = s21 = s31 = s12 = s13 = np.float32(0)
    for row in range(b.shape[1]):
        score = np.float32(a[0, row])
        s11 = plus(s11, score * b[0, row])
        if len(b) > 1:
            s21 = plus(s21, np.float32(a[1, row]) * b[0, row])
            s31 = plus(s31, np.float32(a[2, row]) * b[0, row])
            s12, s13 = plus(s12, score * b[1, row]), plus(s13, score * b[2, row])
    return s11, s21, s31, s12, s13


@part
def _squared(value: float, error: float) -> tuple[float, float]:
    """Bound the square of a value that is known to within some error."""
    size = abs(np.float64(value))
    return max(0.0, size - error) ** 2, (size + error) ** 2
