"""A result as a picture: the blanket that was found, beside the true one where that is known."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from mbcore.methods.registry import METHODS
from mbcore.networks.truth import Score, hidden, score, true_blanket, true_neighbours
from mbcore.view.graph import layout
from mbcore.view.graph.drawing import Edge, Node, Panel
from mbcore.view.vocabulary import verdict
from mbcore.words import counted, listed

if TYPE_CHECKING:
    import networkx as nx

    from mbcore.result import Result

MOST = 200
"""The most members drawn."""


class Blanket:
    """What there is to say about each variable of a result."""

    def __init__(self, result: Result) -> None:
        self.result, self.target = result, result.target
        self.truth = result.truth
        self.selected = dict.fromkeys(result.features)
        self.true = true_blanket(self.truth, self.target) if self.truth else None
        self.via, self.stand_ins = result.via, result.stand_ins
        self.probabilities = result.probabilities or {}
        self.scores = result.scores or {}
        self.on_oracle = not result.problem.ci.encoding.test.reads_rows
        self.unverified = result.unverified
        # Later entries win: a node has one role, and at most one badge.
        self._roles = {
            **dict.fromkeys(self.selected, "selected"),
            **dict.fromkeys(result.spouses, "spouse"),
            **dict.fromkeys(result.neighbours, "neighbour"),
        }
        self._badges = {
            **dict.fromkeys(self.unverified, "unverified"),
            **dict.fromkeys(result.recovered, "recovered"),
            **dict.fromkeys(result.removed, "removed"),
            **dict.fromkeys(result.kept, "kept"),
        }

    @cached_property
    def score(self) -> Score | None:
        return None if self.true is None else score(self.selected, self.true)

    @cached_property
    def concerned(self) -> list[str]:
        """The members, those that AND removed, and those that were missed."""
        missed = sorted((self.true or set()) - set(self.selected))
        return list(dict.fromkeys([*self.selected, *self.result.removed, *missed]))

    def marks(self, name: str) -> tuple[str, ...]:
        if name == self.target:
            return ("target",)
        judged = None if self.true is None else verdict(name, self.selected, self.true)
        role = self._roles.get(name) or (None if judged else "other")
        marks = (role, judged, self._badges.get(name))
        return tuple(mark for mark in marks if mark)

    def note(self, name: str) -> str:
        notes = []
        if through := self.via.get(name):
            notes.append(f"Found through {listed(through)}.")
        if others := self.stand_ins.get(name):
            notes.append(f"{listed(others)} would do as well.")
        if name in self.probabilities:
            notes.append(f"Probability {self.probabilities[name]:.2f}.")
        elif name in self.scores:
            notes.append(f"Score {self.scores[name]:.3g}.")
        return " ".join(notes)

    def positions(self, reach: int = 0, before: layout.Positions | None = None) -> layout.Positions:
        """Place the variables, moving none that were placed `before`, for another result."""
        shown = [*list(self.selected)[:MOST], *self.result.removed[:MOST]]
        shown.sort(key=lambda name: name in self.via)
        anchors = {name: (self.via.get(name) or [self.target])[0] for name in shown}
        if self.truth:
            return layout.extend(
                before or layout.around(self.truth, self.target, reach=reach), anchors, self.truth
            )
        return layout.extend(before, anchors) if before else layout.star(self.target, anchors)

    def panels(self, reach: int = 0, positions: layout.Positions | None = None) -> list[Panel]:
        """Return the found blanket and, on the same layout, the truth if there is one."""
        positions = positions or self.positions(reach)
        around = layout.surroundings(self.truth, self.target, reach) if self.truth else []
        names = [
            n for n in dict.fromkeys([self.target, *around, *self.concerned]) if n in positions
        ]
        found = self.found(names, positions)
        return (
            [found, true_panel(self.truth, self.target, names, positions)]
            if self.truth
            else [found]
        )

    def found(self, names: Iterable[str], positions: layout.Positions) -> Panel:
        """Draw these variables as the method judged them."""
        nodes = [Node(n, self.marks(n), self.note(n), self.probabilities.get(n)) for n in names]
        drawn = {node.name for node in nodes}
        edges = [e for e in self._edges() if e.source in drawn and e.target in drawn]
        roles = {"neighbour": self.result.neighbours, "spouse": self.via}
        counts = [counted(len(members), role) for role, members in roles.items() if members]
        if len(self.selected) > MOST:
            counts.append(f"the first {MOST} drawn")
        title = f"Found by {METHODS[self.result.method].title}"
        if self.on_oracle:
            title += " on the oracle"
        return Panel(title, nodes, edges, positions, ", ".join(counts))

    def _edges(self) -> list[Edge]:
        """Link each member to the target, or a spouse to its children, which gives them arrows."""
        forbids = self.result.data.knowledge.forbids
        colliders = {
            (spouse, child)
            for spouse, through in self.via.items()
            for child in through
            if not (forbids(spouse, child) or forbids(self.target, child))
        }
        children = {child for _, child in colliders}
        edges = []
        for name in dict.fromkeys([*self.selected, *self.result.removed]):
            marks = self.marks(name)
            mark = "false_positive" if "false_positive" in marks else "selected"
            weight = self.probabilities.get(name)
            for child in self.via.get(name, ()):
                edges.append(Edge(name, child, mark, (name, child) in colliders, weight))
            if "removed" in marks:
                edges.append(Edge(self.target, name, "removed", directed=False))
            elif not self.via.get(name):
                mark = "recovered" if "recovered" in marks and mark == "selected" else mark
                edges.append(Edge(self.target, name, mark, name in children, weight))
        return edges


def true_panel(
    truth: nx.DiGraph, target: str, names: Iterable[str], positions: layout.Positions
) -> Panel:
    """Draw part of the true graph, with the target's blanket picked out."""
    near, members = true_neighbours(truth, target), true_blanket(truth, target)
    roles = {
        **dict.fromkeys(members, "spouse"),
        **dict.fromkeys(near, "neighbour"),
        **dict.fromkeys(hidden(truth), "hidden"),
        target: "target",
    }
    nodes = [Node(name, (roles.get(name, "other"),)) for name in names]
    drawn, heads = {node.name for node in nodes}, {target, *truth.succ[target]}
    edges = [
        Edge(a, b, "selected" if b in heads else "other")
        for a, b in truth.edges
        if a in drawn and b in drawn
    ]
    subtitle = f"{len(members):,} in the blanket"
    if (shown := len(drawn & set(truth))) < len(truth):
        subtitle += f"; {shown:,} of {len(truth):,} variables shown"
    return Panel("The truth", nodes, edges, positions, subtitle)
