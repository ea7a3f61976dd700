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
_SLIGHT, _FAR = 0.05, 0.3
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
    first = f"{opening} hardly better than {floor}, if at all ({name} {ours:z.3f}){advice}."
    if compared(every, guess) > 0:
        return f"{first} It does {like} ({name} {theirs:z.3f})."
    return f"{first} All features together show no skill either."


def _beside_all(selected: Sequence[Score], every: Sequence[Score], guess: Sequence[Score]) -> str:
    if (side := compared(selected, every)) >= 0:
        return "better than" if side else "about as well as"
    lost, whole = lead(every, selected).mean, lead(every, guess).mean
    return f"{'far ' if lost > _FAR * whole else 'slightly ' * (lost < _SLIGHT * whole)}worse than"
