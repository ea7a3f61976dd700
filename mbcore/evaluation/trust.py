"""How far a list of features can be trusted."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from mbcore import progress
from mbcore.errors import InputError
from mbcore.evaluation import shortlist
from mbcore.evaluation.cross_validation import BASELINES, all_features, check_classifiers, prepared
from mbcore.evaluation.effects import Effect, effects
from mbcore.evaluation.stability import on_parts, repeated, selection_frequencies
from mbcore.evaluation.verdict import prediction_verdict
from mbcore.options import Option
from mbcore.prediction import folds as folding
from mbcore.prediction.classifiers import Holdout, title
from mbcore.prediction.folds import Folds, Split, splits
from mbcore.prediction.scores import Score, estimate, scores, skill_name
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
PAST = "The past alone"
"""What stands for a constant guess in a series."""
MODELS = ("nb", "knn", "boosted")
"""The first adds the features' effects up; the others can follow curves and interactions."""
MOST_SCORED_ROWS = 20_000
"""Models are fitted and scored on a sample of about this many rows. Selection uses them all."""
_AT_A_TIME = 5
_OFTEN = 0.25
_FEWEST_ROWS = 20
_SUBSAMPLES = Option("subsamples", int, 30, "", 2, 10_000)


_Runs = dict[tuple[str, str], list[tuple[int, dict[str, Score]]]]
"""By run and model, each fold's number of features and its scores."""


@dataclass(frozen=True, eq=False, repr=False)
class Trust:
    """The figures of `assess`, and their `verdict`."""

    features: pd.DataFrame
    """By name, steadiest first: `role`, `frequency`, `effect_alone`, `effect` and `stand_ins`.
    A kept column is not chosen, so it has no frequency."""
    others: dict[str, float]
    """The frequency of unlisted features that at least a quarter of the subsamples select."""
    accuracy: pd.DataFrame
    """By run and model: the mean number of `features`, each of `figures`, and its error."""
    figures: list[str]
    """The verdict rests on the first: "auc", "r2" or "concordance"."""
    prediction: str
    """How the selection predicts, beside a guess and all features."""
    folds: int
    subsamples: int

    @property
    def verdict(self) -> str:
        """Sum the figures up in a few sentences, which hold no name."""
        if not len(chosen := self.features["frequency"].dropna()):
            return self.prediction
        steady, kept = (chosen >= STEADY).sum(), len(self.features) - len(chosen)
        besides = f", not counting the {kept:,} that you kept" if kept else ""
        if len(chosen) == 1:
            subject = f"The one selected is{' not' * (not steady)}"
        else:
            subject = (
                f"Of the {len(chosen):,} selected, {steady:,} {'is' if steady == 1 else 'are'}"
            )
        again = f"chosen again in at least {STEADY:.0%} of subsamples"
        return f"{self.prediction} {subject} {again}{besides}."

    def __repr__(self) -> str:
        features = self.features.assign(stand_ins=self.features["stand_ins"].map(listed))
        tables = [t.round(3).to_string() for t in (features, self.accuracy) if len(t)]
        return "\n\n".join([self.verdict, *tables, NO_LEVERS])


