"""Searches that are run to answer one question, and that end as soon as its answer is certain.

Both take it that a discard is final, and that a variable which no subset separates is kept.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from mbcore.independence.search import Search
from mbcore.independence.walk import COUNTED, DEPENDENT, MEMBER, SEPARATED

if TYPE_CHECKING:
    from mbcore.independence.tester import Tester

_MANY = 32
"""With this many open candidates, the watched one is tested ahead of them."""
_FEWEST_TRUSTED = 8
_STRANGERS = 1 / 6
"""The share of a pool that may be unknown, if trying its subsets is to be much the shorter way."""


class Settled(Exception):
    """The question that a search was run for has its answer, so the rest cannot matter."""


class Recheck(Search):
    """Asks whether `watched` ends as a member. Once `Settled`, it does if it has no separator.

    `trusted` are variables of which no subset separates the two, as is known from elsewhere.
    """

    __slots__ = ("_bounds", "_trusted", "_watched")
    _RANKED = 0

    def __init__(self, ci: Tester, target: int, watched: int, trusted: Collection[int]) -> None:
        super().__init__(ci, target, None)
        self._watched = watched
        self._bounds: np.ndarray | None = None
        """Those of the marginal tests, while most of these are put off."""
        self._trusted = trusted if len(trusted) >= _FEWEST_TRUSTED else ()

    def _ask_open(self, query: tuple, also: Sequence[int], flags: int) -> Sequence[int]:
        if self._screened and (bounds := self._marginal_bounds(query)) is not None:
            # Most re-checks end with the first member, for which few need the exact test.
            few = self._ci.shortlists().contenders(bounds, self._status)
            self._best = self._walk(query, {*few, self._watched}, COUNTED)[0]
            self._bounds = bounds
            self._check()
            return ()
        if self._n_open >= _MANY and self._status[self._watched] <= DEPENDENT:
            self._walk(query, (self._watched,), flags)
            self._check()
        self._catch_up()
        separated = super()._ask_open(query, also, flags)
        self._check()
        if self._n_open < len(self._trusted) * (1 + 2 * _STRANGERS):
            self._look_ahead()
        return separated

    def _check(self) -> None:
        if self._status[self._watched] == SEPARATED:
            raise Settled

    def pop_strongest(self) -> int | None:
        if self._best < 0:
            self._catch_up()
        return super().pop_strongest()

    def _catch_up(self) -> None:
        """Make the marginal tests that were put off."""
        if self._bounds is not None:
            bounds, self._bounds = self._bounds, None
            self._ask_marginal(bounds)

    def _with(self, lowest: int, highest: int) -> list[int]:
        self._catch_up()
        return super()._with(lowest, highest)

    def _look_ahead(self) -> None:
        """End the search if nothing that is left could separate the watched variable."""
        pool = [x for x in self._in_play() if x != self._watched]
        strangers = [x for x in pool if x not in self._trusted]
        decided = self._status[self._watched] in (DEPENDENT, MEMBER)
        if decided and len(strangers) <= _STRANGERS * len(pool):
            known, self._trusted = [x for x in pool if x in self._trusted], ()
            trial = self._ci.search(self.target, ())
            for i, x in enumerate(strangers if self.cap else ()):
                if trial.separate([self._watched], within=known + strangers[:i], forced=[x]):
                    return
            raise Settled


class Lookout(Search):
    """Asks which members are `wanted`. Once `Settled`, they are in `found`.

    `wanted` may cost a test. So it is asked only when the search has grown costly, and of the
    candidates only until it accepts one that is still in play.
    """

    __slots__ = ("_hope", "_passed_over", "_untried", "found", "wanted")
    _RANKED = 0

    def __init__(self, ci: Tester, target: int, wanted: Callable[[int], bool]) -> None:
        super().__init__(ci, target, None)
        self.wanted: Any = cache(wanted)
        self.found: list[int] = []
        self._untried: Iterator[int] | None = None
        self._hope, self._passed_over = target, set[int]()

    def _ask_open(self, query: tuple, also: Sequence[int], flags: int) -> Sequence[int]:
        if not self._ci.outweighs_a_test(len(self.admitted)):
            return super()._ask_open(query, also, flags)
        if self._status[self._hope] > MEMBER:
            self._untried = self._untried or iter(self._in_play())
            hopes = (x for x in self._untried if self._status[x] <= MEMBER and self.wanted(x))
            self._hope = next(hopes, -1)
            if self._hope < 0:
                raise Settled
        # Whether the other members stay matters only if a wanted one might not.
        self._passed_over.update(x for x in also if not self.wanted(x))
        return super()._ask_open(query, [x for x in also if self.wanted(x)], flags)

    def _to_prune(self, members: Sequence[int]) -> list[int]:
        if self._passed_over and not any(map(self.wanted, self._suspects)):
            self.found = [x for x in members if self.wanted(x)]
            raise Settled
        self._suspects |= self._passed_over
        return super()._to_prune(members)
