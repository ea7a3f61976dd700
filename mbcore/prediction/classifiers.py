"""Turns selected columns into predictions: fitted on some rows, and judged on others."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from mbcore import progress
from mbcore.data.dataset import Dataset
from mbcore.data.survival import martingale_residuals
from mbcore.errors import InputError
from mbcore.prediction import boosting, models
from mbcore.prediction.folds import Split, cases
from mbcore.prediction.options import CLASSIFIER, CLASSIFIERS

Rows = np.ndarray | Sequence[int]

MOST_SVM_ROWS = 5_000
"""An SVM's cost is quadratic in the rows, so it is fitted on a sample of this many."""
_BATCH = 2_000
_Ask = Callable[[Any, np.ndarray], np.ndarray]


def title(classifier: Any, numeric: bool = False) -> str:
    """Name a classifier, or its counterpart for a numeric target, in plain words."""
    if not isinstance(classifier, str):
        return type(classifier).__name__
    name = CLASSIFIER.check(classifier)
    return "linear regression" if numeric and name == "nb" else CLASSIFIERS[name]


def holdouts(
    data: Dataset, target: str, splits: Sequence[Split], seed: int = 0
) -> Iterator[Holdout]:
    """Go through the folds of a cross-validation, reporting progress.

    Whatever is tuned or selected must come from each holdout's `training` alone.
    """
    for split in progress.steps(splits, "Cross-validating"):
        yield Holdout(data, target, *split, seed)


