"""The wording of the boosted method's steps."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from mbcore.trace import Step
from mbcore.words import listed

if TYPE_CHECKING:
    from mbcore.methods.boosted.judge import Verdict
    from mbcore.methods.boosted.method import Further

PURPOSES = {
    "Nominate": "A regression with curves and interactions picks the columns worth judging.",
    "Judge": "Each nominee must improve the prediction of rows that the model has not seen.",
    "Second look": "Trees search what is still unexplained, for anything the regression missed.",
    "Rank": "Order the members by their worth, and tell the spouses from the neighbours.",
}

_SHAPES = {
    "line": "as a trend",
    "raw": "as a trend",
    "bend": "as a curve",
    "curve": "as a curve",
    "wave": "as a curve",
    "step": "as a threshold",
    "gap": "by whether it is missing",
    "levels": "level by level",
    "large": "level by level",
}


def figures(verdict: Verdict) -> str:
    """Give both losses, to as many places as it takes to tell them apart."""
    a, b = verdict.with_it, verdict.without_it
    places = next((n for n in (3, 4) if round(a, n) != round(b, n)), 5)
    return f"{a:.{places}f} with it and {b:.{places}f} without"


def reason(verdict: Verdict) -> str:
    """Say what a column's worth means for it."""
    if verdict.worth <= 0:
        return "It adds nothing."
    worth = f"It is worth {verdict.worth:.{1 if verdict.worth >= 0.01 else 2}%}"
    worth += " of the loss with no features"
    if verdict.worth <= verdict.floor:
        return f"{worth}, short of the {verdict.floor:.2%} that a place costs."
    return f"{worth}." if verdict.earned else f"{worth}, which could be chance."


def beyond_the_level(found: Further) -> str:
    """Say what a column does that the prediction of the target's level hardly shows."""
    what = {
        "within": "how the target changes within a group",
        "spread": "how widely the target varies",
    }[found.aspect]
    return f"helps to predict {what}, and is worth {found.verdict.worth:.1%} of that loss"


def _nominated(step: Step) -> str:
    ways = [*dict.fromkeys(_SHAPES[shape] for shape in step.facts["shapes"])]
    ways += ["together with {other}"] * bool(step.facts["other"])
    return f"{{X}} helps a regression to fit {{T}}, {listed(ways, most=6)}. {{moves}}"


def _judged(step: Step) -> str:
    verdict = step.facts["verdict"]
    fate = "It stays." if verdict.earned else "{moves}"
    return f"Is {{X}} needed? The held-out loss is {figures(verdict)}. {reason(verdict)} {fate}"


BY_LINE: dict[str, str | tuple[str, str] | Callable[[Step], str]] = {
    "boosted.regression": _nominated,
    "boosted.keep": _judged,
    "boosted.drop": _judged,
    "boosted.trees": "Trees fitted to what the members miss split most on {X}. {moves}",
    "boosted.further": lambda step: f"{{X}} {beyond_the_level(step.facts['further'])}. {{moves}}",
    "boosted.rest": "Neither the regression nor the trees nominated {X}. {moves}",
    "boosted.cut": "The list is cut at {count}, as asked, which leaves out {X}. {moves}",
    "boosted.fill": "The list is filled up to {count}, as asked, with {X}. {moves}",
    "boosted.spouse": "{X} is tied to {T} only once {via} is known, as a shared child would tie "
    "them: a spouse.",
}
