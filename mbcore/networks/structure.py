"""Scores a learnt graph against the true graph's equivalence class."""

from __future__ import annotations

from dataclasses import dataclass, field

import networkx as nx

from mbcore.networks.orientation import Pattern
from mbcore.networks.truth import hidden, true_neighbours

Edge = tuple[str, str]


@dataclass
class Differences:
    """Every edge of either graph, in exactly one list. Those that were learnt are as learnt."""

    found: list[Edge] = field(default_factory=list)
    """Right, including its direction or lack of one."""
    missing: list[Edge] = field(default_factory=list)
    extra: list[Edge] = field(default_factory=list)
    reversed: list[Edge] = field(default_factory=list)
    unoriented: list[Edge] = field(default_factory=list)
    """Left undirected, though the equivalence class directs it."""
    overoriented: list[Edge] = field(default_factory=list)
    """Directed, though no data could tell its direction."""

    @property
    def shd(self) -> int:
        """The structural Hamming distance: the number of edges that differ in any way."""
        wrong = (self.missing, self.extra, self.reversed, self.unoriented, self.overoriented)
        return sum(map(len, wrong))


def equivalence_class(dag: nx.DiGraph) -> nx.DiGraph:
    """Return what data can reveal of a DAG. An undirected edge is a pair of opposite arcs."""
    pattern = Pattern({a: nx.all_neighbors(dag, a) for a in dag})
    pattern.add_colliders(
        (a, m, b) for a, m, b in pattern.triples() if dag.has_edge(a, m) and dag.has_edge(b, m)
    )
    pattern.apply_meek()
    graph = nx.create_empty_copy(dag)
    graph.add_edges_from(pattern.arcs())
    return graph


def visible_class(dag: nx.DiGraph) -> nx.DiGraph:
    """Return the equivalence class without hidden variables. What they join is left undirected."""
    true = equivalence_class(dag)
    if unseen := hidden(dag):
        true.remove_nodes_from(unseen)
        pairs = [(a, b) for a in true for b in true_neighbours(dag, a) if b in true]
        true.add_edges_from([(a, b) for a, b in pairs if b not in dag[a] and a not in dag[b]])
    return true


def differences(learnt: nx.DiGraph, dag: nx.DiGraph) -> Differences:
    """Compare a learnt graph with the visible class of `dag`.

    A true edge is missing also if the learnt graph lacks one of its ends.
    """
    true = visible_class(dag)
    result = Differences()
    for a, b in each_edge(learnt):
        undirected, along, against = learnt.has_edge(b, a), true.has_edge(a, b), true.has_edge(b, a)
        if not along and not against:
            result.extra.append((a, b))
        elif along and against == undirected:
            result.found.append((a, b))
        elif undirected:
            result.unoriented.append((a, b))
        else:
            (result.overoriented if along else result.reversed).append((a, b))
    joined = learnt.to_undirected(as_view=True)
    result.missing = [edge for edge in each_edge(true) if not joined.has_edge(*edge)]
    return result


def each_edge(graph: nx.DiGraph) -> list[Edge]:
    """List the arcs, with each undirected edge once."""
    return sorted((a, b) for a, b in graph.edges if a < b or not graph.has_edge(b, a))
