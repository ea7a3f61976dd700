"""Finds a time order: an order of the rows along which the measurements are plainly serial."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from mbcore.data.dataset import Dataset, natural_key
from mbcore.data.groups import column_codes
from mbcore.data.repeats import paired
from mbcore.errors import InputError

_SHORTEST = 20
"""The fewest rows for each series in which to look."""
_FEWEST_ROWS, _MOST_ROWS, _MOST_COLUMNS, _MOST_DATES = 40, 3000, 200, 5
_FAR = (4, 5, 6, 8)
"""Distances between rows at which a series has moved on, and a sorted table has not."""


class Order(NamedTuple):
    time: np.ndarray
    column: str | None
    """None for the order of the file."""
    series: str | None = None
    """The column that tells several series apart, where dates repeat."""


def named_time(data: Dataset, name: str) -> np.ndarray:
    """Read a column as times: dates, numbers, or numbered labels such as 2024-Q1."""
    if name in data.dates:
        return data.days(name)
    if data.is_numeric(name):
        return data.column(name)
    labels = [str(label) for label in data.levels[data.slot[data.position(name)]]]
    times = pd.to_numeric(pd.Series(labels), errors="coerce").to_numpy(float)
    if np.isnan(times).any():
        shapes = pd.Series(labels).str.replace(r"\d+", "0", regex=True)
        if shapes.nunique() > 1 or "0" not in shapes[0]:
            raise InputError(
                f"{name!r} holds labels such as {labels[0]!r}, which have no order in time. Name a "
                "column of dates or numbers."
            )
        keys = [_years_first(label) for label in labels]
        times = np.argsort(sorted(range(len(keys)), key=keys.__getitem__)).astype(float)
    return np.append(times, np.nan)[data.column(name)]


def _years_first(label: str) -> tuple[list[str], tuple[str, str]]:
    return re.findall(r"(?<!\d)\d{4}(?!\d)", label), natural_key(label)


def series_column(data: Dataset, time: np.ndarray, taken: Collection[str]) -> str | None:
    """Name the category of which each level has one row at each time, where times repeat."""
    moments = pd.factorize(time)[0]
    if not 1 < moments.max(initial=0) + 1 <= 0.6 * len(time):
        return None
    at_once, found = np.bincount(moments + 1)[1:].max(), []
    for i in data.order:
        name = data.names[i]
        few = not data.numeric[i] and len(data.levels[data.slot[i]]) < at_once
        if few or name in taken or name in data.dates:
            continue
        if data.numeric[i] and (data.column(name)[:1000] % 1).any():
            continue
        codes = column_codes(data, name)
        if codes.max() < 1.5 * at_once and paired(codes, moments).max() + 1 >= 0.98 * len(time):
            found.append((codes.max(), name))
    return min(found)[1] if found else None


def along_dates(
    data: Dataset, places: np.ndarray, target: str | None, taken: Collection[str]
) -> Order | None:
    """Find a date along which the table is one series, or one for each level of a category."""
    dates = sorted(data.dates.intersection(data.names).difference(taken), key=natural_key)
    for name in dates[:_MOST_DATES]:
        time = data.days(name)
        series = series_column(data, time, ())
        key = np.zeros(data.n_rows, np.intp) if series is None else column_codes(data, series)
        moments, rows = np.unique(paired(key, pd.factorize(time, sort=True)[0]), return_index=True)
        if len(moments) < 0.9 * data.n_rows:
            continue
        rows = rows[~np.isnan(time[rows])]
        steps = np.diff(time[rows])[np.diff(key[rows]) == 0]
        regular = len(steps) > 0 and np.mean(np.abs(steps / np.median(steps) - 1) < 0.12) > 0.7
        if _serial(data, places, target, rows, key[rows], trends=regular):
            return Order(time, name, series)
    return None


def along_file(
    data: Dataset, places: np.ndarray, target: str | None, groups: np.ndarray | None
) -> Order | None:
    """Find that the rows are written in time order, as a whole or within each group."""
    if data.n_rows < _FEWEST_ROWS or data.numeric[places].sum() < 2:
        return None
    rows = np.arange(data.n_rows) if groups is None else groups.argsort(kind="stable")
    key = np.zeros(data.n_rows, np.intp) if groups is None else groups[rows]
    if _serial(data, places, target, rows, key, trends=False):
        return Order(np.arange(data.n_rows, dtype=float), None)
    return None


def _serial(
    data: Dataset,
    places: np.ndarray,
    target: str | None,
    rows: np.ndarray,
    key: np.ndarray,
    trends: bool,
) -> bool:
    """Say whether the target and a feature, or a fair share of all the numbers, are serial.

    Sorting by a column also makes neighbouring rows alike, but no more so than rows a few places
    apart. In a series, the difference grows with the distance. A trend with noise looks sorted,
    and so counts only where `trends` says that the order is a calendar's.
    """
    if len(rows) < max(_FEWEST_ROWS, _SHORTEST * (np.count_nonzero(np.diff(key)) + 1)):
        return False
    rows, key = rows[:_MOST_ROWS], key[:_MOST_ROWS]
    names = [data.names[i] for i in places[data.numeric[places]][:_MOST_COLUMNS]]
    names = [name for name in names if name != target and name not in data.dates]
    names += [target] if target and data.is_numeric(target) else []
    block = data.numbers[np.ix_([data.slot[data.position(name)] for name in names], rows)]
    steps = np.diff(block)[:, np.diff(key) == 0]
    rising, falling = (steps > 0).sum(axis=1), (steps < 0).sum(axis=1)
    moves = rising + falling > 0.4 * steps.shape[1]
    one_way = np.minimum(rising, falling) <= 0.02 * steps.shape[1]
    # A catalogue, sorted by year, lists like with like within each year.
    in_sections = (one_way & ~moves & (rising + falling > 2)).any()
    if not trends:  # A column that never turns back is what the table was sorted by.
        moves &= ~one_way
    if moves.sum() < 2:
        return False
    names, block = list(np.array(names, object)[moves]), block[moves]

    def spread(distance: int) -> np.ndarray:
        apart = np.abs(block[:, distance:] - block[:, :-distance])
        apart = apart[:, key[distance:] == key[:-distance]]
        return np.nansum(apart, axis=1) / np.maximum(1, np.isfinite(apart).sum(axis=1))

    near = spread(1)
    # The margin keeps chance, which is large in a short table, from passing for growth.
    margin = 1.25 + 2 / np.sqrt(len(rows))
    serial = np.mean([spread(distance) for distance in _FAR], axis=0) > margin * near
    length = len(rows) // (np.count_nonzero(np.diff(key)) + 1)
    distant = np.mean([spread(length // part) for part in (2, 3, 5)], axis=0)
    if trends:
        serial |= distant > margin * near
    elif in_sections:
        serial &= distant > 3 * near
    with_target = target in names and serial[names.index(target)]
    return bool(serial.sum() >= 2 and (with_target or serial.mean() >= 0.25))
