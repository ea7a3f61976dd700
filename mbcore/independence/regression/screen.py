"""Bounds on the marginal tests between one number of a wide table and all the others.

Each number's terms are made uncorrelated and rounded to a byte, so that one quick pass gives all
their correlations with the target's. By Cauchy and Schwarz, each is off by no more than the length
of what the rounding lost.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mbcore.data.batches import batches
from mbcore.independence.encoding import Encoding
from mbcore.independence.regression.curves import with_curves
from mbcore.independence.regression.factoring import whitened
from mbcore.independence.regression.statistics import beyond_coincidence, from_correlations
from mbcore.kernels import kernel, part
from mbcore.kernels.intrinsics import plus

_ROUNDING = 1e-4
"""More than single precision can lose of a correlation."""


class Bytes(NamedTuple):
    """The numbers that have no gaps and no redundant term."""

    variables: np.ndarray
    terms: np.ndarray
    """Variables × terms × rows, padded with zeros."""
    unit: np.ndarray
    error: np.ndarray
    kurtosis: np.ndarray


class Screen:
    """Called with a target, it returns what `Statistic.bounds` describes."""

    def __init__(self, encoding: Encoding, width: int, fisher: bool, kurtosis: np.ndarray) -> None:
        self._encoding, self._width, self._fisher, self._kurtosis = (
            encoding,
            width,
            fisher,
            kurtosis,
        )
        self._slot = encoding.as_number.cumsum() - 1
        self._usable = encoding.as_number & encoding.fine.complete

    def _terms(self, xs: np.ndarray) -> np.ndarray:
        """Return terms of length 1, or 0 if they are redundant."""
        scores = self._encoding.scores[self._slot[xs]]
        terms, n = with_curves(scores, self._width), scores.shape[1]
        padded = np.zeros((len(xs), self._width, -(-n // 64) * 64), np.float32)
        padded[..., :n] = whitened(terms - terms.mean(axis=2, keepdims=True)) / math.sqrt(n)
        return padded

    @cached_property
    def _bytes(self) -> Bytes:
        xs, parts = np.flatnonzero(self._usable), []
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
        if not self._usable[target]:
            return None
        own, n = self._terms(np.array([target]))[0], self._encoding.data.n_rows
        if not own.any(axis=1).all():
            return None
        found = np.zeros((3, len(self._usable)), np.float32)
        found[1] = np.inf
        _bound(self._bytes, own, self._kurtosis[target], n, self._fisher, found)
        return found


@kernel
def _bound(
    others: Bytes, own: np.ndarray, kurtosis: float, rows: int, fisher: bool, found: np.ndarray
) -> None:
    width = len(own)
    for i in range(len(others.variables)):
        low, high = _squared(others, i, own, np.int64(0), np.int64(0))
        low_x = high_x = low_y = high_y = 0.0
        for k in range(1, width):
            least, most = _squared(others, i, own, k, np.int64(0))
            low_x, high_x = low_x + least, high_x + most
            least, most = _squared(others, i, own, np.int64(0), k)
            low_y, high_y = low_y + least, high_y + most
        x, df = others.variables[i], 2 * width - 1
        rarity = 0.0 if fisher else others.kurtosis[i] * kurtosis / rows
        for side in range(2):
            r, by_x, by_y = (high, high_x, high_y) if side else (low, low_x, low_y)
            value = from_correlations(r, by_x, by_y, rows, np.int64(1), width, width, fisher)
            found[side, x] = beyond_coincidence(value, df, rarity)
        found[2, x] = df if high + max(high_x, high_y) < 1 else 0


@part
def _squared(others: Bytes, i: int, own: np.ndarray, k: int, j: int) -> tuple[float, float]:
    """Bound the squared correlation of another's term k with the target's term j."""
    a, b, total = others.terms[i, k], own[j], np.float32(0)
    for row in range(len(b)):
        total = plus(total, np.float32(a[row]) * b[row])
    r, error = abs(float(total)) * others.unit[i, k], others.error[i, k]
    return max(0.0, r - error) ** 2, (r + error) ** 2
