"""A variable's parents and children as some block found them, and the reuse of such runs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pkgutil import resolve_name
from types import FunctionType

from mbcore.independence.search import Search, Settled
from mbcore.independence.tester import Tester
from mbcore.methods.selection import Selection
from mbcore.trace import SILENT, Trace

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

    def _run(self, ci: Tester, target: int, trace: Trace) -> Neighbours:
        return self.block(ci, target, trace)

    def _remember(self, ci: Tester, target: int, found: Neighbours) -> Neighbours:
        ci.memo.put((self.block, target), found, size=1024 + ci.n_variables * (24 + 4 * ci.cap))
        return found


class SearchFinder(Finder):
    """A finder whose block is one search, `block(search, trace)`, in which a discard is final.

    A re-check therefore ends as soon as the variable that it asks about is separated.
    """

    def recheck(self, ci: Tester, x: int, target: int) -> tuple[bool, Separator]:
        if not ci.all_targets and ci.memo.get((self.block, x)) is None:
            if answer := ci.memo.get((self.block, x, target)):
                return answer
            search = ci.search(x, watch=target)
            try:
                self._remember(ci, x, self.block(search, SILENT))
            except Settled:
                answer = False, search.separator(target)
                ci.memo.put((self.block, x, target), answer)
                return answer
        return super().recheck(ci, x, target)

    def _run(self, ci: Tester, target: int, trace: Trace) -> Neighbours:
        return self.block(ci.search(target), trace)


def neighbours_only(found: Neighbours) -> Selection:
    """Return a run as the result of a method that seeks no spouses."""
    members = sorted(found.members)
    return Selection(members, members, untestable=found.search.untested())
