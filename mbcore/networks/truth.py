"""Scores against a known graph."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import networkx as nx

    from mbcore.result import Result


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


def true_neighbours(graph: nx.DiGraph, name: str) -> set[str]:
    return {*graph.pred.get(name, ()), *graph.succ.get(name, ())}


def true_blanket(graph: nx.DiGraph, name: str) -> set[str]:
    """Return a node's parents, its children, and their other parents."""
    spouses = {parent for child in graph.succ.get(name, ()) for parent in graph.pred[child]}
    return (true_neighbours(graph, name) | spouses) - {name}


def score(found: Iterable[str], true: Iterable[str]) -> Score:
    """Compare two sets. Two empty sets score 1; one empty set scores 0."""
    found, true = set(found), set(true)
    if not found or not true:
        return Score(*[float(found == true)] * 3)
    hits = len(found & true)
    return Score(hits / len(found), hits / len(true), 2 * hits / (len(found) + len(true)))


def mean_score(results: Mapping[str, Result], graph: nx.DiGraph) -> Score:
    """Average the scores of `select_all` over its targets."""
    scores = [score(r.selected, true_blanket(graph, name)) for name, r in results.items()]
    return Score(*map(fmean, zip(*scores, strict=True)))
