"""The walk over conditioning sets, written once for every statistic.

A statistic is a `part` with the signature

    measure(table, target, given, xs, enough, statistic, df) -> nanoseconds, roughly

that tests each `xs[i]` against `target`, and writes a χ² value and its degrees of freedom, or 0
degrees if the test is undecided. A value whose ln p is below `enough[i]` may be replaced by any
other such value. `walker(measure)` compiles the walk around it.
"""

import math
from array import array
from collections.abc import Collection, Sequence
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from mbcore import progress
from mbcore.independence.chi2 import chi2_log_p, surely_enough
from mbcore.independence.gaps import Gaps, hides
from mbcore.independence.outcomes import Query
from mbcore.independence.statistic import Statistic
from mbcore.kernels import Kernel, direct, kernel, part

# What a search knows of each variable. The two open states come first.
UNTESTED, DEPENDENT, MEMBER, SEPARATED, OUTSIDE = range(5)
_IN_USE = 8

# A question is this header, then the given, forced and pool variables, then any candidates.
_TARGET, _N_GIVEN, _N_FORCED, _N_POOL, _SMALLEST, _LARGEST, _FLAGS, _NOTE, _HEADER = range(9)
ALL_OPEN, RANK_SEPARATED, STEP, COUNTED, _RESUME = 1, 2, 4, 8, 16

# A row of `sets` describes a variable's deciding test; its members follow these fields.
NOTE, SIZE, FIELDS = range(3)

# The cursor lets a walk pause and go on; the positions of the current subset follow these fields.
_LEFT, _ASKED, TESTS, _WORK, _SUBSET, _AT = range(6)
_PAUSED = -2

TIE = 1e-9
"""Values of ln p within this relative distance are tied."""
_PAUSE_AFTER = 30_000_000
State = tuple[bytearray, np.ndarray, np.ndarray]
"""What a search knows of each variable: its status, and the ln p and set of its deciding test."""


class Scratch(NamedTuple):
    """One thread's workspace."""

    cursor: Any
    active: Any
    """Survivors first, then the separated."""
    given: np.ndarray
    xs: np.ndarray
    enough: np.ndarray
    statistic: np.ndarray
    df: np.ndarray
    independent_below: np.ndarray
    """The largest statistic found independent so far, by degrees of freedom."""
    weight: np.ndarray
    budget: float
    """A test is undecided if (weight[x] − 1)(weight[y] − 1)·∏ weight[given] exceeds this."""
    log_alpha: float
    gaps: Gaps


class Workspace:
    """The walk of one statistic, with its table and scratch for one thread.

    A query is a `Query`, or a plain tuple like one. The `kept` variables join every set.
    """

    def __init__(
        self, statistic: Statistic, alpha: float, gaps: Gaps, kept: tuple[int, ...]
    ) -> None:
        p = len(statistic.weight) + 1
        given, xs, df = np.empty((3, p), np.int32)
        enough, values = np.empty((2, p))
        self.cursor, self.active = array("q", bytes(8 * (_AT + p))), array("i", bytes(4 * p))
        self.table, self._kept = statistic.table(), kept
        self.scratch = Scratch(
            *(self.cursor, self.active, given, xs, enough, values, df, np.full(256, -1.0)),
            *(statistic.weight, float(statistic.budget), math.log(alpha), gaps),
        )
        self.state: State = bytearray(p), np.empty(p), np.empty((p, FIELDS), np.int32)
        """That of single tests."""
        self._walk = direct(statistic.walk, self.table, self.scratch, self.state, array("i"))

    def answer(
        self, state: State, query: tuple, xs: Collection[int], flags: int, note: int = 0
    ) -> tuple[int, int, array]:
        """Search for `xs`, and perhaps all the open. `note` is recorded with each deciding set.

        Returns the strongest candidate left or −1, how many are left, and the separated.
        """
        question = self._question(query, xs, flags, note)
        while True:
            best, left, asked = self._walk(self.table, self.scratch, state, question)
            if best != _PAUSED:
                return best, left, self.active[left:asked]
            progress.tick()

    def single(self, target: int, x: int, given: Sequence[int]) -> int:
        """Make one test, and return the status that it leaves `x` in."""
        status = self.state[0]
        status[x] = UNTESTED
        self.answer(self.state, (target, given, (), (), 0, 0), (x,), RANK_SEPARATED)
        return status[x]

    def sets_tried(self, query: Query, x: int, limit: int) -> list[tuple[int, ...]]:
        """Repeat a search for `x` one subset at a time, passing over none for lack of rows."""
        question = self._question(query, (x,), STEP, 0)
        scratch, (status, log_p, _) = self.scratch._replace(budget=math.inf), self.state
        room = FIELDS + len(query.forced) + max(0, query.largest)
        state = status, log_p, np.empty((len(status), room), np.int32)
        fixed = len(self._kept) + len(query.given) + len(query.forced)
        status[x], best, tried = UNTESTED, _PAUSED, list[tuple[int, ...]]()
        while best == _PAUSED and len(tried) < limit:
            before = self.cursor[TESTS]
            best, _, _ = self._walk(self.table, scratch, state, question)
            if self.cursor[TESTS] > before:
                members = scratch.given[len(self._kept) : fixed + self.cursor[_SUBSET]]
                tried.append(tuple(members.tolist()))
        return tried

    def _question(self, query: tuple, xs: Collection[int], flags: int, note: int) -> array:
        target, given, forced, pool, smallest, largest = query
        if self._kept:
            given = (*self._kept, *given)
        header = target, len(given), len(forced), len(pool), smallest, largest, flags, note
        return array("i", [*header, *given, *forced, *pool, *xs])


