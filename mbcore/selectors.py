"""scikit-learn feature selectors over `mbcore.select`."""

from __future__ import annotations

import inspect
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from mbcore.api import select
from mbcore.data.dataset import Dataset
from mbcore.errors import InputError
from mbcore.methods.registry import COMMON, METHODS
from mbcore.options import Option
from mbcore.problem import as_list
from mbcore.reading.columns import TableBuilder
from mbcore.reading.spelling import Spelling

__all__ = ["DCMBSelector", "MICISelector", "MethodSelector", "SADCMBSelector"]

Columns = Sequence[str | int] | None

_SHARED_DOC = """\
    exclude: Columns that the method does not see, by name or position.
    keep: Columns that are always selected, and known in every test.

Attributes:
    support_: For each column of X, whether it is selected.
    result_: The `mbcore.Result`, with roles, scores and `why`. It holds the training rows, so a
        pickle leaves it out.
    n_features_in_: The number of columns of X.
    feature_names_in_: Their names, if X had names that are all strings."""


def _documented(option: Option) -> str:
    none = f" (None: {option.none})" if option.none else ""
    text = f"{option.name}: {option.help} Give {option.allowed()}{none}. Default: {option.default}."
    return textwrap.fill(text, 96, initial_indent=" " * 4, subsequent_indent=" " * 8)


class _Selector(SelectorMixin, BaseEstimator):
    """Fits `support_`, and `result_`, which holds the training rows and so is never pickled."""

    _method: ClassVar[str]

    def __init_subclass__(cls, **kwargs: Any) -> None:
        """Complete the docstring's `{parameters}` from the registry, which declares them."""
        super().__init_subclass__(**kwargs)
        options = (*METHODS[cls._method].options, *COMMON) if hasattr(cls, "_method") else ()
        parameters = "\n".join([*map(_documented, dict.fromkeys(options)), _SHARED_DOC])
        cls.__doc__ = inspect.cleandoc(cls.__doc__ or "").replace("{parameters}", parameters)

    def _arguments(self) -> dict[str, Any]:
        return self.get_params(deep=False)

    def fit(self, X: Any, y: Any) -> Self:
        """Select the columns of X that matter for y.

        Args:
            X: An array, sparse matrix or DataFrame, with a row for each case. It may hold text,
                dates and gaps, and its columns are typed as `mbcore.read_table` types a file's.
            y: The target, of any type. Rows in which it is missing are dropped.

        Returns:
            The selector, fitted.
        """
        # A frame goes on as it is, since scikit-learn would give all its columns one dtype.
        validate_data(self, X, y, skip_check_array=True)
        if not isinstance(X, pd.DataFrame):
            X = check_array(X, accept_sparse=True, dtype=None, ensure_all_finite=False)
        if not isinstance(y, pd.Series):
            y = column_or_1d(y, warn=True)
        check_consistent_length(X, y)
        names = list(getattr(self, "feature_names_in_", (f"x{i}" for i in range(X.shape[1]))))
        data = _dataset(X, y, names)
        arguments = self._arguments()
        for key in ("exclude", "keep"):
            arguments[key] = _by_name(arguments.get(key), data.names[:-1])
        self.result_ = select(data, data.names[-1], **arguments)
        self.support_ = np.zeros(len(names), dtype=bool)
        self.support_[[data.position(name) for name in self.result_.selected]] = True
        return self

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
    table.add_series(last, pd.Series(y))
    if table.numeric[last]:  # Ranks look like an identifier, but they are the target.
        table.left_out.pop(last, None)
    return table.finish()


def _by_name(columns: Columns | str, names: Sequence[str]) -> list[str]:
    try:
        return [c if isinstance(c, str) else names[c] for c in as_list(columns)]
    except IndexError:
        raise InputError(f"{columns} goes past the {len(names):,} columns of X.") from None


class MethodSelector(_Selector):
    """Select with any method, and any options that `mbcore.select` takes.

    Args:
        method: A name in `mbcore.METHODS`.
        **options: The method's own options and the common ones. They are parameters like any
            other, so a grid search can set them.
    {parameters}

    Example:
        >>> import mbcore
        >>> X = mbcore.load_network("lucas").sample(5000, seed=0).to_frame()
        >>> y = X.pop("Lung_cancer")
        >>> selector = MethodSelector("iamb", alpha=0.001).fit(X, y)
        >>> sorted(selector.get_feature_names_out())
        ['Allergy', 'Coughing', 'Fatigue', 'Genetics', 'Smoking']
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
    """The options of every method."""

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
    """Select the Markov blanket that DCMB finds: the target's parents, children and spouses.

    Guo et al., "Causal Feature Selection With Dual Correction".

    Args:
    {parameters}

    Example:
        >>> import mbcore
        >>> X = mbcore.load_network("lucas").sample(5000, seed=0).to_frame()
        >>> y = X.pop("Lung_cancer")
        >>> selector = DCMBSelector(k_or=0.5, k_and=0.25).fit(X, y)
        >>> sorted(selector.get_feature_names_out())
        ['Allergy', 'Coughing', 'Fatigue', 'Genetics', 'Smoking']
    """

    _method = "dcmb"
    k_or: float = _default("k_or")
    k_and: float = _default("k_and")
    correct_neighbours: bool = _default("correct_neighbours")


@dataclass(eq=False, repr=False)
class SADCMBSelector(_OneMethod):
    """Select with DCMB, choosing `k_or` and `k_and` by annealing on a classifier's accuracy.

    Args:
    {parameters}

    Example:
        >>> import mbcore
        >>> X = mbcore.load_network("lucas").sample(5000, seed=0).to_frame()
        >>> y = X.pop("Lung_cancer")
        >>> selector = SADCMBSelector(classifier="nb").fit(X, y)
        >>> sorted(selector.get_feature_names_out())
        ['Allergy', 'Coughing', 'Fatigue', 'Genetics', 'Smoking']
    """

    _method = "sa-dcmb"
    classifier: Any = _default("classifier", _method)  # noqa: RUF009
    correct_neighbours: bool = _default("correct_neighbours", _method)
    inner_folds: int | None = _default("inner_folds", _method)


@dataclass(eq=False, repr=False)
class MICISelector(_OneMethod):
    """Select the features that MICI finds relevant and not redundant.

    Args:
    {parameters}

    Example:
        >>> import mbcore
        >>> X = mbcore.load_network("lucas").sample(5000, seed=0).to_frame()
        >>> y = X.pop("Lung_cancer")
        >>> selector = MICISelector(redundancy="screened").fit(X, y)
        >>> sorted(selector.get_feature_names_out())
        ['Coughing', 'Fatigue', 'Genetics', 'Smoking']
    """

    _method = "mici"
    threshold: float | None = _default("threshold", _method)
    redundancy: str = _default("redundancy", _method)
    graph_over: str = _default("graph_over", _method)
    graph_size: int = _default("graph_size", _method)
    colliders: str = _default("colliders", _method)
