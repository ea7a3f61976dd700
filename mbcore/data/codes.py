"""Finds the whole numbers that are codes: stores 1 to 12, or 26 numbered classes.

A column alone cannot say whether its numbers have an order. The other columns can. Their means
move smoothly along a measurement, so that neighbouring values are alike, and jump about along a
code. The measure is von Neumann's ratio of successive differences, with the part due to chance
taken out: near 0 along a measurement, and near 1 along a code.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from mbcore.data.dataset import Dataset, in_use
from mbcore.words import listed

_ROWS_PER_LEVEL = 5
_FEWEST_LEVELS = 5
_MOST_ROWS = 50_000
_MOST_CELLS = 1e8
"""Columns looked at × columns that they are compared with × rows."""
_SMOOTH = 0.35
"""Counts that go together more than this, from value to value, have a shape."""
_DENSE = 0.8
"""Things that are numbered in turn use at least this share of the numbers in their range."""
_COMMON = 0.02
"""A level of a category is compared with if it has this share of the rows."""
_LEAST_SHARE = 0.02
"""Jumps count if they make up this share of some column's variance."""
_SURE = 5.5
"""And if they exceed chance by so many standard deviations."""
_TREND = 0.05
"""A trend in any other column, at this level over all of them, is the mark of a measurement."""


class _Column(NamedTuple):
    codes: np.ndarray
    levels: int
    smoothness: float
    numbered: bool
    """Whether it looks like things numbered in turn, so that one trend along it means little."""


class _Jumps(NamedTuple):
    """For each column compared with, in shares of its variance."""

    successive: np.ndarray
    """Half the mean squared difference between its means at neighbouring values."""
    overall: np.ndarray
    """What that would be if the values were in random order."""
    z: np.ndarray
    """How far `successive` exceeds chance."""
    trend: np.ndarray
    """The p-value of a steady rise or fall in its means, with each value as one case."""


def codes_as_levels(data: Dataset) -> tuple[Dataset, list[str]]:
    """Return the table with its codes as categories, and a note if there were any."""
    if not (names := find_codes(data)):
        return data, []
    note = (
        f"Taken as codes with no order, since neighbouring values are not alike: {listed(names)}. "
        "Set a column's type to numeric if it is a measurement."
    )
    return data.as_categories(names), [note]


def find_codes(data: Dataset) -> list[str]:
    """Name the numeric columns whose values are mere labels. A type that the user set stands."""
    used = in_use(data)
    numeric = used[data.numeric[used]]
    first = data.numbers[data.slot[numeric], :64]
    fixed = {*data.typed, *data.dates, *data.roles.given, *data.roles.lags}
    if data.roles.target and (data.roles.event is not None or data.roles.time is not None):
        fixed.add(data.roles.target)
    whole = [data.names[i] for i in numeric[~(np.floor(first) < first).any(axis=1)]]
    if data.sampled or not (whole := [name for name in whole if name not in fixed]):
        return []
    if data.n_rows > _MOST_ROWS:
        data = _some_rows(data, used)
    coded = {name: column for name in whole if (column := _levels(data.column(name)))}
    if not coded:
        return []

    others, owner, weight = _standard_columns(data, used)
    # A wide table of counts or pixels would take long, so its least likely columns are passed over.
    likely = sorted(coded, key=lambda name: coded[name].smoothness)
    found = []
    for name in likely[: max(8, int(_MOST_CELLS / others.size))]:
        apart = owner != data.position(name)
        jumps = _jumps(coded[name].codes, others, data.roles.groups)
        if _has_no_order(jumps, weight * apart, coded[name]):
            found.append(name)
    return sorted(found, key=data.position)


