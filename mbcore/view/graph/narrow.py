"""The same picture for a phone: rows keep their order, and one that is too wide is staggered."""

from __future__ import annotations

from itertools import groupby

from mbcore.view.graph import layout
from mbcore.view.graph.layers import spaced

WIDTH = 350
_GAP, _ROW, _STAGGER = 14, 66, 42
_MOST = 40
"""A larger picture cannot be read on a phone without zooming, whatever its shape."""


def narrowed(positions: layout.Positions) -> layout.Positions:
    """Return positions that fit a phone at full size, or the same if there are too many."""
    if not 0 < len(positions) <= _MOST:
        return positions
    xs = [x for x, _ in positions.values()]
    middle, shrink = (min(xs) + max(xs)) / 2, min(1, 0.75 * WIDTH / (max(xs) - min(xs) or 1))
    placed: layout.Positions = {}
    y = 0.0
    in_order = sorted(positions, key=lambda name: positions[name][::-1])
    for _, row in groupby(in_order, lambda name: positions[name][1]):
        for names in _staggered(list(row)):
            wanted = [(positions[name][0] - middle) * shrink for name in names]
            across = spaced(wanted, list(map(_room, names)), WIDTH / 2)
            placed |= {name: (round(x, 1), y) for name, x in zip(names, across, strict=True)}
            y += _STAGGER
        y += _ROW - _STAGGER
    return {name: placed[name] for name in positions}


def _room(name: str) -> float:
    return layout.width(name) + _GAP


def _staggered(names: list[str]) -> list[list[str]]:
    """Deal a row out to the fewest lines that hold it."""
    deals = ([names[i::count] for i in range(count)] for count in range(1, len(names) + 1))
    return next(deal for deal in deals if all(sum(map(_room, line)) <= WIDTH for line in deal))
