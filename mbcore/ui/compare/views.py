"""The Compare page's views. Each runs the experiment that it needs, and draws it as it grows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import pandas as pd
import streamlit as st

from mbcore.evaluation import runner
from mbcore.evaluation.comparison import Case, Comparison
from mbcore.evaluation.experiment import Row
from mbcore.methods.registry import METHODS
from mbcore.networks.truth import true_blanket
from mbcore.ui.compare import setup
from mbcore.ui.compare.setup import Design
from mbcore.ui.shell import charts, controls, frame, player, state, text, work
from mbcore.ui.shell.choice import Choice
from mbcore.view import measures
from mbcore.view.charts import choices, compare, critical_difference
from mbcore.view.export import csv_bytes
from mbcore.words import counted, listed

T = TypeVar("T")

_COMPANY = {
    True: ("asia", "sachs", "child", "insurance", "alarm"),
    False: ("iris", "wine", "breast_cancer", "child", "insurance"),
}
"""The data that joins a rank test unasked, by whether the truth is the judge."""


@dataclass(frozen=True)
class Views:
    choice: Choice
    design: Design
    bar: st.delta_generator.DeltaGenerator
    """Where a view puts its own controls."""

    def scores(self) -> None:
        data = self._data_set()
        growth = len(self.design.sizes) > 1 and self._switch("As curves", "growth")

        def draw(comparison: Comparison, key: str) -> None:
            figures = measures.headline(comparison.figures(data), self.design.balanced)
            shown = figures[:3] if growth else figures
            for i, part in enumerate([[f] for f in shown] if charts.narrow() else [shown]):
                if growth:
                    figure = compare.curves(comparison, data, part)
                else:
                    figure = compare.scores(comparison, data, part, charts.dark())
                charts.show(figure, f"{key}-{i}")
            st.caption(text.plain(measures.reading(comparison, data, figures[0], growth)))

        self._run(self.design, draw)

    def choices(self) -> None:
        choice, sizes = self.choice, self.design.sizes
        usual = choice.dataset.n_rows if choice.dataset.n_rows in sizes else None
        rows = self._select("Rows", "at", {size: f"{size:,} rows" for size in sizes}, usual)
        blanket = None
        if choice.dataset.truth is not None:
            truth = work.need("Finding the truth", choice.key, lambda: choice.problem().truth)
            blanket = true_blanket(truth, choice.target)

        def draw(comparison: Comparison, key: str) -> None:
            shares = comparison.choices(case := Case(choice.title, rows))
            if not shares:
                st.info(f"No method has a result on {rows:,} rows.")
                return
            if not (count := len(choices.columns(shares, blanket))):
                st.info(f"No method has selected any feature for {text.name(choice.target)}.")
                return
            grid = choices.grid(shares, blanket, charts.dark())
            charts.show(choices.turned(grid) if charts.narrow() else grid, key)
            runs = counted(
                comparison.repeats(case), "fold" if self.design.classifiers else "sample"
            )
            words = f"A mark's area is the share of {runs} in which the method chose the feature."
            if blanket:
                words += f" The true blanket of {choice.target} comes first."
            if count > choices.MOST_FEATURES:
                words += f" Shown: {choices.MOST_FEATURES} of {count:,} features."
            st.caption(text.plain(words))

        self._run(replace(self.design, every_target=False, more=()), draw)

    def side_by_side(self) -> None:
        playable = {name: method.title for name, method in METHODS.items() if player.plays(name)}
        chosen = [name for name in self.design.methods if name in playable]
        usual = list(dict.fromkeys([*chosen, *setup.RIVALS]))
        names = [
            self._select(f"Method on the {side}", side, playable, default)
            for side, default in zip(("left", "right"), usual, strict=False)
        ]
        for side, name, column in zip(("left", "right"), names, st.columns(2), strict=True):
            with column, frame.guard():
                result = self.choice.select(name, **setup.own_options(self.choice, name))
                player.show(result, side, compact=True, height=530)
        self._unseen(list(dict.fromkeys(names)))

    def ranks(self) -> None:
        design, by_truth = self.design, not self.design.classifiers
        if not design.more:
            offered = setup.bundled(self.choice, by_truth)
            design = replace(design, more=tuple(n for n in _COMPANY[by_truth] if n in offered))
        kind = "balanced" if design.balanced else "accuracy"
        figures = measures.headline(
            [f"{c}.{kind}" for c in design.classifiers] or ["f1"], design.balanced
        )
        # A numeric target is scored by R², so with one the choice is only that of the model.
        numeric = self.choice.dataset.is_numeric(self.choice.target)
        titles = {
            f: measures.model(f) if numeric and "." in f else measures.label(f) for f in figures
        }
        figure = self._select("Rank by", "rank", titles)

        def draw(comparison: Comparison, key: str) -> None:
            if (ranking := comparison.ranking(figure)) is None:
                st.info("Ranks need two methods, and two data sets on which all have finished.")
                return
            st.markdown(text.plain(ranking.verdict()))
            charts.show(critical_difference.diagram(ranking, charts.dark(), charts.narrow()), key)
            ranked = list(comparison.ranked(figure).index)
            others = [name for name in comparison.data_sets if name not in ranked]
            rest = f" Not ranked, for want of figures: {listed(others, 20)}." if others else ""
            st.caption(
                text.plain(
                    f"Mean rank over {', '.join(ranked)}; 1 is best.{rest} A blue bar joins "
                    "methods that Nemenyi's test cannot tell apart at α = 0.05. Choose other data "
                    "sets under Design."
                )
            )
            _grid(measures.ranked(comparison, figure), f"{key}-ranked")

        if comparison := self._run(design, draw):
            _download(comparison)

    def table(self) -> None:
        def draw(comparison: Comparison, key: str) -> None:
            _grid(measures.frame(comparison, self.design.balanced), key)

        if comparison := self._run(self.design, draw):
            _download(comparison)

    def _run(self, design: Design, draw: Callable[[Comparison, str], None]) -> Comparison | None:
        """Draw the results so far, and again as more arrive. Return them if there are any."""
        if not design.able(self.choice):
            st.info("Choose at least one method to compare.")
            self._unseen(design.methods)
            return None
        experiment = design.experiment(self.choice)

        def produce() -> Iterator[Row]:
            return runner.run(experiment, jobs=1)

        def partial(rows: list[Row]) -> None:
            draw(Comparison.of(experiment, rows), f"partial-{len(rows)}")

        key, shared = design.key(self.choice), not self.choice.private
        rows, _ = work.stream("Comparing", key, produce, draw=partial, shared=shared)
        if not rows:
            return None
        comparison = Comparison.of(experiment, rows)
        draw(comparison, "comparison")
        for line in measures.gaps(comparison):
            st.caption(f":material/warning: {text.message(line)}")
        self._unseen(design.methods)
        return comparison

    def _unseen(self, methods: Sequence[str]) -> None:
        if words := setup.unseen(self.choice, methods):
            st.caption(f":material/tune: {text.plain(words)}")

    def _data_set(self) -> str:
        titles = setup.bundled(self.choice, by_truth=False)
        shown = {"own": self.choice.title} | {name: titles[name] for name in self.design.more}
        return shown[self._select("Data set", "show", shown)]

    def _select(self, label: str, name: str, titles: Mapping[T, str], usual: T | None = None) -> T:
        """Offer a choice, if there is one, and keep it in the link."""
        value = state.param_among(name, titles, usual)
        if len(titles) > 1:
            with self.bar:
                look = {"label_visibility": "collapsed", "width": 175, "key": name}
                controls.select(label, titles, value, state.param_setter(name), **look)
        return value

    def _switch(self, label: str, name: str) -> bool:
        with self.bar:
            return setup.toggle(label, name)


def _grid(table: pd.DataFrame, key: str) -> None:
    height = 30 * min(len(table), 14) + 35
    st.dataframe(table, hide_index=True, row_height=30, height=height, key=key)


def _download(comparison: Comparison) -> None:
    st.download_button(
        "Every run, as CSV",
        lambda: csv_bytes(comparison.cells()),
        "comparison.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
    )


VIEWS: dict[str, tuple[str, Callable[[Views], None]]] = {
    "scores": ("Scores", Views.scores),
    "choices": ("Who chose what", Views.choices),
    "side": ("Side by side", Views.side_by_side),
    "ranks": ("Over several data sets", Views.ranks),
    "table": ("Table", Views.table),
}


def show(choice: Choice, design: Design) -> None:
    """Offer the views, and draw the chosen one."""
    with (bar := st.container(horizontal=True, vertical_alignment="center")):
        draw = controls.view(VIEWS)
        st.space("stretch")
    draw(Views(choice, design, bar))
