"""Show the cards of `view.analyst` on a page, and hear clicks on their buttons."""

from collections.abc import Callable

import streamlit as st

from mbcore.view import analyst

_MOUNT = """
export default function ({ parentElement, data, setTriggerValue }) {
  const holder = parentElement.querySelector(".holder");
  holder.style.cssText = data.height ? `--height: ${data.height}px; --row: 104px` : "";
  if (holder.shown !== data.html) holder.innerHTML = holder.shown = data.html;
  holder.onclick = ({ target }) => {
    const button = target.closest("button");
    if (button) setTriggerValue("pick", button.value);
  };
}
"""


def show(
    key: str, html: str, height: int | None = None, on_pick: Callable[[str], object] | None = None
) -> None:
    """Draw a card. A click on one of its buttons calls `on_pick` with the button's value."""

    def hear() -> None:
        if on_pick and (picked := st.session_state[key].get("pick")) is not None:
            on_pick(picked)

    component = st.components.v2.component(
        "mb_card", html='<div class="holder"></div>', css=analyst.css(), js=_MOUNT
    )
    component(key=key, data={"html": html, "height": height}, on_pick_change=hear)
