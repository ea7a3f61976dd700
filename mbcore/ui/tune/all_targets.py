"""What k does on average over every target, and whether the paper's conjectures hold."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

import pandas as pd
import streamlit as st

from mbcore.evaluation import k_surfaces
from mbcore.evaluation.k_surfaces import SIZES, Surface
from mbcore.ui.shell import charts, controls, frame, link, state, work
from mbcore.ui.shell.choice import Choice
from mbcore.ui.tune.common import without_k
from mbcore.view.charts import k_surfaces as figures

_OFFERED = (100, 250, 500, 1000, 2500, 5000, 10_000, 20_000)
_MOST_SIZES = 4
_SAMPLES = {"5": "5 samples", "10": "10", "20": "20"}


def surfaces(choice: Choice) -> None:
    """Show Figures 2 to 4."""
    frame.truth(choice)
    with st.container(horizontal=True, vertical_alignment="center"):
        measure = controls.switch("measure", "Measure", figures.TITLES)
        flat = (
            controls.switch("form", "Form", {"heat": "Heat maps", "relief": "Surfaces"}) == "heat"
        )
        sizes = _sizes() if choice.network else ()
        samples = _samples(choice)

    def draw(found: list[Surface], key: str) -> None:
        stacked = [[s for s in found if s.rows == rows] for rows in sorted({s.rows for s in found})]
        for i, part in enumerate(stacked if charts.narrow() else [found]):
            figure = (figures.heat_maps if flat else figures.reliefs)(part, measure, charts.dark())
            charts.show(figure, key=f"{key}-{flat}-{i}")

    if found := _measured(choice, sizes, samples, draw):
        spread = "" if flat else " The veils lie one standard deviation either side."
        spread += " Drag to turn." * (not flat and not charts.narrow())
        st.caption(
            f"{figures.TITLES[measure]}, averaged over all {found[0].columns:,} targets, as in "
            f"Figures 2 to 4 of the DCMB paper. Each panel has a scale of its own.{spread}"
        )


def conjectures(choice: Choice) -> None:
    """Test both conjectures, at sizes on either side of the number of columns."""
    frame.truth(choice)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            "**Conjecture 1:** with fewer rows than columns, much OR and little AND is best.  \n"
            "**Conjecture 2:** with many more rows than columns, little OR and much AND is best.",
            width="stretch",
        )
        samples = _samples(choice)
    columns = len(choice.dataset.names)
    few = (max(link.ROWS[0], rows) for rows in (columns * 3 // 4, 3 * columns))
    sizes = sorted({*few, *SIZES, *([_OFFERED[-1]] if columns < 100 else [])})

    def draw(found: list[Surface], key: str) -> None:
        charts.show(figures.conjectures(found, charts.dark(), charts.narrow()), key=key)

    if found := _measured(choice, sizes, samples, draw):
        tested = k_surfaces.contests(found)
        st.container(key="k-verdict").markdown(figures.findings(tested))
        st.caption(
            "The lead is mean F1 over all targets with k_or above 0.5 and k_and below, less that "
            "with the reverse. Dots are samples, bars are 95% intervals, and shading is where a "
            "conjecture puts the lead. Conjecture 2 is taken to apply from ten rows a column."
        )
        rows = [
            (c.rows, c.conjecture, c.leads.mean(), c.margin, *c.best, c.verdict) for c in tested
        ]
        names = ["Rows", "Conjecture", "Lead", "±", "Best k_or", "Best k_and", "Verdict"]
        st.dataframe(pd.DataFrame(rows, columns=names).round(4), hide_index=True, placeholder="–")


def _sizes() -> list[int]:
    sizes = state.params_among("sizes", _OFFERED)[:_MOST_SIZES] or SIZES
    controls.multiselect(
        "Rows",
        {size: f"{size:,}" for size in _OFFERED},
        sizes,
        state.param_setter("sizes"),
        max_selections=_MOST_SIZES,
        label_visibility="collapsed",
    )
    return sorted(sizes)


def _samples(choice: Choice) -> int:
    return (
        int(controls.switch("samples", "Samples of each size", _SAMPLES)) if choice.network else 1
    )


def _measured(
    choice: Choice, sizes: Sequence[int], samples: int, draw: Callable[[list[Surface], str], None]
) -> list[Surface]:
    """Score and draw fresh samples of the network or, where there is none, the table itself."""
    options = without_k(choice)
    seeds = range(options["seed"], options["seed"] + samples)

    def produce() -> Iterable[Surface]:
        if choice.network:
            unseen = {"exclude": (*choice.exclude, *choice.settings.hidden)}
            return k_surfaces.surfaces(choice.network, sizes, seeds, **options | unseen)
        return [k_surfaces.surface(choice.dataset, **options)]

    found, _ = work.stream(
        "Scoring every target",
        (choice.data_key, tuple(options.items()), tuple(sizes), samples),
        produce,
        draw=lambda so_far: draw(so_far, f"k-surfaces-{len(so_far)}"),
        shared=not choice.private,
    )
    if found:
        draw(found, "k-surfaces")
    return found
