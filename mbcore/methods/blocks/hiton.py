"""HITON-PC (Aliferis, Tsamardinos and Statnikov, AMIA 2003)."""

from mbcore import progress
from mbcore.independence.search import Search
from mbcore.methods.blocks.admission import Admission, admit
from mbcore.methods.blocks.neighbours import Neighbours, SearchFinder
from mbcore.trace import Kind, Place, Trace

HITON = Admission(reject="hiton.reject", admit="hiton.admit", evict="hiton.evict", smallest=1)


@SearchFinder
def hiton_pc(search: Search, trace: Trace) -> Neighbours:
    """Admit the marginally dependent variables one at a time, strongest first."""
    members: list[int] = []
    with trace.phase("HITON-PC"):
        for x in progress.steps(queue(search, trace), "Admitting neighbours"):
            members = admit(search, members, x, trace, HITON)
    return Neighbours(members, search)


def queue(search: Search, trace: Trace) -> list[int]:
    """List the marginally dependent variables, strongest first, and discard the rest."""
    trace.searched(Kind.DISCARD, "hiton.queue", search, search.separate(), Place.DISCARDED)
    trace.searched(Kind.UNTESTABLE, "hiton.queue", search, search.untested(), Place.DISCARDED)
    return search.dependent()
