"""A drawing of marked nodes and edges, as data for `graph.js`, which shows it with vis-network."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from mbcore.view import vocabulary
from mbcore.view.document import document, literal
from mbcore.view.graph import layout
from mbcore.view.graph.narrow import narrowed
from mbcore.view.vocabulary import MARKS


@dataclass(frozen=True)
class Node:
    name: str
    marks: tuple[str, ...] = ("other",)
    note: str = ""
    """A sentence shown on hover or focus."""
    weight: float | None = None
    """From 0 to 1, drawn as a bar along the node's foot."""


@dataclass(frozen=True)
class Edge:
    source: str
    target: str
    mark: str = "other"
    directed: bool = True
    weight: float | None = None
    """From 0 to 1, drawn as thickness."""
    note: str = ""
    ends: tuple[str, str] | None = None
    """The marks "tail", "arrow" or "circle" at the source and target, overriding `directed`."""

    @property
    def drawn_ends(self) -> tuple[str, str]:
        return self.ends or ("tail", "arrow" if self.directed else "tail")


@dataclass(frozen=True)
class Panel:
    """One picture. Panels that share `positions` are drawn at one scale and move together."""

    title: str
    nodes: Sequence[Node]
    edges: Sequence[Edge]
    positions: layout.Positions
    subtitle: str = ""


def payload(
    panels: Sequence[Panel],
    *,
    height: int = 420,
    columns: int | None = None,
    hint: str = "",
    legend: bool = True,
    edge_legend: dict[str, str] | None = None,
) -> dict[str, object]:
    """Return what `graph.js` draws. `edge_legend` gives words for the marks that edges carry."""
    used = {mark for panel in panels for node in panel.nodes for mark in node.marks}
    return {
        "panels": [_panel(panel) for panel in panels],
        "marks": vocabulary.as_json(),
        "legend": [key for key in MARKS if legend and key in used],
        "edgeLegend": list((edge_legend or {}).items()),
        "height": height,
        "columns": columns or len(panels),
        "hint": hint,
    }


def _panel(panel: Panel) -> dict[str, object]:
    nodes = sorted(panel.nodes, key=lambda node: panel.positions[node.name][::-1])

    def arranged(at: layout.Positions) -> dict[str, object]:
        drawn = {node.name: at[node.name] for node in nodes}
        bends = [layout.bend(drawn, edge.source, edge.target) for edge in panel.edges]
        return {"at": list(drawn.values()), "bends": bends, "frame": frame(at)}

    return {
        "title": panel.title,
        "subtitle": panel.subtitle,
        "nodes": [{**vars(node), "width": layout.width(node.name)} for node in nodes],
        "edges": [{**vars(edge), "ends": edge.drawn_ends} for edge in panel.edges],
        "wide": arranged(panel.positions),
        "narrow": arranged(narrowed(panel.positions)),
    }


def frame(positions: layout.Positions) -> tuple[float, float, float, float]:
    """Return the left, top, right and bottom of the boxes at `positions`."""
    xs = [x + side * layout.width(n) / 2 for n, (x, _) in positions.items() for side in (-1, 1)]
    ys = [y + side * layout.HEIGHT / 2 for _, y in positions.values() for side in (-1, 1)]
    return min(xs, default=0), min(ys, default=0), max(xs, default=0), max(ys, default=0)


@cache
def vis_script() -> str:
    """Return the vis-network that pyvis ships. Importing pyvis itself would load IPython."""
    path = distribution("pyvis").locate_file("pyvis/lib/vis-9.1.2/vis-network.min.js")
    return Path(str(path)).read_text("utf-8")


@cache
def script() -> str:
    """Return the JavaScript that defines `drawGraphs(root, payload, actions)`."""
    return "".join(Path(__file__).with_name(n).read_text("utf-8") for n in ("panel.js", "graph.js"))


@cache
def css() -> str:
    return vocabulary.css() + Path(__file__).with_name("graph.css").read_text("utf-8")


def standalone(panels: Sequence[Panel], height: int = 420) -> str:
    """Return a whole HTML page that shows the panels offline, for a notebook or a file."""
    draw = f'drawGraphs(document.querySelector("div"), {literal(payload(panels, height=height))})'
    style = f"body{{font-family:system-ui,sans-serif}}{css()}"
    return document("Markov blanket", style, "<div></div>", vis_script(), f"{script()}\n{draw}")
