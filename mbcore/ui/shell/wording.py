"""Settings in words, for wherever they change a result and their controls are out of sight."""

from collections.abc import Iterable, Mapping
from typing import Any

from mbcore.independence.registry import is_oracle
from mbcore.methods.registry import Option
from mbcore.ui.shell import text
from mbcore.ui.shell.controls import label_of
from mbcore.ui.shell.settings import Settings
from mbcore.words import counted

_NAMES = {"alpha": "α", "k_or": "k_or", "k_and": "k_and"}
_UNNAMED = {"groups": "rows that repeat", "time": "the order of the file"}


def options(specs: Iterable[Option], values: Mapping[str, Any]) -> str:
    """List the options that differ from their defaults. The oracle has a switch of its own."""
    return ", ".join(
        f"{_NAMES.get(spec.name) or label_of(spec).lower()} = {_value(spec, value)}"
        for spec in specs
        if (value := values[spec.name]) != spec.default
        and not (spec.name == "test" and is_oracle(value))
    )


def _value(spec: Option, value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return (
        f"{value:.4g}" if isinstance(value, float) else str(spec.none if value is None else value)
    )


def uses(now: Settings, found: Mapping[str, str | None]) -> list[str]:
    """List, in Markdown, what the visitor has said about the columns, and what was found."""
    lines = [f"Hidden: {text.names(now.hidden, 4)}"] if now.hidden else []
    words = {False: "none", True: _UNNAMED["time"]}
    roles = [
        f"{role.capitalize()}: {words[value] if isinstance(value, bool) else text.name(value)}"
        for role, value in now.roles.items()
    ]
    roles += [
        f"{role.capitalize()}: {text.name(column) if column else _UNNAMED[role]}, found unasked"
        for role, column in found.items()
    ]
    known = now.knowledge
    parts = {
        "tier": known.tiers,
        "forbidden edge": known.forbidden,
        "required edge": known.required,
    }
    counts = ", ".join(counted(len(part), noun) for noun, part in parts.items() if part)
    return [*lines, *filter(None, [". ".join(roles), counts and f"Known beforehand: {counts}"])]
