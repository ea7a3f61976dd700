"""The network editor: type edges, set their strengths, and sample from the result."""

from __future__ import annotations

from functools import partial

import streamlit as st

from mbcore.networks.editor import MAX_CHARACTERS, parse_edges, parse_network, with_strength
from mbcore.ui.data import changes, truth
from mbcore.ui.shell import controls, frame, sources, state, text
from mbcore.ui.shell.choice import Choice
from mbcore.ui.shell.link import TYPED

_SYNTAX = (
    "One edge to a line: `A -> B`, or `A -> B : 0.8` with a strength from −1 to 1. "
    "`A -> B -> C` is a chain and `A, B -> C` a collider. Every variable is yes or no."
)


def panel(choice: Choice) -> None:
    """Draw the editor. Its network becomes the data when the visitor asks, or moves a slider."""
    in_use, typed = state.settings().data == TYPED, sources.typed()
    # The box keeps a faulty draft, and follows the network only when that changes.
    if st.session_state.get("mb.data.typed") != typed or "edges" not in st.session_state:
        st.session_state["edges"] = st.session_state["mb.data.typed"] = typed
    words, sliders, picture = st.columns([4, 3, 6])
    with words.form("editor", border=False):
        st.text_area("Edges", key="edges", height=300, max_chars=MAX_CHARACTERS)
        st.form_submit_button(
            "Sample from this network",
            type="primary",
            on_click=lambda: _use(st.session_state["edges"]),
        )
        st.caption(_SYNTAX)
    with frame.guard():
        edges = parse_edges(typed)
        with sliders.container(height=480, border=False, key="strengths"):
            for parent, child, strength in edges.edges(data="strength"):
                st.slider(
                    f"{text.plain(parent)} → {text.plain(child)}",
                    -1.0,
                    1.0,
                    step=0.05,
                    **controls.bound(
                        f"strength.{parent}>{child}", strength, partial(_set, typed, parent, child)
                    ),
                )
        with picture:
            target = choice.target if in_use else parse_network(typed).default_target
            truth.drawing(edges, target, reach=len(edges), pick=in_use)


def _set(typed: str, parent: str, child: str, strength: float) -> None:
    _use(with_strength(typed, parent, child, round(strength, 2)))


def _use(typed: str) -> None:
    changes.ask(partial(sources.use_typed, typed))
