"""Turn a sheet of a workbook into delimited text, so that the same rules find its table."""

from __future__ import annotations

import io
import re
import zipfile
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from mbcore.errors import InputError, unknown
from mbcore.reading.dialect import tabbed
from mbcore.reading.files import DAMAGED_ARCHIVE, check_unpacked

_CELL_BYTES = 32
"""What the reader holds for each cell of a sheet's rectangle, even an empty one."""
_ODS = "content.xml"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

Block = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of a block's first cell, and of its last."""


def sheet_names(raw: bytes) -> list[str]:
    """Return the names of a workbook's sheets."""
    return _open(raw).sheet_names


def sheet_text(
    raw: bytes, sheet: str | int | None, decimal: str, notes: list[str]
) -> tuple[bytes, str]:
    """Return a sheet, by default the largest visible one, as tab-separated text, and its name."""
    book = _open(raw)
    names, is_ods = book.sheet_names, raw.startswith(b"PK") and _ODS in _archive(raw).namelist()
    if isinstance(sheet, int) and 0 <= sheet < len(names):
        sheet = names[sheet]
    if sheet is not None and sheet not in names:
        raise unknown("sheet", sheet, names)
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    try:
        wanted = (visible or names) if sheet is None else [str(sheet)]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=not is_ods) for name in wanted)
        chosen = max(sheets, key=lambda s: s.height * s.width)
        merged = _merged_in_ods(raw, chosen.name) if is_ods else chosen.merged_cell_ranges
    except (CalamineError, ValueError, ElementTree.ParseError):
        raise _unreadable() from None
    if not chosen.height:
        raise InputError(f"The sheet {chosen.name!r} is empty. Set the option `sheet` to another.")
    if sheet is None and len(names) > 1:
        notes.append(
            f"Read {chosen.name!r}, the largest of {len(names)} sheets. "
            "The option `sheet` chooses another."
        )
    # Empty lines stand for the rows above, so that line numbers are the sheet's row numbers.
    above: list[list[object]] = [[]] * (chosen.start or (0, 0))[0]
    rows = (
        [_number(x, decimal) if type(x) is float else x for x in row]
        for row in _unmerged(chosen, merged or [], notes)
    )
    return tabbed(above, rows), chosen.name


def _unmerged(sheet: CalamineSheet, merged: list[Block], notes: list[str]) -> list[list[Any]]:
    """Give every cell of a merged block its value, unless it is a title with a row to itself."""
    rows, (first_row, first_column) = sheet.to_python(), sheet.start or (0, 0)
    filled = False
    for (top, left), (bottom, right) in sorted(merged, reverse=True):
        top, left = top - first_row, left - first_column
        if not (0 <= top < len(rows) and 0 <= left < len(rows[top])):
            continue
        if rows[top][left] != "" and (left == right - first_column or _n_filled(rows[top]) > 1):
            filled, columns = True, slice(left, right - first_column + 1)
            for row in rows[top : bottom - first_row + 1]:
                row[columns] = [rows[top][left] if x == "" else x for x in row[columns]]
    if filled:
        notes.append("Merged cells were filled with their value.")
    return rows


def _merged_in_ods(raw: bytes, sheet: str) -> list[Block]:
    """Find an OpenDocument sheet's merged blocks, which calamine does not report."""

    def count(element: ElementTree.Element, what: str) -> int:
        return max(1, int(element.get(f"{_TABLE}number-{what}", 1)))

    blocks, inside, row = [], False, 0
    for event, element in ElementTree.iterparse(_archive(raw).open(_ODS), ("start", "end")):
        if event == "start" and element.tag == f"{_TABLE}table":
            inside, row = element.get(f"{_TABLE}name") == sheet, 0
        elif event == "end" and element.tag == f"{_TABLE}table-row":
            column = 0
            for cell in element if inside else ():
                height, width = count(cell, "rows-spanned"), count(cell, "columns-spanned")
                if height * width > 1:
                    blocks.append(((row, column), (row + height - 1, column + width - 1)))
                column += count(cell, "columns-repeated")
            row += count(element, "rows-repeated")
            element.clear()
    return blocks


def _archive(raw: bytes) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(raw))


def _n_filled(row: list[Any]) -> int:
    return len(row) - row.count("")


def _number(value: float, decimal: str) -> str:
    """Write a number so that it reads one way only: 1.234 as 1.2340."""
    text = repr(value).removesuffix(".0")
    return (text + "0" if text[-4:-3] == "." else text).replace(".", decimal)


def _open(raw: bytes) -> CalamineWorkbook:
    try:
        if raw.startswith(b"PK"):
            _check_size(_archive(raw))
        return CalamineWorkbook.from_filelike(io.BytesIO(raw))
    except InputError:
        raise
    except (CalamineError, RuntimeError, ValueError, *DAMAGED_ARCHIVE):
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
        "or another kind of document. Save it again as .xlsx or CSV."
    )
