"""Show a Plotly figure in the visitor's theme, and at the width of their screen."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import streamlit as st

from mbcore.view.charts import theme

if TYPE_CHECKING:
    import plotly.graph_objects as go

_WATCH = Path(__file__).with_name("screen.js").read_text("utf-8")


def dark() -> bool:
    """Say whether this visitor sees the dark theme."""
    return st.context.theme.type == "dark"


def narrow() -> bool:
    """Say whether the screen is as narrow as a phone's. The first run goes by the browser."""
    if "mb.narrow" not in st.session_state:
        st.session_state["mb.narrow"] = "Mobi" in st.context.headers.get("User-Agent", "")
    return st.session_state["mb.narrow"]


def watch() -> None:
    """Have the page run again when the theme or the kind of screen changes."""

    def note() -> None:
        st.session_state["mb.narrow"] = st.session_state["screen"].get("narrow") == [True]

    st.components.v2.component("mb_screen", js=_WATCH)(
        key="screen", data={"narrow": narrow()}, on_theme_change=lambda: None, on_narrow_change=note
    )


def show(figure: go.Figure, key: str, **options: Any) -> Any:
    """Draw a figure; `options` and the return value are those of `st.plotly_chart`."""
    return st.plotly_chart(
        theme.style(figure, dark()), key=key, theme=None, config=theme.CONFIG, **options
    )
