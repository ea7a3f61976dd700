"""Put the step player on a page."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from mbcore.methods.registry import METHODS
from mbcore.result import Result
from mbcore.ui.shell import state, work
from mbcore.view import player
from mbcore.view.player import Playback, plays
from mbcore.view.player.playback import Start

__all__ = ["HOST", "download", "linked_place", "listeners", "plays", "requested", "show"]

HOST = """
// A value that is set again must count as a change, so each carries the time.
function hostOf(playback, setStateValue, linked) {
  const need = (key) => setStateValue("need", [playback?.id, key]);
  const moved = (step, zoom) => setStateValue("place", [step, zoom, Date.now()]);
  return { need, moved: linked ? moved : undefined };
}
"""
_MOUNT = """
export default function ({ parentElement, data, setStateValue }) {
  const host = hostOf(data.playback, setStateValue, data.fills);
  play(parentElement.querySelector(".mb-player"), data, host);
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
    """Play a result's steps, by "phases", "decisions" or "tests", or as "practice".

    It opens `at` a place in `result.trace.steps`, at the first step that a function accepts, or at
    "correction", "mistake" or "end". A player that `fills` its page keeps its place in the link.
    """
    label = f"Recording the steps of {METHODS[result.method].title}"
    playback = work.run(label, result, partial(Playback, result))
    if playback is None:
        return
    size = _FILLING if fills else f"{height or _HEIGHT}px"
    look = {"start": playback.place(at), "compact": compact, "height": size, "zoom": zoom}
    _mount(playback, key, look, fills)


@st.fragment
def _mount(playback: Playback, key: str, look: dict[str, Any], fills: bool) -> None:
    """Draw the player. Its requests run only this again, and not the page."""
    component = st.components.v2.component(
        "mb_player", html=player.markup(), css=player.css(), js=player.script() + HOST + _MOUNT
    )
    data = {"playback": playback.data, "more": requested(playback, key), "fills": fills}
    component(key=key, data=data | look | (linked_place() if fills else {}), **listeners(key))


def requested(playback: Playback | None, key: str) -> list[tuple[str, Any]]:
    """Return the detail that the player under `key` has asked for, if any."""
    match st.session_state.get(key, {}).get("need"):
        case [playback_id, str(detail)] if playback and playback_id == playback.data["id"]:
            return [(detail, playback.detail(detail))]
    return []


def linked_place() -> dict[str, str]:
    """Return the step and the zoom level that the link holds."""
    values = {"start": state.param("step"), "zoom": state.param("zoom")}
    return {name: value for name, value in values.items() if value}


def listeners(key: str) -> dict[str, Any]:
    """Return the callbacks of a component that holds a player."""
    drawn_for = replace(state.settings(), pages={})

    def moved() -> None:
        # A place that arrives after the settings have changed belongs to another run.
        match st.session_state[key].get("place"):
            case [str(step), str(zoom), _] if replace(state.settings(), pages={}) == drawn_for:
                state.set_param("zoom", None if zoom == "decisions" else zoom[:40])
                state.set_param("step", step[:40])

    return {"on_need_change": lambda: None, "on_place_change": moved}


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
