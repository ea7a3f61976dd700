"""The held-out loss with and without a feature, for a result of the boosted method."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mbcore.explain.wording.boosted import beyond_the_level, figures, reason
from mbcore.methods.boosted.method import HeldOut, judge_for

if TYPE_CHECKING:
    from mbcore.result import Result


def losses(result: Result, name: str) -> tuple[str, list[tuple[str, float]]] | None:
    """Judge any feature beside the selected ones. Return a sentence, and the losses to draw."""
    ci, found = result.problem.ci, result.details
    x = ci.encoding.variable(name)
    if not isinstance(found, HeldOut) or result.variable is None or x is None:
        return None
    if further := found.further.get(x):
        _, baseline, verdict = further
        sentence = f"It {beyond_the_level(further)}, which is {figures(verdict)}."
    else:
        judge = judge_for(ci, result.variable, result.options["seed"])
        baseline, verdict = found.baseline, judge.verdict(x, result.selection.members)
        sentence = (
            f"Beside the other selected features, the held-out {found.loss_name} is "
            f"{figures(verdict)}. {reason(verdict)}"
        )
    bars = [verdict.with_it, verdict.without_it, baseline]
    return sentence, list(zip(("with it", "without it", "with no features"), bars, strict=True))
