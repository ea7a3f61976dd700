"""Who chose what: the methods of a comparison against the features that they selected."""

from __future__ import annotations

from collections.abc import Collection, Mapping

import plotly.graph_objects as go

from mbcore.data.dataset import natural_key
from mbcore.view.charts import theme
from mbcore.view.charts.compare import striped_rows
from mbcore.view.vocabulary import MARKS, verdict

MOST_FEATURES = 36


def grid(
    choices: Mapping[str, Mapping[str, float]], blanket: Collection[str] | None, dark: bool = False
) -> go.Figure:
    """Draw method against feature. A mark's area is the share of samples or folds that chose it."""
    features, true = columns(choices, blanket)[:MOST_FEATURES], blanket or ()
    points: dict[str, list[tuple[int, int, float, str]]] = {}
    for y, (method, shares) in enumerate(choices.items()):
        for x, feature in enumerate(features):
            if feature in shares or feature in true:
                mark = "selected" if blanket is None else verdict(feature, shares, true)
                share = shares.get(feature, 0)
                words = f"{method} chose {feature} in {share:.0%} of its runs"
                points.setdefault(mark, []).append((x, y, share, theme.escape(words)))
    widest = min(24, 760 / max(1, len(features)))
    traces = []
    for mark in filter(points.__contains__, MARKS):
        xs, ys, chosen, hover = zip(*points[mark], strict=True)
        sizes = [widest * (share or 0.3) ** 0.5 for share in chosen]
        marker = {**theme.marker(mark, dark), "size": sizes, "opacity": 1}
        marker["line"] = {"width": 1.6 * (mark == "false_negative")}
        traces.append(
            {
                "x": xs,
                "y": ys,
                "mode": "markers",
                "name": MARKS[mark].label,
                "marker": marker,
                "hovertext": hover,
                "hoverinfo": "text",
            }
        )
    layout = striped_rows(list(choices), 28, extra=150)
    layout["xaxis"] = {
        "side": "top",
        "tickvals": list(range(len(features))),
        "ticktext": [theme.escape(f if len(f) < 21 else f[:19] + "…") for f in features],
        "tickangle": 0 if sum(max(9, len(f)) for f in features) < 100 else -40,
        "range": [-0.6, len(features) - 0.4],
        "zeroline": False,
        "fixedrange": True,
    }
    if 0 < len(true) < len(features):
        line = {"color": MARKS["other"].colour(dark), "dash": "dot", "width": 1}
        span = {"x0": len(true) - 0.5, "x1": len(true) - 0.5, "y0": 0, "y1": 1, "yref": "paper"}
        layout["shapes"].append({"type": "line", "line": line, **span})
    legend = {"y": -0.01, "yanchor": "top", "itemsizing": "constant"}
    return go.Figure(traces, layout | {"legend": legend, "showlegend": True, "margin": {"r": 40}})


def turned(grid: go.Figure) -> go.Figure:
    """Turn a `grid` so that the features run down, as a phone has room for."""
    across, down = grid.layout.xaxis, grid.layout.yaxis
    n_methods, n_features = len(down.tickvals), len(across.tickvals)
    scale = min(22, 230 / n_methods) / max(max(trace.marker.size) for trace in grid.data)
    traces = [
        trace.update(x=trace.y, y=trace.x, marker_size=[scale * s for s in trace.marker.size])
        for trace in grid.data
    ]
    layout = striped_rows(across.ticktext, 0)
    layout.update(height=170 + 26 * n_features, showlegend=True)
    layout["yaxis"] |= {"ticktext": across.ticktext, "tickfont": {"size": 12}}
    ticks = {"tickvals": down.tickvals, "ticktext": down.ticktext, "tickangle": -90}
    layout["xaxis"] = across.update(**ticks, range=[-0.6, n_methods - 0.4])
    return go.Figure(traces, layout | {"legend": grid.layout.legend})


def columns(
    choices: Mapping[str, Mapping[str, float]], blanket: Collection[str] | None
) -> list[str]:
    """Order the features of the grid: the true blanket, then the rest, most chosen first."""
    total: dict[str, float] = dict.fromkeys(blanket or (), 0.0)
    for shares in choices.values():
        total |= {name: total.get(name, 0) + share for name, share in shares.items()}
    return sorted(total, key=lambda f: (f not in (blanket or ()), -total[f], natural_key(f)))
