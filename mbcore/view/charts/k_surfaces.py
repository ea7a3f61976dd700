"""The paper's Figures 2 to 4, as heat maps or in relief, and its conjectures about k."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from mbcore.evaluation.k_surfaces import KS, Contest, Surface, best_k, by_size, contests
from mbcore.view.charts.k_map import scale
from mbcore.view.vocabulary import MARKS, SERIES
from mbcore.words import joined

TITLES = {"f1": "F1", "precision": "Precision", "recall": "Recall"}
_TICKS = {"tickvals": [0, 0.5, 1], "fixedrange": True, "showgrid": False, "zeroline": False}
_VERDICTS = {"holds": "correct", "fails": "false_positive"}
_SPREAD = ("rgba(128,140,160,0.08)", "#8a6fd0")


def heat_maps(found: Sequence[Surface], measure: str, dark: bool = False) -> go.Figure:
    """Draw the mean at each sample size and, below it, the spread between samples if any."""
    sizes, title = by_size(found, measure), TITLES[measure]
    levels = 2 if any(len(scores) > 1 for scores in sizes.values()) else 1
    data: list[dict[str, Any]] = []
    layout: dict[str, Any] = {"height": 510 if levels == 2 else 330, "showlegend": False}
    notes = []
    for column, (rows, scores) in enumerate(sizes.items()):
        left, right = (column + 0.06) / len(sizes), (column + 0.76) / len(sizes)
        mean = scores.mean(axis=0)
        maps = [(mean, scale(dark), _heading(rows, mean), title)]
        if len(scores) > 1:
            heading = f"Spread: standard deviation of {len(scores)} samples"
            maps.append((scores.std(axis=0, ddof=1), _SPREAD, heading, "Standard deviation"))
        for level, (values, colours, heading, name) in enumerate(maps):
            n = 2 * column + level + 1
            axes = {"xaxis": f"x{n}", "yaxis": f"y{n}"}
            low, high = ((0.55, 1), (0, 0.38))[level] if levels == 2 else (0, 1)
            x_title = "k_or" if level == len(maps) - 1 else None
            layout[f"xaxis{n}"] = _axis((left, right), f"y{n}", x_title)
            layout[f"yaxis{n}"] = _axis((low, high), f"x{n}", None if column else "k_and")
            bar = {"x": right, "y": low, "yanchor": "bottom", "len": high - low, "thickness": 9}
            bar |= {"xpad": 5, "ypad": 0, "outlinewidth": 0, "nticks": 4, "tickformat": ".3f"}
            hover = f"k_or %{{x}}, k_and %{{y}}<br><b>{name} %{{z:.3f}}</b><extra></extra>"
            look = {"colorscale": colours, "colorbar": bar, "hovertemplate": hover}
            data.append({"type": "heatmap", "x": KS, "y": KS, "z": values.T, **look, **axes})
            if level == 0 and np.ptp(mean) > 0:
                data.append(_peak(mean) | axes)
            notes.append(_note(heading, left, high))
    return go.Figure({"data": data, "layout": layout | {"annotations": notes}})


def _axis(domain: tuple[float, float], anchor: str, title: str | None) -> dict[str, Any]:
    place = {"domain": domain, "anchor": anchor, "range": [-0.05, 1.05]}
    return {**place, "title": {"text": title}, **_TICKS}


def _heading(rows: int, mean: np.ndarray) -> str:
    return f"<b>{rows:,} rows</b>  best {mean.max():.3f} at " + "{:g} / {:g}".format(*best_k(mean))


def _peak(mean: np.ndarray) -> dict[str, Any]:
    x, y = best_k(mean)
    marker = {"symbol": "star", "size": 12, "color": "#f0c04a", "line": {"width": 1}}
    return {"type": "scatter", "x": [x], "y": [y], "marker": marker, "hoverinfo": "skip"}


def _note(text: str, x: float, y: float) -> dict[str, Any]:
    place = {"x": x, "y": y, "xref": "paper", "yref": "paper", "xanchor": "left"}
    return {"text": text, "yanchor": "bottom", "showarrow": False, **place}


def reliefs(found: Sequence[Surface], measure: str, dark: bool = False) -> go.Figure:
    """Draw the mean at each sample size as a surface, with a standard deviation either side."""
    sizes = by_size(found, measure)
    data: list[dict[str, Any]] = []
    layout: dict[str, Any] = {"height": 400, "showlegend": False, "annotations": []}
    grid = {"showbackground": False, "gridcolor": "rgba(128,140,160,0.4)", "tickfont": {"size": 10}}
    for column, (rows, scores) in enumerate(sizes.items()):
        scene, mean = f"scene{column + 1}", scores.mean(axis=0)
        common = {"type": "surface", "x": KS, "y": KS, "scene": scene, "showscale": False}
        hover = f"k_or %{{x}}, k_and %{{y}}<br><b>{TITLES[measure]} %{{z:.3f}}</b><extra></extra>"
        data.append({**common, "z": mean.T, "colorscale": scale(dark), "hovertemplate": hover})
        for side in (-1, 1) if len(scores) > 1 else ():
            z = (mean + side * scores.std(axis=0, ddof=1)).T
            veil = {"colorscale": [MARKS["other"].colour(dark)] * 2, "opacity": 0.16}
            data.append({**common, "z": z, "hoverinfo": "skip", **veil})
        left = column / len(sizes)
        layout[scene] = {
            "domain": {"x": [left, left + 1 / len(sizes)], "y": [0, 1]},
            "xaxis": {"title": {"text": "k_or"}, "tickvals": [0, 0.5, 1], **grid},
            "yaxis": {"title": {"text": "k_and"}, "tickvals": [0, 0.5, 1], **grid},
            "zaxis": {"title": {"text": ""}, "nticks": 5, **grid},
            "aspectmode": "cube",
            "camera": {"eye": {"x": -1.6, "y": 2.15, "z": 1.1}},
        }
        layout["annotations"].append(_note(_heading(rows, mean), left + 0.03, 1))
    return go.Figure({"data": data, "layout": layout})


def conjectures(found: Sequence[Surface], dark: bool = False, narrow: bool = False) -> go.Figure:
    """Draw which corner of the map has the better F1 at each size, beside what was conjectured."""
    tested = contests(found)
    reach = 1.25 * max(0.005, *(np.abs(c.leads).max() for c in tested))
    reach = max(reach, *(1.1 * (abs(c.leads.mean()) + np.nan_to_num(c.margin)) for c in tested))
    data, shapes = [], []
    for x, contest in enumerate(tested):
        data += _contest(x, contest, dark)
        if contest.conjecture:
            side = 1 if contest.conjecture == 1 else -1
            label = {
                "text": f"{'Conj.' if narrow else 'Conjecture'} {contest.conjecture}",
                "font": {"size": 12},
                "textposition": "top center" if side > 0 else "bottom center",
            }
            box = {"type": "rect", "x0": x - 0.46, "x1": x + 0.46, "y0": 0, "y1": side * reach}
            look = {"fillcolor": SERIES[0], "opacity": 0.12, "line": {"width": 0}, "layer": "below"}
            shapes += [box | look, box | {"line": {"width": 0}, "label": label}]
    layout = {
        "height": 330,
        "showlegend": False,
        "shapes": shapes,
        "margin": {"t": 8},
        "xaxis": {
            "tickvals": list(range(len(tested))),
            "ticktext": [f"{c.rows:,} rows<br><b>{c.verdict}</b>" for c in tested],
            "tickangle": -90 if narrow else 0,
            "range": [-0.5, len(tested) - 0.5],
            "showgrid": False,
            "zeroline": False,
            "fixedrange": True,
        },
        "yaxis": {
            "title": {"text": "Lead in F1 of OR over AND"},
            "range": [-reach, reach],
            "zerolinecolor": MARKS["other"].colour(dark),
            "fixedrange": True,
        },
    }
    return go.Figure({"data": data, "layout": layout})


def findings(tested: Sequence[Contest]) -> str:
    """Say in a sentence or two what became of each conjecture."""
    sentences = []
    for number in (1, 2):
        sizes: dict[str, list[str]] = {}
        for contest in tested:
            if contest.conjecture == number:
                sizes.setdefault(contest.verdict, []).append(f"{contest.rows:,}")
        parts = [
            f"{'' if verdict in _VERDICTS else 'is '}{verdict} at {joined(rows)} rows"
            for verdict, rows in sizes.items()
        ]
        sentences.append(f"Conjecture {number} {'; it '.join(parts) or 'applies at no size here'}.")
    return " ".join(sentences)


def _contest(x: int, contest: Contest, dark: bool) -> list[dict[str, Any]]:
    mark, leads = MARKS[_VERDICTS.get(contest.verdict, "other")], contest.leads
    colour = mark.colour(dark)
    samples = {
        "x": x + np.linspace(0.12, 0.3, len(leads)),
        "y": leads,
        "marker": {"color": colour, "size": 5, "opacity": 0.55},
        "hovertemplate": "One sample: %{y:+.3f}<extra></extra>",
    }
    mean = {
        "x": [x],
        "y": [leads.mean()],
        "marker": {"color": colour, "size": 13, "symbol": mark.symbol},
        "error_y": {"array": [contest.margin], "color": colour, "width": 6},
        "hovertemplate": "Mean: %{y:+.3f}<extra></extra>",
    }
    return [{"type": "scatter", "mode": "markers", **trace} for trace in (samples, mean)]
