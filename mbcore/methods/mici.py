"""MICI: Duangsoithong and Zhao, "Mutual Information and Conditional Independent Testing for
Causal Feature Selection".

The paper gives no threshold, no rule for choosing U and no graph procedure: these are our reading.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

from scipy.special import chdtri

from mbcore import progress
from mbcore.independence.outcomes import Outcome
from mbcore.independence.search import rank
from mbcore.independence.tester import Tester
from mbcore.methods.blocks.admission import admit
from mbcore.methods.blocks.hiton import HITON, hiton_pc
from mbcore.methods.blocks.information import mutual_information
from mbcore.methods.pc_graph import pc_graph
from mbcore.methods.selection import Arcs, Selection
from mbcore.trace import SILENT, Kind, Place, Trace

CONTEXT_SIZE = 50
"""U is drawn from at most this many of the target's neighbours, the best-ranked."""


class Equivalence(NamedTuple):
    kept: int
    """The feature that says the same about the target."""
    given: tuple[int, ...]
    """The paper's U."""


@dataclass(frozen=True)
class MiciDetails:
    """Why each feature went. `Selection.scores` has the information, in bits."""

    threshold: float | None
    """In bits. None if each feature was judged by its own test."""
    irrelevant: list[int]
    redundant: dict[int, Equivalence]
    screened: dict[int, tuple[int, ...]]
    """With `redundancy="screened"`, each further feature removed, and its separator."""


def mici(
    ci: Tester,
    target: int,
    trace: Trace,
    *,
    threshold: float | None,
    redundancy: str,
    graph_over: str,
    graph_size: int,
    colliders: str,
) -> Selection:
    """Drop the irrelevant features, then the redundant ones; learn a graph when it is asked for."""
    features = ci.features(target)
    information = mutual_information(ci, target, features) / math.log(2)
    bits = dict(zip(features, information.tolist(), strict=True))
    bits = {x: bits[x] for x in rank(features, lambda x: -bits[x])}
    if not ci.encoding.test.reads_rows:  # The oracle knows no bits.
        threshold = None

    with trace.phase("Relevance"):
        relevant, untestable = _relevant(ci, target, trace, bits, threshold)
    with trace.phase("Redundancy"):
        redundant = _redundant(ci, target, trace, relevant)
        kept = [x for x in relevant if x not in redundant]
        screened = _screened(ci, target, trace, kept) if redundancy == "screened" else {}
        kept = [x for x in kept if x not in screened]

    covered = kept if graph_over == "selected" else [x for x in bits if x not in redundant]
    nodes = sorted([target, *covered[: graph_size - 1]])
    notes = []
    if len(covered) >= graph_size:
        notes.append(
            f"The graph covers the {graph_size - 1:,} best-ranked of {len(covered):,} features. "
            "A common cause outside them can create a false edge."
        )

    @cache
    def graph(trace: Trace = SILENT) -> tuple[Sequence[int], Arcs]:
        return nodes, pc_graph(ci, nodes, trace, colliders)

    if trace.on:
        graph(trace)

    stand_ins: dict[int, list[int]] = {}
    for x, equivalence in redundant.items():
        stand_ins.setdefault(equivalence.kept, []).append(x)
    passed = {*relevant, *untestable}
    details = MiciDetails(threshold, [x for x in bits if x not in passed], redundant, screened)
    return Selection(
        kept,
        untestable=untestable,
        stand_ins=stand_ins,
        scores=bits,
        graph=graph,
        notes=notes,
        details=details,
    )


