"""A lesson on what no test of one feature at a time can find."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from mbcore.explain.wording.phrases import named
from mbcore.explain.wording.tests import claim
from mbcore.independence.outcomes import Outcome
from mbcore.lessons.kit import Lab, Lesson, bare, example
from mbcore.networks.network import Variable
from mbcore.problem import Problem
from mbcore.trace import INSIDE
from mbcore.view.course.question import Play, Question
from mbcore.view.graph import layout

_COIN, _REPORT = "Coin", "Report"
_FAITHFUL = 0.9
"""How often the report is exactly the product of the target and the coin."""


def _product(lab: Lab) -> Question | None:
    network = lab.discrete
    if network is None or {_COIN, _REPORT} & {*network.variables}:
        return None
    if len(network.variables[lab.target].states) != 2:
        return None
    signs = np.array([-1, 1])
    report = np.where(np.einsum("i,j,k", signs, signs, signs) > 0, _FAITHFUL, 1 - _FAITHFUL)
    added = {
        _COIN: Variable(("−1", "+1"), (), np.array([0.5, 0.5])),
        _REPORT: Variable(("−1", "+1"), (lab.target, _COIN), report),
    }
    wider = replace(network, variables={**network.variables, **added})
    data = wider.sample(lab.rows, lab.seed, lab.hidden)
    own = Lab(Problem(data, **lab.problem.settings), wider, lab.target, **lab.k)
    coin, alone, both = own.test(_COIN), own.test(_REPORT), own.test(_REPORT, [_COIN])
    outcomes = [evidence.test.outcome for evidence in (coin, alone, both)]
    if outcomes != [Outcome.INDEPENDENT, Outcome.INDEPENDENT, Outcome.DEPENDENT]:
        return None
    if {*added} & {*own.result.selected} or not {*added} <= {
        *(boosted := own.run("boosted")).selected
    }:
        return None
    marks = dict.fromkeys(added, "picked") | {lab.target: "target"}
    x = own.problem.variable(_REPORT)
    return Question(
        f"Add two columns. {named(_COIN)} is a fair −1 or +1. Nine times in ten, {named(_REPORT)} "
        f"is {lab.t}, as −1 or +1, times {named(_COIN)}. Together they tell much about the "
        "target. Which of them will DCMB select?",
        bare(wider.graph, marks, layout.around(wider.graph, lab.target)),
        ["Both", f"Only {named(_REPORT)}", "Neither"],
        2,
        f"{claim(alone)}, and nor does {named(_COIN)}, so DCMB's first step drops both. Yet "
        f"{claim(both)}. The boosted method, played here, judges by held-out prediction and finds "
        "both.",
        Play(boosted, lambda step: step.to in INSIDE and x in step.variables),
    )


LESSONS = (
    Lesson(
        "product",
        "A product that single tests miss",
        "Two columns that say nothing apart, and much together.",
        example("lucas", 2000, 0, "Lung_cancer"),
        _product,
    ),
)
