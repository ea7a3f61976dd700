"""The target with its causes above, its effects below and the undecided beside it."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from mbcore.direction.options import ROLES
from mbcore.explain.wording.phrases import html
from mbcore.words import listed

if TYPE_CHECKING:
    from mbcore.direction.causes import Causes
    from mbcore.direction.grounds import Grounds


class _Look(NamedTuple):
    title: str
    marks: str
    ends: tuple[str, str]
    """The marks of the edge, at the members and at the target."""


_LOOKS = {
    "cause": _Look("Causes", "cause", ("tail", "arrow")),
    "not an effect": _Look(
        "Not an effect: a cause, or confounded", "cause maybe", ("circle", "arrow")
    ),
    "confounded": _Look("Confounded", "confounded", ("arrow", "arrow")),
    "unknown": _Look("Direction unknown", "undecided", ("circle", "circle")),
    "not a cause": _Look(
        "Not a cause: an effect, or confounded", "effect maybe", ("arrow", "circle")
    ),
    "effect": _Look("Effects", "effect", ("arrow", "tail")),
}
_PARTNER = {"cause": "not an effect", "effect": "not a cause"}
"""A box stands empty, to say that there are none, unless its partner fills the row."""
_ENDS = {
    "tail": "",
    "arrow": '<path class="head" d="M1 0l9-4.5v9z"/>',
    "circle": '<circle cx="5" r="3.6"/>',
}


def picture(found: Causes, picked: str | None = None) -> str:
    """Draw every member in the box of its role. Each is a button with its name in `data-name`."""
    unlinked = [n for n, role in found.roles.items() if role == "unknown" and n not in found.marks]
    having = {role: [n for n in found.marks if found.roles[n] == role] for role in _LOOKS}

    def chips(names: Sequence[str], marks: str) -> str:
        return "".join(_chip(found, name, marks, name == picked) for name in names)

    def box(role: str, side: str, names: Sequence[str] | None = None) -> str:
        look, names = _LOOKS[role], having[role] if names is None else names
        if not names and (role not in ("cause", "effect") or having[_PARTNER[role]]):
            return ""
        inside = chips(names, look.marks) or "<small>none that the tests establish</small>"
        return (
            f'<section class="{side} {look.marks}{" empty" * (not names)}" title="{ROLES[role]}">'
            f"<h5>{look.title}</h5><div>{inside}</div>{_edge(*look.ends) * bool(names)}</section>"
        )

    # With nothing confounded, many undecided members take both sides.
    unknown = having["unknown"]
    half = len(unknown) // 2 if len(unknown) > 2 and not having["confounded"] else 0
    left = box("confounded", "left") or box("unknown", "left", unknown[:half])
    target = f'<b class="mb-node target"><span>{escape(found.target)}</span></b>'
    rest = [
        f"<section><h5>{title}</h5><div>{chips(names, marks)}</div></section>"
        for title, names, marks in (
            ("Spouses: linked through other members", list(found.via), "spouse"),
            ("Others, with no edge by these tests", unlinked, "other"),
        )
        if names
    ]
    return (
        f'<div class="mb-roles"><div class="row">{box("cause", "above")}'
        f'{box("not an effect", "above")}</div><div class="middle">{left}{target}'
        f'{box("unknown", "right", unknown[half:])}</div><div class="row">{box("effect", "below")}'
        f'{box("not a cause", "below")}</div><div class="row rest">{"".join(rest)}</div></div>'
    )


def _chip(found: Causes, name: str, marks: str, picked: bool) -> str:
    marks += " stable" * (name in (found.stable or ())) + " false_positive" * (name in found.wrong)
    about = f"{name}: {found.roles[name]}"
    if name in found.via:
        about += f", through {listed(found.via[name])}"
    return (
        f'<button class="mb-node {marks}" data-name="{escape(name)}" title="{escape(about)}" '
        f'aria-label="{escape(about)}" aria-pressed="{str(picked).lower()}">'
        f"<span>{escape(name)}</span></button>"
    )


def _edge(at_members: str, at_target: str) -> str:
    """Draw an edge from left to right. The style turns it towards the target."""
    start, end = (0 if mark == "tail" else 8 for mark in (at_members, at_target))
    return (
        f'<svg viewBox="0 -17 34 34" aria-hidden="true"><path d="M{start} 0H{34 - end}"/>'
        f'{_ENDS[at_members]}<g transform="rotate(180 17 0)">{_ENDS[at_target]}</g></svg>'
    )


def grounds(told: Grounds) -> str:
    """Number the steps behind a role, each over its tests."""
    steps = "".join(
        f"<li>{html(step.sentence)}{''.join(f'<small>{html(t)}</small>' for t in step.tests)}</li>"
        for step in told.steps
    )
    return f'<div class="mb-grounds"><p>{html(told.summary)}</p><ol>{steps}</ol></div>'
