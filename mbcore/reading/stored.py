"""Read the formats that store typed columns: Parquet, Stata, SPSS, SAS and MATLAB."""

from __future__ import annotations

import io

import numpy as np
import pandas as pd

from mbcore.data.batches import batches
from mbcore.errors import InputError
from mbcore.reading import files
from mbcore.reading.formats import damaged
from mbcore.reading.limits import check_width
from mbcore.reading.matlab import read_matlab
from mbcore.words import listed

_READSTAT = {"Stata": "dta", "SPSS": "sav", "SAS": "sas7bdat", "SAS transport": "xport"}
_FAULTS = (ArithmeticError, LookupError, OSError, TypeError, ValueError)
"""With which the libraries meet a damaged file, besides errors of their own."""
_CELL_BYTES = 8
_NUMBER_BYTES, _TEXT_BYTES = 16, 64
"""What a cell counts as in ReadStat's formats, where it may become a Python object."""


def read_frame(raw: bytes, form: str, encoding: str | None, notes: list[str]) -> pd.DataFrame:
    """Read a file whose format `format_of` has named."""
    if form == "Parquet":
        return _parquet(raw)
    return read_matlab(raw, notes) if form == "MATLAB" else _readstat(raw, form, encoding, notes)


def _parquet(raw: bytes) -> pd.DataFrame:
    import pyarrow as pa
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(pa.BufferReader(raw))
        about = file.metadata
        check_width(about.num_columns)
        stored = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
        files.check_unpacked(max(stored, _CELL_BYTES * about.num_rows * about.num_columns))
        schema = file.schema_arrow
        index = (schema.pandas_metadata or {}).get("index_columns", [])
        names = [name for name in dict.fromkeys(schema.names) if name not in index]
        # Text stays coded, since its repeats, written out, could be far larger than the file.
        texts = {f.name for f in schema if f.type in (pa.string(), pa.large_string())} & {*names}
        file = parquet.ParquetFile(pa.BufferReader(raw), read_dictionary=list(texts))
        first = file.read([name for name in index if name in schema.names]).to_pandas()
        keep = any(first.index.names) or first.index.dtype.kind == "M"
        parts = [first.reset_index(drop=not keep)]
        for batch in batches(len(names), about.num_rows, 1 << 23):
            table = file.read(names[batch], use_threads=False).unify_dictionaries()
            others = [i for i, name in enumerate(table.column_names) if name not in texts]
            coded = [i for i, name in enumerate(table.column_names) if name in texts]
            plain = table.select(others).to_pandas(use_threads=False).reset_index(drop=True).copy()
            text = table.select(coded).to_pandas(ignore_metadata=True, types_mapper=pd.ArrowDtype)
            text.columns = table.select(coded)[:0].to_pandas().columns
            parts.append(pd.concat([plain, text], axis=1).iloc[:, np.argsort(others + coded)])
    except InputError:
        raise
    except (pa.ArrowException, *_FAULTS):
        raise damaged("Parquet") from None
    return pd.concat(parts, axis=1)


def _readstat(raw: bytes, form: str, encoding: str | None, notes: list[str]) -> pd.DataFrame:
    import pyreadstat

    if form == "SAS transport" and len(raw) % 80:  # It has no count of rows, but whole records.
        raise damaged(form)
    read = getattr(pyreadstat, f"read_{_READSTAT[form]}")
    try:
        _, about = read(io.BytesIO(raw), metadataonly=True, encoding=encoding)
        check_width(about.number_columns)
        n_rows = about.number_rows or len(raw) // max(1, sum(about.variable_storage_width.values()))
        kinds = about.readstat_variable_types.values()
        row_bytes = sum(_TEXT_BYTES if kind == "string" else _NUMBER_BYTES for kind in kinds)
        files.check_unpacked(n_rows * row_bytes)
        frame, about = read(io.BytesIO(raw), encoding=encoding)
    except InputError:
        raise
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, *_FAULTS):
        raise InputError(
            f"The {form} file is damaged, cut short, or in an unusual encoding. Export it again, "
            "or set the option `encoding`."
        ) from None
    for name, kind in about.readstat_variable_types.items():
        if kind == "float" and frame[name].dtype.kind == "f":  # 5.1 came as 5.099999904632568.
            frame[name] = frame[name].to_numpy(np.float32).astype(str).astype(float)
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
