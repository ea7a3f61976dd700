"""The one door through which methods ask about independence."""

from __future__ import annotations

import math
import threading
import weakref
from collections.abc import Callable, Iterable, Sequence
from types import FunctionType
from typing import TYPE_CHECKING, Any

import numpy as np

from mbcore.independence import walk
from mbcore.independence.gaps import find_gaps
from mbcore.independence.memo import Memo
from mbcore.independence.outcomes import CITest, Outcome, Query
from mbcore.independence.search import Search
from mbcore.independence.shortlists import Shortlists
from mbcore.independence.statistic import Statistic

if TYPE_CHECKING:
    from mbcore.independence.encoding import Encoding

_OUTCOMES = {
    walk.DEPENDENT: Outcome.DEPENDENT,
    walk.SEPARATED: Outcome.INDEPENDENT,
    walk.UNTESTED: Outcome.UNDECIDED,
}
_LARGEST_SET = 32
"""Stands in for no cap: a search over larger subsets could never finish."""
_CALL_TIME, _SHARING_TIME = 3_000, 800_000
"""Rough nanoseconds, like the time of a test. They choose between ways to the same result."""


class Tester:
    """Answers searches and single tests on one table, counts them, and remembers finished runs.

    Variables are numbers, as in `encoding.names`. Threads may share a tester.
    """

    __test__ = False  # Tells pytest that this is no test class.
    refit: Callable[..., Tester]
    """Makes a tester with the same settings on other rows. A `Problem` supplies it."""

    def __init__(
        self,
        encoding: Encoding,
        statistic: Statistic,
        alpha: float = 0.01,
        max_conditioning: int | None = 3,
        kept: Sequence[int] = (),
    ) -> None:
        self.encoding, self.statistic, self.alpha = encoding, statistic, alpha
        self.n_variables = len(statistic.weight)
        self.cap = _LARGEST_SET if max_conditioning is None else min(_LARGEST_SET, max_conditioning)
        self.kept = tuple(kept)
        """Variables that join every conditioning set, outside the cap, and are no candidates."""
        self.everyone = bytearray([walk.UNTESTED]) * self.n_variables
        for x in kept:
            self.everyone[x] = walk.OUTSIDE
        self.memo = Memo()
        self.all_targets = False
        """Whether every variable's run will be needed, so that none is worth cutting short."""
        self.threaded = not isinstance(statistic.walk, FunctionType)
        """Whether threads help, which they do not where the walk is plain Python."""
        self.screens = statistic.bounds is not None and not kept
        """Whether there are `bounds`."""
        self.slow = False
        """Whether any search has been long, as the next ones then probably are."""
        self.weakly = weakref.proxy(self)
        """For searches. The memo holds them, so a strong link would keep a large table alive."""
        self._test_time = 50 + encoding.data.n_rows / 30
        self.shortest_shared_pool = 1 if self._test_time > _CALL_TIME / 4 else 6
        self._local = threading.local()
        self._cursors: list[Any] = []

    def __reduce__(self) -> tuple:
        return self.refit, (self.encoding.data,)

    def features(self, target: int) -> list[int]:
        """List the variables that a method may select."""
        return [x for x in range(self.n_variables) if x != target and x not in self.kept]

    @property
    def n_tests(self) -> int:
        """The number of tests made so far."""
        total = 0
        for cursor in self._cursors:
            total += cursor[walk.TESTS]
        return total

    def search(self, target: int, candidates: Iterable[int] | None = None) -> Search:
        """Begin a search, by default among all features."""
        return Search(self, target, candidates)

    def worth_sharing(self, pool_size: int, largest: int, n_candidates: int) -> bool:
        """Say whether a search is long enough to deal out to threads."""
        sets = math.comb(pool_size + 1, max(0, min(largest, pool_size // 2 + 1)))
        long = self.threaded and sets * n_candidates * self._test_time > _SHARING_TIME
        self.slow |= long
        return long

    def outweighs_a_test(self, n_members: int) -> bool:
        """Say whether a candidate's round among so many members costs more than a lone test."""
        return n_members * (n_members + 1) // 2 * self._test_time > _CALL_TIME + 4 * self._test_time

    def outcome(self, target: int, x: int, given: Sequence[int] = ()) -> Outcome:
        """Decide one test on a prescribed set, to which the cap does not apply."""
        return _OUTCOMES[self.workspace().single(target, x, given)]

    def test(self, target: int, x: int, given: Sequence[int] = ()) -> CITest:
        """Make one test and report its figures, which are NaN if it is undecided."""
        outcome = self.outcome(target, x, given)
        if outcome is Outcome.UNDECIDED:
            return CITest(math.nan, 0, math.nan, outcome)
        space = self.workspace()
        scratch, log_p = space.scratch, space.state[1].item(x)
        return CITest(scratch.statistic.item(0), scratch.df.item(0), log_p, outcome)

    def statistics(self, target: int, xs: Sequence[int]) -> np.ndarray:
        """Return the marginal statistic of each x against the target, or 0 if it is undecided."""
        scratch = self.workspace().scratch
        scratch.df[: len(xs)] = 0
        self.search(target, ()).separate(xs)
        return np.where(scratch.df[: len(xs)] > 0, scratch.statistic[: len(xs)], 0.0)

    def tests(self, query: Query, x: int, limit: int = 200) -> list[tuple[tuple[int, ...], CITest]]:
        """Recompute the first single tests of a search for `x`, each with its conditioning set."""
        tried = self.workspace().sets_tried(query, x, limit)
        return [(given, self.test(query.target, x, given)) for given in tried]

    def bounds(self, target: int) -> np.ndarray | None:
        """Bound every marginal test of a target, if the statistic can, and count them as made."""
        assert self.statistic.bounds
        if (found := self.statistic.bounds(target)) is not None:
            self.workspace().cursor[walk.TESTS] += self.n_variables - 1
        return found

    def shortlists(self) -> Shortlists:
        """Return this thread's means of reading `bounds`."""
        try:
            return self._local.shortlists
        except AttributeError:
            found = self._local.shortlists = Shortlists(self.workspace())
            return found

    def workspace(self) -> walk.Workspace:
        """Return this thread's room for the walk."""
        try:
            return self._local.workspace
        except AttributeError:
            gaps = find_gaps(self.encoding.columns)
            space = self._local.workspace = walk.Workspace(
                self.statistic, self.alpha, gaps, self.kept
            )
            self._cursors.append(space.cursor)
            return space
