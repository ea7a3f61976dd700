"""The Lessons page's other views: a search for examples, and the paper's Figures 1 and 5."""

from __future__ import annotations

from itertools import islice

import streamlit as st

from mbcore.blame.relevancy import relevancies
from mbcore.lessons import corrections
from mbcore.lessons.phenomena import PHENOMENA, SEEDS, Example, Phenomenon, examples
from mbcore.ui.shell import charts, controls, frame, graphs, navigation, state, text, work
from mbcore.ui.shell.choice import Choice
from mbcore.view.charts import paper
from mbcore.view.graph.blanket import Blanket

_SHOWN = 7


def finder(choice: Choice) -> None:
    """Search the seeds and targets of the current network for a phenomenon."""
    if (network := choice.network) is None:
        frame.offer_network("The search draws new samples, so it needs a network, not a table.")
    key = state.param_among("find", PHENOMENA)
    phenomenon, rows, common = PHENOMENA[key], choice.dataset.n_rows, choice.common()
    hidden = choice.settings.hidden
    listing, drawing = st.columns([2, 3])
    with listing:
        titles = {name: entry.title for name, entry in PHENOMENA.items()}
        label = "Find a sample and a target in which"
        controls.select(label, titles, key, state.param_setter("find"))
        found, finished = work.stream(
            "Looking for examples",
            (network, rows, hidden, key, repr(common | {"seed": 0})),
            lambda: islice(examples(network, rows, phenomenon, hidden, **common), _SHOWN),
            shared=not choice.private,
        )
        for example in found:
            _offer(example, phenomenon)
        if finished and not found:
            st.info(
                f"It does not happen in {SEEDS} samples of {rows:,} rows. Try fewer rows or a "
                "larger network, such as Alarm."
            )
    with drawing:
        result = choice.select()
        graphs.show(Blanket(result).panels()[:1], "example", height=400)
        with st.container(horizontal=True, vertical_alignment="center"):
            if witnesses := phenomenon.witnesses(result):
                st.markdown(f"It happens here, to {text.names(witnesses, 3)}.", width="content")
                navigation.link("Steps", "Watch it")
            elif found:
                st.caption("This is the sample now chosen. Pick an example to load it.")


def _offer(example: Example, phenomenon: Phenomenon) -> None:
    k = {"k_or": phenomenon.k_or, "k_and": phenomenon.k_and}
    st.button(
        f"Seed {example.seed}, target {text.name(example.target)}: "
        f"{text.plain(', '.join(example.witnesses[:2]))}",
        key=f"example-{example.seed}-{example.target}",
        width="stretch",
        on_click=state.change,
        kwargs={"seed": example.seed, "target": example.target, "method": "dcmb", **k},
    )


def four_rules(choice: Choice) -> None:
    frame.truth(choice)
    st.markdown(
        f"The paper's Figure 1: the blanket of {text.name(choice.target)} with each rule off, or "
        "re-checking everything. Click a variable to make it the target."
    )
    rules = work.need(
        "Running the four settings",
        choice.key,
        lambda: corrections.four_rules(choice.problem(), choice.target),
        shared=not choice.private,
    )
    pick = state.setter("target")
    graphs.show(rules.panels, "rules", on_pick=pick, columns=rules.columns, height=rules.height)


def relevancy(choice: Choice) -> None:
    frame.truth(choice)
    points = work.need(
        "Judging every variable",
        choice.key,
        lambda: relevancies(choice.problem(), choice.target),
        shared=not choice.private,
    )
    st.markdown(
        "The paper's Figure 5: IdenCPC's verdicts on this target and on those where it errs most. "
        "DCMB re-checks what lies nearest to 0, betting that the errors are there. "
        + paper.relevancy_finding(points)
    )
    charts.show(paper.relevancy_figure(points, charts.dark()), "relevancy")
