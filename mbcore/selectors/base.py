"""What all selectors share: fitting, transforming, copying, and their parameters' docs."""

from __future__ import annotations

import copy
import inspect
import textwrap
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from mbcore.api import select
from mbcore.data.knowledge import Knowledge
from mbcore.methods.registry import COMMON, METHODS
from mbcore.options import Option
from mbcore.result import Result
from mbcore.selectors import inputs
from mbcore.selectors.saved import SavedResult

Columns = Sequence[str | int | bool] | None

_SHARED_DOC = """\
    exclude: Columns that the method does not see: names, positions or a boolean mask.
    keep: Columns that are always selected, and known in every test.
    groups: The column of X whose equal values mark rows that belong together. None finds it
        where it is plain, and False does not. Labels given to `fit` come first.
    time: The column of X that orders a series, or True for the order of the rows. None and False
        are as for `groups`.
    lags: In a series, how many earlier values of each column are candidates. A column is selected
        if any of its lags is; `result_.lags` says which.
    event: The column of X that says whether y, a time, ended in the event or was censored.
    knowledge: A `mbcore.Knowledge` of the arrows, in which the target has y's name, or "y".

Attributes:
    support_: For each column of X, whether it is selected.
    result_: The `mbcore.Result`, with roles, scores and `why`. A pickle keeps its lists and
        scores, but never the training rows, which `why` and `trace` need.
    n_features_in_: The number of columns of X.
    feature_names_in_: Their names, if X had names that are all strings."""


def _documented(option: Option) -> str:
    none = f" (None: {option.none})" if option.none else ""
    text = f"{option.name}: {option.help} Give {option.allowed()}{none}. Default: {option.default}."
    return textwrap.fill(text, 96, initial_indent=" " * 4, subsequent_indent=" " * 8)


class Selector(SelectorMixin, BaseEstimator):
    """Runs `mbcore.select` with its parameters as the options."""

    _method: ClassVar[str]
    # Groups that a search routes to its splitter hold for the tests too, unless the user says no.
    __metadata_request__fit: ClassVar = {"groups": True}

    def __init_subclass__(cls, **kwargs: Any) -> None:
        """Complete the docstring's `{parameters}` from the registry, which declares them."""
        super().__init_subclass__(**kwargs)
        options = (*METHODS[cls._method].options, *COMMON) if hasattr(cls, "_method") else ()
        own = [
            _documented(option) for option in dict.fromkeys(options) if hasattr(cls, option.name)
        ]
        parameters = "\n".join([*own, _SHARED_DOC])
        cls.__doc__ = inspect.cleandoc(cls.__doc__ or "").replace("{parameters}", parameters)

    def _arguments(self) -> dict[str, Any]:
        return self.get_params(deep=False)

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Select the columns of X that matter for y.

        Args:
            X: An array, sparse matrix or DataFrame, with a row for each case. It may hold text,
                dates and gaps, and its columns are typed as `mbcore.read_table` types a file's.
            y: The target, of any type. Rows in which it is missing are dropped.
            groups: A label for each row, equal for rows that belong together, such as the visits
                of one patient.

        Returns:
            The selector, fitted.
        """
        validate_data(self, X, y, skip_check_array=True)
        numbered = (f"x{i}" for i in range(getattr(self, "n_features_in_", 0)))
        names = list(getattr(self, "feature_names_in_", numbered))
        data, arguments = inputs.as_dataset(X, y, names), self._arguments()
        for key in arguments.keys() & {"exclude", "keep"}:
            arguments[key] = inputs.by_name(arguments[key], data.names[:-1])
        for key in arguments.keys() & {"groups", "time", "event"}:
            arguments[key] = inputs.one_name(arguments[key], data.names[:-1])
        if groups is not None:
            arguments["groups"] = groups
        self.result_ = select(data, data.names[-1], **arguments)
        selected = set(self.result_.selected)
        self.support_ = np.array([name in selected for name in data.names[:-1]])
        return self

    def transform(self, X: Any) -> Any:
        """Keep the selected columns of X.

        Args:
            X: Rows with the columns that `fit` saw.

        Returns:
            An array, of objects unless all the kept columns are numbers; or a sparse matrix for a
            sparse one; or, after `set_output(transform="pandas")`, a DataFrame with its dtypes.
        """
        if not isinstance(X, pd.DataFrame):
            return super().transform(inputs.unmasked(X))
        mask = self.get_support()
        validate_data(self, X, skip_check_array=True, reset=False)
        if not mask.any():
            warnings.warn("No features were selected.", UserWarning, stacklevel=3)
        output = getattr(self, "_sklearn_output_config", {}).get("transform")
        as_frame = (output or get_config()["transform_output"]) != "default"
        return X.iloc[:, mask] if as_frame else inputs.as_array(X.iloc[:, mask])

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return self.support_

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__().items()
        return {k: SavedResult(v) if isinstance(v, Result) else v for k, v in state}

    def __copy__(self) -> Self:
        other = object.__new__(type(self))
        other.__dict__.update(self.__dict__)
        return other

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Copy all but the result, which is only read, and so can be shared."""
        other = memo[id(self)] = self.__copy__()
        own = {key: value for key, value in self.__dict__.items() if key != "result_"}
        other.__dict__.update(copy.deepcopy(own, memo))
        return other

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        tags.target_tags.required = True
        return tags


def default(name: str, method: str = "dcmb") -> Any:
    """Return an option's default, from the registry."""
    return next(o.default for o in (*METHODS[method].options, *COMMON) if o.name == name)


@dataclass(kw_only=True, eq=False, repr=False)
class OneMethod(Selector):
    """The parameters of every method."""

    seed: int = default("seed")
    exclude: Columns = None
    keep: Columns = None
    groups: str | int | bool | None = None
    time: str | int | bool | None = None
    lags: int | None = None
    event: str | int | None = None
    knowledge: Knowledge | None = None

    def _arguments(self) -> dict[str, Any]:
        return {"method": self._method, **super()._arguments()}


@dataclass(kw_only=True, eq=False, repr=False)
class TestingMethod(OneMethod):
    """The further parameters of a method that tests for independence."""

    alpha: float = default("alpha")
    max_conditioning: int | None = default("max_conditioning")
    test: Any = default("test")  # noqa: RUF009
    curves: str = default("curves")
    bins: int | None = default("bins")
    missing: str = default("missing")
