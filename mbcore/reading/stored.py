"""Read the formats that store typed columns: Parquet, Stata, SPSS, SAS and MATLAB."""

from __future__ import annotations

import io
import math
import warnings
import zlib
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from mbcore.errors import InputError
from mbcore.reading import files
from mbcore.reading.formats import damaged
from mbcore.reading.limits import check_width
from mbcore.words import listed

_READSTAT = {"Stata": "dta", "SPSS": "sav", "SAS": "sas7bdat", "SAS transport": "xport"}
_FAULTS = (ArithmeticError, LookupError, OSError, TypeError, ValueError)
"""With which the libraries meet a damaged file, besides errors of their own."""
_CELL_BYTES, _OBJECT_BYTES = 8, 32
"""What a cell takes in an array, and as the Python object that ReadStat may make of it."""


def read_frame(raw: bytes, form: str, encoding: str | None, notes: list[str]) -> pd.DataFrame:
    """Read a file whose format `format_of` has named."""
    if form == "Parquet":
        return _parquet(raw)
    return _matlab(raw, notes) if form == "MATLAB" else _readstat(raw, form, encoding, notes)


def _parquet(raw: bytes) -> pd.DataFrame:
    import pyarrow as pa
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(pa.BufferReader(raw))
        about = file.metadata
        check_width(about.num_columns)
        stored = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
        files.check_unpacked(max(stored, _CELL_BYTES * about.num_rows * about.num_columns))
        frame = file.read(use_threads=False).to_pandas(split_blocks=True, self_destruct=True)
    except (pa.ArrowException, OSError):
        raise damaged("Parquet") from None
    dated = isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex)
    return frame.reset_index(allow_duplicates=True) if dated or any(frame.index.names) else frame


def _readstat(raw: bytes, form: str, encoding: str | None, notes: list[str]) -> pd.DataFrame:
    import pyreadstat

    read = getattr(pyreadstat, f"read_{_READSTAT[form]}")
    try:
        _, about = read(io.BytesIO(raw), metadataonly=True, encoding=encoding)
        check_width(about.number_columns)
        n_rows = about.number_rows or len(raw) // max(1, sum(about.variable_storage_width.values()))
        files.check_unpacked(_OBJECT_BYTES * n_rows * about.number_columns)
        frame, about = read(io.BytesIO(raw), encoding=encoding)
    except InputError:
        raise
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, *_FAULTS):
        raise InputError(
            f"The {form} file is damaged, cut short, or in an unusual encoding. Export it again, "
            "or set the option `encoding`."
        ) from None
    partly = []
    for name, label_of in about.variable_value_labels.items():
        codes, values = pd.factorize(frame[name], sort=True)
        labels = [label_of.get(value) for value in values]
        if None not in labels and len(set(labels)) == len(labels):
            frame[name] = pd.Categorical.from_codes(codes, labels, ordered=True)
        elif any(labels):
            partly.append(name)
    if partly:
        notes.append(f"Only some values have labels, so the numbers are used in {listed(partly)}.")
    return frame


def _matlab(raw: bytes, notes: list[str]) -> pd.DataFrame:
    """Put side by side the variables that have a row for each case, such as X and Y."""
    variables = _matlab_variables(raw)
    if not variables:
        raise InputError(
            "The MATLAB file holds no matrix. Save a table with writetable, as CSV or Excel."
        )
    n_rows, width = max(variables.values(), key=np.size).shape
    lengths = Counter(x.size for x in variables.values() if 1 in x.shape and x.dtype.kind != "O")
    if lengths[width] and not lengths[n_rows]:  # A target beside a matrix with cases in columns.
        n_rows, width = width, n_rows
    parts, used = {}, set()
    for name, matrix in variables.items():
        if n_rows in matrix.shape:
            parts[name] = pd.DataFrame(matrix if len(matrix) == n_rows else matrix.T)
    for name, part in parts.items():
        headers = [
            other
            for other, x in variables.items()
            if other not in parts and x.dtype.kind == "O" and x.size == part.shape[1] > 1
        ]
        numbered = [name] if part.shape[1] == 1 else [f"{name}{i + 1}" for i in part.columns]
        part.columns = variables[headers[0]].ravel() if headers else numbered
        used |= {name, *headers[:1]}
    if others := [name for name in variables if name not in used]:
        notes.append(f"Skipped {listed(others)}, for not having {n_rows:,} rows.")
    return pd.concat(parts.values(), axis=1)


def _matlab_variables(raw: bytes) -> dict[str, np.ndarray]:
    """Return each matrix, or list of text, also among the fields of a struct."""
    from scipy.io import matlab

    try:
        with warnings.catch_warnings(action="ignore"):
            shapes = [shape for _, shape, _ in matlab.whosmat(io.BytesIO(raw))]
            files.check_unpacked(_CELL_BYTES * sum(map(math.prod, shapes)))
            content = matlab.loadmat(io.BytesIO(raw), simplify_cells=True, spmatrix=False)
    except InputError:
        raise
    except (matlab.MatReadError, zlib.error, *_FAULTS):
        raise damaged("MATLAB") from None
    found: dict[str, Any] = {}
    for name, value in content.items():
        found |= value if isinstance(value, dict) else {name: value}
    matrices = {}
    for name, value in found.items():
        if hasattr(value, "toarray"):
            files.check_unpacked(_CELL_BYTES * math.prod(value.shape))
            value = value.toarray()
        if type(value) is np.ndarray and value.dtype.kind in "biufUO" and value.size > 1:
            value = value.astype(object) if value.dtype.kind == "U" else value
            if value.ndim <= 2 and not name.startswith("__"):
                matrices[name] = value.reshape(len(value), -1)
    return matrices
