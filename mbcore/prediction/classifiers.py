"""Turns selected columns into predictions: fitted on some rows, and judged on others."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from mbcore import progress
from mbcore.data.dataset import MISSING, Dataset
from mbcore.errors import InputError
from mbcore.prediction.folds import Split
from mbcore.prediction.options import CLASSIFIER, CLASSIFIERS

Rows = np.ndarray | Sequence[int]

NEIGHBOURS = 10
MOST_LEVELS = 100
"""A category gives scikit-learn one indicator for each of at most this many commonest levels."""
MOST_SVM_ROWS = 5_000
"""An SVM's cost is quadratic in the rows, so it is fitted on a sample of this many."""
_BATCH = 2_000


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
    classifier is a key of `CLASSIFIERS` or a scikit-learn estimator. Nothing is learnt from the
    test rows.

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
        values = data.column(target)
        self._taught, self.actual = values[self.train], values[self.test]
        self._evidence: dict[str, tuple[np.ndarray, np.ndarray]] = {}

    @property
    def training(self) -> Dataset:
        """The table of the training rows."""
        return self.data.take(self.train)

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
        classifier, names = CLASSIFIER.check(classifier), sorted(set(features))
        if self.target in names:
            raise InputError(f"{self.target!r} is the target, so it cannot be a feature too.")
        if not self.numeric and (classifier == "nb" or not names or len(self._classes[0]) == 1):
            return self._naive_bayes(names)
        if not names:
            return np.full(len(self.test), self._taught.mean())
        return self._fitted(names, classifier)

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
        """Predict as `CategoricalNB` does when told every level. A missing value says nothing."""
        classes, places = self._classes
        joint = np.tile(np.log(np.bincount(places)), (len(self.test), 1))
        for name in names:
            if name not in self._evidence:
                progress.tick()
                codes, levels = self._column(name)
                if levels is None:
                    codes, levels = _binned(codes, self.train)
                table = _log_frequencies(codes[self.train], levels, places, len(classes))
                self._evidence[name] = table, codes[self.test]
            table, seen = self._evidence[name]
            joint += table.take(seen, axis=0)
        return classes[joint.round(9).argmax(axis=1)]

    def _fitted(self, names: list[str], classifier: Any) -> np.ndarray:
        from sklearn.exceptions import ConvergenceWarning

        train, taught = self.train, self._taught
        if classifier == "svm" and len(train) > MOST_SVM_ROWS:
            sample = np.random.default_rng(self.seed).permutation(len(train))[:MOST_SVM_ROWS]
            if not self.numeric:  # No class may be lost to the sample.
                sample = np.union1d(sample, np.unique(taught, return_index=True)[1])
            train, taught = train[sample], taught[sample]
        rows = np.concatenate([train, self.test])
        columns = (self._column(name) for name in names)
        matrix = np.hstack([_inputs(v[rows], levels, len(train)) for v, levels in columns])
        model = _estimator(classifier, self.numeric, len(train), self.seed)
        predicted = []
        try:
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                model.fit(matrix[: len(train)], taught)
            for start in range(len(train), len(rows), _BATCH):
                progress.tick()
                predicted.append(model.predict(matrix[start : start + _BATCH]))
        except ValueError as error:
            raise InputError(
                f"{title(classifier, self.numeric)} cannot be fitted to these rows: {error} "
                "Choose another classifier."
            ) from error
        return np.concatenate(predicted)


def _log_frequencies(codes: np.ndarray, levels: int, places: np.ndarray, n: int) -> np.ndarray:
    """Return ln P(level | class) with one added to each count. A last row of 0 serves `MISSING`."""
    counts = np.bincount((codes + np.intp(1)) * n + places, minlength=(levels + 1) * n)
    smoothed = counts.reshape(-1, n)[1:] + 1.0
    table = np.zeros((levels + 1, n))
    table[:-1] = np.log(smoothed / smoothed.sum(axis=0))
    return table


def _binned(values: np.ndarray, train: np.ndarray) -> tuple[np.ndarray, int]:
    """Cut a number at quantiles of the training rows, which no skew or outlier can mislead."""
    taught = values[train][~np.isnan(values[train])]
    bins = min(10, max(3, round(len(taught) ** (1 / 3))))
    edges = np.unique(np.quantile(taught, np.arange(1, bins) / bins)) if len(taught) else taught
    # A cut at the largest value parts nothing, so a column that is mostly there is cut below it.
    edges = np.minimum(edges, np.nextafter(taught.max(initial=-np.inf), -np.inf))
    return np.where(np.isnan(values), MISSING, np.searchsorted(edges, values)), len(edges) + 1


def _inputs(values: np.ndarray, levels: int | None, n_train: int) -> np.ndarray:
    """Standardise a number, or give a category indicators, by its first `n_train` values.

    Whatever is missing, or was not seen among those, becomes zero.
    """
    taught = values[:n_train]
    if levels is None:
        taught = taught[~np.isnan(taught)]
        if not len(taught) or taught.min() == taught.max():
            return np.zeros((len(values), 1), np.float32)
        size = np.abs(taught).max()  # The squares could overflow.
        values, taught = values[:, None] / size, taught / size
        return np.nan_to_num((values - taught.mean()) / taught.std()).astype(np.float32)
    counts = np.bincount(taught[taught >= 0], minlength=1)
    common = np.sort(np.argsort(-counts, kind="stable")[:MOST_LEVELS])
    return ((values[:, None] == common) & (counts[common] > 0)).astype(np.float32)


def _estimator(classifier: Any, numeric: bool, n_rows: int, seed: int) -> Any:
    """Return an unfitted model, seeded wherever it has no seed of its own."""
    from sklearn.base import clone, is_classifier, is_regressor

    model = _named(classifier, numeric, n_rows) if isinstance(classifier, str) else classifier
    if not hasattr(model, "get_params") or isinstance(model, type):
        raise InputError(f"{model!r} is not a scikit-learn estimator. Pass one, such as SVC().")
    if not (is_regressor if numeric else is_classifier)(model):
        kind, needed = ("a quantity", "regressor") if numeric else ("a category", "classifier")
        raise InputError(f"The target is {kind}, and {title(model)} is no {needed}. Pass one.")
    unseeded = [k for k, v in model.get_params().items() if "random_state" in k and v is None]
    return clone(model).set_params(**dict.fromkeys(unseeded, seed))


def _named(name: str, numeric: bool, n_rows: int) -> Any:
    from sklearn import compose, linear_model, neighbors, neural_network, preprocessing, svm, tree

    k = min(NEIGHBOURS, n_rows)
    if not numeric:
        return {
            "knn": neighbors.KNeighborsClassifier(k),
            "tree": tree.DecisionTreeClassifier(),
            "svm": svm.SVC(),
            "mlp": neural_network.MLPClassifier((32,), learning_rate_init=0.01, tol=1e-3),
        }[name]
    regressor = {
        "nb": linear_model.Ridge(),
        "knn": neighbors.KNeighborsRegressor(k),
        "tree": tree.DecisionTreeRegressor(min_samples_leaf=5),
        "svm": svm.SVR(),
        "mlp": neural_network.MLPRegressor(
            hidden_layer_sizes=(32,), learning_rate_init=0.01, tol=1e-3
        ),
    }[name]
    return compose.TransformedTargetRegressor(regressor, transformer=preprocessing.StandardScaler())
