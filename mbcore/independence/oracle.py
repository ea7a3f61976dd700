"""A test that never errs: d-separation in the true graph."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mbcore.data.dataset import Dataset, natural_order
from mbcore.errors import InputError
from mbcore.independence.encoding import Encoding
from mbcore.independence.statistic import Statistic
from mbcore.independence.walk import walker
from mbcore.kernels import part

if TYPE_CHECKING:
    import networkx as nx

_CONNECTED = 2000.0
"""The χ² value reported for every open path: all dependences are equally strong."""
_FROM_CHILD, _FROM_PARENT, _GIVEN = 1, 2, 4


class Graph(NamedTuple):
    start: np.ndarray
    """Node v's parents are `links[start[2v]:start[2v + 1]]`; its children come next."""
    links: np.ndarray
    marks: np.ndarray
    stack: np.ndarray


def without_rows(graph: nx.DiGraph) -> Dataset:
    """Make a table of no rows that carries `graph`, for use with `test="oracle"`."""
    names = tuple(graph)
    p = len(names)
    codes, numbers = np.empty((p, 0), np.int16), np.empty((0, 0))
    order, numeric = natural_order(names), np.zeros(p, bool)
    return Dataset(names, order, numeric, np.arange(p), codes, [()] * p, numbers, truth=graph)


def bind(encoding: Encoding) -> Statistic:
    if encoding.data.truth is None:
        raise InputError("The oracle needs the true graph. Load one, or choose another test.")
    return oracle(encoding.data.truth, encoding.names)


def oracle(graph: nx.DiGraph, names: Sequence[str]) -> Statistic:
    """Bind the oracle to a graph. Nodes outside `names` are hidden, but still carry paths."""
    number = {name: i for i, name in enumerate(dict.fromkeys([*names, *graph]))}
    lists = [
        [number[other] for other in side.get(name, ())]
        for name in number
        for side in (graph.pred, graph.succ)
    ]
    start = np.cumsum([0, *map(len, lists)])
    links = np.array([v for nodes in lists for v in nodes], dtype=np.int64)
    p = len(number)
    return Statistic(
        walk=_walk,
        table=lambda: Graph(start, links, np.empty(p, np.uint8), np.empty(2 * p, np.int64)),
        weight=np.ones(len(names)),
    )


@part
def _oracle(
    graph: Graph,
    target: int,
    given: np.ndarray,
    xs: np.ndarray,
    enough: np.ndarray,
    statistic: np.ndarray,
    df: np.ndarray,
) -> int:
    """Find all that is d-connected to the target at once, by the Bayes-ball rules."""
    marks, stack = graph.marks, graph.stack
    for v in range(len(marks)):
        marks[v] = 0
    for z in given:
        marks[z] = _GIVEN
    marks[target], stack[0], top = _FROM_CHILD, 2 * target, 1
    while top:
        top -= 1
        v, from_parent = stack[top] >> 1, stack[top] & 1
        observed = marks[v] >= _GIVEN
        for down in range(2):
            # An observed node only sends a parent's ball back up; any other passes it on.
            if (from_parent and not down) != observed:
                continue
            mark = _FROM_PARENT if down else _FROM_CHILD
            for w in graph.links[graph.start[2 * v + down] : graph.start[2 * v + down + 1]]:
                if not marks[w] & mark:
                    marks[w] |= mark
                    stack[top] = 2 * w + down
                    top += 1
    for i in range(len(xs)):
        statistic[i], df[i] = _CONNECTED if marks[xs[i]] else 0.0, 1
    return 10 * len(marks)


_walk = walker(_oracle)
