"""Figures of a comparison: the scores, and their growth with the sample."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import plotly.graph_objects as go

from mbcore.evaluation.comparison import COSTS, Case, Comparison
from mbcore.evaluation.cross_validation import BASELINES
from mbcore.view import measures
from mbcore.view.charts import theme
from mbcore.view.vocabulary import MARKS, SERIES

HEIGHT = 480
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star", "hexagon")
_BAND = "rgba(128,140,160,0.09)"
_TIMES = {
    1e-4: "0.1 ms",
    1e-3: "1 ms",
    0.01: "10 ms",
    0.1: "0.1 s",
    1: "1 s",
    10: "10 s",
    100: "100 s",
}

Json = dict[str, Any]


def scores(
    comparison: Comparison, data: str, figures: Sequence[str], dark: bool = False
) -> go.Figure:
    """Draw a row per method and a panel per figure: a dot for each size, with its spread."""
    cases, methods = comparison.sizes(data), comparison.methods
    traces: list[Json] = []
    layout = striped_rows(methods, 34 if len(cases) > 1 else 24)
    annotations, width = [], 1 / len(figures)
    narrow, alone = len(figures) > 5, len(figures) == 1
    printed = 0.22 if alone else min(0.45 * width, 0.062)
    if alone:  # One of several, stacked on a phone.
        layout["height"] = 90 + (30 if len(cases) > 1 else 24) * len(methods)
    for i, figure in enumerate(figures):
        dots, values, left = f"x{2 * i + 2}", f"x{2 * i + 3}", i * width
        edge = left + printed
        layout[f"xaxis{dots[1:]}"] = {
            "domain": [edge + 0.004, left + width - 0.016],
            **_scale(comparison, cases, figure),
            "showticklabels": not narrow,
        }
        layout[f"xaxis{values[1:]}"] = {
            "domain": [left + 0.006, edge],
            "range": [0, 1],
            "visible": False,
        }
        traces += [
            {**_dots(comparison, cases, case, figure, dark), "xaxis": dots, "showlegend": i == 0}
            for case in cases
        ]
        traces.append({**_values(comparison, cases[-1], figure), "xaxis": values})
        annotations.append(_title(figure, left + 0.006, two_lines=narrow))
    for y, name in enumerate(methods):
        gaps = [(c, s) for c, n, s in comparison.troubles() if n == name and c.data == data]
        if gaps:
            case, summary = gaps[0]
            where = f" at {case.rows:,} rows" if len(gaps) < len(cases) else ""
            note = {"text": f"<i>{summary.status}{where}</i>", "x": 0.006, "y": y, "xref": "paper"}
            look = {"font": {"color": MARKS["removed"].colour(dark)}, "xanchor": "left"}
            annotations.append({**note, **look, "showarrow": False})
    layout |= {
        "annotations": annotations,
        "showlegend": len(cases) > 1,
        "legend": {"x": 1, "xanchor": "right", "y": 0, "yref": "container", "yanchor": "bottom"},
        "margin": {"t": 44 if narrow else 28, "b": 30, "r": 0},
    }
    return go.Figure(traces, layout)


def curves(comparison: Comparison, data: str, figures: Sequence[str]) -> go.Figure:
    """Draw each figure against the number of rows, with a line per method."""
    cases, width = comparison.sizes(data), 1 / len(figures)
    sizes = [case.rows for case in cases]
    traces = []
    layout: Json = {"height": HEIGHT, "annotations": []}
    for i, figure in enumerate(figures):
        n = i + 2
        layout[f"xaxis{n}"] = {
            "domain": [i * width + 0.055, (i + 1) * width - 0.012],
            "anchor": f"y{n}",
            "type": "log",
            "tickvals": sizes,
            "tickformat": ",",
            "title": {"text": "Rows"},
        }
        layout[f"yaxis{n}"] = {**_scale(comparison, cases, figure), "anchor": f"x{n}", "nticks": 7}
        layout["annotations"].append(_title(figure, i * width + 0.055, two_lines=False))
        for name, colour, symbol in zip(comparison.methods, cycle(SERIES), cycle(_SYMBOLS)):
            points = [(case, name) for case in cases]
            traces.append(
                {
                    **_points(comparison, points, figure, "y", colour),
                    "x": sizes,
                    "xaxis": f"x{n}",
                    "yaxis": f"y{n}",
                    "mode": "lines+markers",
                    "name": theme.escape(name),
                    "legendgroup": theme.escape(name),
                    "showlegend": i == 0,
                    "marker": {"color": colour, "symbol": symbol, "size": 8},
                    "line": {"width": 1.8},
                }
            )
    legend = {"orientation": "v", "x": 1.0, "y": 1, "yanchor": "top", "tracegroupgap": 2}
    if len(figures) == 1:  # One of several, stacked on a phone.
        legend |= {"orientation": "h", "x": 0, "y": -0.25}
        layout["height"] = 340
    return go.Figure(traces, layout | {"legend": legend})


def striped_rows(methods: Sequence[str], pitch: int, extra: int = 90) -> Json:
    """Lay out a striped row for each method, the first on top."""
    band = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "layer": "below", "fillcolor": _BAND}
    return {
        "height": min(max(HEIGHT, extra + pitch * len(methods)), extra + 70 * len(methods)),
        "shapes": [
            {**band, "y0": y - 0.5, "y1": y + 0.5, "line": {"width": 0}}
            for y in range(0, len(methods), 2)
        ],
        "yaxis": {
            "tickvals": list(range(len(methods))),
            "ticktext": [f"{theme.escape(name)} " for name in methods],
            "tickfont": {"size": 14},
            "range": [len(methods) - 0.5, -0.5],
            "anchor": "free",
            "showgrid": False,
            "zeroline": False,
            "fixedrange": True,
        },
    }


def _title(figure: str, x: float, two_lines: bool) -> Json:
    words = measures.label(figure)
    if two_lines and "." in figure:
        model = measures.model(figure)
        words = f"{model}</b><br>{words.removeprefix(model).strip()}<b>"
    place = {
        "x": x,
        "y": 1,
        "xref": "paper",
        "yref": "paper",
        "xanchor": "left",
        "yanchor": "bottom",
    }
    return {"text": f"<b>{words}</b>", "showarrow": False, "align": "left", **place}


def _scale(comparison: Comparison, cases: Sequence[Case], figure: str) -> Json:
    """Choose an axis: costs that span orders of magnitude get a logarithmic one."""
    axis = {"anchor": "y", "nticks": 4, "zeroline": False, "fixedrange": True, "tickangle": 0}
    axis["tickfont"] = {"size": 11}
    if not figure.endswith(COSTS):
        return axis | {"tickformat": ".0%" if figure.endswith(("accuracy", "balanced")) else ".4~f"}
    means = [
        m for c in cases for name in comparison.methods if (m := comparison.mean(c, name, figure))
    ]
    timed = figure.endswith("seconds")
    if not means or max(means) < 20 * min(means):
        ticks = {"tickformat": "~s", "ticksuffix": "s"} if timed else {"tickformat": "~s"}
        return axis | {"rangemode": "tozero", "nticks": 3, **ticks}
    decades = {10.0**k: f"{10.0**k:g}" for k in range(3)} if not timed else _TIMES
    if not timed:
        decades |= {10.0**k: f"{10 ** (k % 3)}{'kMG'[k // 3 - 1]}" for k in range(3, 12)}
    shown = [tick for tick in decades if min(means) / 1.5 <= tick <= max(means) * 1.5]
    shown = shown[:: 1 + len(shown) // 3]
    return axis | {"type": "log", "tickvals": shown, "ticktext": [decades[tick] for tick in shown]}


def _points(
    comparison: Comparison, points: Sequence[tuple[Case, str]], figure: str, axis: str, colour: str
) -> Json:
    """Return the means of some cases and methods along one axis, with whiskers and hover text."""
    means: list[float | None] = []
    above, below, hover = [], [], []
    for case, name in points:
        mean = comparison.mean(case, name, figure)
        summary = comparison.summaries[case].get(name)
        costly = figure.endswith(COSTS)
        # The constant guess would squash the scale, and no cost can be zero on a logarithmic one.
        hidden = name == BASELINES["constant"] or (costly and not mean)
        means.append(None if hidden else mean)
        sd = summary.sd.get(figure, 0) if summary else 0
        above.append(sd if costly else min(sd, 1 - (mean or 0)))
        below.append(min(sd, 0.9 * (mean or 0)) if costly else sd)
        value = measures.with_spread(figure, summary) if summary else ""
        hover.append(theme.escape(f"{name}, {case.rows:,} rows: {value}"))
    whiskers = {"array": above, "arrayminus": below, "color": colour, "thickness": 1.2, "width": 0}
    return {axis: means, f"error_{axis}": whiskers, "hovertext": hover, "hoverinfo": "text"}


def _dots(
    comparison: Comparison, cases: Sequence[Case], case: Case, figure: str, dark: bool
) -> Json:
    place, count = cases.index(case), len(cases)
    back = count - 1 - place
    colour = SERIES[back % len(SERIES)] if back else MARKS["selected"].colour(dark)
    shift = (place - (count - 1) / 2) * 0.72 / count
    return {
        **_points(comparison, [(case, name) for name in comparison.methods], figure, "x", colour),
        "y": [y + shift for y in range(len(comparison.methods))],
        "mode": "markers",
        "name": f"{case.rows:,} rows",
        "legendgroup": str(case.rows),
        "marker": {
            "color": colour,
            "symbol": _SYMBOLS[back % len(_SYMBOLS)],
            "size": 7 if back else 9,
        },
    }


def _values(comparison: Comparison, case: Case, figure: str) -> Json:
    """Print the means beside their dots, with the best score in bold unless all share it."""
    means = [comparison.mean(case, name, figure) for name in comparison.methods]
    texts = ["" if mean is None else measures.number(figure, mean) for mean in means]
    known = [mean for mean in means if mean is not None]
    best = measures.number(figure, max(known)) if known and not figure.endswith(COSTS) else ""
    bold = {best: f"<b>{best}</b>"} if best and texts.count(best) < len(known) else {}
    return {
        "x": [0] * len(texts),
        "y": list(range(len(texts))),
        "text": [bold.get(text, text) for text in texts],
        "mode": "text",
        "textposition": "middle right",
        "cliponaxis": False,
        "hoverinfo": "skip",
        "showlegend": False,
    }