def _some_rows(data: Dataset, used: np.ndarray) -> Dataset:
    """Thin a long table, by the content of its rows and not by their order."""
    key = np.zeros(data.n_rows, np.uint64)
    for slot in data.slot[used[data.numeric[used]]]:
        key = key * np.uint64(1_000_003) + pd.util.hash_array(data.numbers[slot])
    share = np.uint64(2**64 * _MOST_ROWS // data.n_rows)
    return data.take(key < share)


def _levels(values: np.ndarray) -> _Column | None:
    """Number the values in their order, unless their counts alone show them to be no codes."""
    codes, levels = pd.factorize(values, sort=True)
    counts = np.bincount(codes + 1)[1:]
    repeats = _FEWEST_LEVELS <= len(levels) <= counts.sum() / _ROWS_PER_LEVEL
    if not (repeats and levels[0] >= 0 and (np.floor(levels) == levels).all()):
        return None
    smoothness = _smoothness(counts)
    span = levels[-1] - levels[0] + 1
    dense = len(levels) >= _DENSE * span
    median = levels[np.searchsorted(counts.cumsum(), counts.sum() / 2)]
    amount = median == 0 or (not dense and median - levels[0] < span / 10)
    bell = smoothness > _SMOOTH and 2 * max(counts[0], counts[-1]) < counts.max()
    numbered = dense and smoothness <= _SMOOTH
    return None if amount or bell else _Column(codes, len(levels), smoothness, numbered)


def _smoothness(counts: np.ndarray) -> float:
    """Return how far the counts of neighbouring values go together, as a measurement's do."""
    centred = np.sqrt(counts) - np.sqrt(counts).mean()
    return float(centred[1:] @ centred[:-1] / (centred @ centred + len(counts)))


def _standard_columns(data: Dataset, used: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return rows × terms with mean 0, each term's column, and weights that sum to 1 for each."""
    terms, owner, weight = [], [], []
    for i in used.tolist():
        values = data.column(data.names[i])
        if data.numeric[i]:
            known = ~np.isnan(values)
            ends = np.quantile(values[known], [0.01, 0.99]) if known.any() else (0, 0)
            own = np.where(known, values.clip(*ends), 0)[None]
        else:
            known = values >= 0
            common = np.flatnonzero(np.bincount(values[known]) >= _COMMON * known.sum())
            own = values == common[:, None]
        own = (own - own.sum(axis=1, keepdims=True) / max(1, known.sum())) * known
        spread = own.std(axis=1, keepdims=True)
        terms.append((own / np.where(spread > 0, spread, np.inf)).astype(np.float32))
        owner += [i] * len(own)
        weight += [1 / max(1, len(own) - 1)] * len(own)
    return np.ascontiguousarray(np.vstack(terms).T), np.array(owner), np.array(weight)


def _jumps(codes: np.ndarray, others: np.ndarray, groups: np.ndarray | None) -> _Jumps:
    if not (known := codes >= 0).all():
        codes, others = codes[known], others[known]
        groups = None if groups is None else groups[known]
    if groups is not None:  # The rows of one group with one value are one case.
        case, pairs = pd.factorize(groups.astype(np.int64) * (codes.max() + 1) + codes)
        codes, others = pairs % (codes.max() + 1), _means(case, others)
    counts, means = np.bincount(codes), _means(codes, others).astype(float)
    n, levels = len(codes), len(counts)
    if n < _ROWS_PER_LEVEL * levels:
        return _Jumps(*np.zeros((4, others.shape[1])))
    squares = np.einsum("ij,ij->j", others, others, dtype=float)
    noise = (squares - counts @ means**2).clip(0) / (n - levels)
    means -= counts @ means / n

    weight = 1 / (1 / counts[1:] + 1 / counts[:-1])
    chance = (levels - 1) * noise
    successive = weight @ np.diff(means, axis=0) ** 2
    overall = weight @ (means[1:] ** 2 + means[:-1] ** 2)
    # Wilson and Hilferty's normal form of a χ². Overlapping differences have fewer degrees.
    spread = 2 / (9 * (2 * (levels - 1) / 3))
    z = (np.cbrt(successive / (chance + 1e-6)) - 1 + spread) / np.sqrt(spread)
    scale = 2 * weight.sum()
    successive, overall = (successive - chance) / scale, (overall - chance) / scale
    precision = 1 / (successive.clip(1e-6) + noise / counts[:, None])
    return _Jumps(successive, overall, z, _trend(means, precision))


def _trend(means: np.ndarray, precision: np.ndarray) -> np.ndarray:
    from scipy.special import betainc

    rank = np.arange(len(means))[:, None]
    a, b = (v - (precision * v).sum(axis=0) / precision.sum(axis=0) for v in (rank, means))
    ab, aa, bb = ((precision * u * v).sum(axis=0) for u, v in ((a, b), (a, a), (b, b)))
    return betainc((len(means) - 2) / 2, 0.5, (1 - ab**2 / (aa * bb + 1e-12)).clip(0))


def _means(codes: np.ndarray, columns: np.ndarray) -> np.ndarray:
    from scipy.sparse import csc_array

    share = (1 / np.bincount(codes)).astype(np.float32)[codes]
    return csc_array((share, codes, np.arange(len(codes) + 1))) @ columns


def _has_no_order(jumps: _Jumps, weight: np.ndarray, column: _Column) -> bool:
    """Say whether some column jumps, and the related columns together show next to no order."""
    if not ((jumps.z > _SURE) & (jumps.successive > _LEAST_SHARE) & (weight > 0)).any():
        return False
    related = weight * (jumps.overall > _LEAST_SHARE / 2)
    if not column.numbered and jumps.trend[weight > 0].min() * np.count_nonzero(weight) < _TREND:
        return False
    # In random order the ratio has mean 1, and a standard deviation of about 1 / √levels.
    least = np.clip(1 - 2.5 / np.sqrt(column.levels), 0.3, 0.7)
    return bool(related @ jumps.successive > least * (related @ jumps.overall))
