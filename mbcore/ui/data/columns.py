"""The editable table of columns, and the warning about leaks."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from mbcore.data.dataset import Dataset
from mbcore.errors import InputError
from mbcore.independence.registry import AUTO, is_oracle
from mbcore.problem import Problem
from mbcore.reading.columns import TYPES
from mbcore.ui.data import roles
from mbcore.ui.shell import controls, sources, state, switching, text, work
from mbcore.ui.shell.choice import Choice
from mbcore.ui.shell.settings import Settings
from mbcore.view.columns import (
    DATE,
    LEFT_OUT,
    ROLE_USES,
    USES,
    Survey,
    first_rows,
    left_out_in_words,
)

PAGE = 200
"""The most columns that are described, or rows shown, at once."""

_column = st.column_config
_LOOK = {
    "Column": _column.TextColumn(width=135),
    "Type": _column.SelectboxColumn(options=[*TYPES, DATE], required=True, width=88),
    "Levels": _column.NumberColumn(format="localized", width=62, help="Distinct values."),
    "Values": _column.TextColumn(width=175),
    "Missing": _column.NumberColumn(format="percent", width=68),
    "Histogram": _column.BarChartColumn(y_min=0, width=100),
    "Done": _column.TextColumn("What was done", width=380),
}

Edits = list[tuple[str, str, str]]
"""A column's name, the heading under which it was edited, and the new value."""


def fitted(table: pd.DataFrame, most_rows: int) -> dict[str, Any]:
    """Return the sizes at which a grid shows whole rows."""
    return {"row_height": 30, "height": 30 * min(len(table), most_rows) + 35}


def survey(choice: Choice) -> Survey:
    """Find what becomes of every column under the visitor's settings."""
    common, environment = choice.common(), choice.settings.environment

    def run() -> Survey:
        if not is_oracle(common["test"]):
            return Survey.of(choice.problem(), choice.target, environment)
        on_rows = Problem(choice.dataset, choice.target, **{**common, "test": AUTO})
        return Survey.of(on_rows, choice.target, environment)

    key = (choice.data_key, choice.target, environment, repr(common))
    return work.need("Looking at the columns", key, run, shared=not choice.private)


def leak_warning(choice: Choice, found: Survey) -> None:
    """Name the columns that all but determine the target, and offer to exclude them."""
    if suspects := [name for name in found.leaks if name not in choice.keep]:
        one = len(suspects) == 1
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.warning(
                f"Possible leak: {text.names(suspects, 4)} {'' if one else 'each '}all but "
                f"{'determines' if one else 'determine'} {text.name(choice.target)}. "
                "If made from the target, it hides the real features.",
                icon=":material/warning:",
            )
            st.button(
                "Exclude it" if one else "Exclude them",
                on_click=state.change,
                kwargs={"exclude": (*choice.exclude, *suspects)},
            )


def panel(choice: Choice, found: Survey) -> None:
    """Draw the columns, to be searched and edited, over what reading did."""
    groups = found.groups()
    with st.container(horizontal=True, vertical_alignment="center"):
        titles = {label: f"{label} {len(names):,}" for label, names in groups.items()}
        group, sought = controls.switch("only", "Columns to show", titles), state.param("search")
        controls.text_input(
            "Find a column",
            sought or "",
            lambda new: state.set_param("search", new or None),
            placeholder="Find a column",
            label_visibility="collapsed",
            width=190,
        )
        names = [name for name in groups[group] if (sought or "").casefold() in name.casefold()]
        pages = {
            i: f"{i + 1:,} to {min(i + PAGE, len(names)):,}" for i in range(0, len(names), PAGE)
        }
        start = state.param_among("from", pages or [0])
        if len(pages) > 1:
            change = state.param_setter("from")
            look = {"label_visibility": "collapsed", "width": 170}
            controls.select("Which columns", pages, start, change, **look)
        st.caption(
            "Double-click to edit.",
            width="content",
            help="You can change a column's use and, in your own table, its type. The test, the "
            "bins and the treatment of gaps are under More settings, in the sidebar.",
        )
    notes = [left_out_in_words(found.data)] * bool(found.data.left_out) + list(found.notes[:20])
    shown = names[start : start + PAGE]
    if shown:
        key, shared = (found, tuple(shown)), not choice.private
        table = work.need("Describing the columns", key, partial(found.table, shown), shared=shared)
        above = 2 * bool(found.leaks) + len(found.roles.stated)
        _editor(choice, found, table, most_rows=15 - above - min(len(notes), 4))
    else:
        st.info("No column has that in its name.")
    if notes:
        st.caption("  \n".join(map(text.message, notes)))


