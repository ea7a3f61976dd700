"""Where nodes stand. Positions are centres, in pixels at full size, with y growing downwards."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from mbcore.data.dataset import natural_key
from mbcore.networks.truth import hidden, true_blanket
from mbcore.view.graph.layers import arrange

if TYPE_CHECKING:
    import networkx as nx

_Point = tuple[float, float]
Positions = dict[str, _Point]
_Boxes = tuple[tuple[float, float, int], ...]
"""The centre and the width of each."""

HEIGHT = 28
ROW = 66
GAP = 16
WIDEST = 190
IN_VIEW = 14
"""How many variables a picture holds before it is cut to the target's surroundings."""

_LETTERS = {
    **dict.fromkeys("iljI.,:;'|!", 4.0),
    **dict.fromkeys("tfr()[]- ", 5.0),
    **dict.fromkeys("mwMW@%", 11.8),
}


@lru_cache(maxsize=4096)
def width(name: str) -> int:
    """Return the width of a node's box. A longer name is cut short, so boxes never grow."""
    return int(min(WIDEST, max(40, 19 + sum(map(_letter, name)))))


def _letter(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 14.5
    return _LETTERS.get(letter, 8.7 if letter.isupper() else 7.4)


def surroundings(graph: nx.DiGraph, target: str, reach: int = 0) -> list[str]:
    """Return the variables worth drawing around a target, nearest first.

    Reach 0 is the blanket, and whole rings beyond it while they fit one picture. Each further
    step adds the next ring; the last adds whatever is not connected to the target.
    """
    views = widenings(graph, target)
    return views[min(reach, len(views) - 1)]


def widenings(graph: nx.DiGraph, target: str) -> list[list[str]]:
    """Return `surroundings` for every reach."""
    if len(graph) <= IN_VIEW:
        return [[target, *sorted(set(graph) - {target}, key=natural_key)]]
    near = {target, *true_blanket(graph, target)}
    near |= {name for name in hidden(graph) if not near.isdisjoint(graph.succ[name])}
    views = [[target, *sorted(near - {target}, key=natural_key)]]
    while len(views[-1]) < len(graph):
        ring = _ring(graph, views[-1]) or set(graph) - set(views[-1])
        wider = [*views[-1], *sorted(ring, key=natural_key)]
        views = [wider] if len(wider) <= IN_VIEW else [*views, wider]
    return views


def _ring(graph: nx.DiGraph, names: list[str]) -> set[str]:
    return {n for x in names if x in graph for n in (*graph.pred[x], *graph.succ[x])} - set(names)


def layered(graph: nx.DiGraph, names: Iterable[str] | None = None, aspect: float = 1) -> Positions:
    """Place parents above children, with few crossings, in a frame `aspect` times as wide as tall.

    The answer depends on the names and edges only, not on their order. Undirected edges (pairs
    of opposite arcs) and cycles are allowed.
    """
    nodes = tuple(sorted(graph if names is None else set(names), key=natural_key))
    index = {name: i for i, name in enumerate(nodes)}
    arcs = sorted((index[a], index[b]) for a, b in graph.edges if a in index and b in index)
    return dict(zip(nodes, _layered(tuple(map(width, nodes)), tuple(arcs), aspect), strict=True))


@lru_cache(maxsize=256)
def _layered(
    widths: tuple[int, ...], arcs: tuple[tuple[int, int], ...], aspect: float
) -> list[tuple[float, float]]:
    room = [w + GAP for w in widths]
    limit = max(520 * aspect, 1.2 * (sum(room) * ROW * aspect) ** 0.5)
    places = arrange(room, arcs, limit)
    depth = max((row for _, row in places), default=0)
    pitch = min(max(ROW, 380 // max(1, depth)), 104)
    return [(round(x, 1), float(row * pitch)) for x, row in places]


def compact(positions: Positions, pitch: float) -> Positions:
    """Set the rows of a layered picture `pitch` apart."""
    rows = sorted({y for _, y in positions.values()})
    return {name: (x, float(pitch * rows.index(y))) for name, (x, y) in positions.items()}


def around(
    graph: nx.DiGraph, target: str, extra: Iterable[str] = (), reach: int = 0, aspect: float = 1
) -> Positions:
    """Lay out the target's surroundings in a true graph, then fit `extra` in around them."""
    base = layered(graph, surroundings(graph, target, reach), aspect)
    return extend(base, dict.fromkeys(extra, target), graph, aspect)


def star(target: str, anchors: Mapping[str, str], aspect: float = 1.15) -> Positions:
    """Lay out a blanket with no truth: each name close to its anchor, the target in the middle."""
    return extend({target: (0.0, 0.0)}, anchors, aspect=aspect)


def extend(
    placed: Positions,
    anchors: Mapping[str, str],
    graph: nx.DiGraph | None = None,
    aspect: float = 1,
) -> Positions:
    """Give each new name the best free place near its anchor, moving nothing already placed.

    A place is better if it keeps the picture small, if the line to the anchor is clear and hides
    no other, and, given a graph, if it is below the name's parents and above its children.
    """
    placed = dict(placed)
    new = [name for name in anchors if name not in placed]
    if not new:
        return placed
    spots = _spots(placed, new, aspect)
    x, y = spots.real, spots.imag
    clearance = np.full(len(spots), np.inf)
    cost = np.zeros(len(spots))
    middle = np.mean([complex(*p) for p in placed.values()])
    cost += 1.2 * np.hypot((x - middle.real) / aspect, y - middle.imag)

    def occupy(name: str) -> None:
        at, row = placed[name]
        near = np.abs(y - row) < HEIGHT + GAP
        clearance[near] = np.minimum(clearance[near], np.abs(x[near] - at) - width(name) / 2)

    for name in placed:
        occupy(name)
    for name in new:
        anchor = anchors[name] if anchors[name] in placed else next(iter(placed))
        start = complex(*placed[anchor])
        away = spots - start
        own = cost + np.hypot(away.real / aspect, away.imag) + _out_of_order(graph, placed, name, y)
        own += 4 * np.maximum(0, 1.5 * ROW - np.hypot(away.real / aspect, away.imag))
        own += 2 * np.maximum(0, abs(start - middle) + ROW - np.abs(spots - middle))
        own[clearance < width(name) / 2 + GAP + 6] = np.inf
        best = np.argsort(own, kind="stable")[:120]
        if len(placed) <= 40:
            lines = start + np.outer(away[best], np.linspace(0.1, 1, 16))
            own[best] += 220 * _boxes_hit(lines, _boxes(placed, (anchor,)))
        spot = spots[best[np.argmin(own[best])]]
        placed[name] = (float(spot.real), float(spot.imag))
        occupy(name)
        beside = (spots - start) / (spot - start)
        on_line = (np.abs(beside.imag * abs(spot - start)) < HEIGHT) & (beside.real > 0)
        cost[on_line & (beside.real < 1)] += 150
    return placed


def _spots(placed: Positions, new: list[str], aspect: float) -> np.ndarray:
    """Return a grid of places, as complex numbers, with room to spare for every new node."""
    xs, ys = zip(*placed.values(), strict=True)
    margin = (sum(width(name) + 3 * GAP for name in new) * ROW / aspect) ** 0.5 + 2 * ROW
    pitch = min(np.diff(sorted(set(ys))), default=ROW if len(new) <= 30 else HEIGHT + GAP)
    rows = np.arange(min(ys) - pitch * (margin // pitch), max(ys) + margin, pitch)
    side = 20 * ((margin * aspect + WIDEST) // 20)
    return (np.arange(min(xs) - side, max(xs) + side, 20) + 1j * rows[:, None]).ravel()


def _out_of_order(
    graph: nx.DiGraph | None, placed: Positions, name: str, y: np.ndarray
) -> np.ndarray:
    cost = np.zeros(len(y))
    if graph is not None and name in graph:
        for other in placed.keys() & graph.pred[name]:
            cost += 5000 * (y <= placed[other][1])
        for other in placed.keys() & graph.succ[name]:
            cost += 5000 * (y >= placed[other][1])
    return cost


def _boxes(placed: Positions, ends: tuple[str, ...]) -> _Boxes:
    return tuple((*at, width(name)) for name, at in placed.items() if name not in ends)


def _boxes_hit(lines: np.ndarray, boxes: _Boxes) -> np.ndarray:
    """Count the boxes that each line (a row of points) passes through."""
    x, y, widths = np.reshape(boxes, (-1, 3)).T[:, :, None, None]
    inside = (np.abs(lines.real - x) < widths / 2 + 5) & (np.abs(lines.imag - y) < HEIGHT / 2 + 5)
    return inside.any(axis=2).sum(axis=0)


_BENDS = np.array([0, *(s * b for b in (0.1, 0.18, 0.26, 0.34, 0.44, 0.56) for s in (1, -1))])
_ALONG = np.linspace(0.05, 0.95, 24)


def control_point(start: complex, end: complex, by: float | np.ndarray) -> complex | np.ndarray:
    """Return the control point of the quadratic curve that vis-network draws for a bend."""
    return start + (end - start) * (0.5 + np.abs(by) / 2) * np.exp(-0.5j * np.pi * by)


def bend(placed: Positions, source: str, target: str) -> float:
    """Return the gentlest bend that takes an edge round the nodes in its way; 0 is straight."""
    if len(placed) > 60:
        return 0.0
    return _way_round(placed[source], placed[target], _boxes(placed, (source, target)))[0]


def is_clear(placed: Positions, source: str, target: str) -> bool:
    """Say whether an edge can be drawn without passing behind a node."""
    return not _way_round(placed[source], placed[target], _boxes(placed, (source, target)))[1]


@lru_cache(maxsize=4096)
def _way_round(source: _Point, target: _Point, boxes: _Boxes) -> tuple[float, int]:
    """Return the first of `_BENDS` at which an edge hits the fewest boxes, and their number."""
    start, end, t = complex(*source), complex(*target), _ALONG
    control = np.outer(control_point(start, end, _BENDS), 2 * t * (1 - t))
    hits = _boxes_hit((1 - t) ** 2 * start + control + t**2 * end, boxes)
    return float(_BENDS[hits.argmin()]), int(hits.min())
