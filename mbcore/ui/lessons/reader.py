"""The list of lessons, and one lesson at a time: a question, a guess, and the reveal."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import streamlit as st

from mbcore.errors import InputError
from mbcore.lessons import LESSONS
from mbcore.lessons.kit import ABSENT, Lab, Lesson
from mbcore.ui.lessons import asking
from mbcore.ui.shell import frame, navigation, state, text, work
from mbcore.ui.shell.choice import Choice
from mbcore.view.course.question import Shown


def current() -> Lesson | None:
    return LESSONS.get(state.param("lesson") or "")


def contents(choice: Choice) -> None:
    """Offer the lessons, in the order in which they build on one another."""
    st.html(Path(__file__).with_name("lessons.css"))
    st.caption(
        "Each lesson sets up an experiment and asks you to predict it. It loads its own data; "
        "after that the sidebar is yours, and the lesson follows it."
    )
    with st.container(key="lessons"):
        for i, lesson in enumerate(LESSONS.values(), 1):
            st.button(
                f"**{i}. {lesson.title}** {lesson.summary}",
                key=f"lesson-{lesson.key}",
                width="stretch",
                on_click=_start,
                args=(lesson,),
            )


def show(choice: Choice, lesson: Lesson) -> None:
    order = list(LESSONS.values())
    place = order.index(lesson) + 1
    following = order[place] if place < len(order) else None
    with st.container(horizontal=True, vertical_alignment="center"):
        frame.heading(lesson.title, f"Lesson {place} of {len(order)}")
        reload = st.empty()
        st.button("All lessons", type="tertiary", on_click=_open, args=(None,))
        if following:
            st.button("Next lesson", on_click=_start, args=(following,))
        else:
            navigation.link("Explore", "Now explore")

    def run() -> Shown:
        k = choice.options["k_or"], choice.options["k_and"]
        return Shown(lesson.ask(Lab(choice.problem(), choice.network, choice.target, *k)))

    key = (choice.key, lesson.key)
    try:
        shown = work.need("Running the experiment", key, run, shared=not choice.private)
    except InputError as refusal:  # DCMB itself cannot run, as on a constant target.
        st.info(f"{ABSENT} {text.message(refusal)}")
        shown = None
    if not (shown and shown.data["choices"]):
        reload.button("Load the lesson's example", type="primary", on_click=_start, args=(lesson,))
    if shown:
        asking.show(shown, partial(_start, following or lesson), onward=bool(following))


def _start(lesson: Lesson) -> None:
    state.start(**lesson.example)
    _open(lesson.key)


def _open(key: str | None) -> None:
    asking.forget()
    state.set_param("lesson", key)
    state.set_param("zoom", None)
