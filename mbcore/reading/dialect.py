"""Find the table in delimited text: its separator, its header, and what lies around it."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_high
from typing import NamedTuple

from mbcore.errors import InputError
from mbcore.reading.columns import MAX_COLUMNS, check_width
from mbcore.reading.spelling import Spelling, as_number, is_date, tidy

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "spaces"}

RULE = r"[-=_+|:,;\t ]*(?:---|===)[-=_+|:,;\t ]*"
"""A line drawn across a table."""

_SAMPLE_LINES, _SAMPLE_BYTES, _SAMPLE_COLUMNS = 150, 200_000, 120
_TOTAL = re.compile(r"(grand |sub)?(totals?|summe|gesamt)( ?\(.*\))?:?", re.IGNORECASE)
_SUMMARY = re.compile(r"(sum|mean|average|median|count|min|max|sd):?", re.IGNORECASE)


class Row(NamedTuple):
    cells: list[str]
    end: int
    """The number of lines up to and including this row."""

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def span(self) -> int:
        return next((i + 1 for i in reversed(range(len(self.cells))) if self.cells[i]), 0)


class Head(NamedTuple):
    names: list[str] | None
    skipped: int
    """The number of lines before the first case."""
    cases: list[Row]
    """The first few."""
    notes: list[str]


def first_lines(text: bytes) -> list[str]:
    """Return enough lines to judge a table by."""
    lines: list[str] = []
    file = io.BytesIO(text)
    while len(lines) < _SAMPLE_LINES and (len(lines) < 12 or file.tell() < _SAMPLE_BYTES):
        line = file.readline(1 << 23).decode(errors="replace")
        if not line:
            break
        bare = re.sub(r'"[^"]*"', "", line)
        # A rough count, before any costly work. Half of the marks may be decimal commas.
        marks = max(map(bare.rstrip("\n\t;,|").count, "\t;,|"))
        check_width(marks // 2 if marks else len(bare.split(maxsplit=MAX_COLUMNS)))
        lines.append(line)
    return lines


def split(lines: list[str], sep: str) -> Iterator[Row]:
    """Yield the rows that hold something."""
    reader = csv.reader(lines, delimiter=sep, skipinitialspace=True)
    try:
        for cells in reader:
            row = Row([cell.strip() for cell in cells], reader.line_num)
            if row.filled and not re.fullmatch(RULE, sep.join(cells[:50])):
                yield row
    except csv.Error:
        return


def find_separator(lines: list[str]) -> str:
    """Return the separator that cuts the most lines into equally many cells."""
    sep = max(("\t", ";", "|", ","), key=lambda sep: _regular_rows(lines, sep))
    regular = _regular_rows(lines, sep)
    spaced = _regular_rows([" ".join(line.split()) for line in lines], " ")
    # Spaces also stand inside values and after commas, so they must win clearly.
    if regular < 0.9 * spaced or (regular < spaced and sep == "\t"):
        return " "
    if regular <= spaced and sep == "," and _commas_are_decimal(lines):
        return " " if spaced else ","
    return sep if regular else ","


def _regular_rows(lines: list[str], sep: str) -> int:
    rows = list(split(lines, sep)) if any(sep in line for line in lines) else []
    if not rows or median_high(len(row.cells) for row in rows) < 2:
        return 0
    # Some programs drop empty cells at a row's end, so a narrower row is half as good.
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return widths.total() + max(widths.values())


def _commas_are_decimal(lines: list[str]) -> bool:
    """Say whether every comma is inside a number, as in `1,5 2,25`."""
    words = (word for line in lines for word in line.split() if "," in word)
    return all(as_number(word) for word in words)


def find_head(rows: list[Row], header: bool | None, titled: bool, spelling: Spelling) -> Head:
    """Tell the header from the titles above it, if `titled`, and from the cases below."""
    if not rows:
        raise InputError("The file holds no table. Check that it is the right file.")
    start = _header_place(rows, _past_titles(rows), spelling) if titled else 0
    kinds = _Kinds(rows[start + 1 :], spelling)
    notes = []
    if start:
        notes.append(f"Skipped the text above the table, up to line {rows[start - 1].end}.")
    if not (kinds.is_header(rows[start]) if header is None else header):
        notes.append("There is no header, so the columns are named X1, X2, ….")
        return Head(None, rows[start - 1].end if start else 0, rows[start:], notes)

    end = start + 1
    while end < min(start + 4, len(rows) - 2) and kinds.is_subheading(rows[end]):
        end += 1
    names = max(rows[start:end], key=lambda row: len(set(row.cells) - {""}))
    notes += [
        f"Skipped line {row.end}, a second heading or a row of units."
        for row in rows[start:end]
        if row is not names
    ]
    labels, cases = list(map(tidy, names.cells)), rows[end:]
    if _has_row_names(labels, cases):
        labels.insert(0, "")
    return Head(labels, rows[end - 1].end, cases, notes)


def _header_place(rows: list[Row], start: int, spelling: Spelling) -> int:
    """Correct the first full row: a title may be as wide as the table, and a header half empty."""
    for i in range(start + 1, min(start + 12, len(rows) - 3)):
        kinds, above = _Kinds(rows[i + 1 :], spelling), rows[i - 1]
        if not kinds.is_header(above):
            break
        set_off = rows[i].end > above.end + 1 or rows[i].span > above.span
        if set_off and kinds.is_plainly_header(rows[i]):
            return i
    if start and rows[start - 1].span == rows[start].span and rows[start - 1].filled > 1:
        return start if _Kinds(rows[start + 1 :], spelling).is_header(rows[start]) else start - 1
    return start


def _past_titles(rows: list[Row]) -> int:
    """Return the place of the first row that is about as full as the rest."""
    filled = median_high(row.filled for row in rows)
    span = median_high(row.span for row in rows)
    for i, (row, below) in enumerate(pairwise(rows)):
        comment = row.cells[0].startswith("#") or row.cells[0].endswith(":")
        apart = below.end > row.end + 1 or below.span == row.span
        sparse = row.filled < 0.6 * filled or (row.span < span and (comment or apart))
        if not sparse or (len(row.cells) >= span and _all_numbers(row) and _all_numbers(below)):
            return i
    return len(rows) - 1


def _all_numbers(row: Row) -> bool:
    return all(as_number(cell) for cell in row.cells[:_SAMPLE_COLUMNS] if cell)


def _has_row_names(labels: list[str], cases: list[Row]) -> bool:
    """R's `write.table` leaves the first column, of row names, out of the header."""
    return (
        len(cases) > 1
        and all(row.span == len(labels) + 1 for row in cases)
        and len({row.cells[0] for row in cases}) == len(cases)
    )


