"""A method's score for each feature as a bar, marked by what the result made of the feature."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mbcore.view.charts import theme
from mbcore.view.vocabulary import MARKS, verdict

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from mbcore.view.graph.blanket import Blanket

_BEST, _MOST = 12, 20


def bars(blanket: Blanket, title: str, dark: bool) -> go.Figure:
    """Draw the best-ranked features, and the true members wherever they rank."""
    import plotly.graph_objects as go

    values, true = blanket.probabilities or blanket.scores, blanket.true
    shown = [n for i, n in enumerate(values) if i < _BEST or n in (true or ())][:_MOST]

    def mark_of(name: str) -> str:
        if true is not None:
            return verdict(name, blanket.selected, true)
        return "selected" if name in blanket.selected else "other"

    figure = go.Figure()
    for mark in dict.fromkeys(map(mark_of, shown)):
        own = [name for name in shown if mark_of(name) == mark]
        figure.add_bar(
            y=[shown.index(name) for name in own],
            x=[values[name] for name in own],
            text=[f"{values[name]:.3f}  {MARKS[mark].label}" for name in own],
            textposition="outside",
            hoverinfo="skip",
            orientation="h",
            marker=theme.bar(mark, dark),
        )
    ends = [0, *(1.35 * values[name] for name in shown)]
    ticks = {"tickvals": list(range(len(shown))), "ticktext": list(map(theme.escape, shown))}
    return figure.update_layout(
        height=480,
        barmode="overlay",
        showlegend=False,
        margin={"t": 4},
        xaxis={"title": title, "range": [min(ends), max(ends) or 1]},
        yaxis={**ticks, "autorange": "reversed", "showgrid": False, "zeroline": False},
        yaxis_ticklabelstandoff=6,
    )
