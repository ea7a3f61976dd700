"""The parts of the Explore page."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import streamlit as st

from mbcore.evaluation.cross_validation import all_features
from mbcore.methods.registry import METHODS
from mbcore.result import Result
from mbcore.ui.data import columns, roles
from mbcore.ui.explore import analyst, probabilities, trust, why
from mbcore.ui.shell import controls, frame, graphs, k_sliders, navigation, state, text, work
from mbcore.ui.shell.choice import Choice
from mbcore.ui.shell.settings import Settings
from mbcore.view import summary
from mbcore.view.graph import layout
from mbcore.view.graph.blanket import Blanket
from mbcore.words import listed

Panel = Callable[[Choice, Blanket], object]

_HEIGHT, _LEGEND, _LINE = 410, 85, 42
_PICTURES = {"list": "List", "network": "Network"}
_HINT = "Click a variable to make it the target. Right-click or Shift-click it to ask why."


def find(choice: Choice) -> Blanket:
    """Run the method, and gather what there is to say about its result."""
    result = choice.select()
    return work.need(
        "Checking the members", choice.key, lambda: Blanket(result), shared=not choice.private
    )


class Layout(NamedTuple):
    """What the header leaves for the picture."""

    network: bool
    """Whether the picture is the network, rather than the analyst's."""
    reach: int
    """How far the visitor has widened the view of a true graph."""
    lines: int
    """How many lines of notice stand above it."""


def header(choice: Choice, blanket: Blanket) -> Layout:
    """Draw the title, the scores, the sentence, and what a reader must know of the table."""
    result, network = blanket.result, True
    with st.container(horizontal=True, vertical_alignment="center", key="title"):
        title = summary.title(choice.method, choice.target)
        frame.heading(title, f"{choice.title}, {choice.dataset.n_rows:,} rows")
        if blanket.truth:
            frame.figures(summary.figures(blanket))
        else:
            if analyst.is_cut(result):
                undo = partial(analyst.cut_at, result, None)
                st.button("Undo the cut", on_click=undo, type="tertiary", icon=":material/undo:")
            network = controls.switch("picture", "Picture", _PICTURES) == "network"
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="sentence"):
        why_this = f" :small[{text.plain(choice.automatic)}]" if choice.automatic else ""
        headline = summary.headline(blanket, text.names, analyst.cut(result))
        st.markdown(headline + why_this, width="stretch")
        reach = graphs.reach(blanket.truth, choice.target) if blanket.truth else 0
        if state.settings().data == Settings.data:
            navigation.link("Lessons", "New to blankets?")
    lines = roles.lines(choice, result.data.roles)
    if not choice.network:
        survey = columns.survey(choice)
        columns.leak_warning(choice, survey)
        lines += any(name not in choice.keep for name in survey.leaks)
    return Layout(network, reach, lines)


def picture(choice: Choice, blanket: Blanket, room: Layout) -> Callable[[], None]:
    """Draw the first screen. Return what draws any slow part of it, once the tabs are up."""

    def ask(name: str) -> None:
        st.session_state["mb.why"] = name

    height = _HEIGHT - _LINE * min(room.lines, 2)
    if room.network:
        _network(choice, blanket, room.reach, height, ask)
    finish = None if room.network else analyst.show(choice, blanket, height + _LEGEND, ask)
    if (asked := st.session_state.pop("mb.why", None)) not in (None, choice.target):
        _explain(blanket, asked)
    return finish or (lambda: None)


def _network(
    choice: Choice, blanket: Blanket, reach: int, height: int, ask: Callable[[str], None]
) -> None:
    """Draw the blanket beside the truth, or with no truth beside the list of its members."""
    drawing, beside = (st.container(), None) if blanket.truth else st.columns([8, 5])
    with drawing:
        graphs.show(
            blanket.panels(reach, _positions(choice, blanket, reach)),
            "blanket",
            on_pick=lambda name: state.change(target=blanket.result.data.roles.source(name)),
            on_ask=ask,
            height=height,
            hint=_HINT,
        )
    if beside:
        with beside, st.container(height=height + _LEGEND, border=False):
            if assumed := summary.arrows(blanket.result):
                st.caption(text.plain(assumed))
            navigation.link("Causes", "Which of them are causes?")
            _members(blanket)


