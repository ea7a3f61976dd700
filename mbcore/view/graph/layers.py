"""Layered graph drawing after Sugiyama: choose rows, order each row, then straighten the edges."""

from collections.abc import Sequence
from itertools import accumulate, combinations, pairwise

import networkx as nx
import numpy as np

Arcs = Sequence[tuple[int, int]]
Links = list[list[int]]

_LANE = 12.0
"""The room that a row leaves for an edge passing through it."""


def arrange(room: Sequence[float], arcs: Arcs, limit: float) -> list[tuple[float, int]]:
    """Return each node's x and row, given the room each needs and a row's greatest width."""
    dag = _acyclic(len(room), arcs)
    row = _rows(dag, room, limit)
    sizes = list(room)
    above: Links = [[] for _ in room]
    below: Links = [[] for _ in room]
    for parent, child in dag.edges:
        lanes = range(len(row), len(row) + row[child] - row[parent] - 1)
        row += range(row[parent] + 1, row[child])
        for _ in lanes:
            sizes.append(_LANE)
            above.append([])
            below.append([])
        for a, b in pairwise([parent, *lanes, child]):
            below[a].append(b)
            above[b].append(a)
    rows = _order(row, above, below)
    x = _straighten(rows, sizes, [a + b for a, b in zip(above, below, strict=True)], limit)
    return [(x[node], row[node]) for node in range(len(room))]


def _acyclic(n: int, arcs: Arcs) -> nx.DiGraph:
    """Direct the undirected edges, and turn round any arc that closes a cycle."""
    dag, known = nx.DiGraph(), set(arcs)
    dag.add_nodes_from(range(n))
    for a, b in sorted(arcs, key=lambda arc: arc[::-1] in known):
        if a != b:
            dag.add_edge(*((b, a) if nx.has_path(dag, b, a) else (a, b)))
    return dag


def _rows(dag: nx.DiGraph, room: Sequence[float], limit: float) -> list[int]:
    """Fill rows from the top, longest chain first, then lower parents towards their children."""
    order = list(nx.lexicographical_topological_sort(dag))
    height: dict[int, int] = {}
    for node in reversed(order):
        height[node] = 1 + max((height[child] for child in dag.succ[node]), default=0)
    tallest = max(height.values(), default=0)
    row, used = [0] * len(room), [0.0] * (tallest + len(room))

    def settle(node: int, choices: Sequence[int]) -> None:
        row[node] = next(r for r in choices if not used[r] or used[r] + room[node] <= limit)
        used[row[node]] += room[node]

    linked = sorted((n for n in dag if dag.degree[n]), key=lambda n: (-height[n], n))
    for node in linked:
        first = max((row[parent] + 1 for parent in dag.pred[node]), default=0)
        if first == 0:
            first = tallest - height[node] if tallest > 2 * height[node] else 0
        settle(node, range(first, len(used)))
    for node in sorted(linked, key=lambda n: -row[n]):
        if dag.out_degree[node] > dag.in_degree[node]:
            used[row[node]] -= room[node]
            lowest = min(row[child] for child in dag.succ[node]) - 1
            settle(node, range(lowest, -1, -1))
    depth = max(row, default=0) + 1
    for node in nx.isolates(dag):
        settle(node, [*sorted(range(depth), key=used.__getitem__), *range(depth, len(used))])
    rank = {r: i for i, r in enumerate(sorted(set(row)))}
    return [rank[r] for r in row]


def _order(row: list[int], above: Links, below: Links) -> Links:
    """Sort rows by the mean place of their links, down and up, from a few seeded starts."""
    rows: Links = [[] for _ in range(max(row, default=-1) + 1)]
    for node, r in enumerate(row):
        rows[r].append(node)
    rng = np.random.default_rng(0)
    best, fewest = rows, np.inf
    for _ in range(max(1, min(12, 500 // max(1, len(row))))):
        place = {n: (i + 0.5) / len(nodes) for nodes in rows for i, n in enumerate(nodes)}
        for links, sweep in [(above, rows), (below, rows[::-1])] * 3:
            for nodes in sweep:
                nodes.sort(key=lambda n: _mean([place[m] for m in links[n]], place[n]))
                place.update((n, (i + 0.5) / len(nodes)) for i, n in enumerate(nodes))
        crossings = sum(_crossings(nodes, below, place) for nodes in rows)
        if crossings < fewest:
            best, fewest = rows, crossings
        if crossings == 0:
            break
        rows = [rng.permutation(nodes).tolist() for nodes in rows]
    return best


def _mean(values: list[float], default: float) -> float:
    return sum(values) / len(values) if values else default


def _crossings(nodes: list[int], below: Links, place: dict[int, float]) -> int:
    ends = [end for node in nodes for end in sorted(place[m] for m in below[node])]
    return sum(a > b for a, b in combinations(ends, 2))


def _straighten(rows: Links, sizes: list[float], links: Links, limit: float) -> list[float]:
    """Move each node towards its links, keeping the order, the gaps and the frame."""
    x = [0.0] * len(sizes)
    half = max([limit, *(sum(sizes[n] for n in nodes) for nodes in rows)]) / 2
    for nodes in [*rows, *rows[::-1]] * 6:
        wanted = [_mean([x[m] for m in links[n]], 0.0) for n in nodes]
        for n, place in zip(nodes, spaced(wanted, [sizes[n] for n in nodes], half), strict=True):
            x[n] = place
    # A node with no edges stands aside, to leave room for lines that are drawn later.
    for side, end in ((-1, 0), (1, -1)):
        rim = max((side * x[n] + sizes[n] / 2 for n in range(len(x))), default=0)
        for n in (nodes[end] for nodes in rows if len(nodes) > 1 and not links[nodes[end]]):
            x[n] = side * (rim - sizes[n] / 2)
    return x


def spaced(wanted: Sequence[float], room: Sequence[float], half: float) -> list[float]:
    """Return the centres nearest to those wanted that keep order and room, within ± `half`."""
    edges = list(accumulate(room))
    packed = [edge - size / 2 for size, edge in zip(room, edges, strict=True)]
    shifts = _never_falling([x - p for x, p in zip(wanted, packed, strict=True)])
    return [p + min(max(s, -half), half - edges[-1]) for p, s in zip(packed, shifts, strict=True)]


def _never_falling(values: list[float]) -> list[float]:
    """Pool adjacent violators. SciPy's version would add its import to the first picture."""
    pools: list[tuple[float, int]] = []
    for mean in values:
        count = 1
        while pools and pools[-1][0] > mean:
            before, size = pools.pop()
            mean, count = (before * size + mean * count) / (size + count), size + count
        pools.append((mean, count))
    return [mean for mean, count in pools for _ in range(count)]
