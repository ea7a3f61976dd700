"""MMMB (Tsamardinos, Aliferis and Statnikov, KDD 2003)."""

from mbcore.independence.tester import Tester
from mbcore.methods.blocks.max_min import mmpc
from mbcore.methods.blocks.spouses import with_spouses
from mbcore.methods.selection import Selection
from mbcore.trace import Trace


def mmmb(ci: Tester, target: int, trace: Trace) -> Selection:
    """Run MMPC, and seek spouses among the neighbours' own sets."""
    pc = mmpc(ci, target, trace)
    return with_spouses(ci, target, trace, pc, mmpc)
