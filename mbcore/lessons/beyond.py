"""Lessons on sample size, and on two other ways to select: MICI, and averaging over graphs."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from mbcore.api import select_all
from mbcore.explain.wording.phrases import named, names
from mbcore.lessons.kit import Chart, Lab, Lesson, Setup, Why, example
from mbcore.networks.truth import true_blanket
from mbcore.problem import Problem
from mbcore.view.charts import paper, scores, theme
from mbcore.view.graph.blanket import Blanket
from mbcore.view.vocabulary import MARKS

if TYPE_CHECKING:
    import plotly.graph_objects as go

_HEIGHT = 480
_NOISE = 400
"""A near copy takes one value in this many from another row."""


def _rows(lab: Lab) -> Setup | None:
    data, errors = lab.problem.data, {}
    sizes = sorted({data.n_rows // share for share in (50, 25, 10, 5, 2, 1)} - {0, 1})
    for size in sizes:
        found = select_all(data.take(np.arange(size)), **lab.result.settings)
        sets = [(set(r.selected), true_blanket(lab.truth, name)) for name, r in found.items()]
        errors[size] = sum(len(t - s) for s, t in sets), sum(len(s - t) for s, t in sets)
    if len(sizes) < 2:
        return None
    (missed, false), (missed_later, false_later) = errors[sizes[0]], errors[sizes[-1]]
    if missed_later >= missed or any(lost <= extra for lost, extra in errors.values()):
        return None
    return Setup(
        f"Take every variable as the target in turn, with {sizes[0]:,} rows and on up to "
        f"{sizes[-1]:,}. Which kind of error is the commoner?",
        ["Missed members, throughout", "False members, throughout", "First one, then the other"],
        0,
        f"Missed members go from {missed:,} to {missed_later:,}, and false ones from {false:,} to "
        f"{false_later:,}. One failed test is enough to lose a member, and only rows give a test "
        "the power to see a weak link. A false member must pass every test, which is easy only "
        "while rows are too few to make most of them.",
        lab.true_picture(),
        Chart(partial(_error_chart, errors)),
    )


def _error_chart(errors: dict[int, tuple[int, int]], dark: bool) -> go.Figure:
    import plotly.graph_objects as go

    figure = go.Figure()
    for i, mark in enumerate(("false_negative", "false_positive")):
        figure.add_scatter(
            x=list(errors),
            y=[counts[i] for counts in errors.values()],
            name=("missed members", "false members")[i],
            marker=theme.marker(mark, dark, 12),
            line={"color": MARKS[mark].colour(dark), "dash": ("dash", "solid")[i]},
        )
    return figure.update_layout(
        height=_HEIGHT,
        xaxis={"title": "rows", "type": "log", "tickvals": list(errors), "tickformat": ","},
        yaxis={"title": "errors over all targets", "rangemode": "tozero"},
    )


def _relevance(lab: Lab) -> Setup | None:
    mici = lab.run("mici")
    bits, missed = mici.scores or {}, [n for n in lab.blanket if n not in mici.selected]
    extra = [name for name in mici.selected if name not in lab.blanket]
    if len(missed) != 1 or missed[0] not in lab.result.spouses or not 1 < len(lab.blanket) < 7:
        return None
    also = f" It keeps {names(extra)}, which only repeat part of what the blanket says."
    return Setup(
        f"MICI ranks features by what each tells about {lab.t} on its own, and drops the "
        "irrelevant. It will miss one member of the blanket. Which?",
        list(map(named, lab.blanket)),
        lab.blanket.index(missed[0]),
        f"Alone, the spouse {named(missed[0])} carries {bits[missed[0]]:.4f} bits, against "
        f"{max(bits.values()):.2f} for the best feature, so MICI drops it where DCMB finds it."
        + (also if extra else ""),
        lab.true_picture(),
        Chart(partial(scores.bars, Blanket(mici), "information about the target, in bits")),
    )


def _redundancy(lab: Lab) -> Setup | None:
    data, ranked = lab.problem.data, lab.run("mici").selected
    if not ranked:
        return None
    best, again = ranked[0], f"{ranked[0]} again"
    rows = np.arange(data.n_rows)
    rows[::_NOISE] = rows[::_NOISE][::-1]
    copy = replace(data.only([best]).take(rows), names=(again,), notes=())
    doubled = data.joined(copy).with_truth(None)  # The true graph knows nothing of the copy.
    mici = Problem(doubled, **lab.problem.settings).select(lab.target, "mici")
    bits, gone = mici.scores or {}, [name for name in (best, again) if name not in mici.selected]
    if len(gone) != 1 or gone[0] not in bits:
        return None
    weakest = mici.selected[-1]
    return Setup(
        f"Measure the best feature, {named(best)}, a second time, with a rare slip. The new column "
        f"has {bits[again]:.3f} bits about {lab.t}; {named(weakest)} has {bits[weakest]:.3f}. "
        "Which will MICI drop?",
        [f"One of the two measurements of {named(best)}", named(weakest), "Neither"],
        0,
        f"Each measurement tells nothing more once the other is known, so {named(gone[0])} becomes "
        "a stand-in. Relevance asks what a feature says; redundancy asks whether that has been "
        "said already.",
        lab.true_picture(),
        Why(mici, gone[0]),
    )


def _averaging(lab: Lab) -> Setup | None:
    averaged = lab.problem.select(lab.target, "posterior")
    chances = averaged.probabilities or {}
    found = [n for n in lab.blanket if n in averaged.selected and n not in lab.result.selected]
    for name in found:
        rival = max((p for n, p in chances.items() if n not in lab.blanket), default=0)
        if rival < chances[name] < 0.95:
            pair = {"DCMB": Blanket(lab.result), "Averaging": Blanket(averaged)}
            return Setup(
                f"DCMB loses {named(name)} to a yes-or-no test, and then treats it like any other "
                "outsider. Weigh many graphs by how well they fit the same rows instead. How "
                f"likely will {named(name)} be?",
                ["As unlikely as the other outsiders", "Uncertain, but ahead of them", "Certain"],
                1,
                f"Its probability is {chances[name]:.2f}, and no true outsider has more than "
                f"{rival:.2f}. A test throws away how close the call was. Averaging keeps "
                "that, and so can say where more rows are needed. The bar under each name is its "
                "probability.",
                Blanket(lab.result).panels(),
                paper.side_by_side(pair),
            )
    return None


LESSONS = (
    Lesson(
        "rows",
        "What more rows change",
        "Two kinds of error, from a hundred rows to thousands.",
        example("alarm", 5000, 0, "HR"),
        _rows,
    ),
    Lesson(
        "relevance",
        "What MICI misses",
        "Relevance, judged one feature at a time.",
        example("lucas", 2000, 0, "Lung_cancer"),
        _relevance,
    ),
    Lesson(
        "redundancy",
        "Relevant, but redundant",
        "The best feature, measured twice.",
        example("lucas", 2000, 0, "Lung_cancer"),
        _redundancy,
    ),
    Lesson(
        "averaging",
        "Hard decisions against averaging",
        "A probability instead of a yes or a no.",
        example("lucas", 500, 12, "Lung_cancer"),
        _averaging,
    ),
)
