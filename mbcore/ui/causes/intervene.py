"""On a network: intervene on a variable or hide it, and see what each model then gets wrong."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from mbcore.direction import wording
from mbcore.direction.shift import TEST_ROWS, Predictors, Shift
from mbcore.networks.linear import on_its_own
from mbcore.networks.network import Network
from mbcore.ui.causes.parts import sentence
from mbcore.ui.shell import controls, graphs, state, work
from mbcore.ui.shell.choice import Choice
from mbcore.view.causes.shift import error_bars, network_panel

_FREE, _SET, _RANDOM, _HIDDEN = "As it is", "Set", "Random", "Hidden"

HOW = f"""
Each model is trained once, on the sidebar's rows of the network as it is, and then predicts
{TEST_ROWS:,} fresh rows of the changed network. It is logistic, or linear for numbers. The causes
and the blanket are read from the true graph; the lasso chooses from the rows.

An intervention cuts a variable loose from its own causes. If it is an effect of the target, it no
longer tells about the target, but a model that learnt from it still believes that it does. How the
causes act on the target is untouched, unless you intervene on the target itself.

A hidden variable acts as before, but no model sees it, here or on any other page.
"""


def shift(choice: Choice, network: Network) -> Shift:
    """Train the models, or find them trained, and apply the visitor's interventions."""
    now, shared = choice.settings, not choice.private
    arguments = choice.target, now.rows, now.seed, (*now.hidden, *now.exclude)
    key = network if choice.private else now.data, *arguments
    trained = work.need("Training", key, lambda: Predictors(network, *arguments), shared=shared)
    return trained.shift(now.interventions)


def view(choice: Choice, network: Network) -> None:
    now, target = choice.settings, choice.target
    changed = [*now.interventions, *now.hidden]
    usual = changed[-1] if changed else next(iter(network.graph.succ[target]), target)
    picked = state.param_among("why", network.variables, usual)

    top = st.container(horizontal=True, vertical_alignment="center", wrap=False, key="sentence")
    drawing, beside = st.columns([3, 2], gap="small")
    with beside:
        _controls(network, picked, target)
    with top:
        said = st.container(width="stretch")
        reach = graphs.reach(network.graph, target)
        if changed:
            undo = partial(state.change, interventions={}, hidden=())
            st.button("Undo all", on_click=undo, type="tertiary", icon=":material/undo:")
    with drawing:
        graphs.show(
            [network_panel(network, target, now.interventions, (*now.hidden, *now.exclude), reach)],
            "causes",
            on_pick=partial(_click, network, picked),
            on_ask=partial(_toggle_hidden, network, target),
            height=430,
            edge_legend={"cut": "cut"} if now.interventions else None,
            hint="Click a variable to intervene on it, and again to let go. Shift-click hides it.",
        )
    with beside:
        found = shift(choice, network)
        st.html(error_bars(found))
    with said:
        sentence(wording.what_happened(found))


def _controls(network: Network, name: str, target: str) -> None:
    now = state.settings()
    value = now.interventions.get(name)
    if name in now.interventions:
        mode = _RANDOM if value is None else _SET
    else:
        mode = _HIDDEN if name in now.hidden else _FREE
    bare: dict[str, Any] = {"label_visibility": "collapsed"}
    which, to = st.columns([3, 2], gap="xsmall", wrap=False)
    with which:
        pick = state.param_setter("why")
        controls.select(
            "Variable", [*network.variables], name, pick, filter_mode="contains", **bare
        )
    with to:
        setter: Callable[[Any], None] = partial(_put, name, _SET)
        if network.numeric:
            number = float(value) if isinstance(value, float | int) else None
            controls.number("Set to", -1e9, 1e9, number, setter, placeholder="Set to…", **bare)
        else:
            states = network.variables[name].states
            shown = value if value in states else None
            controls.select("Set to", states, shown, setter, placeholder="Set to…", **bare)
    modes = [_FREE, _SET, _RANDOM, *[_HIDDEN] * (name != target)]
    put = partial(_put_as, network, name)
    controls.segments("What is done to it", modes, mode, put, width="stretch", **bare)


def _click(network: Network, picked: str, name: str) -> None:
    """Intervene on a variable that was left alone, or let go of the one that is picked."""
    now = state.settings()
    if name not in (*now.interventions, *now.hidden):
        _put_as(network, name, _SET)
    elif name == picked:
        _put_as(network, name, _FREE)
    state.set_param("why", name)


def _toggle_hidden(network: Network, target: str, name: str) -> None:
    if name != target:
        _put_as(network, name, _FREE if name in state.settings().hidden else _HIDDEN)


def _put_as(network: Network, name: str, mode: str) -> None:
    _put(name, mode, _telling_value(network, name) if mode == _SET else None)


def _put(name: str, mode: str, value: Any) -> None:
    now = state.settings()
    interventions = {other: to for other, to in now.interventions.items() if other != name}
    if mode == _RANDOM or value is not None:
        interventions[name] = value
    hidden = (*(other for other in now.hidden if other != name), *[name] * (mode == _HIDDEN))
    state.change(interventions=interventions, hidden=hidden)
    state.set_param("why", name)


def _telling_value(network: Network, name: str) -> str | float:
    """Choose "yes", or else the rarest state, or two standard deviations above the mean."""
    if network.numeric:
        usual = on_its_own(network.variables, name)
        return float(f"{usual.intercept + 2 * usual.noise:.2g}")
    states, _, table = network.variables[name]
    affirming = (state for state in states if state.casefold() in ("yes", "true"))
    return next(affirming, states[table.reshape(-1, len(states)).mean(axis=0).argmin()])
