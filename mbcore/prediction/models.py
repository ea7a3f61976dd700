"""The simple models: naive Bayes's tables, and scikit-learn's estimators with their inputs."""

from __future__ import annotations

from typing import Any

import numpy as np

from mbcore.data.dataset import MISSING
from mbcore.errors import InputError

NEIGHBOURS = 10
MOST_LEVELS = 100
"""A category gives scikit-learn one indicator for each of at most this many commonest levels."""


def log_frequencies(codes: np.ndarray, levels: int, places: np.ndarray, n: int) -> np.ndarray:
    """Return ln P(level | class) with one added to each count. A last row of 0 serves `MISSING`."""
    counts = np.bincount((codes + np.intp(1)) * n + places, minlength=(levels + 1) * n)
    smoothed = counts.reshape(-1, n)[1:] + 1.0
    table = np.zeros((levels + 1, n))
    table[:-1] = np.log(smoothed / smoothed.sum(axis=0))
    return table


def binned(values: np.ndarray, train: np.ndarray) -> tuple[np.ndarray, int]:
    """Cut a number at quantiles of the training rows, which no skew or outlier can mislead."""
    taught = values[train][~np.isnan(values[train])]
    bins = min(10, max(3, round(len(taught) ** (1 / 3))))
    edges = np.unique(np.quantile(taught, np.arange(1, bins) / bins)) if len(taught) else taught
    # A cut at the largest value parts nothing, so a column that is mostly there is cut below it.
    edges = np.minimum(edges, np.nextafter(taught.max(initial=-np.inf), -np.inf))
    return np.where(np.isnan(values), MISSING, np.searchsorted(edges, values)), len(edges) + 1


def inputs(values: np.ndarray, levels: int | None, n_train: int) -> np.ndarray:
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


def estimator(classifier: Any, numeric: bool, n_rows: int, seed: int) -> Any:
    """Return an unfitted model, seeded wherever it has no seed of its own."""
    from sklearn.base import clone, is_classifier, is_regressor

    model = _named(classifier, numeric, n_rows) if isinstance(classifier, str) else classifier
    if not hasattr(model, "get_params") or isinstance(model, type):
        raise InputError(f"{model!r} is not a scikit-learn estimator. Pass one, such as SVC().")
    if not (is_regressor if numeric else is_classifier)(model):
        kind, needed = ("a quantity", "regressor") if numeric else ("a category", "classifier")
        name = type(model).__name__
        raise InputError(f"The target is {kind}, and {name} is no {needed}. Pass one.")
    unseeded = [k for k, v in model.get_params().items() if "random_state" in k and v is None]
    return clone(model).set_params(**dict.fromkeys(unseeded, seed))


def probabilities(model: Any, matrix: np.ndarray) -> np.ndarray:
    """Return the probability of each class. A model that gives none has its margins scaled."""
    if hasattr(model, "predict_proba"):
        return model.predict_proba(matrix)
    margins = model.decision_function(matrix)
    return softmax(np.column_stack([-margins, margins]) if margins.ndim == 1 else margins)


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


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
