"""The user's settings, and their form in a link. Nothing here touches Streamlit or a file."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from mbcore.errors import InputError
from mbcore.methods.registry import COMMON, METHODS, Option
from mbcore.networks.bundled import NETWORKS

VERSION = "1"
TABLE, BIF, TYPED = "table", "bif", "typed"
ROWS = (10, 50_000)
SEEDS = (0, 2**31 - 1)
LONGEST = 20_000
"""The most characters that one parameter may hold."""

Query = Mapping[str, Sequence[str]]

OPTIONS: dict[str, Option] = {option.name: option for option in COMMON if option.name != "seed"} | {
    f"{method.name}.{option.name}": option
    for method in METHODS.values()
    for option in method.options
    if option.name != "seed"
}
"""Every option by its full name, since two methods may mean different things by one word."""


def full_name(name: str, method: str) -> str | None:
    """Say which option a name means: a common one, this method's, or else the first that has it."""
    meanings = (name, *(f"{owner}.{name}" for owner in (method, *METHODS)))
    return next((meaning for meaning in meanings if meaning in OPTIONS), None)


@dataclass(frozen=True)
class Settings:
    """Everything that follows the user from page to page."""

    data: str = "lucas"
    """A bundled network, or `TABLE`, `BIF` or `TYPED`; never a path."""
    hash: str = ""
    """The start of an uploaded file's SHA-256."""
    reading: Mapping[str, Any] = field(default_factory=dict)
    """The overrides with which an uploaded table is read."""
    network: str = ""
    """The text of a typed network."""
    rows: int = 1000
    seed: int = 0
    target: str = ""
    """Empty for the data's own."""
    method: str = "dcmb"
    options: Mapping[str, Any] = field(default_factory=dict)
    """Those that the user has set, for any method, by full name."""
    exclude: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()


OPENING = Settings(seed=4)
"""With no link: a sample on which IdenCPC loses Fatigue, and OR recovers it at the default k."""


def write(settings: Settings) -> dict[str, list[str]]:
    """Return the query parameters that `read` turns back into these settings."""
    query: dict[str, Any] = {"v": VERSION, "data": settings.data}
    if settings.data in (TABLE, BIF):
        query["hash"] = settings.hash
    if settings.data == TABLE and settings.reading:
        query["reading"] = json.dumps(settings.reading, separators=(",", ":"), default=list)
    if settings.data == TYPED:
        query["network"] = settings.network
    if settings.data != TABLE:
        query["rows"] = settings.rows
    query |= {"seed": settings.seed, "target": settings.target, "method": settings.method}
    single = {name: [str(value)] for name, value in query.items() if value != ""}
    options = {_short(n, settings.method): [_spelt(v)] for n, v in settings.options.items()}
    lists = {"exclude": list(settings.exclude), "keep": list(settings.keep)}
    return single | options | {name: names for name, names in lists.items() if names}


def _short(name: str, method: str) -> str:
    short = name.rpartition(".")[2]
    return short if name in (short, f"{method}.{short}") else name


def _spelt(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def read(query: Query) -> tuple[Settings, dict[str, str], list[str]]:
    """Return a link's settings, its page's own parameters, and what had to be ignored.

    Whatever is stale or mangled falls back to its default. Column names are checked later, once
    there is a table to check them against.
    """
    given = {name: values[-1] for name, values in query.items() if values}
    if not given:
        return OPENING, {}, []
    if given.pop("v", VERSION) != VERSION:
        return OPENING, {}, ["It was made by another version of this app."]
    fields: dict[str, Any] = {}
    options, own, problems = {}, {}, []
    for name, value in given.items():
        try:
            if len(value) > LONGEST:
                raise InputError("Its value is too long.")
            if name in ("exclude", "keep"):
                fields[name] = tuple(dict.fromkeys(query[name]))
            elif name in _READERS:
                fields[name] = _READERS[name](value)
            elif full := full_name(name, given.get("method", Settings.method)):
                options[full] = _option(OPTIONS[full], value)
            else:
                own[name] = value
        except InputError as error:
            problems.append(str(error) if name in str(error) else f"{name}: {error}")
    settings = Settings(**fields, options=options)
    needed = {TABLE: "hash", BIF: "hash", TYPED: "network"}.get(settings.data)
    if needed and not fields.get(needed):
        problems.append(f"It does not say which data it was made for: {needed} is missing.")
        settings = replace(settings, data=Settings.data)
    return settings, own, problems


def _option(option: Option, value: str) -> Any:
    meant = value if value in option.choices else _unspelt(value)
    _require(not isinstance(meant, int | float) or abs(meant) < 2**53, value, "a usable number")
    return option.check(meant)


def _unspelt(value: str) -> Any:
    try:
        return json.loads(value, parse_constant=str)
    except (ValueError, RecursionError):
        return value


def _require(holds: object, value: Any, remedy: str) -> Any:
    if not holds:
        raise InputError(f"{str(value)[:40]!r} is not {remedy}.")
    return value


def _whole(value: str, low: int, high: int) -> int:
    holds = re.fullmatch(r"[0-9]{1,10}", value) and low <= int(value) <= high
    return int(_require(holds, value, f"a whole number from {low:,} to {high:,}"))


_READERS = {
    "data": lambda v: _require(v in (*NETWORKS, TABLE, BIF, TYPED), v, "a bundled network"),
    "hash": lambda v: _require(re.fullmatch("[0-9a-f]{16}", v), v, "a file's hash"),
    "reading": lambda v: _require(isinstance(o := _unspelt(v), dict), o, "a way to read a table"),
    "network": str,
    "rows": lambda v: _whole(v, *ROWS),
    "seed": lambda v: _whole(v, *SEEDS),
    "target": str,
    "method": lambda v: _require(v in METHODS, v, "a method"),
}