class Holdout:
    """One split of a table, on which any number of feature sets and classifiers can be scored.

    `train` and `test` are row positions or masks; rows that lack the target are dropped. A
    classifier is a key of `CLASSIFIERS` or a scikit-learn estimator. No model reads the test rows'
    target. Each also sees the target's past, where `data.roles` gives it. For a censored time, the
    simple models predict its martingale residual.

    >>> import mbcore
    >>> data = mbcore.load_network("lucas").sample(1000, seed=0)
    >>> split = Holdout(data, "Lung_cancer", range(900), range(900, 1000))
    >>> split.score(["Smoking", "Coughing", "Genetics"]) > split.score([])
    True
    """

    def __init__(self, data: Dataset, target: str, train: Rows, test: Rows, seed: int = 0) -> None:
        self.data, self.target, self.seed = data, target, seed
        self.numeric = data.is_numeric(target)
        """Whether the target is a quantity, so that the score is R² rather than accuracy."""
        known, every = ~data.missing(target), np.arange(data.n_rows)
        chosen = (every[np.asarray(rows)] if len(rows) else every[:0] for rows in (train, test))
        self.train, self.test = (rows[known[rows]] for rows in chosen)
        if not (len(self.train) and len(self.test)):
            raise InputError(
                f"Too few rows have a value of {target!r} both to fit a model and to score it. "
                "Use more rows, or fewer folds."
            )
        self._taught, self.actual = self._outcomes(self.train), self._outcomes(self.test)
        self._evidence: dict[str, tuple[np.ndarray, np.ndarray]] = {}

    def _outcomes(self, rows: np.ndarray) -> np.ndarray:
        values, event = self.data.column(self.target)[rows], self.data.roles.event
        return values if event is None else martingale_residuals(values, event[rows])

    @property
    def training(self) -> Dataset:
        """The table of the training rows."""
        return self.data.take(self.train)

    @cached_property
    def cases(self) -> np.ndarray:
        """For each test row, the number of the independent case that it is part of."""
        return np.unique(cases(self.data)[self.test], return_inverse=True)[1]

    @cached_property
    def guess(self) -> np.ndarray:
        """The forecast from no features: the training mean, or in a series the past's."""
        return self.forecast(())

    def among(self, rows: np.ndarray) -> Holdout:
        """Return the same split of only the rows that a mask marks."""
        train, test = (part[rows[part]] for part in (self.train, self.test))
        return Holdout(self.data, self.target, train, test, self.seed)

    def score(self, features: Iterable[str], classifier: Any = "nb") -> float:
        """Return the accuracy from 0 to 1, or R² against predicting the training mean."""
        loss = self.losses(features, classifier).mean()
        if not self.numeric:
            return float(1 - loss)
        baseline = self.losses(()).mean()
        return float(1 - loss / baseline) if baseline else 0.0

    def losses(self, features: Iterable[str], classifier: Any = "nb") -> np.ndarray:
        """Return each test row's squared error, or 1 where its class is wrong and 0 where right."""
        predicted = self.predict(features, classifier)
        return (predicted - self.actual) ** 2 if self.numeric else 1.0 * (predicted != self.actual)

    def predict(self, features: Iterable[str], classifier: Any = "nb") -> np.ndarray:
        """Predict the test rows, as numbers or as the target's codes, like `actual`.

        With no features, the prediction is the training rows' mean or commonest class.
        """
        classifier, names = CLASSIFIER.check(classifier), self._names(features)
        if self.numeric:
            return self.forecast(names, classifier)
        if classifier in ("nb", "boosted") or self._needs_no_model(names):
            return self.forecast(names, classifier).argmax(axis=1)
        return self._fitted(names, classifier, _predictions)

    def forecast(self, features: Iterable[str], classifier: Any = "nb") -> np.ndarray:
        """Predict the test rows, as numbers or with a probability for each of the target's codes.

        For a censored time, a higher number means an earlier event.
        """
        classifier, names = CLASSIFIER.check(classifier), self._names(features)
        if classifier == "boosted" and not self._needs_no_model(names):
            return boosting.predict(self.data, self.target, names, self.train, self.test)
        if self.numeric and not names:
            return np.full(len(self.test), self._taught.mean())
        if self.numeric:
            return self._fitted(names, classifier, _predictions)
        chances = np.zeros((len(self.test), self._column(self.target)[1] or 0))
        if classifier == "nb" or self._needs_no_model(names):
            chances[:, self._classes[0]] = self._naive_bayes(names)
        else:
            chances[:, self._classes[0]] = self._fitted(names, classifier, models.probabilities)
        return chances

    def _names(self, features: Iterable[str]) -> list[str]:
        names = sorted({*features, *self.data.roles.given})
        if self.target in names:
            raise InputError(f"{self.target!r} is the target, so it cannot be a feature too.")
        return names

    def _needs_no_model(self, names: list[str]) -> bool:
        return not names or (not self.numeric and len(self._classes[0]) == 1)

    def _column(self, name: str) -> tuple[np.ndarray, int | None]:
        """Return a column's values, and its number of levels if it is a category."""
        data = self.data
        levels = None if data.is_numeric(name) else len(data.levels[data.slot[data.position(name)]])
        return data.column(name), levels

    @cached_property
    def _classes(self) -> tuple[np.ndarray, np.ndarray]:
        """The classes of the training rows, and each row's place among them."""
        classes, places = np.unique(self._taught, return_inverse=True)
        return classes, places

    def _naive_bayes(self, names: list[str]) -> np.ndarray:
        """Weigh the classes as `CategoricalNB` does when told every level. A gap says nothing."""
        classes, places = self._classes
        joint = np.tile(np.log(np.bincount(places)), (len(self.test), 1))
        for name in names:
            if name not in self._evidence:
                progress.tick()
                codes, levels = self._column(name)
                if levels is None:
                    codes, levels = models.binned(codes, self.train)
                table = models.log_frequencies(codes[self.train], levels, places, len(classes))
                self._evidence[name] = table, codes[self.test]
            table, seen = self._evidence[name]
            joint += table.take(seen, axis=0)
        return models.softmax(joint.round(9))

    def _fitted(self, names: list[str], classifier: Any, ask: _Ask) -> np.ndarray:
        from sklearn.exceptions import ConvergenceWarning

        train, taught = self.train, self._taught
        if classifier == "svm" and len(train) > MOST_SVM_ROWS:
            sample = np.random.default_rng(self.seed).permutation(len(train))[:MOST_SVM_ROWS]
            if not self.numeric:  # No class may be lost to the sample.
                sample = np.union1d(sample, np.unique(taught, return_index=True)[1])
            train, taught = train[sample], taught[sample]
        rows = np.concatenate([train, self.test])
        columns = (self._column(name) for name in names)
        matrix = np.hstack([models.inputs(v[rows], levels, len(train)) for v, levels in columns])
        model = models.estimator(classifier, self.numeric, len(train), self.seed)
        predicted = []
        try:
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                model.fit(matrix[: len(train)], taught)
            for start in range(len(train), len(rows), _BATCH):
                progress.tick()
                predicted.append(ask(model, matrix[start : start + _BATCH]))
        except ValueError as error:
            raise InputError(
                f"{title(classifier, self.numeric)} cannot be fitted to these rows: {error} "
                "Choose another classifier."
            ) from error
        return np.concatenate(predicted)


def _predictions(model: Any, matrix: np.ndarray) -> np.ndarray:
    return model.predict(matrix)
