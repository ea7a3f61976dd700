"""States how the rows of a table were taken, with a way to undo what was found unasked."""

from __future__ import annotations

import streamlit as st

from mbcore.data.survival import event_flags
from mbcore.result import Result
from mbcore.ui.shell import state, text, work
from mbcore.ui.shell.choice import Choice

_ICONS = {"groups": "groups", "time": "timeline", "event": "hourglass_top"}
_UNDO = {"groups": "Not groups", "time": "Not a series"}
_MOST_OFFERS = 4


def lines(choice: Choice, result: Result) -> int:
    """Draw a line for each role, and any offer of an event. Return how many there are."""
    stated = result.data.roles.stated
    for name, role in stated.items():
        with _line(name, role.sentence):
            if role.found:
                st.button(
                    _UNDO[name],
                    on_click=state.setter(name),
                    args=(False,),
                    type="tertiary",
                    icon=":material/undo:",
                )
    if choice.network or "event" in stated or "time" in stated:
        return len(stated)
    offers = work.need(
        "Looking for an event",
        (choice.data_key, choice.target),
        lambda: event_flags(choice.dataset, choice.target),
    )
    if offers:
        with _line(
            "event",
            f"If {choice.target} is the time until an event, say what marks the event:",
        ):
            for offer in offers[:_MOST_OFFERS]:
                st.button(text.plain(offer), on_click=state.setter("event"), args=(offer,))
    return len(stated) + bool(offers)


def _line(role: str, sentence: str) -> st.delta_generator.DeltaGenerator:
    row = st.container(horizontal=True, vertical_alignment="center", key=f"role-{role}")
    row.markdown(f":blue[:material/{_ICONS[role]}:] {text.plain(sentence)}", width="stretch")
    return row
