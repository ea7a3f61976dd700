"""The spouse step: a collider makes its two parents dependent once it is known.

Line numbers are those of Algorithm 1 in Guo et al., "Causal Feature Selection With Dual
Correction". In line 8, S is the stored separator of Y, as the paper's text says.
"""

from collections.abc import Callable, Sequence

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
    spouses: dict[int, list[int]] = {}  # Line 5.
    neighbours = sorted(pc.members)
    inside = {target, *neighbours}

    def condition(x: int, y: int) -> tuple[int, ...] | None:
        """Return S ∪ {X} for an outsider, if it has a separator S that X can join."""
        separator = (separator_of or pc.separator)(y)
        return None if separator is None or x in separator else (*separator, x)

    def passes(x: int, y: int) -> bool:
        given = None if y in inside else condition(x, y)
        return given is not None and ci.outcome(target, y, given) is Outcome.DEPENDENT

    def set_of(x: int) -> Sequence[int]:
        """Return PC(X). Its search ends once it is known which outsiders in it pass the test."""
        if shortlist:
            return shortlist(x)
        whole = trace.on or separator_of  # A trace shows the set, and other separators cost runs.
        return find(ci, x).members if whole else find.members(ci, passes, x)

    with trace.phase("Spouses"):
        sets = find.each(ci, set_of, neighbours, "Looking for spouses")
        for x, theirs in zip(neighbours, sets, strict=True):  # Line 6.
            trace.decided(Kind.LOOK, "spouse.look", (x,), None, find, found=theirs)
            for y in theirs:  # Line 7.
                if y in inside or (given := condition(x, y)) is None:
                    continue
                if ci.outcome(target, y, given) is Outcome.DEPENDENT:  # Line 8.
                    spouses.setdefault(y, []).append(x)  # Line 9.
                    trace.tested(Kind.SPOUSE, "spouse.add", y, given, Place.SPOUSE, via=x)
                else:
                    trace.tested(Kind.NO_SPOUSE, "spouse.test", y, given, via=x)
    members = sorted([*neighbours, *spouses])  # Line 13.
    return Selection(
        members, neighbours, spouses, pc.recovered, tuple(pc.removed), pc.search.untested()
    )
