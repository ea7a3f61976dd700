"""The parts of the Explore page."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import streamlit as st

from mbcore.methods.registry import METHODS
from mbcore.result import Result
from mbcore.ui.data import columns
from mbcore.ui.explore import downloads, probabilities, trust, why
from mbcore.ui.shell import frame, graphs, k_sliders, navigation, state, text, work
from mbcore.ui.shell.choice import Choice
from mbcore.ui.shell.settings import Settings
from mbcore.view import summary
from mbcore.view.graph import layout
from mbcore.view.graph.blanket import Blanket
from mbcore.words import listed

Panel = Callable[[Choice, Blanket], object]

_HEIGHT = 410
_HINT = "Click a variable to make it the target. Right-click or Shift-click it to ask why."


def find(choice: Choice) -> Blanket:
    """Run the method, and gather what there is to say about its result."""
    result = choice.select()
    return work.need(
        "Checking the members", choice.key, lambda: Blanket(result), shared=not choice.private
    )


def header(choice: Choice, blanket: Blanket) -> int:
    """Draw the title, scores and sentence, and return how far the visitor has widened the view."""
    title = summary.title(choice.method, choice.target)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        frame.heading(title, f"{choice.title}, {choice.dataset.n_rows:,} rows")
        frame.figures(summary.figures(blanket))
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="sentence"):
        st.markdown(summary.headline(blanket, text.names), width="stretch")
        reach = graphs.reach(blanket.truth, choice.target) if blanket.truth else 0
        if state.settings().data == Settings.data:
            navigation.link("Lessons", "New to blankets?")
    if not choice.network:
        columns.leak_warning(choice, columns.survey(choice))
    return reach


def picture(choice: Choice, blanket: Blanket, reach: int) -> None:
    """Draw the blanket beside the truth, or with no truth beside the list of its members."""
    height = _HEIGHT if choice.network else _HEIGHT - 45  # A table may need a line of warning.
    drawing, beside = (st.container(), None) if blanket.truth else st.columns([8, 5])
    with drawing:
        graphs.show(
            blanket.panels(reach, _positions(choice, blanket, reach)),
            "blanket",
            on_pick=lambda name: state.change(target=name),
            on_ask=lambda name: st.session_state.update({"mb.why": name}),
            height=height,
            hint=_HINT,
        )
    if beside:
        with beside, st.container(height=height + 90, border=False):
            members(choice, blanket)
    if (asked := st.session_state.pop("mb.why", None)) not in (None, choice.target):
        _explain(blanket, asked)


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


def members(choice: Choice, blanket: Blanket) -> None:
    """List the members, with the unverified apart, and the notes on the result."""
    if blanket.unverified:
        st.warning(
            f"**Unverified:** {text.names(blanket.unverified)}. {summary.UNVERIFIED}",
            icon=":material/help:",
        )
    if sound := [name for name in blanket.concerned if name not in blanket.unverified]:
        st.html(summary.table(blanket, sound))
    if not blanket.concerned:
        st.markdown("No feature is selected. The **Why** tab shows what ruled each one out.")
    absent = {
        "Not used as features": blanket.result.data.left_out,
        "Too few rows to test at all, so never admitted": blanket.result.untestable,
    }
    reasons = [f"{why}: {listed(names)}." for why, names in absent.items() if names]
    frame.notes([*reasons, *choice.dataset.notes, *blanket.result.notes])
    if not choice.network:
        navigation.link("Data", "Check how the file was read")
        if state.param("tab") != "Second opinion":  # That tab ends with the same advice.
            probabilities.advice(choice, blanket.result)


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


def _of_result(panel: Callable[[Choice, Result], object]) -> Panel:
    return lambda choice, blanket: panel(choice, blanket.result)


def _by(method: str) -> Callable[[Blanket], bool]:
    return lambda blanket: blanket.result.method == method


def _always(blanket: Blanket) -> bool:
    return True


TABS: dict[str, tuple[Panel, Callable[[Blanket], object]]] = {
    "Probabilities": (_of_result(probabilities.panel), _by("posterior")),
    "Features": (members, lambda blanket: blanket.truth),
    "Why": (lambda choice, blanket: why.panel(blanket.result), _always),
    "Re-checks": (lambda choice, blanket: k_sliders.panel(choice), _by("dcmb")),
    "Calibration": (_of_result(probabilities.calibration), lambda b: b.truth and b.probabilities),
    "Second opinion": (
        _of_result(probabilities.second_opinion),
        lambda b: not b.probabilities and not b.on_oracle,
    ),
    "Trust": (_of_result(trust.panel), lambda blanket: not blanket.on_oracle),
    "Download": (_of_result(downloads.panel), _always),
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
