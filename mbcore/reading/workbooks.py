"""Turn a sheet of a workbook into delimited text, so that the same rules find its table."""

from __future__ import annotations

import csv
import io
import re
import zipfile
import zlib

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from mbcore.errors import InputError, unknown
from mbcore.reading.files import check_unpacked

_CELL_BYTES = 32
"""What the reader holds for each cell of a sheet's rectangle, even an empty one."""


def sheet_names(raw: bytes) -> list[str]:
    """Return the names of a workbook's sheets."""
    return _open(raw).sheet_names


def sheet_text(raw: bytes, sheet: str | int | None, decimal: str) -> tuple[bytes, list[str]]:
    """Return a sheet, by default the largest visible one, as tab-separated text with notes."""
    book = _open(raw)
    names, notes = book.sheet_names, []
    if isinstance(sheet, int) and 0 <= sheet < len(names):
        sheet = names[sheet]
    if sheet is not None and sheet not in names:
        raise unknown("sheet", sheet, names)
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    try:
        wanted = (visible or names) if sheet is None else [str(sheet)]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in wanted)
        chosen = max(sheets, key=lambda s: s.height * s.width)
    except (CalamineError, ValueError):
        raise _unreadable() from None
    if not chosen.height:
        raise InputError(f"The sheet {chosen.name!r} is empty. Set the option `sheet` to another.")
    if sheet is None and len(names) > 1:
        notes.append(
            f"Read {chosen.name!r}, the largest of {len(names)} sheets. "
            "The option `sheet` chooses another."
        )
    return _as_text(chosen, decimal), notes


def _as_text(sheet: CalamineSheet, decimal: str) -> bytes:
    text = io.StringIO()
    # Empty lines stand for the rows above, so that line numbers are the sheet's row numbers.
    text.write("\n" * (sheet.start or (0, 0))[0])
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        [_number(x, decimal) if type(x) is float else x for x in row] for row in sheet.to_python()
    )
    return text.getvalue().replace("\r", " ").encode()


def _number(value: float, decimal: str) -> str:
    """Write a number so that it reads one way only: 1.234 as 1.2340."""
    text = repr(value).removesuffix(".0")
    return (text + "0" if text[-4:-3] == "." else text).replace(".", decimal)


def _open(raw: bytes) -> CalamineWorkbook:
    try:
        if raw.startswith(b"PK"):
            _check_size(zipfile.ZipFile(io.BytesIO(raw)))
        return CalamineWorkbook.from_filelike(io.BytesIO(raw))
    except InputError:
        raise
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, EOFError):
        raise _unreadable() from None


def _check_size(archive: zipfile.ZipFile) -> None:
    check_unpacked(sum(part.file_size for part in archive.infolist()))
    for part in archive.namelist():
        if part.startswith("xl/worksheets/") and part.endswith(".xml"):
            with archive.open(part) as xml:
                stated = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', xml.read(4096))
            # Formatting alone can stretch the stated corner, so a vast one is checked.
            if stated and _area([stated.groups()]) * _CELL_BYTES > 1e9:
                filled = re.findall(rb'<c r="([A-Z]+)(\d+)"[^>/]*>', archive.read(part))
                check_unpacked(_area(filled) * _CELL_BYTES if filled else 0)


def _area(cells: list[tuple[bytes, ...]]) -> int:
    """Count the cells from A1 to the furthest column and row among references such as (AB, 12)."""
    letters = max((column for column, _ in cells), key=lambda column: (len(column), column))
    width = sum((letter - 64) * 26**i for i, letter in enumerate(reversed(letters)))
    return width * max(int(row) for _, row in cells)


def _unreadable() -> InputError:
    return InputError(
        "The file is not a workbook that can be read: it may be damaged, protected by a password "
        "or a zip archive. Unpack it, or save it again as .xlsx or CSV."
    )