@st.dialog("Why is it in, or out?", width="large")
def _explain(blanket: Blanket, name: str) -> None:
    with frame.guard():
        why.show(blanket.result, name, "asked")


def _positions(choice: Choice, blanket: Blanket, reach: int) -> layout.Positions:
    """Keep every node where it was, until most of the places held are for nodes that have gone."""
    scene = (choice.data_key, choice.target, choice.method, reach)
    held_for, before = st.session_state.get("mb.places", (None, {}))
    fresh = blanket.positions(reach)
    usable = held_for == scene and len(before) <= 2 * len(fresh) + 4
    positions = blanket.positions(reach, before) if usable else fresh
    st.session_state["mb.places"] = (scene, positions)
    return positions


def _members(blanket: Blanket) -> None:
    if sound := [name for name in blanket.concerned if name not in blanket.unverified]:
        st.html(summary.table(blanket, sound))
    if not blanket.concerned:
        st.markdown("No feature is selected. The **Why** tab shows what ruled each one out.")


def notes(choice: Choice, blanket: Blanket) -> None:
    """Give the unverified members apart, any true graph's verdict on the rest, and the notes."""
    result = blanket.result
    if blanket.unverified:
        st.warning(
            f"**Unverified:** {text.names(blanket.unverified)}. {summary.UNVERIFIED}",
            icon=":material/help:",
        )
    if blanket.truth:
        _members(blanket)
    used = {*all_features(result), result.target}
    absent = {
        "Not used as features": [name for name in result.data.left_out if name not in used],
        "Too few rows to test at all, so never admitted": result.untestable,
    }
    reasons = [f"{why}: {listed(names)}." for why, names in absent.items() if names]
    said = [*reasons, *choice.dataset.notes, *result.notes]
    said = [sentence for sentence in said if sentence not in result.data.roles.sentences]
    frame.notes(said if blanket.truth else said or ["Every row and column was used as it is."])
    if not choice.network:
        navigation.link("Data", "Check how the file was read")


def about(choice: Choice, blanket: Blanket) -> None:
    """Describe the method and the data."""
    method = METHODS[choice.method]
    st.markdown(
        "A variable's **Markov blanket** is its parents, its children and its children's other "
        "parents, its spouses. Once they are known, no other variable says anything more about it."
    )
    st.markdown(f"**{method.title}.** {text.plain(method.summary)}")
    st.caption(text.plain(f"{method.citation}. {method.departures}"))
    if choice.network and choice.network.description:
        st.markdown(f"{text.name(choice.title)}. {text.plain(choice.network.description)}")
        st.caption(text.plain(choice.network.credit))


def _downloads(choice: Choice, blanket: Blanket) -> None:
    from mbcore.ui.explore import downloads  # It imports all of the report, which can wait.

    downloads.panel(choice, blanket.result)


def _of_result(panel: Callable[[Choice, Result], object]) -> Panel:
    return lambda choice, blanket: panel(choice, blanket.result)


def _by(method: str) -> Callable[[Blanket], bool]:
    return lambda blanket: blanket.result.method == method


def _always(blanket: Blanket) -> bool:
    return True


TABS: dict[str, tuple[Panel, Callable[[Blanket], object]]] = {
    "Probabilities": (_of_result(probabilities.panel), _by("posterior")),
    "Features": (notes, lambda blanket: blanket.truth),
    "Notes": (notes, lambda blanket: not blanket.truth),
    "Why": (lambda choice, blanket: why.panel(blanket.result), _always),
    "Re-checks": (lambda choice, blanket: k_sliders.panel(choice), _by("dcmb")),
    "Calibration": (_of_result(probabilities.calibration), lambda b: b.truth and b.probabilities),
    "Second opinion": (
        _of_result(probabilities.second_opinion),
        lambda b: not b.on_oracle and probabilities.has_opinion(b.result),
    ),
    "Trust": (_of_result(trust.panel), lambda blanket: not blanket.on_oracle),
    "Download": (_downloads, _always),
    "About": (about, _always),
}
"""Each tab's panel, and whether it applies to a result."""


def panels(choice: Choice, blanket: Blanket) -> dict[str, Callable[[], object]]:
    """Return the tabs that apply to this result."""
    return {
        label: partial(panel, choice, blanket)
        for label, (panel, applies) in TABS.items()
        if applies(blanket)
    }
