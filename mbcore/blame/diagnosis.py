"""Follows one error back through a trace to its first cause."""

from __future__ import annotations

from collections.abc import Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

import networkx as nx

from mbcore.explain.evidence import Evidence, given_the_rest, history, last_move, of_step, perfect
from mbcore.independence.outcomes import Outcome
from mbcore.methods import registry
from mbcore.networks.truth import true_blanket, true_neighbours
from mbcore.trace import INSIDE, Kind, Place, Step, Trace

if TYPE_CHECKING:
    from mbcore.result import Result

_LARGEST_POOL = 16
"""Among more possible separators than this, a minimal one stands in for the smallest."""


class Cause(StrEnum):
    WRONG_TEST = "wrong test"
    FEW_ROWS = "too few rows"
    CAP = "cap on conditioning"
    DETERMINISTIC = "deterministic relation"
    LIMITS = "limit of the method"
    SET_ASIDE = "your own choice"


class Finding(NamedTuple):
    cause: Cause
    how: str
    """Which case of the cause it is: a key of `wording.FINDINGS`."""
    evidence: Evidence | None = None
    """The test at fault, or the one that was needed."""
    chain: tuple[tuple[str, str], ...] = ()
    """The other errors that lead to this one, nearest first: a key of `LINKS`, and a name."""

    def after(self, link: str, name: str) -> Finding:
        return self._replace(chain=((link, name), *self.chain))


