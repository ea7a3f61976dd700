"""Explore's first screen for a table with no true graph: the list, its skill, and the effects."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import NamedTuple

import streamlit as st

from mbcore.errors import InputError
from mbcore.evaluation.responses import Responses, responses
from mbcore.evaluation.shortlist import Shortlist, ranks, shortlist
from mbcore.evaluation.skill_curve import SkillCurve, lengths, skill_curve
from mbcore.result import Result
from mbcore.ui.explore import cards
from mbcore.ui.shell import state, work
from mbcore.ui.shell.choice import Choice
from mbcore.view.analyst import plot
from mbcore.view.analyst.curve import skill_plot
from mbcore.view.analyst.effects import effect_plots
from mbcore.view.analyst.ranked import ranked_list
from mbcore.view.graph.blanket import Blanket

_SCORING = "Scoring each length of the list"
_CURVE_SHARE, _GAP = 0.43, 10
_WAITING = """<style>
.st-key-curve { min-height: %dpx; justify-content: center; }
.st-key-curve:not(:has(.st-key-skill)) {
  padding: 0 2rem; border: 1px solid light-dark(#dde3ec, #2a3444); border-radius: 10px;
}
</style>"""
"""Holds the curve's place, and frames the progress of the work on it."""


class _Scoring(NamedTuple):
    key: Hashable
    produce: Callable[[], list[SkillCurve | str]]


def cut(result: Result) -> int | None:
    """Return where the visitor has cut a list whose method has no `n_features` to hold that."""
    if result.truth is not None or ranks(result.method):
        return None
    return state.param_among("cut", [None, *range(1, len(result.selection.members))])


def is_cut(result: Result) -> bool:
    return cut(result) is not None or result.options.get("n_features") is not None


def cut_at(result: Result, length: int | None) -> None:
    """Cut the list, or with None leave its length to the method."""
    if ranks(result.method):
        state.change(**{f"{result.method}.n_features": length})
    else:
        state.set_param("cut", length)


def show(
    choice: Choice, blanket: Blanket, height: int, on_ask: Callable[[str], None]
) -> Callable[[], None] | None:
    """Draw the picture. If the curve is not ready yet, return what will draw it."""
    result, length = blanket.result, cut(blanket.result)

    def describe() -> tuple[Shortlist, Responses]:
        short = shortlist(result, length)
        return short, responses(result.data, result.target, short.features)

    short, effects = work.need(
        "Ranking the list", (choice.key, length), describe, shared=not choice.private
    )
    scoring, own = _scoring(choice, result), len(_uncut(choice, result).selection.members)
    ready = work.start(_SCORING, *scoring, shared=not choice.private, light=True)
    upper = round(_CURVE_SHARE * height) if effects.features else height
    left, right = st.columns([7, 13], gap="xsmall")
    with left:
        cards.show("ranked", ranked_list(blanket, short, live=True), height, on_ask)
    with right:
        st.html(_WAITING % upper)
        slot = st.container(key="curve").empty()
        if effects.features:
            cards.show("effects", effect_plots(effects, len(short.features)), height - upper - _GAP)

    def pick(length: str) -> None:
        cut_at(result, None if int(length) == own else int(length))

    def draw_curve() -> None:
        with slot.container():
            for found in work.stream(_SCORING, *scoring, shared=not choice.private, light=True)[0]:
                if isinstance(found, str):
                    html = plot.message("curve", "Skill on unseen rows", found)
                else:
                    html = skill_plot(found, short.length, result.data.roles, live=True)
                cards.show("skill", html, upper, pick)

    if ready:
        draw_curve()
        return None
    slot.caption(f"{_SCORING}…", text_alignment="center")
    return draw_curve


def _uncut(choice: Choice, result: Result) -> Result:
    return result if result.options.get("n_features") is None else choice.select(n_features=None)


def _scoring(choice: Choice, result: Result) -> _Scoring:
    """Describe the work on the curve, which a cut at one of its own points does not change."""
    whole, count = _uncut(choice, result), len(result.selection.members)
    also = 0 if count in lengths(whole) else count

    def produce() -> list[SkillCurve | str]:
        try:
            return [skill_curve(whole, also)]
        except InputError as error:
            return [str(error)]

    return _Scoring((choice.data_key, choice.target, repr(whole.settings), also), produce)
