"""The searches over conditioning sets from which methods are built."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from mbcore.independence.findings import Findings
from mbcore.independence.outcomes import Query
from mbcore.independence.walk import (
    ALL_OPEN,
    COUNTED,
    DEPENDENT,
    MEMBER,
    RANK_SEPARATED,
    SEPARATED,
)

if TYPE_CHECKING:
    from mbcore.independence.tester import Tester

_tied = math.isclose
"""Its tolerance is the walk's `TIE`."""


def rank(variables: Collection[int], value_of: Callable[[int], float]) -> list[int]:
    """Order variables by a value, least first. Near-equal values go by variable."""
    if len(variables) < 2:
        return [*variables]
    ranked = sorted(variables, key=value_of)
    ordered = [*map(value_of, ranked)]
    if any(map(_tied, ordered, ordered[1:])):
        start = 0
        for end, value in enumerate([*ordered, math.nan]):  # Nothing ties with NaN.
            if not _tied(value, ordered[start]):
                ranked[start:end], start = sorted(ranked[start:end]), end
    return ranked


class Search(Findings):
    """Holds Dep and Sep for every candidate, and asks one kernel call about all of them at once.

    A candidate is *open* until it is separated from the target or popped as a member. While it
    is open, it remembers its weakest decided test; once separated, its separator.
    """

    __slots__ = ("_best", "_last", "_screened", "_suspects", "admitted")
    _RANKED = RANK_SEPARATED
    """Whether a doubtful discard's ln p is computed at once, rather than when it is asked for."""

    def __init__(self, ci: Tester, target: int, candidates: Iterable[int] | None) -> None:
        Findings.__init__(self, ci, target, candidates)
        self.admitted: dict[int, float] = {}
        """The ln p of each popped member's weakest test at that time."""
        self._best = -1
        self._screened = ci.screens and candidates is None
        self._suspects: set[int] = set()
        """The members that a subset of the others may separate."""

    @property
    def cap(self) -> int:
        """The most variables that a subset may hold."""
        return self._ci.cap

    def separate(
        self,
        candidates: Sequence[int] | None = None,
        *,
        within: Sequence[int] = (),
        forced: Sequence[int] = (),
        given: Sequence[int] = (),
        smallest: int = 0,
        largest: int | None = None,
        also: Sequence[int] = (),
    ) -> Sequence[int]:
        """Search for a set that separates each candidate from the target; return the separated.

        The sets are `given` + `forced` + each subset of `within`, by size and then in the order of
        `within`. `forced` counts toward the cap and `given` does not. A set that contains the
        candidate is skipped. By default the candidates are all the open ones.

        The members in `also` are tried in the same pass, which costs far less than a pass of their
        own. They stay members, but `prune` can pass over those that no set has separated.
        """
        room = self._ci.cap - len(forced)
        largest = room if largest is None else min(largest, room)
        self._last = query = (self.target, given, forced, within, smallest, largest)
        flags = self._RANKED if within or forced else 0
        if candidates is None:
            return self._ask_open(query, also, flags)
        return self._walk(query, candidates, flags)[2]

    def prune(
        self,
        members: Sequence[int],
        *,
        within: Sequence[int] | None = None,
        forced: Sequence[int] = (),
        given: Sequence[int] = (),
        smallest: int = 0,
        largest: int | None = None,
        tried: bool = False,
    ) -> Iterator[tuple[int, bool]]:
        """Search for each member in turn given the others, removing the separated at once.

        Yields each member, and whether it was separated. The pool is `within`, by default the
        members. `tried` says that every subset has been tried on each member, as a candidate or
        through `also`, so that only those which one of them separated need their search.
        """
        members = tuple(members)
        pool = members if within is None else tuple(within)
        status, room = self._status, self._ci.cap - len(forced)
        sizes = smallest, room if largest is None else min(largest, room)
        for x in members:
            status[x] = MEMBER
        # One batch shares its strata between all members. A removal spoils only the answers whose
        # separator contains the removed member.
        query: tuple = (self.target, given, forced, pool, *sizes)
        if asked := self._to_prune(members) if tried else members:
            self._walk(query, asked, RANK_SEPARATED)
        removed: set[int] = set()
        for x in members:
            if status[x] == SEPARATED and not removed.isdisjoint(self.deciding_set(x)):
                status[x] = MEMBER
                self._walk(query, (x,), RANK_SEPARATED)
            self._last = query
            yield x, status[x] == SEPARATED
            if status[x] == SEPARATED:
                removed.add(x)
                query = (self.target, given, forced, [z for z in query[3] if z != x], *sizes)

    def _to_prune(self, members: Sequence[int]) -> list[int]:
        return [x for x in members if x in self._suspects] if self._suspects else []

    def _ask_open(self, query: tuple, also: Sequence[int], flags: int) -> Sequence[int]:
        """Search for all the open candidates, and note the strongest that is left."""
        if self._screened and (bounds := self._marginal_bounds(query)) is not None:
            return self._ask_marginal(bounds)
        if self._suspects:
            also = [x for x in also if x not in self._suspects]
        self._best, left, separated = self._walk(query, also, flags | ALL_OPEN)
        self._n_open = left - len(also)
        for x in also if separated else ():
            if self._status[x] == SEPARATED:
                self._status[x] = MEMBER
                self._suspects.add(x)
                separated.remove(x)
        return separated

    def _marginal_bounds(self, query: tuple) -> np.ndarray | None:
        """Return the statistic's bounds, if the search begins with its marginal tests."""
        self._screened = False
        return None if any(query[1:5]) else self._ci.bounds(self.target)

    def _ask_marginal(self, bounds: np.ndarray) -> Sequence[int]:
        sure = self._ci.shortlists().discard(bounds, self.target, self._state)
        marginal = self.target, (), (), (), 0, 0
        self._best, self._n_open, separated = self._walk(marginal, (), ALL_OPEN | COUNTED)
        return sure + separated

    def pop_strongest(self) -> int | None:
        """Make a member of the strongest candidate that the latest search of all open ones left."""
        best, self._best = self._best, -1
        if best < 0:
            return None
        self._status[best] = MEMBER
        self.admitted[best] = self._log_p.item(best)
        return best

    def close(self, variables: Iterable[int]) -> None:
        """Make members of these variables, so that they are no longer open."""
        for x in variables:
            self._status[x] = MEMBER

    def dependent(self) -> list[int]:
        """List the open candidates that have a decided test, strongest first."""
        return self.ranked(self._with(DEPENDENT, DEPENDENT))

    def ranked(self, variables: Collection[int]) -> list[int]:
        """Order variables by their deciding tests, strongest dependence first."""
        stored = self._log_p.item
        put_off = math.isnan(sum(map(stored, variables)))
        return rank(variables, cache(self.log_p) if put_off else stored)

    def latest(self) -> Query:
        """Describe the latest search, for a trace."""
        target, given, forced, pool, smallest, largest = self._last
        return Query(target, tuple(given), tuple(forced), tuple(pool), smallest, largest)
