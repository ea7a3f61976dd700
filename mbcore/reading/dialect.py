"""Rows of delimited text, and the separator that cuts them."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from statistics import median_high
from typing import Any, NamedTuple

from mbcore.reading.files import MAX_UNPACKED_BYTES, check_unpacked
from mbcore.reading.limits import MAX_COLUMNS, check_width
from mbcore.reading.numerals import as_number

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "spaces"}

RULE = r"[-=_+|:,;\t ]*(?:---|===)[-=_+|:,;\t ]*"
"""A line drawn across a table."""

_SAMPLE_LINES, _SAMPLE_BYTES = 150, 200_000


class Row(NamedTuple):
    cells: list[str]
    start: int
    """The number of lines above this row."""
    end: int
    """The number of lines up to and including this row."""

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def span(self) -> int:
        return next((i + 1 for i in reversed(range(len(self.cells))) if self.cells[i]), 0)


def first_lines(text: bytes) -> list[str]:
    """Return enough lines to judge a table by."""
    lines: list[str] = []
    file, quotes, n_rows, n_wide = io.BytesIO(text), 0, 0, 0
    while n_rows < _SAMPLE_LINES and (n_rows < 12 or file.tell() < _SAMPLE_BYTES):
        line = file.readline().decode(errors="replace")
        if not line:
            break
        lines.append(line)
        quotes += line.count('"')
        # A line that ends inside a quoted cell is no row yet, unless the quote was a stray one.
        n_rows += bool(line.strip()) and (quotes % 2 == 0 or len(lines) > 100 * _SAMPLE_LINES)
        # A rough count, before any costly work. Half of the marks may be decimal commas.
        bare = re.sub(r'"[^"]*"?', "", line) if len(line) > MAX_COLUMNS else ""
        marks = max(map(bare.rstrip("\n\t;,|").count, "\t;,|"))
        n_wide += (marks // 2 if marks else len(bare.split(maxsplit=MAX_COLUMNS))) > MAX_COLUMNS
        if n_wide == len(lines) or (n_wide > 2 and 2 * n_wide > len(lines)):
            check_width(MAX_COLUMNS + 1)
    return lines


def reader(lines: Iterable[str], sep: str, **options: Any) -> Any:
    """Return a `csv.reader` that takes cells of any length."""
    # The module has only this one switch for the whole process, so it is never lowered again.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_UNPACKED_BYTES))
    return csv.reader(lines, delimiter=sep, **options)


def split(lines: list[str], sep: str) -> Iterator[Row]:
    """Yield the rows that hold something."""
    rows, start = reader(lines, sep, skipinitialspace=True), 0
    for cells in rows:
        row, start = Row([cell.strip() for cell in cells], start, rows.line_num), rows.line_num
        if row.filled and not re.fullmatch(RULE, sep.join(cells[:50])[:500]):
            yield row


def tabbed(*parts: Iterable[Iterable[object]]) -> bytes:
    """Write rows as tab-separated UTF-8, so that other formats can follow the rules for text."""
    text = io.TextIOWrapper(content := io.BytesIO(), "utf-8", errors="replace", newline="")
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for row in chain(*parts):
        writer.writerow(row)
        check_unpacked(content.tell())
    text.flush()
    return content.getvalue().replace(b"\r", b" ")


def find_separator(lines: list[str]) -> str:
    """Return the separator that cuts the most lines into equally many cells."""
    lines = re.sub(r'(?<![^\n\t;|, ])"(?:[^"]|"")*+"', '"x"', "\n".join(lines)).split("\n")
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
