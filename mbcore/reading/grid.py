"""Type columns of text: plain numbers at Arrow's speed, and all else by the rules for cells."""

from __future__ import annotations

import re
from collections import defaultdict
from contextlib import suppress

import numpy as np
import pyarrow as pa
from pyarrow import compute as pc

from mbcore.data.dataset import Dataset
from mbcore.reading.columns import TableBuilder, Types
from mbcore.reading.dates import may_be_date
from mbcore.reading.delimited import Chunks, Grid, unpacked
from mbcore.reading.spelling import Spelling, gap_note

_BATCH = 1 << 20
_EXACT = 2**53
"""Floats would confuse longer codes than this."""
_PLAIN = re.compile(r"-?\d*(?:([.,])\d*)?([eE][-+]?\d+)?")


def typed(grid: Grid, types: Types, notes: list[str]) -> Dataset:
    """Make a Dataset, emptying the grid on the way."""
    labels, columns, spelling = grid
    used = [i for i, label in enumerate(labels) if label or not _is_empty(columns[i], spelling)]
    if used and not any(labels):  # An empty column inside keeps its place in X1, X2, ….
        used = list(range(used[0], used[-1] + 1))
    if len(used) == 1:
        notes.append("Only one column was found. If there are more, set the option `sep`.")
    table = TableBuilder([labels[i] for i in used], sum(map(len, columns[0])), types, spelling)
    marks = pa.array(spelling.marks, pa.string())
    waiting: dict[np.dtype, dict[int, np.ndarray]] = defaultdict(dict)
    for place, i in enumerate(used):
        texts = unpacked(columns[i])
        plain = table.forced[place] != "category" and _plain_numbers(texts, spelling, marks)
        if not plain:
            column = table.column(place)
            table.add_cells(place, column, column.from_text(*_encoded(texts)))
            continue
        numbers, gaps = plain
        for mark in gaps:
            table.note(gap_note(mark), [place])
        batch = waiting[numbers.dtype]
        batch[place] = numbers
        if len(batch) * table.n_rows >= _BATCH:
            _add(table, waiting.pop(numbers.dtype))
    for batch in waiting.values():
        _add(table, batch)
    return table.finish(notes)


def _add(table: TableBuilder, batch: dict[int, np.ndarray]) -> None:
    table.add_matrix(list(batch), np.stack(list(batch.values())))
    pa.default_memory_pool().release_unused()


def _is_empty(chunks: Chunks, spelling: Spelling) -> bool:
    texts = (text for x in chunks for text in x.unique().cast(pa.string()).to_pylist())
    return all(text.strip() in spelling.marks for text in texts)


def _plain_numbers(
    texts: pa.ChunkedArray, spelling: Spelling, marks: pa.Array
) -> tuple[np.ndarray, list[str]] | None:
    """Read a column that holds only plain numbers and gaps, and list its marks for gaps."""
    first = texts[:5].to_pylist()
    head = [text for text in map(str.strip, first) if text not in spelling.marks]
    if not all(map(_PLAIN.fullmatch, head)) or (head and all(map(may_be_date, head))):
        return None
    whole = all(text.lstrip("-").isdecimal() and len(text) < 10 for text in head)
    comma = (spelling.decimal or spelling.likely_decimal) == ","
    if head == first and (whole or not comma):
        with suppress(pa.ArrowInvalid):
            numbers = pc.cast(texts, pa.int32() if whole else pa.float64()).to_numpy()
            if whole or abs(numbers).max() < _EXACT:  # A gap that was written as NaN fails this.
                return numbers, []
    return _floats(texts, comma, marks) or _floats(pc.utf8_trim_whitespace(texts), comma, marks)


def _floats(
    texts: pa.ChunkedArray, comma: bool, marks: pa.Array
) -> tuple[np.ndarray, list[str]] | None:
    gaps, used = pc.is_in(texts, marks), []
    if pc.any(gaps).as_py():
        used = sorted(set(texts.filter(gaps).unique().to_pylist()) - {""})
        texts = pc.if_else(gaps, None, texts)
    if comma:
        if pc.any(pc.match_substring(texts, ".")).as_py():
            return None
        texts = pc.replace_substring(texts, ",", ".")
    try:
        numbers = pc.cast(texts, pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None
    return None if (abs(numbers) >= _EXACT).any() else (numbers, used)


def _encoded(texts: pa.ChunkedArray) -> tuple[np.ndarray, pa.Array]:
    """Return a column as codes and distinct texts."""
    # A hash table of many millions of texts takes several times the memory of sorting them.
    if len(texts) > 4 * _BATCH and len(texts[:_BATCH].unique()) > _BATCH // 2:
        whole = texts.combine_chunks()
        codes = pc.rank(whole, tiebreaker="dense").to_numpy().astype(np.int32)
        codes -= 1
        rows = np.empty(codes.max() + 1, np.int32)
        rows[codes] = np.arange(len(codes), dtype=np.int32)
        return codes, pc.take(whole, rows)
    chunks = pc.dictionary_encode(texts).chunks
    return np.concatenate([chunk.indices.to_numpy() for chunk in chunks]), chunks[-1].dictionary
