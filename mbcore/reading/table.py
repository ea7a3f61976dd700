"""Read a table from a file: the one entrance for the page, the function and the command."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import replace
from io import BytesIO

from mbcore.data.dataset import Dataset
from mbcore.errors import InputError
from mbcore.reading import files
from mbcore.reading.columns import Types, check_width, from_frame
from mbcore.reading.dialect import SEPARATORS
from mbcore.reading.spelling import DATE_ORDERS, DECIMALS, MISSING_MARKS, Spelling

SUFFIXES = ("csv", "tsv", "txt", "dat", "data", "gz", "xlsx", "xlsm", "xls", "ods", "parquet")
"""The usual endings of readable files. The format itself is told from the content."""

_SEPARATOR_NAMES = {name: sep for sep, name in SEPARATORS.items()} | {
    "space": " ",
    r"\s+": " ",
    r"\t": "\t",
}


def read_table(
    source: files.Source,
    *,
    header: bool | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    thousands: str | None = None,
    sheet: str | int | None = None,
    skip: int | None = None,
    encoding: str | None = None,
    dates: str | None = None,
    types: Types = None,
    missing: Collection[object] = MISSING_MARKS,
    merge_case: bool = True,
) -> Dataset:
    """Read delimited text (also gzipped), an Excel or OpenDocument workbook, or Parquet.

    Whatever is left as None is found from the file, and `.notes` says what was done.

    Args:
        source: A path, or a file opened in binary mode.
        header: Whether the first row holds the names.
        sep: The character between values; " " stands for any run of spaces and tabs.
        decimal: "." or ",".
        thousands: The mark that groups digits, which settles `decimal` as well.
        sheet: The name of a sheet, or its position from 0.
        skip: The number of lines above the table.
        encoding: The text's encoding, if it is not UTF-8, UTF-16 or Windows-1252.
        dates: "dmy" or "mdy", for dates such as 01/02/2024.
        types: "category" or "numeric", for all columns or in a mapping by name.
        missing: What stands for a missing value, besides an empty cell.
        merge_case: Whether "yes" and "Yes" are one level.

    Returns:
        The typed columns. `.left_out` names those that are never features, with the reasons.

    Raises:
        InputError: If the file cannot be read, or could be read in two ways. The message names
            the option that settles it.

    Example:
        >>> from io import BytesIO
        >>> data = read_table(BytesIO(b"dose;sex\\n0,5;f\\n1,25;m\\n2;f\\n"))
        >>> data.names, data.column("dose").tolist()
        (('dose', 'sex'), [0.5, 1.25, 2.0])
    """
    if dates not in (None, *DATE_ORDERS):
        raise InputError(f"The option `dates` is {dates!r}. Give 'dmy' or 'mdy'.")
    if skip is not None and (not isinstance(skip, int) or skip < 0):
        raise InputError(f"The option `skip` is {skip!r}. Give a number of lines, 0 or more.")
    if header is not None and not isinstance(header, bool):
        raise InputError(f"The option `header` is {header!r}. Give True or False.")
    sep, decimal = _separator(sep), _decimal_mark(decimal, thousands)
    spelling = Spelling(missing, merge_case, decimal, dates=dates, from_text=True)

    raw = files.load(source)
    if _is_parquet(raw):
        return _read_parquet(raw, types, spelling)
    from mbcore.reading.delimited import read_delimited

    notes: list[str] = []
    if _is_workbook(raw):
        from mbcore.reading.workbooks import sheet_text

        raw, notes = sheet_text(raw, sheet, decimal or ".")
        sep = "\t"
    else:
        raw = files.as_utf8(raw, encoding)
    data = read_delimited(raw, spelling, sep=sep, header=header, skip=skip, types=types)
    return replace(data, notes=(*notes, *data.notes))


def glimpse(content: bytes) -> tuple[str, list[str]]:
    """Return a text file's first lines and a workbook's sheet names, as far as it has either."""
    from mbcore.reading.workbooks import sheet_names

    try:
        raw = files.load(BytesIO(content))
        if _is_workbook(raw) or _is_parquet(raw):
            return "", sheet_names(raw) if _is_workbook(raw) else []
        start = raw[: raw.rfind(b"\n", 0, 1 << 20) + 1] if len(raw) > 1 << 20 else raw
        lines = files.as_utf8(start).decode().split("\n", 30)[:30]
    except InputError:
        return "", []
    return "\n".join(line[:300] for line in lines), []


def _is_workbook(raw: bytes) -> bool:
    return raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def _is_parquet(raw: bytes) -> bool:
    return raw.startswith(b"PAR1") and (raw.endswith(b"PAR1") or b"\0" in raw[:100])


def _separator(sep: str | None) -> str | None:
    if sep is None:
        return None
    sep = _SEPARATOR_NAMES.get(sep, sep)
    if not isinstance(sep, str) or not re.fullmatch(r"[\t !#-~]", sep):
        raise InputError(f"The option `sep` is {sep!r}. Give one character, or 'tab' or 'spaces'.")
    return sep


def _decimal_mark(decimal: str | None, thousands: str | None) -> str | None:
    if decimal not in (None, *DECIMALS):
        raise InputError(f"The option `decimal` is {decimal!r}. Give '.' or ','.")
    if thousands not in (None, *DECIMALS, " ", "'") or (thousands and thousands == decimal):
        raise InputError(
            f"The option `thousands` is {thousands!r}. Give a comma, a point, a space or an "
            "apostrophe, different from `decimal`."
        )
    return decimal or {",": ".", ".": ","}.get(thousands or "")


def _read_parquet(raw: bytes, types: Types, spelling: Spelling) -> Dataset:
    import pyarrow as pa
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(pa.BufferReader(raw))
        about = file.metadata
        check_width(about.num_columns)
        stored = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
        files.check_unpacked(max(stored, 8 * about.num_rows * about.num_columns))
        frame = file.read().to_pandas()
    except (pa.ArrowException, OSError):
        raise InputError("The Parquet file is damaged or cut short. Export it again.") from None
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    return from_frame(frame, types=types, missing=spelling.missing, merge_case=spelling.merge_case)
