"""How far a list of features can be trusted."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from mbcore.errors import InputError
from mbcore.evaluation.cross_validation import (
    BASELINES,
    CrossValidation,
    check_classifiers,
    run_fold,
    scored,
)
from mbcore.evaluation.effects import effects
from mbcore.evaluation.stability import repeated, selection_frequency
from mbcore.methods.registry.spec import Option
from mbcore.prediction.classifiers import holdouts, title
from mbcore.prediction.folds import Folds, assign_folds, splits
from mbcore.words import listed

if TYPE_CHECKING:
    from mbcore.result import Result

NO_LEVERS = (
    "A blanket predicts the target; it is not a list of levers. It holds the target's effects, and "
    "their other causes, as well as its causes, so changing a feature need not change the target."
)
SELECTED = "Selected features"
STEADY = 0.8
"""A feature is steady if this share of subsamples select it."""
MODELS = ("nb", "knn")
"""One adds the features' effects up; the other can follow curves and interactions."""
MOST_SCORED_ROWS = 20_000
"""Models are fitted and scored on a sample of about this many rows. Selection uses them all."""
_OFTEN = 0.25
_FEWEST_ROWS = 20
_SUBSAMPLES = Option("subsamples", int, 30, "", 2, 10_000)


@dataclass(frozen=True, eq=False, repr=False)
class Trust:
    """The figures of `assess`, and their `verdict`."""

    features: pd.DataFrame
    """By name, steadiest first: `role`, `frequency`, `effect_alone`, `effect` and `stand_ins`."""
    others: dict[str, float]
    """The frequency of unlisted features that at least a quarter of the subsamples select."""
    runs: dict[str, CrossValidation]
    """For the selected features, all features and a constant guess, on the same folds."""
    models: tuple[str, ...]
    numeric: bool
    subsamples: int

    @property
    def figures(self) -> list[str]:
        return ["r2"] if self.numeric else ["accuracy", "balanced"]

    @property
    def accuracy(self) -> pd.DataFrame:
        """By run and model: the mean number of `features`, each of `figures`, and its error."""
        rows = {}
        for run, found in self.runs.items():
            guess = run == BASELINES["constant"]
            for model in self.models[:1] if guess else self.models:
                row = {"features": found.means["features"]}
                for figure in self.figures:
                    values = np.array(found.values(f"{model}.{figure}"))
                    row |= {figure: float(values.mean()), f"{figure}_error": _error(values)}
                rows[run, "" if guess else title(model, self.numeric)] = row
        return pd.DataFrame.from_dict(rows, orient="index")

    def _compared(self, other: str, figure: str) -> int:
        """Say whether the selection does clearly better (1) or worse (−1), each at its best."""
        ours, theirs = (
            max((self.runs[run].values(f"{model}.{figure}") for model in self.models), key=fmean)
            for run in (SELECTED, other)
        )
        gain = np.subtract(ours, theirs)
        # The folds share training rows, so their spread understates the error.
        clear = abs(fmean(gain)) > max(3 * _error(gain), 0.005)
        return int(np.sign(fmean(gain))) if clear else 0

    @property
    def verdict(self) -> str:
        """Sum the figures up in two sentences, which hold no name."""
        every, guess = BASELINES["all"], BASELINES["constant"]
        if all(self._compared(guess, figure) <= 0 for figure in self.figures):
            predicts = "hardly better than a constant guess, if at all, so do not rely on the list"
        else:
            like = ("worse than", "about as well as", "better than")
            predicts = (
                "better than a constant guess, and "
                f"{like[self._compared(every, self.figures[0]) + 1]} all features together"
            )
        verdict = f"On rows that it has not seen, this way of selecting predicts {predicts}."
        if not len(self.features):
            return verdict
        steady = (self.features["frequency"] >= STEADY).sum()
        return (
            f"{verdict} Of the {len(self.features):,} selected, {steady:,} "
            f"{'is' if steady == 1 else 'are'} chosen again in at least {STEADY:.0%} of subsamples."
        )

    def __repr__(self) -> str:
        features = self.features.assign(stand_ins=self.features["stand_ins"].map(listed))
        tables = [t.round(3).to_string() for t in (features, self.accuracy) if len(t)]
        return "\n\n".join([self.verdict, *tables, NO_LEVERS])


def assess(
    result: Result, *, subsamples: int = 30, folds: Folds = 5, classifiers: Sequence[str] = MODELS
) -> Trust:
    """Repeat a result's whole procedure, from binning to selection, on parts of its rows.

    Parameters
    ----------
    result : Result
        Of any method, but not on the oracle.
    subsamples : int
        How often to select again on two thirds of the rows.
    folds : int, sequence of int, or splitter
        The number of folds, the fold of each row, or one of scikit-learn's splitters.
    classifiers : sequence of str
        The models that predict from the features.

    Returns
    -------
    Trust

    Examples
    --------
    >>> import mbcore
    >>> data = mbcore.load_network("lucas").sample(2000, seed=0)
    >>> trust = assess(mbcore.select(data, "Lung_cancer"))
    >>> float(trust.features.loc["Smoking", "frequency"])
    1.0
    """
    data, target = result.problem.source, result.target
    subsamples, models = _SUBSAMPLES.check(subsamples), check_classifiers(classifiers) or MODELS
    _check(result)
    runs = _cross_validate(result, folds, models)
    frequency, found, roles = selection_frequency(result, subsamples), effects(result), result.roles
    features = pd.DataFrame(
        [(roles[name], frequency.get(name, 0.0), *effect) for name, effect in found.items()],
        index=pd.Index(list(found), name="feature"),
        columns=["role", "frequency", "effect_alone", "effect", "stand_ins"],
    ).sort_values(["frequency", "effect"], ascending=False)
    covered = {*found, *(name for effect in found.values() for name in effect.stand_ins)}
    others = {name: f for name, f in frequency.items() if f >= _OFTEN and name not in covered}
    return Trust(features, others, runs, models, data.is_numeric(target), subsamples)


def _cross_validate(
    result: Result, folds: Folds, models: Sequence[str]
) -> dict[str, CrossValidation]:
    """Select without each fold, and score that selection and the baselines on it."""
    data, target, settings = result.problem.source, result.target, result.problem.settings
    seed = settings["seed"]
    sample = np.ones(data.n_rows, dtype=bool)
    if (parts := result.data.n_rows // MOST_SCORED_ROWS) > 1:
        sample = assign_folds(data, target, parts, seed ^ 1) == 1

    runs = {name: CrossValidation([]) for name in (SELECTED, *BASELINES.values())}
    for holdout in holdouts(data, target, splits(data, target, folds, seed), seed):
        again, judge = repeated(result, holdout.training), holdout.among(sample)
        runs[SELECTED].folds.append(scored(judge, again.selected if again else result.kept, models))
        for key, name in BASELINES.items():
            runs[name].folds.append(run_fold(judge, key, models, **settings))
    return runs


def _check(result: Result) -> None:
    if not result.problem.ci.encoding.test.reads_rows:
        raise InputError("The oracle reads no rows, so there is nothing to assess. Choose a test.")
    counts = result.data.to_frame([result.target])[result.target].value_counts()
    if counts.sum() < _FEWEST_ROWS or counts.iloc[1:].sum() < 2:
        raise InputError(
            f"Too few rows to assess the list. It takes {_FEWEST_ROWS} with a value of "
            f"{result.target!r}, and two outside its commonest value."
        )


def _error(values: np.ndarray) -> float:
    return stdev(values.tolist()) / math.sqrt(len(values))