class _Kinds:
    """What the cases hold in each column, against which a doubtful row is judged."""

    def __init__(self, cases: list[Row], spelling: Spelling) -> None:
        self.marks = spelling.marks
        self.n_cases = len(cases)
        self.seen: list[Counter[str]] = [Counter() for _ in range(_SAMPLE_COLUMNS)]
        for row in cases:
            for seen, cell in zip(self.seen, row.cells, strict=False):
                if cell not in self.marks:
                    seen[cell] += 1
        self.numeric = [
            2 * sum(n for cell, n in seen.items() if _is_value(cell)) > seen.total()
            for seen in self.seen
        ]

    def _cells(self, row: Row, numeric: bool) -> list[tuple[str, Counter[str]]]:
        return [
            (cell, seen)
            for cell, seen, kind in zip(row.cells, self.seen, self.numeric, strict=False)
            if kind == numeric and cell not in self.marks
        ]

    def _likeness(self, row: Row) -> tuple[list[bool], list[bool]]:
        """Say which cells are numbers above numbers, and which recur among repeating labels."""
        return (
            [_is_value(cell) for cell, _ in self._cells(row, numeric=True)],
            [c in seen for c, seen in self._cells(row, numeric=False) if len(seen) < seen.total()],
        )

    def is_header(self, row: Row) -> bool:
        """A row is a header unless it looks like the rows below it."""
        numbers, labels = self._likeness(row)
        # Years or doses may head many columns, so one word above numbers outweighs them.
        if not (all(numbers) or any(labels)) or self._counts_up(self._cells(row, numeric=True)):
            return True
        return 2 * sum(numbers + labels) <= len(numbers + labels)

    def is_plainly_header(self, row: Row) -> bool:
        """Say whether a full row is unlike the cases wherever that can be told."""
        numbers, labels = self._likeness(row)
        return (
            len(numbers + labels) > 1 and not any(numbers + labels) and all(row.cells[1 : row.span])
        )

    def _counts_up(self, cells: list[tuple[str, Counter[str]]]) -> bool:
        """Spot a header such as 0, 1, 2 or 2021, 2022, 2023 above quite different numbers."""
        return (
            self.n_cases >= 20
            and len(cells) >= 3
            and all(cell.isdecimal() and len(cell) < 9 for cell, _ in cells)
            and all(int(b) == int(a) + 1 for (a, _), (b, _) in pairwise(cells))
            and 2 * sum(cell not in seen for cell, seen in cells) > len(cells)
        )

    def is_subheading(self, row: Row) -> bool:
        """Spot words above every column of numbers, in a row that shares nothing with the cases."""
        over_numbers = self._cells(row, numeric=True)
        cells = (*over_numbers, *self._cells(row, numeric=False))
        return (
            bool(over_numbers)
            and not any(_is_value(cell) or cell[0] in "<>≤≥0123456789" for cell, _ in over_numbers)
            and not any(seen[cell] > 1 for cell, seen in cells if cell != "-")
        )


def _is_value(cell: str) -> bool:
    return as_number(cell) is not None or is_date(cell)


def is_footer(row: Row, cases: list[Row]) -> bool:
    """Say whether one of the last rows is a total or a footnote, and not a case."""
    place, first = next((i, cell) for i, cell in enumerate(row.cells) if cell)
    above = [case.cells[place] for case in cases if len(case.cells) > place]
    if _is_value(first) or above.count(first) > 1:
        return False
    usual = median_high(case.filled for case in cases)
    if _SUMMARY.fullmatch(first):  # "Average" may equally be a rating.
        return row.filled < usual or 2 * sum(map(_is_value, above)) > len(above)
    footnote = (row.filled == 1 < usual and len(first) > 12) or (len(row.cells) == 1 and usual > 2)
    return footnote or bool(_TOTAL.fullmatch(first))
