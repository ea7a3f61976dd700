"""What a lesson is made of. Its sentences mark names as `explain.wording` does."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from mbcore.explain.evidence import Evidence
from mbcore.explain.wording.phrases import named
from mbcore.networks.truth import true_blanket, true_neighbours
from mbcore.problem import Problem
from mbcore.result import Result
from mbcore.view.graph.blanket import Blanket
from mbcore.view.graph.drawing import Panel
from mbcore.view.player.playback import Start

if TYPE_CHECKING:
    import plotly.graph_objects as go


class Lab:
    """The data, target and k on which an experiment runs. The data has a truth."""

    def __init__(self, problem: Problem, target: str, k_or: float, k_and: float) -> None:
        assert problem.data.truth is not None
        self.problem, self.target, self.truth = problem, target, problem.data.truth
        self.t = named(target)
        self.neighbours = sorted(true_neighbours(self.truth, target))
        self.blanket = sorted(true_blanket(self.truth, target))
        self.result = self.run(k_or=k_or, k_and=k_and)

    def run(self, method: str = "dcmb", **options: Any) -> Result:
        return self.problem.select(self.target, method, **options)

    def test(self, name: str, given: Sequence[str] = ()) -> Evidence:
        """Test a variable against the target."""
        x, y, *rest = map(self.problem.variable, (name, self.target, *given))
        return Evidence(self.result, x, y, tuple(rest))

    def true_picture(self) -> list[Panel]:
        return Blanket(self.result).panels()[1:]


class Puzzle(NamedTuple):
    """A graph that gives nothing away, so it has no legend."""

    panel: Panel


class Play(NamedTuple):
    """The step player, opened at one step."""

    result: Result
    at: Start


class Why(NamedTuple):
    result: Result
    name: str


class Chart(NamedTuple):
    draw: Callable[[bool], go.Figure]
    """Given whether the theme is dark."""


Picture = list[Panel] | Puzzle | Play | Why | Chart


@dataclass(frozen=True)
class Setup:
    question: str
    choices: Sequence[str]
    answer: int
    reveal: str
    before: Picture
    after: Picture


@dataclass(frozen=True)
class Lesson:
    key: str
    title: str
    summary: str
    example: Mapping[str, Any]
    """Settings at which the phenomenon is known to happen."""
    experiment: Callable[[Lab], Setup | None]
    """Finds the phenomenon in a run, or returns None if it does not happen there."""


def example(
    data: str, rows: int, seed: int, target: str, k_or: float = 0.5, k_and: float = 0
) -> dict[str, Any]:
    return {
        "data": data,
        "rows": rows,
        "seed": seed,
        "target": target,
        "k_or": k_or,
        "k_and": k_and,
    }
