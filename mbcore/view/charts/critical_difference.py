"""Demšar's critical-difference diagram."""

from __future__ import annotations

import math
from typing import Any

import plotly.graph_objects as go

from mbcore.evaluation.ranks import Ranking
from mbcore.view.charts import theme
from mbcore.view.vocabulary import MARKS


def diagram(ranking: Ranking, dark: bool = False, narrow: bool = False) -> go.Figure:
    """Hang each method from its mean rank, best on the left. A bar joins those not told apart."""
    ink, blue, grey = (MARKS[mark].colour(dark) for mark in ("target", "selected", "other"))
    ranks, cliques, cd = ranking.mean_ranks, ranking.cliques(), ranking.critical_difference
    m, reach = len(ranks), max(len(ranks), 1 + cd)
    half = m if narrow else math.ceil(m / 2)  # A phone has room for names on one side.
    first, pad = 0.9 + 0.4 * len(cliques), 0.04 * (reach - 1)
    traces = [
        _line([1, m], [0, 0], ink, 1.5),
        {
            "x": list(range(1, m + 1)),
            "y": [0] * m,
            "text": list(range(1, m + 1)),
            "mode": "markers+text",
            "textposition": "top center",
            "marker": {"symbol": "line-ns-open", "size": 10, "color": ink},
            "hoverinfo": "skip",
        },
        _line([1, 1, 1, 1 + cd, 1 + cd, 1 + cd], [-1.25, -0.95, -1.1, -1.1, -1.25, -0.95], grey, 2),
    ]
    labels = [_label(f"critical difference, {cd:.2f}", 1 + cd / 2, -1.5, "center", grey)]
    for place, (name, mean) in enumerate(ranks.items()):
        left = place < half
        y, end = first + (place if left else m - 1 - place), 1 - pad if left else m + pad
        traces.append(_line([mean, mean, end], [0, y, y], grey, 1.3))
        words = f"<b>{theme.escape(name)}</b>"
        words = f"{words}  {mean:.2f} " if left else f" {mean:.2f}  {words}"
        labels.append(_label(words, end, y, "right" if left else "left", ink))
    for i, clique in enumerate(cliques):
        ends = [ranks[clique[0]] - pad / 4, ranks[clique[-1]] + pad / 4]
        traces.append(_line(ends, [0.5 + 0.4 * i] * 2, blue, 5))
    depth, side = first + half - 0.4, 70 + 8 * max(map(len, ranks))
    axis = {"visible": False, "fixedrange": True}
    layout = {
        "height": max(340, int(32 * (depth + 2))),
        "showlegend": False,
        "annotations": labels,
        "margin": {"l": side, "r": 12 if narrow else side, "t": 8, "b": 8},
        "xaxis": {"range": [1 - pad, reach + pad], **axis},
        "yaxis": {"range": [depth, -1.9], **axis},
    }
    return go.Figure(traces, layout)


def _line(x: list[float], y: list[float], colour: str, width: float) -> dict[str, Any]:
    line = {"color": colour, "width": width}
    return {"x": x, "y": y, "mode": "lines", "line": line, "hoverinfo": "skip"}


def _label(text: str, x: float, y: float, anchor: str, colour: str) -> dict[str, Any]:
    font = {"size": 14, "color": colour}
    return {"text": text, "x": x, "y": y, "xanchor": anchor, "showarrow": False, "font": font}
