"""Cut delimited text into columns of text, with Arrow's parser."""

from __future__ import annotations

import csv
import io
import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice, zip_longest
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import compute as pc
from pyarrow import csv as arrow_csv

from mbcore.errors import InputError
from mbcore.progress import report, tick
from mbcore.reading import dialect, headers
from mbcore.reading.dates import may_be_date
from mbcore.reading.files import MAX_FILE_BYTES
from mbcore.reading.limits import MAX_CELLS, check_shape, check_width
from mbcore.reading.numerals import as_number, decimal_shown_by, two_readings
from mbcore.reading.spelling import Spelling

_MANY_CELLS = 20_000_000
_ONE_BYTE = pa.binary(1)

Chunks = list[pa.Array]
"""A column of text in pieces, which `unpacked` joins."""


class Grid(NamedTuple):
    """The cases of a table, still as text."""

    labels: list[str]
    columns: list[Chunks]
    spelling: Spelling


def separated(text: bytes, sep: str | None, skip: int | None) -> tuple[bytes, str]:
    """Find the separator, and empty the lines to skip. They stay, so lines keep their numbers."""
    if declared := re.match(rb'"?sep=([\t -~])"?\n', text):
        sep, skip = sep or declared[1].decode(), skip or 1
    if skip:
        start = _line_start(text, skip)
        text = b"\n" * text.count(b"\n", 0, start) + memoryview(text)[start:]
    sep = sep or dialect.find_separator(dialect.first_lines(text))
    if sep == " ":
        text = text.replace(b"\t", b" ")
        while b"  " in text:
            text = text.replace(b"  ", b" ")
        text = text.replace(b"\n ", b"\n")
        text = text.replace(b" \n", b"\n")
        return text.strip(b" "), sep
    return text.replace(f'{sep} "'.encode(), f'{sep}"'.encode()) if b'"' in text else text, sep


def transposed(text: bytes, sep: str, titled: bool, notes: list[str]) -> bytes:
    """Swap the rows and the columns of the table below any titles."""
    rows = list(dialect.split(dialect.first_lines(text), sep))
    if not rows:
        return text
    first, *others = rows[headers.past_titles(rows) if titled else 0 :]
    width = max(len(row.cells) for row in (first, *others))
    start = _line_start(text, first.start)
    if others and len(first.cells) == width - 1:  # R leaves out the corner above the row names.
        text = b"".join([text[:start], f'""{sep}'.encode(), memoryview(text)[start:]])
    quote, lines = '"' * (b'"' in text), io.BytesIO()
    for column in map(unpacked, _parse(text, start, len(text), sep, width, notes)):
        check_width(len(column))
        cells = pc.replace_substring(column, '"', '""').to_pylist()
        lines.write(f"{quote}{f'{quote}{sep}{quote}'.join(cells)}{quote}\n".encode())
    return lines.getvalue()


def read_grid(
    text: bytes, sep: str, spelling: Spelling, header: bool | None, titled: bool, notes: list[str]
) -> Grid:
    """Read the cases alone: no titles, headings, rules, empty rows or totals."""
    report("Reading the table", 0)
    lines = dialect.first_lines(text)
    rows = list(dialect.split(lines, sep))
    check_width(max((row.span for row in rows), default=0))
    head = headers.find_head(rows, header, titled, spelling)
    if not head.cases:
        raise InputError("The table has a header but no rows. Export it again with its data.")
    notes += head.notes

    again = b"\n" + lines[head.skipped - 1].encode()
    if head.names and text.find(again, _line_start(text, head.skipped) - 1) >= 0:
        text = text.replace(again, b"\n\n")
        notes.append("Skipped repeats of the header.")
    mark = re.escape(sep.encode())
    empty = rb'\n(?=[-=_+|:,;\t "%b])(?:(?:[ %b]|"")++|%b)(?=\n|\Z)'
    text = re.sub(empty % (mark, mark, dialect.RULE.encode()), b"\n", text)
    start, end = _line_start(text, head.skipped), _before_footer(text, sep, head.cases, notes)

    width = max(len(head.names or ()), *(len(row.cells) for row in head.cases))
    if head.names:
        width = min(width, max(len(head.names), min(len(row.cells) for row in head.cases)))
        if sep == " " or any(row.span > len(head.names) for row in head.cases):
            width = len(head.names)
    labels = [*(head.names or ()), *[""] * width][:width]
    spelling = _with_decimal(spelling, head.cases, sep)
    return Grid(labels, _parse(text, start, end, sep, width, notes), spelling)


def _line_start(text: bytes, n_lines: int) -> int:
    return sum(map(len, islice(io.BytesIO(text), n_lines)))


def _with_decimal(spelling: Spelling, cases: list[dialect.Row], sep: str) -> Spelling:
    """Let the columns that settle their decimal mark speak for those that do not."""
    if spelling.decimal:
        return spelling
    shown, doubtful = set(), []
    for cells in zip_longest(*(row.cells[:2000] for row in cases), fillvalue=""):
        marked = [cell for cell in cells if "," in cell or "." in cell]
        numbers = [x for x in map(as_number, marked) if x and not may_be_date(x.digits)]
        if mark := decimal_shown_by(numbers):
            shown.add(mark)
        elif 2 * len(numbers) > len(marked):
            doubtful.append(numbers[0].digits)
    if doubtful and (len(shown) > 1 or (not shown and sep == ";")):
        raise two_readings("The table", doubtful[0])
    return replace(spelling, likely_decimal=shown.pop() if len(shown) == 1 else None)


