"""The max-min search for neighbours: admit the candidate whose weakest test is strongest.

MMPC, GetPCD and DCMB's IdenCPC are all made of the two passes here. Line numbers are those of
IdenCPC, which is Algorithm 2 in Guo et al., "Causal Feature Selection With Dual Correction".
"""

from collections.abc import Callable

from mbcore.independence.search import Search
from mbcore.methods.blocks.admission import Admission, evict
from mbcore.methods.blocks.neighbours import Neighbours, SearchFinder
from mbcore.trace import Kind, Place, Trace

_INTERLEAVED = Admission(evict="cpc.remove")


@SearchFinder
def mmpc(search: Search, trace: Trace) -> Neighbours:
    """MMPC: one pass forward and one backward, with members in column order."""
    with trace.phase("MMPC forward"):
        members, doubtful = forward(search, trace, lambda members, _: sorted(members))
    members.sort()
    with trace.phase("MMPC backward"):
        doubtful += backward(search, members, trace)
    return Neighbours(members, search, doubtful)


@SearchFinder
def get_pcd(search: Search, trace: Trace) -> Neighbours:
    """GetPCD: MMPC with a backward pass after every admission.

    Older members have survived every subset without the newcomer, so only those with it are tried.
    """

    def survivors(members: list[int], newcomer: int) -> list[int]:
        return sorted(evict(search, members, newcomer, trace, _INTERLEAVED))

    with trace.phase("GetPCD"):
        members, _ = forward(search, trace, survivors, ahead=False)
    return Neighbours(members, search)


def forward(
    search: Search,
    trace: Trace,
    review: Callable[[list[int], int], list[int]] | None = None,
    doubts: Place = Place.DISCARDED,
    ahead: bool = True,
) -> tuple[list[int], list[int]]:
    """Admit candidates until none is left. Return the members, and the doubtful discards.

    After each admission, `review(older members, newcomer)` may reorder or thin the older members.
    With `ahead`, the tests that `backward` will need are made along the way.
    """
    members: list[int] = []  # Line 1.
    doubtful: list[int] = []
    # Lines 3 to 7 while CPC is empty. OR cannot recover these, so they are not doubtful.
    trace.searched(Kind.DISCARD, "cpc.drop", search, search.separate(), Place.DISCARDED)
    while (best := search.pop_strongest()) is not None:  # Lines 12, 14 and 15.
        trace.searched(Kind.ADMIT, "cpc.admit", search, (best,), Place.MEMBER)
        if review:
            members = review(members, best)
        # Lines 3 to 6. The subsets without the newcomer were tried in earlier rounds.
        separated = search.separate(within=members, forced=(best,), also=members if ahead else ())
        trace.searched(Kind.DISCARD, "cpc.doubt", search, separated, doubts)
        doubtful += separated  # Line 8.
        members = [*members, best]  # Line 13. The search still holds the old list, for the trace.
    if trace.on:
        trace.searched(Kind.UNTESTABLE, "cpc.drop", search, search.untested(), Place.DISCARDED)
    return members, doubtful


def backward(
    search: Search,
    members: list[int],
    trace: Trace,
    doubts: Place = Place.DISCARDED,
) -> list[int]:
    """Take out of `members`, and return, each one that a subset of the others separates."""
    removed = []
    for x, gone in search.prune(members, tried=True):  # Lines 16 and 17.
        if gone:
            members.remove(x)  # Line 18.
            removed.append(x)  # Line 19.
            trace.searched(Kind.DISCARD, "cpc.remove", search, (x,), doubts)
        else:
            trace.searched(Kind.SURVIVE, "cpc.recheck", search, (x,))
    return removed
