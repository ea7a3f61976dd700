"""How near to the threshold IdenCPC's right and wrong verdicts lie (the DCMB paper's Figure 5)."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from mbcore import progress
from mbcore.methods.dcmb import iden_cpc
from mbcore.networks.truth import true_neighbours

if TYPE_CHECKING:
    from mbcore.problem import Problem

_MOST_TARGETS = 11


class Relevancy(NamedTuple):
    """IdenCPC's verdict on one variable, for one target."""

    target: str
    name: str
    admitted: bool
    neighbour: bool
    """Whether it is a parent or child in the true graph."""
    value: float
    """ln α − ln p of the deciding test: above 0 for a dependence, below for an independence."""


def relevancies(problem: Problem, first: str) -> list[Relevancy]:
    """Judge IdenCPC for the target `first`, and for the other targets on which it errs most."""
    ci, names = problem.ci, problem.ci.encoding.names
    x, truth = problem.variable(first), problem.truth
    assert truth is not None

    def errors(target: int) -> int:
        found = {names[y] for y in iden_cpc(ci, target).members}
        return len(found ^ true_neighbours(truth, names[target]))

    others = {y: errors(y) for y in progress.steps(ci.features(x), "Running IdenCPC")}
    points = []
    for target in [x, *sorted(others, key=lambda y: -others[y])[: _MOST_TARGETS - 1]]:
        found = iden_cpc(ci, target)
        true = true_neighbours(truth, names[target])
        log_p = {y: found.search.log_p(y) for y in found.search.separated()}
        log_p |= {y: found.search.admitted[y] for y in found.members}
        for y, value in log_p.items():
            verdict = y in found.members, names[y] in true
            points.append(Relevancy(names[target], names[y], *verdict, math.log(ci.alpha) - value))
    return points
