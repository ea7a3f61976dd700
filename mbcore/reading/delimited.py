"""Turn delimited text into a Dataset, with Arrow's parser."""

from __future__ import annotations

import csv
import io
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import zip_longest

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from mbcore.data.batches import batches
from mbcore.data.dataset import MISSING, Dataset
from mbcore.errors import InputError
from mbcore.progress import report
from mbcore.reading import dialect
from mbcore.reading.columns import TableBuilder, Types, check_width
from mbcore.reading.spelling import Spelling, as_number, decimal_shown_by, two_readings


def read_delimited(
    text: bytes,
    spelling: Spelling,
    *,
    sep: str | None,
    header: bool | None,
    skip: int | None,
    types: Types,
) -> Dataset:
    """Read UTF-8 text that has plain line ends."""
    report("Reading the table", 0)
    if declared := re.match(rb'"?sep=([\t -~])"?\n', text):
        sep, text = sep or declared[1].decode(), _blanked(text, 1)
    text = _blanked(text, skip or 0)
    sep = sep or dialect.find_separator(dialect.first_lines(text))
    lines = dialect.first_lines(text if sep != " " else (text := _single_spaced(text)))
    rows = list(dialect.split(lines, sep))
    check_width(max((row.span for row in rows), default=0))
    head = dialect.find_head(rows, header, skip is None, spelling)
    if not head.cases:
        raise InputError("The table has a header but no rows. Export it again with its data.")
    spelling = _with_decimal(spelling, head.cases, sep)
    notes = list(head.notes)
    body = _body(text, sep, head, lines, notes)

    width = max(len(head.names or ()), *(len(row.cells) for row in head.cases))
    if head.names:
        width = min(width, max(len(head.names), min(len(row.cells) for row in head.cases)))
        if sep == " " or any(row.span > len(head.names) for row in head.cases):
            width = len(head.names)
    labels = [*(head.names or ()), *[""] * width][:width]
    as_text = [i for i, name in enumerate(labels) if _forced(types, name, i) == "category"]
    cells = _parse(body, sep, width, as_text, spelling, notes)
    del text, body
    return _typed(cells, labels, spelling, types, notes)


def _forced(types: Types, label: str, place: int) -> str | None:
    return types.get(label or f"X{place + 1}") if isinstance(types, Mapping) else types


def _blanked(text: bytes, n_lines: int) -> bytes:
    """Empty the first lines. They stay, so that messages give the file's own line numbers."""
    if not n_lines:
        return text
    file = io.BytesIO(text)
    found = sum(1 for _ in zip(range(n_lines), file, strict=False))
    return b"\n" * found + memoryview(text)[file.tell() :]


def _single_spaced(text: bytes) -> bytes:
    text = text.replace(b"\t", b" ")
    while b"  " in text:
        text = text.replace(b"  ", b" ")
    return text.replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ")


def _with_decimal(spelling: Spelling, cases: list[dialect.Row], sep: str) -> Spelling:
    """Let the columns that settle their decimal mark speak for those that do not."""
    if spelling.decimal:
        return spelling
    shown, doubtful = set(), []
    for cells in zip_longest(*(row.cells[:2000] for row in cases), fillvalue=""):
        marked = [cell for cell in cells if "," in cell or "." in cell]
        numbers = list(filter(None, map(as_number, marked)))
        if mark := decimal_shown_by(numbers):
            shown.add(mark)
        elif 2 * len(numbers) > len(marked):
            doubtful.append(numbers[0].digits)
    if doubtful and (len(shown) > 1 or (not shown and sep == ";")):
        raise two_readings("The table", doubtful[0])
    return replace(spelling, likely_decimal=shown.pop() if len(shown) == 1 else None)


def _body(text: bytes, sep: str, head: dialect.Head, lines: list[str], notes: list[str]) -> bytes:
    """Return the cases alone: no titles, headers, rules, empty rows or totals."""
    end = len(text)
    for _ in range(12):
        start = text.rfind(b"\n", 0, max(end - 1, 0)) + 1
        line = text[start:end].decode()
        row = next(dialect.split([line], sep), None)
        if row and (not start or line.count('"') % 2 or not dialect.is_footer(row, head.cases)):
            break
        if row:
            notes.append(f"Skipped a total or footnote below the table: {line.strip()[:40]!r}.")
        end = start
    body = _blanked(text[:end], head.skipped)
    if head.names and (again := b"\n" + lines[head.skipped - 1].encode()).strip() and again in body:
        body = body.replace(again, b"\n\n")
        notes.append("Skipped repeats of the header.")
    mark = sep.encode()
    if b'"' in body and sep != " ":
        body = body.replace(mark + b' "', mark + b'"')
    empty = rb'\n(?=[-=_+|:,;\t "%b])(?:(?:[ %b]|"")+|%b)(?=\n|\Z)'
    return re.sub(empty % (re.escape(mark), re.escape(mark), dialect.RULE.encode()), b"\n", body)


