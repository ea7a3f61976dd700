"""What a lesson is made of: a run on the visitor's settings, and a question found in it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from mbcore.errors import InputError
from mbcore.explain.evidence import Evidence
from mbcore.explain.wording.phrases import named, names
from mbcore.networks.bundled import load_network
from mbcore.networks.editor import parse_network
from mbcore.networks.truth import true_blanket, true_neighbours
from mbcore.problem import Problem
from mbcore.result import Result
from mbcore.view.course.question import Graphs, Question
from mbcore.view.graph import layout
from mbcore.view.graph.blanket import Blanket
from mbcore.view.graph.drawing import Edge, Node, Panel

if TYPE_CHECKING:
    import networkx as nx

    from mbcore.networks.network import Network

ABSENT = "What this lesson shows does not happen here."


class Lab:
    """The data, target and k on which a lesson runs. `network` is the one that drew the rows."""

    def __init__(
        self, problem: Problem, network: Network | None, target: str, k_or: float, k_and: float
    ) -> None:
        self.problem, self.network, self.target = problem, network, target
        self.t, self.rows, self.seed = (
            named(target),
            problem.source.n_rows,
            int(problem.settings["seed"]),
        )
        self.k: dict[str, Any] = {"k_or": k_or, "k_and": k_and}
        self.result = self.run(**self.k)

    @classmethod
    def of(cls, example: Mapping[str, Any], **common: Any) -> Lab:
        """Set up a lesson's example, with any common options of a `Problem`."""
        typed = example.get("network")
        network = parse_network(typed) if typed else load_network(example["data"])
        data = network.sample(example["rows"], example["seed"], example.get("hidden", ()))
        problem = Problem(data, seed=example["seed"], **common)
        return cls(problem, network, example["target"], example["k_or"], example["k_and"])

    @property
    def truth(self) -> nx.DiGraph:
        assert self.result.truth is not None
        return self.result.truth

    @property
    def neighbours(self) -> list[str]:
        return sorted(true_neighbours(self.truth, self.target))

    @property
    def blanket(self) -> list[str]:
        return sorted(true_blanket(self.truth, self.target))

    @property
    def discrete(self) -> Network | None:
        """The network, if the rows came from one of categories."""
        return None if self.network is None or self.network.numeric else self.network

    @property
    def hidden(self) -> list[str]:
        """The variables of the true graph that have no column."""
        return sorted(self.truth.nodes - {*self.problem.source.names})

    def run(self, method: str = "dcmb", **options: Any) -> Result:
        return self.problem.select(self.target, method, **options)

    def uncorrected(self) -> Result:
        return self.run(k_or=0, k_and=0)

    def test(self, name: str, given: Sequence[str] = ()) -> Evidence:
        """Test a variable against the target."""
        x, y, *rest = map(self.problem.variable, (name, self.target, *given))
        return Evidence(self.result, x, y, tuple(rest))

    def true_picture(self) -> Graphs:
        return Graphs(Blanket(self.result).panels()[1:])

    def unmarked(self, *picked: str) -> Graphs:
        """Draw the true graph without giving the blanket away."""
        marks = dict.fromkeys(picked, "picked") | {self.target: "target"}
        return bare(self.truth, marks, layout.around(self.truth, self.target, picked))

    def unusable(self) -> list[str]:
        """List the target and its family, where a test cannot take them as they are."""
        graph, encoding = self.truth, self.problem.ci.encoding
        family = {p for v in (self.target, *graph.succ[self.target]) for p in (v, *graph.pred[v])}
        usable = (
            n for x, n in enumerate(encoding.names) if n in family and len(encoding.copies(x)) == 1
        )
        return sorted(family - {*usable})


def bare(
    graph: nx.DiGraph,
    marks: Mapping[str, str],
    positions: layout.Positions,
    edges: Mapping[tuple[str, str], str] | None = None,
) -> Graphs:
    """Draw a true graph with only the marks given."""
    nodes = [Node(name, (marks[name],) if name in marks else ()) for name in positions]
    arcs = [
        Edge(a, b, (edges or {}).get((a, b), "other")) for a, b in graph.subgraph(positions).edges
    ]
    subtitle = "arrows point from cause to effect"
    return Graphs([Panel("The true graph", nodes, arcs, positions, subtitle)], legend=False)


@dataclass(frozen=True)
class Lesson:
    key: str
    title: str
    summary: str
    example: Mapping[str, Any]
    """Settings at which the phenomenon is known to happen."""
    find: Callable[[Lab], Question | None]
    """Finds the phenomenon in a run, or returns None if it does not happen there."""
    with_oracle: bool = False
    """Whether what it says also holds when the tests read the true graph instead of rows."""
    with_kept: bool = False
    """Whether it also holds when kept columns are known in every test."""
    with_hidden: bool = False
    """Whether it also holds when a parent, child or spouse of the target is not in the table."""
    follows_k: bool = False
    """Whether it is about k, so that the static course gives it the two sliders."""

    def ask(self, lab: Lab) -> Question:
        """Return the lesson's question or else, over a picture of the run, why there is none."""
        if not (reason := self._obstacle(lab)):
            try:
                if question := self.find(lab):
                    return question
            except InputError as refusal:  # A method that it calls on cannot take this data.
                reason = str(refusal)
        text = f"{ABSENT} {reason or 'The picture shows what DCMB finds instead.'}"
        return Question(text, Graphs(Blanket(lab.result).panels()))

    def _obstacle(self, lab: Lab) -> str:
        if lab.result.truth is None:
            return "It needs a true graph that holds the target."
        if not (self.with_oracle or lab.problem.ci.encoding.test.reads_rows):
            return "It is about what rows show, and the oracle reads none."
        if lab.problem.keep and not self.with_kept:
            return "It needs tests with nothing known, and a kept column is known in all of them."
        if not self.with_hidden and (gone := lab.unusable()):
            return f"It needs {names(gone)}: excluded, hidden, constant or copied in these rows."
        return ""


def example(
    data: str, rows: int, seed: int, target: str, k_or: float = 0.5, k_and: float = 0, **more: Any
) -> dict[str, Any]:
    sample = {"data": data, "rows": rows, "seed": seed}
    return sample | {"target": target, "k_or": k_or, "k_and": k_and, **more}
