"""Tells which members are spouses, by the same tests of independence that the other methods use."""

from collections.abc import Collection, Sequence

from mbcore.independence.outcomes import Outcome
from mbcore.independence.tester import Tester

_MOST_SEPARATING = 8
"""Only this many members, the worthiest, are tried in a separating set."""


def spouses_among(
    ci: Tester, target: int, blanket: Sequence[int], selected: Collection[int]
) -> dict[int, list[int]]:
    """Return each selected spouse, with the selected children that it shares with the target.

    A spouse is separated from the target by some of the members, and tied to it again by one
    that it depends on. A parent that acts only with another has no such child, and is no spouse.
    """

    def dependent(a: int, b: int, given: Sequence[int]) -> bool:
        return ci.outcome(a, b, given) is Outcome.DEPENDENT

    search = ci.search(target, blanket)
    separated = list(search.separate(within=blanket[:_MOST_SEPARATING], largest=min(ci.cap, 2)))
    sets = search.snapshot(separated)
    separators = {x: tuple(sets[x]) for x in sorted(separated)}
    spouses = {}
    for x, given in separators.items():
        children = [
            child
            for child in sorted({*blanket} - {*separators, *given})
            if dependent(child, x, (target, *given))
            and dependent(child, x, given)
            and dependent(target, x, (child, *given))
        ]
        # A child of a shared child is tied to the spouse too, but only by way of the first.
        children = [
            child
            for child in children
            if all(dependent(child, x, (target, other)) for other in children if other != child)
        ] or children
        if children and x in selected:
            spouses[x] = [child for child in children if child in selected]
    return spouses
