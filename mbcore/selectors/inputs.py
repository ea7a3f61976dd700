"""scikit-learn's X and y as one Dataset, and its positions and masks as names."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_array, check_consistent_length, column_or_1d

from mbcore.data.dataset import Dataset
from mbcore.errors import InputError
from mbcore.problem import as_list
from mbcore.reading.columns import TableBuilder
from mbcore.reading.spelling import Spelling


def unmasked(X: Any) -> Any:
    """Put gaps in place of masked values, which scikit-learn would use as if they were there."""
    if not np.ma.is_masked(X):
        return X
    return X.astype(float if X.dtype.kind in "biuf" else object).filled(np.nan)


def as_dataset(X: Any, y: Any, names: Sequence[str]) -> Dataset:
    """Type X and y as one table, with y last."""
    # A frame goes on as it is, since scikit-learn would give all its columns one dtype.
    if not isinstance(X, pd.DataFrame):
        X = check_array(unmasked(X), accept_sparse=True, dtype=None, ensure_all_finite=False)
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    if not isinstance(y, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        y = column_or_1d(unmasked(y), warn=True)
    y = pd.Series(y)
    check_consistent_length(X, y)

    target = "y" if y.name is None else str(y.name).strip() or "y"
    while target in names:
        target += "'"
    table, last = TableBuilder([*names, target], len(y), None, Spelling()), len(names)
    (table.add_frame if isinstance(X, pd.DataFrame) else table.add_array)(X)
    table.add_series(last, y)
    if table.numeric[last]:  # Ranks look like an identifier, but they are the target.
        table.left_out.pop(last, None)
    return table.finish()


def by_name(columns: Any, names: Sequence[str]) -> list[str]:
    """Read names, positions or a boolean mask as names."""
    chosen = as_list(columns)
    if not any(isinstance(column, bool | np.bool_) for column in chosen):
        return [one_name(column, names) for column in chosen]
    if len(chosen) != len(names):
        raise InputError(
            f"A mask has {len(chosen):,} values, and X has {len(names):,} columns. "
            "Give True or False for each."
        )
    return [name for name, marked in zip(names, chosen, strict=True) if marked]


def one_name(column: Any, names: Sequence[str]) -> Any:
    """Read a position as a name, and leave anything else as it is."""
    if isinstance(column, bool) or not isinstance(column, Integral):
        return column
    if not -len(names) <= int(column) < len(names):
        raise InputError(f"Position {column} goes past the {len(names):,} columns of X.")
    return names[int(column)]


def as_array(frame: pd.DataFrame) -> Any:
    """Return numbers if all the columns are numbers, or else objects, with NaN for every gap."""
    if frame.size and all(dtype.kind in "biuf" for dtype in frame.dtypes):
        return check_array(frame, accept_sparse="csr", dtype=None, ensure_all_finite=False)
    cells = frame.astype(object).where(frame.notna(), np.nan)
    plain = cells.infer_objects()
    return (plain if all(dtype.kind in "iuf" for dtype in plain.dtypes) else cells).to_numpy()