def walker(measure: Kernel) -> Kernel:
    """Compile the walk around one statistic."""
    walk = FunctionType(_walk.__code__, {**globals(), "_measure": measure})
    walk.__qualname__ = f"walk{measure.__name__}"
    return kernel(walk)


_measure: Kernel


def _walk(table: Any, s: Scratch, state: State, question: Any) -> tuple[int, int, int]:
    """Test each candidate given one subset after another, until it is found independent.

    Subsets come by size, then in the order of the pool. Returns the strongest candidate left or
    −1, how many are left, and how many there were. A long walk returns `_PAUSED` as the
    strongest, and is simply called again.
    """
    status, log_p, sets = state
    cursor, active = s.cursor, s.active
    target, flags = question[_TARGET], question[_FLAGS]
    n_given, n_pool = question[_N_GIVEN], question[_N_POOL]
    fixed = n_given + question[_N_FORCED]
    pool = _HEADER + fixed
    started = flags & _RESUME != 0
    if not started:
        _begin(s, status, question, pool)
    left, size = cursor[_LEFT], cursor[_SUBSET]
    room, lightest = _room(s, question, pool, left)

    largest = min(question[_LARGEST], n_pool)
    while left and size <= largest:
        if cursor[_WORK] > _PAUSE_AFTER and started:
            cursor[_LEFT], cursor[_SUBSET], cursor[_WORK] = left, size, 0
            question[_FLAGS] = flags | _RESUME
            return _PAUSED, left, cursor[_ASKED]
        started = _advance(s, question, pool, size, started, room, lightest)
        if not started:
            size += 1
            continue

        for i in range(size):
            s.given[fixed + i] = question[pool + cursor[_AT + i]]
        given = s.given[: fixed + size]
        k = _gather(s, status, log_p, given, left)
        if k == 0:
            continue
        work = _measure(table, target, given, s.xs[:k], s.enough, s.statistic, s.df)  # noqa: F821
        if not flags & COUNTED:
            cursor[TESTS] += _affordable(s, target, given, k) if size else k
        cursor[_WORK] += _PAUSE_AFTER + 1 if flags & STEP else work + 1000
        if _judge(s, status, log_p, sets, k, given, question):
            left = _set_aside(active, status, left)

    cursor[_SUBSET] = size
    return _strongest(active, status, log_p, left), left, cursor[_ASKED]


@part
def _begin(s: Scratch, status: Any, question: Any, pool: int) -> None:
    k = 0
    if question[_FLAGS] & ALL_OPEN:
        for x in range(len(status)):
            s.active[k] = x
            k += status[x] <= DEPENDENT
    for i in range(pool + question[_N_POOL], len(question)):
        x = s.active[k] = question[i]
        if status[x] > MEMBER:  # One that was separated, or never a candidate, is asked afresh.
            status[x] = UNTESTED
        k += 1
    for i in range(pool - _HEADER):
        s.given[i] = question[_HEADER + i]
    s.cursor[_LEFT] = s.cursor[_ASKED] = k
    s.cursor[_SUBSET] = question[_SMALLEST]


