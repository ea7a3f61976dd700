"""Read a true graph: an edge list, an adjacency matrix, Tetrad's text, a drawing or a network."""

from __future__ import annotations

import re
from collections.abc import Sequence

import networkx as nx
import numpy as np

from mbcore.errors import InputError, unknown
from mbcore.networks.drawing_files import from_dot, from_graphml, is_dot
from mbcore.networks.formats import network_text, parser_of
from mbcore.networks.network import require_acyclic
from mbcore.reading import dialect
from mbcore.reading.files import Source
from mbcore.reading.numerals import as_number
from mbcore.reading.spelling import tidy

ARROW = re.compile(r"(-{1,2}>|→)")
NOT_A_CAUSE = re.compile(r"<-+>|↔|\so-+[o>]\s|\s<-+o\s|\s---?\s")
"""The edges of other kinds of graph: undirected, bidirected or partly oriented."""

_END_NAMES = [
    ("from", "to"),
    ("source", "target"),
    ("cause", "effect"),
    ("parent", "child"),
    ("tail", "head"),
    ("node1", "node2"),
]


def read_graph(source: Source, names: Sequence[str] | None = None) -> nx.DiGraph:
    """Read a directed acyclic graph, telling the format from the content.

    Args:
        source: An edge list, an adjacency matrix, Tetrad's text, DOT, GraphML or a file that
            `load_network` reads, as a path or opened in binary mode.
        names: The table's columns, to check the graph against. They also label a matrix that
            has no header, and those that the file does not mention get no edges.

    Returns:
        The graph, with each edge from cause to effect, ready for `Dataset.with_truth`.

    Raises:
        InputError: For a cycle, an undirected edge, an unknown name or an unreadable line.

    Example:
        >>> from io import BytesIO
        >>> list(read_graph(BytesIO(b"Rain -> Wet -> Fall")).edges)
        [('Rain', 'Wet'), ('Wet', 'Fall')]
    """
    text = network_text(source)
    lines = [re.sub(r"^\s*#.*", "", line) for line in text.split("\n")]
    if is_dot(text):
        graph = from_dot(text)
    elif parse := parser_of(text):
        graph = nx.DiGraph(parse(text, "").graph)
    elif re.match(r"\s*<(\?xml|graphml)", text):
        graph = from_graphml(text)
    elif "Graph Nodes:" in text or "Graph Edges:" in text:
        graph = _from_tetrad(lines)
    elif any(ARROW.search(line) or NOT_A_CAUSE.search(line) for line in lines):
        graph = _from_arrows(lines)
    else:
        graph = _from_cells(lines, names)
    if not len(graph):
        raise InputError("The file holds no graph. Give one edge on each line, as in A -> B.")
    if names is not None:
        columns = set(names)
        for node in graph:
            if node not in columns:
                raise InputError(f"The graph does not fit. {unknown('column', node, names)}")
        graph.add_nodes_from(names)
    require_acyclic(graph)
    return graph


def junk(number: int, line: str, remedy: str = "Write an edge as A -> B.") -> InputError:
    """Build the error for a line that cannot be read."""
    if NOT_A_CAUSE.search(line):
        remedy = "Every edge needs one direction, as in A -> B."
    return InputError(f"Line {number} cannot be read: {line.strip()[:60]!r}. {remedy}")


def _from_tetrad(lines: list[str]) -> nx.DiGraph:
    graph, section = nx.DiGraph(), ""
    for number, line in enumerate(map(tidy, lines), start=1):
        if line.endswith(":"):
            section = line
        elif line and section == "Graph Nodes:":
            graph.add_nodes_from(filter(None, map(tidy, re.split("[;,]", line))))
        elif line and section == "Graph Edges:":
            edge = re.fullmatch(r"(?:\d+\. )?(.+?) (-->|<--) (.+?)(?: (?:dd|pd|nl|pl|\[.*))*", line)
            if edge is None:
                raise junk(number, line, "Write an edge as 1. A --> B.")
            graph.add_edge(*(edge.group(1, 3) if edge[2] == "-->" else edge.group(3, 1)))
    return graph


