"""A network typed as text, such as `Rain -> Wet : 0.8`."""

from __future__ import annotations

import re
from itertools import chain, pairwise, product

import networkx as nx
import numpy as np

from mbcore.errors import InputError
from mbcore.networks.graph_files import ARROW, NOT_A_CAUSE, junk
from mbcore.networks.linear import Equation
from mbcore.networks.network import Network, Variable, require_acyclic
from mbcore.reading.spelling import tidy

DEFAULT_STRENGTH = 0.6
MAX_VARIABLES, MAX_PARENTS, MAX_CHARACTERS = 60, 8, 5000
MAX_WEIGHT = 100
NUMERIC = "numeric:"
"""As the first statement, it makes the variables numbers and the strengths their weights."""

EXAMPLE = """\
Cloudy -> Rain : 0.7
Cloudy -> Sprinkler : -0.5
Rain -> Wet_grass : 0.8
Sprinkler -> Wet_grass : 0.7
Wet_grass -> Slippery : 0.6
Rain -> Umbrellas : 0.3
"""

_STRENGTH = re.compile(r"(.*?)(?:\s*:\s*|\s+(?=[-+−]?\d*\.\d))([-+−]?(?:\d*[.,])?\d+)")
_NAME = re.compile(r"\w[\w .'-]{0,39}")


def parse_network(text: str) -> Network:
    """Build a network of yes/no variables, or of numbers, from lines such as `A -> B : 0.8`.

    Args:
        text: One statement to a line: an edge, a chain (`A -> B -> C`), a fan (`A, B -> C`) or a
            lone name. `#` starts a comment. A strength, from -1 to 1 and 0.6 if left out, is how
            much the chance of "yes" rises when an only parent turns to "yes". Several parents add
            their effects on the log-odds. After a first line `numeric:`, each variable is the sum
            of its parents, each times its strength (from -100 to 100), plus normal noise. The noise
            has a standard deviation of 1, unless a line such as `A : 0.5` gives another.

    Returns:
        A `Network`.

    Raises:
        InputError: If a line cannot be read, the edges form a cycle, or there are more than 60
            variables or 8 parents of one.

    Example:
        >>> parse_network("Rain -> Wet : 0.8").variables["Wet"].table.round(2).tolist()
        [[0.9, 0.1], [0.1, 0.9]]
        >>> parse_network("numeric: \\n Dose -> Pain : -2.5").variables["Pain"].weights
        (-2.5,)
    """
    graph = parse_edges(text)
    variables: dict[str, Variable | Equation] = {}
    for name, noise in graph.nodes(data="noise", default=1.0):
        parents = tuple(graph.predecessors(name))
        strengths = tuple(graph[p][name]["strength"] for p in parents)
        if graph.graph["numeric"]:
            variables[name] = Equation(parents, strengths, noise)
        else:
            variables[name] = Variable(("no", "yes"), parents, _table(np.array(strengths)))
    return Network("typed", "Your network", variables, description="A network typed as edges.")


def _table(strengths: np.ndarray) -> np.ndarray:
    signs = np.array(list(product((-1, 1), repeat=len(strengths))))
    # Short of 1, so that two certain parents who disagree cancel.
    lean = np.tanh(signs @ np.arctanh(strengths * (1 - 1e-15))).reshape([2] * len(strengths))
    return np.stack([1 - lean, 1 + lean], axis=-1) / 2


def parse_edges(text: str) -> nx.DiGraph:
    """Return the typed graph, with a `strength` on each edge, and whether it is `numeric`."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"The text is past the limit of {MAX_CHARACTERS:,} characters. Shorten it."
        )
    graph = nx.DiGraph(numeric=False)
    for number, line in enumerate(text.split("\n"), start=1):
        for statement in filter(None, map(tidy, line.partition("#")[0].split(";"))):
            if statement.casefold() == NUMERIC and not graph:
                graph.graph["numeric"] = True
            else:
                _add(graph, number, statement)
    if not 2 <= len(graph) <= MAX_VARIABLES:
        raise InputError(
            f"A typed network has 2 to {MAX_VARIABLES} variables, and this has {len(graph)}. "
            "Write one edge on each line, as in A -> B."
        )
    for name, n_parents in graph.in_degree:
        if n_parents > MAX_PARENTS:
            raise InputError(f"{name!r} has {n_parents} parents. Give it {MAX_PARENTS} at most.")
    require_acyclic(graph)
    return graph


def with_strength(text: str, parent: str, child: str, strength: float) -> str:
    """Return the text with one edge's strength changed, and all else as it was written."""
    numeric, lines = parse_edges(text).graph["numeric"], text.split("\n")
    edge = f"{parent} -> {child} : {strength:g}"
    for i, line in reversed(list(enumerate(lines))):
        statements, mark, comment = line.partition("#")
        stated = nx.DiGraph(numeric=numeric)
        for statement in filter(None, map(tidy, statements.split(";"))):
            if ARROW.search(statement):
                _add(stated, i + 1, statement)
        if stated.has_edge(parent, child):
            if stated.size() == 1 and ";" not in statements:
                lines[i] = f"{edge}  {mark}{comment}".rstrip()
            else:  # A later line overrides a chain or a fan.
                lines.insert(i + 1, edge)
            break
    return "\n".join(lines)


def with_kind(text: str, numeric: bool) -> str:
    """Return the network with numbers, or with yes/no variables and strengths that suit them."""
    graph = parse_edges(text)
    graph.graph["numeric"] = numeric
    for _, _, edge in () if numeric else graph.edges(data=True):
        edge["strength"] = max(-1, min(1, edge["strength"]))
    return _written(graph)


def _written(graph: nx.DiGraph) -> str:
    edges = [f"{a} -> {b} : {value:g}" for a, b, value in graph.edges(data="strength")]
    # A variable's place decides its random numbers, so keep the order, and with it the sample.
    lines = (
        edges
        if list(dict.fromkeys(chain(*graph.edges))) == list(graph)
        else [", ".join(graph), *edges]
    )
    if graph.graph["numeric"]:
        noises = [f"{name} : {sd:g}" for name, sd in graph.nodes(data="noise") if sd is not None]
        lines = [NUMERIC, *lines, *noises]
    return "\n".join(lines) + "\n"


def _add(graph: nx.DiGraph, number: int, statement: str) -> None:
    path, strength = statement, DEFAULT_STRENGTH
    if weighted := _STRENGTH.fullmatch(statement):
        path, strength = weighted[1], float(weighted[2].replace(",", ".").replace("−", "-"))
    groups = [list(map(tidy, part.split(","))) for part in ARROW.split(path)[::2]]
    names = [name for group in groups for name in group]
    if NOT_A_CAUSE.search(path) or not all(map(_NAME.fullmatch, names)):
        raise junk(number, statement, "Write A -> B or A -> B : 0.8, with short, plain names.")
    if len(groups) == 1 and weighted and graph.graph["numeric"]:
        if not 0 <= strength <= MAX_WEIGHT:
            raise junk(number, statement, f"Give noise a size from 0 to {MAX_WEIGHT}.")
        graph.add_nodes_from(names, noise=strength)
        return
    if len(groups) == 1 and (weighted or (len(names) == 1 and " " in path and path not in graph)):
        raise junk(number, statement, "Put an arrow between names, as in A -> B.")
    if abs(strength) > (most := MAX_WEIGHT if graph.graph["numeric"] else 1):
        raise junk(number, statement, f"Give a strength from -{most} to {most}.")
    graph.add_nodes_from(names)
    for parents, children in pairwise(groups):
        graph.add_edges_from(product(parents, children), strength=strength)
