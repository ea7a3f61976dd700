"""CCMB (Wu, Jiang, Yu, Miao and Chen, 2020), in the form that CausalFS gives it."""

from collections.abc import Sequence
from functools import cache

from mbcore.independence.tester import Tester
from mbcore.methods.blocks.max_min import mmpc
from mbcore.methods.blocks.neighbours import Finder, Neighbours, Separator
from mbcore.methods.blocks.spouse_lists import through
from mbcore.methods.blocks.spouses import with_spouses
from mbcore.methods.blocks.symmetry import with_or
from mbcore.methods.selection import Selection
from mbcore.trace import SILENT, Trace

_LONG = 100
"""With more doubtful discards than this, testing them as spouses first saves most of their runs."""


def ccmb(ci: Tester, target: int, trace: Trace) -> Selection:
    """Seek spouses among the sets of MMPC, all made symmetric by the OR rule."""
    pc = symmetric_mmpc(ci, target, trace)

    def separator_of(y: int) -> Separator:
        """Take a pair's separator from the run of the earlier column."""
        return pc.separator(y) if target < y else mmpc.recheck(ci, target, y).separator(target)

    @cache
    def outsiders() -> dict[tuple[int, ...], list[int]]:
        doubtful = {*mmpc(ci, target).doubtful} - {*pc.members}
        groups = pc.search.by_separator(without=[*pc.members, *doubtful])
        for y in doubtful:
            groups.setdefault(separator_of(y) or (), []).append(y)
        return groups

    def shortlist(x: int) -> Sequence[int]:
        found = mmpc(ci, x)
        if ci.all_targets or len(found.doubtful) <= _LONG:
            return symmetric_mmpc(ci, x).members
        hopeful = {target, *through(ci, target, x, outsiders()).dependent()}
        return with_or(ci, SILENT, found, [y for y in found.doubtful if y in hopeful], mmpc).members

    return with_spouses(ci, target, trace, pc, symmetric_mmpc, separator_of, shortlist)


@Finder
def symmetric_mmpc(ci: Tester, target: int, trace: Trace) -> Neighbours:
    """Add to MMPC every variable whose own set holds the target. Only a dependent one can."""
    found = mmpc(ci, target, trace)
    return with_or(ci, trace, found, found.doubtful, mmpc)
