"""What is known so far about every variable's relation to one target, and how the walk is asked."""

from __future__ import annotations

import math
from array import array
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from mbcore import threads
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
    OUTSIDE,
    PAUSED,
    RANK_SEPARATED,
    SEPARATED,
    SIZE,
    UNTESTED,
)

if TYPE_CHECKING:
    from mbcore.independence.tester import Tester

_FEWEST_IN_A_PART = 3


class Findings:
    """Each variable's status, with the ln p and the conditioning set of its deciding test.

    The walk writes them. A query is a `Query`, or a plain tuple like one.
    """

    __slots__ = ("_ci", "_givens", "_log_p", "_n_open", "_sets", "_status", "target")

    def __init__(self, ci: Tester, target: int, candidates: Iterable[int] | None) -> None:
        self._ci, self.target = ci.weakly, target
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

    def _with(self, lowest: int, highest: int) -> list[int]:
        status = np.frombuffer(self._status, np.uint8)
        return np.flatnonzero((lowest <= status) & (status <= highest)).tolist()

    def _in_play(self) -> list[int]:
        return self._with(UNTESTED, MEMBER)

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

    def snapshot(self, variables: Sequence[int]) -> DecidingSets:
        """Copy the deciding sets of some variables, for a trace."""
        index = np.asarray(variables, dtype=np.intp)
        return DecidingSets(index, self._sets[index], self._givens)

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

    def _question(self, query: tuple, xs: Collection[int], flags: int) -> array:
        target, given, forced, pool, smallest, largest = query
        note = 0
        if given:
            note = len(self._givens)
            self._givens.append(tuple(given))
        if kept := self._ci.kept:
            given = (*kept, *given)
        header = target, len(given), len(forced), len(pool), smallest, largest, flags, note
        return array("i", [*header, *given, *forced, *pool, *xs])

    def _walk(self, query: tuple, xs: Collection[int], flags: int) -> tuple[int, array]:
        """Search for `xs`, and perhaps all the open. Return the strongest, and the separated."""
        ci = self._ci
        long = len(query[3]) >= ci.shortest_shared_pool and ci.worth_sharing(
            len(query[3]), query[5], len(xs) + (self._n_open if flags & ALL_OPEN else 0)
        )
        if long and threads.available() > 1:
            return self._walk_in_parts(query, xs, flags)
        space = ci.workspace()
        best = space.answer(self._status, self._log_p, self._sets, self._question(query, xs, flags))
        separated = space.active[space.cursor[LEFT] : space.cursor[ASKED]]
        if flags & ALL_OPEN:
            self._n_open = space.cursor[LEFT] - len(xs)
        return best, array("i", sorted(separated)) if long else separated

    def _walk_in_parts(self, query: tuple, xs: Collection[int], flags: int) -> tuple[int, array]:
        """Deal the candidates out to threads. Each one's search is its own, so nothing changes."""
        asked = sorted([*xs, *self.open()] if flags & ALL_OPEN else xs)
        n_parts = max(1, min(threads.available(), len(asked) // _FEWEST_IN_A_PART))
        parts = [asked[i::n_parts] for i in range(n_parts)]
        questions = [self._question(query, part, flags & ~ALL_OPEN) for part in parts]

        def ask(i: int) -> None:
            status = self._status[:]  # The walk marks the variables that it conditions on.
            self._ci.workspace().answer(status, self._log_p, self._sets, questions[i])
            for x in parts[i]:
                self._status[x] = status[x]

        threads.together(ask, range(n_parts))
        separated = array("i", [x for x in asked if self._status[x] == SEPARATED])
        if not flags & ALL_OPEN:
            return -1, separated
        best, _ = self._walk((self.target, (), (), (), 0, -1), (), ALL_OPEN)  # It tries no set.
        self._n_open = len(asked) - len(separated) - len(xs)
        return best, separated


class DecidingSets:
    """The conditioning set of each variable's deciding test, at one moment of a search."""

    def __init__(self, variables: np.ndarray, rows: np.ndarray, givens: list[tuple[int, ...]]):
        self._variables, self._rows, self._givens = variables, rows, givens

    def __getitem__(self, x: int) -> tuple[int, ...]:
        return _members(self._rows[np.flatnonzero(self._variables == x)[0]].tolist(), self._givens)


def _members(row: list[int], givens: list[tuple[int, ...]]) -> tuple[int, ...]:
    return givens[row[NOTE]] + tuple(row[FIELDS : FIELDS + row[SIZE]])
