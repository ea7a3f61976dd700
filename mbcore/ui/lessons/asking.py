"""Put a question on the page. The link keeps the guess, and the player's place."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import streamlit as st

from mbcore.ui.shell import graphs, player, state
from mbcore.view.course import question

_MOUNT = """
export default function ({ parentElement, data, setStateValue, setTriggerValue }) {
  const { playback } = data.question.after ?? {};
  const host = {
    ...hostOf(playback, setStateValue, true),
    guessed: (text) => setStateValue("guess", [text, Date.now()]),
    next: () => setTriggerValue("next", true),
  };
  const draw = () => ask(parentElement.querySelector(".mb-question"), data, host);
  if (window.vis) draw();
  else window.addEventListener("mb-vis", draw, { once: true });
}
"""
_KEY = "question"


def show(shown: question.Shown, on_next: Callable[[], None], **look: Any) -> None:
    """Ask, and reveal. `look` says whether → leads `onward`, and names any `exercise`."""

    def guessed() -> None:
        forget()
        match st.session_state[_KEY].get("guess"):
            case [str(text), _]:
                state.set_param("picked", text[:200])

    graphs.load_vis(_KEY)
    component = st.components.v2.component(
        "mb_question",
        html=question.markup(),
        css=question.css(),
        js=question.script() + player.HOST + _MOUNT,
    )
    data = {
        "question": shown.data,
        # Links of format 1 hold a bare `guess`, which expires with any change of the settings.
        "guess": state.param("picked") or state.param("guess"),
        "more": player.requested(shown.playback, _KEY),
        "height": "max(500px, 100vh - 194px)",
    }
    component(
        key=_KEY,
        data=data | player.linked_place() | look,
        on_guess_change=guessed,
        on_next_change=on_next,
        **player.listeners(_KEY),
    )


def forget() -> None:
    """Take the guess, and the step that followed it, out of the link."""
    for name in ("picked", "guess", "step"):
        state.set_param(name, None)
