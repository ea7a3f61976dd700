"""The spouse step: a collider makes its two parents dependent once it is known.

Line numbers are those of Algorithm 1 in Guo et al., "Causal Feature Selection With Dual
Correction". In line 8, S is the stored separator of Y, as the paper's text says.
"""

from collections.abc import Callable, Sequence

from mbcore import progress
from mbcore.independence.outcomes import Outcome
from mbcore.independence.tester import Tester
from mbcore.methods.blocks.neighbours import Finder, Neighbours, Separator
from mbcore.methods.selection import Selection
from mbcore.trace import Kind, Place, Trace


def with_spouses(
    ci: Tester,
    target: int,
    trace: Trace,
    pc: Neighbours,
    find: Finder,
    separator_of: Callable[[int], Separator] | None = None,
    shortlist: Callable[[int], Sequence[int]] | None = None,
) -> Selection:
    """Complete a blanket, seeking spouses among the sets that `find` gives for its neighbours.

    Separators come from `separator_of`, by default those that `pc` stored. A `shortlist` gives
    a neighbour's set more cheaply than `find`, and may leave out what cannot be a spouse.
    """
    separator_of = separator_of or pc.separator
    spouses: dict[int, list[int]] = {}  # Line 5.
    neighbours = sorted(pc.members)
    inside = {target, *neighbours}
    with trace.phase("Spouses"):
        for x in progress.steps(neighbours, "Looking for spouses"):  # Line 6.
            theirs = shortlist(x) if shortlist else find(ci, x).members
            trace.decided(Kind.LOOK, "spouse.look", (x,), None, find, found=theirs)
            for y in theirs:  # Line 7.
                if y in inside or (separator := separator_of(y)) is None or x in separator:
                    continue
                given = (*separator, x)
                if ci.outcome(target, y, given) is Outcome.DEPENDENT:  # Line 8.
                    spouses.setdefault(y, []).append(x)  # Line 9.
                    trace.tested(Kind.SPOUSE, "spouse.add", y, given, Place.SPOUSE, via=x)
                else:
                    trace.tested(Kind.NO_SPOUSE, "spouse.test", y, given, via=x)
    members = sorted([*neighbours, *spouses])  # Line 13.
    return Selection(
        members, neighbours, spouses, pc.recovered, tuple(pc.removed), pc.search.untested()
    )
