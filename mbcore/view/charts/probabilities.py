"""Blanket probabilities as a weighted graph, and against the truth."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

import networkx as nx
import plotly.graph_objects as go

from mbcore.methods.posterior.marginals import Marginals
from mbcore.view.charts import theme
from mbcore.view.graph import layout
from mbcore.view.graph.drawing import Edge, Node, Panel
from mbcore.view.vocabulary import MARKS

if TYPE_CHECKING:
    from mbcore.evaluation.calibration import Band
    from mbcore.result import Result
    from mbcore.view.graph.blanket import Blanket

LEAST = 0.05
"""A feature with a smaller probability is drawn only if there is another reason to."""
MOST = 30


def worth_showing(result: Result, also: Collection[str] = ()) -> list[str]:
    """List the features that are probable enough, selected or in `also`, likeliest first."""
    wanted = {*also, *result.selected}
    return [n for n, p in (result.probabilities or {}).items() if p >= LEAST or n in wanted]


def automatic_cut(result: Result) -> float:
    """Return the threshold nearest to a half that parts the selected features from the rest."""
    given = result.probabilities or {}
    aside = {*result.selected, *(n for names in result.stand_ins.values() for n in names)}
    lowest = min((given[n] for n in result.selected if n in given), default=1.0)
    highest = max((p for n, p in given.items() if n not in aside), default=0.0)
    return max(0.0, min(max(0.5, highest + 0.005), lowest - 0.005))


def weighted_graph(blanket: Blanket, names: Sequence[str]) -> Panel:
    """Draw the target and some features, with every edge among them as thick as it is probable."""
    result, target = blanket.result, blanket.target
    drawn, inside = [target, *names], {target, *blanket.selected}
    edges, links = [], nx.Graph()
    links.add_nodes_from(drawn)
    for e in result.details_as(Marginals).edges(LEAST):
        if e.source in links and e.target in links:
            mark = "selected" if {e.source, e.target} <= inside else "other"
            note = (
                f"Probability {e.probability:.2f}: {e.forward:.2f} from {e.source} to {e.target}, "
                f"{e.backward:.2f} the other way, {e.undirected:.2f} with no known direction."
            )
            directed = e.forward > e.probability / 2
            edges.append(Edge(e.source, e.target, mark, directed, e.probability, note))
            links.add_edge(e.source, e.target, weight=e.probability)
    if blanket.truth:
        positions = layout.around(blanket.truth, target, extra=names)
    else:
        anchors = dict(nx.bfs_predecessors(nx.maximum_spanning_tree(links), target))
        positions = layout.star(target, anchors | {n: target for n in names if n not in anchors})
    nodes = [
        Node(n, blanket.marks(n), blanket.note(n), blanket.probabilities.get(n)) for n in drawn
    ]
    subtitle = "thicker is likelier" + ("" if blanket.truth else "; arrows assume no hidden cause")
    return Panel("Probable edges", nodes, edges, {n: positions[n] for n in drawn}, subtitle)


def calibration_plot(bands: Sequence[Band], dark: bool = False) -> go.Figure:
    """Plot how often features were true members against the probability that they were given."""
    figure = go.Figure()
    figure.add_scatter(
        x=[0, 1],
        y=[0, 1],
        mode="lines",
        name="perfect",
        line={"color": MARKS["other"].colour(dark), "dash": "dot", "width": 1.5},
        hoverinfo="skip",
    )
    figure.add_scatter(
        x=[band.promised for band in bands],
        y=[band.true for band in bands],
        mode="markers+text",
        name="this sample, with the number of pairs",
        text=[f"{band.pairs:,}" for band in bands],
        textposition="top center",
        marker=theme.marker("correct", dark)
        | {"size": [min(26, 4 + band.pairs**0.5) for band in bands], "opacity": 0.85},
        hovertemplate="%{text} pairs given %{x:.2f} on average: %{y:.0%} true<extra></extra>",
    )
    axis = {"range": [-0.08, 1.16], "dtick": 0.25, "fixedrange": True}
    return figure.update_layout(
        height=340,
        xaxis={"title": "Probability given", **axis},
        yaxis={"title": "True members", "tickformat": ".0%", **axis},
    )
