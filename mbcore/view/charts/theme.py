"""The look that every Plotly figure shares, and users' text made safe for it."""

from __future__ import annotations

import html
from typing import TYPE_CHECKING

from mbcore.view.vocabulary import MARKS, SERIES

if TYPE_CHECKING:
    import plotly.graph_objects as go

FONT = '"Source Sans", "Source Sans Pro", system-ui, sans-serif'
SCALE = ("#f1f7fc", "#c4def1", "#84bce2", "#3f93cb", "#0069a8", "#06406b")
"""A sequential scale that also reads in grey."""
CONFIG = {"displayModeBar": False, "responsive": True}
_GRID = "rgba(128,140,160,0.2)"


def escape(text: object) -> str:
    """Keep a name literal in a tick, title, legend or hover, where Plotly reads tags and maths."""
    return html.escape(str(text), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def style(figure: go.Figure, dark: bool = False) -> go.Figure:
    """Apply the theme as a template, so that whatever the figure sets itself still wins."""
    axis = {
        "gridcolor": _GRID,
        "zerolinecolor": _GRID,
        "linecolor": _GRID,
        "automargin": True,
        "title": {"standoff": 8},
    }
    figure.layout.template = {
        "layout": {
            "font": {"family": FONT, "size": 13, "color": MARKS["target"].colour(dark)},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "colorway": SERIES,
            "colorscale": {"sequential": SCALE},
            "margin": {"l": 8, "r": 8, "t": 30, "b": 8},
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
            "xaxis": axis,
            "yaxis": axis,
        }
    }
    return figure


def marker(mark: str, dark: bool = False, size: int = 10) -> dict[str, object]:
    """Return the `marker` of a scatter trace that carries a mark."""
    return {"color": MARKS[mark].colour(dark), "symbol": MARKS[mark].symbol, "size": size}


def bar(mark: str, dark: bool = False) -> dict[str, object]:
    """Return the `marker` of a bar trace that carries a mark."""
    pattern = {"shape": MARKS[mark].pattern, "fillmode": "overlay", "size": 6}
    return {"color": MARKS[mark].colour(dark), "pattern": pattern}
