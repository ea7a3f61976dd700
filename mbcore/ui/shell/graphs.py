"""Show the drawings of `view.graph` on a page."""

from collections.abc import Callable, Sequence
from typing import Any

import networkx as nx
import streamlit as st

from mbcore.ui.shell import controls
from mbcore.view.graph import drawing, layout

_MOUNT = """
export default function ({ parentElement, data, setTriggerValue }) {
  const actions = {};
  for (const action of data.actions) actions[action] = (name) => setTriggerValue(action, name);
  const draw = () => drawGraphs(parentElement.querySelector("div"), data, actions);
  if (window.vis) draw();
  else window.addEventListener("mb-vis", draw, { once: true });
}
"""
_ANNOUNCE = '\nwindow.dispatchEvent(new Event("mb-vis"));\nexport default function () {}'


def load_vis(key: str) -> None:
    """Give the browser vis-network, apart from any data, so that it is sent and parsed once.

    It becomes `window.vis`, announced by the window's `mb-vis` event.
    """
    loader = st.components.v2.component("mb_vis", js=drawing.vis_script() + _ANNOUNCE)
    with st.container(key=f"hidden-{key}"):
        loader(key=f"{key}-vis")


def show(
    panels: Sequence[drawing.Panel],
    key: str,
    *,
    on_pick: Callable[[str], None] | None = None,
    on_ask: Callable[[str], None] | None = None,
    **look: Any,
) -> None:
    """Draw panels side by side over one legend; `look` goes to `drawing.payload`.

    A click on a node calls `on_pick` with its name before the page runs again. A right click
    or Shift-click calls `on_ask`.
    """

    def hear(action: str, listener: Callable[[str], None] | None) -> None:
        if listener and (name := st.session_state[key].get(action)):
            listener(name)

    load_vis(key)
    component = st.components.v2.component(
        "mb_graphs", html="<div></div>", css=drawing.css(), js=drawing.script() + _MOUNT
    )
    actions = [name for name, on in (("pick", on_pick), ("ask", on_ask)) if on]
    component(
        key=key,
        data={**drawing.payload(panels, **look), "actions": actions},
        on_pick_change=lambda: hear("pick", on_pick),
        on_ask_change=lambda: hear("ask", on_ask),
    )


def reach(whole: nx.DiGraph, target: str) -> int:
    """Let the visitor widen the picture of a large graph, and return how far they have."""
    widest = len(layout.widenings(whole, target)) - 1
    if not widest:
        return 0
    views = {"near": "Near", "wider": "Wider", "all": f"All {len(whole):,}"}
    if widest == 1:
        del views["wider"]
    return {"near": 0, "wider": 1, "all": widest}[
        controls.switch("view", "Variables in view", views)
    ]