def _from_arrows(lines: list[str]) -> nx.DiGraph:
    graph = nx.DiGraph()
    for number, line in enumerate(lines, start=1):
        path = [tidy(part).strip('";') for part in ARROW.split(line)[::2]]
        if line.strip() and (NOT_A_CAUSE.search(line) or not all(path)):
            raise junk(number, line)
        nx.add_path(graph, filter(None, path))
    return graph


def _from_cells(lines: list[str], names: Sequence[str] | None) -> nx.DiGraph:
    sep = dialect.find_separator(lines[:150])
    rows = list(dialect.split([tidy(line) for line in lines] if sep == " " else lines, sep))
    cells = [[tidy(cell) for cell in row.cells[: row.span]] for row in rows]
    if not cells:
        return nx.DiGraph()
    if (matrix := _from_matrix(cells, names)) is not None:
        return matrix

    heading = [cell.casefold().replace(" ", "") for cell in cells[0]]
    ends = next((pair for pair in _END_NAMES if set(pair) <= set(heading)), None)
    if ends and names is not None and set(cells[0]) <= set(names):
        ends = None
    tail, head = map(heading.index, ends) if ends else (0, 1)
    graph = nx.DiGraph()
    for row, found in list(zip(rows, cells, strict=True))[bool(ends) :]:
        weighted = len(found) == 3 and as_number(found[2])
        if len(found) == 1 and found[0] in (names or ()):
            graph.add_node(found[0])
        elif len(found) > max(tail, head) and (ends or weighted or len(found) == 2):
            graph.add_edge(found[tail], found[head])
        else:
            remedy = "Give two names on each line, or a square matrix of 0 and 1."
            raise junk(row.end, lines[row.end - 1], remedy)
    if "" in graph:
        raise InputError("An edge lacks one of its ends. Give two names on each line.")
    return graph


def _from_matrix(cells: list[list[str]], names: Sequence[str] | None) -> nx.DiGraph | None:
    """Read a square matrix, row → column, with or without labels; None if it is not one."""
    labels = [cell for cell in cells[0] if cell]
    size = len(cells) - 1
    if (weights := _square(cells)) is not None and (size > 1 or not weights.diagonal().any()):
        columns = list(names or (f"X{i + 1}" for i in range(len(cells))))
        if len(columns) != len(cells):
            raise InputError(
                f"The matrix has {len(cells)} rows, but the table has {len(columns)} columns. "
                "Give a row for each, or head the matrix with names."
            )
        row_names = columns
    elif len(labels) == size and (weights := _square(cells[1:])) is not None:
        columns = row_names = labels
    elif len(labels) >= size and (weights := _square([r[1:] for r in cells[1:]])) is not None:
        columns, row_names = labels[-size:], [row[0] for row in cells[1:]]
        if sorted(row_names) != sorted(columns):
            if size <= 2:  # A short edge list, whose last column is a number.
                return None
            if not all(name.isdecimal() for name in row_names):
                raise InputError("The matrix's rows and columns differ in name. Make them agree.")
            row_names = columns
    else:
        return None
    if len(set(columns)) < len(columns):
        raise InputError("The matrix names a variable twice. Name each once.")
    graph = nx.DiGraph()
    graph.add_nodes_from(columns)
    graph.add_edges_from((row_names[i], columns[j]) for i, j in np.argwhere(weights))
    return graph


def _square(cells: list[list[str]]) -> np.ndarray | None:
    if not cells or any(len(row) != len(cells) for row in cells):
        return None
    truth = {"true": "1", "false": "0"}
    try:
        weights = np.array([[truth.get(x.lower(), x) for x in row] for row in cells], dtype=float)
    except ValueError:
        return None
    return weights if np.isfinite(weights).all() else None
