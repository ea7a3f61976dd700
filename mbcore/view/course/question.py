"""A lesson or an exercise as data for `question.js`, which the app and the course share."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mbcore.explain.wording import phrases
from mbcore.view import explanation, player
from mbcore.view.bars import Bars
from mbcore.view.graph import drawing
from mbcore.view.player.playback import Playback, Start

if TYPE_CHECKING:
    from mbcore.explain.evidence import Evidence
    from mbcore.result import Result

_HERE = Path(__file__).parent
_HEIGHT = 400


class Graphs(NamedTuple):
    panels: Sequence[drawing.Panel]
    legend: bool = True
    """A graph that must give nothing away has none."""
    columns: int | None = None
    height: int = _HEIGHT


class Play(NamedTuple):
    """The step player, opened at one step."""

    result: Result
    at: Start = None


class Why(NamedTuple):
    result: Result
    name: str


class Counts(NamedTuple):
    """Single tests by their titles, each with the counts behind it."""

    tests: Mapping[str, Evidence]


Picture = Graphs | Play | Why | Counts | Bars


@dataclass(frozen=True)
class Question:
    """Its sentences mark names as `explain.wording` does. With no choices, it only shows."""

    text: str
    before: Picture
    choices: Sequence[str] = ()
    answer: int | frozenset[int] = 0
    """The right choice or, where several must be picked, all of them."""
    reveal: str = ""
    after: Picture | None = None

    @property
    def right(self) -> list[int]:
        return [self.answer] if isinstance(self.answer, int) else sorted(self.answer)

    @property
    def fingerprint(self) -> str:
        """Tells this question from any other, so that no guess is marked against the wrong one."""
        asked = repr((self.text, list(self.choices), self.right))
        return hashlib.sha256(asked.encode(errors="backslashreplace")).hexdigest()[:6]


class Shown:
    """A question's `data` for the browser, and the `playback` of its player, if it has one."""

    def __init__(self, question: Question, offline: bool = False) -> None:
        self.playback: Playback | None = None
        self._offline = offline
        self.data: dict[str, Any] = {
            "id": question.fingerprint,
            "text": phrases.html(question.text),
            "choices": list(map(phrases.html, question.choices)),
            "answer": question.right,
            "several": not isinstance(question.answer, int),
            "reveal": phrases.html(question.reveal),
            "before": self._picture(question.before),
            "after": question.after and self._picture(question.after),
        }

    def _picture(self, picture: Picture) -> dict[str, Any]:
        match picture:
            case Graphs(panels, legend, columns, height):
                graphs = drawing.payload(panels, legend=legend, columns=columns, height=height)
                return {"graphs": graphs}
            case Play(result, at):
                self.playback = Playback(result, self._offline)
                return {"playback": self.playback.data, "start": self.playback.place(at)}
            case Why(result, name):
                return {"html": explanation.html(result.why(name))}
            case Counts(tests):
                return {"html": explanation.of_tests(tests)}
            case _:
                return {"html": picture.html()}


@cache
def markup() -> str:
    return (
        '<div class="mb-question" tabindex="-1"><div class="mb-asked" aria-live="polite"></div>'
        f'<div class="mb-graphs"></div><div class="mb-still"></div>{player.markup()}</div>'
    )


@cache
def css() -> str:
    return player.css() + drawing.css() + (_HERE / "question.css").read_text("utf-8")


@cache
def script() -> str:
    """Return the JavaScript that defines `ask(root, data, host)`. Its graphs need vis-network."""
    return player.script() + drawing.script() + (_HERE / "question.js").read_text("utf-8")
