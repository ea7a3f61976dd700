"""The OR and AND rules: if X is a neighbour of T, then T is a neighbour of X.

Line numbers are those of Guo et al., "Causal Feature Selection With Dual Correction".
"""

from collections.abc import Sequence
from functools import partial

from mbcore.independence.tester import Tester
from mbcore.methods.blocks.neighbours import Finder, Neighbours, Separator
from mbcore.trace import Kind, Place, Trace


def or_rule(
    ci: Tester, target: int, trace: Trace, outsiders: Sequence[int], find: Finder
) -> list[int]:
    """Return the outsiders whose own set contains the target (Algorithm 3)."""
    recovered = []
    recheck = partial(find.recheck, ci, target)
    runs = find.each(ci, recheck, outsiders, "Re-checking discards with the OR rule")  # Line 4.
    for x, theirs in zip(outsiders, runs, strict=True):
        if target in theirs.members:  # Line 5.
            recovered.append(x)  # Line 6.
            trace.decided(Kind.RECOVER, "or.recover", (x,), Place.MEMBER, find)
        else:
            trace.decided(Kind.STAY_OUT, "or.check", (x,), Place.DISCARDED, find)
    return recovered


def and_rule(
    ci: Tester, target: int, trace: Trace, members: Sequence[int], find: Finder
) -> dict[int, Separator]:
    """Return the members whose own set lacks the target, with its separator (Algorithm 4)."""
    removed = {}
    recheck = partial(find.recheck, ci, target)
    runs = find.each(ci, recheck, members, "Re-checking members with the AND rule")  # Line 4.
    for x, theirs in zip(members, runs, strict=True):
        if target in theirs.members:  # Line 5.
            trace.decided(Kind.CONFIRM, "and.check", (x,), None, find)
        else:
            removed[x] = theirs.separator(target)  # Line 6.
            trace.decided(Kind.REMOVE, "and.remove", (x,), Place.DISCARDED, find)
    return removed


def with_or(
    ci: Tester, trace: Trace, found: Neighbours, outsiders: Sequence[int], find: Finder
) -> Neighbours:
    """Add to a run's members each outsider that the OR rule recovers."""
    with trace.phase("OR rule"):
        recovered = or_rule(ci, found.search.target, trace, sorted(outsiders), find)
    return Neighbours([*found.members, *recovered], found.search, recovered=recovered)


def with_and(ci: Tester, target: int, trace: Trace, find: Finder) -> Neighbours:
    """Run a finder, and put all its members to the AND rule."""
    found = find(ci, target, trace)
    with trace.phase("AND rule"):
        removed = and_rule(ci, target, trace, sorted(found.members), find)
    return Neighbours([x for x in found.members if x not in removed], found.search, removed=removed)