def assess(
    result: Result,
    *,
    subsamples: int = 30,
    folds: Folds = 5,
    classifiers: Sequence[str] = MODELS,
    length: int | None = None,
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
    length : int, optional
        Assess the list cut to so many features, as by `shortlist`.

    Returns
    -------
    Trust

    Examples
    --------
    >>> import mbcore
    >>> data = mbcore.load_network("lucas").sample(2000, seed=0)
    >>> trust = assess(mbcore.select(data, "Lung_cancer", "dcmb"))
    >>> float(trust.features.loc["Smoking", "frequency"])
    1.0
    """
    *_, last = assessments(result, subsamples, folds, classifiers, length)
    return last


def assessments(
    result: Result,
    subsamples: int = 30,
    folds: Folds = 5,
    classifiers: Sequence[str] = MODELS,
    length: int | None = None,
) -> Iterator[Trust]:
    """Do what `assess` does, and yield the assessment so far after every few subsamples."""
    subsamples, models = _SUBSAMPLES.check(subsamples), check_classifiers(classifiers) or MODELS
    check_assessable(result)
    names, runs = shortlist.features(result, length), _cross_validate(result, folds, models, length)
    figure, each_fold = skill_name(result.data, result.target), next(iter(runs.values()))
    best = [_best(runs, run, figure) for run in dict.fromkeys(run for run, _ in runs)]
    prediction = prediction_verdict(*best, figure=figure, roles=result.data.roles, empty=not names)
    table, figures = _table(runs), list(each_fold[0][1])

    found = effects(result, names)
    for done, frequency in enumerate(selection_frequencies(result, subsamples, length), 1):
        if done % _AT_A_TIME == 0 or done == subsamples:
            features, others = _stability(result, found, frequency)
            yield Trust(features, others, table, figures, prediction, len(each_fold), done)


def _stability(
    result: Result, found: dict[str, Effect], frequency: dict[str, float]
) -> tuple[pd.DataFrame, dict[str, float]]:
    """Return `Trust.features` and `Trust.others`."""
    frequency, roles = frequency | dict.fromkeys(result.kept, math.nan), result.roles
    features = pd.DataFrame(
        [(roles.get(n, "selected"), frequency.get(n, 0.0), *effect) for n, effect in found.items()],
        index=pd.Index(list(found), name="feature"),
        columns=["role", "frequency", "effect_alone", "effect", "stand_ins"],
    ).sort_values(["frequency", "effect"], ascending=False)
    covered = {*found, *(name for effect in found.values() for name in effect.stand_ins)}
    return features, {n: f for n, f in frequency.items() if f >= _OFTEN and n not in covered}


def _cross_validate(
    result: Result, folds: Folds, models: Sequence[str], length: int | None
) -> _Runs:
    """Select without each fold, and score that selection, all features and a guess on it."""
    data, target, seed = result.data, result.target, result.settings["seed"]
    every, guess = all_features(result), PAST if data.roles.given else BASELINES["constant"]
    sample = np.ones(data.n_rows, dtype=bool)
    if data.n_rows >= 2 * MOST_SCORED_ROWS:
        (rows,) = folding.subsamples(data, target, 1, MOST_SCORED_ROWS / data.n_rows, seed ^ 1)
        sample = np.isin(np.arange(data.n_rows), rows)

    def score(split: Split) -> _Runs:
        holdout, runs = Holdout(data, target, *split, seed), defaultdict(list)
        again, judge = repeated(result, holdout.training), holdout.among(sample)
        selected = shortlist.features(again, length) if again else result.kept
        for run, names in ((SELECTED, selected), (BASELINES["all"], every), (guess, [])):
            same = run == BASELINES["constant"]  # Every model makes the same constant guess.
            for model in models[:1] if same else models:
                progress.tick()
                found = scores(judge, judge.forecast(names, model))
                runs[run, "" if same else title(model, judge.numeric)].append((len(names), found))
        return runs

    every_fold: _Runs = defaultdict(list)
    parts = splits(data, target, _of_rows_in_use(result, folds), seed)
    for runs in on_parts(result, score, parts, len(parts), "Cross-validating"):
        for key, found in runs.items():
            every_fold[key] += found
    return every_fold


def _of_rows_in_use(result: Result, folds: Folds) -> Folds:
    """Shorten folds that are given for every row of the table to the rows that were used."""
    source, target = result.problem.source, result.target
    if source.n_rows == result.data.n_rows or np.asarray(folds).shape != (source.n_rows,):
        return folds
    return np.asarray(folds)[~prepared(source, target, result.settings).missing(target)]


def _best(runs: _Runs, run: str, figure: str) -> list[Score]:
    """Return a run's scores in each fold, with the model that suits it best."""
    each = [[found[figure] for _, found in folds] for (r, _), folds in runs.items() if r == run]
    return max(each, key=lambda folds: estimate(folds).mean)


def _table(runs: _Runs) -> pd.DataFrame:
    rows = {}
    for key, folds in runs.items():
        rows[key] = {"features": fmean(count for count, _ in folds)}
        for figure in folds[0][1]:
            mean, error = estimate([found[figure] for _, found in folds])
            rows[key] |= {figure: mean, f"{figure}_error": error}
    return pd.DataFrame.from_dict(rows, orient="index")


def check_assessable(result: Result) -> None:
    """Refuse, with the reason, a result whose rows cannot be cross-validated."""
    if not result.problem.ci.encoding.test.reads_rows:
        raise InputError("The oracle reads no rows, so there is nothing to assess. Choose a test.")
    counts = result.data.to_frame([result.target])[result.target].value_counts()
    if counts.sum() < _FEWEST_ROWS or counts.iloc[1:].sum() < 2:
        raise InputError(
            f"Too few rows to assess the list. It takes {_FEWEST_ROWS} with a value of "
            f"{result.target!r}, and two outside its commonest value."
        )
