"""Fast-IAMB (Yaramakala and Margaritis, ICDM 2005)."""

import math

from mbcore.independence.g2 import ROWS_PER_DF
from mbcore.independence.outcomes import Outcome
from mbcore.independence.tester import Tester
from mbcore.methods.blocks.whole_set import WholeSet
from mbcore.methods.selection import Selection
from mbcore.trace import Kind, Place, Trace


def fast_iamb(ci: Tester, target: int, trace: Trace) -> Selection:
    """Add a whole batch of dependent variables without retesting them, then shrink."""
    blanket = WholeSet(ci, target, trace)
    with trace.phase("Grow"):
        while True:
            search = blanket.test(barred=blanket.restless())
            blanket.drop_rest(search, "fast.list")
            if not (batch := search.dependent()):
                break
            while batch and _enough_rows(ci, target, batch[0], blanket.members):
                blanket.add(batch.pop(0), search)
            if batch:
                trace.decided(Kind.NOTE, "fast.full", batch, Place.DISCARDED, out_of_rows=True)
            if not blanket.shrink() and batch:
                break
    return blanket.selection()


def _enough_rows(ci: Tester, target: int, x: int, members: list[int]) -> bool:
    """Say whether there are over five rows for each cell of the table that `x` would join.

    A regression has no cells: it needs five rows for each variable, and a test that it can decide.
    """
    variables = [target, x, *members, *ci.kept]
    if ci.encoding.test.counts or not ci.encoding.test.reads_rows:
        return math.prod(ci.statistic.weight[variables].tolist()) < ci.statistic.budget
    roomy = ROWS_PER_DF * len(variables) < ci.encoding.data.n_rows
    return roomy and ci.outcome(target, x, members) is not Outcome.UNDECIDED
