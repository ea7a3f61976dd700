"""PCMB (Peña, Nilsson, Björkegren and Tegnér, IJAR 45, 2007)."""

from mbcore.independence.tester import Tester
from mbcore.methods.blocks.max_min import get_pcd
from mbcore.methods.blocks.neighbours import Finder, Neighbours
from mbcore.methods.blocks.spouses import with_spouses
from mbcore.methods.blocks.symmetry import with_and
from mbcore.methods.selection import Selection
from mbcore.trace import Trace


def pcmb(ci: Tester, target: int, trace: Trace) -> Selection:
    """Run GetPC, and seek spouses among the neighbours' own sets."""
    pc = get_pc(ci, target, trace)
    return with_spouses(ci, target, trace, pc, get_pc)


@Finder
def get_pc(ci: Tester, target: int, trace: Trace) -> Neighbours:
    """Keep the members of GetPCD whose own GetPCD holds the target."""
    return with_and(ci, target, trace, get_pcd)
