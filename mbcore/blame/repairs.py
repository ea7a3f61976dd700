"""The nearest settings of DCMB's two corrections at which an error is gone."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from mbcore.methods.dcmb import rechecked
from mbcore.trace import Kind

if TYPE_CHECKING:
    from mbcore.result import Result

UNCORRECTED = {"k_or": 0.0, "k_and": 0.0}


class Repair(NamedTuple):
    """A value of `k_or` or `k_and` that, with the other unchanged, puts one variable right."""

    option: str
    k: float
    raised: bool
    """Whether more of the correction is needed, rather than less."""


def starting_point(result: Result) -> Result:
    """Return the result itself for DCMB, and uncorrected DCMB on the same rows for any other."""
    if result.method == "dcmb":
        return result
    return result.problem.select(result.target, "dcmb", trace=True, **UNCORRECTED)


def repairs(start: Result, name: str, belongs: bool) -> list[Repair]:
    """Try each distinct value of each k in turn, outwards from those of a DCMB result."""
    found = []
    for cut in (step.facts for step in start.trace.steps if step.kind is Kind.CUT):
        option = f"k_{cut['rule']}"
        for raised in (True, False):
            for k in _outwards(cut["count"], len(cut["ranked"]), raised):
                tried = start.problem.select(start.target, "dcmb", **{**start.options, option: k})
                if (name in tried.selected) == belongs:
                    found.append(Repair(option, k, raised))
                    break
    return found


def _outwards(count: int, length: int, raised: bool) -> Iterator[float]:
    """Yield, for each further number of re-checks, the first round k that gives it."""
    hundredths = range(101) if raised else range(100, -1, -1)
    first: dict[int, float] = {}
    for k in hundredths:
        first.setdefault(rechecked(k / 100, length), k / 100)
    for i in range(count + 1, length + 1) if raised else range(count - 1, -1, -1):
        yield first.get(i, i / length)
