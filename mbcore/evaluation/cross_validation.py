"""Scores a method on rows that it never saw. Binning, tuning and selection happen in each fold."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from mbcore import clock, progress
from mbcore.api import Table, as_dataset, select
from mbcore.data.codes import codes_as_levels
from mbcore.data.dataset import Dataset
from mbcore.data.prepare import ARGUMENTS, prepare
from mbcore.errors import InputError
from mbcore.methods.sa_dcmb import Tuning
from mbcore.prediction.classifiers import Holdout, holdouts
from mbcore.prediction.folds import Folds, splits
from mbcore.prediction.options import CLASSIFIER
from mbcore.prediction.scores import skill
from mbcore.problem import column_list
from mbcore.result import Result

BASELINES = {"all": "All features", "constant": "Constant guess"}
"""What can stand in a method's place, with its title."""


class Fold(NamedTuple):
    """What was selected without a fold's rows, and how well it predicts them."""

    selected: list[str]
    figures: dict[str, float]
    """`features`, `tests` and `seconds` of the selection. Then for each classifier, such as `nb`:
    `nb.seconds`, and either `nb.accuracy` and `nb.balanced`, `nb.r2` for a numeric target, or
    `nb.concordance` for a censored one.
    SA-DCMB adds the score of each walk's own winner, `nb.walk1` and so on. The best of those is
    the paper's figure, and is optimistic, being chosen on the test rows."""


@dataclass(frozen=True)
class CrossValidation:
    """The selection and the figures of each fold."""

    folds: list[Fold]

    def values(self, figure: str) -> list[float]:
        """Return one of `Fold.figures` for every fold."""
        return [fold.figures[figure] for fold in self.folds]

    @property
    def means(self) -> dict[str, float]:
        """Each of `Fold.figures`, averaged over the folds."""
        return {figure: fmean(self.values(figure)) for figure in self.folds[0].figures}


def cross_validate(
    data: Table,
    target: str,
    method: str = "dcmb",
    *,
    classifiers: Sequence[str] = ("nb",),
    folds: Folds = 5,
    **options: Any,
) -> CrossValidation:
    """Score a method on held-out rows, with its selection redone in every fold.

    Parameters
    ----------
    data : Dataset or DataFrame
    target : str
        The column to predict.
    method : str
        A key of `mbcore.METHODS`, or of `BASELINES`.
    classifiers : sequence of str
        The models that predict from the selected features: "nb", "knn", "tree", "svm" or "mlp".
    folds : int, sequence of int, or splitter
        Their number, the fold of each row, or one of scikit-learn's splitters. Given a number, they
        are stratified, keep groups whole and run forward in time.
    **options
        Those of `select`. The same `seed` gives the same folds.

    Returns
    -------
    CrossValidation

    Examples
    --------
    >>> import mbcore
    >>> data = mbcore.load_network("lucas").sample(1000, seed=0)
    >>> ours, guess = (cross_validate(data, "Lung_cancer", m).means for m in ("dcmb", "constant"))
    >>> ours["nb.accuracy"] > guess["nb.accuracy"]
    True
    """
    data, classifiers = prepared(as_dataset(data), target, options), check_classifiers(classifiers)
    seed = options.get("seed", 0)
    folded = holdouts(data, target, splits(data, target, folds, seed), seed)
    return CrossValidation([run_fold(fold, method, classifiers, **options) for fold in folded])


def prepared(data: Dataset, target: str, options: Mapping[str, Any]) -> Dataset:
    """Settle a table's roles, and which numbers are codes, on all its rows, as `select` would."""
    exclude, keep = (column_list(data, options.get(key)) for key in ("exclude", "keep"))
    roles = {key: options[key] for key in ARGUMENTS if key in options}
    return codes_as_levels(prepare(data, target, exclude=exclude, keep=keep, **roles))[0]


