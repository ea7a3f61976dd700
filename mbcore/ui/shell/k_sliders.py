"""Sliders for k that step one re-check at a time, each above its ranked list."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import streamlit as st

from mbcore.methods.k_grid import Cell, KGrid
from mbcore.ui.shell import controls, state, work
from mbcore.ui.shell.choice import Choice
from mbcore.view.charts import k_cuts

_LOOK_AHEAD = 25
_NAMES = ("k_or", "k_and")
_LABELS = (
    "**OR** re-checks {:,} of {:,} discards, strongest first",
    "**AND** re-checks {:,} of {:,} members, weakest first",
)
_HELP = (
    "A discard is recovered if the target is among its own neighbours. Faded names are not "
    "re-checked yet. Point at a name to see what its re-check changes.",
    "A member is removed if the target is not among its own neighbours. Faded names are not "
    "re-checked yet. Point at a name to see what its re-check changes.",
)


def panel(choice: Choice) -> None:
    """Draw the sliders for the visitor's DCMB result, looking only a little past each cut."""
    result = choice.select("dcmb")
    options, ci, target = result.options, result.problem.ci, result.problem.variable(choice.target)

    def look() -> tuple[KGrid, Cell, list[list[k_cuts.Recheck]]]:
        grid = KGrid(ci, target, options["correct_neighbours"])
        cell = grid.cell(options["k_or"], options["k_and"])
        lists = [k_cuts.rechecks(grid, cell, axis, cell[axis] + _LOOK_AHEAD) for axis in (0, 1)]
        return grid, cell, lists

    if seen := work.run("Looking past the cuts", choice.key, look, shared=not choice.private):
        show(*seen)


def show(grid: KGrid, cell: Cell, lists: Sequence[Sequence[k_cuts.Recheck]]) -> None:
    """Draw both sliders side by side, given what is known of each list."""
    for axis, column in enumerate(st.container(key="k-sliders").columns(2, gap="medium")):
        cut, length = cell[axis], grid.shape[axis] - 1
        label = _LABELS[axis].format(cut, length)
        look = {"disabled": not length, "help": _HELP[axis], "key": f"cut-{axis}"}
        with column:
            controls.slider(label, 0, length or 1, cut, partial(_slide, grid, cell, axis), **look)
            st.html(_style() + k_cuts.strip(lists[axis], axis, cut, length))


def choose(grid: KGrid, cell: Cell, axes: Sequence[int] = (0, 1)) -> None:
    """Move the settings to a cell. An empty list leaves its k alone."""
    k = grid.round_k(cell)
    state.change(method="dcmb", **{_NAMES[axis]: k[axis] for axis in axes if grid.shape[axis] > 1})


def _slide(grid: KGrid, cell: Cell, axis: int, cut: int) -> None:
    choose(grid, (cut, cell[1]) if axis == 0 else (cell[0], cut), [axis])


@cache
def _style() -> str:
    return f"<style>{Path(__file__).with_suffix('.css').read_text('utf-8')}</style>"
