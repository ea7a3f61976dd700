"""Cuts a column into a few labelled sets of rows, for plots."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mbcore.data.dataset import MISSING, Dataset
from mbcore.words import brief

GAP = "gap"
FEWEST_ROWS = 5
"""A point, or the tail of a curve, is left out if it rests on fewer."""


class Bands(NamedTuple):
    """A column cut into a few sets of rows."""

    codes: np.ndarray
    """Each row's band, or `MISSING` if it is in none."""
    labels: list[str]
    values: np.ndarray | None
    """For a number, the median of each band, or NaN for its gaps."""


def banded(data: Dataset, name: str, count: int, most_levels: int) -> Bands:
    """Cut a number into `count` bands, unless its values are few. Gaps are a band of their own."""
    gaps = data.missing(name)
    bands = _ranges(data, name, count, most_levels) if data.is_numeric(name) else None
    bands = bands or commonest(data, name, most_levels)
    if gaps.sum() < FEWEST_ROWS:
        return bands
    values = None if bands.values is None else np.append(bands.values, np.nan)
    return Bands(np.where(gaps, len(bands.labels), bands.codes), [*bands.labels, GAP], values)


def _ranges(data: Dataset, name: str, count: int, most_values: int) -> Bands:
    column, known = data.column(name), ~data.missing(name)
    values = column[known]
    distinct, places, sizes = np.unique(values, return_inverse=True, return_counts=True)
    if len(distinct) > most_values or np.median(sizes if len(sizes) else 0) < 2 * FEWEST_ROWS:
        middles = (sizes.cumsum() - sizes / 2) / len(values)
        places = np.unique((middles * count).astype(int), return_inverse=True)[1][places]
    parts = [np.sort(values[places == i]) for i in range(places.max(initial=-1) + 1)]
    codes = np.full(len(column), MISSING)
    codes[known] = places
    labels = ["–".join(dict.fromkeys(written(data, name, part[[0, -1]]))) for part in parts]
    return Bands(codes, labels, np.array([part[len(part) // 2] for part in parts]))


def commonest(data: Dataset, name: str, most: int, fewest: int = FEWEST_ROWS) -> Bands:
    """Take the commonest levels, of those that have enough rows."""
    codes, labels = data.column(name), data.levels[data.slot[data.position(name)]]
    counts = np.bincount(codes[codes != MISSING], minlength=len(labels))
    common = np.sort(np.argsort(-counts, kind="stable")[: min(most, (counts >= fewest).sum())])
    places = np.full(len(labels) + 1, MISSING)
    places[common] = np.arange(len(common))
    return Bands(places[codes], [str(labels[code]) for code in common], None)


def halved(data: Dataset, name: str) -> Bands:
    """Part a number at its median, or take a category's two commonest levels."""
    if not data.is_numeric(name):
        return commonest(data, name, 2)
    bands = _ranges(data, name, 2, 2)
    return bands._replace(labels=["low", "high"][: len(bands.labels)])


def written(data: Dataset, name: str, values: np.ndarray) -> list[str]:
    """Write some values of a numeric column briefly."""
    if name in data.dates:
        return [str(np.datetime64(int(day), "D")) for day in values]
    least, low, high, most = np.nanquantile(data.column(name), [0, 0.1, 0.9, 1]) / 3
    spread = high - low or most - least
    return [brief(value, spread) for value in values]


def within(bands: Bands, rows: np.ndarray) -> Bands:
    """Leave only the marked rows in their bands."""
    return bands._replace(codes=np.where(rows, bands.codes, MISSING))


def totals(y: np.ndarray, codes: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Return each band's sum of `y`, and its number of rows."""
    return np.bincount(codes + 1, y, size + 1)[1:], np.bincount(codes + 1, minlength=size + 1)[1:]
