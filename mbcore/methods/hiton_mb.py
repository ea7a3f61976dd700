"""HITON-MB (Aliferis, Tsamardinos and Statnikov, AMIA 2003)."""

from mbcore.independence.tester import Tester
from mbcore.methods.blocks.hiton import hiton_pc
from mbcore.methods.blocks.spouses import with_spouses
from mbcore.methods.selection import Selection
from mbcore.trace import Trace


def hiton_mb(ci: Tester, target: int, trace: Trace) -> Selection:
    """Run HITON-PC, and seek spouses among the neighbours' own sets."""
    pc = hiton_pc(ci, target, trace)
    return with_spouses(ci, target, trace, pc, hiton_pc)