def all_features(result: Result) -> list[str]:
    """List the columns from which a result was selected."""
    data, encoding = result.data, result.problem.ci.encoding
    in_use = [name for name in data.left_out if encoding.variable(name) is not None]
    return _offered(data, result.target, (), [*result.kept, *in_use])


def _offered(data: Dataset, target: str, exclude: Any, keep: Any) -> list[str]:
    exclude, keep = column_list(data, exclude), column_list(data, keep)
    barred = {target, *exclude, *data.roles.given, *data.left_out.keys() - keep}
    return [name for name in data.names if name not in barred]


def read_folds(path: str | Path) -> np.ndarray:
    """Read the folds of a table from a file.

    Parameters
    ----------
    path : str or Path
        A text file with a whole number, the fold, for each row.

    Returns
    -------
    ndarray
        The fold of each row, as `cross_validate` takes it.
    """
    try:
        return np.array(Path(path).read_text("utf-8-sig").split(), dtype=np.intp)
    except (OSError, ValueError, OverflowError) as error:
        raise InputError(
            f"Cannot read folds from {path}: {error}. Give one number a row."
        ) from None


def run_fold(holdout: Holdout, method: str, classifiers: Sequence[str], /, **options: Any) -> Fold:
    """Select and fit on a holdout's training rows, and score on its test rows.

    Parameters
    ----------
    holdout : Holdout
    method, classifiers, **options
        As for `cross_validate`.

    Returns
    -------
    Fold
    """
    data, target = holdout.data, holdout.target
    if method == "constant":
        return _scored(holdout, [], classifiers)
    if method == "all":
        every = _offered(data, target, options.get("exclude"), options.get("keep"))
        return _scored(holdout, every, classifiers)
    rows = holdout.training
    with clock.Stopwatch() as selecting:
        result = select(rows, target, method, **options)
    fold = _scored(holdout, result.features, classifiers)
    fold.figures.update(tests=float(result.n_tests), seconds=selecting.seconds)
    if (judge := result.options.get("classifier")) in classifiers:
        for i, walk in enumerate(_walks(result), 1):
            fold.figures[f"{judge}.walk{i}"] = holdout.score(walk, judge)
    return fold


def _scored(holdout: Holdout, features: list[str], classifiers: Sequence[str]) -> Fold:
    figures = {"features": float(len(features)), "tests": 0.0, "seconds": 0.0}
    for classifier in classifiers:
        progress.tick()
        with clock.Stopwatch() as fitting:
            scores = _scores(holdout, features, classifier)
        scores["seconds"] = fitting.seconds
        figures |= {f"{classifier}.{name}": value for name, value in scores.items()}
    return Fold(features, figures)


def check_classifiers(names: Sequence[str] | str) -> tuple[str, ...]:
    """Read one classifier's name or several, and refuse any that is unknown."""
    listed = [names] if isinstance(names, str) else names
    return tuple(dict.fromkeys(CLASSIFIER.check(str(name)) for name in listed))


def _walks(result: Result) -> list[list[str]]:
    """List what each of SA-DCMB's walks would have selected, had it been the only one."""
    if not isinstance(tuning := result.details, Tuning):
        return []
    own = {"correct_neighbours": result.options["correct_neighbours"]}
    return [
        result.problem.select(result.target, "dcmb", False, k_or=k_or, k_and=k_and, **own).features
        for k_or, k_and in map(tuning.setting, tuning.winners)
    ]


def _scores(holdout: Holdout, features: list[str], classifier: str) -> dict[str, float]:
    if holdout.data.roles.event is not None:
        if math.isnan(value := skill(holdout, holdout.forecast(features, classifier)).value):
            raise InputError("A fold holds no event, so it cannot be scored. Use fewer folds.")
        return {"concordance": value}
    if holdout.numeric:
        return {"r2": holdout.score(features, classifier)}
    right = 1 - holdout.losses(features, classifier)
    recalls = [right[holdout.actual == label].mean() for label in np.unique(holdout.actual)]
    return {"accuracy": float(right.mean()), "balanced": fmean(recalls)}
