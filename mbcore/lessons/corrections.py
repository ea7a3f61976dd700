"""Lessons on the OR and AND rules: what each repairs, and what each breaks."""

from collections.abc import Callable
from dataclasses import replace

from mbcore.explain.wording.phrases import named, names
from mbcore.explain.wording.tests import claim
from mbcore.lessons import phenomena
from mbcore.lessons.kit import Lab, Lesson, Play, Setup, Why, example
from mbcore.problem import Problem
from mbcore.trace import Kind, Step
from mbcore.view.charts import paper
from mbcore.view.graph.blanket import Blanket
from mbcore.view.graph.drawing import Panel

_RULES = {"No rule": (0, 0), "AND only": (0, 1), "OR only": (1, 0), "Both rules": (1, 1)}


def four_rules(problem: Problem, target: str) -> dict[str, Blanket]:
    """Run DCMB with each rule fully off or on."""
    return {
        title: Blanket(problem.select(target, k_or=k_or, k_and=k_and))
        for title, (k_or, k_and) in _RULES.items()
    }


def _step(lab: Lab, kind: Kind, name: str) -> Callable[[Step], bool]:
    x = lab.problem.variable(name)
    return lambda step: step.kind is kind and x in step.variables


def _uncorrected(plain: Blanket) -> list[Panel]:
    """Draw the result before any re-check, and say so: the sliders show the k of the answer."""
    found, truth = plain.panels()
    return [replace(found, title="Found with no correction"), truth]


def _gain(before: Blanket, after: Blanket) -> str:
    assert before.score and after.score
    return f"F1 goes from {before.score.f1:.2f} to {after.score.f1:.2f}"


def _or(lab: Lab) -> Setup | None:
    plain = Blanket(lab.run(k_or=0, k_and=0))
    for name in phenomena.rescued(lab.result):
        if evidence := plain.result.why(name).evidence:
            return Setup(
                f"With no correction, one test loses a true neighbour: {claim(evidence)}. Now run "
                f"the same search on the same rows, with {named(name)} as the target. Will it "
                f"find {lab.t}?",
                ["No, the same test fails again", "Yes, it will"],
                1,
                f"From its own side, {named(name)} is tested given other variables, and none of "
                f"them separates it from {lab.t}. The OR rule trusts either side, so "
                f"{_gain(plain, Blanket(lab.result))}. Open its own run to see how.",
                _uncorrected(plain),
                Play(lab.result, _step(lab, Kind.RECOVER, name)),
            )
    return None


def _and(lab: Lab) -> Setup | None:
    plain = Blanket(lab.run(k_or=0, k_and=0))
    for name in phenomena.expelled(lab.result):
        if evidence := lab.result.why(name).evidence:
            return Setup(
                f"{named(name)} is no neighbour of {lab.t}, yet nothing that the search admitted "
                "separates the two. Where might a set that does be found?",
                [f"Among the neighbours of {named(name)}", "Nowhere, so only more rows can help"],
                0,
                f"{claim(evidence)}. The AND rule wants both sides to agree, so it removes "
                f"{named(name)}, and {_gain(plain, Blanket(lab.result))}. Open its own run to see "
                "how.",
                _uncorrected(plain),
                Play(lab.result, _step(lab, Kind.REMOVE, name)),
            )
    return None


def _too_much(lab: Lab) -> Setup | None:
    runs = four_rules(lab.problem, lab.target)
    plain, both = runs["No rule"], runs["Both rules"]
    false, lost = phenomena.let_in(both.result), phenomena.sacrificed(both.result)
    if not (false and lost and plain.score and both.score and both.score.f1 < plain.score.f1):
        return None
    return Setup(
        "OR repairs losses, and AND repairs false finds. This is the result with neither. What "
        "happens if both re-check everything, at k_or = k_and = 1?",
        ["It gets better", "It cannot get worse", "It gets worse"],
        2,
        f"A re-check is made of tests too, and they can err. OR lets in {names(false)}, AND throws "
        f"out {names(lost)}, and {_gain(plain, both)}. That is why DCMB re-checks only the most "
        "doubtful cases, and why k is worth tuning.",
        _uncorrected(plain),
        paper.side_by_side(runs),
    )


def _determined(lab: Lab) -> Setup | None:
    for name in phenomena.sacrificed(lab.result):
        evidence = lab.result.why(name).evidence
        if evidence and evidence.determined is not None:
            return Setup(
                f"{named(name)} is a true neighbour of {lab.t}, and is wholly fixed by other "
                f"variables. There are {lab.problem.data.n_rows:,} rows. Is the AND rule safe now?",
                ["Yes, with so many rows the tests are right", "No, it removes a true neighbour"],
                1,
                f"{claim(evidence)}, because they leave {named(name)} no room to vary. No number "
                "of rows cures that, which is one reason why k_and is 0 by default.",
                _uncorrected(Blanket(lab.run(k_or=0, k_and=0))),
                Why(lab.result, name),
            )
    return None


LESSONS = (
    Lesson(
        "or",
        "OR rescues a lost neighbour",
        "One unlucky test, and a second chance from the other side.",
        example("lucas", 1000, 4, "Lung_cancer"),
        _or,
    ),
    Lesson(
        "and",
        "AND removes a false one",
        "A neighbour that only one side believes in.",
        example("lucas", 1000, 12, "Car_Accident", k_or=0, k_and=0.5),
        _and,
    ),
    Lesson(
        "too-much",
        "Too much of either does harm",
        "Corrections make mistakes of their own.",
        example("alarm", 1000, 12, "LVEDVOLUME", k_or=1, k_and=1),
        _too_much,
    ),
    Lesson(
        "determined",
        "An error that rows cannot cure",
        "What AND does to a variable that its parents fix.",
        example("asia", 50_000, 0, "dysp", k_or=0, k_and=1),
        _determined,
    ),
)