def _before_footer(text: bytes, sep: str, cases: list[dialect.Row], notes: list[str]) -> int:
    end = len(text)
    for _ in range(12):
        start = text.rfind(b"\n", 0, max(end - 1, 0)) + 1
        line = text[start:end].decode()
        row = next(dialect.split([line], sep), None)
        if row and (not start or line.count('"') % 2 or not headers.is_footer(row, cases)):
            break
        if row:
            notes.append(f"Skipped a total or footnote below the table: {line.strip()[:40]!r}.")
        end = start
    return end


def _parse(
    text: bytes, start: int, end: int, sep: str, width: int, notes: list[str]
) -> list[Chunks]:
    """Read everything as text: to infer types, Arrow would hold nine times the file's size."""

    def parse(body: pa.Buffer, block_size: int) -> list[Chunks]:
        names = list(map(str, range(width)))
        blocks = arrow_csv.open_csv(
            pa.BufferReader(body),
            arrow_csv.ReadOptions(column_names=names, block_size=block_size, use_threads=False),
            arrow_csv.ParseOptions(delimiter=sep, newlines_in_values=quoted),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
        columns: list[Chunks] = [[] for _ in names]
        for block in blocks:
            tick()
            for column, chunk in zip(columns, block.columns, strict=True):
                column.append(_packed(chunk) if n_lines * width > _MANY_CELLS else chunk)
        return columns

    if not re.compile(rb"\S").search(text, start, end):
        raise InputError("The table has no rows. Export it again with its data.")
    n_lines, quoted = text.count(b"\n", start, end - 1) + 1, text.find(b'"', start, end) >= 0
    check_shape(n_lines, width, MAX_CELLS if len(text) <= MAX_FILE_BYTES else MAX_CELLS // 2)
    body, block_size = pa.py_buffer(text)[start:end], max(1 << 22, width << 10)
    try:
        columns = parse(body, block_size)
        # Fewer rows than lines may mean that a stray quote swallowed some.
        if not quoted or sum(map(len, columns[0])) == n_lines:
            return columns
        del columns
    except pa.ArrowInvalid:
        pass
    squared, longest = _squared(body, text.count(b"\n", 0, start), sep, width, notes)
    quoted = True
    return parse(pa.py_buffer(squared), max(block_size, longest + 1))


def _packed(chunk: pa.Array) -> pa.Array:
    """Keep very short texts as bytes or codes: their offsets alone would take four bytes each."""
    if chunk.nbytes > 7 * len(chunk):
        return chunk
    with suppress(pa.ArrowInvalid):
        return chunk.cast(_ONE_BYTE)
    coded = chunk.dictionary_encode()
    indices = coded.indices.cast(np.min_scalar_type(len(coded.dictionary)).name)
    return pa.DictionaryArray.from_arrays(indices, coded.dictionary, safe=False)


def unpacked(chunks: Chunks) -> pa.ChunkedArray:
    """Return a column's text, and empty the list, so that its memory can go."""
    texts = [x.cast(pa.string()) for x in chunks]
    chunks.clear()
    return pa.chunked_array(texts, pa.string())


def _squared(
    body: pa.Buffer, lines_above: int, sep: str, width: int, notes: list[str]
) -> tuple[bytes, int]:
    """Give every row `width` cells, or say which line prevents it. Also measure the longest."""
    lines = io.TextIOWrapper(pa.BufferReader(body), "utf-8", newline="")
    reader = dialect.reader(lines, sep, strict=True)
    squared = io.TextIOWrapper(content := io.BytesIO(), "utf-8", newline="")
    writer = csv.writer(squared, delimiter=sep, lineterminator="\n")
    n_short, first_short, longest, line = 0, 0, 0, lines_above + 1
    try:
        for cells in reader:
            if "".join(cells[width:]).strip() or (sep == " " and 0 < len(cells) < width):
                raise InputError(
                    f"Line {line} has {len(cells)} values where the table has {width} columns. "
                    "Put quotes round values that contain the separator, mark missing ones "
                    "with ?, or set the options `sep` and `skip`."
                )
            if 0 < len(cells) < width:
                n_short, first_short = n_short + 1, first_short or line
            if cells:
                longest = max(longest, writer.writerow((cells + [""] * width)[:width]))
            line = lines_above + reader.line_num + 1
            if not line % 4096:
                tick()
    except csv.Error:
        raise InputError(
            f"A quotation mark on line {line} is not closed where its cell ends. "
            "Close the quote or remove it."
        ) from None
    if n_short:
        notes.append(
            f"Rows with too few values ({n_short:,}, the first on line {first_short}) "
            "count as empty at their ends."
        )
    squared.flush()
    return content.getvalue(), min(4 * longest, content.tell())
