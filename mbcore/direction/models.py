"""The plain model on which lists of features are compared: linear, or logistic for classes."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np

from mbcore import progress
from mbcore.blas import one_thread
from mbcore.data.dataset import Dataset, in_use
from mbcore.data.survival import martingale_residuals
from mbcore.prediction.folds import splits
from mbcore.prediction.models import inputs

LISTS = {
    "causes": "The causes",
    "stable": "The stable list",
    "blanket": "The blanket",
    "lasso": "The lasso's choice",
    "all": "All features",
    "none": "No features",
}
"""The title of each list on which a model is trained."""

_RIDGE = 1.0
_PENALTIES, _STRETCH = np.geomspace(1, 0.003, 24), 12


class Design:
    """Some columns as a matrix of standard scores and indicators, with the outcomes to predict.

    The first `n_train` rows set the scales. A censored time becomes its martingale residual.
    """

    def __init__(
        self, data: Dataset, target: str, names: Iterable[str], n_train: int | None = None
    ) -> None:
        self.data, self.target = data, target
        self.numeric = data.is_numeric(target)
        self._given = data.roles.given
        self._terms = {
            name: inputs(data.column(name), _levels(data, name), n_train or data.n_rows)
            for name in (*self._given, *names)
        }
        values, event = data.column(target), data.roles.event
        if event is not None:
            values = martingale_residuals(values, event)
        classes = np.arange(_levels(data, target) or 0)
        self.outcomes = values[:, None] if self.numeric else 1.0 * (values[:, None] == classes)
        """Rows × 1 for a number, and otherwise an indicator for each class."""

    def matrix(self, names: Iterable[str], rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Return a constant, any past of the target, and the terms of these columns."""
        terms = [self._terms[name][rows] for name in (*self._given, *names)]
        return np.hstack([np.ones((len(self.outcomes[rows]), 1)), *terms])

    def width(self, names: Iterable[str]) -> int:
        return sum(self._terms[name].shape[1] for name in names)


def features(data: Dataset, target: str, but: str | None = None) -> list[str]:
    """List every column that a model could use."""
    names = (data.names[i] for i in in_use(data))
    return [name for name in names if name not in {target, but, *data.roles.given}]


@one_thread()
def fit(matrix: np.ndarray, outcomes: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """Fit a lightly penalised model. It forecasts in the shape of `outcomes`."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression, ridge_regression

    progress.tick()
    mean = outcomes.mean(axis=0)
    if matrix.shape[1] == 1 or (len(mean) > 1 and np.count_nonzero(mean) == 1):
        return lambda rows: np.tile(mean, (len(rows), 1))
    if len(mean) == 1:
        centre = matrix.mean(axis=0)
        weights = ridge_regression(matrix - centre, outcomes[:, 0] - mean, _RIDGE)
        return lambda rows: (mean + (rows - centre) @ weights)[:, None]
    solver = "newton-cholesky" if matrix.shape[1] * len(mean) <= 60 else "lbfgs"
    model = LogisticRegression(C=1 / _RIDGE, solver=solver)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(matrix[:, 1:], outcomes.argmax(axis=1))
    return lambda rows: model.predict_proba(rows[:, 1:]) @ np.eye(len(mean))[model.classes_]


@one_thread()
def lasso_choice(data: Dataset, target: str, names: Sequence[str], seed: int = 0) -> list[str]:
    """Return what the lasso keeps at the largest penalty within one standard error of the best.

    The error is that of five-fold cross-validation. Classes are fitted as indicators.
    """
    design = Design(data, target, names)
    xs, ys = design.matrix(names), design.outcomes
    ys = ys[:, 1:] if ys.shape[1] == 2 else ys
    pull = np.abs((ys - ys.mean(axis=0)).T @ xs).max() / len(xs)
    if not names or not pull or data.n_rows < 10:
        return []
    folds = [(_Lasso(xs[a], ys[a]), xs[b], ys[b]) for a, b in splits(data, target, 5, seed)]
    # Small penalties cost the most, so the path goes on only while the error still falls.
    for length in progress.steps(
        range(_STRETCH, len(_PENALTIES) + 1, _STRETCH), "Running the lasso"
    ):
        errors = [lasso.errors(x, y, pull * _PENALTIES[:length]) for lasso, x, y in folds]
        mean = np.mean(errors, axis=0)
        if (best := mean.argmin()) < length - 1:
            break
    chosen = np.argmax(mean <= mean[best] + np.std(errors, axis=0)[best] / np.sqrt(len(errors)))
    if not chosen:  # At the largest penalty, only rounding could let a term in.
        return []
    used = np.abs(_Lasso(xs, ys).path(pull * _PENALTIES[: chosen + 1])[..., -1]).sum(axis=0) > 0
    owners = np.repeat(np.arange(len(names)), [design.width([name]) for name in names])
    return [names[i] for i in np.unique(owners[used[len(used) - len(owners) :]])]


class _Lasso:
    """The lasso on some rows, whose sums are made once for any number of paths."""

    def __init__(self, xs: np.ndarray, ys: np.ndarray) -> None:
        self._centre, self._mean = xs.mean(axis=0), ys.mean(axis=0)
        xs, self._ys = xs - self._centre, np.ascontiguousarray((ys - self._mean).T)
        tall = len(xs) > xs.shape[1]
        self._xs = xs if tall else np.asfortranarray(xs)
        self._gram = xs.T @ xs if tall else False
        self._pulls = self._ys @ xs if tall else [None] * len(self._ys)

    def path(self, penalties: np.ndarray) -> np.ndarray:
        """Return outcomes × terms × penalties."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import lasso_path

        solve = partial(lasso_path, alphas=penalties, precompute=self._gram, check_input=False)
        pairs = zip(self._ys, self._pulls, strict=True)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return np.array([solve(self._xs, y, Xy=pull)[1] for y, pull in pairs])

    def errors(self, xs: np.ndarray, ys: np.ndarray, penalties: np.ndarray) -> np.ndarray:
        """Return the mean squared error on other rows, at each penalty."""
        forecasts = (xs - self._centre) @ self.path(penalties)
        return np.square(forecasts - (ys - self._mean).T[:, :, None]).mean(axis=(0, 1))


def _levels(data: Dataset, name: str) -> int | None:
    return None if data.is_numeric(name) else len(data.levels[data.slot[data.position(name)]])