def _parse(
    body: bytes, sep: str, width: int, as_text: list[int], spelling: Spelling, notes: list[str]
) -> list[pa.ChunkedArray]:
    def parse(text: bytes) -> pa.TableBuilder:
        return arrow_csv.read_csv(
            pa.BufferReader(text),
            arrow_csv.ReadOptions(
                column_names=list(map(str, range(width))),
                block_size=max(1 << 22, width << 12),
                use_threads=False,
            ),
            arrow_csv.ParseOptions(delimiter=sep, newlines_in_values=b'"' in text),
            arrow_csv.ConvertOptions(
                column_types={str(i): pa.string() for i in as_text},
                null_values=list(spelling.marks),
                true_values=[],
                false_values=[],
                decimal_point=spelling.decimal or spelling.likely_decimal or ".",
                auto_dict_encode=True,
                auto_dict_max_cardinality=2000,
            ),
            memory_pool=pa.system_memory_pool(),
        )

    if not body or body.isspace():
        raise InputError("The table has no rows. Export it again with its data.")
    try:
        table = parse(body)
        # Fewer rows than lines may mean that a stray quote swallowed some.
        if b'"' not in body or table.num_rows == body.strip().count(b"\n") + 1:
            return table.columns
    except pa.ArrowInvalid:
        pass
    return parse(_squared(body, sep, width, notes)).columns


def _squared(body: bytes, sep: str, width: int, notes: list[str]) -> bytes:
    """Give every row `width` cells, or say which line prevents it."""
    reader = csv.reader(
        io.TextIOWrapper(io.BytesIO(body), "utf-8", newline=""), delimiter=sep, strict=True
    )
    squared = io.StringIO()
    writer = csv.writer(squared, delimiter=sep, lineterminator="\n")
    short, line = [], 1
    try:
        for cells in reader:
            if "".join(cells[width:]).strip() or (sep == " " and 0 < len(cells) < width):
                raise InputError(
                    f"Line {line} has {len(cells)} values where the table has {width} columns. "
                    "Put quotes round values that contain the separator, mark missing ones "
                    "with ?, or set the options `sep` and `skip`."
                )
            if cells:
                writer.writerow((cells + [""] * width)[:width])
                short += [line] if len(cells) < width else []
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"A quotation mark on line {line} is not closed where its cell ends, or the cell is "
            "too long. Close the quote or remove it."
        ) from None
    if short:
        notes.append(
            f"Rows with too few values ({len(short):,}, the first on line {short[0]}) "
            "count as empty at their ends."
        )
    return squared.getvalue().encode()


def _typed(
    cells: list[pa.ChunkedArray],
    labels: list[str],
    spelling: Spelling,
    types: Types,
    notes: list[str],
) -> Dataset:
    used = [i for i, label in enumerate(labels) if label or not _is_empty(cells[i])]
    if used and not any(labels):  # An empty column inside keeps its place in X1, X2, ….
        used = list(range(used[0], used[-1] + 1))
    if len(used) == 1:
        notes.append("Only one column was found. If there are more, set the option `sep`.")
    table = TableBuilder([labels[i] for i in used], len(cells[0]), types, spelling)
    numbers = defaultdict(list)
    for place, i in enumerate(used):
        column = cells[i]
        if column.type in (pa.int64(), pa.float64()):
            numbers[column.type == pa.int64() and not column.null_count].append(place)
        else:
            table.add_text(place, *_encoded(column))
    for places in numbers.values():
        for batch in batches(len(places), table.n_rows):
            block = np.stack([cells[used[place]].to_numpy() for place in places[batch]])
            table.add_matrix(places[batch], block)
    return table.finish(notes)


def _is_empty(column: pa.ChunkedArray) -> bool:
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return False
    return not any(text.strip() for text in _encoded(column)[1])


def _encoded(column: pa.ChunkedArray) -> tuple[np.ndarray, list[str]]:
    """Return a column as codes and distinct texts."""
    if not pa.types.is_dictionary(column.type):
        column = column.cast(pa.string()).dictionary_encode()
    whole = column.combine_chunks()
    codes = whole.indices.fill_null(MISSING) if whole.null_count else whole.indices
    return codes.to_numpy(), whole.dictionary.to_pylist()
