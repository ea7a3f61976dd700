"""The map of k as a heat map, with its regions, its corners and the chosen cell."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from mbcore.view.charts import theme
from mbcore.view.vocabulary import MARKS

if TYPE_CHECKING:
    from mbcore.kmap import KMap
    from mbcore.methods.k_grid import Cell

_DARK_SCALE = ("#152233", "#16395a", "#1a5c8e", "#2f87c3", "#6ab6e6", "#bfe2f8")
_MOST_POINTS = 1500
"""The most cells that answer to the pointer. In a larger map, the nearest of these does."""


class Shading(NamedTuple):
    """What colours a map."""

    title: str
    values: np.ndarray
    format: str
    trifle: float = 1
    """A difference too small to deserve the whole range of colour."""


def scale(dark: bool) -> tuple[str, ...]:
    """Return a sequential scale whose high end stands out from the background."""
    return _DARK_SCALE if dark else theme.SCALE


def heat_map(
    kmap: KMap, shading: Shading, chosen: Cell | None = None, dark: bool = False, height: int = 340
) -> go.Figure:
    """Draw every known cell. A click reports the cell as the `x` and `y` of a point."""
    (length, rows), values = kmap.grid.shape, shading.values
    low, high = float(values.min()), float(values.max())
    pad = max((high - low) * 0.15, shading.trifle - (high - low) / 2)
    ink, regions = MARKS["target"].colour(dark), kmap.regions()
    colours = {"colorscale": scale(dark), "zmin": low - pad, "zmax": high + 2 * pad}
    ends = {"tickvals": [low, high], "ticktext": [shading.format.format(v) for v in (low, high)]}
    bar = {"thickness": 8, "xpad": 4, "ypad": 0, "x": 1, "outlinewidth": 0, "ticks": "", **ends}
    data = [
        {"type": "heatmap", "z": values.T, "hoverinfo": "skip", "colorbar": bar, **colours},
        _line(*_rules(kmap.cells.shape), "rgba(150,165,190,0.45)", 0.7),
        _line(*_outlines(regions), ink, 1.4 if regions.max() < 16 else 0.7),
        *_successes(kmap, dark),
        _targets(kmap, shading),
    ]
    layout = {
        "height": height,
        "showlegend": False,
        "hoverdistance": -1,
        "hovermode": "closest",
        "dragmode": False,
        "margin": {"l": 8, "r": 48, "t": 20, "b": 8},
        "xaxis": _axis(length, "k_or: discards that OR re-checks"),
        "yaxis": _axis(rows, "k_and: members that AND re-checks"),
        "annotations": _corners(kmap, dark) + _labels(kmap, shading, dark),
        "shapes": _frame(chosen, kmap.grid.shape, dark) if chosen else [],
    }
    return go.Figure({"data": data, "layout": layout})


def _axis(count: int, title: str) -> dict[str, Any]:
    ticks = np.arange(count) if count <= 9 else np.linspace(0, count - 1, 5)
    return {
        "title": {"text": title, "font": {"size": 13}},
        "range": [-0.5, count - 0.5],
        "tickvals": ticks,
        "ticktext": [f"{round(t / (count - 1), 2):g}" for t in ticks] if count > 1 else ["any"],
        "fixedrange": True,
        "showgrid": False,
        "zeroline": False,
        "ticks": "",
        "ticklabelstandoff": 7,
    }


def _line(x: list[Any], y: list[Any], colour: str, width: float) -> dict[str, Any]:
    line = {"color": colour, "width": width}
    return {"type": "scatter", "x": x, "y": y, "mode": "lines", "line": line, "hoverinfo": "skip"}


def _rules(shape: tuple[int, ...]) -> tuple[list[Any], list[Any]]:
    """Part the cells, along each axis on which they are large enough to see."""
    x: list[Any] = []
    y: list[Any] = []
    for i in range(1, shape[0]) if shape[0] <= 60 else ():
        x, y = [*x, i - 0.5, i - 0.5, None], [*y, -0.5, shape[1] - 0.5, None]
    for j in range(1, shape[1]) if shape[1] <= 60 else ():
        x, y = [*x, -0.5, shape[0] - 0.5, None], [*y, j - 0.5, j - 0.5, None]
    return x, y


def _outlines(regions: np.ndarray) -> tuple[list[Any], list[Any]]:
    """Return the longest straight borders between cells with different blankets."""
    points: tuple[list[Any], list[Any]] = ([], [])
    for axis, numbers in enumerate((regions, regions.T)):
        border = np.pad(numbers[1:] != numbers[:-1], ((0, 0), (1, 1)))
        ends = np.argwhere(border[:, 1:] != border[:, :-1]).reshape(-1, 4)
        for across, start, _, stop in ends.tolist():
            points[axis].extend((across + 0.5, across + 0.5, None))
            points[1 - axis].extend((start - 0.5, stop - 0.5, None))
    return points


def _bands(values: np.ndarray) -> list[tuple[int, int]]:
    """Return the first and last of each run of equal rows."""
    starts = [0, *(np.flatnonzero((values[1:] != values[:-1]).any(axis=1)) + 1).tolist()]
    return list(zip(starts, [*(start - 1 for start in starts[1:]), len(values) - 1], strict=True))


def _labels(kmap: KMap, shading: Shading, dark: bool) -> list[dict[str, Any]]:
    """Write the figure on each block of equal cells that has room for it."""
    alike = np.unique(shading.values, return_inverse=True)[1] * kmap.cells.size + kmap.regions()
    length, rows = kmap.grid.shape
    return [
        _tag(shading.format.format(shading.values[a, c]), dark, x=(a + b) / 2, y=(c + d) / 2)
        for a, b in _bands(alike)
        if (b - a + 1) / length > 0.075
        for c, d in _bands(alike[a, :, None])
        if (d - c + 1) / rows > 0.075
    ]


def _tag(text: str, dark: bool, **place: Any) -> dict[str, Any]:
    paper = "rgba(16,21,30,0.8)" if dark else "rgba(255,255,255,0.85)"
    look = {"bgcolor": paper, "borderpad": 2, "font": {"size": 12, "weight": 600}}
    return {"text": text, "showarrow": False, **look, **place}


def _successes(kmap: KMap, dark: bool) -> list[dict[str, Any]]:
    """Mark, on the edges, each column in which OR recovers and each row in which AND removes."""
    traces = []
    for axis, mark in enumerate(("recovered", "removed")):
        ranks = [n for n in range(1, kmap.cells.shape[axis]) if kmap.grid.latest(axis, n) == n]
        along, edge = "xy"[axis], "yx"[axis]
        marker = theme.marker(mark, dark, 12 if len(ranks) < 10 else 8) | {
            "line": {"color": _paper(dark), "width": 1}
        }
        look = {"mode": "markers", "marker": marker, "cliponaxis": False, "hoverinfo": "skip"}
        traces.append({"type": "scatter", along: ranks, edge: [-0.5] * len(ranks), **look})
    return traces


def _targets(kmap: KMap, shading: Shading) -> dict[str, Any]:
    """Lay unseen points over the cells, since a heat map reports no clicks."""
    grid, (known, rows) = kmap.grid, kmap.cells.shape
    spread = np.linspace(0, known - 1, min(known, max(20, _MOST_POINTS // rows))).round()
    columns = sorted({*spread.astype(int).tolist(), *(start for start, _ in _bands(kmap.cells))})
    cells = [(i, j) for i in columns for j in range(rows)]
    sizes = kmap.values(lambda result: len(result.selected))
    notes = [
        "k_or {:g}, k_and {:g}".format(*(round(k, 3) for k in grid.k(cell)))
        + f"<br>OR re-checks {cell[0]:,}, AND re-checks {cell[1]:,}<br>{sizes[cell]:,} selected"
        + f"<br><b>{shading.title} {shading.format.format(shading.values[cell])}</b>"
        for cell in cells
    ]
    unseen = {"marker": {"opacity": 0}}
    return {
        "type": "scatter",
        "mode": "markers",
        "name": "cells",
        "x": [i for i, _ in cells],
        "y": [j for _, j in cells],
        "text": notes,
        "hoverinfo": "text",
        "hoverlabel": {"bgcolor": MARKS["target"].light, "font": {"color": "#fff"}},
        "selected": unseen,
        "unselected": unseen,
        **unseen,
    }


def _corners(kmap: KMap, dark: bool) -> list[dict[str, Any]]:
    """Name the methods that the corners resemble, just outside them."""
    corners = ((0, 0, "<b>MMMB</b>"), (1, 0, "<b>CCMB</b>"), (0, 1, "<b>PCMB</b>"))
    notes: list[dict[str, Any]] = [
        {
            "text": text,
            "xref": "paper",
            "yref": "paper",
            "x": x,
            "y": y,
            "xanchor": "right" if x else "left",
            "yanchor": "bottom" if y else "top",
            "yshift": 0 if y else -23,
            "showarrow": False,
            "font": {"size": 12, "color": MARKS["selected"].colour(dark)},
        }
        for x, y, text in corners
    ]
    if not kmap.complete:
        middle = (len(kmap.cells) + kmap.grid.shape[0] - 1) / 2
        notes.append(_tag("not yet known", dark, x=middle, y=0.5, yref="paper"))
    return notes


def _frame(cell: Cell, shape: tuple[int, int], dark: bool) -> list[dict[str, Any]]:
    """Frame a cell, wide enough to see in the largest map."""
    (i, j), (half_x, half_y) = cell, (max(0.5, count / 120) for count in shape)
    box = {"type": "rect", "x0": i - half_x, "x1": i + half_x, "y0": j - half_y, "y1": j + half_y}
    lines = (_paper(dark), 6), (MARKS["removed"].dark if dark else "#e69f00", 3)
    return [box | {"line": {"color": colour, "width": width}} for colour, width in lines]


def _paper(dark: bool) -> str:
    return "#10151e" if dark else "#fff"
