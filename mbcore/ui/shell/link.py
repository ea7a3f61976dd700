"""Settings written out as a link, and read back. Nothing here touches Streamlit or a file."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from mbcore.data.knowledge import Knowledge
from mbcore.data.prepare import MOST_LAGS
from mbcore.errors import InputError
from mbcore.methods.registry import METHODS, Option
from mbcore.networks.bundled import NETWORKS
from mbcore.ui.shell.settings import (
    AUTOMATIC,
    BIF,
    OPENING,
    OPTIONS,
    TABLE,
    TYPED,
    File,
    Settings,
    full_name,
)

VERSION = "2"
"""In format 1, a table's rows were always independent cases, and no method was automatic."""
ROWS = (10, 50_000)
SEEDS = (0, 2**31 - 1)
LONGEST = 20_000
"""The most characters that one parameter may hold."""

Query = Mapping[str, Sequence[str]]

_LISTS = ("exclude", "keep", "hidden", "off", "on")
_FOUND_UNASKED = ("groups", "time")
"""The roles that `off` can name. `on=time` is the order of the file."""
_KNOWLEDGE = ("tiers", "forbidden", "required")
_FILES = {"file": ("hash", "file", "cells"), "truth": ("truth", "truth_file", "truth_cells")}
"""The parameters that hold the parts of each `File`."""


def write(settings: Settings, page: str) -> dict[str, list[str]]:
    """Return the query parameters that `read` turns back into these settings."""
    values = vars(settings) | {part: getattr(settings.knowledge, part) for part in _KNOWLEDGE}
    for setting, names in _FILES.items():
        values |= dict(zip(names, values[setting] or File(""), strict=True))
    values["off"] = [role for role in _FOUND_UNASKED if values[role] is False]
    if settings.time is True:
        values["time"] = None
    values["on"] = ["time"] * (settings.time is True)
    always = {"data", "seed", "method", *(["rows"] if settings.data != TABLE else [])}
    single = {
        name: values[name]
        for name in _READERS
        if name in always or (values[name] and name != "rows")
    }
    single |= {_short(name, settings.method): value for name, value in settings.options.items()}
    return (
        {"v": [VERSION]}
        | {name: [_spelt(value)] for name, value in single.items()}
        | {name: list(values[name]) for name in _LISTS if values[name]}
        | {name: [value] for name, value in settings.pages.get(page, {}).items()}
    )


def read(query: Query, page: str) -> tuple[Settings, list[str]]:
    """Return the settings in a link to a page, and what had to be ignored.

    Whatever is stale or mangled falls back to its default. Column names are checked later, once
    there is a table to check them against.
    """
    given = {name: values[-1] for name, values in query.items() if values}
    if not given:
        return OPENING, []
    if (version := given.pop("v", "1")) not in ("1", VERSION):
        return OPENING, ["It was made by another version of this app."]
    values: dict[str, Any] = {}
    options, own, problems = {}, {}, []
    for name, value in given.items():
        try:
            if len(value) > LONGEST:
                raise InputError("Its value is too long.")
            if name in _LISTS:
                values[name] = tuple(dict.fromkeys(query[name]))
            elif name in _READERS:
                values[name] = _READERS[name](value)
            elif full := full_name(name, given.get("method", Settings.method)):
                options[full] = _option(OPTIONS[full], value)
            else:
                own[name] = value
        except InputError as error:
            problems.append(str(error) if name in str(error) else f"{name}: {error}")
    needed = {TABLE: "hash", BIF: "hash", TYPED: "network"}.get(values.get("data", ""))
    if needed and not values.get(needed):
        problems.append(f"It does not say which data it was made for: {needed} is missing.")
        del values["data"]
    try:
        values["knowledge"] = Knowledge(*[values.pop(part, None) for part in _KNOWLEDGE])
    except InputError as error:
        problems.append(str(error))
    settings = _assembled(values, version)
    return replace(settings, options=options, pages={page: own}), problems


def reserved(name: str) -> bool:
    """Say whether a link has its own meaning for a name, so that no page may use it."""
    return name in ("v", *_LISTS, *_READERS) or full_name(name, Settings.method) is not None


def _assembled(values: dict[str, Any], version: str) -> Settings:
    """Make settings of the parameters that apply to their kind of data."""
    data, off = values.get("data"), values.pop("off", ())
    for setting, names in _FILES.items():
        file = File(*(values.pop(name, "") for name in names))
        values[setting] = file if file.hash else None
    if data == TABLE:
        off = _FOUND_UNASKED if version == "1" else off
        values.setdefault("method", Settings.method if version == "1" else AUTOMATIC)
    elif values.get("method") == AUTOMATIC:
        del values["method"]
    applies = {"file": data in (TABLE, BIF), "network": data == TYPED}
    applies |= dict.fromkeys(("reading", "truth"), data == TABLE)
    applies |= dict.fromkeys(("rows", "hidden", "interventions"), data != TABLE)
    if "time" in values.pop("on", ()):
        values["time"] = True
    values = {role: False for role in _FOUND_UNASKED if role in off} | values
    return Settings(**{name: value for name, value in values.items() if applies.get(name, True)})


def _short(name: str, method: str) -> str:
    short = name.rpartition(".")[2]
    return short if name in (short, f"{method}.{short}") else name


def _spelt(value: object) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(value, separators=(",", ":"), default=list, ensure_ascii=False)


def _unspelt(value: str) -> Any:
    try:
        return json.loads(value, parse_constant=str)
    except (ValueError, RecursionError):
        return value


def _require(holds: object, value: Any, remedy: str) -> Any:
    if not holds:
        raise InputError(f"{str(value)[:40]!r} is not {remedy}.")
    return value


def _usable(value: object) -> bool:
    return not isinstance(value, int | float) or abs(value) < 2**53


def _option(option: Option, value: str) -> Any:
    meant = value if value in option.choices else _unspelt(value)
    _require(_usable(meant), value, "a usable number")
    return option.check(meant)


def _whole(value: str, low: int, high: int) -> int:
    holds = re.fullmatch(r"[0-9]{1,10}", value) and low <= int(value) <= high
    return int(_require(holds, value, f"a whole number from {low:,} to {high:,}"))


def _hash(value: str) -> str:
    return _require(re.fullmatch("[0-9a-f]{16}", value), value, "a file's hash")


def _interventions(value: str) -> dict[str, Any]:
    holds = isinstance(states := _unspelt(value), dict) and all(
        _usable(state) and not isinstance(state, list | dict) for state in states.values()
    )
    return _require(holds, states, "a state for each variable")


_READERS: dict[str, Callable[[str], Any]] = {
    "data": lambda v: _require(v in (*NETWORKS, TABLE, BIF, TYPED), v, "a bundled network"),
    **dict.fromkeys(("file", "truth_file", "network"), str),
    **dict.fromkeys(("hash", "cells", "truth", "truth_cells"), _hash),
    "reading": lambda v: _require(isinstance(o := _unspelt(v), dict), o, "a way to read a table"),
    "rows": lambda v: _whole(v, *ROWS),
    "seed": lambda v: _whole(v, *SEEDS),
    "target": str,
    "method": lambda v: _require(v in (*METHODS, AUTOMATIC), v, "a method"),
    **dict.fromkeys(("groups", "time", "event", "environment"), lambda v: v or None),
    "lags": lambda v: _whole(v, 0, MOST_LAGS),
    **dict.fromkeys(
        _KNOWLEDGE, lambda v: _require(isinstance(o := _unspelt(v), list), o, "a list")
    ),
    "interventions": _interventions,
}
