"""EEMB (Wang, Ling, Yu and Wu, Information Sciences 509, 2020)."""

from mbcore import progress
from mbcore.independence.tester import Tester
from mbcore.methods.blocks.hiton import hiton_pc
from mbcore.methods.blocks.spouse_lists import SpouseLists
from mbcore.methods.selection import Selection
from mbcore.trace import Trace


def eemb(ci: Tester, target: int, trace: Trace) -> Selection:
    """Run HITON-PC, find each neighbour's spouses, and only then prune with them."""
    found = hiton_pc(ci, target, trace)
    lists = SpouseLists(ci, target, trace)
    outsiders = found.search.by_separator(without=found.members)
    for a in progress.steps(found.members, "Looking for spouses"):
        lists.filter(a, found.members, outsiders)

    pc: list[int] = []
    search = ci.search(target, ())
    for a in progress.steps(found.members, "Pruning neighbours"):
        pc = lists.prune(search, [*pc, a])
    return lists.selection(pc, found.search.untested())
