"""Traces each false positive and false negative to its cause, where the true graph is known."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from mbcore.blame.diagnosis import Cause, Diagnosis, Finding
from mbcore.blame.repairs import Repair, repairs, starting_point
from mbcore.blame.wording import told
from mbcore.errors import InputError
from mbcore.explain.evidence import Evidence
from mbcore.explain.wording import plain
from mbcore.networks.d_separation import Path
from mbcore.networks.truth import true_blanket

if TYPE_CHECKING:
    from mbcore.result import Result

__all__ = ["Blame", "Cause", "blame", "blame_for"]


@dataclass(frozen=True, eq=False)
class Blame:
    """One error and its first cause. `str()` tells it."""

    result: Result
    name: str
    finding: Finding

    @property
    def error(self) -> str:
        return "false_positive" if self.name in self.result.selected else "false_negative"

    @property
    def cause(self) -> Cause:
        return self.finding.cause

    @property
    def evidence(self) -> Evidence | None:
        return self.finding.evidence

    @property
    def through(self) -> list[str]:
        """The variables through which the error came about."""
        return [name for _, name in self.finding.chain]

    @property
    def path(self) -> Path | None:
        """The open path that the test missed, or a path and what blocks it."""
        return self.evidence.path if self.evidence else None

    @cached_property
    def start(self) -> Result:
        """The DCMB result from which `repairs` are counted."""
        return starting_point(self.result)

    @cached_property
    def repairs(self) -> list[Repair]:
        """The nearest values of `k_or` and `k_and` at which DCMB gets this variable right."""
        belongs = self.error == "false_negative"
        if self.cause is Cause.SET_ASIDE or (self.name in self.start.selected) == belongs:
            return []
        return repairs(self.start, self.name, belongs)

    def __str__(self) -> str:
        return plain(" ".join(told(self)))


def blame(result: Result) -> dict[str, Blame]:
    """Explain every false negative and false positive of a result, in that order."""
    if (truth := result.truth) is None:
        raise InputError("Blame needs the true graph. Sample a network, or load a graph.")
    blanket, selected = true_blanket(truth, result.target), result.selected
    wrong = [*sorted(blanket - {*selected}), *(n for n in selected if n not in blanket)]
    diagnosis = Diagnosis(result, truth)
    return {name: Blame(result, name, diagnosis.of(name, name in blanket)) for name in wrong}


def blame_for(result: Result, name: str) -> Blame | None:
    """Explain one variable, if the truth is known and the result has it wrong."""
    if (truth := result.truth) is None:
        return None
    belongs = name in true_blanket(truth, result.target)
    if belongs == (name in result.selected):
        return None
    return Blame(result, name, Diagnosis(result, truth).of(name, belongs))
