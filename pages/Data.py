"""Data: was my file read as I meant it?"""

from collections.abc import Callable
from functools import partial

import streamlit as st

from mbcore.ui.data import columns, editor, reading, roles, truth
from mbcore.ui.shell import frame, sources, switching
from mbcore.ui.shell.settings import TYPED

with frame.page("Data") as choice:
    if failed := switching.pending():
        reading.failed_upload(failed)
        st.stop()

    upload, above = sources.upload(), st.container()
    top = above.container(horizontal=True, vertical_alignment="center", wrap=False)
    with top:
        question = "Was my file read as I meant it?" if upload else "Where do the rows come from?"
        frame.heading(question, choice.title)

    tabs: dict[str, Callable[[], object]] = {}
    with above, frame.guard():
        survey = columns.survey(choice)
        with top:
            frame.figures(survey.counts())
        roles.lines(choice, survey.roles)
        columns.leak_warning(choice, survey)
        tabs["Columns"] = partial(columns.panel, choice, survey)
    tabs["Rows"] = partial(columns.preview, choice)
    if upload:
        tabs["Reading options"] = partial(reading.options, upload.content, upload.options)
        tabs["True graph"] = partial(truth.upload_panel, choice)
    elif choice.network:
        tabs["Network"] = partial(truth.network_panel, choice, choice.network)
    typing = {"Network editor": partial(editor.panel, choice)}
    frame.tabs(typing | tabs if choice.settings.data == TYPED else tabs | typing)
