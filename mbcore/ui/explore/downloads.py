"""The Download tab. A file is made only when asked for, and asking leaves the page as it is."""

from __future__ import annotations

from functools import partial

import streamlit as st

from mbcore.errors import InputError
from mbcore.evaluation.review import Review, review
from mbcore.evaluation.trust import Trust
from mbcore.result import Result
from mbcore.ui.causes import roles
from mbcore.ui.explore import analyst, trust
from mbcore.ui.shell import sources, state, work
from mbcore.ui.shell.choice import Choice
from mbcore.ui.shell.settings import BIF, TYPED
from mbcore.view import export, script

_FEW_CELLS, _FEW_TESTS = 250_000, 20_000
_GROUPS = (
    (
        "Tables",
        "The features with their roles; your rows with only those columns.",
        ("list", "table"),
    ),
    (
        "Graph",
        "A picture for a paper, or the graph for Gephi or Graphviz.",
        ("svg", "graphml", "dot"),
    ),
    (
        "For a reviewer",
        "One page with the plots, the trust figures, every setting and the data's hash.",
        (),
    ),
)


def panel(choice: Choice, result: Result) -> None:
    origin, length = _origin(choice), analyst.cut(result)

    def button(kind: str, found: Review | bool = False) -> None:
        st.download_button(
            export.KINDS[kind].label,
            lambda: export.export(result, kind, trust=found, origin=origin, length=length),
            export.file_name(result.target, kind),
            export.KINDS[kind].mime,
            key=f"download-{kind}",
            on_click="ignore",
            type="primary" if kind == "report" else "secondary",
            icon=":material/download:",
        )

    for column, (title, detail, kinds) in zip(st.columns(3), _GROUPS, strict=True):
        with column.container(border=True, height="stretch"):
            st.markdown(f"**{title}**")
            st.caption(detail)
            row = st.container(horizontal=True)
        with row:
            for kind in kinds:
                button(kind)
    waiting = st.container()
    with st.expander("The code that reproduces this result"):
        st.code(
            export.export(result, "code", origin=origin, length=length).decode(), wrap_lines=True
        )
    # The report comes last, so that the other files can be had while its figures are worked out.
    with row:
        button("code")
    with waiting:
        found = _is_brief(choice, result) or _review(choice, result, length)
    with row:
        button("report", found or False)


def _is_brief(choice: Choice, result: Result) -> bool:
    """Say whether the report's figures need no progress bar, and so can wait for the click."""
    cells = choice.dataset.n_rows * len(choice.dataset.names)
    plain = not (choice.private or choice.settings.environment or choice.settings.knowledge)
    return plain and cells <= _FEW_CELLS and result.method == "dcmb" and result.n_tests < _FEW_TESTS


def _review(choice: Choice, result: Result, length: int | None) -> Review | None:
    """Work out the report's figures, unless the visitor stops that before there are any."""
    assessed: Trust | bool | None
    try:
        assessed = trust.assessment(choice, result)
    except InputError:  # The report says why there are no figures.
        assessed = True
    if not assessed:
        return None
    causes = roles.for_report(choice)
    done = assessed is True or assessed.subsamples, causes is None
    key = (choice.key, choice.settings.environment, length, done)
    make = partial(review, result, assessed, length, causes or False)
    return work.run("Drawing up the report", key, make, shared=not choice.private)


def _origin(choice: Choice) -> script.Origin:
    if upload := sources.upload():
        return script.from_file(upload.name, upload.options)
    now = state.settings()
    source = {TYPED: now.network, BIF: choice.title}.get(now.data, now.data)
    return script.from_network(
        source, now.rows, now.seed, choice.title, now.data == TYPED, now.hidden
    )
