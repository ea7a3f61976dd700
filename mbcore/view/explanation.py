"""An `Explanation` in HTML, the same for a page, the player and a notebook."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from mbcore.blame import wording as blame_wording
from mbcore.explain import wording
from mbcore.view import counts, vocabulary
from mbcore.view.bars import Bar, Bars

if TYPE_CHECKING:
    from mbcore.blame import Blame
    from mbcore.explain.evidence import Evidence
    from mbcore.explain.why import Explanation


@cache
def css() -> str:
    return vocabulary.css() + Path(__file__).with_name("explanation.css").read_text("utf-8")


def styled(explanation: Explanation) -> str:
    return f"<style>{css()}</style>{html(explanation)}"


def html(explanation: Explanation) -> str:
    """Return the story beside its tests. It needs `css()`."""
    story = [f'<p class="lead">{wording.html(" ".join(explanation.sentences))}</p>']
    if decisions := explanation.decisions:
        items = (
            f'<li data-step="{i}"><small>{escape(phase)}</small>{wording.html(sentence)}</li>'
            for i, phase, sentence in decisions
        )
        story.append(f"<ol>{''.join(items)}</ol>")
    tests = {"The deciding test": explanation.evidence}
    if blame := explanation.blame:
        story.append(_blame(blame))
        if blame.evidence and not (
            explanation.evidence and blame.evidence.same(explanation.evidence)
        ):
            tests["The test behind the error"] = blame.evidence
    shown = "".join(_test(title, test) for title, test in tests.items() if test)
    if explanation.losses:
        bars = [
            Bar(label, loss, f"{loss:.4g}", "other" if i else "selected")
            for i, (label, loss) in enumerate(explanation.losses)
        ]
        shown += Bars("Held-out loss: lower is better", {"": bars}).html()
    return f'<div class="mb-why"><div>{"".join(story)}</div>{shown and f"<div>{shown}</div>"}</div>'


def of_tests(tests: Mapping[str, Evidence]) -> str:
    """Return single tests side by side, under their titles. It needs `css()`."""
    shown = "".join(f"<div>{_test(escape(title), test)}</div>" for title, test in tests.items())
    return f'<div class="mb-why even">{shown}</div>'


def _blame(blame: Blame) -> str:
    label = vocabulary.MARKS[blame.error].label
    remedy = blame_wording.remedy(blame)
    return (
        f'<section class="blame" style="--error:var(--mb-{blame.error})">'
        f'<h4><span class="mb-node {blame.error}">{label}</span>Cause: {blame.cause}</h4>'
        f"<p>{wording.html(blame_wording.cause(blame))}</p>"
        f"{remedy and f'<p class=remedy>{wording.html(remedy)}</p>'}</section>"
    )


def _test(title: str, evidence: Evidence) -> str:
    words = wording.tests
    verdict = wording.html(words.verdict(evidence))
    return (
        f"<section><h4>{title}</h4><p>{wording.html(words.claim(evidence))}.</p>"
        f'<p class="figures">{wording.html(words.figures(evidence))}</p>'
        f'<p class="verdict">{_path(evidence)}{verdict}</p>{counts.picture(evidence)}</section>'
    )


def _path(evidence: Evidence) -> str:
    """Draw the path that is open in the true graph, or the one that is blocked."""
    if (path := evidence.path) is None:
        return ""
    given, parts = evidence.names[2], []
    for name, forward in zip(path.nodes, [*path.forward, None], strict=True):
        tags = ["known"] * (name in given) + ["blocks"] * (name == path.blocker)
        note = f"<small>{', '.join(tags)}</small>" * bool(tags)
        parts.append(f'<span class="stop {" ".join(tags)}">{escape(name)}{note}</span>')
        parts.append("" if forward is None else f"<i>{'→' if forward else '←'}</i>")
    return f'<span class="path" aria-hidden="true">{"".join(parts)}</span>'
