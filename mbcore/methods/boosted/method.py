"""The boosted method: a feature belongs if it improves held-out prediction, given the others."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from mbcore import progress
from mbcore.blas import one_thread
from mbcore.independence.tester import Tester
from mbcore.methods.boosted import aspects, nomination
from mbcore.methods.boosted.judge import Judge, Verdict
from mbcore.methods.boosted.sample import draw
from mbcore.methods.boosted.spouses import spouses_among
from mbcore.methods.selection import Selection
from mbcore.prediction.boosting.terms import Term, columns_of
from mbcore.trace import SILENT, Kind, Place, Trace
from mbcore.words import listed

_MOST_NOMINATIONS = 3
_BYTES_PER_CELL = 40


class Further(NamedTuple):
    """What a column adds in one of `aspects`, whose own losses these are."""

    aspect: str
    baseline: float
    verdict: Verdict


class HeldOut(NamedTuple):
    """The mean losses on held-out rows. They are `Result.details`."""

    loss_name: str
    baseline: float
    """With no features."""
    loss: float
    """With the selected ones."""
    further: Mapping[int, Further]
    """The variables that earned their place by another aspect of the target than its level."""


@one_thread()
def boosted(
    ci: Tester, target: int, trace: Trace, *, n_features: int | None, seed: int
) -> Selection:
    """Nominate columns, keep those without which the held-out loss rises, and rank them."""
    if not ci.features(target):
        return Selection((), scores={})
    judge = judge_for(ci, target, seed)

    with trace.phase("Nominate"):
        members = sorted(judge.fitted - judge.kept)
        for x in members:
            _nominated(trace, x, judge.fit.terms)
    with trace.phase("Judge"):
        members = _prune(judge, members, members, trace)
    with trace.phase("Second look"):
        judged = {target, *judge.fitted}
        for _ in range(_MOST_NOMINATIONS):
            if not (nominees := nomination.by_trees(judge, members, judged)):
                break
            judged.update(nominees)
            trace.decided(Kind.ADMIT, "boosted.trees", nominees, Place.MEMBER)
            before, members = members, _prune(judge, members + nominees, nominees, trace)
            if members == before:
                break
            members = _prune(judge, members, members, trace)
        further = _further(ci, target, judge, members, trace)
        members = [*members, *further]
        if rest := [x for x in ci.features(target) if x not in judged and x not in further]:
            trace.decided(Kind.DISCARD, "boosted.rest", rest, Place.DISCARDED)

    with trace.phase("Rank"):
        worth = {x: judge.verdict(x, members).worth for x in members}
        worth |= {x: max(worth[x], 0.0) for x in further}
        scores = dict(sorted(worth.items(), key=lambda item: -item[1]))
        scores |= {x: 0.0 for x in nomination.runners_up(judge, members) if x != target}
        members = list(scores)[: n_features or len(members)]
        if cut := [x for x in worth if x not in members]:
            trace.decided(Kind.NOTE, "boosted.cut", cut, Place.DISCARDED, count=n_features)
        if added := [x for x in members if x not in worth]:
            trace.decided(Kind.NOTE, "boosted.fill", added, Place.MEMBER, count=n_features)
        spouses = spouses_among(ci, target, list(worth), members)
        for x, children in spouses.items():
            for child in children:
                trace.decided(Kind.SPOUSE, "boosted.spouse", (x,), Place.SPOUSE, via=child)
    return Selection(
        members,
        neighbours=sorted(x for x in members if x in worth and x not in spouses),
        spouses=spouses,
        scores=scores,
        notes=[*judge.sample.notes, *_spread_note(ci, further, members)],
        details=HeldOut(judge.fit.loss.name, judge.baseline, judge.loss(members), further),
    )


def judge_for(ci: Tester, target: int, seed: int) -> Judge:
    """Return the judge of a target. It is kept, with the losses that it has worked out."""
    if (judge := ci.memo.get(key := ("boosted", target, seed))) is None:
        sample = draw(ci.encoding.data, ci.encoding.names, target, seed)
        judge = Judge(sample, nomination.by_regression(sample, ci.kept), ci.kept)
        ci.memo.put(key, judge, _BYTES_PER_CELL * sample.n_rows * ci.n_variables)
    return judge


def _further(
    ci: Tester, target: int, judge: Judge, members: list[int], trace: Trace
) -> dict[int, Further]:
    """Admit the columns that act within groups, or on the target's spread."""
    found: dict[int, Further] = {}
    if ci.encoding.data.roles.time is not None:  # Calm and wild spells would fit any slow series.
        return found
    for aspect, own in aspects.judges(judge, members, target):
        nominees = sorted(own.fitted - own.kept)
        earned = _prune(own, nominees, nominees, SILENT)
        for x in (x for x in earned if x not in found):
            found[x] = Further(aspect, own.baseline, own.verdict(x, earned))
            trace.decided(Kind.ADMIT, "boosted.further", (x,), Place.MEMBER, further=found[x])
    return found


def _spread_note(ci: Tester, further: Mapping[int, Further], members: list[int]) -> list[str]:
    spreading = [x for x in members if x in further and further[x].aspect == aspects.SPREAD]
    return [
        "Selected for telling how widely the target varies, which does little for a prediction of "
        f"its level: {listed([ci.encoding.names[x] for x in spreading])}."
    ] * bool(spreading)


def _prune(judge: Judge, members: list[int], doubted: Collection[int], trace: Trace) -> list[int]:
    """Drop those of the doubted that add too little, weakest first, until all that remain pay."""
    while True:
        verdicts = judge.verdicts([x for x in members if x in doubted], members)
        weakest_first = sorted(verdicts, key=lambda x: verdicts[x].worth)
        if not (failing := [x for x in weakest_first if not verdicts[x].earned]):
            for x in reversed(weakest_first):
                _record(trace, x, verdicts[x])
            return members
        for x in progress.steps(failing, "Dropping what adds nothing"):
            if not (verdict := judge.verdict(x, members)).earned:
                members = [member for member in members if member != x]
                _record(trace, x, verdict)


def _record(trace: Trace, x: int, verdict: Verdict) -> None:
    if verdict.earned:
        trace.decided(Kind.SURVIVE, "boosted.keep", (x,), verdict=verdict)
    else:
        trace.decided(Kind.DISCARD, "boosted.drop", (x,), Place.DISCARDED, verdict=verdict)


def _nominated(trace: Trace, x: int, terms: Sequence[Term]) -> None:
    """Record in what shapes a column entered by itself, and with which others it was multiplied."""
    own = [term for term in terms if x in columns_of([term])]
    shapes, other = [t[0].shape for t in own if len(t) == 1], sorted(columns_of(own) - {x})
    trace.decided(Kind.ADMIT, "boosted.regression", (x,), Place.MEMBER, shapes=shapes, other=other)
