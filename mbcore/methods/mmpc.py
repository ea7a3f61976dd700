"""MMPC (Tsamardinos, Aliferis and Statnikov, KDD 2003). Its steps are in `blocks.max_min`."""

from mbcore.independence.tester import Tester
from mbcore.methods.blocks import max_min
from mbcore.methods.blocks.neighbours import neighbours_only
from mbcore.methods.selection import Selection
from mbcore.trace import Trace


def mmpc(ci: Tester, target: int, trace: Trace) -> Selection:
    """Find parents and children by the max-min search, with no symmetry rule."""
    return neighbours_only(max_min.mmpc(ci, target, trace))
