"""A variable's parents and children as some block found them, and the reuse of such runs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pkgutil import resolve_name
from types import FunctionType
from typing import Any, NamedTuple, TypeVar

from mbcore import progress, threads
from mbcore.independence.search import Search
from mbcore.independence.tester import Tester
from mbcore.independence.watching import Lookout, Recheck, Settled
from mbcore.methods.selection import Selection
from mbcore.trace import SILENT, Trace

T = TypeVar("T")
Separator = tuple[int, ...] | None
Wanted = Callable[[int, int], bool]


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


class Verdict(NamedTuple):
    """A run that was cut short. Like `Neighbours`, but only for the variable asked about."""

    members: Sequence[int]
    separator: Callable[[int], Separator]


class Finder:
    """A block that finds neighbours, and whose runs the Tester remembers for other methods.

    It is called as `find(ci, target, trace)`. Equal blocks share their runs.
    """

    def __init__(self, block: Any) -> None:
        self.block: Callable[..., Neighbours] = block
        self.__doc__ = block.__doc__

    def __reduce__(self) -> str | tuple:
        """Pickle a decorated function by its name, which now stands for the finder."""
        if isinstance(self.block, FunctionType):
            return resolve_name, (f"{self.block.__module__}:{self.block.__qualname__}",)
        return type(self), (self.block,)

    def __call__(self, ci: Tester, target: int, trace: Trace = SILENT) -> Neighbours:
        """Run the block, or reuse its run unless there is a trace to fill."""
        found = None if trace.on else ci.memo.get((self.block, target))
        return found or self._remember(ci, target, self._run(ci, target, trace))

    def recheck(self, ci: Tester, target: int, x: int) -> Neighbours | Verdict:
        """Return the run of `x`, or enough of it to say what became of `target` there."""
        return self(ci, x)

    def members(self, ci: Tester, wanted: Wanted, x: int) -> Sequence[int]:
        """Return the set of `x`, perhaps without the members y that are not `wanted(x, y)`."""
        return self(ci, x).members

    def each(
        self, ci: Tester, ask: Callable[[int], T], xs: Sequence[int], label: str
    ) -> Iterator[T]:
        """Ask something of the run of each of `xs`, reporting progress."""
        return map(ask, progress.steps(xs, label))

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

    def recheck(self, ci: Tester, target: int, x: int) -> Neighbours | Verdict:
        if known := ci.memo.get((self.block, x)) or ci.memo.get((self.block, x, target)):
            return known
        if ci.all_targets:
            return self(ci, x)
        # If x is in the target's own set, it has survived every subset of that.
        own = ci.memo.get((self.block, target))
        trusted = {*own.members} if own and ci.statistic.symmetric and x in own.members else ()
        search = Recheck(ci, x, target, trusted)
        try:
            return self._remember(ci, x, self.block(search, SILENT))
        except Settled:
            separator = search.separator(target)
            verdict = Verdict([target] if separator is None else [], {target: separator}.get)
            ci.memo.put((self.block, x, target), verdict)
            return verdict

    def members(self, ci: Tester, wanted: Wanted, x: int) -> Sequence[int]:
        if ci.all_targets or ci.memo.get((self.block, x)):
            return self(ci, x).members
        search = Lookout(ci, x, partial(wanted, x))
        try:
            return self._remember(ci, x, self.block(search, SILENT)).members
        except Settled:
            return search.found
        finally:
            del search.wanted  # The memo may hold the search, and must not hold the Tester.

    def each(
        self, ci: Tester, ask: Callable[[int], T], xs: Sequence[int], label: str
    ) -> Iterator[T]:
        if ci.threaded and not ci.all_targets:  # Otherwise most runs have been made already.
            return threads.in_turn(ask, xs, label, ci.slow)
        return map(ask, progress.steps(xs, label))

    def _run(self, ci: Tester, target: int, trace: Trace) -> Neighbours:
        return self.block(ci.search(target), trace)


def neighbours_only(found: Neighbours) -> Selection:
    """Return a run as the result of a method that seeks no spouses."""
    members = sorted(found.members)
    return Selection(members, members, untestable=found.search.untested())
