"""Read a Bayesian network in the Bayesian Interchange Format.

pgmpy reads the declarations. The tables are filled here, because pgmpy takes a missing row for
zeros, spreads a lone number over a whole row, and cannot say which row is at fault.
"""

from __future__ import annotations

import re
from collections import Counter
from math import prod
from pathlib import Path

import numpy as np

from mbcore.errors import InputError, unknown
from mbcore.networks.network import Network, Variable, require_acyclic
from mbcore.reading.files import Source, read_text

MAX_BIF_CHARACTERS = 20_000_000
MAX_TABLE_ENTRIES = 5_000_000
ROUNDING = 0.011
"""How far from 1 a row may sum, as 0.33, 0.33, 0.33 does."""

_COMMENT = re.compile(r'("[^"\n]*")|/\*.*?(?:\*/|\Z)|//[^\n]*', re.DOTALL)
_PROPERTY = re.compile(r"(?<=[{;])\s*property\s[^;]*;")
_TABLE = re.compile(r"\bprobability\s*\(([^(){}]*)\)\s*\{([^{}]*)\}")


def is_bif(text: str) -> bool:
    return re.search(r"\bvariable\s[^{\n]*\s*\{\s*(type|property)\s", text) is not None


def read_bif(source: Source) -> Network:
    """Read a BIF file, which may be gzipped."""
    named = source if isinstance(source, str | Path) else getattr(source, "name", "")
    return parse_bif(read_text(source), Path(str(named)).name.split(".")[0] or "Your network")


def parse_bif(text: str, title: str = "Your network") -> Network:
    """Read the text of a BIF file."""
    if len(text) > MAX_BIF_CHARACTERS:
        raise InputError("The BIF file is larger than the limit of 20 MB. Use a smaller network.")
    text = _PROPERTY.sub("", _COMMENT.sub(lambda match: match[1] or "", text))
    if not is_bif(text):
        raise InputError(
            "The file is not BIF: it declares no variable, as in "
            "`variable Rain { type discrete [ 2 ] { no, yes }; }`. Check that it is the right file."
        )
    states = _declared_states(_TABLE.sub("", text))
    variables: dict[str, Variable] = {}
    for family, body in _TABLE.findall(text):
        name, *parents = _family(family, states)
        if name in variables:
            raise InputError(f"{name!r} has two probability tables. Remove one.")
        table = _checked(name, parents, _table(name, parents, body, states), states)
        variables[name] = Variable(states[name], tuple(parents), table)
    if lacking := [name for name in states if name not in variables]:
        raise InputError(
            f"{lacking[0]!r} has no complete probability table. Check that the file is whole."
        )
    network = Network("bif", title, {name: variables[name] for name in states})
    require_acyclic(network.graph)
    return network


def _declared_states(declarations: str) -> dict[str, tuple[str, ...]]:
    from pgmpy.readwrite import BIFReader

    # The reader ends a block at a closing brace with a line end straight after it.
    blocks = re.sub(r"\}(?!\s*;)", "}\n", re.sub(r"\}\s+;", "};", declarations))
    try:
        reader = BIFReader(string=re.sub(r"\A\s*network\s[^{}]*\{[^{}]*\}", "", blocks) + "\n")
    except (AttributeError, IndexError, KeyError, ValueError):
        reader = None
    if reader is None or not reader.variable_names:
        raise InputError(
            "A block of the BIF file is malformed or cut short. Each variable needs "
            "`type discrete [ n ] { its, states };`, and each block its closing brace."
        )
    if len(reader.variable_names) > len(reader.variable_states):
        [(name, _)] = Counter(reader.variable_names).most_common(1)
        raise InputError(f"The variable {name!r} is declared twice. Remove one.")
    stated = dict(re.findall(r'variable\s+"?([^{"]*?)"?\s*\{[^\[]*\[\s*(\d{1,9})', declarations))
    for name, states in reader.variable_states.items():
        if int(stated.get(name, len(states))) != len(states):
            raise InputError(
                f"{name!r} is declared with {stated[name]} states but lists {len(states)}. "
                "Make them agree."
            )
        if not 0 < len(states) == len(set(states)) <= np.iinfo(np.int16).max:
            raise InputError(f"{name!r} has no states, too many, or one twice. List each once.")
    return {name: tuple(states) for name, states in reader.variable_states.items()}


