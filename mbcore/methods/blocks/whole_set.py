"""Growing and shrinking a blanket with tests that condition on all of it at once."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from mbcore import progress
from mbcore.independence.outcomes import Outcome
from mbcore.independence.search import Search
from mbcore.independence.tester import Tester
from mbcore.methods.blocks.neighbours import Neighbours
from mbcore.methods.selection import Selection
from mbcore.trace import Kind, Place, Trace
from mbcore.words import listed

_MOST_REMOVALS = 10
"""Errors in the tests can move a variable in and out for ever. The oracle makes none."""


class WholeSet:
    """M, the blanket so far. It stores no separators."""

    def __init__(self, ci: Tester, target: int, trace: Trace) -> None:
        self.ci, self.target, self.trace = ci, target, trace
        self.members: list[int] = []
        self._removals: Counter[int] = Counter()
        self._stalled: Sequence[int] = ()

    def test(self, candidates: Iterable[int] | None = None, barred: Iterable[int] = ()) -> Search:
        """Test the variables outside M, or some of them, given M."""
        progress.tick()
        search = self.ci.search(self.target, candidates)
        search.close([*self.members, *barred])
        search.separate(given=tuple(self.members))
        return search

    def add(self, x: int, search: Search) -> None:
        """Admit a variable that `search` found dependent."""
        self.members.append(x)
        self.trace.searched(Kind.ADMIT, "grow.admit", search, (x,), Place.MEMBER)

    def drop_rest(self, search: Search, line: str = "grow.stop") -> None:
        """Give up on what `search` did not find dependent."""
        self._stalled = search.untested()
        if self.trace.on:
            self.trace.searched(Kind.DISCARD, line, search, search.separated(), Place.DISCARDED)
            self.trace.searched(Kind.UNTESTABLE, line, search, self._stalled, Place.DISCARDED)

    def shrink(self, exempt: Collection[int] = ()) -> list[int]:
        """Remove at once, and return, each member that is independent given all the others."""
        removed = []
        with self.trace.phase("Shrink"):
            for x in sorted(set(self.members).difference(exempt)):
                others = [z for z in self.members if z != x]
                if self.ci.outcome(self.target, x, others) is Outcome.INDEPENDENT:
                    self.members = others
                    removed.append(x)
                    self.trace.tested(Kind.DISCARD, "shrink.remove", x, others, Place.DISCARDED)
                else:
                    self.trace.tested(Kind.SURVIVE, "shrink.test", x, others)
        self._removals.update(removed)
        return removed

    def restless(self) -> list[int]:
        """List the variables that have been removed so often that they must be left alone."""
        most = _MOST_REMOVALS if self.ci.encoding.test.reads_rows else math.inf
        return [x for x, count in self._removals.items() if count >= most]

    def selection(self) -> Selection:
        """Return M, and say if it stopped growing for lack of rows."""
        if not (self.members and self._stalled):
            return Selection(sorted(self.members), untestable=self._stalled)
        names = listed([self.ci.encoding.names[x] for x in self._stalled])
        note = f"There are too few rows to test {names} given all the features already chosen."
        return Selection(sorted(self.members), notes=[note])


def split(ci: Tester, target: int, trace: Trace, blanket: Iterable[int]) -> Neighbours:
    """Find the neighbours in a blanket: the members that no subset of the others separates."""
    pool = sorted(blanket)
    search = ci.search(target, pool)
    with trace.phase("Split"):
        separated = search.separate(within=pool)
        trace.searched(Kind.DISCARD, "split.drop", search, separated, Place.DISCARDED)
        members = search.open()
        trace.searched(Kind.SURVIVE, "split.keep", search, members)
    search.close(members)
    return Neighbours(members, search)
