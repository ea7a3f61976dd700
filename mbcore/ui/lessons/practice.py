"""The Lessons page's exercises: marked on the screen, or printed as homework."""

from __future__ import annotations

from functools import partial

import streamlit as st

from mbcore.lessons.exercises import EXERCISES
from mbcore.lessons.homework import homework
from mbcore.ui.lessons import asking
from mbcore.ui.shell import controls, navigation, state, work
from mbcore.ui.shell.choice import Choice
from mbcore.view.course.question import Shown

_LAST = 999_999_999


def exercises(_: Choice) -> None:
    """Set one exercise after another. Each has its own network, so the sidebar plays no part."""
    kind, number = state.param_among("exercise", EXERCISES), _whole("number")
    with st.container(horizontal=True, vertical_alignment="center"):
        titles = {key: exercise.title for key, exercise in EXERCISES.items()}
        look = {"label_visibility": "collapsed"}
        controls.segments("Exercise", titles, kind, partial(_go, "exercise"), **look)
        st.caption(f"Number {number:,}, on a network of its own.")
        navigation.link("Steps", "Or be the algorithm: Practice, on Steps")
    shown = work.need(
        "Drawing an exercise",
        (kind, number),
        lambda: Shown(EXERCISES[kind].question(number)),
        shared=True,
    )
    onward = partial(_go, "number", number % _LAST + 1)
    asking.show(shown, onward, onward=True, exercise=f"{kind} {number}")


def sheets(_: Choice) -> None:
    """Offer a printable sheet for any seed, and its key."""
    seed = _whole("paper")
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        controls.number("Seed of the sheet", 1, _LAST, seed, state.param_setter("paper"), width=170)
    made = work.need("Writing the sheet", seed, partial(homework, seed), shared=True)
    for name, label, html in (("sheet", "Sheet", made.sheet), ("key", "Answer key", made.key)):
        row.download_button(
            label,
            html,
            f"{name}-{seed}.html",
            "text/html",
            on_click="ignore",
            icon=":material/download:",
        )
    row.caption("Open one, and print it. For a class: `mbcore course --out DIR --homework 1-30`.")
    st.iframe(made.sheet, height="content")


def _whole(name: str) -> int:
    text = state.param(name) or ""
    return int(text) or 1 if text.isascii() and text.isdecimal() and len(text) <= 9 else 1


def _go(name: str, value: object) -> None:
    asking.forget()
    state.set_param(name, value)
