"""Parse the Bayesian Interchange Format (Cozman, version 0.15), in one pass, by its grammar.

    file        = { network | variable | probability }
    network     = "network" name "{" { property } "}"
    variable    = "variable" name "{" { property | type } "}"
    type        = "type" "discrete" "[" count "]" "{" names "}" ";"
    probability = "probability" "(" names [ "|" names ] ")" "{" { property | entry } "}"
    entry       = ( "(" names ")" | "table" | "default" ) numbers ";"

pgmpy's reader is not used: it splits quoted states, and takes a missing row for zeros.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mbcore.errors import InputError, unknown
from mbcore.networks.declared import (
    ROUNDING,
    Family,
    States,
    assembled,
    declared_states,
    table_shape,
)
from mbcore.networks.network import Network

_COMMENT = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
_SPACE = rf"(?:\s++|{_COMMENT})*+"
_WORD = r'(?:[^\s,;{}()|"/]++|/(?![/*])|(?<=\w)\([^\s(),]*\))++'
_NEXT_ITEM = rf"{_SPACE}(?:(?:property|type|table|default)\b|[(}}]|\Z)"


def _token(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"{_SPACE}(?:{pattern})", re.DOTALL | re.IGNORECASE)


_BLOCK = _token(r"(network|variable|probability)\b")
_NAME = _token(rf'"([^"\n]*)"|({_WORD})|(,)')
_PROPERTY = _token(rf'property\b(?:"[^"\n]*"|[^;]|;(?!{_NEXT_ITEM}))*+;')
_TYPE = _token(rf"type\s{_SPACE}discrete{_SPACE}\[\s*(\d{{1,9}})\s*\]")
_ENTRY = _token(r"(table|default)\b|\(")
_NUMBERS = _token(rf"((?:[^;{{}}()/]++|{_COMMENT})*+);?")
_MARKS = {mark: _token(re.escape(mark)) for mark in "{}();|"}
_END = _token(r"\Z")


class _Names(NamedTuple):
    """A list has commas or else spaces between its names, so `a b` may be one name or two."""

    apart: list[str]
    together: str


class _Entry(NamedTuple):
    place: _Names | str
    numbers: str


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0

    def take(self, token: re.Pattern[str]) -> re.Match[str] | None:
        if match := token.match(self.text, self.at):
            self.at = match.end()
        return match

    def need(self, token: re.Pattern[str] | str, wanted: str = "") -> re.Match[str]:
        if match := self.take(_MARKS[token] if isinstance(token, str) else token):
            return match
        wanted = wanted or f"`{token}`"
        if self.take(_END):
            raise InputError(f"The BIF file is cut short: it ends where {wanted} should come.")
        self.take(_token(""))
        line = self.text.count("\n", 0, self.at) + 1
        found = self.text[self.at : self.at + 30].partition("\n")[0]
        raise InputError(f"Line {line} of the BIF file has {found!r} where {wanted} should come.")

    def names(self) -> _Names:
        groups: list[list[str]] = [[]]
        while name := self.take(_NAME):
            if name[3]:
                groups.append([])
            else:
                groups[-1].append(name[2] or name[1])
        joined = [" ".join(words) for words in groups if words]
        return _Names(joined if len(groups) > 1 else groups[0], ", ".join(joined))

    def items(self) -> Iterator[None]:
        """Go through a block in braces, pausing before all that is not a property."""
        self.need("{")
        while not self.take(_MARKS["}"]):
            if not (self.take(_PROPERTY) or self.take(_MARKS[";"])):
                yield


def is_bif(text: str) -> bool:
    start = _BLOCK.match(text)
    return bool(start and re.match(r"[^{;]*\{", text[start.end() : start.end() + 1000]))


def parse_bif(text: str, title: str) -> Network:
    """Read the text of a BIF file."""
    scanner, declarations, blocks = _Scanner(text), [], []
    while not scanner.take(_END):
        kind = scanner.need(_BLOCK, "`variable` or `probability`")[1].lower()
        if kind == "variable":
            declarations.append(_variable(scanner))
        elif kind == "probability":
            blocks.append(_probability(scanner))
        else:
            scanner.names()
            for _ in scanner.items():
                scanner.need("}")
        scanner.take(_MARKS[";"])
    states = declared_states(declarations)
    return assembled(title, states, (_family(*block, states) for block in blocks))


def _variable(scanner: _Scanner) -> tuple[str, list[str]]:
    name, states = scanner.names().together, []
    for _ in scanner.items():
        count = int(scanner.need(_TYPE, "`type discrete [ n ] { its, states };`")[1])
        scanner.need("{")
        states = scanner.names().apart
        scanner.need("}")
        if len(states) != count:
            raise InputError(
                f"{name!r} is declared with {count} states but lists {len(states)}. "
                "Make them agree."
            )
    return name, states


def _probability(scanner: _Scanner) -> tuple[list[_Names], list[_Entry]]:
    scanner.need("(")
    family, entries = [scanner.names()], []
    if scanner.take(_MARKS["|"]):
        family.append(scanner.names())
    scanner.need(")")
    for _ in scanner.items():
        place: _Names | str = (scanner.need(_ENTRY, "a row, `table` or `}`")[1] or "").lower()
        if not place:
            place = scanner.names()
            scanner.need(")")
        entries.append(_Entry(place, scanner.need(_NUMBERS)[1]))
    return family, entries


def _family(family: list[_Names], entries: list[_Entry], states: States) -> Family:
    """Fill a table from its rows, in any order, leaving NaN where one is absent."""
    written = [x for n in family for x in ([n.together] if n.together in states else n.apart)]
    folded = {name.casefold(): name for name in states} if set(written) - states.keys() else {}
    name, *parents = [x if x in states else folded.get(x.casefold(), x) for x in written or [""]]
    shape = table_shape(name, parents, states)
    table, given = np.full(shape, np.nan), set()
    for place, numbers in entries:
        if isinstance(place, _Names):
            row = _row(name, parents, place, states)
            if row in given:
                raise InputError(
                    f"The table of {name!r} has the row ({place.together}) twice. Remove one."
                )
            given.add(row)
            table[row] = _probabilities(name, numbers, shape[-1])
        elif place == "table":
            flat = _probabilities(name, numbers, table.size)
            table[...] = np.moveaxis(flat.reshape(shape[-1], *shape[:-1]), 0, -1)
        else:
            table[np.isnan(table[..., 0])] = _probabilities(name, numbers, shape[-1])
    return name, parents, table


def _row(name: str, parents: list[str], place: _Names, states: States) -> tuple[int, ...]:
    given = [place.together] if len(parents) == 1 else place.apart
    if len(given) != len(parents):
        raise InputError(
            f"The row ({place.together}) of {name!r} names {len(given)} states for "
            f"{len(parents)} parents. Give one state of each."
        )
    for parent, state in zip(parents, given, strict=True):
        if state not in states[parent]:
            raise unknown(f"state of {parent} called", state, states[parent])
    return tuple(states[p].index(state) for p, state in zip(parents, given, strict=True))


def _probabilities(name: str, text: str, count: int) -> np.ndarray:
    try:
        values = np.array(re.sub(f"{_COMMENT}|,", " ", text, flags=re.DOTALL).split(), dtype=float)
    except ValueError:
        values = np.array([])
    if len(values) != count or not ((values >= 0) & (values <= 1 + ROUNDING)).all():
        raise InputError(
            f"The table of {name!r} has {text.strip()[:60]!r}. "
            f"Give {count} probabilities from 0 to 1 there, and end them with a semicolon."
        )
    return values
