"""Why a variable is in or out, and who is to blame, on a page."""

from __future__ import annotations

import streamlit as st

from mbcore.blame.repairs import Repair
from mbcore.result import Result
from mbcore.ui.shell import controls, state, work
from mbcore.view import explanation
from mbcore.view.graph.blanket import Blanket
from mbcore.view.vocabulary import MARKS

_MOUNT = """
export default function ({ parentElement, data }) {
  parentElement.querySelector(".holder").innerHTML = data.html;
}
"""


def panel(result: Result, key: str = "why") -> None:
    """Let the visitor choose a column, errors first, and explain it. The link keeps the choice."""
    blanket = Blanket(result)
    marks = {name: blanket.marks(name) for name in blanket.concerned}
    errors = [name for name in marks if {"false_positive", "false_negative"} & {*marks[name]}]
    columns = dict.fromkeys([*result.problem.source.names, *result.features])
    names = [
        n for n in dict.fromkeys([*errors, *marks, *columns]) if n != result.target and n in columns
    ]
    if not names:
        return
    name = state.param_among(key, names)
    state.settle_param(key, name)  # Or a slider that mends this error would move on to the next.

    def described(name: str) -> str:
        return (
            f"{name} ({', '.join(MARKS[m].label for m in marks[name])})" if name in marks else name
        )

    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        titles = {name: described(name) for name in names}
        controls.select("Why is it in, or out?", titles, name, state.param_setter(key), width=380)
    for repair in show(result, name, key):
        row.button(
            f"Set `{repair.option}` to {repair.k:.4g}",
            key=f"{key}-{repair.option}-{repair.raised}",
            icon=":material/build:",
            on_click=_apply,
            args=(repair,),
        )


def show(result: Result, name: str, key: str = "why") -> list[Repair]:
    """Draw the explanation of one column, and return the settings of k that would repair it."""

    def explain() -> tuple[str, list[Repair]]:
        found = result.why(name)
        repairs = found.blame.repairs if found.blame and result.method == "dcmb" else []
        return explanation.html(found), repairs

    html, repairs = work.run("Tracing the decisions", (result, name), explain) or ("", [])
    # `st.html` would strip the scatter plot's SVG.
    component = st.components.v2.component(
        "mb_why", html='<div class="holder"></div>', css=explanation.css(), js=_MOUNT
    )
    component(key=f"{key}-picture", data={"html": html})
    return repairs


def _apply(repair: Repair) -> None:
    state.change(**{repair.option: repair.k})
