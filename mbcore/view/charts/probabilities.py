"""Blanket probabilities as bars, as a weighted graph, and against the truth."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

import networkx as nx
import plotly.graph_objects as go

from mbcore.explain.wording import runs
from mbcore.methods.posterior.marginals import Marginals
from mbcore.view.charts import theme
from mbcore.view.graph import layout
from mbcore.view.graph.drawing import Edge, Node, Panel
from mbcore.view.vocabulary import MARKS, SERIES, verdict

if TYPE_CHECKING:
    from mbcore.evaluation.calibration import Band
    from mbcore.result import Result
    from mbcore.view.graph.blanket import Blanket

LEAST = 0.05
"""A feature with a smaller probability is drawn only if there is another reason to."""
MOST = 30
ROLES = {
    "parent": (runs.ROLES["parent"], SERIES[0], ""),
    "child": (runs.ROLES["child"], SERIES[2], "\\"),
    "neighbour": (runs.ROLES["neighbour"], SERIES[5], "|"),
    "spouse": (runs.ROLES["spouse"], SERIES[4], "."),
}
"""Each role's label, colour and fill pattern."""
BOTH = "both"
_LONGEST_NAME = 26
_HATCH = {"fillmode": "overlay", "fgcolor": "white", "fgopacity": 0.55, "size": 7, "solidity": 0.2}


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


def bars(
    result: Result,
    names: Sequence[str],
    cut: float | None = None,
    true: Collection[str] | None = None,
    dark: bool = False,
    chosen_by: Mapping[str, str] | None = None,
) -> go.Figure:
    """Draw a bar for each name, split by role, with a line at `cut`.

    Beside it stands the verdict of the `true` blanket, or else who it was `chosen_by`.
    """
    roles, totals = result.details_as(Marginals).roles, result.probabilities or {}
    rows, shown = list(range(len(names))), [theme.escape(name) for name in names]
    figure = go.Figure()
    for role, (label, colour, pattern) in ROLES.items():
        figure.add_bar(
            x=[roles[name][role] if name in roles else 0 for name in names],
            y=rows,
            name=label,
            orientation="h",
            marker={"color": colour, "pattern": {"shape": pattern, **_HATCH}, "line_width": 0},
            customdata=shown,
            hovertemplate=f"%{{customdata}} as {label}: %{{x:.2f}}<extra></extra>",
        )
    selected = result.selected
    asides = [_verdict(name, selected, true, dark) for name in names]
    if chosen_by:
        truths = ["" if true is None else ", true" if n in true else ", false" for n in names]
        asides = [chosen_by[n] + truth for n, truth in zip(names, truths, strict=True)]
        selected = [name for name in names if chosen_by[name] != BOTH]
    figure.add_scatter(
        x=[1.02] * len(names),
        y=rows,
        mode="text",
        text=[f"{totals[n]:.2f}  {aside}" for n, aside in zip(names, asides, strict=True)],
        textposition="middle right",
        hoverinfo="skip",
        showlegend=False,
    )
    if cut is not None:
        ink = MARKS["target"].colour(dark)
        figure.add_vline(cut, line={"color": ink, "width": 1.5, "dash": "dash"})
    ticks = [f"<b>{_short(n)}</b>" if n in selected else _short(n) for n in names]
    return figure.update_layout(
        barmode="stack",
        bargap=0.3,
        height=90 + 24 * len(names),
        legend={"traceorder": "normal"},
        xaxis={
            "title": "Probability of being in the blanket",
            "range": [0, 1.6 if any(asides) else 1.17],
            "tickvals": [0, 0.25, 0.5, 0.75, 1],
            "fixedrange": True,
        },
        yaxis={
            "tickvals": rows,
            "ticktext": ticks,
            "range": [len(names) - 0.5, -0.5],
            "ticklabelstandoff": 6,
            "showgrid": False,
            "zeroline": False,
            "fixedrange": True,
        },
    )


def _short(name: str) -> str:
    return theme.escape(name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…")


def _verdict(name: str, selected: Collection[str], true: Collection[str] | None, dark: bool) -> str:
    if true is None or not (mark := MARKS[verdict(name, selected, true)]).glyph:
        return ""
    return f'<span style="color:{mark.colour(dark)}">{mark.glyph} {mark.label}</span>'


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
    subtitle = "thicker is likelier"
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
