"""ReliefF (Robnik-Šikonja and Kononenko, Machine Learning, 2003)."""

import math

import numpy as np

from mbcore import progress
from mbcore.data.canonical import canonical_order
from mbcore.independence.encoding import Encoding
from mbcore.independence.tester import Tester
from mbcore.kernels import kernel, part
from mbcore.methods.blocks.as_numbers import raw_numbers
from mbcore.methods.blocks.ranking import classes, top
from mbcore.methods.selection import Selection
from mbcore.trace import Trace

_MOST_ROWS = 5000
_MOST_DIFFERENCES = 2e10
"""Every pair of rows is compared on every feature, so by default rows² × features stays below."""
_BLOCK = 16
_TIE = 1e-9


def relieff(
    ci: Tester,
    target: int,
    trace: Trace,
    *,
    n_features: int | None,
    n_neighbours: int,
    max_rows: int | None,
    seed: int,
) -> Selection:
    """Reward features that differ at a row's nearest misses, and not at its nearest hits."""
    features = ci.features(target)
    rows, y, notes = classes(ci, target)
    most = max_rows or min(_MOST_ROWS, math.isqrt(int(_MOST_DIFFERENCES / (len(features) or 1))))
    if len(rows) > most:
        notes.append(f"ReliefF compares every pair of rows, so it drew {most:,} of {len(rows):,}.")
        rows = _draw(ci.encoding, rows, most, seed)
    y = ci.encoding.columns.codes[target][rows]
    rows, sizes = rows[np.argsort(y)], np.unique(y, return_counts=True)[1]
    values, unknown = _scaled(ci.encoding, features, rows)

    weights = np.zeros(len(features))
    for first in progress.steps(range(0, len(rows), _BLOCK), "Finding each row's neighbours"):
        distances = np.zeros((min(_BLOCK, len(rows) - first), len(rows)))
        _add_distances(values, unknown, first, distances)
        shares = _shares(distances, first, sizes, n_neighbours)
        own, other = np.nonzero(shares)
        _add_differences(values, unknown, own + first, other.copy(), shares[own, other], weights)
    weights /= len(rows)
    return top(features, weights, [weights], n_features, notes)


def _draw(encoding: Encoding, rows: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Sample rows in a way that does not depend on their order."""
    order = canonical_order(encoding.data)
    return np.random.default_rng(seed).choice(order[np.isin(order, rows)], count, replace=False)


def _scaled(encoding: Encoding, features: list[int], rows: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return features × rows, in which two values differ by their distance, or 1 if that is less.

    With it comes each feature's mean difference, which stands in where a value is missing.
    """
    codes = encoding.columns.codes[np.ix_(np.array(features, np.intp), rows)]
    values = np.where(codes < 0, np.nan, codes)
    numeric = encoding.data.numeric[encoding.place[features]]
    for j in np.flatnonzero(numeric):
        numbers = np.asarray(raw_numbers(encoding, features[j]))[rows]
        low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
        values[j] = (numbers - low) / (high - low or 1)

    unknown = np.zeros(len(features))
    for j in np.flatnonzero(np.isnan(values).any(axis=1)):
        levels, counts = np.unique(values[j][~np.isnan(values[j])], return_counts=True)
        share = counts / max(counts.sum(), 1)
        below = share.cumsum()[:-1]
        unknown[j] = (
            2 * (below * (1 - below)) @ np.diff(levels) if numeric[j] else share @ (1 - share)
        )
    return values, unknown


def _shares(distances: np.ndarray, first: int, sizes: np.ndarray, k: int) -> np.ndarray:
    """Weigh each row's neighbours: hits sum to −1, and misses to 1 by the sizes of their classes.

    Rows are sorted by class. Those tied for the k-th place share what is left of it equally.
    """
    own, ends = np.arange(len(distances)), sizes.cumsum()
    own_class = np.searchsorted(ends, own + first, side="right")
    distances[own, own + first] = np.inf
    shares = []
    for c, near in enumerate(np.split(distances, ends[:-1], axis=1)):
        wanted = np.minimum(k, sizes[c] - (own_class == c))[:, None]
        nearest = np.sort(np.partition(near, min(k, sizes[c]) - 1)[:, :k])
        last = np.where(wanted > 0, np.take_along_axis(nearest, wanted - 1, axis=1), -1)
        inside, tied = near < last - _TIE, np.abs(near - last) <= _TIE
        spare = (wanted - inside.sum(1, keepdims=True)) / tied.sum(1, keepdims=True).clip(1)
        total = np.where(own_class == c, -1, sizes[c] / (ends[-1] - sizes[own_class]).clip(1))
        shares.append((inside + tied * spare) * (total[:, None] / wanted.clip(1)))
    return np.hstack(shares)


@part
def _difference(a: float, b: float, unknown: float) -> float:
    gap = abs(a - b)
    return gap if gap <= 1 else 1.0 if gap > 1 else unknown


@kernel
def _add_distances(values: np.ndarray, unknown: np.ndarray, first: int, out: np.ndarray) -> None:
    for j in range(len(values)):
        column, usual = values[j], unknown[j]
        for i in range(len(out)):
            own, distances = column[first + i], out[i]
            for row in range(len(column)):
                distances[row] += _difference(own, column[row], usual)


@kernel
def _add_differences(
    values: np.ndarray,
    unknown: np.ndarray,
    own: np.ndarray,
    other: np.ndarray,
    shares: np.ndarray,
    weights: np.ndarray,
) -> None:
    for j in range(len(values)):
        column, total = values[j], 0.0
        for i in range(len(shares)):
            total += shares[i] * _difference(column[own[i]], column[other[i]], unknown[j])
        weights[j] += total
