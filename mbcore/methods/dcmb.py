"""DCMB: Guo, Yu, Liu, Cao and Li, "Causal Feature Selection With Dual Correction".

The paper's C is `target`. Its algorithms are here and in the blocks that other methods share:

| Algorithm 1, DCMB    | `dcmb` and `Corrected`; lines 5 to 13 in `spouses.with_spouses` |
| Algorithm 2, IdenCPC | `iden_cpc`; its two steps in `max_min.forward` and `backward`   |
| Algorithm 3, ORPC    | `orpc`; its loop in `symmetry.or_rule`                          |
| Algorithm 4, ANDPC   | `andpc`; its loop in `symmetry.and_rule`                        |
"""

import math
from typing import NamedTuple

from mbcore.independence.search import Search, rank
from mbcore.independence.tester import Tester
from mbcore.methods.blocks import max_min
from mbcore.methods.blocks.neighbours import Finder, Neighbours, SearchFinder, Separator
from mbcore.methods.blocks.spouses import with_spouses
from mbcore.methods.blocks.symmetry import and_rule, or_rule
from mbcore.methods.selection import Selection
from mbcore.trace import Kind, Place, Trace


def dcmb(
    ci: Tester, target: int, trace: Trace, *, k_or: float, k_and: float, correct_neighbours: bool
) -> Selection:
    """Algorithm 1: correct the candidate neighbours in both directions, then find spouses.

    Departure: with `correct_neighbours`, PC(X) in line 7 is corrected too, as in the authors' C++.
    """
    corrected = Corrected(k_or, k_and)
    pc = corrected(ci, target, trace)  # Lines 1 to 4.
    pc_of = Finder(corrected) if correct_neighbours else iden_cpc
    return with_spouses(ci, target, trace, pc, pc_of)  # Lines 5 to 13.


class Corrected(NamedTuple):
    """Lines 1 to 4 of Algorithm 1, at one setting of k."""

    k_or: float
    k_and: float

    def __call__(self, ci: Tester, target: int, trace: Trace) -> Neighbours:
        found = iden_cpc(ci, target, trace)  # Line 1.
        recovered = orpc(ci, target, trace, self.k_or, found)  # Line 2.
        removed = andpc(ci, target, trace, self.k_and, found)  # Line 3.
        pc = [x for x in found.members if x not in removed] + recovered  # Line 4.
        return Neighbours(pc, found.search, found.doubtful, recovered, removed)


@SearchFinder
def iden_cpc(search: Search, trace: Trace) -> Neighbours:
    """Algorithm 2: find CPC, and or_rank, the doubtful discards. `search` holds F, Dep and Sep.

    Departures, of which the first two are also those of the authors' C++:

    - Line 4 takes the minimum over all subsets of CPC. Here a candidate's search ends at its
      first independence. The same candidates leave F, but Sep[X] is that first set and Dep[X]
      its test, which affects the order of or_rank and the spouse test.
    - Subsets hold at most `max_conditioning` variables.
    - Lines 12 to 14 are skipped when nothing remains to admit.
    """
    with trace.phase("IdenCPC forward"):  # Lines 1 to 15.
        cpc, doubtful = max_min.forward(search, trace, doubts=Place.OR_RANK)
    with trace.phase("IdenCPC backward"):  # Lines 16 to 21.
        doubtful += max_min.backward(search, cpc, trace, Place.OR_RANK)
    return Neighbours(cpc, search, doubtful)


def orpc(ci: Tester, target: int, trace: Trace, k_or: float, found: Neighbours) -> list[int]:
    """Algorithm 3: return orPC, the discards that the OR rule recovers."""
    with trace.phase("ORPC"):
        doubted = _head("or", or_rank(found), k_or, trace)  # Lines 2 and 3.
        return or_rule(ci, target, trace, doubted, iden_cpc)  # Lines 4 to 8.


def andpc(
    ci: Tester, target: int, trace: Trace, k_and: float, found: Neighbours
) -> dict[int, Separator]:
    """Algorithm 4: return the members that the AND rule removes. The rest of CPC is andCPC."""
    with trace.phase("ANDPC"):
        doubted = _head("and", and_rank(found), k_and, trace)  # Lines 2 and 3.
        return and_rule(ci, target, trace, doubted, iden_cpc)  # Lines 4 to 8.


def or_rank(found: Neighbours) -> list[int]:
    """Order the doubtful discards by the p-value of their separating test, smallest first."""
    return found.search.ranked(found.doubtful)


def and_rank(found: Neighbours) -> list[int]:
    """Order CPC by Dep at admission, weakest first."""
    return rank(found.members, lambda x: -found.search.admitted[x])


def rechecked(k: float, length: int) -> int:
    """R(length × k), which rounds half up. k = i / length gives exactly i."""
    return math.floor(length * k + 0.5 + 1e-9)


def _head(rule: str, ranked: list[int], k: float, trace: Trace) -> list[int]:
    count = rechecked(k, len(ranked))
    trace.decided(Kind.CUT, f"{rule}.rank", rule=rule, k=k, ranked=ranked, count=count)
    return ranked[:count]
