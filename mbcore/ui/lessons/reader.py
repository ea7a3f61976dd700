"""The list of lessons, and one lesson at a time: a question, a guess, and the reveal."""

from __future__ import annotations

from pathlib import Path

import streamlit as st

from mbcore.errors import InputError
from mbcore.explain.wording import phrases
from mbcore.lessons import LESSONS
from mbcore.lessons.kit import Chart, Lab, Lesson, Picture, Play, Puzzle, Setup, Why
from mbcore.ui.explore import why
from mbcore.ui.shell import charts, frame, graphs, navigation, player, state, text, work
from mbcore.ui.shell.choice import Choice

_ACROSS = 3
_HEIGHT = 425


def current() -> Lesson | None:
    return LESSONS.get(state.param("lesson") or "")


def contents(choice: Choice) -> None:
    """Offer the lessons, in the order in which they build on one another."""
    _style()
    st.caption(
        "Each lesson sets up an experiment and asks you to predict it. It loads its own data; "
        "after that the sidebar is yours, and the lesson follows it."
    )
    with st.container(key="lessons"):
        for i, lesson in enumerate(LESSONS.values()):
            if i % _ACROSS == 0:
                columns = st.columns(_ACROSS, gap="xsmall")
            columns[i % _ACROSS].button(
                f"**{i + 1}. {lesson.title}** {lesson.summary}",
                key=f"lesson-{lesson.key}",
                width="stretch",
                on_click=_start,
                args=(lesson,),
            )


def show(choice: Choice, lesson: Lesson) -> None:
    _style()
    _header(lesson)
    key = (choice.key, lesson.key)
    experiment = work.need(
        "Running the experiment", key, lambda: _run(choice, lesson), shared=not choice.private
    )
    if experiment is None:
        st.info("What this lesson shows does not happen with the data and settings now chosen.")
        st.button("Load the lesson's example", type="primary", on_click=_start, args=(lesson,))
        return
    guess = state.param("guess")
    if guess not in [str(i) for i in range(len(experiment.choices))]:
        _ask(experiment)
        _draw(experiment.before, "before")
    else:
        answer, right = experiment.choices[experiment.answer], guess == str(experiment.answer)
        verdict = "✓ Right:" if right else "✗ The answer is:"
        st.html(
            f'<p class="mb-lesson reveal {"" if right else "wrong"}">'
            f"<em>{verdict}</em> <strong>{phrases.html(answer)}.</strong> "
            f"{phrases.html(experiment.reveal)}</p>"
        )
        _draw(experiment.after, f"after-{lesson.key}")


def _run(choice: Choice, lesson: Lesson) -> Setup | None:
    truth = choice.dataset.truth
    if truth is None or choice.target not in truth:
        return None
    try:
        k = choice.options["k_or"], choice.options["k_and"]
        return lesson.experiment(Lab(choice.problem(), choice.target, *k))
    except InputError:  # The visitor's settings have taken away a variable that it needs.
        return None


def _header(lesson: Lesson) -> None:
    order = list(LESSONS.values())
    place = order.index(lesson)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        frame.heading(lesson.title, f"Lesson {place + 1} of {len(order)}")
        st.button("All lessons", type="tertiary", on_click=state.set_param, args=("lesson", None))
        if state.param("guess"):
            st.button("Ask again", type="tertiary", on_click=state.set_param, args=("guess", None))
        if following := order[place + 1 : place + 2]:
            st.button("Next lesson", on_click=_start, args=(following[0],))
        else:
            navigation.link("Explore", "Now explore")


def _ask(experiment: Setup) -> None:
    st.html(f'<p class="mb-lesson">{phrases.html(experiment.question)}</p>')
    with st.container(horizontal=True, key="guesses"):
        for i, option in enumerate(experiment.choices):
            label = text.plain(phrases.plain(option))
            st.button(label, key=f"guess-{i}", on_click=state.set_param, args=("guess", i))


def _draw(picture: Picture, key: str) -> None:
    match picture:
        case Puzzle(panel):
            graphs.show([panel], key, height=_HEIGHT, legend=False)
        case Play(result, at):
            player.show(result, key, at=at, height=540)
        case Why(result, name):
            why.show(result, name, key)
        case Chart(draw):
            charts.show(draw(charts.dark()), key)
        case _:
            graphs.show(picture, key, height=_HEIGHT)


def _start(lesson: Lesson) -> None:
    state.change(options={}, exclude=(), keep=(), **lesson.example)
    state.set_param("lesson", lesson.key)
    state.set_param("guess", None)


def _style() -> None:
    st.html(Path(__file__).with_name("lessons.css"))