def _editor(choice: Choice, found: Survey, table: pd.DataFrame, most_rows: int) -> None:
    def edits(held: Any) -> Edits:
        return [
            (table.at[row, "Column"], heading, value)
            for row, cells in held["edited_rows"].items()
            for heading, value in cells.items()
            if table.at[row, heading] != value
        ]

    # The grid lays its edits over new data, so it lasts only while they hold.
    key = controls.lasting("columns", list(table["Column"]), lambda held: not edits(held))
    editable = {"Use", "Type"} if sources.upload() else {"Use"}
    use = _column.SelectboxColumn(
        options=[*USES, *(() if choice.network else ROLE_USES), LEFT_OUT],
        required=True,
        width=88,
        help="No method sees an excluded column. A kept one is always selected, and is known in "
        "every test. Groups, time and event say how the rows relate: see the Rows tab.",
    )
    st.data_editor(
        table,
        key=key,
        on_change=controls.listener(key, [], edits, partial(state.attempt, _apply, choice, found)),
        column_config=_LOOK | {"Use": use},
        disabled=[heading for heading in table if heading not in editable],
        hide_index=True,
        **fitted(table, most_rows),
    )


def _apply(choice: Choice, found: Survey, edits: Edits) -> None:
    data, table = choice.dataset, sources.upload()
    types = {name: value for name, heading, value in edits if heading == "Type"}
    uses = {name: value for name, heading, value in edits if heading == "Use"}
    if DATE in types.values():
        raise InputError("Dates are known by their spelling. Give its order under Reading options.")
    for name, use in uses.items():
        # Naming a column's type is what brings it back into use.
        if name in data.left_out and use in ("feature", "target", "keep"):
            types.setdefault(name, TYPES[int(data.is_numeric(name))])
    if types and table:
        switching.reread(**{**table.options, "types": {**table.options.get("types", {}), **types}})
    now = state.settings()
    for name, use in uses.items():
        if found.uses[name] in ("groups", "time"):  # Or it would be found again.
            now = roles.given(now, found.uses[name], False, data.names)
        now = _using(now.freeing([name], data.names), name, use, data)
    roles.put(choice, now)


def _using(now: Settings, name: str, use: str, data: Dataset) -> Settings:
    if name == now.target:
        raise InputError(f"{name} is the target. Make another column the target first.")
    if use in ROLE_USES:
        return roles.given(now, use, name, data.names)
    if use == "exclude" or (use == LEFT_OUT and name not in data.left_out):
        return replace(now, exclude=(*now.exclude, name))
    if use == "keep":
        return replace(now, keep=(*now.keep, name))
    return now.changed({"target": name}, now.method) if use == "target" else now


def preview(choice: Choice) -> None:
    """Draw the first rows, as they were read, under the controls for how they relate."""
    data = choice.dataset
    if not choice.network:
        roles.panel(choice)
    top = first_rows(data, PAGE, PAGE)
    st.dataframe(top, placeholder="", **fitted(top, 13 if choice.network else 11))
    st.caption(
        f"The first {len(top):,} of {data.n_rows:,} rows and {top.shape[1]:,} of "
        f"{len(data.names):,} columns, as read. An empty cell is missing."
    )
