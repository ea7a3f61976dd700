"""What is known so far about every variable's relation to one target."""

from __future__ import annotations

import math
from array import array
from bisect import insort
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from mbcore import threads
from mbcore.independence import walk
from mbcore.independence.outcomes import Query
from mbcore.independence.walk import (
    ALL_OPEN,
    COUNTED,
    DEPENDENT,
    FIELDS,
    LEFT,
    MEMBER,
    NOTE,
    OUTSIDE,
    PAUSED,
    RANK_SEPARATED,
    SEPARATED,
    SIZE,
    TIE,
    UNTESTED,
)

if TYPE_CHECKING:
    from mbcore.independence.tester import Tester


_FEWEST_IN_A_PART = 3


def rank(strengths: Iterable[tuple[float, int]]) -> list[int]:
    """Order (value, variable) pairs by value; near-equal values go by variable."""
    ranked: list[int] = []
    tied_from, limit = 0, -math.inf
    for value, x in sorted(strengths):
        if value > limit:
            tied_from, limit = len(ranked), value + abs(value) * TIE
            ranked.append(x)
        else:
            insort(ranked, x, lo=tied_from)
    return ranked


class Search:
    """Holds Dep and Sep for every candidate, and asks one kernel call about all of them at once.

    A candidate is *open* until it is separated from the target or popped as a member. While it
    is open, it remembers its weakest decided test; once separated, its separator.
    """

    __slots__ = (
        "_best", "_ci", "_givens", "_last", "_log_p", "_n_open", "_screened", "_sets", "_status",
        "_suspects", "admitted", "target",
    )  # fmt: skip
    _RANKED = RANK_SEPARATED
    """Whether a doubtful discard's ln p is computed at once, rather than when it is asked for."""

    def __init__(self, ci: Tester, target: int, candidates: Iterable[int] | None) -> None:
        self._ci, self.target = ci.weakly, target
        self.admitted: dict[int, float] = {}
        """The ln p of each popped member's weakest test at that time."""
        p = self._n_open = ci.n_variables
        if candidates is None:
            self._status = ci.everyone[:]
        else:
            self._status = bytearray([OUTSIDE]) * p
            for x in candidates:
                self._status[x] = ci.everyone[x]
        self._status[target] = OUTSIDE
        self._log_p = np.empty(p)
        self._sets = np.empty((p, FIELDS + ci.cap), np.int32)
        self._givens: list[tuple[int, ...]] = [()]
        self._best = -1
        self._screened = ci.screens and candidates is None
        self._suspects: set[int] = set()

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
        return self._walk(query, candidates, flags)[1]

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
        if asked := [x for x in members if x in self._suspects] if tried else members:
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

    def single(self, target: int, x: int, given: Sequence[int]) -> int:
        """Forget everything, make one test, and return the status that it leaves `x` in."""
        self.target, self._status[x] = target, UNTESTED
        self._walk((target, given, (), (), 0, 0), (x,), RANK_SEPARATED)
        del self._givens[1:]
        return self._status[x]

    def sets_tried(self, query: Query, x: int, limit: int) -> list[tuple[int, ...]]:
        """Repeat a search for `x` one subset at a time, passing over none for lack of rows."""
        question = self._question(query, (x,), walk.STEP)
        space = self._ci.workspace()
        scratch = space.scratch._replace(budget=math.inf)
        cursor, fixed = scratch.cursor, len(self._ci.kept) + len(query.given) + len(query.forced)
        cursor[PAUSED], tried = 0, list[tuple[int, ...]]()
        while len(tried) < limit:
            before = cursor[walk.TESTS]
            space.walk(space.table, scratch, self._status, self._log_p, self._sets, question)
            if cursor[walk.TESTS] > before:
                members = scratch.given[len(self._ci.kept) : fixed + cursor[walk.SUBSET]]
                tried.append(tuple(members.tolist()))
            if not cursor[PAUSED]:
                break
        return tried

    def _question(self, query: tuple, candidates: Collection[int], flags: int) -> array:
        target, given, forced, pool, smallest, largest = query
        kept, note = self._ci.kept, 0
        if given:
            note = len(self._givens)
            self._givens.append(tuple(given))
        # Variables that were separated, or never candidates, are asked about afresh.
        for x in candidates:
            if self._status[x] > MEMBER:
                self._status[x] = UNTESTED
        fixed = len(kept) + len(given)
        header = (target, fixed, len(forced), len(pool), smallest, largest, flags, note)
        return array("i", [*header, *kept, *given, *forced, *pool, *candidates])

    def _ask_open(self, query: tuple, also: Sequence[int], flags: int) -> Sequence[int]:
        """Search for all the open candidates, and note the strongest that is left."""
        if self._screened and (bounds := self._marginal_bounds(query)) is not None:
            return self._ask_marginal(bounds)
        if self._suspects:
            also = [x for x in also if x not in self._suspects]
        self._best, separated = self._walk(query, also, flags | ALL_OPEN)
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
        state = self._status, self._log_p, self._sets
        sure = self._ci.shortlists().discard(bounds, self.target, *state)
        self._best, separated = self._walk((self.target, (), (), (), 0, 0), (), ALL_OPEN | COUNTED)
        return sure + separated

    def _walk(self, query: tuple, xs: Collection[int], flags: int) -> tuple[int, array]:
        """Search for `xs`, and perhaps all the open. Return the strongest, and the separated."""
        ci = self._ci
        n_asked = len(xs) + (self._n_open if flags & ALL_OPEN else 0)
        if query[3] and ci.worth_sharing(query[3], query[5], n_asked):
            return self._walk_in_parts(query, xs, flags)
        space, question = ci.workspace(), self._question(query, xs, flags)
        answer = space.answer(self._status, self._log_p, self._sets, question)
        if flags & ALL_OPEN:
            self._n_open = space.cursor[LEFT] - len(xs)
        return answer

    def _walk_in_parts(self, query: tuple, xs: Collection[int], flags: int) -> tuple[int, array]:
        """Deal the candidates out to threads. Each one's search is its own, so nothing changes."""
        asked = sorted([*xs, *self.open()] if flags & ALL_OPEN else xs)
        n_parts = max(1, min(threads.available(), len(asked) // _FEWEST_IN_A_PART))
        parts = [asked[i::n_parts] for i in range(n_parts)]

        def ask(job: tuple[list[int], array]) -> None:
            status = self._status[:]  # The walk marks the variables that it conditions on.
            self._ci.workspace().answer(status, self._log_p, self._sets, job[1])
            for x in job[0]:
                self._status[x] = status[x]

        threads.together(
            ask, [(part, self._question(query, part, flags & ~ALL_OPEN)) for part in parts]
        )
        separated = array("i", [x for x in asked if self._status[x] == SEPARATED])
        return self._walk((self.target, (), (), (), 0, -1), (), ALL_OPEN)[0], separated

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

    def _with(self, lowest: int, highest: int) -> list[int]:
        status = np.frombuffer(self._status, np.uint8)
        return np.flatnonzero((lowest <= status) & (status <= highest)).tolist()

    def _in_play(self) -> list[int]:
        return self._with(UNTESTED, MEMBER)

    def dependent(self) -> list[int]:
        """List the open candidates that have a decided test, strongest first."""
        return self.ranked(self._with(DEPENDENT, DEPENDENT))

    def untested(self) -> list[int]:
        """List the open candidates whose every test was undecided."""
        return self._with(UNTESTED, UNTESTED) if UNTESTED in self._status else []

    def separated(self) -> list[int]:
        return self._with(SEPARATED, SEPARATED)

    def open(self) -> list[int]:
        """List the candidates that are neither separated nor members, in column order."""
        return self._with(UNTESTED, DEPENDENT)

    def by_separator(self, without: Iterable[int]) -> dict[tuple[int, ...], list[int]]:
        """Group the other candidates by separator. Having none counts as the empty set."""
        status = np.frombuffer(self._status, np.uint8).copy()
        status[list(without)] = OUTSIDE
        grouped = (status == SEPARATED) & self._sets[:, [NOTE, SIZE]].any(axis=1)
        groups = {tuple[int, ...](): np.flatnonzero((status != OUTSIDE) & ~grouped).tolist()}
        for x in np.flatnonzero(grouped).tolist():
            groups.setdefault(tuple(sorted(self.deciding_set(x))), []).append(x)
        return groups

    def is_dependent(self, x: int) -> bool:
        """Say whether `x` is open, and has a decided test."""
        return self._status[x] == DEPENDENT

    def ranked(self, variables: Iterable[int]) -> list[int]:
        """Order variables by their deciding tests, strongest dependence first."""
        return rank([(self.log_p(x), x) for x in variables])

    def log_p(self, x: int) -> float:
        """Return ln p of the test that separated `x`, or else of its weakest test while open."""
        value = self._log_p.item(x)
        return (
            value if value == value else self._ci.test(self.target, x, self.deciding_set(x)).log_p
        )

    def deciding_set(self, x: int) -> tuple[int, ...]:
        """Return the conditioning set of the test that `log_p` describes."""
        return _members(self._sets[x].tolist(), self._givens)

    def separator(self, x: int) -> tuple[int, ...] | None:
        """Return the set that separated `x`. An empty set is not the same as none."""
        return self.deciding_set(x) if self._status[x] == SEPARATED else None

    def latest(self) -> Query:
        """Describe the latest search, for a trace."""
        target, given, forced, pool, smallest, largest = self._last
        return Query(target, tuple(given), tuple(forced), tuple(pool), smallest, largest)

    def snapshot(self, variables: Sequence[int]) -> DecidingSets:
        """Copy the deciding sets of some variables, for a trace."""
        index = np.asarray(variables, dtype=np.intp)
        return DecidingSets(index, self._sets[index], self._givens)


class DecidingSets:
    """The conditioning set of each variable's deciding test, at one moment of a search."""

    def __init__(self, variables: np.ndarray, rows: np.ndarray, givens: list[tuple[int, ...]]):
        self._variables, self._rows, self._givens = variables, rows, givens

    def __getitem__(self, x: int) -> tuple[int, ...]:
        return _members(self._rows[np.flatnonzero(self._variables == x)[0]].tolist(), self._givens)


def _members(row: list[int], givens: list[tuple[int, ...]]) -> tuple[int, ...]:
    given, size = givens[row[NOTE]], row[SIZE]
    return (*given, *row[FIELDS : FIELDS + size]) if size else given
