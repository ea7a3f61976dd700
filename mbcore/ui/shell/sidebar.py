"""The sidebar, in which the data, target and settings are chosen once for every page."""

from __future__ import annotations

from typing import Any

import streamlit as st

from mbcore.independence.registry import AUTO, ORACLE, is_oracle
from mbcore.methods.registry import COMMON, METHODS
from mbcore.networks.bundled import NETWORKS
from mbcore.reading.table import SUFFIXES
from mbcore.ui.shell import controls, link, navigation, sources, state, text
from mbcore.ui.shell.choice import Choice
from mbcore.ui.shell.controls import bound
from mbcore.ui.shell.link import BIF, TABLE, TYPED

_SOURCES = {
    TABLE: "Upload a table",
    BIF: "Upload a BIF network",
    TYPED: "Type a network",
    **NETWORKS,
}
_IN_VIEW = 2
"""How many of a method's own options stand outside "More settings"."""


def source() -> None:
    """Draw the choice of data. Asking for an upload changes nothing until a file has been read."""
    data = state.settings().data
    asked, over = st.session_state.get("mb.asked", (None, None))
    shown = asked if over == data else data
    st.selectbox(
        "Data", list(_SOURCES), format_func=_SOURCES.__getitem__, **bound("data", shown, _ask)
    )
    if shown in (TABLE, BIF):
        key = f"mb.upload.{shown}"
        st.file_uploader(
            "File",
            SUFFIXES if shown == TABLE else ("bif", "gz"),
            key=key,
            on_change=lambda: sources.arrive(shown, st.session_state[key]),
            label_visibility="collapsed",
        )
    elif shown == TYPED:
        navigation.link("Data", "Edit the network", ":material/edit:")
    else:
        with st.container(key="own-table"):
            st.button("Use my own table", type="tertiary", on_click=_ask, args=(TABLE,))


def _ask(data: str) -> None:
    sources.drop_arrival()
    st.session_state["mb.asked"] = (
        (None, None) if sources.use(data) else (data, state.settings().data)
    )


def settings(choice: Choice, pinned: bool) -> None:
    """Draw everything that depends on the data."""
    now, method = state.settings(), METHODS[choice.method]
    if choice.network:
        rows, seed = st.columns(2)
        rows.number_input("Rows", *link.ROWS, step=100, **bound("rows", now.rows))
        seed.number_input("Seed", *link.SEEDS, **bound("seed", now.seed))
    else:
        size = f"{choice.dataset.n_rows:,} rows × {len(choice.dataset.names):,} columns"
        st.caption(f"{text.name(choice.title)}: {size}")
    names = choice.dataset.names
    label = "Target" if choice.network else "Target: the column to predict"
    st.selectbox(label, names, filter_mode="contains", **_column("target", choice.target))
    st.selectbox(
        "Method",
        list(METHODS),
        format_func=lambda name: METHODS[name].title,
        help="This page is about one method." if pinned else text.plain(method.summary),
        disabled=pinned,
        filter_mode="contains",
        **bound("method", method.name),
    )
    common = {option.name: option for option in COMMON if option.name != "seed"}
    own = [option for option in method.options if option.name != "seed"]
    first = [common.pop("alpha")] if method.tests else []
    for option in (*first, *own[:_IN_VIEW]):
        controls.option(option, method.name)
    if choice.has_oracle(method.name):
        st.toggle(
            "Use the oracle",
            help="Answer every test from the true graph instead of the rows. Any errors that "
            "remain belong to the method, not to the sample.",
            **bound("oracle", is_oracle(choice.options["test"]), _use_oracle),
        )
    with st.expander("More settings", key="mb.more", on_change="rerun") as more:
        if more.open:
            for option in (*own[_IN_VIEW:], *common.values()):
                controls.option(option, method.name, without=(ORACLE.name,))
            if not choice.network:
                st.number_input("Seed", *link.SEEDS, **bound("seed", now.seed))
            st.button("Restore the defaults", on_click=state.change, kwargs={"options": {}})
    _exclude_and_keep(choice)


def _use_oracle(on: bool) -> None:
    state.change(test=ORACLE.name if on else AUTO)


def _column(setting: str, value: object) -> dict[str, Any]:
    """Bind a choice of columns to a widget of its own for each source, as their options differ."""
    now = state.settings()

    def apply(new: str | list[str]) -> None:
        state.change(**{setting: tuple(new) if isinstance(new, list) else new})

    return bound(f"{setting}.{now.data}.{now.hash}", value, apply)


def _exclude_and_keep(choice: Choice) -> None:
    with st.expander("Exclude or keep columns", key="mb.columns", on_change="rerun") as panel:
        if panel.open:
            for setting, own, other, meaning in (
                ("exclude", choice.exclude, choice.keep, "No method sees these columns."),
                ("keep", choice.keep, choice.exclude, "Always selected, and known in every test."),
            ):
                taken = {choice.target, *other}
                st.multiselect(
                    setting.capitalize(),
                    [name for name in choice.dataset.names if name not in taken],
                    help=meaning,
                    placeholder="None",
                    filter_mode="contains",
                    select_all=False,
                    **_column(setting, list(own)),
                )
    for label, names in (("Excluded", choice.exclude), ("Kept", choice.keep)):
        if names and not panel.open:
            st.caption(f"{label}: {text.names(names, 4)}")
