"""Lessons on sample size, and on two other ways to select: MICI, and averaging over graphs."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from mbcore.api import select_all
from mbcore.explain.evidence import deciding
from mbcore.explain.mici import fates
from mbcore.explain.wording.phrases import named, names
from mbcore.independence.outcomes import Outcome
from mbcore.lessons.kit import Lab, Lesson, example
from mbcore.methods.mici import MiciDetails
from mbcore.networks.truth import true_blanket
from mbcore.problem import Problem
from mbcore.view.bars import Bar, Bars
from mbcore.view.charts import paper
from mbcore.view.course.question import Graphs, Question, Why
from mbcore.view.graph.blanket import Blanket
from mbcore.view.vocabulary import MARKS, verdict

_NOISE = 400
"""A near copy takes one value in this many from another row."""
_MOST_BARS = 12


def _rows(lab: Lab) -> Question | None:
    errors = {}
    sizes = sorted({lab.rows // share for share in (50, 25, 10, 5, 2, 1)} - {0, 1})
    for size in sizes:
        found = select_all(lab.problem.source.take(np.arange(size)), **lab.result.settings)
        sets = [({*r.selected}, true_blanket(r.truth, n)) for n, r in found.items() if r.truth]
        errors[size] = sum(len(t - s) for s, t in sets), sum(len(s - t) for s, t in sets)
    if len(sizes) < 2:
        return None
    (missed, false), (missed_later, false_later) = errors[sizes[0]], errors[sizes[-1]]
    if missed_later >= missed or any(lost <= extra for lost, extra in errors.values()):
        return None
    groups = {
        words: [Bar(f"{size:,} rows", n[i], f"{n[i]:,}", mark) for size, n in errors.items()]
        for i, (words, mark) in enumerate(
            [("Missed members", "false_negative"), ("False members", "false_positive")]
        )
    }
    return Question(
        f"Take every variable as the target in turn, with {sizes[0]:,} rows and on up to "
        f"{sizes[-1]:,}. Which kind of error is the commoner?",
        lab.true_picture(),
        ["Missed members, throughout", "False members, throughout", "First one, then the other"],
        0,
        f"Missed members go from {missed:,} to {missed_later:,}, and false ones from {false:,} to "
        f"{false_later:,}. One failed test is enough to lose a member, and only rows give a test "
        "the power to see a weak link. A false member must pass every test that can be made.",
        Bars("Errors over all targets", groups),
    )


def _relevance(lab: Lab) -> Question | None:
    mici = lab.run("mici")
    judged, missed = fates(mici), [n for n in lab.blanket if n not in mici.selected]
    if len(missed) != 1 or missed[0] in lab.neighbours or not 1 < len(lab.blanket) < 7:
        return None
    if (spouse := judged[missed[0]]).outcome != "irrelevant":
        return None
    bars = []
    for rank, (name, fate) in enumerate(judged.items()):
        if rank < _MOST_BARS or name in lab.blanket:
            mark = verdict(name, mici.selected, lab.blanket)
            bars.append(Bar(name, fate.bits, f"{fate.bits:.4f}, {MARKS[mark].label}", mark))
    extra = [name for name in mici.selected if name not in lab.blanket]
    return Question(
        f"MICI ranks features by what each tells about {lab.t} on its own, and drops the "
        "irrelevant. It will miss one member of the blanket. Which?",
        lab.true_picture(),
        list(map(named, lab.blanket)),
        lab.blanket.index(spouse.feature),
        f"Alone, the spouse {named(spouse.feature)} carries {spouse.bits:.4f} bits, against "
        f"{bars[0].value:.4f} for the best feature, so MICI drops it."
        + f" Yet it keeps {names(extra)}, which the blanket makes needless."
        * bool(extra),
        Bars(f"Information about {lab.target}, in bits", {"": bars}),
    )


def _redundancy(lab: Lab) -> Question | None:
    data, best = lab.problem.data, next(iter(lab.run("mici").scores or ()), None)
    if best is None or (again := f"{best} again") in data.names:
        return None
    rows = np.arange(data.n_rows)
    rows[::_NOISE] = rows[::_NOISE][::-1]
    copy = replace(data.only([best]).take(rows), names=(again,), notes=())
    doubled = lab.problem.source.joined(copy).with_truth(None)  # The graph lacks the copy.
    mici = Problem(doubled, **lab.problem.settings).select(lab.target, "mici")
    bits, others = mici.scores or {}, [n for n in mici.selected if n not in (best, again)]
    for x, (kept, given) in mici.details_as(MiciDetails).redundant.items():
        if {mici.name(x), mici.name(kept)} != {best, again} or given or not others:
            continue
        return Question(
            f"Measure the best feature, {named(best)}, a second time, with a rare slip. The new "
            f"column has {bits[again]:.3f} bits about {lab.t}; {named(others[-1])} has "
            f"{bits[others[-1]]:.3f}. Which will MICI drop?",
            lab.unmarked(best, others[-1]),
            [f"One of the two measurements of {named(best)}", named(others[-1]), "Neither"],
            0,
            f"Each measurement tells nothing more once the other is known, so "
            f"{named(mici.name(x))} becomes a stand-in. Relevance asks what a feature says; "
            "redundancy asks whether that has been said already.",
            Why(mici, mici.name(x)),
        )
    return None


def _averaging(lab: Lab) -> Question | None:
    if not (lost := [name for name in lab.blanket if name not in lab.result.selected]):
        return None
    averaged = lab.run("posterior")
    chances = averaged.probabilities or {}
    rival = max((p for n, p in chances.items() if n not in lab.blanket), default=0)
    for name in lost:
        evidence = deciding(lab.result, lab.result.trace, lab.problem.variable(name))
        separated = evidence and evidence.test.outcome is Outcome.INDEPENDENT
        if separated and name in averaged.selected and rival + 0.01 < chances[name] < 0.95:
            pair = {"DCMB": Blanket(lab.result), "Averaging": Blanket(averaged)}
            return Question(
                f"DCMB loses {named(name)} to a yes-or-no test, and leaves it out like any other "
                "outsider. Weigh many graphs by how well they fit the same rows instead. How "
                f"likely will {named(name)} be?",
                Graphs(Blanket(lab.result).panels()),
                ["As unlikely as the other outsiders", "Uncertain, but ahead of them", "Certain"],
                1,
                f"Its probability is {chances[name]:.2f}, and the likeliest true outsider has "
                f"{rival:.2f}. A test throws away how close the call was. Averaging keeps "
                "that, and so can say where more rows are needed. The bar under each name is its "
                "probability.",
                Graphs(paper.side_by_side(pair)),
            )
    return None


LESSONS = (
    Lesson(
        "rows",
        "What more rows change",
        "Two kinds of error, from a hundred rows to thousands.",
        example("alarm", 5000, 0, "HR"),
        _rows,
        with_hidden=True,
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
