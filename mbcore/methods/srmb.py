"""An approximation of SRMB (Wu, Jiang, Yu and Chen, 2021), reconstructed from its abstract."""

from dataclasses import replace

from mbcore.independence.tester import Tester
from mbcore.methods.blocks.max_min import mmpc
from mbcore.methods.blocks.neighbours import Separator
from mbcore.methods.blocks.spouses import with_spouses
from mbcore.methods.blocks.symmetry import with_or
from mbcore.methods.blocks.whole_set import split
from mbcore.methods.fbed import fbed
from mbcore.methods.selection import Selection
from mbcore.trace import Kind, Place, Trace


def srmb(ci: Tester, target: int, trace: Trace) -> Selection:
    """Find a rough blanket fast, separate its neighbours from its spouses, then recover both."""
    rough = fbed(ci, target, trace, extra_runs=1).members
    found = split(ci, target, trace, rough)

    marginal = ci.search(target)
    marginal.close(found.members)
    marginal.separate()  # A variable that is independent on its own is in nobody's set.
    pc = with_or(ci, trace, found, marginal.dependent(), mmpc)

    def separator_of(y: int) -> Separator:
        stored = found.separator(y)
        return mmpc.recheck(ci, target, y).separator(target) if stored is None else stored

    blanket = with_spouses(ci, target, trace, pc, mmpc, separator_of)
    if rest := [x for x in rough if x not in blanket.members]:
        with trace.phase("Result"):
            trace.decided(Kind.NOTE, "srmb.rest", rest, Place.SPOUSE)
    spouses = {**blanket.spouses, **dict.fromkeys(rest, ())}
    return replace(blanket, members=sorted([*blanket.members, *rest]), spouses=spouses)
