"""A result in a notebook. Each picture is a whole page in a frame, so it needs no server."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

from mbcore.explain import wording
from mbcore.view.graph import drawing
from mbcore.view.graph.blanket import Blanket
from mbcore.view.player import replay
from mbcore.view.summary import arrows

if TYPE_CHECKING:
    from mbcore.result import Result

_GRAPH_HEIGHT, _LEGEND_HEIGHT, _PLAYER_HEIGHT = 360, 130, 600


@dataclass(frozen=True, repr=False)
class Replay:
    """The step player. `html` is a whole page, which can also be saved and opened."""

    html: str

    def _repr_html_(self) -> str:
        return _framed(self.html, "Step player", _PLAYER_HEIGHT)

    def __repr__(self) -> str:
        return "<Replay: display it in a notebook, or save its .html to a file>"


def player(result: Result) -> Replay:
    return Replay(replay(result))


def summary(result: Result) -> str:
    """Return the result in a sentence, its blanket as a picture, and its notes."""
    page = drawing.standalone(Blanket(result).panels(), _GRAPH_HEIGHT)
    notes = "".join(f"<li>{escape(note)}</li>" for note in (arrows(result), *result.notes) if note)
    return (
        f"<div><p>{wording.html(wording.runs.closing(result))}</p>"
        f"{_framed(page, 'Markov blanket', _GRAPH_HEIGHT + _LEGEND_HEIGHT)}"
        f"{notes and f'<ul>{notes}</ul>'}</div>"
    )


def _framed(page: str, title: str, height: int) -> str:
    return (
        f'<iframe title="{title}" sandbox="allow-scripts" allow="fullscreen" '
        f'style="width:100%;height:{height}px;border:0" srcdoc="{escape(page)}"></iframe>'
    )
