"""Why a variable is in, or out: the decisions on it, the deciding test, and any blame."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from mbcore.blame import Blame, blame_for
from mbcore.explain import evidence as evidences
from mbcore.explain import wording
from mbcore.explain.boosted import losses
from mbcore.explain.evidence import Evidence
from mbcore.methods import registry
from mbcore.trace import Kind, Step

if TYPE_CHECKING:
    from mbcore.result import Result

_MOST_DECISIONS = 12


class Decision(NamedTuple):
    step: int
    """Its place in `result.trace.steps`."""
    phase: str
    sentence: str


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """The answer of `Result.why`. `str()` tells it, and a notebook draws it."""

    name: str
    selected: bool
    sentences: list[str]
    """Where the variable ends, and as what, with names marked as in `explain.wording`."""
    decisions: list[Decision] = field(default_factory=list)
    evidence: Evidence | None = None
    """The deciding test: `.test` has its figures, and `.strata()` its counts."""
    blame: Blame | None = None
    """The cause, if the true graph is known and the result has this variable wrong."""
    losses: list[tuple[str, float]] = field(default_factory=list)
    """For a method that judges by prediction, the held-out loss with and without the variable."""

    @property
    def summary(self) -> str:
        return wording.plain(" ".join(self.sentences))

    def __str__(self) -> str:
        lines = [self.summary]
        lines += [f"  {i}. {d.phase}: {d.sentence}" for i, d in enumerate(self.decisions, 1)]
        if test := self.evidence:
            lines.append(f"The deciding test: {wording.tests.claim(test)}.")
            lines += [
                f"  {s}" for s in (wording.tests.figures(test), wording.tests.verdict(test)) if s
            ]
        if self.blame:
            lines.append(str(self.blame))
        return wording.plain("\n".join(lines))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        from mbcore.view import explanation

        return explanation.styled(self)


def why(result: Result, name: str) -> Explanation:
    """Explain any column of the table, for any method.

    >>> import mbcore
    >>> data = mbcore.load_network("lucas").sample(5000, seed=0)
    >>> result = mbcore.select(data, "Lung_cancer", "dcmb")
    >>> result.why("Allergy").summary
    'Allergy is in, as a spouse of Lung_cancer through Coughing.'
    """
    source, roles = result.problem.source, result.data.roles
    if (name := str(name)) not in roles.lags:
        name = source.names[source.position(name)]
        if name not in result.features:  # It may be in through an earlier value alone.
            name = next((f for f in result.features if roles.source(f) == name), name)
    selected = name in result.features
    blame = None if name == result.target else blame_for(result, name)
    if fate := wording.runs.aside(result, name):
        return Explanation(name, selected, [fate], blame=blame)

    x = result.problem.ci.encoding.variable(name)
    assert x is not None
    original = result.name(x)
    sentences = [
        wording.runs.standing(result, name)
        if original == name
        else wording.runs.copied(name, original, original in result.features)
    ]
    sentences += filter(None, [wording.runs.ranked(result, original)])
    if not registry.METHODS[result.method].pseudocode:
        return Explanation(name, selected, sentences, blame=blame)

    trace = result.trace
    steps = evidences.history(trace, x)
    test = evidences.deciding(result, trace, x)
    if test is None and not steps and registry.METHODS[result.method].tests:
        test = evidences.given_the_rest(result, trace, x)
        sentences.append(wording.runs.NEVER_CHOSEN)
    if selected and name in result.unverified:
        sentences.append(wording.runs.UNVERIFIED)
    judged, held_out = losses(result, original) or ("", [])
    sentences += filter(None, [judged])
    decisions = _decisions(result, x, steps)
    return Explanation(name, selected, sentences, decisions, test, blame, held_out)


def _decisions(result: Result, x: int, history: list[Step]) -> list[Decision]:
    """Tell a history, if long only its moves and its end, and each rule that passed `x` over."""
    skipped = len(history) - 3 if len(history) > _MOST_DECISIONS else 0
    told = {id(step) for i, step in enumerate(history) if step.to or i >= skipped}
    trace, words, decisions = result.trace, wording.decisions, []
    for i, step in enumerate(trace.steps):
        if id(step) in told:
            decisions.append(Decision(i, step.phase, words.sentence(result, trace, step, x)))
        elif step.kind is Kind.CUT and x in step.facts["ranked"][step.facts["count"] :]:
            decisions.append(Decision(i, step.phase, words.passed_over(result, step, x)))
    return decisions
