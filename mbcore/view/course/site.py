"""The pages of the static course. Each is one file that holds all that it can ever show."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from functools import cache
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from mbcore.view.course import question
from mbcore.view.course.question import Graphs, Question, Shown
from mbcore.view.document import document, literal
from mbcore.view.graph import drawing

TITLE = "Markov blankets: a course"
INDEX = "index.html"
_HERE = Path(__file__).parent
_WORTH_SHARING = 60
"""The length in JSON from which a part is stored once, however often it occurs."""


class Link(NamedTuple):
    file: str
    title: str
    summary: str = ""


class Slider(NamedTuple):
    name: str
    label: str
    stops: Sequence[float]
    start: int
    """The stop at which it opens."""


def index(parts: Mapping[str, Sequence[Link]]) -> str:
    """Return the front page, with a card for every other."""
    body = [
        f"<main><h1>{TITLE}</h1><p>Which few variables are all that you need to predict another, "
        "and which of them are causes? Predict, then look. Nothing here needs a server, and "
        "nothing that you answer is sent anywhere.</p>"
    ]
    for heading, links in parts.items():
        cards = (
            f'<a href="{link.file}"><b>{escape(link.title)}</b>{escape(link.summary)}</a>'
            for link in links
        )
        body.append(f'<h2>{escape(heading)}</h2><div class="mb-cards">{"".join(cards)}</div>')
    return document(TITLE, _css(), f"{''.join(body)}</main>")


def page(
    link: Link,
    about: str,
    questions: Sequence[Question],
    sliders: Sequence[Slider] = (),
    following: Link | None = None,
) -> str:
    """Return a page of questions: one for each setting of the sliders, or else one after another.

    With sliders, the last one's stops change fastest in `questions`.
    """
    parts: dict[str, int] = {}
    data = {
        "questions": [_shared(Shown(asked, offline=True).data, parts) for asked in questions],
        "parts": list(parts),
        "sliders": [slider._asdict() for slider in sliders],
        "following": following and following.file,
    }
    onward = f'<a href="{following.file}">Next</a>' if following else ""
    body = (
        f'<main><nav><a href="{INDEX}">Contents</a><h1>{escape(link.title)}</h1>'
        f'<span>{escape(about)}</span>{onward}</nav><div class="mb-sliders"></div>'
        f"{question.markup()}</main>"
    )
    graphs = any(isinstance(p, Graphs) for q in questions for p in (q.before, q.after))
    own = (_HERE / "site.js").read_text("utf-8")
    script = f"{question.script()}{own}\nopenPage({literal(data)});"
    return document(link.title, _css(), body, drawing.vis_script() * graphs, script)


def _shared(value: Any, parts: dict[str, int]) -> Any:
    """Move each long part of a value into `parts`, as JSON, and leave `{"$": its number}`."""
    if isinstance(value, dict):
        value = {key: _shared(part, parts) for key, part in value.items()}
    elif isinstance(value, list | tuple):
        value = [_shared(part, parts) for part in value]
    elif not isinstance(value, str):
        return value
    text = json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    return value if len(text) < _WORTH_SHARING else {"$": parts.setdefault(text, len(parts))}


@cache
def _css() -> str:
    return question.css() + (_HERE / "site.css").read_text("utf-8")
