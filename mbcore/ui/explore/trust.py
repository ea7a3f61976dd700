"""The Trust tab: how steady the list is, what each feature adds, and how well it predicts."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

import streamlit as st

from mbcore.evaluation.trust import NO_LEVERS, Trust, assessments
from mbcore.result import Result
from mbcore.ui.explore import analyst
from mbcore.ui.shell import text, work
from mbcore.ui.shell.choice import Choice
from mbcore.view import trust as wording

_ROWS_IN_VIEW = 10


def assessment(
    choice: Choice, result: Result, draw: Callable[[list[Trust]], object] | None = None
) -> Trust | None:
    """Assess a result, with progress. If the visitor stops that, return what there is so far."""
    length = analyst.cut(result)
    found, _ = work.stream(
        "Assessing the list",
        (choice.key, length),
        lambda: assessments(result, length=length),
        draw=draw,
        shared=not choice.private,
    )
    return found[-1] if found else None


def panel(choice: Choice, result: Result) -> None:
    if trust := assessment(choice, result, lambda so_far: _show(so_far[-1], result)):
        _show(trust, result)


def _show(trust: Trust, result: Result) -> None:
    st.markdown(text.plain(trust.verdict))
    roles = result.data.roles
    st.dataframe(wording.accuracy(trust), hide_index=True, row_height=28)
    st.caption(text.plain(wording.accuracy_method(trust, roles)))
    if len(trust.features):
        left, right = st.columns([3, 2])
        with left:
            _features(trust)
        with right:
            _remarks(trust)
            st.caption(text.plain(wording.features_method(trust, roles)))
            st.info(NO_LEVERS, icon=":material/info:")


def _features(trust: Trust) -> None:
    table = wording.features(trust).drop(columns=wording.STAND_INS, errors="ignore")
    table[list(wording.SHARES)] *= 100
    bars = {
        name: st.column_config.ProgressColumn(
            help=meaning, format="%.0f%%", max_value=100, width=105
        )
        for name, meaning in wording.SHARES.items()
    }
    height: Literal["content"] | int = (
        "content" if len(table) <= _ROWS_IN_VIEW else 30 * _ROWS_IN_VIEW + 50
    )
    st.dataframe(
        table, hide_index=True, row_height=30, height=height, column_config=bars, placeholder="–"
    )


def _remarks(trust: Trust) -> None:
    replaceable = [(name, others) for name, others in trust.features["stand_ins"].items() if others]
    if replaceable:
        swaps = (f"{text.names(others, 4)} for {text.name(name)}" for name, others in replaceable)
        st.markdown(f"{wording.STAND_INS}: {'; '.join(swaps)}.")
    if others := wording.others(trust):
        st.markdown(text.plain(others))
