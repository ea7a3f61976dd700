"""The network editor: type edges, set their strengths, and sample from the result."""

from __future__ import annotations

import math
from functools import partial

import streamlit as st

from mbcore.networks.editor import MAX_CHARACTERS, parse_edges, parse_network, with_strength
from mbcore.ui.data import truth
from mbcore.ui.shell import controls, frame, state, switching, text
from mbcore.ui.shell.choice import Choice
from mbcore.ui.shell.settings import TYPED

_SYNTAX = (
    "One edge to a line: `A -> B`, or `A -> B : 0.8` with a strength from −1 to 1. "
    "`A -> B -> C` is a chain and `A, B -> C` a collider. Every variable is yes or no, or after a "
    "first line `numeric:` a sum of its parents and noise, with strengths of any size."
)


def panel(choice: Choice) -> None:
    """Draw the editor. The sliders and the picture follow the text, sampled or not."""
    typed, in_use = _text(), _in_use()
    words, sliders, picture = st.columns([4, 3, 6])
    with words:
        controls.text_area("Edges", typed, _write, height=300, max_chars=MAX_CHARACTERS)
        st.button("Sample from this network", type="primary", on_click=state.attempt, args=(_use,))
        st.caption(_SYNTAX if in_use else f"**The rows do not come from this yet.** {_SYNTAX}")
    with picture, frame.guard():
        edges = parse_edges(typed)
        with sliders.container(height=480, border=False, key="strengths"):
            for parent, child, strength in edges.edges(data="strength"):
                label = f"{text.plain(parent)} → {text.plain(child)}"
                move = partial(state.attempt, _set, parent, child)
                most = max(3.0, math.ceil(abs(strength))) if edges.graph["numeric"] else 1
                controls.slider(label, -float(most), float(most), float(strength), move, step=0.05)
        target = choice.target if in_use else parse_network(typed).default_target
        truth.drawing(edges, target, reach=len(edges), pick=in_use)


def _text() -> str:
    draft = state.param("draft")
    return switching.typed() if draft is None else draft


def _in_use() -> bool:
    return state.settings().data == TYPED and _text() == state.settings().network


def _write(typed: str) -> None:
    state.set_param("draft", None if typed == switching.typed() else typed)


def _set(parent: str, child: str, strength: float) -> None:
    in_use = _in_use()
    _write(with_strength(_text(), parent, child, round(strength, 2)))
    if in_use:
        _use()


def _use() -> None:
    switching.use_typed(_text())
    state.set_param("draft", None)
