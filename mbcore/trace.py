"""What a method did, as data. `explain.wording` words it; single tests are recomputed on demand."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

from mbcore.independence.outcomes import Query

if TYPE_CHECKING:
    from mbcore.independence.findings import DecidingSets
    from mbcore.independence.search import Search
    from mbcore.independence.tester import Tester


class Place(StrEnum):
    """Where a variable stands. All start as candidates; members and spouses are the result."""

    CANDIDATE = "candidate"
    MEMBER = "member"
    OR_RANK = "or_rank"
    DISCARDED = "discarded"
    SPOUSE = "spouse"
    STAND_IN = "stand_in"


INSIDE = (Place.MEMBER, Place.SPOUSE)


class Kind(StrEnum):
    """The decisions that methods make. In brackets are the facts that each carries."""

    DISCARD = "discard"
    """Found independent of the query's target, given the deciding set."""
    ADMIT = "admit"
    """Found dependent, and taken in. The deciding set is that of its weakest test."""
    SURVIVE = "survive"
    """A search found no separator, so it stays."""
    UNTESTABLE = "untestable"
    """Every test of it was undecided."""
    RECOVER = "recover"
    STAY_OUT = "stay_out"
    """The OR rule found the target in, or not in, the variable's own set."""
    REMOVE = "remove"
    CONFIRM = "confirm"
    """The AND rule found the target not in, or in, the variable's own set."""
    CUT = "cut"
    """A rule will re-check only the head of a list [rule, k, ranked, count]."""
    LOOK = "look"
    """The variable's own set is where to look for spouses [found]."""
    SPOUSE = "spouse"
    NO_SPOUSE = "no_spouse"
    """It did, or did not, become dependent once a neighbour joined its separator [via]."""
    NOTE = "note"
    """Anything else; the line of pseudocode says what. `explain.wording` may know more."""


class Nested(NamedTuple):
    """A run inside a run, which `Trace.open` repeats in full."""

    block: Callable[[Tester, int, Trace], object]
    target: int


@dataclass(frozen=True, slots=True)
class Step:
    kind: Kind
    phase: str
    line: str
    """The label of a line of pseudocode."""
    variables: Sequence[int]
    to: Place | None
    """Where the variables move, if they do."""
    query: Query | None = None
    """The search behind the step. `Tester.tests(query, x)` lists its single tests."""
    sets: DecidingSets | Mapping[int, tuple[int, ...]] | None = None
    """`sets[x]` is the conditioning set of the deciding test of `x` against `query.target`."""
    nested: Nested | None = None
    facts: Mapping[str, Any] = field(default_factory=dict)


class Trace:
    """The steps of one run for one target. Variables are numbered as in `ci.encoding.names`."""

    on = True

    def __init__(self, ci: Tester, target: int) -> None:
        self.ci, self.target = ci, target
        self.steps: list[Step] = []
        self._phase = ""

    def phase(self, name: str) -> AbstractContextManager[None]:
        """Name the phase of the steps made inside the block."""
        return self._within(name)

    @contextmanager
    def _within(self, name: str) -> Iterator[None]:
        outer, self._phase = self._phase, name
        yield
        self._phase = outer

    def searched(
        self,
        kind: Kind,
        line: str,
        search: Search,
        variables: Sequence[int],
        to: Place | None = None,
        **facts: Any,
    ) -> None:
        """Record a decision on some variables, if any, that the latest search settled."""
        if len(variables):
            decided = kind not in (Kind.SURVIVE, Kind.UNTESTABLE)
            sets = search.snapshot(variables) if decided else None
            step = Step(kind, self._phase, line, variables, to, search.latest(), sets, None, facts)
            self.steps.append(step)

    def tested(
        self,
        kind: Kind,
        line: str,
        x: int,
        given: Sequence[int],
        to: Place | None = None,
        against: int | None = None,
        **facts: Any,
    ) -> None:
        """Record a decision that rests on one test of `x`, by default against the target."""
        query = Query(self.target if against is None else against, tuple(given))
        sets = {x: tuple(given)}
        self.steps.append(Step(kind, self._phase, line, (x,), to, query, sets, None, facts))

    def decided(
        self,
        kind: Kind,
        line: str,
        variables: Sequence[int] = (),
        to: Place | None = None,
        nested: Callable[[Tester, int, Trace], object] | None = None,
        **facts: Any,
    ) -> None:
        """Record a decision that rests on no test, or on the run of `nested` for one variable."""
        run = Nested(nested, variables[0]) if nested else None
        self.steps.append(Step(kind, self._phase, line, variables, to, None, None, run, facts))

    def open(self, nested: Nested) -> Trace:
        """Repeat a nested run, and return its trace."""
        inner = Trace(self.ci, nested.target)
        nested.block(self.ci, nested.target, inner)
        return inner

    def replay(self) -> dict[int, Place]:
        """Return the last place of every variable that moved."""
        return {x: step.to for step in self.steps if step.to for x in step.variables}

    def selected(self) -> list[int]:
        """Return the variables that the steps leave in the result."""
        return sorted(x for x, to in self.replay().items() if to in INSIDE)


class _Silent(Trace):
    """A trace that keeps nothing."""

    on = False
    _NOTHING = nullcontext()

    def __init__(self) -> None:
        self.steps = []

    def phase(self, name: str) -> AbstractContextManager[None]:
        return self._NOTHING

    def searched(self, *_: Any, **__: Any) -> None:
        pass

    tested = decided = searched


SILENT: Trace = _Silent()
