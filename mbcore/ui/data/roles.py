"""How the rows of a table are taken: in groups, in time, or as censored times."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from mbcore.data.prepare import MOST_LAGS, prepare
from mbcore.data.roles import Roles
from mbcore.data.survival import event_flags
from mbcore.ui.shell import controls, state, text, work
from mbcore.ui.shell.choice import Choice
from mbcore.ui.shell.settings import Settings

_ICONS = {"groups": "groups", "time": "timeline", "event": "hourglass_top"}
_UNDO = {"groups": "Not groups", "time": "Not a series"}
_MOST_OFFERS = 4


def lines(choice: Choice, roles: Roles) -> int:
    """State each role, with a way to undo what was found, and offer an event. Count the lines."""
    for name, role in roles.stated.items():
        with _line(name, role.sentence):
            if role.found:
                undo = partial(state.attempt, _give, choice, name, False)
                st.button(_UNDO[name], on_click=undo, type="tertiary", icon=":material/undo:")
    offers = [] if choice.network or {"event", "time"} & {*roles.stated} else _offers(choice)
    if offers:
        question = f"Is {choice.target} the time until an event that not all rows saw? Say which:"
        with _line("event", question):
            for offer in offers[:_MOST_OFFERS]:
                take = partial(state.attempt, _give, choice, "event", offer)
                st.button(text.plain(offer), key=f"event-{offers.index(offer)}", on_click=take)
    return len(roles.stated) + bool(offers)


def _line(role: str, sentence: str) -> st.delta_generator.DeltaGenerator:
    row = st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"role-{role}")
    row.markdown(f":blue[:material/{_ICONS[role]}:] {text.plain(sentence)}", width="stretch")
    return row


def _offers(choice: Choice) -> list[str]:
    find = partial(event_flags, choice.dataset, choice.target)
    return work.need("Looking for an event", (choice.data_key, choice.target), find)


def panel(choice: Choice) -> None:
    """Draw a control for each role."""
    now = choice.settings
    columns = {name: name for name in choice.dataset.names if name != choice.target}
    unasked: dict[Any, str] = {None: "Found where plain", False: "None"}
    events = dict.fromkeys([*_offers(choice), *filter(None, [now.event])])
    offered: dict[str, tuple[dict[Any, str], str]] = {
        "groups": (unasked | columns, "Rows that belong together, such as one patient's visits."),
        "time": (
            unasked | {True: "The order of the file"} | columns,
            "In a series, a feature must tell more than the past does.",
        ),
        "event": (
            {None: "None"} | {event: event for event in events} | columns,
            "Marks the rows in which the target is the time of an event, not of the last visit.",
        ),
    }
    *places, last = st.columns([3, 3, 3, 2])
    for place, (role, (titles, meaning)) in zip(places, offered.items(), strict=True):
        with place:
            give = partial(state.attempt, _give, choice, role)
            look = {"help": meaning, "filter_mode": "contains"}
            controls.select(role.capitalize(), titles, getattr(now, role), give, **look)
    with last:
        meaning = "In a series, this many earlier values of each column become candidates."
        give = partial(state.attempt, _give, choice, "lags")
        controls.number("Lags", 0, MOST_LAGS, now.lags, give, help=meaning)


def given(now: Settings, role: str, value: Any, names: tuple[str, ...]) -> Settings:
    """Return the settings with a role given, to a column that then has no other use."""
    column = replace(now, **{role: value}).column_in(role, names) if role != "lags" else None
    new = replace(now.freeing([column] if column else [], names), **{role: value})
    return replace(new, lags=0) if new.time is False and role != "lags" else new


def _give(choice: Choice, role: str, value: Any) -> None:
    put(choice, given(state.settings(), role, value, choice.dataset.names))


def put(choice: Choice, new: Settings) -> None:
    """Take new uses of the columns, unless a role that they add does not fit the table."""
    if any(value and value != choice.settings.roles.get(r) for r, value in new.roles.items()):
        uses = {"exclude": new.exclude, "keep": new.keep, **new.roles}
        key = (choice.data_key, new.target, repr(uses))
        work.need(
            "Checking the roles", key, lambda: prepare(choice.dataset, new.target, **uses).n_rows
        )
    state.put(new)
