"""From the rows: each member's role with the tests behind it, and the stable list."""

from __future__ import annotations

import streamlit as st

from mbcore.direction import wording
from mbcore.direction.causes import Causes, causes_of
from mbcore.direction.environments import candidates
from mbcore.direction.options import ROLES
from mbcore.ui.causes import knowledge
from mbcore.ui.causes.parts import clickable, sentence
from mbcore.ui.shell import charts, controls, frame, state, work
from mbcore.ui.shell.choice import Choice
from mbcore.view.causes import environments, roles


def find(choice: Choice) -> Causes:
    result, environment = choice.select(), choice.settings.environment
    key, shared = (choice.key, environment), not choice.private
    return work.need("Finding causes", key, lambda: causes_of(result, environment), shared=shared)


def left_out(choice: Choice, found: Causes) -> None:
    """Have the lists scored on each environment, with progress and Stop."""
    key, shared = (choice.key, found.environment), not choice.private
    work.need("Leaving each environment out", key, lambda: found.left_out, shared=shared)


def for_report(choice: Choice) -> Causes | None:
    """Return all that a report shows of causes, or None if that fails or is stopped."""
    with frame.guard():
        left_out(choice, found := find(choice))
        return found
    return None


def view(choice: Choice) -> bool:
    """Draw the roles over the controls that shape them. Say whether there was an answer."""
    answer = st.container()
    order, stable = st.columns(2, gap="small", border=True)
    # The controls come first, so that a choice which leads to an error can be undone.
    with order:
        knowledge.tiers(choice)
    with stable:
        _environment(choice)
    with answer, frame.guard():
        found = find(choice)
        _roles(found)
        if found.environment:
            with stable:
                sentence(wording.stable_list(found))
        return True
    return False


def skill(choice: Choice) -> None:
    found = find(choice)
    left_out(choice, found)
    st.html(environments.skill_table(str(found.environment), found.left_out), width=760)
    st.caption(wording.LEFT_OUT)


def _roles(found: Causes) -> None:
    with st.container(key="sentence"):
        sentence(f"{wording.headline(found)} {wording.against_the_truth(found)}")
    if not found.roles:
        return
    picked = state.param_among("why", found.roles)
    picture, why = st.columns([3, 2], gap="small", vertical_alignment="center")
    with picture:
        clickable(roles.picture(found, picked), "roles", state.param_setter("why"))
    with why.container(border=True, height="content" if charts.narrow() else 330):
        st.html(roles.grounds(found.why(picked)))
    st.caption(f"Click a member for its tests. {wording.ASSUMPTIONS}")


def notes(choice: Choice) -> None:
    frame.notes(
        [*(f"{role.capitalize()}. {claim}" for role, claim in ROLES.items()), *find(choice).notes]
    )


def _environment(choice: Choice) -> None:
    chosen = choice.settings.environment
    fit = work.need(
        "Looking for environments",
        choice.data_key,
        lambda: candidates(choice.dataset),
        shared=not choice.private,
    )
    options = [name for name in dict.fromkeys([*fit, chosen]) if name not in (None, choice.target)]
    controls.select(
        "**Environment:** a column of sites, years or experiments",
        options,
        chosen,
        state.setter("environment"),
        placeholder="None",
        filter_mode="contains",
        key="environment",
    )
    if chosen is None:
        st.caption(
            "Choose one to find the stable list: the features whose relation to the target is the "
            "same in every environment, and so should hold in a new one."
        )
