"""The DCMB paper's Figures 1 and 5, for any data with a truth."""

from __future__ import annotations

import math
from dataclasses import replace
from statistics import median
from typing import TYPE_CHECKING

from mbcore.view.charts import theme
from mbcore.view.graph import layout
from mbcore.view.graph.blanket import Blanket
from mbcore.view.graph.drawing import Panel, frame
from mbcore.view.vocabulary import MARKS

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from mbcore.blame.relevancy import Relevancy

_ROW = 54
"""Rows stand close, so that two pictures fit one above the other at full size."""
_MARKS = {
    (True, True): "correct",
    (True, False): "false_positive",
    (False, True): "false_negative",
    (False, False): "other",
}
_LABELS = {"other": "true negative", "correct": "true positive"}


def side_by_side(blankets: dict[str, Blanket]) -> list[Panel]:
    """Draw several results for one target, which has a truth, on one layout (Figure 1)."""
    first, *_ = blankets.values()
    assert first.truth is not None
    concerned = (name for blanket in blankets.values() for name in blanket.concerned)
    names = list(dict.fromkeys([first.target, *concerned]))
    positions = layout.compact(layout.layered(first.truth.subgraph(names), aspect=0.85), _ROW)
    positions = layout.extend(positions, dict.fromkeys(names, first.target))
    return [
        replace(b.found(names, positions), title=title, subtitle=f"F1 {b.score.f1:.2f}")
        for title, b in blankets.items()
        if b.score
    ]


def full_height(panel: Panel) -> int:
    """Return the height at which a panel's names are drawn at full size."""
    _, top, _, bottom = frame(panel.positions)
    return round(bottom - top) + layout.HEIGHT


def _marked(points: list[Relevancy], mark: str) -> list[Relevancy]:
    return [p for p in points if _MARKS[p.admitted, p.neighbour] == mark]


def relevancy_finding(points: list[Relevancy]) -> str:
    """Say whether the errors lie nearer to 0 than the right answers, as the paper reports."""
    said = []
    for wrong, right in (("false_positive", "correct"), ("false_negative", "other")):
        errors, others = ([p.value for p in _marked(points, mark)] for mark in (wrong, right))
        if errors and others:
            said.append(
                f"The median {MARKS[wrong].label} stands at {median(errors):.1f}, and the median "
                f"{_LABELS[right]} at {median(others):.1f}.".replace("-", "−")
            )
    return " ".join(said) or "IdenCPC makes no error here. Try fewer rows."


def relevancy_figure(points: list[Relevancy], dark: bool = False) -> go.Figure:
    """Plot each variable's relevancy, a row for each target (Figure 5)."""
    import plotly.graph_objects as go

    rows = {target: i for i, target in enumerate(dict.fromkeys(p.target for p in points))}
    figure = go.Figure()
    for mark, size in (
        ("other", 6),
        ("correct", 9),
        ("false_negative", 13),
        ("false_positive", 12),
    ):
        own = _marked(points, mark)
        figure.add_scatter(
            x=[math.asinh(p.value) for p in own],
            y=[rows[p.target] for p in own],
            text=[f"{theme.escape(p.name)}: {p.value:.1f}" for p in own],
            mode="markers",
            marker=theme.marker(mark, dark, size) | {"opacity": 0.4 if mark == "other" else 1},
            name=_LABELS.get(mark, MARKS[mark].label),
            hoverinfo="text+name",
        )
    ticks = (-4, 0, 3, 30, 300, 3000)
    return figure.update_layout(
        height=490,
        xaxis={
            "title": "relevancy, ln α − ln p<br>← independent · dependent →",
            "tickvals": [math.asinh(tick) for tick in ticks],
            "ticktext": [f"{tick:,}".replace("-", "−") for tick in ticks],
            "zerolinecolor": MARKS["target"].colour(dark),
        },
        yaxis={
            "tickvals": list(rows.values()),
            "ticktext": list(map(theme.escape, rows)),
            "autorange": "reversed",
            "zeroline": False,
        },
    )
