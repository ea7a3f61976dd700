"""The steps and tests behind a role, in words. Names are marked as in `explain.wording`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from mbcore.direction.colliders import Comparison
from mbcore.direction.options import ROLES
from mbcore.errors import InputError
from mbcore.explain.wording.phrases import named, once, p_value, plain
from mbcore.independence.outcomes import Outcome
from mbcore.networks.fci import End, Inference, Mark
from mbcore.words import joined, listed

if TYPE_CHECKING:
    from mbcore.direction.causes import Causes

_UNDIRECTED = (
    "A direction shows only where two variables that are not linked meet in a common effect, and "
    "no such meeting bears on this edge. An order in time would help."
)


class Step(NamedTuple):
    sentence: str
    tests: Sequence[str] = ()
    """Each test that the step rests on, with its p-value."""


class Grounds(NamedTuple):
    """Why a column has its role, which is None outside the blanket."""

    name: str
    role: str | None
    summary: str
    steps: Sequence[Step]

    def __str__(self) -> str:
        lines = [self.summary]
        for step in self.steps:
            lines += [f"- {step.sentence}", *(f"    {test}" for test in step.tests)]
        return plain("\n".join(lines))


def grounds(found: Causes, name: str) -> Grounds:
    """Tell what ties a column to the target, each step to its marks, and whether it is stable."""
    if name not in found.problem.data.names:
        found.problem.source.position(name)
    if name == found.target:
        raise InputError(f"{name!r} is the target. Ask about another column.")
    role = found.roles.get(name)
    summary = f"{named(name)}: {role}. {ROLES[role]}" if role else f"{named(name)} is no member."
    return Grounds(name, role, summary, [*_Teller(found).steps(name), *_stability(found, name)])


def notes(found: Causes) -> list[str]:
    problem, stability = found.problem, found.stability
    said = [*problem.data.roles.sentences, *problem.notes, *problem.ci.encoding.notes]
    if copies := found.target_copies:
        said.append(f"{found.target} is repeated exactly by {listed(copies)}: a likely leak.")
    if not found.orientation.coherent:
        said.append(
            "The tests around the target contradict each other or what you know, as they do when "
            "columns are near copies or the test fits them badly. So they direct no edge."
        )
    if stability and not stability.passed:
        said.append(
            f"No list relates to {found.target} in the same way for every {found.environment}, "
            "which may act on it directly. The stable list is the one that would lose least if the "
            "differences grew."
        )
    return said


def _stability(found: Causes, name: str) -> list[Step]:
    if found.stability is None or name not in {*found.stability.features, *found.stability.dropped}:
        return []
    across = f"from one {named(str(found.environment))} to another"
    log_p = found.stability.dropped.get(name, found.stability.log_p)
    if name in found.stability.features:
        holds = "does not change" if found.stability.passed else "changes little"
        sentence = f"It is in the stable list, whose relation to the target {holds} {across}."
    elif name in found.stability.unstable:
        sentence = f"It is not in the stable list: with it, the model's errors differ {across}."
    else:
        return [Step("It is not in the stable list, to which it adds too little.")]
    return [Step(sentence, [f"The residuals are alike in all environments: p = {p_value(log_p)}."])]


class _Teller:
    def __init__(self, found: Causes) -> None:
        self.found, self.ci = found, found.problem.ci
        self.around, self.marks, self.target = found.around, found.orientation, found.around.target

    def name(self, x: int) -> str:
        return named(self.found.target if x == self.target else self.ci.encoding.names[x])

    def steps(self, name: str) -> list[Step]:
        encoding = self.ci.encoding
        x = encoding.variable(name) if name in encoding.data.names else None
        if x is None or x in self.ci.kept:
            return [Step("It was not tested: it is excluded or constant, or has another part.")]
        if x == self.target or encoding.names[x] != name:
            return [Step(f"It repeats {self.name(x)} exactly, so no test can tell the two apart.")]
        if x not in self.around.neighbours:
            return self._apart(x)
        if name in self.found.contradicted:
            return [self._edge(x), Step("Its marks would make a path back in time, so they go.")]
        return [self._edge(x), *self._direction(x)]

    def _edge(self, x: int) -> Step:
        both, search = f"{self.name(x)} and {self.name(self.target)}", self.around.run(self.target)
        if x not in search.members:
            return Step(f"You require an edge between {both}.")
        test = self._test(x, self.target, search.search.deciding_set(x))
        return Step(f"{both} stay dependent, whatever else was tried.", [test])

    def _apart(self, x: int) -> list[Step]:
        target, steps = self.target, []
        for given in self.around.separators(target, x)[:1]:
            sentence = (
                f"{self.name(x)} can be separated from {self.name(target)}: they have no edge."
            )
            steps.append(Step(sentence, [self._test(x, target, given)]))
        if x in self.around.blanket:
            given = tuple(self.around.admitted_given(x))
            steps.append(
                Step("Yet other members make the two dependent.", [self._test(x, target, given)])
            )
        return steps or [Step("Its link with the target is too weak to be sure of.")]

    def _direction(self, x: int) -> list[Step]:
        graph, proof, steps = self.marks.graph, dict[End, Inference](), []
        ends = ((x, self.target), (self.target, x))
        for end in self.marks.claims(x):
            proof |= graph.proof(end)
        for end, why in graph.inferences.items():
            if end in proof and why.rule != "acyclic":
                steps.append(self._inference(end, why))
        unmarked = [end for end in ends if end not in graph.inferences]
        tried = self.marks.disputed.keys() | self.marks.withdrawn.keys()
        if len(unmarked) == 2 and self.marks.coherent and tried.isdisjoint(unmarked):
            return [Step(_UNDIRECTED)]
        for end in unmarked:
            question = f"whether {self.name(end[1])} causes {self.name(end[0])}"
            if not self.marks.coherent:
                steps.append(Step(f"The tests are too contradictory to say {question}."))
            elif against := self.marks.disputed.get(end):
                steps.append(Step(f"The tests disagree on {question}.", self._compared(against)))
            elif failed := self.marks.withdrawn.get(end):
                sentence = f"Tests hint at {question}, but do not hold up over subsamples."
                steps.append(Step(sentence, self._compared(failed)))
            else:
                steps.append(Step(f"Nothing settles {question}."))
        return steps

    def _inference(self, end: End, why: Inference) -> Step:
        claim, compared = (
            self._claim(end),
            [c for p in why.paths if (c := self.marks.comparison(p))],
        )
        earlier = joined([self._claim(before) for before in why.ends])
        path = [self.name(x) for x in (why.paths[0] if why.paths else ())]
        parts = path and f"{path[1]} separates {path[0]} from {path[-1]}, so it causes one of them."
        sentence = {
            "known": f"From what is known beforehand, {claim}.",
            "collider": path
            and f"Knowing {path[1]} ties {path[0]} to {path[-1]}, as a common "
            f"effect does. So {claim}.",
            "R1": f"{parts} As {earlier}, {claim}.",
            "R3": f"{parts} As {earlier}, {claim}.",
            "R4": f"Along {' – '.join(path)}, the tests of the two ends show that {claim}.",
        }.get(why.rule)
        if why.rule in ("R9", "R10"):
            chain = " – ".join(map(self.name, [*why.paths[0][:2], *(p[2] for p in why.paths)]))
            sentence = (
                f"There is no common effect along {chain}, so whichever way {self.name(end[1])} "
                f"acts, the chain leads on: {claim}."
            )
        tests = [test for comparison in compared for test in self._compared(comparison)]
        return Step(sentence or f"As {earlier}, {claim}.", tests)

    def _claim(self, end: End) -> str:
        verb = "causes" if self.marks.graph.mark(*end) is Mark.TAIL else "does not cause"
        return f"{self.name(end[1])} {verb} {self.name(end[0])}"

    def _compared(self, comparison: Comparison) -> list[str]:
        a, b = comparison.path[0], comparison.path[-1]
        tests = [self._test(a, b, given) for given in (comparison.separator, comparison.switched)]
        if comparison.joined.outcome is not Outcome.DEPENDENT:
            tests.append(
                "Faint evidence: neither test finds dependence, but the second comes nearer."
            )
        if repeats := comparison.repeats:
            tests.append(f"The same in {sum(repeats)} of {len(repeats)} subsamples.")
        return tests

    def _test(self, a: int, b: int, given: Sequence[int]) -> str:
        test = self.ci.test(a, b, given)
        known = once([plain(self.name(z)) for z in (*given, *self.ci.kept)])
        if test.outcome is Outcome.UNDECIDED or not self.ci.encoding.test.reads_rows:
            figure = str(test.outcome)
        else:
            figure = f"p = {p_value(test.log_p)}"
        return f"{self.name(a)} and {self.name(b)}{known}: {figure}."
