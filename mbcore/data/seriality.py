"""Finds a time order: an order of the rows along which the measurements are plainly serial."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd

from mbcore.data.dataset import Dataset, natural_key
from mbcore.data.groups import column_codes
from mbcore.data.repeats import distinct_rows, paired
from mbcore.errors import InputError

_SHORTEST = 20
"""The fewest rows for each series in which to look."""
_FEWEST_ROWS, _MOST_ROWS, _MOST_COLUMNS, _MOST_DATES = 40, 3000, 200, 5
_FAR = (4, 5, 6, 8)
"""Distances between rows at which a series has moved on, and a sorted table has not."""
_CLOCKS = {"year", "quarter", "month", "week", "day", "date", "time", "period", "wave", "visit"}
_PART_OF_DATE = re.compile(r"(?i)(\b|_)(year|quarter|qtr|month|week|day|weekday|hour)(\b|_)")
_SEASONS = (7, 12, 24, 52)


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
    if np.isnan(times := data.label_values(name)).any():
        labels = [str(label) for label in data.levels[data.slot[data.position(name)]]]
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
        if few or name in taken or name in data.dates or _PART_OF_DATE.search(name):
            continue
        if data.numeric[i] and (data.column(name)[:1000] % 1).any():
            continue
        codes = column_codes(data, name)
        if codes.max() < 1.5 * at_once and paired(codes, moments).max() + 1 >= 0.98 * len(time):
            found.append((codes.max(), name))
    return min(found)[1] if found else None


def calendars(data: Dataset, taken: Collection[str]) -> list[Order]:
    """List the orders that dates give, and numbers with a name such as "year" or "week"."""
    named = compress(data.names, map(_CLOCKS.__contains__, map(str.casefold, data.names)))
    names = data.dates.intersection(data.names).union(named).difference(taken)
    found = []
    for name in sorted(names, key=lambda n: (n not in data.dates, natural_key(n)))[:_MOST_DATES]:
        with suppress(InputError):
            time = named_time(data, name)
            found.append(Order(time, name, series_column(data, time, {name})))
    return found


def along_calendar(
    data: Dataset, places: np.ndarray, target: str | None, orders: Iterable[Order]
) -> Order | None:
    """Find the order along which the table is one series, or one for each level of a category."""
    for order in orders:
        time, name, series = order
        key = np.zeros(data.n_rows, np.intp) if series is None else column_codes(data, series)
        moments, rows = np.unique(paired(key, pd.factorize(time, sort=True)[0]), return_index=True)
        if len(moments) < 0.9 * data.n_rows and len(moments) < 0.9 * distinct_rows(data, places):
            continue
        rows = rows[~np.isnan(time[rows])]
        steps = np.diff(time[rows])[np.diff(key[rows]) == 0]
        regular = len(steps) > 0 and np.mean(np.abs(steps / np.median(steps) - 1) < 0.12) > 0.7
        others = places[places != data.position(name or "")]
        if _serial(data, others, target, rows, key[rows], dated=True, trends=regular):
            return order
    return None


def along_file(
    data: Dataset, places: np.ndarray, target: str | None, groups: np.ndarray | None
) -> Order | None:
    """Find that the rows are written in time order, as a whole or within each group."""
    if data.n_rows < _FEWEST_ROWS or data.numeric[places].sum() < 2:
        return None
    series = _stacked_by(data, places, target) if groups is None else None
    key = np.zeros(data.n_rows, np.intp) if groups is None else groups
    key = key if series is None else column_codes(data, series)
    rows = key.argsort(kind="stable")
    if _serial(data, places, target, rows, key[rows], dated=False, trends=False):
        return Order(np.arange(data.n_rows, dtype=float), None, series)
    return None


def _stacked_by(data: Dataset, places: np.ndarray, target: str | None) -> str | None:
    """Name a column that changes only where one series ends, and the numbers jump to the next."""
    numbers = data.slot[places[data.numeric[places]][:_MOST_COLUMNS]]
    steps = np.nan_to_num(np.abs(np.diff(data.numbers[numbers, :_MOST_ROWS])))
    found = []
    for name in (data.names[i] for i in places[:_MOST_COLUMNS] if data.names[i] != target):
        values = data.column(name)[:_MOST_ROWS]
        ends = values[1:] != values[:-1]
        if 0 < ends.sum() < len(values) / _SHORTEST and ends.sum() < len(pd.unique(values)):
            jumps = steps[:, ends].mean(axis=1) > 2.5 * steps[:, ~ends].mean(axis=1)
            if jumps.sum() >= max(2, len(jumps) / 2):
                found.append((ends.sum(), name))
    return max(found)[1] if found else None


def _serial(
    data: Dataset,
    places: np.ndarray,
    target: str | None,
    rows: np.ndarray,
    key: np.ndarray,
    dated: bool,
    trends: bool,
) -> bool:
    """Say whether the target and a feature, or a good share of all the numbers, are serial.

    Sorting by a column also makes neighbouring rows alike, but no more so than rows a few places
    apart. In a series, the difference grows with the distance. A trend with noise looks sorted,
    and so counts only where `trends` says that the order is a calendar's.
    """
    if len(rows) < max(_FEWEST_ROWS, _SHORTEST * len(pd.unique(key))):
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
    in_sections = key.any() or (one_way & ~moves & (rising + falling > 2)).any()
    codes = data.codes[np.ix_(data.slot[places[~data.numeric[places]][:_MOST_COLUMNS]], rows)]
    runs = np.count_nonzero(np.diff(codes)[:, np.diff(key) == 0], axis=1)
    in_sections |= ((runs > 1) & (runs <= codes.max(axis=1, initial=0))).any()
    if not trends:  # A column that never turns back is what the table was sorted by.
        moves &= ~one_way
    if moves.sum() < 2:
        return False
    names, block = list(np.array(names, object)[moves]), block[moves]

    def spread(distance: int) -> np.ndarray:
        apart = np.abs(block[:, distance:] - block[:, :-distance])
        counts = (apart >= 0) & (key[distance:] == key[:-distance])
        return apart.sum(axis=1, where=counts) / np.count_nonzero(counts, axis=1).clip(1)

    near = spread(1)
    # The margin keeps chance, which is large in a short table, from passing for growth.
    margin = 1.25 + 2 / np.sqrt(len(rows))
    serial = np.mean([spread(distance) for distance in _FAR], axis=0) > margin * near
    if not (trends or serial.any()):
        return False
    length = len(rows) // len(pd.unique(key))
    distant = np.mean([spread(length // part) for part in (2, 3, 5)], axis=0)
    if trends:
        serial |= distant > margin * near
        for season in (season for season in _SEASONS if 3 * season < length):
            serial |= margin * spread(season) < distant
    elif in_sections and not dated:
        serial &= distant > 3 * near
    # Among many columns a few may follow the file, as the places of houses listed by street do.
    drifts = serial & (dated | (distant > 2.5 * near))
    with_target = target in names and drifts[names.index(target)]
    if target and not data.is_numeric(target) and _lingers(data.column(target)[rows]):
        return bool(drifts.any())
    return bool(serial.sum() >= 2 and (with_target or serial.mean() >= (0.25 if dated else 0.6)))


def _lingers(codes: np.ndarray) -> bool:
    """Say whether a category keeps its level far longer than by chance, yet is not sorted."""
    shares = np.bincount(codes + 1) / len(codes)
    changes = np.count_nonzero(np.diff(codes))
    return bool(2 * len(shares) < changes < 0.5 * (1 - shares @ shares) * len(codes))
