"""The pages, and links between them that carry the visitor's settings."""

import streamlit as st

from mbcore.ui.shell import state

PAGES = {
    "Explore": ("app.py", ":material/hub:"),
    "Steps": ("pages/Steps.py", ":material/play_circle:"),
    "Tune": ("pages/Tune.py", ":material/tune:"),
    "MICI": ("pages/MICI.py", ":material/sort:"),
    "Causes": ("pages/Causes.py", ":material/account_tree:"),
    "Compare": ("pages/Compare.py", ":material/balance:"),
    "Data": ("pages/Data.py", ":material/table:"),
    "Lessons": ("pages/Lessons.py", ":material/school:"),
}


def link(page: str, label: str | None = None, icon: str | None = None) -> None:
    """Draw a link to a page. It works in a new tab too."""
    script, usual = PAGES[page]
    st.page_link(script, label=label or page, icon=icon or usual, query_params=state.query(page))


def bar(here: str) -> None:
    for page in PAGES:
        with st.container(key="nav-here" if page == here else None, width="content"):
            link(page)
