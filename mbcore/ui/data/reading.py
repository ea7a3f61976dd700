"""The options for reading an uploaded file, beside the start of the file itself."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from mbcore.reading.dialect import SEPARATORS
from mbcore.reading.formats import NO_TABLE
from mbcore.reading.spelling import MISSING_MARKS
from mbcore.reading.table import glimpse
from mbcore.ui.shell import controls, frame, state, switching, text, work

_CHOICES: dict[str, dict[Any, str]] = {
    "header": {True: "Names", False: "Values"},
    "sep": {sep: name.capitalize() for sep, name in SEPARATORS.items()},
    "decimal": {".": "Point: 1,234.5", ",": "Comma: 1.234,5"},
    "dates": {
        "dmy": "Day first: 31/12",
        "mdy": "Month first: 12/31",
        "ymd": "Year first: 24/12/31",
    },
}
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac_roman", "shift_jis", "gb18030")
_AUTOMATIC = "Automatic"


def failed_upload(failed: switching.Pending) -> None:
    """Say why a file could not be read, and offer the options that may settle it."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        frame.heading(f"How should {failed.file.name} be read?", "The data in use has not changed.")
        st.button("Give up on this file", on_click=switching.dismiss)
    st.error(text.message(failed.message), icon=":material/error:")
    if NO_TABLE not in failed.message:
        options(failed.content, failed.options)


def options(content: bytes, current: Mapping[str, Any]) -> None:
    """Draw the form that reads a file again."""
    lines, sheets = work.need("Opening the file", hash(content), partial(glimpse, content))
    prefix = controls.draft("reading", (hash(content), current))
    fields, start = st.columns([1, 1] if lines else [2, 1])
    if lines:
        start.caption("The start of the file")
        start.code(lines, language=None, line_numbers=True, height=330)
    with fields.form(prefix, border=False):
        cells = iter([cell for _ in range(3) for cell in st.columns(2)])

        def pick(option: str, words: Mapping[Any, str]) -> None:
            values = list(words)
            next(cells).selectbox(
                text.READING_OPTIONS[option],
                values,
                values.index(current[option]) if current.get(option) in values else None,
                format_func=words.__getitem__,
                placeholder=_AUTOMATIC,
                key=prefix + option,
            )

        if sheets:
            pick("sheet", {sheet: sheet for sheet in sheets})
        for option, words in _CHOICES.items():
            if option != "sep" or not sheets:
                pick(option, words)
        if not sheets:
            pick("encoding", {encoding: encoding for encoding in _ENCODINGS})
        next(cells).number_input(
            text.READING_OPTIONS["skip"],
            0,
            value=current.get("skip"),
            placeholder=_AUTOMATIC,
            key=prefix + "skip",
        )
        marks = list(map(str, current.get("missing", MISSING_MARKS)))
        st.container().multiselect(  # On its own, so that a phone keeps it above the button.
            text.READING_OPTIONS["missing"],
            list(dict.fromkeys([*MISSING_MARKS, *marks])),
            marks,
            accept_new_options=True,
            help="An empty cell always does. Type any other, such as -999.",
            key=prefix + "missing",
        )
        st.checkbox(
            text.READING_OPTIONS["transpose"],
            current.get("transpose", False),
            help="Each column is then a case, as in tables with a row for each gene.",
            key=prefix + "transpose",
        )
        st.checkbox(
            "Treat yes, Yes and YES as one level",
            current.get("merge_case", True),
            key=prefix + "merge_case",
        )
        with st.container(horizontal=True):
            submit = partial(_submit, prefix, current)
            st.form_submit_button("Read again", type="primary", on_click=submit)
            if current.get("types"):
                st.form_submit_button("Forget my column types", on_click=submit, args=(True,))


def _submit(prefix: str, current: Mapping[str, Any], forget_types: bool = False) -> None:
    usual = {"missing": list(MISSING_MARKS), "merge_case": True, "transpose": False}
    chosen = {
        option: value
        for option in (*_CHOICES, "sheet", "encoding", "skip", *usual)
        if (value := st.session_state.get(prefix + option)) != usual.get(option)
    }
    # Types belong to names, which these options change.
    naming = ("header", "sep", "sheet", "skip", "transpose")
    same_names = all(chosen.get(option) == current.get(option) for option in naming)
    if current.get("types") and same_names and not forget_types:
        chosen["types"] = current["types"]
    state.attempt(partial(switching.reread, **chosen))
