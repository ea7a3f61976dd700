"""STMB (Gao and Ji, IEEE Trans. Cybernetics 47, 2017)."""

from collections.abc import Sequence

from mbcore import progress
from mbcore.independence.outcomes import Outcome
from mbcore.independence.search import Search
from mbcore.independence.tester import Tester
from mbcore.methods.blocks.recognize import recognize_pc
from mbcore.methods.blocks.spouse_lists import SpouseLists, through
from mbcore.methods.selection import Selection
from mbcore.trace import Kind, Place, Trace


def stmb(ci: Tester, target: int, trace: Trace) -> Selection:
    """Seek spouses among all variables, and use them in place of a symmetry rule."""
    found = recognize_pc(ci, target, trace)
    lists = SpouseLists(ci, target, trace)

    with trace.phase("Spouses"):
        outsiders = found.search.by_separator(without=found.members)
        for a in progress.steps(found.members, "Looking for spouses"):
            collected = through(ci, target, a, outsiders)
            spouses = sorted(collected.dependent())
            if not _exposed(ci.search(target, ()), a, found.members, spouses, trace):
                lists.add(a, spouses, collected)
        pc = list(lists.of)

    with trace.phase("Shrink"):
        for a in progress.steps(pc, "Removing false spouses"):
            for y in lists.of[a]:
                if _redundant(lists, y, {*pc, *lists.of[a]}, "stmb.spouse"):
                    lists.of = {x: [z for z in lists.of[x] if z != y] for x in pc}
        for a in list(pc):
            if _redundant(lists, a, lists.around(pc), "stmb.neighbour"):
                pc.remove(a)
    return lists.selection(pc)


def _exposed(search: Search, a: int, pc: Sequence[int], spouses: list[int], trace: Trace) -> bool:
    """Say whether one of its spouses helps separate `a`, which has survived `pc` on its own."""
    others = [x for x in pc if x != a]
    for y in progress.steps(spouses, "Checking a neighbour against its spouses"):
        if search.separate([a], within=others, forced=[y]):
            trace.searched(Kind.DISCARD, "stmb.expose", search, [a], Place.DISCARDED)
            return True
    return False


def _redundant(lists: SpouseLists, x: int, around: set[int], line: str) -> bool:
    """Say whether `x` is independent of the target given all else around it."""
    progress.tick()
    given = sorted(around - {x})
    independent = lists.ci.outcome(lists.target, x, given) is Outcome.INDEPENDENT
    if independent:
        lists.trace.tested(Kind.DISCARD, line, x, given, Place.DISCARDED)
    return independent
