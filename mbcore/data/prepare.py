"""Settles the roles of a table's rows once, for every method: groups, time and censoring."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from mbcore.blas import one_thread
from mbcore.data import groups as grouping
from mbcore.data import seriality
from mbcore.data.dataset import Dataset, in_use
from mbcore.data.groups import Groups
from mbcore.data.repeats import FEWEST_GROUPS, paired
from mbcore.data.roles import Role, Roles
from mbcore.data.seriality import Order
from mbcore.data.series import Timeline, beyond_the_past, without_target
from mbcore.data.survival import read_event
from mbcore.errors import InputError
from mbcore.words import counted, listed

ARGUMENTS = ("groups", "time", "lags", "event")
MOST_LAGS = 100


def prepare(
    data: Dataset,
    target: str | None,
    *,
    groups: Any = None,
    time: str | bool | None = None,
    lags: int | None = None,
    event: str | None = None,
    exclude: Iterable[str] = (),
    keep: Iterable[str] = (),
) -> Dataset:
    """Return the table with its `roles` settled, for the arguments that `select` describes.

    All rows stay, but the target is emptied in those that cannot be used. Columns with a role are
    left out, and a series gains the columns of `Roles.given` and `Roles.lags`. A table that was
    prepared before is returned as it is.
    """
    if data.roles.prepared:
        return data
    lags = _checked(groups, time, lags, event, target)
    if data.sampled and not (lags or event or time) and (groups is None or groups is False):
        return data
    exclude, keep = set(exclude), set(keep)
    named = {"target": target, "groups": groups, "time": time}
    stated: dict[str, Role] = {}
    happened = None
    if event and target:
        data, happened, stated["event"] = _censored(data, target, event)
        named["event"] = stated["event"].column
    taken = _distinct_columns(data, named, keep) | keep
    places = in_use(data)
    if apart := exclude | taken - keep - {target}:
        places = places[[data.names[i] not in apart for i in places]]

    finds_time = time is None and not event
    grouped, order = _arrangement(data, target, groups, time, finds_time, places, taken)
    if lags and (order is None or event):
        raise InputError(
            "lags= needs a series that is not censored. Name its order with time=, or give "
            "time=True for the order of the file."
        )
    if grouped:
        stated["groups"] = grouped.role
    if order:
        stated["time"] = Role(order.column, _time_sentence(order), finds_time)
    parts = {role.column: name for name, role in stated.items() if role.column}
    left_out = {column: f"it gives the {name}" for column, name in parts.items()}
    roles = Roles(
        True, target, grouped and grouped.codes, order and order.time, happened, stated=stated
    )
    data = replace(data, left_out={**data.left_out, **left_out}, roles=roles)
    if order is None or target is None or event:
        return data
    features = [data.names[i] for i in places if data.names[i] not in {target, *parts}]
    return _series(data, target, order, lags, features)


def _checked(groups: Any, time: Any, lags: Any, event: Any, target: str | None) -> int:
    if groups is True:
        raise InputError("groups must name a column. Leave it out to have groups found.")
    if not isinstance(time, str | bool | None):
        raise InputError(f"time must be a column's name, True or False, not {time!r}.")
    if not (isinstance(event, str | None) or event is False):
        raise InputError(f"event must be a column's name, not {event!r}.")
    if event and target is None:
        raise InputError("event= belongs to one target. Use select, and name the censored time.")
    if lags is not None and not (isinstance(lags, Integral) and 0 <= int(lags) <= MOST_LAGS):
        raise InputError(f"lags must be a whole number from 0 to {MOST_LAGS}, not {lags!r}.")
    return int(lags or 0)


def _distinct_columns(data: Dataset, named: dict[str, Any], keep: set[str]) -> set[str]:
    """Check that each named column exists and has one role, and return them."""
    parts = dict.fromkeys(keep, "kept")
    for part, name in named.items():
        if isinstance(name, str):
            data.position(name)
            if name in parts and part != "target":
                raise InputError(f"{name!r} is both {parts[name]} and the {part}. Choose one.")
            parts[name] = f"the {part}"
    return set(parts)


def _censored(data: Dataset, target: str, event: str) -> tuple[Dataset, np.ndarray, Role]:
    name, value, happened = read_event(data, event)
    if not data.is_numeric(target):  # A few whole numbers are read as levels.
        times = data.label_values(target)
        if np.isnan(times).any():
            raise InputError(
                f"With event=, the target must be a time, and {target!r} is not a number."
            )
        i, numeric, slot = data.position(target), data.numeric.copy(), data.slot.copy()
        numeric[i], slot[i] = True, len(data.numbers)
        numbers = np.vstack([data.numbers, np.append(times, np.nan)[data.column(target)]])
        data = replace(data, numeric=numeric, slot=slot, numbers=numbers)
    if target in data.dates or (data.column(target) < 0).any():
        raise InputError(
            f"With event=, the target must be a length of time from 0 up, and {target!r} is not. "
            "Give the time from each case's start to its event or its last visit."
        )
    data = without_target(data, target, data.missing(name))
    known = ~data.missing(target)
    sentence = (
        f"{target} is the time until an event, which {happened[known].sum():,} of {known.sum():,} "
        f"rows saw ({name} = {value}); the others are censored."
    )
    left_out = {column: why for column, why in data.left_out.items() if column != target}
    return replace(data, left_out=left_out), happened, Role(name, sentence)


def _arrangement(
    data: Dataset,
    target: str | None,
    groups: Any,
    time: str | bool | None,
    finds_time: bool,
    places: np.ndarray,
    taken: Collection[str],
) -> tuple[Groups | None, Order | None]:
    """Take the groups and the order that were named, and look for those that were not."""
    grouped, order = None, None
    if isinstance(groups, str):
        grouped = grouping.named_groups(data, groups)
    elif groups is not None and groups is not False:
        grouped = grouping.given_groups(data, groups)

    if time is True:
        order = Order(np.arange(data.n_rows, dtype=float), None)
    elif isinstance(time, str):
        times = seriality.named_time(data, time)
        series = seriality.series_column(data, times, taken) if groups is None else None
        order = Order(times, time, series)
    calendars = [order] if order else seriality.calendars(data, taken)
    if finds_time:
        order = seriality.along_calendar(data, places, target, calendars)

    def by_series() -> Groups | None:
        found = groups is None and order and order.series not in taken and order.series
        return grouping.named_groups(data, found, found=True) if found else None

    if groups is None:
        if not (grouped := by_series()):
            panels = {calendar.series for calendar in calendars if order is None}
            grouped = grouping.identified_groups(data, taken, panels)
        # A slow series repeats its rounded values too, but then no two rows share a time.
        if not grouped and (order is None or len(np.unique(order.time)) < 0.9 * data.n_rows):
            grouped = grouping.repeated_groups(data, places, taken)
    if finds_time and order is None:
        order = seriality.along_file(data, places, target, grouped and grouped.codes)
        grouped = by_series() or grouped
    return grouped, order


def _time_sentence(order: Order) -> str:
    along = f"along {order.column}" if order.column else "in the order of the file"
    return (
        f"The rows are taken as a series {along}, so a feature must tell more than the past does."
    )


def _series(data: Dataset, target: str, order: Order, lags: int, features: list[str]) -> Dataset:
    groups, stated = data.roles.groups, dict(data.roles.stated)
    series = groups
    if groups is not None and paired(groups, pd.factorize(order.time)[0]).max() <= groups.max():
        series = None  # Each group lies at one time, and together they make one series.
    elif groups is None and order.series:
        series = grouping.column_codes(data, order.series)
    line = Timeline(order.time, series)
    if line.length < 1.2:
        raise InputError(
            f"Hardly any row has an earlier one along {order.column}. Name another time, or none."
        )
    with one_thread():
        data, changes = beyond_the_past(data, target, line, lags, features)
    sentence = stated["time"].sentence
    if changes:
        sentence += (
            f" {target} drifts, so {counted(len(changes), 'column')} of that kind "
            f"({listed(changes, 3)}) are judged by their changes."
        )
    stated["time"] = stated["time"]._replace(sentence=sentence)
    roles, left_out = replace(data.roles, stated=stated), dict(data.left_out)
    if series is not None and groups is not None and groups.max() + 1 < FEWEST_GROUPS:
        # A few long series cannot vouch for each other, but each one's past has made its rows as
        # good as independent. What remains is a level of its own for each.
        column = stated["groups"].column
        stated["groups"] = stated["groups"]._replace(
            sentence=f"Each of the {groups.max() + 1} groups{f' of {column}' * bool(column)} is "
            "taken as a series of its own."
        )
        own_level = (column,) if column and not data.is_numeric(column) else ()
        left_out = {name: why for name, why in left_out.items() if name not in own_level}
        roles = replace(roles, groups=None, given=roles.given + own_level)
    return replace(data, roles=roles, left_out=left_out)
