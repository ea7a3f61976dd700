"""Says in words how a selection predicts, beside a guess and beside all features."""

from __future__ import annotations

import math
from collections.abc import Sequence

from mbcore.data.roles import Roles
from mbcore.prediction.scores import Score, compared, estimate, lead

FIGURES = {
    "auc": "AUC",
    "r2": "R²",
    "concordance": "concordance",
    "log_loss": "log loss",
    "accuracy": "accuracy",
    "balanced": "balanced accuracy",
}
_WORTH_HAVING = 0.05
"""A lead of this size is worth having, even where the rows are too few to be sure of it."""
SLIGHT, _FAR = 0.05, 0.3
"""The shares of all features' lead over a guess at which a loss is no longer slight, and is far."""


def unseen(roles: Roles) -> str:
    """Name the rows on which held-out figures are measured."""
    if roles.time is not None:
        return "later rows"
    return "unseen rows" if roles.groups is None else "unseen groups"


def prediction_verdict(
    selected: Sequence[Score],
    every: Sequence[Score],
    guess: Sequence[Score],
    *,
    figure: str,
    roles: Roles,
    empty: bool,
) -> str:
    """Judge a selection by three sets of scores on the same folds. `empty` is said of its list."""
    ours, theirs = estimate(selected).mean, estimate(every).mean
    if math.isnan(ours):
        return "No fold holds enough of each outcome to be scored, so do not rely on the list."
    name, floor = FIGURES[figure], "the past alone" if roles.given else "a constant guess"
    opening = f"On {unseen(roles)}, this way of selecting predicts"
    like = f"{_beside_all(selected, every, guess)} all features together"
    if compared(selected, guess) > 0:
        both = f"{name} {ours:z.3f} against {theirs:z.3f}"
        return f"{opening} better than {floor}, and {like} ({both})."
    advice = "" if empty else ", so do not rely on the list"
    unclear = lead(selected, guess).mean > _WORTH_HAVING
    how = (
        f"not clearly better than {floor}" if unclear else f"hardly better than {floor}, if at all"
    )
    first = f"{opening} {how} ({name} {ours:z.3f}){advice}."
    if compared(every, guess) > 0:
        return f"{first} It does {like} ({name} {theirs:z.3f})."
    return f"{first} All features together show no clear skill either."


def shortfall(selected: Sequence[Score], every: Sequence[Score], guess: Sequence[Score]) -> float:
    """Return the share of all features' lead over a guess that a list clearly lacks, or else 0."""
    if compared(selected, every) >= 0 or (whole := lead(every, guess).mean) <= 0:
        return 0.0
    return lead(every, selected).mean / whole


def _beside_all(selected: Sequence[Score], every: Sequence[Score], guess: Sequence[Score]) -> str:
    if not (lost := shortfall(selected, every, guess)):
        if compared(selected, every) > 0:
            return "better than"
        return (
            "perhaps worse than"
            if lead(every, selected).mean > _WORTH_HAVING
            else "about as well as"
        )
    return f"{'far ' if lost > _FAR else 'slightly ' * (lost < SLIGHT)}worse than"
