"""What was found, in a sentence or two. Names are marked as in `explain.wording`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from mbcore.data.knowledge import Knowledge
from mbcore.explain.wording.phrases import named, names
from mbcore.words import joined, listed

if TYPE_CHECKING:
    from mbcore.direction.causes import Causes
    from mbcore.direction.shift import Shift

ASSUMPTIONS = (
    "The roles allow for hidden causes, but not for feedback, rows selected by their values, or "
    "effects that cancel."
)
LEFT_OUT = (
    "Skill is the share of a plain guess's squared error that a linear or logistic model removes. "
    "Each list was chosen, and its model trained, without the environment that scores it."
)
_CLAIMS = {
    "cause": ("causes {}", "cause {}"),
    "not an effect": ("may cause {}", "may cause {}"),
    "effect": ("is caused by {}", "are caused by {}"),
    "confounded": ("shares a hidden cause with {}", "share hidden causes with {}"),
    "not a cause": ("does not cause {}", "do not cause {}"),
}
_MARKED = 1.15
"""An error rises or falls, rather than moves, if it is this many times what it was."""


def headline(found: Causes) -> str:
    """Say which members are causes and effects, or that none is known to be."""
    target = named(found.target)
    if not found.blanket:
        return f"No column tells about {target} in these rows, so there is nothing to direct."
    parts: list[str] = []
    for role, (one, many) in _CLAIMS.items():
        if members := [name for name, own in found.roles.items() if own == role]:
            claim = (one if len(members) == 1 else many).format("it" if parts else target)
            parts.append(f"{names(members, most=3)} {claim}")
    if not parts:
        fault = "cannot" if found.orientation.coherent else "contradict each other too often to"
        return f"The tests {fault} tell the causes of {target} from its effects."
    known = " and what you know" * bool(found.problem.data.knowledge)
    return f"By these tests{known}, {'; '.join(parts[:3])}."


def against_the_truth(found: Causes) -> str:
    """Say whether the true graph, if there is one, bears the marks out."""
    if found.wrong:
        return f"The true graph contradicts this for {names(found.wrong)}."
    claims = any(role in _CLAIMS for role in found.roles.values())
    return (
        "The true graph agrees." if claims and found.target in (found.problem.truth or ()) else ""
    )


def stable_list(found: Causes) -> str:
    """Say what the stable list holds and what it leaves out."""
    assert found.stability is not None
    stable = found.stability.features
    unstable = [name for name in found.stability.unstable if name in found.blanket]
    said = (
        f"The stable list is {names(stable, most=12)}." if stable else "The stable list is empty."
    )
    if unstable:
        said += (
            f" Leave out {names(unstable, most=6)}, whose relation to the target changes with "
            f"{named(str(found.environment))}."
        )
    if not found.stability.passed:
        said += " No list holds exactly everywhere; this one would lose least to a stronger shift."
    elif stable and not found.stability.dropped:
        said += " That is the whole blanket: nothing in it is disturbed."
    return said


def known(knowledge: Knowledge) -> list[str]:
    """State what was known beforehand, in plain text."""
    tiers = "; then ".join(listed(tier, 12) for tier in knowledge.tiers)
    said = [f"In time: {tiers}."] if tiers else []
    for kind, edges in (("Forbidden", knowledge.forbidden), ("Required", knowledge.required)):
        said += [f"{kind}: {listed(edges, 12, ' → '.join)}."] if edges else []
    return said


def changes(made: Mapping[str, Any]) -> str:
    """Return "A is set to yes and B is made random"."""
    return joined(
        [
            f"{named(name)} is {'made random' if to is None else f'set to {named(value(to))}'}"
            for name, to in made.items()
        ]
    )


def value(to: Any) -> str:
    return f"{to:g}" if isinstance(to, float) else str(to)


def error(shift: Shift, amount: float) -> str:
    return f"{amount:,.{2 if amount < 100 else 0}f}" if shift.numeric else f"{amount:.1%}"


def what_happened(shift: Shift) -> str:
    """Say what some changes did to the models on the causes and the blanket."""
    before, after = shift.before, shift.after
    if not shift.changes:
        return (
            f"As things are, the blanket's model has an error of {error(shift, before['blanket'])} "
            f"and the causes' {error(shift, before['causes'])}."
        )

    def fate(key: str) -> str:
        was, now = error(shift, before[key]), error(shift, after[key])
        if was == now:
            return f"stays at {now}"
        marked = max(after[key], before[key]) > _MARKED * min(after[key], before[key])
        verb = "moves" if not marked else "rises" if after[key] > before[key] else "falls"
        return f"{verb} from {was} to {now}"

    return (
        f"When {changes(shift.changes)}, the blanket's error {fate('blanket')}, and the causes' "
        f"{fate('causes')}."
    )


def lever(shift: Shift) -> str:
    """Say whether some changes moved the target itself."""
    before, after, target = shift.outcome_before, shift.outcome_after, named(shift.target)
    if not shift.changes:
        return ""
    if before == after:
        return f"{target} itself does not change: this is no lever."
    if shift.numeric:
        return f"The mean of {target} goes from {before['mean']:.2f} to {after['mean']:.2f}."
    state = max(reversed([*before]), key=lambda state: round(abs(after[state] - before[state]), 9))
    return (
        f"{target} is {named(state)} in {after[state]:.1%} of rows, against {before[state]:.1%} "
        "before."
    )
