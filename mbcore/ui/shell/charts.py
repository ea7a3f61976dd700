"""Show a Plotly figure in the app's theme."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import streamlit as st

from mbcore.view.charts import theme

if TYPE_CHECKING:
    import plotly.graph_objects as go

# A figure is coloured on the server, which hears of a change of theme only when the page runs.
_RUN_ON_NEW_THEME = """
export default function ({ parentElement, setTriggerValue }) {
  const scheme = getComputedStyle(document.querySelector(".stApp")).colorScheme;
  if ((parentElement.scheme ?? scheme) !== scheme) setTriggerValue("theme", scheme);
  parentElement.scheme = scheme;
}
"""


def dark() -> bool:
    """Say whether this visitor sees the dark theme."""
    return st.context.theme.type == "dark"


def show(figure: go.Figure, key: str, **options: Any) -> Any:
    """Draw a figure; `options` and the return value are those of `st.plotly_chart`."""
    with st.container(key=f"hidden-{key}"):
        watcher = st.components.v2.component("mb_theme", js=_RUN_ON_NEW_THEME)
        watcher(key=f"{key}-theme".replace("__", "-"), on_theme_change=lambda: None)
    return st.plotly_chart(
        theme.style(figure, dark()), key=key, theme=None, config=theme.CONFIG, **options
    )
