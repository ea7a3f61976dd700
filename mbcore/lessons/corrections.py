"""Lessons on the OR and AND rules: what each repairs, and what each breaks."""

from dataclasses import replace

import numpy as np

from mbcore.explain.evidence import Evidence, deciding
from mbcore.explain.wording.phrases import named, names
from mbcore.explain.wording.tests import claim
from mbcore.independence.outcomes import Outcome
from mbcore.lessons import phenomena
from mbcore.lessons.kit import Lab, Lesson, example
from mbcore.problem import Problem
from mbcore.result import Result
from mbcore.trace import Kind
from mbcore.view.charts import paper
from mbcore.view.course.question import Counts, Graphs, Play, Question
from mbcore.view.graph.blanket import Blanket


def four_rules(problem: Problem, target: str, k_or: float = 1, k_and: float = 1) -> Graphs:
    """Run DCMB with each rule off or on, and draw the four results at full size (Figure 1)."""
    rules = {
        "No rule": (0, 0),
        "AND only": (0, k_and),
        "OR only": (k_or, 0),
        "Both rules": (k_or, k_and),
    }
    runs = {
        title: Blanket(problem.select(target, "dcmb", k_or=k[0], k_and=k[1]))
        for title, k in rules.items()
    }
    panels = paper.side_by_side(runs)
    return Graphs(panels, columns=2, height=paper.full_height(panels[0]))


def _replay(lab: Lab, kind: Kind, name: str) -> Play:
    x = lab.problem.variable(name)
    return Play(lab.result, lambda step: step.kind is kind and x in step.variables)


def _uncorrected(plain: Result) -> Graphs:
    """Draw the result before any re-check, and say so: the sliders show the k of the answer."""
    found, truth = Blanket(plain).panels()
    return Graphs([replace(found, title="Found with no correction"), truth])


def _f1(result: Result) -> float:
    score = Blanket(result).score
    assert score
    return round(score.f1, 2)


def _gain(plain: Result, lab: Lab) -> str:
    before, after = _f1(plain), _f1(lab.result)
    change = (
        f"stays at {after:.2f}" if before == after else f"goes from {before:.2f} to {after:.2f}"
    )
    return "At k_or = {k_or:.2g} and k_and = {k_and:.2g}, F1 ".format(**lab.k) + change


def _separation(result: Result, name: str) -> Evidence | None:
    """Return the test that put a variable out, if an independence did."""
    evidence = deciding(result, result.trace, result.problem.variable(name))
    return evidence if evidence and evidence.test.outcome is Outcome.INDEPENDENT else None


def _or(lab: Lab) -> Question | None:
    plain = lab.uncorrected()
    for name in phenomena.rescued(lab.result):
        if name not in plain.selected and (evidence := _separation(plain, name)):
            return Question(
                f"With no correction, one test loses a true neighbour: {claim(evidence)}. Now run "
                f"the same search on the same rows, with {named(name)} as the target. Will it "
                f"find {lab.t}?",
                _uncorrected(plain),
                ["No, the same test fails again", "Yes, it will"],
                1,
                f"From the side of {named(name)}, the search never "
                f"makes the test that failed. The OR rule trusts either side. {_gain(plain, lab)}. "
                "Open its own run to see how.",
                _replay(lab, Kind.RECOVER, name),
            )
    return None


def _and(lab: Lab) -> Question | None:
    plain = lab.uncorrected()
    for name in phenomena.expelled(lab.result):
        evidence = _separation(lab.result, name)
        if evidence and evidence.given and not evidence.wrong:
            return Question(
                f"{named(name)} is no neighbour of {lab.t}, yet none of the search's tests "
                "separates the two. Where might a set that does be found?",
                _uncorrected(plain),
                [f"In the search from the side of {named(name)}", "Nowhere: only more rows help"],
                0,
                f"{claim(evidence)}. The AND rule wants both sides to agree, so it removes "
                f"{named(name)}. {_gain(plain, lab)}. Open its own run to see how.",
                _replay(lab, Kind.REMOVE, name),
            )
    return None


def _too_much(lab: Lab) -> Question | None:
    plain = lab.uncorrected()
    false, lost = phenomena.let_in(lab.result), phenomena.sacrificed(lab.result)
    if not (false or lost) or _f1(lab.result) >= _f1(plain):
        return None
    harms = [f"OR lets in {names(false)}"] * bool(false)
    harms += [f"AND throws out {names(lost)}"] * bool(lost)
    return Question(
        "OR repairs losses, and AND repairs false finds. This is the result with neither. What "
        "happens at k_or = {k_or:.2g} and k_and = {k_and:.2g}?".format(**lab.k),
        _uncorrected(plain),
        ["It gets better", "It stays as good", "It gets worse"],
        2,
        f"A re-check is a search too, and can err: {', and '.join(harms)}. {_gain(plain, lab)}. "
        "That is why DCMB re-checks only the most doubtful cases, and why k is worth tuning.",
        four_rules(lab.problem, lab.target, **lab.k),
    )


def _determined(lab: Lab) -> Question | None:
    for name in phenomena.sacrificed(lab.result):
        evidence = _separation(lab.result, name)
        if evidence and _fixed_by(lab, name, evidence.names[2]):
            parents = names(sorted(lab.truth.pred[name]))
            return Question(
                f"{named(name)} is a true neighbour of {lab.t}, and is wholly fixed by {parents}. "
                f"There are {lab.rows:,} rows. Will the AND rule keep it?",
                _uncorrected(lab.uncorrected()),
                ["Yes, with enough rows the tests are right", "No, it removes a true neighbour"],
                1,
                f"{claim(evidence)}, because that leaves {named(name)} no room to vary. No number "
                "of rows changes this test's answer, which is one reason why DCMB uses AND only "
                "when asked to.",
                Counts({f"The test in the run of {name}": evidence}),
            )
    return None


def _fixed_by(lab: Lab, name: str, given: list[str]) -> bool:
    """Say whether the given variables fix another in the network itself, and not by chance."""
    if (network := lab.discrete) is None:
        return False
    _, parents, table = network.variables[name]
    return {*parents} <= {*given} and bool(np.isin(table, (0, 1)).all())


LESSONS = (
    Lesson(
        "or",
        "OR rescues a lost neighbour",
        "One unlucky test, and a second chance from the other side.",
        example("lucas", 1000, 4, "Lung_cancer"),
        _or,
        with_kept=True,
        follows_k=True,
    ),
    Lesson(
        "and",
        "AND removes a false one",
        "A neighbour that only one side believes in.",
        example("lucas", 1000, 12, "Car_Accident", k_or=0, k_and=0.5),
        _and,
        with_oracle=True,
        with_kept=True,
        follows_k=True,
    ),
    Lesson(
        "too-much",
        "Too much of either does harm",
        "Corrections make mistakes of their own.",
        example("alarm", 1000, 12, "LVEDVOLUME", k_or=1, k_and=1),
        _too_much,
        with_kept=True,
        follows_k=True,
    ),
    Lesson(
        "determined",
        "An error that rows cannot cure",
        "What AND does to a variable that its parents fix.",
        example("asia", 50_000, 0, "dysp", k_or=0, k_and=1),
        _determined,
        with_kept=True,
        follows_k=True,
    ),
)
