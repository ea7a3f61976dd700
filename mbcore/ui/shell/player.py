"""Put the step player on a page."""

from __future__ import annotations

from functools import partial
from typing import Any

import streamlit as st

from mbcore.methods.registry import METHODS
from mbcore.result import Result
from mbcore.ui.shell import state, work
from mbcore.view import player
from mbcore.view.player import Playback, plays
from mbcore.view.player.playback import Start

__all__ = ["download", "plays", "show"]

_MOUNT = """
export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".mb-player");
  const need = (key) => setStateValue("need", [data.playback.id, key]);
  const moved = (place) => {
    if (place !== (root.told ?? data.start)) setStateValue("step", (root.told = place));
  };
  play(root, data, { need, moved: data.fills ? moved : undefined });
}
"""
_HEIGHT, _FILLING = 560, "max(520px, 100vh - 122px)"


def show(
    result: Result,
    key: str,
    *,
    at: Start = None,
    compact: bool = False,
    height: int | None = None,
    zoom: str = "decisions",
    fills: bool = False,
) -> None:
    """Play a result's steps, by "phases", "decisions" or "tests".

    It opens `at` a place in `result.trace.steps`, at the first step that a function accepts, or at
    "correction", "mistake" or "end". A player that `fills` its page keeps its place in the link.
    """
    label = f"Recording the steps of {METHODS[result.method].title}"
    playback = work.run(label, result, partial(Playback, result))
    if playback is None:
        return
    start = (state.param("step") if fills else None) or playback.place(at)
    size = _FILLING if fills else f"{height or _HEIGHT}px"
    _mount(
        playback,
        key,
        {"start": start, "compact": compact, "height": size, "zoom": zoom, "fills": fills},
    )


@st.fragment
def _mount(playback: Playback, key: str, look: dict[str, Any]) -> None:
    """Draw the player. Its requests run only this again, and not the page."""

    def moved() -> None:
        state.set_param("step", str(st.session_state[key].get("step"))[:40])

    more = []
    match st.session_state.get(key, {}).get("need"):
        case [playback_id, str(detail)] if playback_id == playback.data["id"]:
            more.append((detail, playback.detail(detail)))
    component = st.components.v2.component(
        "mb_player", html=player.markup(), css=player.css(), js=player.script() + _MOUNT
    )
    data = {"playback": playback.data, "more": more, **look}
    component(key=key, data=data, on_need_change=lambda: None, on_step_change=moved)


def download(result: Result) -> None:
    """Offer the replay as one file, which is made only when it is asked for."""
    st.download_button(
        "Download this replay",
        partial(player.replay, result),
        f"{result.method}-replay.html",
        "text/html",
        on_click="ignore",
        icon=":material/download:",
        type="tertiary",
        help="One HTML file that plays offline. It holds names and counts from the data.",
    )
