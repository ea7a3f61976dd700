"""Another method's selection beside the blanket probabilities."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from mbcore.methods.registry import METHODS
from mbcore.words import listed

if TYPE_CHECKING:
    from mbcore.result import Result
    from mbcore.view.summary import Names


class Opinion(NamedTuple):
    """Features by who selects them, likeliest first."""

    title: str
    """The other method's."""
    agreed: list[str]
    doubted: list[str]
    """Selected by the other method alone."""
    added: list[str]
    """Selected by the probabilities alone."""

    def sentence(self, names: Names = listed) -> str:
        """Say where the two disagree."""
        if not self.doubted and not self.added:
            what = "the same features" if self.agreed else "nothing either"
            return f"Averaging over graphs agrees with {self.title}: it selects {what}."
        total = len(self.agreed) + len(self.doubted)
        parts = []
        if total:
            parts.append(f"confirms {len(self.agreed):,} of the {total:,} that {self.title} chose")
        if self.doubted:
            parts.append(f"doubts {names(self.doubted, 12)}")
        if self.added:
            parts.append(f"would add {names(self.added, 12)}")
        return f"Averaging over graphs {'; it '.join(parts)}."


def opinion(result: Result, second: Result) -> Opinion:
    """Compare any result with a posterior one. Kept columns are nobody's choice."""
    theirs, ours, order = set(result.selected), set(second.selected), second.probabilities or {}
    return Opinion(
        METHODS[result.method].title,
        [name for name in order if name in theirs and name in ours],
        [name for name in order if name in theirs and name not in ours],
        [name for name in order if name in ours and name not in theirs],
    )
