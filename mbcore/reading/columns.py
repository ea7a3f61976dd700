"""The one place that decides what each column of a table is."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from mbcore.data.batches import batches
from mbcore.data.dataset import MISSING, Dataset, code_type, natural_order
from mbcore.errors import InputError, unknown
from mbcore.progress import tick
from mbcore.reading import identifiers
from mbcore.reading.blocks import Block, ranks, split_levels
from mbcore.reading.cells import Cells, Column
from mbcore.reading.identifiers import MOST_LEVELS
from mbcore.reading.labels import Labels
from mbcore.reading.limits import check_width
from mbcore.reading.spelling import MISSING_MARKS, Spelling, gap_note
from mbcore.words import listed

if TYPE_CHECKING:
    from scipy.sparse import sparray, spmatrix

TYPES = ("category", "numeric")

Types = Mapping[str, str] | str | None
"""A type for some columns by name, or one for all."""


def from_frame(
    frame: pd.DataFrame,
    *,
    types: Types = None,
    missing: Collection[object] = MISSING_MARKS,
    merge_case: bool = True,
) -> Dataset:
    """Type the columns of a DataFrame.

    `types` maps names to "category" or "numeric". A column named there is never left out.

    >>> data = from_frame(pd.DataFrame({"dose": [0.5, 1.0, 2.5], "sex": ["f", "m", "?"]}))
    >>> data.numeric.tolist(), data.levels[0]
    ([True, False], ('f', 'm'))
    """
    table = TableBuilder(frame.columns.tolist(), len(frame), types, Spelling(missing, merge_case))
    table.add_frame(frame)
    return table.finish()


def from_matrix(
    matrix: np.ndarray | sparray | spmatrix,
    names: Sequence[str] | None = None,
    *,
    types: Types = None,
) -> Dataset:
    """Type the columns of a rows × columns array, dense or sparse. Names default to X1, X2, …."""
    if matrix.ndim != 2 or (names is not None and len(names) != matrix.shape[1]):
        raise InputError(
            f"The data has shape {matrix.shape}. Give rows × columns, with a name for each column."
        )
    labels = [""] * matrix.shape[1] if names is None else names
    table = TableBuilder(labels, matrix.shape[0], types, Spelling())
    table.add_array(matrix)
    return table.finish()


def is_plain(dtype: object) -> bool:
    """Say whether a dtype is one of NumPy's real numbers or booleans."""
    return isinstance(dtype, np.dtype) and dtype.kind in "biuf"


