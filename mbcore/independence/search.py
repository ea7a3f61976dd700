"""What is known so far about every variable's relation to one target."""

from __future__ import annotations

import math
from array import array
from bisect import insort
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from mbcore import progress
from mbcore.independence import walk
from mbcore.independence.outcomes import Query
from mbcore.independence.walk import (
    ALL_OPEN,
    ASKED,
    DEPENDENT,
    FIELDS,
    LEFT,
    MEMBER,
    NOTE,
    ONLY_LATER,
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


class Settled(Exception):
    """The variable that a search watches has been separated, so the rest cannot matter."""


class Search:
    """Holds Dep and Sep for every candidate, and asks one kernel call about all of them at once.

    A candidate is *open* until it is separated from the target or popped as a member. While it
    is open, it remembers its weakest decided test; once separated, its separator.
    """

    __slots__ = (
        "_best", "_ci", "_givens", "_last", "_log_p", "_sets", "_status", "_watch",
        "admitted", "target",
    )  # fmt: skip

    def __init__(
        self, ci: Tester, target: int, candidates: Iterable[int] | None, watch: int | None
    ) -> None:
        self._ci, self.target, self._watch = ci, target, watch
        self.admitted: dict[int, float] = {}
        """The ln p of each popped member's weakest test at that time."""
        p = ci.n_variables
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
    ) -> Sequence[int]:
        """Search for a set that separates each candidate from the target; return the separated.

        The sets are `given` + `forced` + each subset of `within`, by size and then in the order of
        `within`. `forced` counts toward the cap and `given` does not. A set that contains the
        candidate is skipped. By default the candidates are all the open ones.
        """
        room = self._ci.cap - len(forced)
        largest = room if largest is None else min(largest, room)
        self._last = query = (self.target, given, forced, within, smallest, largest)
        if self._watch is None:
            return self._ask(query, candidates, RANK_SEPARATED if within or forced else 0)
        in_doubt = candidates is None and self._status[self._watch] <= DEPENDENT
        if in_doubt and self._ask(query, (self._watch,), 0):
            raise Settled
        return self._ask(query, candidates, 0)

    def prune(
        self,
        members: Sequence[int],
        *,
        within: Sequence[int] | None = None,
        forced: Sequence[int] = (),
        given: Sequence[int] = (),
        smallest: int = 0,
        largest: int | None = None,
        as_admitted: bool = False,
    ) -> Iterator[tuple[int, bool]]:
        """Search for each member in turn given the others, removing the separated at once.

        Yields each member, and whether it was separated. The pool is `within`, by default the
        members. `as_admitted` says that each member has already survived every subset of those
        before it, which are then not tried again.
        """
        members = tuple(members)
        pool = members if within is None else tuple(within)
        status, room = self._status, self._ci.cap - len(forced)
        sizes = smallest, room if largest is None else min(largest, room)
        for x in members:
            status[x] = MEMBER
        # One batch shares its strata between all members. A removal spoils only the answers whose
        # separator contains the removed member.
        flags = RANK_SEPARATED | (ONLY_LATER if as_admitted else 0)
        query: tuple = (self.target, given, forced, pool, *sizes)
        if len(members) > as_admitted:
            self._ask(query, members, flags)
        removed: set[int] = set()
        for x in members:
            if status[x] == SEPARATED and not removed.isdisjoint(self.deciding_set(x)):
                status[x] = MEMBER
                self._ask(query, (x,), flags)
            self._last = query
            yield x, status[x] == SEPARATED
            if status[x] == SEPARATED:
                removed.add(x)
                query = (self.target, given, forced, [z for z in query[3] if z != x], *sizes)

    def single(self, target: int, x: int, given: Sequence[int]) -> int:
        """Forget everything, make one test, and return the status that it leaves `x` in."""
        self.target, self._status[x] = target, UNTESTED
        self._ask((target, given, (), (), 0, 0), (x,), RANK_SEPARATED)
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

    def _question(self, query: tuple, candidates: Sequence[int] | None, flags: int) -> array:
        target, given, forced, pool, smallest, largest = query
        kept, note = self._ci.kept, 0
        if given:
            note = len(self._givens)
            self._givens.append(tuple(given))
        if candidates is None:
            candidates, flags = (), flags | ALL_OPEN
        else:
            # Variables that were separated, or never candidates, are asked about afresh.
            for x in candidates:
                if self._status[x] > MEMBER:
                    self._status[x] = UNTESTED
        fixed = len(kept) + len(given)
        header = (target, fixed, len(forced), len(pool), smallest, largest, flags, note)
        return array("i", [*header, *kept, *given, *forced, *pool, *candidates])

    def _ask(self, query: tuple, candidates: Sequence[int] | None, flags: int) -> Sequence[int]:
        question = self._question(query, candidates, flags)
        space = self._ci.workspace()
        cursor, status = space.cursor, self._status
        cursor[PAUSED] = 0
        while True:
            best = space.walk(space.table, space.scratch, status, self._log_p, self._sets, question)
            if not cursor[PAUSED]:
                break
            progress.tick()
        if candidates is None:
            self._best = best
        return space.active[cursor[LEFT] : cursor[ASKED]]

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

    def _with(self, status: int) -> list[int]:
        return np.flatnonzero(np.frombuffer(self._status, np.uint8) == status).tolist()

    def dependent(self) -> list[int]:
        """List the open candidates that have a decided test, strongest first."""
        return self.ranked(self._with(DEPENDENT))

    def untested(self) -> list[int]:
        """List the open candidates whose every test was undecided."""
        return self._with(UNTESTED) if UNTESTED in self._status else []

    def separated(self) -> list[int]:
        return self._with(SEPARATED)

    def open(self) -> list[int]:
        """List the candidates that are neither separated nor members, in column order."""
        return np.flatnonzero(np.frombuffer(self._status, np.uint8) <= DEPENDENT).tolist()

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
