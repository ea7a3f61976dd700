"""A result as files to take away."""

from __future__ import annotations

import re
import textwrap
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from mbcore.errors import unknown
from mbcore.evaluation import shortlist
from mbcore.evaluation.review import Review, review
from mbcore.networks.structure import each_edge
from mbcore.view import summary
from mbcore.view.graph.blanket import Blanket
from mbcore.view.graph.mici import Analysis
from mbcore.view.graph.svg import svg, xml_safe
from mbcore.view.script import Origin, script

if TYPE_CHECKING:
    import networkx as nx

    from mbcore.evaluation.trust import Trust
    from mbcore.result import Result


class Kind(NamedTuple):
    label: str
    suffix: str
    mime: str


KINDS = {
    "list": Kind("Feature list", ".csv", "text/csv"),
    "table": Kind("Reduced table", ".csv", "text/csv"),
    "svg": Kind("SVG", ".svg", "image/svg+xml"),
    "graphml": Kind("GraphML", ".graphml", "application/graphml+xml"),
    "dot": Kind("DOT", ".dot", "text/vnd.graphviz"),
    "report": Kind("Report", ".html", "text/html"),
    "code": Kind("Python code", ".py", "text/x-python"),
}

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_HARMLESS = re.compile(r"[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?%?|[+-][+/-]*", re.ASCII)
"""A number, or signs with nothing to work on, as laboratories write them."""


def export(
    result: Result,
    kind: str,
    *,
    trust: Trust | Review | bool = True,
    origin: Origin | None = None,
    length: int | None = None,
) -> bytes:
    """Return the content of one of the `KINDS` of file.

    Parameters
    ----------
    result : Result
    kind : str
        "list", "table", "svg", "graphml", "dot", "report" or "code".
    trust : Trust, Review or bool
        For the report: an assessment or a whole review already made, or whether to make one.
    origin : Origin, optional
        Tells the report and the code where the rows came from.
    length : int, optional
        Cut the ranked list to so many features. The graphs still show all that were selected.

    Returns
    -------
    bytes

    Examples
    --------
    >>> import mbcore
    >>> result = mbcore.select(mbcore.load_network("asia").sample(500, seed=0), "dysp", "dcmb")
    >>> export(result, "list").split(b",")[:2]
    [b'feature', b'role']
    """
    if kind == "list":
        return csv_bytes(_list(result, shortlist.features(result, length)))
    if kind == "table":
        return csv_bytes(_table(result, shortlist.features(result, length)))
    if kind == "report":
        from mbcore.view.report import report

        found = trust if isinstance(trust, Review) else review(result, trust, length)
        text = report(result, found, _code(result, origin, length), origin)
    elif kind == "code":
        text = _code(result, origin, length)
    elif kind == "svg":
        text = svg(
            (Analysis if result.method == "mici" else Blanket)(result).panels(),
            note=summary.arrows(result),
        )
    elif kind in ("graphml", "dot"):
        text = (_graphml if kind == "graphml" else _dot)(_graph(result))
    else:
        raise unknown("kind of export", kind, KINDS)
    return text.encode(errors="backslashreplace")


def file_name(target: str, kind: str) -> str:
    """Suggest a name that is safe in any folder."""
    stem = re.sub(r"\W+", "_", target).strip("_")[:60] or "target"
    suffix = KINDS[kind].suffix
    return f"{stem}-{'graph' if suffix == f'.{kind}' else kind}{suffix}"


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """Write a frame, without its index, so that a spreadsheet runs none of its text."""
    safe = pd.DataFrame({i: _column(values) for i, (_, values) in enumerate(frame.items())})
    # Ending lines with both characters has either of them quoted within a cell.
    text = safe.to_csv(index=False, header=list(map(_inert, frame.columns)), lineterminator="\r\n")
    # Without a byte-order mark, Excel misreads UTF-8.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", errors="backslashreplace")


def _column(values: pd.Series) -> pd.Series:
    if values.dtype.kind == "f":
        whole = ((values == np.floor(values)) & (values.abs() < 2**53) | values.isna()).all()
        return values.astype("Int64") if whole else values
    return values if values.dtype.kind in "biuM" else values.map(_inert, na_action="ignore")


def _inert(value: object) -> str:
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def _table(result: Result, features: list[str]) -> pd.DataFrame:
    """Return the user's own rows, with the columns that give their roles, to be analysed again."""
    roles = result.data.roles
    names = [*(role.column for role in roles.stated.values()), *map(roles.source, features)]
    columns = dict.fromkeys(name for name in (*names, result.target) if name is not None)
    return result.problem.source.to_frame(columns, as_written=True)


def _code(result: Result, origin: Origin | None, length: int | None) -> str:
    cut = (
        "\n# The list was then cut short.\n"
        "from mbcore.evaluation.shortlist import shortlist\n\n"
        f"print(shortlist(result, {length}).features)\n"
    )
    return script(result, origin) + ("" if length is None else cut)


def _list(result: Result, names: list[str]) -> pd.DataFrame:
    unverified = result.unverified
    via, stand_ins = result.via, result.stand_ins
    columns: dict[str, list] = {
        "feature": names,
        "role": [result.roles.get(name, "selected") for name in names],
        "unverified": [name in unverified for name in names],
        "found_through": [" | ".join(via.get(name, ())) for name in names],
        "stand_ins": [" | ".join(stand_ins.get(name, ())) for name in names],
    }
    for title, values in (("probability", result.probabilities), ("score", result.scores)):
        if values:
            columns[title] = list(map(values.get, names))
    return pd.DataFrame(columns)


def _graph(result: Result) -> nx.DiGraph:
    """Return the result's graph, with a role on each node, and each edge marked if undirected."""
    graph, roles = result.graph, result.roles | {result.target: "target"}
    probabilities = result.probabilities or {}
    for name, attributes in graph.nodes.items():
        attributes["role"] = roles.get(name, "not selected")
        if name in probabilities:
            attributes["probability"] = probabilities[name]
    if assumed := summary.arrows(result):
        graph.graph["assumption"] = assumed
    for (a, b), attributes in graph.edges.items():
        attributes["undirected"] = graph.has_edge(b, a)
    return graph


def _graphml(graph: nx.DiGraph) -> str:
    import networkx as nx

    return "\n".join(nx.generate_graphml(nx.relabel_nodes(graph, xml_safe))) + "\n"


def _dot(graph: nx.DiGraph) -> str:
    def quoted(name: str) -> str:
        escapes = {"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n", "\r": "\\r"}
        return f'"{xml_safe(name).translate(str.maketrans(escapes))}"'

    styles = {"target": "bold,filled", "spouse": "rounded", "not selected": "dotted"}
    lines = ["digraph blanket {", "  node [shape=box];"]
    if assumed := graph.graph.get("assumption"):
        lines.append(f"  graph [label={quoted(textwrap.fill(assumed))}];")
    for name, role in graph.nodes(data="role"):
        style = styles.get(role, "solid")
        lines.append(f'  {quoted(name)} [label={quoted(name)}, role="{role}", style="{style}"];')
    for a, b in each_edge(graph):
        lines.append(f"  {quoted(a)} -> {quoted(b)}{' [dir=none]' * graph.has_edge(b, a)};")
    return "\n".join([*lines, "}\n"])
