"""MBOR (Rodrigues de Morais and Aussem, ECML PKDD 2008)."""

from typing import NamedTuple

from mbcore import progress
from mbcore.independence.search import Search
from mbcore.independence.tester import Tester
from mbcore.methods.blocks.neighbours import Finder, Neighbours
from mbcore.methods.blocks.spouse_lists import through
from mbcore.methods.blocks.spouses import with_spouses
from mbcore.methods.blocks.symmetry import with_or
from mbcore.methods.blocks.whole_set import split
from mbcore.methods.inter_iamb import inter_iamb
from mbcore.methods.selection import Selection
from mbcore.trace import Kind, Place, Trace


def mbor(ci: Tester, target: int, trace: Trace) -> Selection:
    """Narrow the columns with small tests, find neighbours there with the OR rule, add spouses."""
    with trace.phase("Screen"):
        screen = ci.search(target)
        near = _neighbour_superset(screen, trace)
        domain = sorted({*near, *_spouse_superset(ci, screen, near, trace)})

    find = Finder(NeighboursAmong(frozenset([target, *domain])))
    found = find(ci, target, trace)
    pc = with_or(ci, trace, found, [x for x in near if x not in found.members], find)

    everywhere, beyond = Finder(NeighboursAmong(None)), set[int]()
    for x in progress.steps(pc.members, "Finding the neighbours' neighbours"):
        beyond.update(everywhere(ci, x).members)
    afresh = ci.search(target, beyond.difference(pc.members))
    afresh.separate(within=domain)
    return with_spouses(ci, target, trace, pc, everywhere, afresh.separator)


class NeighboursAmong(NamedTuple):
    """Inter-IAMB over some columns, or all, and then Split."""

    columns: frozenset[int] | None

    def __call__(self, ci: Tester, target: int, trace: Trace) -> Neighbours:
        return split(ci, target, trace, inter_iamb(ci, target, trace, self.columns).members)


def _neighbour_superset(screen: Search, trace: Trace) -> list[int]:
    """Return what neither the empty set nor any single remaining variable separates."""
    trace.searched(Kind.DISCARD, "mbor.alone", screen, screen.separate(), Place.DISCARDED)
    near = []
    for x, separated in screen.prune(screen.open(), smallest=1, largest=1):
        if separated:
            trace.tested(Kind.DISCARD, "mbor.single", x, screen.deciding_set(x), Place.DISCARDED)
        else:
            near.append(x)
    return near


def _spouse_superset(ci: Tester, screen: Search, near: list[int], trace: Trace) -> set[int]:
    """Return the discards that one of `near` makes dependent, and no one rival explains."""
    outsiders, spouses = screen.by_separator(without=near), set()
    for x in progress.steps(near, "Screening for spouses"):
        search = through(ci, screen.target, x, outsiders)
        thinned = search.prune(sorted(search.dependent()), given=[x], smallest=1, largest=1)
        if left := [y for y, separated in thinned if not separated]:
            trace.decided(Kind.NOTE, "mbor.collect", left, Place.CANDIDATE, via=x)
        spouses.update(left)
    return spouses
