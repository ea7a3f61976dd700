"""SA-DCMB's walks over the map, and the button that applies what they chose."""

from __future__ import annotations

import numpy as np
import streamlit as st

from mbcore.independence.registry import is_oracle
from mbcore.methods.registry import METHODS
from mbcore.methods.sa_dcmb import Tuning
from mbcore.prediction import classifiers
from mbcore.ui.shell import controls, frame, player, state, work
from mbcore.ui.shell.choice import Choice

_METHOD = METHODS["sa-dcmb"]

HILLY = {"data": "alarm", "rows": 500, "seed": 0, "target": "CATECHOL"}
"""A sample on which k changes the score, so that the walks both take and refuse worse moves."""


def show(choice: Choice) -> None:
    if is_oracle(choice.options["test"]):
        st.info(
            "SA-DCMB chooses k on held-out rows, and the oracle reads none. Switch it off in the "
            "sidebar to see the walks.",
            icon=":material/info:",
        )
        return
    model, folds, summary, button = st.columns([1.4, 1.1, 2.6, 0.9], vertical_alignment="bottom")
    numeric = bool(choice.dataset.numeric[choice.dataset.position(choice.target)])
    own = choice.options_for(_METHOD.name)
    with model:
        controls.select(
            "Model",
            {name: classifiers.title(name, numeric) for name in classifiers.CLASSIFIER.choices},
            own["classifier"],
            state.setter(f"{_METHOD.name}.classifier"),
            help=classifiers.CLASSIFIER.help,
        )
    with folds:
        controls.option(next(o for o in _METHOD.options if o.name == "inner_folds"), _METHOD.name)
    result = choice.select(
        _METHOD.name,
        classifier=own["classifier"],
        inner_folds=own["inner_folds"],
        correct_neighbours=choice.options["correct_neighbours"],
    )
    tuning = result.details_as(Tuning)
    button.button("Use this k", type="primary", on_click=_apply, args=tuning.k, width="stretch")

    scores = work.run("Scoring the whole map", result, lambda: tuning.scores)
    score = tuning.validation
    figures = {
        "k_or / k_and": "{:.2f} / {:.2f}".format(*tuning.k),
        f"validation {'R²' if numeric else 'accuracy'}": f"{score(tuning.cell):.1f}%",
    }
    advice = "The Compare page scores SA-DCMB on rows that it never saw."
    if scores is not None:
        figures["best on the map"] = f"{scores.max():.1f}%"
        player.show(result, "tune-walks", at=lambda step: step.line.startswith("sa."), height=497)
    if flat := scores is not None and not np.ptp(scores):
        remedy = "another target, or fewer rows" if score.folds else "inner folds"
        advice = f"This map is flat: try {remedy}."
    with summary:
        frame.figures(figures)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.caption(
            f"These scores come from the {score.rows:,} rows that chose k, and are not test "
            f"accuracy. {advice}"
        )
        if flat and choice.network:
            st.button("Load a hilly map", on_click=state.start, kwargs=HILLY)


def _apply(k_or: float, k_and: float) -> None:
    state.change(method="dcmb", k_or=k_or, k_and=k_and)
    state.set_param("view", None)
