"""The truth among the variables that can be seen, and scores against it.

A true graph always holds every variable. It may also say which of them are hidden and which are
exact copies, and `true_neighbours` and `true_blanket` then answer for the table as a method saw it.
"""

from __future__ import annotations

import copy
from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import networkx as nx

    from mbcore.problem import Problem
    from mbcore.result import Result


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


def hidden(graph: nx.DiGraph) -> frozenset[str]:
    """Name the variables of a true graph that no method can see."""
    return graph.graph.get("hidden", frozenset())


def hiding(graph: nx.DiGraph, names: Iterable[str]) -> nx.DiGraph:
    """Return a true graph in which these variables are the hidden ones."""
    return _noting(graph, "hidden", frozenset(names))


def as_seen(graph: nx.DiGraph, problem: Problem) -> nx.DiGraph:
    """Return a true graph with what a problem lacks as hidden, and its exact copies as one."""
    encoding = problem.ci.encoding
    data = encoding.data
    unused = {name for name in data.left_out if data.varies(name)} - {*problem.keep}
    graph = hiding(graph, graph.nodes - ({*data.names} - unused))
    alike: dict[int, list[str]] = {}
    for i in data.order.tolist() if problem.has_copies else ():
        if (x := encoding.variable_of.item(i)) >= 0:
            alike.setdefault(x, []).append(data.names[i])
    groups = (sorted(g, key=lambda name: name not in problem.keep) for g in alike.values())
    return _noting(graph, "copies", {name: g for g in groups if len(g) > 1 for name in g})


def _noting(graph: nx.DiGraph, key: str, value: Collection[str]) -> nx.DiGraph:
    if not (value or graph.graph.get(key)):
        return graph
    noted = copy.copy(graph)  # It shares the nodes and edges.
    noted.graph = {**graph.graph, key: value}
    return noted


def true_neighbours(graph: nx.DiGraph, name: str) -> set[str]:
    """Return a node's parents and children: the visible variables that no others separate."""
    found: set[str] = set()
    for own in _copies(graph, name):
        found.update(graph.pred.get(own, ()), graph.succ.get(own, ()))
        for other in _blanket(graph, own) - found if hidden(graph) else ():
            # If any set separates two variables, their visible ancestors do.
            if other in _linked(graph, own, _with_ancestors(graph, [own, other])):
                found.add(other)
    return _named(graph, name, found - hidden(graph))


def true_blanket(graph: nx.DiGraph, name: str) -> set[str]:
    """Return a node's parents, its children, and their other parents.

    Where some are hidden, it is the smallest set of visible variables that screens off the rest.
    """
    return _named(graph, name, {v for own in _copies(graph, name) for v in _blanket(graph, own)})


def true_causes(graph: nx.DiGraph, name: str) -> set[str]:
    """Return a node's visible parents, and the visible variables that act through hidden ones."""
    return _with_ancestors(graph, [name], through=hidden(graph)) - hidden(graph) - {name}


def _blanket(graph: nx.DiGraph, name: str) -> set[str]:
    if name not in graph:
        return set()
    unseen = hidden(graph)
    # A hidden variable with no visible descendant joins nothing.
    return _linked(graph, name, _with_ancestors(graph, graph.nodes - unseen) if unseen else graph)


def _linked(graph: nx.DiGraph, name: str, among: Collection[str]) -> set[str]:
    """Find what the moral graph of `among` joins to a node, directly or through hidden nodes."""
    found, stack, unseen = {name}, [name], hidden(graph)
    while stack:
        v = stack.pop()
        heads = [v, *(child for child in graph.succ[v] if child in among)]
        new = {w for head in heads for w in (head, *graph.pred[head])} - found
        found |= new
        stack += new & unseen
    return found - unseen - {name}


def _with_ancestors(
    graph: nx.DiGraph, names: Iterable[str], through: Collection[str] | None = None
) -> set[str]:
    found = set(names)
    stack = list(found)
    while stack:
        new = graph.pred[stack.pop()].keys() - found
        found |= new
        stack += (v for v in new if through is None or v in through)
    return found


def _copies(graph: nx.DiGraph, name: str) -> Sequence[str]:
    """List the columns that are the same variable, beginning with the one that results name."""
    return graph.graph.get("copies", {}).get(name, (name,))


def _named(graph: nx.DiGraph, name: str, found: set[str]) -> set[str]:
    """Name each variable as a result does. One copy of the target stands for all its others."""
    return {next(c for c in _copies(graph, v) if c != name) for v in found}


def score(found: Iterable[str], true: Iterable[str]) -> Score:
    """Compare two sets. Two empty sets score 1; one empty set scores 0."""
    found, true = set(found), set(true)
    if not found or not true:
        return Score(*[float(found == true)] * 3)
    hits = len(found & true)
    return Score(hits / len(found), hits / len(true), 2 * hits / (len(found) + len(true)))


def mean_score(results: Mapping[str, Result], graph: nx.DiGraph) -> Score:
    """Average the scores of `select_all` over its targets."""
    seen = {problem: as_seen(graph, problem) for problem in {r.problem for r in results.values()}}
    scores = [score(r.selected, true_blanket(seen[r.problem], name)) for name, r in results.items()]
    return Score(*map(fmean, zip(*scores, strict=True)))
