"""What is known so far about every variable's relation to one target, and how the walk is asked."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from mbcore import threads
from mbcore.independence.walk import (
    ALL_OPEN,
    DEPENDENT,
    FIELDS,
    MEMBER,
    NOTE,
    OUTSIDE,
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

    __slots__ = ("_ci", "_givens", "_log_p", "_n_open", "_sets", "_state", "_status", "target")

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
        self._state = self._status, self._log_p, self._sets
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
        separated = self._status[x] == SEPARATED
        return _members(self._sets[x].tolist(), self._givens) if separated else None

    def snapshot(self, variables: Sequence[int]) -> DecidingSets:
        """Copy the deciding sets of some variables, for a trace."""
        index = np.asarray(variables, dtype=np.intp)
        return DecidingSets(index, self._sets[index], self._givens)

    def _walk(self, query: tuple, xs: Collection[int], flags: int) -> tuple[int, int, array]:
        """Answer as `Workspace.answer` does, on all threads if the search is long."""
        ci, note = self._ci, 0
        if query[1]:
            note = len(self._givens)
            self._givens.append(tuple(query[1]))
        if len(query[3]) >= ci.shortest_shared_pool and ci.worth_sharing(
            len(query[3]), query[5], len(xs) + (self._n_open if flags & ALL_OPEN else 0)
        ):
            return self._walk_in_parts(query, xs, flags, note)
        return ci.workspace().answer(self._state, query, xs, flags, note)

    def _walk_in_parts(
        self, query: tuple, xs: Collection[int], flags: int, note: int
    ) -> tuple[int, int, array]:
        """Deal the candidates out to threads. Each one's search is its own, so nothing changes."""
        asked = sorted([*xs, *self.open()] if flags & ALL_OPEN else xs)
        n_parts = max(1, min(threads.available(), len(asked) // _FEWEST_IN_A_PART))

        def ask(part: list[int]) -> None:
            status = self._status[:]  # The walk marks the variables that it conditions on.
            state = status, self._log_p, self._sets
            self._ci.workspace().answer(state, query, part, flags & ~ALL_OPEN, note)
            for x in part:
                self._status[x] = status[x]

        threads.together(ask, [asked[i::n_parts] for i in range(n_parts)])
        separated = array("i", [x for x in asked if self._status[x] == SEPARATED])
        no_set = self.target, (), (), (), 0, -1
        best = self._walk(no_set, (), ALL_OPEN)[0] if flags & ALL_OPEN else -1
        return best, len(asked) - len(separated), separated


class DecidingSets:
    """The conditioning set of each variable's deciding test, at one moment of a search."""

    def __init__(self, variables: np.ndarray, rows: np.ndarray, givens: list[tuple[int, ...]]):
        self._variables, self._rows, self._givens = variables, rows, givens

    def __getitem__(self, x: int) -> tuple[int, ...]:
        return _members(self._rows[np.flatnonzero(self._variables == x)[0]].tolist(), self._givens)


def _members(row: list[int], givens: list[tuple[int, ...]]) -> tuple[int, ...]:
    return givens[row[NOTE]] + tuple(row[FIELDS : FIELDS + row[SIZE]])
