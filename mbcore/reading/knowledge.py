"""Knowledge in Tetrad's text format, and attaching knowledge to a table."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import product
from typing import Any

from mbcore.data.dataset import Dataset
from mbcore.data.knowledge import Edge, Knowledge
from mbcore.errors import InputError, unknown
from mbcore.reading.files import Source, read_text

MAX_EDGES = 250_000

_SECTIONS = ("addtemporal", "forbiddirect", "requiredirect", "forbiddengroup", "requiredgroup")
_TIER = re.compile(r"(\d{1,6})([*-]{0,2})(?:\s+(.*))?")
_WORD = re.compile(r'"((?:[^"]|"")*)"|([^\s,]+)')

Line = tuple[int, str]


def with_knowledge(
    data: Dataset,
    knowledge: Knowledge | Source | None = None,
    tiers: Any = None,
    forbidden: Any = None,
    required: Any = None,
) -> Dataset:
    """Attach knowledge or a file of it, and any further parts, in place of the table's own."""
    if all(part is None for part in (knowledge, tiers, forbidden, required)):
        return data
    known = Knowledge(tiers, forbidden, required)
    if knowledge is not None:
        if not isinstance(knowledge, Knowledge):
            knowledge = read_knowledge(knowledge, data.names)
        if known.tiers and knowledge.tiers and known.tiers != knowledge.tiers:
            raise InputError(
                "There are tiers in the knowledge, and others beside it. Give one set."
            )
        known = Knowledge(
            known.tiers or knowledge.tiers,
            known.forbidden + knowledge.forbidden,
            known.required + knowledge.required,
        )
    for name in known.names:
        data.position(name)
    return replace(data, knowledge=known)


def read_knowledge(source: Source, names: Sequence[str] | None = None) -> Knowledge:
    """Read tiers, and forbidden and required edges, from a file in Tetrad's knowledge format.

    Args:
        source: After `addtemporal`, each line is a tier's number and its columns. `1*` also forbids
            edges within the tier, and `1-` those that skip the next. After `forbiddirect` or
            `requiredirect`, each line is a cause and its effect. A name with spaces goes in double
            quotes.
        names: The table's columns. Names are then checked, `*` in a name matches any text, and a
            full stop or underscore may stand for a space.

    Returns:
        A `Knowledge`.

    Example:
        >>> import io
        >>> read_knowledge(io.BytesIO(b"/knowledge\\naddtemporal\\n1 age sex\\n2 dose")).tiers
        (('age', 'sex'), ('dose',))
    """
    sections = _sections(read_text(source))
    columns = _Columns(names)
    tiers, forbidden = _tiers(sections["addtemporal"], columns)
    forbidden += _direct(sections["forbiddirect"], columns)
    forbidden += _groups(sections["forbiddengroup"], columns)
    required = _direct(sections["requiredirect"], columns)
    required += _groups(sections["requiredgroup"], columns)
    return Knowledge(tiers, forbidden, required)


def knowledge_text(knowledge: Knowledge) -> str:
    """Write knowledge in Tetrad's format."""

    def line(names: Sequence[str]) -> str:
        quoted = ('"' + name.replace('"', '""') + '"' for name in names)
        plain = (re.fullmatch(r"\w[\w.-]*", name) for name in names)
        return " ".join(n if ok else q for n, ok, q in zip(names, plain, quoted, strict=True))

    tiers = [f"{i} {line(tier)}" for i, tier in enumerate(knowledge.tiers, start=1)]
    forbidden, required = map(line, knowledge.forbidden), map(line, knowledge.required)
    lines = ["addtemporal", *tiers, "", "forbiddirect", *forbidden, "", "requiredirect", *required]
    return "\n".join(["/knowledge", *lines, ""])


class _Columns:
    """Turns the words of a line into columns, and pairs of columns into edges."""

    def __init__(self, names: Sequence[str] | None) -> None:
        self.names = names
        self.spelt = {name.replace(" ", gap): name for gap in "._ " for name in names or ()}
        self.n_edges = 0

    def words(self, line: Line) -> list[list[str]]:
        found = _WORD.findall(line[1])
        return [
            self._matching(line[0], bare or quoted.replace('""', '"')) for quoted, bare in found
        ]

    def all(self, line: Line) -> list[str]:
        return [name for names in self.words(line) for name in names]

    def edges(self, causes: Sequence[str], effects: Sequence[str]) -> list[Edge]:
        self.n_edges += len(causes) * len(effects)
        if self.n_edges > MAX_EDGES:
            raise InputError(
                f"The knowledge names more than the limit of {MAX_EDGES:,} edges. Use plain tiers."
            )
        return [(a, b) for a, b in product(causes, effects) if a != b]

    def _matching(self, number: int, word: str) -> list[str]:
        if self.names is None or word in self.spelt:
            return [self.spelt.get(word, word)]
        pattern = re.sub(r"[?\[]", r"[\g<0>]", word)
        if found := [name for name in self.names if fnmatchcase(name, pattern)]:
            return found
        raise InputError(f"Line {number} of the knowledge: {unknown('column', word, self.names)}")


def _sections(text: str) -> dict[str, list[Line]]:
    sections: dict[str, list[Line]] = {name: [] for name in _SECTIONS}
    current = None
    for number, line in enumerate(map(str.strip, text.splitlines()), start=1):
        if line.casefold() in sections:
            current = sections[line.casefold()]
        elif line and line.casefold() != "/knowledge" and not line.startswith(("//", "#")):
            if current is None:
                raise _junk(
                    (number, line), "Begin with addtemporal, forbiddirect or requiredirect."
                )
            current.append((number, line))
    return sections


def _tiers(lines: list[Line], columns: _Columns) -> tuple[list[list[str]], list[Edge]]:
    """Return the tiers, and the edges that the signs after their numbers forbid."""
    members: dict[int, list[str]] = {}
    signs: dict[int, str] = {}
    for number, line in lines:
        if not (found := _TIER.fullmatch(line)):
            raise _junk((number, line), "Write a tier as its number and its columns: 1 age sex.")
        members.setdefault(int(found[1]), []).extend(columns.all((number, found[3] or "")))
        signs[int(found[1])] = found[2]
    tiers, forbidden = [members[k] for k in sorted(members)], []
    for i, k in enumerate(sorted(members)):
        if "*" in signs[k]:
            forbidden += columns.edges(tiers[i], tiers[i])
        if "-" in signs[k]:
            forbidden += columns.edges(tiers[i], [name for t in tiers[i + 2 :] for name in t])
    return tiers, forbidden


def _direct(lines: list[Line], columns: _Columns) -> list[Edge]:
    edges = []
    for line in lines:
        if len(ends := columns.words(line)) != 2:
            raise _junk(line, "Write a cause and then its effect, with a space between them.")
        edges += columns.edges(*ends)
    return edges


def _groups(lines: list[Line], columns: _Columns) -> list[Edge]:
    if len(lines) % 2:
        raise _junk(lines[-1], "A group is a line of causes and then a line of effects.")
    pairs = zip(lines[::2], lines[1::2], strict=True)
    return [edge for a, b in pairs for edge in columns.edges(columns.all(a), columns.all(b))]


def _junk(line: Line, remedy: str) -> InputError:
    return InputError(f"Cannot read line {line[0]} of the knowledge, {line[1][:60]!r}. {remedy}")