@part
def _room(s: Scratch, question: Any, pool: int, left: int) -> tuple[float, float]:
    """Bound the weight of a subset that could decide any test, and that of one of its members."""
    room = lightest = math.inf
    for i in range(left):
        room = min(room, s.weight[np.uint32(s.active[i])])
    room = s.budget / ((room - 1) * (s.weight[question[_TARGET]] - 1.0))
    for i in range(_HEADER, pool):
        room /= s.weight[question[i]]
    for i in range(pool, pool + question[_N_POOL]):
        lightest = min(lightest, s.weight[question[i]])
    return room * (1 + TIE), lightest


@part
def _advance(
    s: Scratch, question: Any, pool: int, size: int, started: bool, room: float, lightest: float
) -> bool:
    """Move the cursor to the next subset of this size that is light enough to be decided."""
    if size == 0:
        return not started
    cursor, i = s.cursor, size - 1
    if not started:
        i, cursor[_AT] = 0, -1
    while i >= 0:
        cursor[_AT + i] += 1
        if cursor[_AT + i] > question[_N_POOL] - size + i:
            i -= 1
            continue
        weight = 1.0
        for j in range(size):
            weight *= s.weight[question[pool + cursor[_AT + j]]] if j <= i else lightest
        if weight > room:
            continue
        if i == size - 1:
            return True
        i += 1
        cursor[_AT + i] = cursor[_AT + i - 1]
    return False


@part
def _gather(s: Scratch, status: Any, log_p: np.ndarray, given: np.ndarray, left: int) -> int:
    """List the candidates to test given this set, each with the ln p that would be news."""
    for z in given:
        status[z] |= _IN_USE
    k = 0
    for i in range(left):
        x = np.uint32(s.active[i])
        if status[x] < _IN_USE:
            s.xs[k] = x
            s.enough[k] = s.log_alpha
            if status[x] != MEMBER:
                s.enough[k] = log_p[x] if status[x] == DEPENDENT else -math.inf
            k += 1
    for z in given:
        status[z] &= _IN_USE - 1
    return k


@part
def _affordable(s: Scratch, target: int, given: np.ndarray, k: int) -> int:
    """Count the tests within the budget. Whether the others were tried depends on the batch."""
    weight, count = s.weight[target] - 1.0, 0
    for z in given:
        weight *= s.weight[z]
    for i in range(k):
        count += int(weight * (s.weight[np.uint32(s.xs[i])] - 1) <= s.budget)
    return count


@part
def _judge(
    s: Scratch,
    status: Any,
    log_p: np.ndarray,
    sets: np.ndarray,
    k: int,
    given: np.ndarray,
    question: Any,
) -> bool:
    """Record each independence and each weakest dependence; say if any candidate was separated."""
    subset, note, flags = given[question[_N_GIVEN] :], question[_NOTE], question[_FLAGS]
    separated = False
    for i in range(k):
        x, statistic, df = np.uint32(s.xs[i]), s.statistic[i], np.uint32(s.df[i])
        if df == 0 or (s.enough[i] > -math.inf and statistic > surely_enough(df, s.enough[i])):
            continue
        tabled = df < len(s.independent_below)
        known = tabled and statistic <= s.independent_below[df]
        value = math.nan if known and not flags & RANK_SEPARATED else chi2_log_p(statistic, df)
        if known or value > s.log_alpha:
            if hides(s.gaps, s.xs[i], question[_TARGET], given):
                continue
            status[x], separated = SEPARATED, True
            if tabled:
                s.independent_below[df] = max(statistic, s.independent_below[df])
        elif status[x] != MEMBER and value > s.enough[i]:
            status[x] = DEPENDENT
        else:
            continue
        log_p[x], sets[x, NOTE], sets[x, SIZE] = value, note, len(subset)
        for j in range(len(subset)):
            sets[x, FIELDS + j] = subset[j]
    return separated


@part
def _set_aside(active: Any, status: Any, left: int) -> int:
    """Move the separated behind the survivors, which keep their order."""
    k = 0
    for i in range(left):
        x = active[i]
        active[i], active[k] = active[k], x
        k += status[x] != SEPARATED
    return k


@part
def _strongest(active: Any, status: Any, log_p: np.ndarray, left: int) -> int:
    least, best = 0.0, -1
    for i in range(left):
        if status[active[i]] == DEPENDENT:
            least = min(least, log_p[active[i]])
    for i in range(left):
        x = active[i]
        if status[x] == DEPENDENT and log_p[x] <= least * (1 - TIE) and not 0 <= best < x:
            best = x
    return best
