"""What became of each feature in a run of MICI, and why."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from mbcore.explain.wording.phrases import once, plain
from mbcore.methods.mici import MiciDetails
from mbcore.words import listed

if TYPE_CHECKING:
    from mbcore.result import Result

RANKED = 80
"""How many of the best-ranked features are given a p-value, and drawn."""


class Fate(NamedTuple):
    feature: str
    bits: float
    outcome: str
    """selected, irrelevant, redundant, screened or untestable."""
    reason: str


def fates(result: Result) -> dict[str, Fate]:
    """Return the fate of every feature by its name, best-ranked first."""
    details = result.details_as(MiciDetails)
    irrelevant, untestable = set(details.irrelevant), set(result.selection.untestable)

    def fate(x: int, with_p: bool) -> tuple[str, str]:
        if x in details.redundant:
            kept, given = details.redundant[x]
            known = plain(once([result.name(u) for u in given]))
            return "redundant", f"says the same as {result.name(kept)}{known}"
        if x in details.screened:
            names = [result.name(u) for u in details.screened[x]]
            return "screened", f"adds nothing to {listed(names)}" if names else "says nothing alone"
        if x in untestable:
            return "untestable", "too few rows to test it"
        if x not in irrelevant:
            return "selected", ""
        if details.threshold is not None:
            return "irrelevant", "below the threshold"
        if not with_p or not result.problem.ci.encoding.test.reads_rows or result.variable is None:
            return "irrelevant", "no clear link"
        p = math.exp(result.problem.ci.test(result.variable, x, ()).log_p)
        return "irrelevant", f"no clear link (p = {p:.2g})"

    return {
        result.name(x): Fate(result.name(x), bits, *fate(x, rank < RANKED))
        for rank, (x, bits) in enumerate((result.selection.scores or {}).items())
    }