class Diagnosis:
    """Follows an error back through a trace, and into the runs nested in it."""

    def __init__(self, result: Result, truth: nx.DiGraph) -> None:
        self.result, self.truth, self.ci = result, truth, result.problem.ci
        self.method = registry.METHODS[result.method]

    def of(self, name: str, belongs: bool) -> Finding:
        result = self.result
        if name in result.kept:
            return Finding(Cause.SET_ASIDE, "kept")
        x = self.ci.encoding.variable(name)
        if x is None or result.variable is None:
            return Finding(Cause.FEW_ROWS, "constant")
        if copy := self.mistaken_copy(name, x, belongs):
            return Finding(Cause.DETERMINISTIC, "copy", chain=(("copy", copy),))
        if not self.method.tests:
            return Finding(Cause.LIMITS, "no tests")
        trace = result.trace
        if not belongs:
            return self.intruder(trace, x)
        return self.dropped(trace, x) if self.adjacent(trace.target, x) else self.spouse(trace, x)

    def mistaken_copy(self, name: str, x: int, belongs: bool) -> str | None:
        """Return the copy of a column for which it was mistaken, or which took its place."""
        if (original := self.result.name(x)) != name:
            return original
        blanket = true_blanket(self.truth, self.result.target)
        return (
            None if belongs else next((n for n in self.ci.encoding.copies(x) if n in blanket), None)
        )

    def adjacent(self, a: int, b: int) -> bool:
        return self.result.name(b) in true_neighbours(self.truth, self.result.name(a))

    def numbers(self, names: set[str], target: int) -> list[int]:
        """Return the variables of those names that a run for `target` could have selected."""
        found = {self.ci.encoding.variable(n) for n in names if n in self.result.data.names}
        return [x for x in self.ci.features(target) if x in found]

    def judged(self, evidence: Evidence | None) -> Finding | None:
        """Return what is wrong with a test, if anything."""
        if evidence is None:
            return None
        if evidence.test.outcome is Outcome.UNDECIDED:
            return Finding(Cause.FEW_ROWS, "undecided", evidence)
        if not evidence.wrong:
            return None
        missed = evidence.test.outcome is Outcome.INDEPENDENT
        if missed and evidence.determined() is not None:
            return Finding(Cause.DETERMINISTIC, "determined", evidence)
        return Finding(Cause.WRONG_TEST, "wrong", evidence)

    def dropped(self, trace: Trace, x: int) -> Finding:
        """Find why a run lacks a true neighbour of its target."""
        move = last_move([step for step in history(trace, x) if step.to not in INSIDE])
        if move and move.facts.get("out_of_rows"):
            return Finding(Cause.FEW_ROWS, "full")
        if move and move.nested:
            found = self.dropped(trace.open(move.nested), trace.target)
            return found.after("and", self.result.name(x))
        evidence = of_step(self.result, move, x) if move else given_the_rest(self.result, trace, x)
        return self.judged(evidence) or Finding(Cause.LIMITS, "rule", evidence)

    def spouse(self, trace: Trace, x: int) -> Finding:
        """Find why the result lacks a true spouse."""
        result, name, steps = self.result, self.result.name, history(trace, x)
        shared = {*self.truth.succ[result.target]} & {*self.truth.succ[name(x)]}
        if shared & {*result.kept}:  # Known in every test, the child makes it as good as adjacent.
            return self.dropped(trace, x)
        children = self.numbers(shared, trace.target)
        for step in reversed(steps):
            with_child = step.query and (e := of_step(result, step, x)) and {*children} & {*e.given}
            if with_child and (found := self.judged(e)) and step.to not in INSIDE:
                return found
        if not children:
            return Finding(Cause.LIMITS, "hidden link")
        if not self.method.finds_spouses:
            return Finding(Cause.LIMITS, "no spouses")
        places = trace.replay()
        present = [c for c in children if places.get(c) is Place.MEMBER]
        if not present:
            return self.dropped(trace, children[0]).after("child", name(children[0]))
        for look in _looks(trace, present):
            assert look.nested
            if x not in (inner := trace.open(look.nested)).selected():
                return self.dropped(inner, x).after("unseen", name(inner.target))
        if self.method.conditions_on_all:
            return self.dropped(trace, x)
        # Methods that try every outsider as a spouse record only those that pass.
        moves = [step for step in steps if step.kind is Kind.DISCARD and step.to]
        if moves and (separated := of_step(result, moves[0], x)):
            through = Evidence(result, x, trace.target, (*separated.given, present[0]))
            if present[0] not in separated.given and (found := self.judged(through)):
                return found
        return Finding(Cause.LIMITS, "spouse untried")

    def intruder(self, trace: Trace, x: int) -> Finding:
        """Find why a run holds a variable that is not what it takes it for."""
        result, move = self.result, last_move(history(trace, x))
        if move and move.nested:
            return self.intruder(trace.open(move.nested), trace.target).after("or", result.name(x))
        if move and move.to is Place.SPOUSE:
            return self.false_spouse(trace, move, x)
        if result.scores is not None:
            marginal = self.judged(of_step(result, move, x) if move else None)
            return marginal or Finding(Cause.LIMITS, "relevant")
        if self.method.conditions_on_all and (
            found := self.judged(given_the_rest(self.result, trace, x))
        ):
            return found
        return self.unseparated(trace, x)

    def unseparated(self, trace: Trace, x: int) -> Finding:
        """Find why no set of members removed `x`."""
        target, name = trace.target, self.result.name
        members = [z for z, to in trace.replay().items() if to is Place.MEMBER and z != x]
        # What AND removed was still there to be tried; what OR recovered was not yet.
        members += [s.variables[0] for s in trace.steps if s.kind is Kind.REMOVE]
        late = {s.variables[0] for s in trace.steps if s.kind is Kind.RECOVER}
        members = sorted({*members} - late - {x})
        needed: Sequence[int] | None
        if (
            not self.method.conditions_on_all
            and (needed := self.separator(target, x, members)) is not None
        ):
            evidence = Evidence(self.result, x, target, needed)
            if len(needed) > self.ci.cap:
                return Finding(Cause.CAP, "cap", evidence)
            return self.judged(evidence) or Finding(Cause.LIMITS, "set untried", evidence)
        true = true_blanket if self.method.conditions_on_all else true_neighbours
        lost = [z for z in self.numbers(true(self.truth, name(target)), target) if z not in members]
        if self.method.conditions_on_all:
            # Given all the members a path is open, and enters the blanket here.
            path = given_the_rest(self.result, trace, x).path
            needed = [z for z in lost if path and name(z) in path.nodes]
        else:
            needed = self.separator(target, x, list({*members, *lost} - {x, target}))
        for z in (z for z in needed or () if z in lost):
            found = self.dropped(trace, z) if self.adjacent(target, z) else self.spouse(trace, z)
            return found.after("late" if z in late else "blocker", name(z))
        return Finding(Cause.LIMITS, "descendant")

    def false_spouse(self, trace: Trace, move: Step, x: int) -> Finding:
        result = self.result
        if found := self.judged(of_step(result, move, x)):
            return found
        separations = [s for s in history(trace, x) if s.kind is Kind.DISCARD]
        if separations and (found := self.judged(of_step(result, separations[-1], x))):
            return found._replace(chain=(("separator", result.name(x)),))
        via = move.facts.get("via")
        if via is not None and not self.adjacent(trace.target, via):
            return self.intruder(trace, via).after("false child", result.name(via))
        for look in _looks(trace, [] if via is None or self.adjacent(via, x) else [via]):
            assert look.nested
            inner = trace.open(look.nested)
            return self.intruder(inner, x).after("false parent", result.name(inner.target))
        return Finding(Cause.LIMITS, "other collider", of_step(result, move, x))

    def separator(self, target: int, x: int, pool: Sequence[int]) -> tuple[int, ...] | None:
        """Return a smallest subset of `pool` that truly separates two variables, if any does."""
        name = self.result.name
        a, b = name(target), name(x)
        if a not in self.truth or b not in self.truth:
            return ()
        kept = {n for n in map(name, self.ci.kept) if n in self.truth}
        allowed = {n for n in map(name, pool) if n in self.truth} | kept
        minimal = nx.find_minimal_d_separator(self.truth, a, b, included=kept, restricted=allowed)
        if minimal is None:
            return None
        if len(pool) > _LARGEST_POOL:
            return tuple(z for z in pool if name(z) in minimal)
        search = perfect(self.result).search(target, [x])
        search.separate(within=sorted(pool))
        return search.separator(x)


def _looks(trace: Trace, neighbours: Sequence[int]) -> list[Step]:
    """List the steps that seek spouses in the own sets of these neighbours."""
    return [
        s for s in trace.steps if s.kind is Kind.LOOK and s.nested and s.variables[0] in neighbours
    ]
