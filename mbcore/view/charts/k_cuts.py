"""A ranked list with its cut: who is re-checked, who is next, and what each re-check changes."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from mbcore.words import listed

if TYPE_CHECKING:
    from mbcore.methods.k_grid import Cell, KGrid

RULES = ("OR", "AND")
_MARKS = ("recovered", "removed")
_EMPTY = (
    "No discard is in doubt: none was dependent on its own. So k_or changes nothing.",
    "There is no member to re-check, so k_and changes nothing.",
)
_ROOM = 120
"""About how many letters' worth of names a list shows."""


class Recheck(NamedTuple):
    rank: int
    """From 1."""
    name: str
    succeeds: bool
    """Whether OR recovers it, or AND removes it."""
    effect: str
    """What making this re-check does to the blanket, with the other k as it is."""


def rechecks(grid: KGrid, cell: Cell, axis: int, count: int) -> list[Recheck]:
    """Describe the first `count` re-checks of one rule."""
    names, found = grid.ci.encoding.names, []
    for rank, x in enumerate(grid.ranks[axis][:count], 1):
        cells = [(n, cell[1]) if axis == 0 else (cell[0], n) for n in (rank - 1, rank)]
        succeeds, effect = grid.latest(axis, rank) == rank, ""
        if succeeds or grid.correct_neighbours:
            effect = changes(*([names[y] for y in grid.selection(c).members] for c in cells))
        if not effect and succeeds:
            effect = ("makes it a neighbour, not a spouse", "leaves it in, as a spouse")[axis]
        found.append(Recheck(rank, names[x], succeeds, effect or "changes nothing"))
    return found


def changes(before: Collection[str], after: Collection[str]) -> str:
    """Say what a blanket gains and loses, or nothing if it is the same."""
    gained, lost = [n for n in after if n not in before], [n for n in before if n not in after]
    parts = (("adds", gained), ("drops", lost))
    return " and ".join(f"{verb} {listed(names, 3)}" for verb, names in parts if names)


def strip(known: Sequence[Recheck], axis: int, cut: int, length: int) -> str:
    """Return the list as HTML. It has `length` entries, of which the first are `known`."""
    if not length:
        return f'<div class="mb-cuts"><p>{_EMPTY[axis]}</p></div>'
    parts, last = [], 0
    bar = f'<i class="mb-cut" title="{RULES[axis]} re-checks everything before this line"></i>'
    for entry in _worth_showing(known, cut):
        parts += [_gap(entry.rank - last - 1), bar * (entry.rank == cut + 1)]
        parts.append(_chip(entry, axis, entry.rank <= cut))
        last = entry.rank
    parts += [bar * (last <= cut), _gap(length - last)]
    sentence = escape(_outlook(known, cut, length))
    return f'<div class="mb-cuts"><div>{"".join(parts)}</div><p>{sentence}</p></div>'


def _worth_showing(known: Sequence[Recheck], cut: int) -> list[Recheck]:
    """Pick the two entries at the cut, those that succeed, then the nearest, while they fit."""

    def urgency(entry: Recheck) -> tuple[bool, bool, float]:
        distance = abs(entry.rank - cut - 0.5)
        return distance > 1, not entry.succeeds, distance

    shown, room = [], _ROOM
    for entry in sorted(known, key=urgency):
        room -= min(len(entry.name), 20) + (9 if entry.succeeds else 4)
        if room < 0:
            break
        shown.append(entry)
    return sorted(shown)


def _gap(count: int) -> str:
    return f"<small>{count:,} more</small>" if count else ""


def _chip(entry: Recheck, axis: int, made: bool) -> str:
    member = "neighbour" if entry.succeeds == (axis == 0) else "other"
    marks = f"{member} {_MARKS[axis] * entry.succeeds} {'made' if made else 'waiting'}"
    title = escape(f"{entry.rank}. Re-checking {entry.name} {entry.effect}.")
    return f'<span class="mb-node {marks}" title="{title}"><span>{escape(entry.name)}</span></span>'


def _outlook(known: Sequence[Recheck], cut: int, length: int) -> str:
    if cut >= length:
        return "The whole list is re-checked."
    if not (ahead := known[cut:]):
        return "The rest of the list has not been tried."
    sentence = f"Next is {ahead[0].name}: its re-check {ahead[0].effect}."
    if ahead[0].succeeds or length == cut + 1:
        return sentence
    if later := next((entry for entry in ahead if entry.succeeds), None):
        return f"{sentence} That of {later.name}, number {later.rank:,}, {later.effect}."
    if len(known) == length:
        return f"{sentence} No later re-check succeeds."
    return f"{sentence} None succeeds up to number {len(known):,}."
