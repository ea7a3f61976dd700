"""Explore's panels for blanket probabilities. Each takes the choice and its result."""

from __future__ import annotations

import streamlit as st

from mbcore.evaluation.calibration import calibration as check
from mbcore.methods.registry import METHODS
from mbcore.result import Result
from mbcore.ui.explore import cards
from mbcore.ui.shell import charts, controls, graphs, state, text, work
from mbcore.ui.shell.choice import Choice
from mbcore.view.analyst.chances import BOTH, chances
from mbcore.view.charts import probabilities as figures
from mbcore.view.graph.blanket import Blanket
from mbcore.view.opinion import opinion

METHOD = "posterior"


def panel(choice: Choice, result: Result) -> None:
    """Show a posterior result as bars and as a weighted graph, with the threshold."""
    if result.details is None:
        st.markdown("There is no other column to weigh.")
        return
    blanket = Blanket(result)
    names = figures.worth_showing(result, blanket.true or ())
    left, right = st.columns(2)
    with left:
        cut = _threshold(result)
        _bars(result, names, cut, blanket)
    if names:
        with right:
            drawing = figures.weighted_graph(blanket, names[: figures.MOST])
            graphs.show([drawing], "probable-edges", height=340)


def _threshold(result: Result) -> float:
    """Draw the slider, and return where it stands."""
    chosen = result.options["threshold"]
    cut = figures.automatic_cut(result) if chosen is None else chosen

    def move(value: float | None) -> None:
        state.change(**{f"{METHOD}.threshold": value})

    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        label = "Select features more probable than"
        controls.slider(label, 0.0, 1.0, round(cut, 2), move, step=0.01)
        st.button(
            "Automatic",
            on_click=move,
            args=(None,),
            disabled=chosen is None,
            help="Select the set with the best expected F1.",
        )
    return cut


def _bars(result: Result, names: list[str], cut: float, blanket: Blanket) -> None:
    if not names:
        st.markdown(f"No feature reaches a probability of {figures.LEAST}.")
        return
    shown = names[: figures.MOST]
    cards.show("probabilities", chances(result, shown, cut, blanket.true))
    if len(shown) < len(names):
        st.caption(f"The first {len(shown)} of {len(names):,} are drawn.")


def has_opinion(result: Result) -> bool:
    """Say whether the probabilities can be set beside a result."""
    return result.method != METHOD and {*result.data.roles.stated} <= {*METHODS[METHOD].roles}


def second_opinion(choice: Choice, result: Result) -> None:
    """Set another method's result beside the probabilities, and show where they disagree."""
    second = choice.select(METHOD)
    found, blanket = opinion(result, second), Blanket(second)
    left, right = st.columns([5, 7], gap="medium")
    with left:
        st.markdown(found.sentence(text.names))
        if (ours := blanket.score) and (theirs := Blanket(result).score):
            st.markdown(
                f"Against the truth, its F1 is **{ours.f1:.2f}** and "
                f"{found.title}'s is **{theirs.f1:.2f}**."
            )
        for note in second.selection.notes:
            st.caption(text.plain(note))
    disputed = [*found.added, *found.doubted]
    if names := [*disputed, *found.agreed][: figures.MOST]:
        who = {
            **dict.fromkeys(found.agreed, BOTH),
            **dict.fromkeys(found.doubted, f"only {found.title}"),
            **dict.fromkeys(found.added, "only Posterior"),
        }
        with right:
            cards.show("second-opinion", chances(second, names, None, blanket.true, who))


def calibration(choice: Choice, result: Result) -> None:
    """Check the probabilities of every target against the true graph."""
    if (truth := choice.dataset.truth) is None or result.details is None:
        return
    bands = work.run(
        "Checking the probabilities",
        choice.key,
        lambda: check(result, truth),
        shared=not choice.private,
    )
    if not bands:
        return
    left, right = st.columns([7, 5], gap="medium")
    with left:
        charts.show(figures.calibration_plot(bands, charts.dark()), "calibration")
    with right:
        st.markdown(
            "**Do the probabilities mean what they say?** Each pair of a target and a feature "
            "falls in one band. If 0.7 means 0.7, about 70% of the pairs given 0.7 are true "
            "members, and the points lie on the dotted line."
        )
        if (top := bands[-1]).high == 1:
            st.markdown(
                f"Of the {top.pairs:,} pairs above {top.low}, **{top.true:.0%}** are true members."
            )
        st.caption(
            "A point that rests on a few pairs is rough. A low probability means that these rows "
            "show no sign of a link: a weak one may still exist."
        )