def _words(text: str) -> list[str]:
    """Split at commas, or at spaces if there are none."""
    text = text.replace('"', " ")
    return [word.strip() for word in text.split(",")] if "," in text else text.split()


def _family(text: str, states: dict[str, tuple[str, ...]]) -> list[str]:
    bare = text.replace('"', " ").strip()
    written = [bare] if bare in states else _words(text.replace("|", ",")) or [""]
    folded = {name.casefold(): name for name in states} if set(written) - states.keys() else {}
    names = [name if name in states else folded.get(name.casefold(), name) for name in written]
    for name in names:
        if name not in states:
            raise unknown("variable", name, states)
    if len(set(names)) < len(names):
        raise InputError(f"The table of {names[0]!r} names a variable twice. Name each once.")
    return names


def _table(
    name: str, parents: list[str], body: str, states: dict[str, tuple[str, ...]]
) -> np.ndarray:
    """Fill a table from its rows, in any order, leaving NaN where one is absent."""
    shape = tuple(len(states[x]) for x in (*parents, name))
    if prod(shape) > MAX_TABLE_ENTRIES or len(shape) > 30:
        raise InputError(
            f"The table of {name!r} is past the limit of {MAX_TABLE_ENTRIES:,} entries. "
            "Give it fewer parents."
        )
    table, given = np.full(shape, np.nan), set()
    for entry in filter(None, map(str.strip, body.split(";"))):
        if row := re.fullmatch(r"\((.*)\)([^()]*)", entry, re.DOTALL):
            place = _row_place(name, parents, row[1], states)
            if place in given:
                raise InputError(f"The table of {name!r} has the row ({row[1]}) twice. Remove one.")
            given.add(place)
            table[place] = _probabilities(name, row[2], shape[-1])
        elif entry.startswith("table"):
            flat = _probabilities(name, entry.removeprefix("table"), table.size)
            table[...] = np.moveaxis(flat.reshape(shape[-1], *shape[:-1]), 0, -1)
        else:
            default = _probabilities(name, entry.removeprefix("default"), shape[-1])
            table[np.isnan(table[..., 0])] = default
    return table


def _row_place(
    name: str, parents: list[str], text: str, states: dict[str, tuple[str, ...]]
) -> tuple[int, ...]:
    given = [text.strip('" \t\n')] if len(parents) == 1 else _words(text)
    if len(given) != len(parents):
        raise InputError(
            f"The row ({text}) of {name!r} names {len(given)} states for {len(parents)} parents. "
            "Give one state of each."
        )
    for parent, state in zip(parents, given, strict=True):
        if state not in states[parent]:
            raise unknown(f"state of {parent} called", state, states[parent])
    return tuple(states[p].index(state) for p, state in zip(parents, given, strict=True))


def _probabilities(name: str, text: str, count: int) -> np.ndarray:
    try:
        values = np.array(text.replace(",", " ").split(), dtype=float)
    except ValueError:
        values = np.array([])
    if len(values) != count or not ((values >= 0) & (values <= 1 + ROUNDING)).all():
        raise InputError(
            f"The table of {name!r} has {text.strip()[:60]!r}. "
            f"Give {count} probabilities from 0 to 1 there, and end them with a semicolon."
        )
    return values


def _checked(
    name: str, parents: list[str], table: np.ndarray, states: dict[str, tuple[str, ...]]
) -> np.ndarray:
    sums = table.sum(axis=-1, keepdims=True)
    for place in np.argwhere(~(abs(sums - 1) <= ROUNDING))[:1]:
        given = ", ".join(f"{p} = {states[p][k]}" for p, k in zip(parents, place, strict=False))
        row = f"The probabilities of {name!r}" + (f" given {given}" if parents else "")
        if np.isnan(total := sums[tuple(place)]):
            raise InputError(f"{row} are missing. Add that row to its table.")
        raise InputError(f"{row} sum to {total:.4g}. Make them sum to 1.")
    return table / sums
