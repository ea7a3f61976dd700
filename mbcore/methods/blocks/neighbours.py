"""A variable's parents and children as some block found them, and the reuse of such runs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pkgutil import resolve_name
from types import FunctionType
from typing import TypeVar

from mbcore import progress, threads
from mbcore.independence.search import Search
from mbcore.independence.tester import Tester
from mbcore.independence.watching import Lookout, Recheck, Settled
from mbcore.methods.selection import Selection
from mbcore.trace import SILENT, Trace

T = TypeVar("T")
Separator = tuple[int, ...] | None


@dataclass(slots=True)
class Neighbours:
    """A finished run. It may be cached, so it is never changed."""

    members: Sequence[int]
    search: Search
    doubtful: Sequence[int] = ()
    """Discards that were dependent on their own, which alone the OR rule could recover."""
    recovered: Sequence[int] = ()
    removed: Mapping[int, Separator] = field(default_factory=dict)
    """What the AND rule took out, each with the separator from its own run."""

    def separator(self, x: int) -> Separator:
        return self.removed[x] if x in self.removed else self.search.separator(x)


class Finder:
    """A block that finds neighbours, and whose runs the Tester remembers for other methods.

    It is called as `find(ci, target, trace)`. Equal blocks share their runs.
    """

    def __init__(self, block: Callable[..., Neighbours]) -> None:
        self.block, self.__doc__ = block, block.__doc__

    def __reduce__(self) -> str | tuple:
        """Pickle a decorated function by its name, which now stands for the finder."""
        if isinstance(self.block, FunctionType):
            return resolve_name, (f"{self.block.__module__}:{self.block.__qualname__}",)
        return type(self), (self.block,)

    def __call__(self, ci: Tester, target: int, trace: Trace = SILENT) -> Neighbours:
        """Run the block, or reuse its run unless there is a trace to fill."""
        found = None if trace.on else ci.memo.get((self.block, target))
        return found or self._remember(ci, target, self._run(ci, target, trace))

    def recheck(self, ci: Tester, x: int, target: int) -> tuple[bool, Separator]:
        """Say whether `target` is in the set of `x` and, if not, what separated them there."""
        found = self(ci, x)
        return (True, None) if target in found.members else (False, found.separator(target))

    def members(self, ci: Tester, x: int, wanted: Callable[[int], bool]) -> Sequence[int]:
        """Return the set of `x`. It may come back empty if none of its members is `wanted`."""
        return self(ci, x).members

    def each(self, ci: Tester, ask: Callable[[int], T], xs: Sequence[int], label: str) -> list[T]:
        """Ask something of the run of each of `xs`, reporting progress."""
        return [ask(x) for x in progress.steps(xs, label)]

    def _run(self, ci: Tester, target: int, trace: Trace) -> Neighbours:
        return self.block(ci, target, trace)

    def _remember(self, ci: Tester, target: int, found: Neighbours) -> Neighbours:
        ci.memo.put((self.block, target), found, size=1024 + ci.n_variables * (24 + 4 * ci.cap))
        return found


class SearchFinder(Finder):
    """A finder whose block is one search, `block(search, trace)`, in which a discard is final.

    Its runs share nothing, so threads can make them. One that is made to answer a question ends
    when the answer is certain, unless every run will be needed anyway.
    """

    def recheck(self, ci: Tester, x: int, target: int) -> tuple[bool, Separator]:
        if self._will_be_whole(ci, x):
            return super().recheck(ci, x, target)
        if answer := ci.memo.get((self.block, x, target)):
            return answer
        # If x is in the target's own set, it has survived every subset of that.
        own = ci.memo.get((self.block, target))
        trusted = {*own.members} if own and ci.statistic.symmetric and x in own.members else ()
        search = Recheck(ci, x, target, trusted)
        if self._completes(ci, search):
            return super().recheck(ci, x, target)
        separator = search.separator(target)
        ci.memo.put((self.block, x, target), (separator is None, separator))
        return separator is None, separator

    def members(self, ci: Tester, x: int, wanted: Callable[[int], bool]) -> Sequence[int]:
        if not self._will_be_whole(ci, x):
            search = Lookout(ci, x, wanted)
            if not self._completes(ci, search):
                return ()
            del search.wanted  # The memo now holds the search, and must not hold the Tester.
        return self(ci, x).members

    def each(self, ci: Tester, ask: Callable[[int], T], xs: Sequence[int], label: str) -> list[T]:
        return threads.in_turn(ask, xs, label) if ci.threaded else super().each(ci, ask, xs, label)

    def _will_be_whole(self, ci: Tester, x: int) -> bool:
        return ci.all_targets or ci.memo.get((self.block, x)) is not None

    def _completes(self, ci: Tester, search: Search) -> bool:
        try:
            self._remember(ci, search.target, self.block(search, SILENT))
        except Settled:
            return False
        return True

    def _run(self, ci: Tester, target: int, trace: Trace) -> Neighbours:
        return self.block(ci.search(target), trace)


def neighbours_only(found: Neighbours) -> Selection:
    """Return a run as the result of a method that seeks no spouses."""
    members = sorted(found.members)
    return Selection(members, members, untestable=found.search.untested())
