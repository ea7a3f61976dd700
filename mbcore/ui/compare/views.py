"""The Compare page's views. Each runs the experiment that it needs, and draws it as it grows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import streamlit as st

from mbcore.evaluation import runner
from mbcore.evaluation.comparison import Case, Comparison
from mbcore.evaluation.experiment import Row
from mbcore.methods.registry import METHODS
from mbcore.networks.truth import true_blanket
from mbcore.ui.compare import setup
from mbcore.ui.compare.setup import Design, linked, one
from mbcore.ui.shell import charts, player, text, work
from mbcore.ui.shell.choice import Choice
from mbcore.view import measures
from mbcore.view.charts import compare, critical_difference
from mbcore.view.export import csv_bytes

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
            if growth:
                charts.show(compare.curves(comparison, data, figures[:3]), key)
            else:
                charts.show(compare.scores(comparison, data, figures, charts.dark()), key)
            st.caption(text.plain(measures.reading(comparison, data, figures[0], growth)))

        self._run(self.design, draw)

    def choices(self) -> None:
        choice, sizes = self.choice, self.design.sizes
        rows = one(
            "at", sizes, choice.dataset.n_rows if choice.dataset.n_rows in sizes else sizes[0]
        )
        if len(sizes) > 1:
            self._select("Rows", "at", {size: f"{size:,} rows" for size in sizes}, rows)
        truth = choice.dataset.truth
        blanket = None if truth is None else true_blanket(truth, choice.target)

        def draw(comparison: Comparison, key: str) -> None:
            choices = comparison.choices(Case(choice.title, rows))
            if not (count := len(compare.columns(choices, blanket))):
                st.info(f"No method has selected any feature for {text.name(choice.target)}.")
                return
            charts.show(compare.grid(choices, blanket, charts.dark()), key)
            runs = "folds" if self.design.classifiers else "samples"
            words = f"A mark's area is the share of {runs} in which the method chose the feature."
            if blanket:
                words += f" The true blanket of {choice.target} comes first."
            if count > compare.MOST_FEATURES:
                words += f" Shown: {compare.MOST_FEATURES} of {count:,} features."
            st.caption(text.plain(words))

        self._run(replace(self.design, every_target=False, more=()), draw)

    def side_by_side(self) -> None:
        playable = {name: method.title for name, method in METHODS.items() if player.plays(name)}
        chosen = [name for name in self.design.methods if name in playable]
        usual = list(dict.fromkeys([*chosen, *setup.RIVALS]))
        for side, default, column in zip(("left", "right"), usual, st.columns(2), strict=False):
            name = one(side, list(playable), default)
            self._select(f"Method on the {side}", side, playable, name)
            with column:
                player.show(self.choice.select(method=name), side, compact=True, height=530)

    def ranks(self) -> None:
        design, by_truth = self.design, not self.design.classifiers
        if not design.more:
            offered = setup.bundled(self.choice, by_truth)
            design = replace(design, more=tuple(n for n in _COMPANY[by_truth] if n in offered))
        kind = "balanced" if design.balanced else "accuracy"
        figures = measures.headline(
            [f"{c}.{kind}" for c in design.classifiers] or ["f1"], design.balanced
        )
        figure = one("rank", figures, figures[0])
        self._select("Rank by", "rank", {name: measures.label(name) for name in figures}, figure)

        def draw(comparison: Comparison, key: str) -> None:
            if (ranking := comparison.ranking(figure)) is None:
                st.info(
                    "Ranks need at least two methods, and two data sets that all have finished."
                )
                return
            st.markdown(text.plain(ranking.verdict()))
            charts.show(critical_difference.diagram(ranking, charts.dark()), key)
            st.caption(
                f"Mean rank over {text.plain(', '.join(comparison.data_sets))}; 1 is best. A blue "
                "bar joins methods that Nemenyi's test cannot tell apart at α = 0.05. Choose other "
                "data sets under Design."
            )

        self._run(design, draw)

    def table(self) -> None:
        def draw(comparison: Comparison, key: str) -> None:
            st.dataframe(
                measures.frame(comparison, self.design.balanced),
                hide_index=True,
                height=510,
                key=key,
            )

        if comparison := self._run(self.design, draw):
            self.bar.download_button(
                "Every run, as CSV",
                lambda: csv_bytes(comparison.cells()),
                "comparison.csv",
                "text/csv",
                on_click="ignore",
                icon=":material/download:",
            )

    def _run(self, design: Design, draw: Callable[[Comparison, str], None]) -> Comparison | None:
        """Draw the results so far, and again as more arrive. Return them if there are any."""
        if not design.methods:
            st.info("Choose at least one method to compare.")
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
            st.caption(f":material/warning: {text.plain(line)}")
        return comparison

    def _data_set(self) -> str:
        titles = setup.bundled(self.choice, by_truth=False)
        shown = {"own": self.choice.title} | {name: titles[name] for name in self.design.more}
        name = one("show", list(shown), "own")
        if len(shown) > 1:
            self._select("Data set", "show", shown, name)
        return shown[name]

    def _select(self, label: str, name: str, titles: dict, value: object) -> None:
        self.bar.selectbox(
            label,
            titles,
            format_func=titles.__getitem__,
            label_visibility="collapsed",
            width=175,
            **linked(name, value),
        )

    def _switch(self, label: str, name: str) -> bool:
        with self.bar:
            return setup.switch(label, name)


VIEWS: dict[str, tuple[str, Callable[[Views], None]]] = {
    "scores": ("Scores", Views.scores),
    "choices": ("Who chose what", Views.choices),
    "side": ("Side by side", Views.side_by_side),
    "ranks": ("Over several data sets", Views.ranks),
    "table": ("Table", Views.table),
}


def show(choice: Choice, design: Design) -> None:
    """Offer the views, and draw the chosen one."""
    name = one("view", list(VIEWS), "scores")
    bar = st.container(horizontal=True, vertical_alignment="center", wrap=False)
    bar.segmented_control(
        "View",
        VIEWS,
        format_func=lambda view: VIEWS[view][0],
        required=True,
        label_visibility="collapsed",
        **linked("view", name),
    )
    bar.space("stretch")
    VIEWS[name][1](Views(choice, design, bar))
