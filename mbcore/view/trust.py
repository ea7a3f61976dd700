"""The tables and sentences in which the page and the report show how far to trust a list."""

from __future__ import annotations

import pandas as pd

from mbcore.data.roles import Roles
from mbcore.evaluation.trust import Trust
from mbcore.evaluation.verdict import FIGURES
from mbcore.words import listed

SHARES = {
    "Selected in": "The share of subsamples that select it.",
    "Adds to the rest": "The share it explains of what the other features leave unexplained.",
    "Alone": "The share of the target's variation that it explains by itself.",
}
"""The columns that run from 0 to 1, with their meanings."""
_PERCENTAGES = ("accuracy", "balanced")
_MEANINGS = {
    "auc": "The verdict rests on AUC, which is 0.5 by chance and 1 at best, however rare a class.",
    "r2": "R² is 0 for no skill and 1 at best.",
    "concordance": "Concordance is the share of pairs put in the right order: 0.5 by chance.",
}
STAND_INS = "Would do as well"


def features(trust: Trust) -> pd.DataFrame:
    found = trust.features
    shares = (found[column].astype(float) for column in ("frequency", "effect", "effect_alone"))
    names = found.index.to_series().mask(found["role"] == "kept", found.index + " (kept)")
    columns = {"Feature": names, **dict(zip(SHARES, shares, strict=True))}
    if found["stand_ins"].map(len).any():
        columns[STAND_INS] = found["stand_ins"].map(listed)
    return pd.DataFrame(columns)


def accuracy(trust: Trust) -> pd.DataFrame:
    found = trust.accuracy
    columns = {
        "Predicting from": [
            f"{run} ({count:,.0f})" if count else run
            for (run, model), count in zip(found.index, found["features"], strict=True)
        ],
        "Model": [model for _, model in found.index],
    }
    for figure in trust.figures:
        form = "{:.1%} ± {:.1%}" if figure in _PERCENTAGES else "{:z.3f} ± {:.3f}"
        pairs = zip(found[figure], found[f"{figure}_error"], strict=True)
        name = FIGURES[figure][0].upper() + FIGURES[figure][1:]
        columns[name] = [form.format(*pair) if pair[0] == pair[0] else "–" for pair in pairs]
    return pd.DataFrame(columns)


def others(trust: Trust) -> str:
    """Name what subsamples often select although the list lacks it, if anything."""
    shown = [f"{name} ({share:.0%})" for name, share in trust.others.items()]
    return f"Not in the list, but often selected: {listed(shown)}." if shown else ""


def features_method(trust: Trust, roles: Roles) -> str:
    parts = "groups" if roles.groups is not None else "rows" if roles.time is None else "periods"
    return (
        f"Selection was repeated on {trust.subsamples} random subsamples of two thirds of the "
        f"{parts}. Effects are shares of the target's variation, measured on the rows that chose "
        "the features, so the weakest are flattered."
    )


def accuracy_method(trust: Trust, roles: Roles) -> str:
    kind = " that keep groups whole" * (roles.groups is not None)
    kind = " that run forward in time" if roles.time is not None else kind
    return (
        f"Mean ± standard error over {trust.folds} folds{kind}. "
        "Binning, tuning and selection are redone in each fold, without its test rows; the "
        f"bracket is the mean number of features. {_MEANINGS[trust.figures[0]]}"
        f"{' Every model also sees the past of the target.' * bool(roles.given)}"
    )
