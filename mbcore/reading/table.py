"""Read a table from a file: the one entrance for the page, the function and the command."""

from __future__ import annotations

import codecs
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from io import BytesIO

import pandas as pd

from mbcore.data.dataset import Dataset
from mbcore.errors import InputError
from mbcore.reading import files, formats
from mbcore.reading.columns import TableBuilder, Types
from mbcore.reading.dates import DATE_ORDERS
from mbcore.reading.dialect import SEPARATORS
from mbcore.reading.limits import check_width
from mbcore.reading.numerals import DECIMALS
from mbcore.reading.spelling import MISSING_MARKS, Spelling

SUFFIXES = (
    *("csv", "tsv", "txt", "dat", "data", "arff", "xlsx", "xlsm", "xls", "ods", "parquet"),
    *("dta", "sav", "zsav", "sas7bdat", "xpt", "mat", "zip", "gz", "bz2", "xz"),
)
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
    transpose: bool = False,
) -> Dataset:
    """Read delimited text, a workbook, or a Parquet, Stata, SPSS, SAS, ARFF or MATLAB file.

    The file may be compressed, or alone in a zip archive.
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
        dates: "dmy", "mdy" or "ymd", for dates such as 01/02/24.
        types: "category" or "numeric", for all columns or in a mapping by name.
        missing: What stands for a missing value, besides an empty cell.
        merge_case: Whether "yes" and "Yes" are one level.
        transpose: Whether each row is a variable and each column a case, as with genes in rows.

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
        raise InputError(f"The option `dates` is {dates!r}. Give 'dmy', 'mdy' or 'ymd'.")
    if skip is not None and (not isinstance(skip, int) or skip < 0):
        raise InputError(f"The option `skip` is {skip!r}. Give a number of lines, 0 or more.")
    for option, value in (("header", header), ("transpose", transpose)):
        if value is not None and not isinstance(value, bool):
            raise InputError(f"The option `{option}` is {value!r}. Give True or False.")
    sep, decimal = _separator(sep), _decimal_mark(decimal, thousands)
    spelling = Spelling(missing, merge_case, decimal, dates=dates, from_text=True)

    raw = files.load(source)
    form, notes, sheet_read = formats.format_of(raw), list[str](), ""
    if form == "workbook":
        from mbcore.reading.workbooks import sheet_text

        (raw, sheet_read), sep = sheet_text(raw, sheet, decimal or ".", notes), "\t"
    elif form == "text":
        encoding = encoding or files.encoding_of(raw)
        raw = files.as_utf8(raw, encoding)
        if codecs.lookup(encoding).name not in ("utf-8", "utf-8-sig"):
            notes.append(f"The text was read as {encoding}. The option `encoding` names another.")
        if formats.format_of_text(raw) == "ARFF":
            from mbcore.reading.arff import arff_text

            (raw, nominal), sep, header, skip = arff_text(raw), "\t", True, 0
            if not transpose and (types is None or isinstance(types, Mapping)):
                types = {**nominal, **(types or {})}
    else:
        from mbcore.reading.stored import read_frame

        frame = read_frame(raw, form, encoding, notes)
        del raw
        frame = _transposed(frame) if transpose else frame
        table = TableBuilder(frame.columns, len(frame), types, replace(spelling, from_text=False))
        table.add_frame(frame)
        return table.finish(notes)

    from mbcore.reading import delimited, grid

    raw, sep = delimited.separated(raw, sep, skip)
    if transpose:
        raw, skip = delimited.transposed(raw, sep, skip is None, notes), 0
    cells = delimited.read_grid(raw, sep, spelling, header, skip is None, notes)
    del raw
    return replace(grid.typed(cells, types, notes), sheet=sheet_read)


def glimpse(content: bytes) -> tuple[str, list[str]]:
    """Return a text file's first lines and a workbook's sheet names, as far as it has either."""
    from mbcore.reading.workbooks import sheet_names

    try:
        raw = files.load(BytesIO(content))
        if (form := formats.format_of(raw)) != "text":
            return "", sheet_names(raw) if form == "workbook" else []
        start = raw[: 1 << 20].decode(files.encoding_of(raw), errors="replace")
        lines = files.as_utf8(start.encode(), "UTF-8").decode().split("\n", 30)[:30]
    except InputError:
        return "", []
    return "\n".join(line[:300] for line in lines), []


def _transposed(frame: pd.DataFrame) -> pd.DataFrame:
    """Turn rows into columns, named by the first column if that is text."""
    check_width(len(frame))
    if frame.shape[1] < 2 or frame.dtypes.iloc[0].kind in "biuf":
        return pd.DataFrame(frame.to_numpy().T, columns=[""] * len(frame))
    return pd.DataFrame(frame.iloc[:, 1:].to_numpy().T, columns=frame.iloc[:, 0].tolist())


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
