"""The sidebar, in which the data, target and settings are chosen once for every page."""

from __future__ import annotations

from functools import partial

import streamlit as st

from mbcore.data.roles import ROLES
from mbcore.independence.registry import AUTO, ORACLE, is_oracle
from mbcore.methods.registry import COMMON, METHODS
from mbcore.networks.bundled import NETWORKS
from mbcore.reading.files import MAX_FILE_BYTES
from mbcore.ui.shell import controls, link, navigation, sources, state, switching, text, wording
from mbcore.ui.shell.choice import Choice
from mbcore.ui.shell.settings import AUTOMATIC, BIF, TABLE, TYPED, Settings

_UPLOADS = {TABLE: "Upload a table", BIF: "Upload a network"}
_FORMATS = {TABLE: "CSV, Excel and more", BIF: "BIF, Hugin or GeNIe"}
_IN_VIEW = 2
"""How many of a method's own options stand outside "More settings"."""


def source() -> None:
    """Draw the choice of data. Asking for an upload changes nothing until a file has been read."""
    now = state.settings()
    files = {left.file.hash: left.file.name for left in switching.held() if left.file}
    titles = {digest: name or "The link's file" for digest, name in files.items()}
    titles |= {**_UPLOADS, TYPED: "Type a network", **NETWORKS}
    controls.select("Data", titles, now.file.hash if now.file else now.data, _choose)
    kind = state.unfinished().get("asked", now.data)
    if kind in _UPLOADS:
        receive = partial(state.attempt, switching.receive, kind)
        shown = "collapsed" if kind == now.data else "visible"
        look = {"label_visibility": shown, "max_upload_size": MAX_FILE_BYTES >> 20}
        controls.uploader(f"{_UPLOADS[kind]}: {_FORMATS[kind]}", receive, **look)
    elif kind == TYPED:
        navigation.link("Data", "Edit the network", ":material/edit:")
    if now.data in NETWORKS and kind != TABLE:
        with st.container(key="own-table"):
            st.button("Use my own table", type="tertiary", on_click=_choose, args=(TABLE,))
    elif now.file and "file" not in sources.missing():
        with st.container(key="own-table"):
            st.button("✕ Remove this file", type="tertiary", on_click=switching.remove)


def _choose(data: str) -> None:
    state.unfinished().clear()
    if data in _UPLOADS:
        state.unfinished()["asked"] = data
    elif data == TYPED:
        state.attempt(switching.use_typed, switching.typed())
    else:
        left = (s for s in switching.held() if s.file and s.file.hash == data)
        switching.use(next(left, Settings(data)))


def sample(choice: Choice) -> None:
    """Draw the controls for the rows and the target."""
    _rows(choice)
    label = "Target" if choice.network else "Target: the column to predict"
    names, change = choice.dataset.names, state.setter("target")
    controls.select(label, names, choice.target, change, filter_mode="contains")


def settings(choice: Choice) -> None:
    """Draw the controls for the method, its options, and the uses of the other columns."""
    _method(choice)
    _options(choice)
    _columns(choice)


def _rows(choice: Choice) -> None:
    now = choice.settings
    if table := sources.upload():
        if table.sheets:
            use = partial(state.attempt, switching.use_sheet)
            controls.select("Sheet", table.sheets, now.reading["sheet"], use, key="sheet")
        st.caption(f"{choice.dataset.n_rows:,} rows × {len(choice.dataset.names):,} columns")
        return
    rows, seed = st.columns(2)
    with rows:
        controls.number("Rows", *link.ROWS, now.rows, state.setter("rows"), step=100, key="rows")
    with seed:
        controls.number("Seed", *link.SEEDS, now.seed, state.setter("seed"))


def _method(choice: Choice) -> None:
    method, pinned = METHODS[choice.method], state.pinned()
    titles = {name: entry.title for name, entry in METHODS.items()}
    if not choice.network:
        titles = {AUTOMATIC: "Automatic" + f": {method.title}" * bool(choice.automatic), **titles}
    about = "This page is about one method." if pinned else f"{choice.automatic} {method.summary}"
    controls.select(
        "Method",
        titles,
        pinned or choice.settings.method,
        state.setter("method"),
        help=text.plain(about),
        disabled=bool(pinned),
        filter_mode="contains",
    )


def _options(choice: Choice) -> None:
    method = METHODS[choice.method]
    common = {option.name: option for option in COMMON if option.name != "seed"}
    own = [option for option in method.options if option.name != "seed"]
    first = [common.pop("alpha")] if method.tests else []
    for option in (*first, *own[:_IN_VIEW]):
        controls.option(option, method.name)
    if choice.has_oracle:
        controls.toggle(
            "Use the oracle",
            is_oracle(choice.options["test"]),
            lambda on: state.change(test=ORACLE.name if on else AUTO),
            help="Answer every test from the true graph instead of the rows. Any errors that "
            "remain belong to the method, not to the sample.",
        )
    further = (*own[_IN_VIEW:], *common.values())
    with st.expander("More settings", key="mb.more", on_change="rerun") as more:
        if more.open:
            for option in further:
                controls.option(option, method.name, without=(ORACLE.name,))
            if not choice.network:
                controls.number("Seed", *link.SEEDS, choice.settings.seed, state.setter("seed"))
            st.button("Restore the defaults", on_click=state.change, kwargs={"options": {}})
    unseen = further if choice.network else (*further, *(o for o in COMMON if o.name == "seed"))
    if not more.open and (changed := wording.options(unseen, choice.options)):
        st.caption(text.plain(f"Changed: {changed}."))


def _columns(choice: Choice) -> None:
    roles = [choice.settings.column_in(role, choice.dataset.names) for role in ROLES]
    with st.expander("Exclude or keep columns", key="mb.columns", on_change="rerun") as panel:
        if panel.open:
            for setting, own, other, meaning in (
                ("exclude", choice.exclude, choice.keep, "No method sees these columns."),
                ("keep", choice.keep, choice.exclude, "Always selected, and known in every test."),
            ):
                taken = {choice.target, *other, *roles} - {*own}
                controls.multiselect(
                    setting.capitalize(),
                    [name for name in choice.dataset.names if name not in taken],
                    own,
                    state.setter(setting),
                    help=meaning,
                    placeholder="None",
                    filter_mode="contains",
                )
    for label, names in (("Excluded", choice.exclude), ("Kept", choice.keep)):
        if names and not panel.open:
            st.caption(f"{label}: {text.names(names, 4)}")
    for line in wording.uses(choice.settings, choice.found):
        st.caption(line)
