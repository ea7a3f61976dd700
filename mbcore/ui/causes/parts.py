"""What both views of the Causes page draw with."""

from __future__ import annotations

from collections.abc import Callable

import streamlit as st

from mbcore.explain.wording.phrases import html
from mbcore.view import causes, vocabulary

_CLICKS = """
export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".picture");
  const focused = root.querySelector(":focus")?.dataset.name;
  root.innerHTML = data;
  [...root.querySelectorAll("button")].find((b) => b.dataset.name === focused)?.focus();
  root.onclick = ({ target }) => {
    const name = target.closest("button")?.dataset.name;
    if (name !== undefined) setTriggerValue("pick", name);
  };
}
"""


def style() -> None:
    st.html(f"<style>{causes.css()}</style>")


def sentence(text: str) -> None:
    """Show a sentence whose names are marked as in `explain.wording`."""
    st.html(f'<div style="line-height:1.35;overflow-wrap:anywhere">{html(text)}</div>')


def clickable(picture: str, key: str, on_pick: Callable[[str], None]) -> None:
    """Show HTML of our own, and report a click on a button by its `data-name`."""

    def hear() -> None:
        if name := st.session_state[key].get("pick"):
            on_pick(name)

    css = vocabulary.css() + causes.css()
    component = st.components.v2.component(
        "mb_roles", html='<div class="picture"></div>', css=css, js=_CLICKS
    )
    component(key=key, data=picture, on_pick_change=hear)
