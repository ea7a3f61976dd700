"""Decides whether a variable between two that are not adjacent is their common effect.

If it is, the two are independent without it and dependent once it is known. If it passes the
dependence along, the reverse holds. So two tests are compared, which differ only in that variable.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from mbcore.direction.surroundings import Surroundings
from mbcore.independence.outcomes import CITest, Outcome
from mbcore.independence.tester import Tester
from mbcore.networks.fci import Path
from mbcore.prediction.folds import subsamples

LARGEST_P = 0.2
"""Both edges are real, so one test must find dependence. With no other variable given, it may be
this faint."""
LEAST_P = 0.05
"""Many sets are tried, so one with other variables in it must separate at least this clearly."""
LEAD, LEAD_IF_GIVEN = 0.5, 1.5
"""By how much the separator's ln p must lead that of every set which says the opposite. A collider
whose ends are independent only given others needs more: those may just stand in for it."""
MOST_UNDONE, DOUBT = 0.5, 3
"""Paths that merely cancel stop doing so when one more variable is known. So each variable beside
the ends is added to the separator, and the share that undoes it raises the lead that is needed."""
SHARE, HOLDS = 0.5, 0.75
"""The size of a subsample, and the share of them in which a comparison must come out the same."""


@dataclass
class Comparison:
    """Two tests of a path's ends: given a set that separates them, and with its middle switched."""

    path: Path
    separator: tuple[int, ...]
    separated: CITest
    joined: CITest
    repeats: list[bool] = field(default_factory=list)
    """For each subsample tried, whether it came out the same."""

    @property
    def collides(self) -> bool:
        return self.path[-2] not in self.separator

    def fails(self, count: int) -> bool:
        """Say whether it came out otherwise in too many of `count` subsamples."""
        return self.repeats.count(False) > (1 - HOLDS) * count

    @property
    def switched(self) -> tuple[int, ...]:
        return _switched(self.separator, self.path[-2])


def compare(around: Surroundings, path: Path) -> Comparison | None:
    """Judge the last but one variable of a path, or return None if the tests leave it open."""
    ci, (a, *_, middle, b) = around.ci, path
    tests = {given: ci.test(a, b, given) for given in _separators(around, path)}
    separating = [given for given, test in tests.items() if test.outcome is Outcome.INDEPENDENT]
    if not separating:
        return None
    best = max(separating, key=lambda given: (tests[given].log_p, -len(given)))
    other = _switched(best, middle)
    found = Comparison(path, best, tests[best], tests.get(other) or ci.test(a, b, other))
    faint = {*best} <= {middle} and found.joined.log_p <= math.log(LARGEST_P)
    if found.joined.outcome is not Outcome.DEPENDENT and not faint:
        return None
    if ci.encoding.test.reads_rows:
        opposed = [test for given, test in tests.items() if (middle in given) == found.collides]
        if not _is_clear(around, found, max(test.log_p for test in (found.joined, *opposed))):
            return None
    return found if len(path) == 3 or _edges_stand(ci, found) else None


def _is_clear(around: Surroundings, found: Comparison, opposed: float) -> bool:
    """Say whether a separation is too clear to be put down to chance or to paths that cancel."""
    (a, *_, middle, b), given = found.path, found.separator
    lead = found.separated.log_p - opposed
    needed = LEAD_IF_GIVEN if found.collides and given else LEAD
    if lead < needed or ({*given} - {middle} and found.separated.p < LEAST_P):
        return False
    beside = (around.adjacent[a] | around.adjacent[b]) - {middle, *given}
    undone = sum(around.ci.outcome(a, b, (*given, z)) is Outcome.DEPENDENT for z in beside)
    share = undone / (1 + len(beside))
    return share <= MOST_UNDONE and lead >= needed * (1 + DOUBT * share)


def _separators(around: Surroundings, path: Path) -> list[tuple[int, ...]]:
    """List sets that may separate the ends, both with the middle and without it."""
    (a, *_, middle, b), found = path, set()
    known = around.separators(a, b)
    for given in known:
        found |= {tuple(sorted(given)), _switched(given, middle)}
    for end, other in ((a, b), (b, a)):
        pool = sorted({*around.run(end).members}.union(*known) - {middle, other})
        search = around.ci.search(end, ())
        own = around.run(end).separator(other)
        for forced in ((), (middle,)) if own is None else [() if middle in own else (middle,)]:
            if search.separate([other], within=pool, forced=forced):
                found.add(tuple(sorted(search.deciding_set(other))))
    return sorted(found)


def _switched(given: Iterable[int], middle: int) -> tuple[int, ...]:
    return tuple(sorted({*given} ^ {middle}))


def _edges_stand(ci: Tester, found: Comparison) -> bool:
    """Check a discriminating path's edges against its separator (Colombo et al., 2012)."""
    *inner, last = found.path
    pairs = {*pairwise(found.path), *((x, last) for x in inner[1:])}
    pool = sorted({*found.separator})
    return not any(
        ci.search(a, ()).separate([b], within=[z for z in pool if z != a]) for a, b in pairs
    )


def repeat(around: Surroundings, comparisons: list[Comparison], count: int, seed: int) -> None:
    """Make the comparisons again on subsamples, until the rest could change no verdict."""
    ci, names = around.ci, around.ci.encoding.names
    needed = {around.target, *ci.kept}.union(*((*c.path, *c.separator) for c in comparisons))
    data = ci.encoding.data.only(names[x] for x in needed)
    test = ci.encoding.test
    choice = test.name if test.compiled else test.function
    for rows in subsamples(data, names[around.target], count, SHARE, seed):
        part = ci.refit(data.take(rows), test=choice, keep=[names[x] for x in ci.kept], merge=False)
        number = {x: part.encoding.variable(names[x]) for x in needed}
        for comparison in comparisons:
            comparison.repeats.append(_holds(part, comparison, number))
        if all(c.fails(count) or sum(c.repeats) >= HOLDS * count for c in comparisons):
            return


def _holds(ci: Tester, comparison: Comparison, number: dict[int, int | None]) -> bool:
    """Say whether the separation stands in a subsample, and still has the larger p-value."""
    a, b = number[comparison.path[0]], number[comparison.path[-1]]
    if a is None or b is None:  # It is constant here.
        return False
    separated, joined = (
        ci.test(a, b, [z for x in given if (z := number[x]) is not None])
        for given in (comparison.separator, comparison.switched)
    )
    return separated.outcome is Outcome.INDEPENDENT and separated.log_p > joined.log_p
