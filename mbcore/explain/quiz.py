"""The question that a student who plays the algorithm is asked before a step."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from mbcore.explain.evidence import Evidence, deciding, of_step, weakest
from mbcore.explain.wording import tests
from mbcore.explain.wording.phrases import named, names, p_value
from mbcore.independence.outcomes import Outcome
from mbcore.trace import Kind, Place, Step, Trace

if TYPE_CHECKING:
    from mbcore.result import Result

_MOST_RIVALS = 4
_TESTED = (Kind.DISCARD, Kind.ADMIT, Kind.SURVIVE)
_SPOUSES = (Kind.SPOUSE, Kind.NO_SPOUSE)
_OR, _AND = (Kind.RECOVER, Kind.STAY_OUT), (Kind.REMOVE, Kind.CONFIRM)


class Quiz(NamedTuple):
    """One question. Its sentences mark names as `wording` does."""

    ask: str
    choices: Sequence[str]
    answer: int
    reason: str
    about: Sequence[str]
    """The variables to point at."""
    given: Sequence[str] = ()
    hint: str = ""
    """The figures by which the algorithm decides."""


def may_ask(step: Step) -> bool:
    """Say, without making a test, whether `quiz` may have a question for a step."""
    if step.kind in (*_OR, *_AND):
        return step.nested is not None
    return step.kind in (*_TESTED, *_SPOUSES) and step.query is not None


def quiz(result: Result, trace: Trace, index: int) -> Quiz | None:
    """Return the question before a step, or None if the step has no one right answer."""
    step = trace.steps[index]
    if not may_ask(step):
        return None
    if step.nested:
        return _recheck(result, trace, step)
    if step.kind in _SPOUSES:
        return _spouse(result, step)
    places = {x: s.to for s in trace.steps[:index] if s.to for x in s.variables}
    candidates = [
        x for x in trace.ci.features(trace.target) if x not in places and x not in step.variables
    ]
    if step.line == "cpc.admit":
        members = [x for x, place in places.items() if place is Place.MEMBER]
        return _admission(result, trace, step.variables[0], candidates, members)
    return _discard(result, trace, index, candidates)


def _admission(
    result: Result, trace: Trace, best: int, candidates: list[int], members: list[int]
) -> Quiz | None:
    search = trace.ci.search(trace.target, [best, *candidates])
    search.separate(within=members)
    ranked = search.ranked(search.dependent())[: _MOST_RIVALS + 1]
    shown = {result.name(x): p_value(search.log_p(x)) for x in ranked}
    # A tie, as with the oracle, is broken by the order of names: that is nothing to learn.
    if len(ranked) < 2 or ranked[0] != best or len({*list(shown.values())[:2]}) < 2:
        return None
    first, second, *_ = shown
    choices = sorted(shown)
    known = f", even knowing some of {names([result.name(x) for x in members])}" * bool(members)
    return Quiz(
        f"Which of these enters next? It is the one most surely tied to "
        f"{named(result.name(trace.target))}{known}.",
        list(map(named, choices)),
        choices.index(first),
        f"The runner-up, {named(second)}, has p = {shown[second]} in its weakest test.",
        choices,
        hint="The largest p so far: " + ", ".join(f"{named(n)} {shown[n]}" for n in choices) + ".",
    )


def _discard(result: Result, trace: Trace, index: int, candidates: list[int]) -> Quiz | None:
    """Ask about one test of a step, at times one that is survived, or every answer would be yes."""
    step = trace.steps[index]
    assert step.query
    draw = random.Random(f"{result.data.n_rows} {result.target} {index} {len(step.variables)}")
    discards = step.kind is Kind.DISCARD
    if discards and step.to not in (Place.DISCARDED, Place.OR_RANK):
        return None
    evidence = of_step(result, step, draw.choice(list(step.variables)))
    if step.line in ("cpc.drop", "cpc.doubt") and candidates and draw.random() < 0.5:
        survived = weakest(result, step.query, draw.choice(candidates))
        if survived and survived.test.outcome is Outcome.DEPENDENT:
            evidence, discards = survived, False
    expected = Outcome.INDEPENDENT if discards else Outcome.DEPENDENT
    if evidence is None or evidence.y != trace.target or evidence.test.outcome is not expected:
        return None
    return _on_test(evidence, "Does this test discard it?", discards, evidence.x in step.variables)


def _spouse(result: Result, step: Step) -> Quiz | None:
    evidence = of_step(result, step, step.variables[0])
    if evidence is None or evidence.test.outcome is Outcome.UNDECIDED:
        return None
    return _on_test(evidence, "Does this test make it a spouse?", step.kind is Kind.SPOUSE, True)


def _on_test(evidence: Evidence, ask: str, yes: bool, told: bool) -> Quiz:
    """Ask what one test does. `told` says whether the step's sentence is about its variable."""
    x, target, given = evidence.names
    knowing = f"knowing {names(given, most=5)}" if given else "knowing nothing else"
    reads_rows = evidence.result.problem.ci.encoding.test.reads_rows
    said = tests.verdict(evidence) if told else ""
    return Quiz(
        f"Test {named(x)} against {named(target)}, {knowing}. {ask}",
        ["Yes", "No"],
        int(not yes),
        said or f"{tests.claim(evidence)}.",
        [x],
        given,
        tests.figures(evidence) if reads_rows else "",
    )


def _recheck(result: Result, trace: Trace, step: Step) -> Quiz:
    assert step.nested
    x, target = result.name(step.variables[0]), result.name(trace.target)
    rule, verb = ("OR", "recover") if step.kind in _OR else ("AND", "remove")
    evidence = deciding(result, trace.open(step.nested), trace.target)
    wrong = " The true graph disagrees with that test." if evidence and evidence.wrong else ""
    return Quiz(
        f"{rule} now makes {named(x)} the target, and looks for {named(target)} in what it finds. "
        f"Will {rule} {verb} it?",
        ["Yes", "No"],
        int(step.kind not in (Kind.RECOVER, Kind.REMOVE)),
        f"In that run, {tests.claim(evidence)}.{wrong}".replace(", There", ", there")
        if evidence
        else "",
        [x],
    )
