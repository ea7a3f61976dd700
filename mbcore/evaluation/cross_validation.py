"""Scores a method on rows that it never saw. Binning, tuning and selection happen in each fold."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from mbcore import clock, progress
from mbcore.api import Table, as_dataset, select
from mbcore.data.dataset import Dataset
from mbcore.errors import InputError
from mbcore.prediction.classifiers import Holdout
from mbcore.prediction.folds import Folds, assign_folds
from mbcore.prediction.options import CLASSIFIER
from mbcore.problem import column_list
from mbcore.result import Result

BASELINES = {"all": "All features", "constant": "Constant guess"}
"""What can stand in a method's place, with its title."""


class Fold(NamedTuple):
    selected: list[str]
    figures: dict[str, float]
    """`features`, `tests` and `seconds` of the selection. Then for each classifier, such as `nb`:
    `nb.seconds`, and either `nb.accuracy` and `nb.balanced` or, for a numeric target, `nb.r2`.
    SA-DCMB adds the score of each walk's own winner, `nb.walk1` and so on. The best of those is
    the paper's figure, and is optimistic, being chosen on the test rows."""


@dataclass(frozen=True)
class CrossValidation:
    folds: list[Fold]

    def values(self, figure: str) -> list[float]:
        """Return one of `Fold.figures` for every fold."""
        return [fold.figures[figure] for fold in self.folds]

    @property
    def means(self) -> dict[str, float]:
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
    """Score a method, or one of the `BASELINES`. `options` are those of `select`.

    `folds` is their number, or the fold of each row. The same `seed` gives the same folds.

    >>> import mbcore
    >>> data = mbcore.load_network("lucas").sample(1000, seed=0)
    >>> ours, guess = (cross_validate(data, "Lung_cancer", m).means for m in ("dcmb", "constant"))
    >>> ours["nb.accuracy"] > guess["nb.accuracy"]
    True
    """
    data, classifiers = as_dataset(data), check_classifiers(classifiers)
    fold_of = assign_folds(data, target, folds, options.get("seed", 0))
    numbers = progress.steps(range(1, fold_of.max() + 1), "Cross-validating")
    return CrossValidation(
        [run_fold(data, target, fold_of, i, method, classifiers, **options) for i in numbers]
    )


def read_folds(path: str | Path) -> np.ndarray:
    """Read a text file with a whole number, the fold, for each row of a table."""
    try:
        return np.array(Path(path).read_text("utf-8-sig").split(), dtype=np.intp)
    except (OSError, ValueError, OverflowError) as error:
        raise InputError(
            f"Cannot read folds from {path}: {error}. Give one number a row."
        ) from None


def run_fold(
    data: Dataset,
    target: str,
    fold_of: np.ndarray,
    fold: int,
    method: str,
    classifiers: Sequence[str],
    /,
    **options: Any,
) -> Fold:
    """Select and fit without the rows of one fold, and score on them."""
    train, test = (fold_of != fold) & (fold_of > 0), fold_of == fold
    selected, walks, tests, seconds = [], [], 0, 0.0
    if method == "all":
        exclude, keep = (column_list(data, options.get(key)) for key in ("exclude", "keep"))
        barred = {target, *exclude, *data.left_out.keys() - keep}
        selected = [name for name in data.names if name not in barred]
    elif method != "constant":
        rows, began = data.take(train), clock.now()
        result = select(rows, target, method, **options)
        selected, tests, seconds = result.selected, result.n_tests, clock.now() - began
        walks = _walks(result)

    figures = {"features": float(len(selected)), "tests": float(tests), "seconds": seconds}
    holdout = Holdout(data, target, train, test, options.get("seed", 0))
    for classifier in classifiers:
        progress.tick()
        began = clock.now()
        scores = _scores(holdout, selected, classifier) | {"seconds": clock.now() - began}
        if walks and classifier == result.options["classifier"]:
            scores |= {f"walk{i}": holdout.score(s, classifier) for i, s in enumerate(walks, 1)}
        figures |= {f"{classifier}.{name}": value for name, value in scores.items()}
    return Fold(selected, figures)


def check_classifiers(names: Sequence[str] | str) -> tuple[str, ...]:
    listed = [names] if isinstance(names, str) else names
    return tuple(dict.fromkeys(CLASSIFIER.check(str(name)) for name in listed))


def _walks(result: Result) -> list[list[str]]:
    """List what each of SA-DCMB's walks would have selected, had it been the only one."""
    if result.method != "sa-dcmb" or (tuning := result.details) is None:
        return []
    own = {"correct_neighbours": result.options["correct_neighbours"]}
    return [
        result.problem.select(result.target, "dcmb", False, k_or=k_or, k_and=k_and, **own).selected
        for k_or, k_and in map(tuning.setting, tuning.winners)
    ]


def _scores(holdout: Holdout, features: list[str], classifier: str) -> dict[str, float]:
    if holdout.numeric:
        return {"r2": holdout.score(features, classifier)}
    right = 1 - holdout.losses(features, classifier)
    recalls = [right[holdout.actual == label].mean() for label in np.unique(holdout.actual)]
    return {"accuracy": float(right.mean()), "balanced": fmean(recalls)}