def _relevant(
    ci: Tester, target: int, trace: Trace, bits: dict[int, float], threshold: float | None
) -> tuple[list[int], list[int]]:
    """Return the relevant features in order of rank, and those that could not be tested."""
    trace.decided(Kind.NOTE, "mici.rank", bits=bits)
    if threshold is None:
        search = ci.search(target)
        trace.searched(Kind.DISCARD, "mici.irrelevant", search, search.separate(), Place.DISCARDED)
        untestable = search.untested()
        trace.searched(Kind.UNTESTABLE, "mici.irrelevant", search, untestable, Place.DISCARDED)
        relevant = [x for x in bits if search.is_dependent(x)]
        trace.searched(Kind.ADMIT, "mici.relevant", search, relevant, Place.MEMBER)
        return relevant, untestable

    relevant = [x for x, value in bits.items() if value >= threshold]
    if below := list(bits)[len(relevant) :]:
        trace.decided(Kind.NOTE, "mici.irrelevant", below, Place.DISCARDED, threshold=threshold)
    if relevant:
        trace.decided(Kind.NOTE, "mici.relevant", relevant, Place.MEMBER, threshold=threshold)
    return relevant, []


def _redundant(ci: Tester, target: int, trace: Trace, ranked: list[int]) -> dict[int, Equivalence]:
    """Find each feature that is equivalent to a kept, better-ranked one."""
    neighbours = set(hiton_pc(ci, target).members)
    context = [x for x in ranked if x in neighbours][:CONTEXT_SIZE]
    redundant: dict[int, Equivalence] = {}
    for place, kept in enumerate(progress.steps(ranked, "Looking for redundant features")):
        if kept in redundant:
            continue
        # No set of neighbours separates a neighbour, so two neighbours are never equivalent.
        later = [x for x in ranked[place + 1 :] if x not in redundant]
        later = [x for x in later if x not in neighbours] if kept in neighbours else later
        for given in _subsets([u for u in context if u != kept], ci.cap - 1):
            if not later:
                break
            for x in _equivalent(ci, target, kept, later, given):
                redundant[x] = Equivalence(kept, given)
                later.remove(x)
                facts: dict[str, Any] = {"kept": kept, "context": given}
                both = (*given, kept)
                trace.tested(Kind.DISCARD, "mici.redundant", x, both, Place.STAND_IN, **facts)
    return redundant


def _equivalent(
    ci: Tester, target: int, kept: int, others: list[int], given: tuple[int, ...]
) -> list[int]:
    """List the others that depend on `kept`, and that say the same as it about the target.

    If each is independent of the target given the other, then by the chain rule both carry the
    same information: the paper's equality, to the resolution of the test. What they share must
    itself be significant, or a weak feature would pass merely because a larger table needs a
    larger statistic.
    """
    alone = ci.test(target, kept, given)
    if alone.outcome is not Outcome.DEPENDENT:
        return []
    most_left = alone.statistic - chdtri(alone.df, ci.alpha)
    search, link = ci.search(target, ()), ci.search(kept, ())
    explained = search.separate(others, given=(*given, kept))
    link.separate(explained, given=given)
    linked = sorted(x for x in explained if link.is_dependent(x))
    found = []
    while linked and search.separate([kept], given=given, within=linked, smallest=1, largest=1):
        x = search.deciding_set(kept)[-1]
        linked = linked[linked.index(x) + 1 :]
        if ci.test(target, kept, (*given, x)).statistic <= most_left:
            found.append(x)
    return found


def _subsets(pool: list[int], largest: int) -> Iterator[tuple[int, ...]]:
    for size in range(min(largest, len(pool)) + 1):
        yield from combinations(pool, size)


def _screened(ci: Tester, target: int, trace: Trace, ranked: list[int]) -> dict[int, tuple]:
    """Find the features that others separate from the target. This is HITON-PC, not the paper."""
    search = ci.search(target)
    members: list[int] = []
    for x in progress.steps(ranked, "Screening features"):
        before, members = [*members, x], admit(search, members, x, SILENT, HITON)
        for y in (y for y in before if y not in members):
            trace.tested(Kind.DISCARD, "mici.screened", y, search.deciding_set(y), Place.DISCARDED)
    return {x: search.deciding_set(x) for x in ranked if x not in members}
