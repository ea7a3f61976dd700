"""scikit-learn feature selectors over `mbcore.select`.

>>> import mbcore
>>> from mbcore.selectors import DCMBSelector
>>> X = mbcore.load_network("lucas").sample(5000, seed=0).to_frame()
>>> y = X.pop("Lung_cancer")
>>> sorted(DCMBSelector().fit(X, y).get_feature_names_out())
['Allergy', 'Coughing', 'Fatigue', 'Genetics', 'Smoking']
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import (
    check_array,
    check_is_fitted,
    column_or_1d,
)

from mbcore.api import select
from mbcore.data.dataset import Dataset
from mbcore.errors import InputError
from mbcore.methods.registry import COMMON, METHODS
from mbcore.problem import as_list
from mbcore.reading.columns import TableBuilder, is_plain
from mbcore.reading.spelling import Spelling

__all__ = ["DCMBSelector", "MICISelector", "MethodSelector", "SADCMBSelector"]

Columns = Sequence[str | int] | None


class _Selector(SelectorMixin, BaseEstimator):
    """Fits `support_`, and `result_`, which holds the training rows and so is never pickled."""

    def _arguments(self) -> dict[str, Any]:
        return self.get_params(deep=False)

    def fit(self, X: Any, y: Any) -> Self:
        """Select columns of an array, sparse matrix or DataFrame, typed as `read_table` does."""
        given, (X, y) = X, self._checked(X, y)
        names = self._note_features(given, X.shape[1])
        data = _dataset(X, y, names)
        arguments = self._arguments()
        for key in ("exclude", "keep"):
            arguments[key] = _by_name(arguments.get(key), data.names[:-1])
        self.result_ = select(data, data.names[-1], **arguments)
        self.support_ = np.zeros(len(names), dtype=bool)
        self.support_[[data.position(name) for name in self.result_.selected]] = True
        return self

    def _checked(self, X: Any, y: Any) -> tuple[Any, Any]:
        """Leave to scikit-learn only unusual input: its checks take as long as a small run."""
        if y is None:
            raise InputError(
                f"{type(self).__name__} requires y to be passed, but the target y is None."
            )
        array = (isinstance(X, np.ndarray) or issparse(X)) and is_plain(X.dtype)
        if not (isinstance(X, pd.DataFrame) or (array and X.ndim == 2 and all(X.shape))):
            X = check_array(X, accept_sparse=True, dtype=None, ensure_all_finite=False)
        if not (isinstance(y, pd.Series) or (type(y) is np.ndarray and y.ndim == 1)):
            y = column_or_1d(y, warn=True)
        if X.shape[0] != len(y):
            raise InputError(f"X has {X.shape[0]:,} rows and y has {len(y):,}. Give a y for each.")
        return X, y

    def _note_features(self, X: Any, count: int) -> list[str]:
        """Set what scikit-learn's `transform` checks its input against, and return the names."""
        self.n_features_in_ = count
        self.__dict__.pop("feature_names_in_", None)
        columns = getattr(X, "columns", ())
        labels = columns.tolist() if isinstance(columns, pd.Index) else list(columns)
        if set(map(type, labels)) != {str}:
            return [f"x{i}" for i in range(count)]
        self.feature_names_in_ = np.array(labels, dtype=object)
        return labels

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return self.support_

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in super().__getstate__().items() if key != "result_"}

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        tags.target_tags.required = True
        return tags


def _dataset(X: Any, y: Any, names: list[str]) -> Dataset:
    """Type X and y as one table, with y last."""
    target = "y" if getattr(y, "name", None) is None else str(y.name).strip() or "y"
    while target in names:
        target += "'"
    table, last = TableBuilder([*names, target], len(y), None, Spelling()), len(names)
    (table.add_frame if isinstance(X, pd.DataFrame) else table.add_array)(X)
    table.add_series(last, y)
    if table.numeric[last]:  # Ranks look like an identifier, but they are the target.
        table.left_out.pop(last, None)
    return table.finish()


def _by_name(columns: Columns | str, names: Sequence[str]) -> list[str]:
    try:
        return [c if isinstance(c, str) else names[c] for c in as_list(columns)]
    except IndexError:
        raise InputError(f"{columns} goes past the {len(names):,} columns of X.") from None


class MethodSelector(_Selector):
    """Select with any method in `mbcore.METHODS`, and any options that `mbcore.select` takes.

    Options are parameters like any other, so a grid search can set them.
    """

    def __init__(self, method: str = "dcmb", **options: Any) -> None:
        self.method = method
        self._given = tuple(options)
        self.__dict__.update(options)

    def _get_param_names(self) -> list[str]:
        return ["method", *self._given]

    def set_params(self, **params: Any) -> Self:
        new = {
            k: v for k, v in params.items() if "__" not in k and k not in self._get_param_names()
        }
        self._given += tuple(new)
        self.__dict__.update(new)
        return super().set_params(**params)


def _default(name: str, method: str = "dcmb") -> Any:
    return next(o.default for o in (*METHODS[method].options, *COMMON) if o.name == name)


@dataclass(kw_only=True, eq=False, repr=False)
class _OneMethod(_Selector):
    """The options of every method. `exclude` and `keep` take names or positions."""

    _method: ClassVar[str]
    alpha: float = _default("alpha")
    max_conditioning: int | None = _default("max_conditioning")
    test: str = _default("test")
    curves: str = _default("curves")
    bins: int | None = _default("bins")
    missing: str = _default("missing")
    seed: int = _default("seed")
    exclude: Columns = None
    keep: Columns = None

    def _arguments(self) -> dict[str, Any]:
        return {"method": self._method, **super()._arguments()}


@dataclass(eq=False, repr=False)
class DCMBSelector(_OneMethod):
    """Select the Markov blanket that DCMB finds."""

    _method = "dcmb"
    k_or: float = _default("k_or")
    k_and: float = _default("k_and")
    correct_neighbours: bool = _default("correct_neighbours")


@dataclass(eq=False, repr=False)
class SADCMBSelector(_OneMethod):
    """Select with DCMB, choosing `k_or` and `k_and` by annealing on a classifier's accuracy."""

    _method = "sa-dcmb"
    classifier: Any = _default("classifier", _method)  # noqa: RUF009
    correct_neighbours: bool = _default("correct_neighbours", _method)
    inner_folds: int | None = _default("inner_folds", _method)


@dataclass(eq=False, repr=False)
class MICISelector(_OneMethod):
    """Select the features that MICI finds relevant and not redundant."""

    _method = "mici"
    threshold: float | None = _default("threshold", _method)
    redundancy: str = _default("redundancy", _method)
    graph_over: str = _default("graph_over", _method)
    graph_size: int = _default("graph_size", _method)
    colliders: str = _default("colliders", _method)
