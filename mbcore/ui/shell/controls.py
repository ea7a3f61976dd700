"""Widgets that show a setting and change it, made from the registry's description of an option."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import streamlit as st

from mbcore.methods.registry import Option
from mbcore.ui.shell import state, text

T = TypeVar("T")

_ALPHAS = (0.0001, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2)
_LABELS = {
    "alpha": "Significance level, α",
    "k_or": "Discards that OR re-checks, k_or",
    "k_and": "Members that AND re-checks, k_and",
    "max_conditioning": "Largest conditioning set",
}


def bound(name: str, value: Any, apply: Callable[[Any], object] | None = None) -> dict[str, Any]:
    """Return the arguments that make a widget show `value`, and hand a new one to `apply`.

    By default that changes the setting called `name`.
    """
    key = f"mb.{st.session_state['mb.page']}.{name}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    apply = apply or (lambda new: state.change(**{name: new}))
    return {"key": key, "on_change": lambda: apply(st.session_state[key])}


def switch(name: str, label: str, choices: Mapping[str, str], **look: Any) -> str:
    """Offer a few choices, the first by default, and keep the answer in the link."""
    value = state.param_among(name, choices)
    widget = bound(f"{name}.{len(choices)}", value, lambda new: state.set_param(name, new))
    look = {"label_visibility": "collapsed", "required": True, **look}
    st.segmented_control(label, list(choices), format_func=choices.__getitem__, **look, **widget)
    return value


def view(views: Mapping[str, tuple[str, T]]) -> T:
    """Offer a page's views by their titles, and return what goes with the chosen one."""
    return views[switch("view", "View", {name: title for name, (title, _) in views.items()})][1]


def option(spec: Option, method: str, without: tuple[str, ...] = ()) -> None:
    """Draw the control for one option, leaving out the choices in `without`."""
    value = state.option(spec.name, method)
    if value in without:
        value = spec.default
    words = re.sub("^n_", "number_of_", spec.name).replace("_", " ")
    label = _LABELS.get(spec.name, words.capitalize())
    widget = bound(f"{method}.{spec.name}", value, lambda new: _set(spec, new))
    widget["help"] = text.plain(spec.help + (f" Empty means {spec.none}." if spec.none else ""))
    if spec.name == "alpha":
        st.select_slider(label, sorted({*_ALPHAS, value}), format_func="{:g}".format, **widget)
    elif spec.choices:
        choices = [c for c in spec.choices if c not in without]
        index = None if spec.none else 0
        st.selectbox(label, choices, index, placeholder=spec.none, **widget)
    elif spec.type is bool:
        st.toggle(label, **widget)
    elif spec.type is float and (spec.low, spec.high) == (0, 1) and not spec.none:
        st.slider(label, 0.0, 1.0, step=0.05, **widget)
    else:
        low, high = (None if end is None else spec.type(end) for end in (spec.low, spec.high))
        look: dict[str, Any] = {"step": 0.01, "format": "%g"} if spec.type is float else {"step": 1}
        start = None if spec.none else spec.type(spec.default)
        st.number_input(label, low, high, start, placeholder=spec.none, **look, **widget)


def _set(spec: Option, value: Any) -> None:
    state.change(**{spec.name: spec.default if value is None and not spec.none else value})
