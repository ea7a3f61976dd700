"""RecognizePC (Fu and Desmarais, Canadian AI 2008): start from everything, and remove."""

from mbcore.independence.search import Search
from mbcore.methods.blocks.neighbours import Neighbours, SearchFinder
from mbcore.trace import Kind, Place, Trace


@SearchFinder
def recognize_pc(search: Search, trace: Trace) -> Neighbours:
    """Remove together all that a set of one size separates, then move to the next size."""
    with trace.phase("RecognizePC"):
        trace.searched(Kind.DISCARD, "recognize.drop", search, search.separate(), Place.DISCARDED)
        members, size = search.open(), 1
        while size < len(members) and size <= search.cap:
            separated = search.separate(within=members, smallest=size, largest=size)
            trace.searched(Kind.DISCARD, "recognize.drop", search, separated, Place.DISCARDED)
            members, size = search.open(), size + 1
        trace.searched(Kind.SURVIVE, "recognize.keep", search, members, Place.MEMBER)
    search.close(members)
    return Neighbours(members, search)
