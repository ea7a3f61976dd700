"""HITON-PC (Aliferis, Tsamardinos and Statnikov, AMIA 2003). Its steps are in `blocks.hiton`."""

from mbcore.independence.tester import Tester
from mbcore.methods.blocks import hiton
from mbcore.methods.blocks.neighbours import neighbours_only
from mbcore.methods.selection import Selection
from mbcore.trace import Trace


def hiton_pc(ci: Tester, target: int, trace: Trace) -> Selection:
    """Find parents and children by admitting candidates in turn, with no symmetry rule."""
    return neighbours_only(hiton.hiton_pc(ci, target, trace))