class TableBuilder:
    """Collects columns in any order, typing each as it arrives, and then makes the Dataset."""

    def __init__(
        self, labels: Collection[object], n_rows: int, types: Types, spelling: Spelling
    ) -> None:
        check_width(len(labels))
        if not n_rows or not len(labels):
            lacking = "rows" if len(labels) else "columns"
            raise InputError(f"The table has no {lacking}. Give one row for each case.")
        self.n_rows = n_rows
        self.spelling = spelling
        self.notes: dict[str, list[str]] = defaultdict(list)
        written = [" ".join(map(str, x)).strip() if type(x) is tuple else str(x) for x in labels]
        self.names = self._name(written)
        self.n_index_columns = identifiers.n_index_columns(written)
        self.written: dict[str, pd.Series] = {}
        self.dates: set[str] = set()
        self.forced = _forced_types(self.names, types)
        self.left_out: dict[int, str] = {}
        self.numeric = np.zeros(len(labels), dtype=bool)
        self.slot = np.zeros(len(labels), dtype=np.intp)
        self.levels: list[Sequence[object]] = []
        self.codes = Block(np.int16, n_rows, len(labels))
        self.numbers = Block(float, n_rows, len(labels))

    def _name(self, written: list[str]) -> tuple[str, ...]:
        if "" not in written and len(set(written)) == len(written):
            return tuple(written)
        names: dict[str, None] = {}
        taken = set(written)
        copies: dict[str, int] = defaultdict(lambda: 1)
        for i, label in enumerate(written):
            name = stem = label or f"X{i + 1}"
            while name in names or (name != label and name in taken):
                copies[stem] += 1
                name = f"{stem} ({copies[stem]})"
            names[name] = None
            if label and name != label:
                self.notes["Repeated names were numbered, resulting"].append(name)
        return tuple(names)

    def add_frame(self, frame: pd.DataFrame) -> None:
        """Add a DataFrame as the first columns, with its plain numbers a block at a time."""
        plain = defaultdict(list)
        for i, dtype in enumerate(frame.dtypes.tolist()):
            if is_plain(dtype):
                plain[dtype].append(i)
            else:
                self.add_series(i, frame.iloc[:, i])
        for places in plain.values():
            for some in (places[batch] for batch in batches(len(places), self.n_rows, 1 << 23)):
                block = frame if len(some) == frame.shape[1] else frame.iloc[:, some]
                self.add_matrix(some, block.to_numpy().T)

    def add_array(self, matrix: np.ndarray | sparray | spmatrix) -> None:
        """Add a rows × columns array, dense or sparse, as the first columns."""
        if not is_plain(matrix.dtype) or np.ma.is_masked(matrix):
            return self.add_frame(pd.DataFrame(matrix))
        by_column = np.asarray(matrix).T if isinstance(matrix, np.ndarray) else matrix.T.tocsr()
        return self.add_matrix(np.arange(matrix.shape[1]), by_column)

    def add_series(self, place: int, values: pd.Series) -> None:
        """Add one column of any dtype."""
        if is_plain(values.dtype):
            self.add_matrix([place], values.to_numpy()[None])
        else:
            column = self.column(place)
            self.add_cells(place, column, column.from_series(values))

    def column(self, place: int) -> Column:
        """Return the interpreter of one column's cells."""
        return Column(self.names[place], self.spelling, self.forced[place])

    def add_cells(self, place: int, column: Column, cells: Cells) -> None:
        """Add what `column` made of its cells."""
        tick()
        for note in column.notes:
            self.notes[note].append(column.name)
        if column.written is not None:
            self.written[column.name] = column.written
        if column.is_date:
            self.dates.add(column.name)
        if isinstance(cells, Labels):
            self._add_labels(place, cells, column.unread)
        else:
            self.add_matrix([place], cells[None])

    def note(self, note: str, places: Iterable[int]) -> None:
        """Say something of some columns, in a sentence that their names complete."""
        for place in places:
            self.notes[note].append(self.names[place])

    def add_matrix(
        self, places: Sequence[int] | np.ndarray, by_column: np.ndarray | sparray
    ) -> None:
        """Add columns of numbers, one to a row of `by_column`."""
        for batch in batches(len(places), self.n_rows):
            block = by_column[batch]
            block = block if isinstance(block, np.ndarray) else block.toarray()
            self._add_numbers(np.asarray(places[batch]), block)

    def _add_numbers(self, places: np.ndarray, block: np.ndarray) -> None:
        boolean = block.dtype.kind == "b"
        # NumPy's vectorised sort needs 32 bits or more.
        wide = block.dtype if block.itemsize >= 4 else np.promote_types(block.dtype, np.int32)
        block = np.ascontiguousarray(block, dtype=wide)
        for mark in self.spelling.missing_numbers:
            if (gaps := block == mark).any():
                block = np.where(gaps, np.nan, block)
                self.note(gap_note(f"{mark:g}"), places[gaps.any(axis=1)])
        if block.dtype.kind == "f" and (infinite := np.isinf(block)).any():
            block = np.where(infinite, np.nan, block)
            self.note("Infinite values count as missing", places[infinite.any(axis=1)])
        ranked = np.sort(block, axis=1)
        first = ranked == ranked  # False for NaN, which sorts last.
        present = np.count_nonzero(first, axis=1)
        first[:, 1:] &= ranked[:, 1:] != ranked[:, :-1]
        distinct = np.count_nonzero(first, axis=1)
        whole = np.ones(len(block), dtype=bool)
        if block.dtype.kind == "f":
            whole = ~(np.floor(ranked) < ranked).any(axis=1)

        forced = self.forced[places]
        few = (distinct <= 2) | (whole & (distinct <= MOST_LEVELS))
        category = np.where(forced == "", few, forced == "category")
        for k in np.flatnonzero(distinct < 2):
            self.left_out[places[k]] = self._why_constant(present[k])
        index = (places < self.n_index_columns) & (~few | (distinct == present)) & (distinct > 1)
        for k in np.flatnonzero(whole & (index | (~few & (2 * distinct > present)))):
            name = self.names[places[k]]
            why = identifiers.why_numbers(name, block[k], distinct[k], index[k])
            if why and name not in self.written:
                self.left_out[places[k]] = why

        if category.any():
            rows = slice(None) if category.all() else category
            values = ranked[rows][first[rows]]
            levels = split_levels(values.astype(bool) if boolean else values, distinct[rows])
            self._add_codes(places[rows], ranks(block[rows], values, distinct[rows]), levels)
        if not category.all():
            rows = ~category if category.any() else slice(None)
            self.numeric[places[rows]] = True
            self.slot[places[rows]] = self.numbers.append(block[rows])

    def _add_labels(self, place: int, column: Labels, unread: bool) -> None:
        distinct, present = len(column.levels), int(np.count_nonzero(column.codes != MISSING))
        if distinct < 2:
            self.left_out[place] = self._why_constant(present)
        elif why := identifiers.why_labels(column.levels, present, unread):
            self.left_out[place] = why
        codes = column.codes.astype(code_type(distinct))[None]
        self._add_codes(np.array([place]), codes, [column.levels])

    def _why_constant(self, present: int) -> str:
        if present == self.n_rows:
            return "constant: every row has the same value"
        return "constant: every row that is not empty has the same value" if present else "empty"

    def _add_codes(
        self, places: np.ndarray, codes: np.ndarray, levels: Sequence[Sequence[object]]
    ) -> None:
        self.slot[places] = self.codes.append(codes)
        self.levels += levels

    def finish(self, notes: Iterable[str] = ()) -> Dataset:
        """Return the Dataset, with `notes` ahead of what typing has to say."""
        data = Dataset(
            names=self.names,
            order=natural_order(self.names),
            numeric=self.numeric,
            slot=self.slot,
            codes=self.codes.finish(),
            levels=self.levels,
            numbers=self.numbers.finish(),
            left_out={
                self.names[i]: why for i, why in sorted(self.left_out.items()) if not self.forced[i]
            },
            typed=frozenset(self.names[i] for i in np.flatnonzero(self.forced)),
            dates=frozenset(self.dates),
            written=self.written,
        )
        own = (f"{note} in {listed(names)}." for note, names in self.notes.items())
        return replace(data, notes=(*notes, *own))


def _forced_types(names: Sequence[str], types: Types) -> np.ndarray:
    """Return the type the user gave each column, or an empty string."""
    forced = np.full(len(names), "", dtype=object)
    chosen = dict.fromkeys(names, types) if isinstance(types, str) else types or {}
    if not isinstance(chosen, Mapping):
        raise InputError(
            f"The option `types` is {types!r}. Give a type for each name, or one type."
        )
    places = {name: i for i, name in enumerate(names)} if chosen else {}
    for name, kind in chosen.items():
        if str(name) not in places:
            raise unknown("column", name, names)
        if kind not in TYPES:
            raise unknown("column type", kind, TYPES)
        forced[places[str(name)]] = kind
    return forced
