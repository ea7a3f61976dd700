"""Every setting of k for the chosen target, beside the blanket at the chosen one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from mbcore.independence.registry import is_oracle
from mbcore.kmap import KMap, growing_map
from mbcore.methods.k_grid import Cell
from mbcore.methods.validation import Validation
from mbcore.networks.truth import score, true_blanket
from mbcore.prediction import classifiers
from mbcore.ui.shell import charts, controls, graphs, k_sliders, state, text, work
from mbcore.ui.shell.choice import Choice
from mbcore.ui.tune.common import map_key
from mbcore.view.charts import k_cuts
from mbcore.view.charts.k_map import Shading, heat_map
from mbcore.view.charts.k_surfaces import TITLES
from mbcore.view.graph import layout
from mbcore.view.graph.blanket import Blanket
from mbcore.words import counted

FOLDS = 5
_HEIGHT = 368


class _Seen(NamedTuple):
    """What the visitor has looked at on one map."""

    key: object
    before: list[str] | None
    now: list[str]
    positions: layout.Positions


def show(choice: Choice) -> None:
    options, truth = choice.options, choice.dataset.truth

    def grow() -> Iterator[KMap]:
        return growing_map(choice.problem(), choice.target, options["correct_neighbours"])

    measures = dict(TITLES) if truth and choice.target in truth else {}
    measures["size"] = "Size"
    if not is_oracle(options["test"]):
        measures["validation"] = "Validation"
    status = st.container()
    left, right = st.columns(2, gap="medium")
    with left:
        measure = controls.switch("colour", "Colour by", measures)
    with status:
        maps, _ = work.stream(
            "Mapping k",
            map_key(choice),
            grow,
            draw=partial(_so_far, "size" if measure == "validation" else measure),
            shared=not choice.private,
        )
    if not maps:
        return
    kmap = maps[-1]
    cell = kmap.nearest(choice.options["k_or"], choice.options["k_and"])
    with left:
        _map(choice, kmap, measure, cell)
    with right:
        _blanket(choice, kmap, cell)
    lists = [k_cuts.rechecks(kmap.grid, cell, a, kmap.cells.shape[a] - 1) for a in (0, 1)]
    k_sliders.show(kmap.grid, cell, lists)
    _every_recheck(lists, cell)


def _so_far(measure: str, maps: list[KMap]) -> None:
    figure = heat_map(maps[-1], _shading(maps[-1], measure), None, charts.dark(), _HEIGHT)
    charts.show(figure, key=f"k-map-{len(maps)}")


def _shading(kmap: KMap, measure: str) -> Shading:
    first = kmap.results[0]
    if measure == "size" or (truth := first.truth) is None:
        return Shading("Size", kmap.values(lambda result: len(result.selected)), "{:,.0f}")
    blanket = true_blanket(truth, first.target)
    values = kmap.values(lambda result: getattr(score(result.selected, blanket), measure))
    return Shading(TITLES[measure], values, "{:.2f}", 0.05)


def _validated(choice: Choice, kmap: KMap) -> tuple[Shading, str] | None:
    """Score the known cells by cross-validation, and say how."""
    grid, classifier = kmap.grid, state.option("classifier", "sa-dcmb")
    known, seed = len(kmap.cells), choice.options["seed"]

    def validate() -> tuple[np.ndarray, bool]:
        scorer = Validation(grid.ci, grid.target, classifier, FOLDS, grid.correct_neighbours, seed)
        return scorer.surface(grid.ks(0)[:known], grid.ks(1)), scorer.numeric

    key = (map_key(choice), classifier, known)
    if not (found := work.run("Validating", key, validate, shared=not choice.private)):
        return None
    values, numeric = found
    name, model = "R²" if numeric else "accuracy", classifiers.title(classifier, numeric)
    how = f"{FOLDS}-fold {name} of {model}, in %. It is for choosing k: the best cell flatters."
    return Shading(f"Validation {name}", values, "{:.1f}"), how


def _map(choice: Choice, kmap: KMap, measure: str, cell: Cell) -> None:
    def clicked() -> None:
        for point in st.session_state["k-map"].selection.points[:1]:
            k_sliders.choose(kmap.grid, (point["x"], point["y"]))

    blankets = kmap.regions().max() + 1
    caption = (
        f"{counted(kmap.cells.size, 'setting')}, {counted(blankets, 'blanket')}. "
        f"{'Lines part them. ' if blankets > 1 else ''}Click a cell to use it."
    )
    shading = _shading(kmap, "size" if measure == "validation" else measure)
    with st.container(key="k-validating"):
        if measure == "validation":
            shading, caption = _validated(choice, kmap) or (shading, "Coloured by size.")
    figure = heat_map(kmap, shading, cell, charts.dark(), _HEIGHT)
    charts.show(figure, key="k-map", on_select=clicked, selection_mode="points")
    st.caption(caption)


def _blanket(choice: Choice, kmap: KMap, cell: Cell) -> None:
    blanket, key = Blanket(kmap.at(cell)), map_key(choice)
    selected, seen = blanket.result.selected, st.session_state.get("mb.tune.seen")
    if seen is None or seen.key != key:
        first = Blanket(kmap.results[0])
        drawn = {choice.target, *first.concerned}
        seen = _Seen(
            key, None, selected, {n: at for n, at in first.positions().items() if n in drawn}
        )
    before = seen.before if set(selected) == set(seen.now) else seen.now
    positions = blanket.positions(before=seen.positions)
    st.session_state["mb.tune.seen"] = _Seen(key, before, selected, positions)

    baseline = kmap.results[0].selected if before is None else before
    names = dict.fromkeys([choice.target, *blanket.concerned, *baseline])
    panel = blanket.found([name for name in names if name in positions], positions)
    against = "no correction" if before is None else "the last blanket you saw"
    change = k_cuts.changes(baseline, selected) or "changes nothing"
    sentence = f"Against {against}, this setting {change}."
    if kmap.grid.cell(choice.options["k_or"], choice.options["k_and"]) != cell:
        sentence = f"The map has not reached your k_or, so this is its last column. {sentence}"
    with st.container(key="k-change", vertical_alignment="center"):
        st.markdown(text.plain(sentence))
    graphs.show([panel], "tune-blanket", height=_HEIGHT - 85)


def _every_recheck(lists: list[list[k_cuts.Recheck]], cell: Cell) -> None:
    with st.expander(
        "Every re-check, and what it changes", key="mb.rechecks", on_change="rerun"
    ) as box:
        if box.open:
            rows = [
                (rule, entry.rank, entry.name, entry.rank <= cut, entry.effect)
                for rule, cut, entries in zip(k_cuts.RULES, cell, lists, strict=True)
                for entry in entries
            ]
            columns = ["Rule", "Rank", "Variable", "Re-checked now", "Re-checking it"]
            st.dataframe(pd.DataFrame(rows, columns=columns), hide_index=True)
