"""One sentence for each step of a trace: by its line of pseudocode if need be, else by its kind."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from mbcore.explain.evidence import Evidence, of_step
from mbcore.explain.wording import tests
from mbcore.explain.wording.phrases import named, names, once
from mbcore.explain.wording.templates import BY_KIND, BY_LINE, MOVES, places
from mbcore.independence.outcomes import Outcome
from mbcore.methods import registry
from mbcore.trace import Step, Trace
from mbcore.words import counted

if TYPE_CHECKING:
    from mbcore.result import Result

_VARIABLE_FACTS = ("via", "found", "kept", "other", "ends", "context", "nodes")


@cache
def lines(method: str) -> dict[str, tuple[int, int]]:
    """Map each label of a method's pseudocode to its listing and line."""
    listings = registry.METHODS[method].pseudocode
    return {
        label: (i, j)
        for i, listing in reversed(list(enumerate(listings)))
        for j, line in enumerate(listing.lines)
        for label in line.labels
    }


def sentence(result: Result, trace: Trace, step: Step, about: int | None = None) -> str:
    """Tell a step or, given `about`, only what it does to that variable."""
    parts = _Parts(result, trace, step, step.variables if about is None else (about,))
    template = BY_LINE.get((step.line, step.kind)) or BY_LINE.get(step.line) or BY_KIND[step.kind]
    if callable(template):
        template = template(step)
    if isinstance(template, tuple):
        template = template[len(parts.xs) > 1]
    return " ".join(template.format_map(parts).split())


def passed_over(result: Result, cut: Step, x: int) -> str:
    """Tell why a rule does not re-check a variable on its list."""
    rule, ranked, count = (cut.facts[fact] for fact in ("rule", "ranked", "count"))
    return (
        f"{named(result.name(x))} is number {ranked.index(x) + 1:,} of {len(ranked):,} in line. At "
        f"k_{rule} = {cut.facts['k']:.3g}, {rule.upper()} re-checks {count or 'none'}, "
        "so it is left as it is."
    )


class _Parts:
    """The fields of a template, each worked out only if it is used. Any other field is a fact."""

    def __init__(self, result: Result, trace: Trace, step: Step, xs: Sequence[int]) -> None:
        self.result, self.trace, self.step, self.xs = result, trace, step, xs

    def __getitem__(self, field: str) -> Any:
        if field not in self.step.facts:
            return getattr(self, field)
        fact = self.step.facts[field]
        if field not in _VARIABLE_FACTS:
            return fact
        return self._names(fact if hasattr(fact, "__len__") else [fact]) or "nothing"

    def _names(self, xs: Sequence[int], most: int = 4) -> str:
        return names([self.result.name(x) for x in list(xs[:most])], len(xs), most)

    @cached_property
    def deciding(self) -> Evidence | None:
        return of_step(self.result, self.step, self.xs[0])

    @cached_property
    def evidence(self) -> Evidence:
        return self.deciding or Evidence(self.result, self.xs[0], self.trace.target, ())

    @property
    def X(self) -> str:
        return self._names(self.xs)

    @property
    def T(self) -> str:
        """What the step tests against: nearly always the target."""
        query = self.step.query
        return named(self.result.name(query.target if query else self.trace.target))

    @property
    def claim(self) -> str:
        return tests.claim(self.evidence)

    @property
    def p(self) -> str:
        return tests.p_note(self.evidence)

    @property
    def nothing(self) -> str:
        """What several variables were found to tell."""
        query = self.step.query
        assert query
        pool = query.pool if query.largest else ()
        fixed = [self.result.name(z) for z in (*query.given, *query.forced)]
        if not pool:
            return f"nothing {'more ' * bool(fixed)}about {self.T}{once(fixed)}"
        if not fixed:
            return f"nothing more about {self.T} once some of {self._names(pool)} are known"
        return f"nothing more about {self.T}{once(fixed)}, alone or with other members"

    @property
    def challenge(self) -> str:
        """How a variable survived."""
        query = self.step.query
        if self.deciding is None:
            return f"There is no set left to test {self.X} against"
        if self.evidence.test.outcome is Outcome.UNDECIDED or not (query and query.pool):
            return self.claim
        given = self.evidence.names[2]
        closest = f"knowing {names(given)}" if given else "with nothing known"
        at = f"; it comes closest {closest}{self.p}" if self.p else ""
        return f"No set of the others explains {self.X} away from {self.T}{at}"

    @property
    def moves(self) -> str:
        if self.step.to is None:
            return ""
        where = places(self.result.method)[self.step.to].phrase
        return MOVES[self.step.to][len(self.xs) > 1].format(where)

    @property
    def code(self) -> str:
        """The step's line of pseudocode, as a sentence."""
        i, j = lines(self.result.method)[self.step.line]
        text = registry.METHODS[self.result.method].pseudocode[i].lines[j].text.strip(" :")
        subject = f": {self.X}" if len(self.xs) else ""
        return f"{text[:1].upper()}{text[1:]}{subject}."

    @property
    def head(self) -> str:
        """Those whom a rule will re-check."""
        ranked, count = self.step.facts["ranked"], self.step.facts["count"]
        return f"{count:,} of {len(ranked):,}" + (f": {self._names(ranked[:count])}" * bool(count))

    @property
    def best(self) -> str:
        """The leaders of a ranking by information."""
        ranked = list(self.step.facts["bits"].items())[:3]
        shown = [
            named(self.result.name(x)) + f" ({bits:.3f} bits)" * (bits > 0) for x, bits in ranked
        ]
        return ", then ".join(shown) or "there are none"

    @property
    def arrows(self) -> str:
        arcs = [map(self.result.name, arc) for arc in self.step.facts["arcs"]]
        return " and ".join(f"{named(a)} → {named(b)}" for a, b in arcs)

    @property
    def size(self) -> str:
        return counted(len(self.step.facts["nodes"]), "variable")

    @property
    def ordinal(self) -> int:
        return self.step.facts["walk"] + 1

    @property
    def setting(self) -> str:
        return "k_or = {:.2g}, k_and = {:.2g}".format(*self.step.facts["k"])

    @property
    def loss(self) -> float:
        return -self.step.facts["change"]
