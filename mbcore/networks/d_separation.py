"""The path that shows why two variables are, or are not, d-separated in a known graph."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

import networkx as nx


class Path(NamedTuple):
    nodes: Sequence[str]
    forward: Sequence[bool]
    """For each edge, whether it points along the path."""
    blocker: str | None = None
    """The node that closes the path; None if it is open."""

    @property
    def colliders(self) -> list[str]:
        turns = zip(self.nodes[1:], pairwise(self.forward), strict=False)
        return [node for node, (into, onward) in turns if into and not onward]


def witness(graph: nx.DiGraph, a: str, b: str, given: Collection[str]) -> Path | None:
    """Return a shortest open path, or else a path and what blocks it, or None if there is none."""
    if a not in graph or b not in graph:
        return None
    opening = _with_ancestors(graph, given)
    if nodes := _open(graph, a, b, given, opening):
        return _path(graph, nodes)
    try:
        # A path that the given variables closed says more than one that was never open.
        nodes = _open(graph, a, b, (), ()) or nx.shortest_path(nx.to_undirected(graph), a, b)
    except nx.NetworkXNoPath:
        return None
    path = _path(graph, nodes)
    colliders = path.colliders
    closed = (v for v in nodes[1:-1] if (v not in opening if v in colliders else v in given))
    return path._replace(blocker=next(closed))


def _path(graph: nx.DiGraph, nodes: list[str]) -> Path:
    return Path(nodes, [graph.has_edge(*pair) for pair in pairwise(nodes)])


def _with_ancestors(graph: nx.DiGraph, given: Collection[str]) -> set[str]:
    return {v for z in given if z in graph for v in (z, *nx.ancestors(graph, z))}


def _open(
    graph: nx.DiGraph, a: str, b: str, given: Collection[str], opening: Collection[str]
) -> list[str] | None:
    """Search breadth first over (node, whether an arrow led into it)."""
    queue, seen = deque([([a], False)]), {(a, False), (a, True)}
    while queue:
        nodes, entered = queue.popleft()
        if (v := nodes[-1]) == b:
            return nodes
        moves = [(w, True) for w in graph.succ[v] if v not in given]
        if v in opening if entered else v not in given:
            moves += [(w, False) for w in graph.pred[v]]
        for move in moves:
            if move not in seen:
                seen.add(move)
                queue.append(([*nodes, move[0]], move[1]))
    return None
