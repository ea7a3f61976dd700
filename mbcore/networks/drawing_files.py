"""Read a true graph from the formats of drawing programs, DOT and GraphML, as we export them."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from itertools import product
from typing import Any
from xml.etree import ElementTree

import networkx as nx

from mbcore.errors import InputError
from mbcore.words import listed

_DOT = re.compile(
    r'(?:\s++|(?://|#)[^\n]*+|/\*.*?\*/)*+(?:strict\s+)?(?:di)?graph\b\s*(?:"[^"]*"|\w*)\s*\{',
    re.DOTALL | re.IGNORECASE,
)
_ESCAPES = {"n": "\n", "r": "\r", "\n": "", '"': '"', "\\": "\\"}


def is_dot(text: str) -> bool:
    return _DOT.match(text) is not None


def from_dot(text: str) -> nx.DiGraph:
    from pydot import dot_parser
    from pyparsing import ParseBaseException

    try:
        drawn = dot_parser.GraphParser.parser.parse_string(text, parse_all=True)[0]
    except ParseBaseException as error:
        raise InputError(f"The DOT file cannot be read from line {error.lineno} on.") from None
    if drawn.get_type() != "digraph":
        raise _undirected()
    graph = nx.DiGraph()
    _add_dot(graph, drawn.obj_dict, "forward")
    return _directed(graph)


def _add_dot(graph: nx.DiGraph, drawn: Any, way: str) -> list[str]:
    """Add a graph or a subgraph, as pydot holds it, and return its nodes."""
    for default in drawn["nodes"].get("edge", ()):
        way = _unquoted(default["attributes"].get("dir", way))
    names = [_node(name) for name in drawn["nodes"] if name not in ("node", "edge", "graph")]
    graph.add_nodes_from(names)
    for edge in _each(drawn["edges"]):
        tails, heads = (
            [_node(end)] if isinstance(end, str) else _add_dot(graph, end, way)
            for end in edge["points"]
        )
        own = _unquoted(edge["attributes"].get("dir", way))
        if own == "both":
            raise _undirected()
        graph.add_edges_from(product(tails, heads) if own != "back" else ())
        graph.add_edges_from(
            (product(heads, tails) if own != "forward" else ()), undirected=own == "none"
        )
        names += tails + heads
    for subgraph in _each(drawn["subgraphs"]):
        names += _add_dot(graph, subgraph, way)
    return names


def _each(by_name: dict[Any, list[Any]]) -> Iterator[Any]:
    return (item for items in by_name.values() for item in items)


def _node(end: str) -> str:
    """Name a node, without the port at which an edge meets it."""
    quoted = re.match(r'"(?:[^"\\]|\\.)*"', end, re.DOTALL)
    return _unquoted(quoted[0] if quoted else end.partition(":")[0])


def _unquoted(text: str) -> str:
    if not text.startswith('"'):
        return text
    plain = re.sub(r"\\(.)", lambda m: _ESCAPES.get(m[1], m[0]), text[1:-1], flags=re.DOTALL)
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), plain)


def from_graphml(text: str) -> nx.DiGraph:
    try:
        drawn = nx.parse_graphml(text.lstrip())
    except (ElementTree.ParseError, nx.NetworkXError, LookupError, TypeError, ValueError):
        raise InputError("The file is XML, but not whole GraphML, GeNIe or XMLBIF.") from None
    if not drawn.is_directed():
        raise _undirected()
    # igraph, yEd and Gephi number the nodes, and keep their names beside them.
    names = {n: str(of.get("name") or of.get("label") or n) for n, of in drawn.nodes.items()}
    distinct = len(set(names.values())) == len(names)
    return _directed(nx.relabel_nodes(nx.DiGraph(drawn), names if distinct else {}))


def _directed(drawn: nx.DiGraph) -> nx.DiGraph:
    """Direct the edges marked as undirected so as to add no collider, which keeps every blanket.

    Dor and Tarsi, "A simple algorithm to construct a consistent extension of a partially
    oriented graph", 1992. The graph's `note` says which edges these were.
    """
    marked = (edge for *edge, undirected in drawn.edges(data="undirected") if undirected)
    open_edges = nx.Graph(map(tuple, marked))
    graph, rest = nx.DiGraph(), drawn.copy()
    graph.add_nodes_from(drawn)
    graph.add_edges_from(edge for edge in drawn.edges if not open_edges.has_edge(*edge))
    chosen: list[tuple[str, str]] = []

    def can_be_last(x: str) -> bool:
        around = set(nx.all_neighbors(rest, x))
        return all(
            open_edges.has_edge(x, y) and around <= {y, *nx.all_neighbors(rest, y)} for y in rest[x]
        )

    while len(chosen) < open_edges.size():
        last = next(filter(can_be_last, rest), None)
        if last is None:
            raise InputError(
                "The undirected edges cannot be directed without a cycle or a new collider. "
                "Give every edge one direction."
            )
        chosen += [(y, last) for y in rest[last]]
        rest.remove_node(last)
    graph.add_edges_from(chosen)
    if chosen:
        graph.graph["note"] = (
            "The true graph's undirected edges were directed as "
            f"{listed(f'{a} → {b}' for a, b in chosen)}. Other ways give the same blankets."
        )
    return graph


def _undirected() -> InputError:
    return InputError(
        "The graph's edges are undirected or point both ways. Give each one direction."
    )
