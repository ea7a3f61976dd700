"""The immutable table that everything else starts from."""

from __future__ import annotations

import bisect
import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from mbcore.data.knowledge import Knowledge
from mbcore.data.roles import Roles
from mbcore.errors import InputError, unknown

if TYPE_CHECKING:
    import networkx as nx

MISSING = -1
_DIGITS = re.compile(r"\d+")


def code_type(n_levels: int) -> type[np.signedinteger]:
    """Return the dtype of `Dataset.codes` that holds so many levels."""
    return np.int16 if n_levels <= np.iinfo(np.int16).max else np.int32


def natural_key(name: str) -> tuple[str, str]:
    """Sort key that puts X2 before X10."""
    return _DIGITS.sub(lambda run: run[0].zfill(20), name.casefold()), name


def natural_order(names: Sequence[str]) -> np.ndarray:
    """Return the positions of `names` in natural order."""
    return np.array(sorted(range(len(names)), key=lambda i: natural_key(names[i])), dtype=np.intp)


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Typed columns, stored as two blocks so that 20,000 of them cost no Python loop.

    Column `i` is row `slot[i]` of `numbers` if `numeric[i]`, else of `codes`.
    """

    names: tuple[str, ...]
    """In the order of the table."""
    order: np.ndarray
    """`natural_order(names)`."""
    numeric: np.ndarray
    slot: np.ndarray
    codes: np.ndarray
    """Category columns × rows, C-ordered int16 (int32 past 32,767 levels), `MISSING` if empty."""
    levels: Sequence[Sequence[object]]
    """The label of each code, for each row of `codes`. A view of rows may not use them all."""
    numbers: np.ndarray
    """Numeric columns × rows, C-ordered float64, NaN if empty."""
    notes: tuple[str, ...] = ()
    """What reading did to the file, in plain words."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    """Columns that are never features, such as identifiers, each with the reason."""
    truth: nx.DiGraph | None = None
    """The true graph, over names, where it is known."""
    sampled: bool = False
    """Whether a network generated the rows, so that its levels are used exactly as they are."""
    roles: Roles = field(default_factory=Roles)
    """How the rows relate to each other, once `prepare` has settled that."""
    knowledge: Knowledge = field(default_factory=Knowledge)
    """What is known beforehand of the order and links of the columns."""
    typed: frozenset[str] = frozenset()
    """Columns whose type the user set."""
    dates: frozenset[str] = frozenset()
    """Columns of dates or months: days since 1970 if numeric, or else levels in order of time."""
    written: Mapping[str, pd.Series] = field(default_factory=dict)
    """For a column of dates, durations or bounds such as <0.4: what each number stands for."""
    sheet: str = ""
    """The sheet that was read, if the table came from a workbook."""

    def __post_init__(self) -> None:
        for block in (self.codes, self.numbers):
            block.flags.writeable = False

    def __repr__(self) -> str:
        return f"<Dataset: {self.n_rows:,} rows × {len(self.names):,} columns>"

    @property
    def n_rows(self) -> int:
        return self.codes.shape[1]

    @cached_property
    def hash(self) -> str:
        """SHA-256 of the names, types and values."""
        labels = [list(map(str, self.levels[s])) for s in self.slot[~self.numeric]]
        digest = hashlib.sha256(repr((self.names, labels, sorted(self.left_out))).encode())
        digest.update(self.numeric.tobytes())
        digest.update(self.codes[self.slot[~self.numeric]])
        digest.update(self.numbers[self.slot[self.numeric]])
        return digest.hexdigest()

    def position(self, name: str) -> int:
        """Return the place of a column in `names`, or raise an error that suggests a spelling."""
        try:
            return self._positions[name]
        except KeyError:
            if self._names_a_row(name):
                raise InputError(
                    f"{name!r} names a row, not a column. If the variables are in rows, set the "
                    "option `transpose` when reading the file."
                ) from None
            raise unknown("column", name, self.names) from None

    def _names_a_row(self, name: str) -> bool:
        first = self.levels[self.slot[0]] if self.names and not self.numeric[0] else ()
        return 2 * len(first) > self.n_rows and name in first

    @cached_property
    def _in_use(self) -> np.ndarray:
        if not self.left_out:
            return self.order
        out = np.fromiter(map(self.left_out.__contains__, self.names), bool, len(self.names))
        return self.order[~out[self.order]]

    @cached_property
    def _positions(self) -> dict[str, int]:
        return dict(zip(self.names, range(len(self.names)), strict=True))

    def is_numeric(self, name: str) -> bool:
        return bool(self.numeric[self.position(name)])

    def column(self, name: str) -> np.ndarray:
        """Return a column's numbers or, for a category, its codes."""
        i = self.position(name)
        return (self.numbers if self.numeric[i] else self.codes)[self.slot[i]]

    def missing(self, name: str) -> np.ndarray:
        """Mark the rows in which a column is empty."""
        values = self.column(name)
        return np.isnan(values) if self.is_numeric(name) else values == MISSING

    def varies(self, name: str) -> bool:
        """Say whether a column has more than one value."""
        values = self.column(name)[~self.missing(name)]
        return bool((values != values[:1]).any())

    def has_gaps(self) -> np.ndarray:
        """Mark the columns that are empty in any row."""
        least = self.codes.min(axis=1, initial=0), self.numbers.min(axis=1, initial=0)
        gaps = np.append(least[0] < 0, np.isnan(least[1]))
        return gaps[self.slot + len(self.codes) * self.numeric]

    def incomplete(self) -> set[str]:
        """Name the columns that are empty in any row."""
        return set(compress(self.names, self.has_gaps().tolist()))

    def label_values(self, name: str) -> np.ndarray:
        """Return the number that each level of a category spells, or NaN if it is none."""
        labels = pd.Series(map(str, self.levels[self.slot[self.position(name)]]), dtype=object)
        return pd.to_numeric(labels, errors="coerce").to_numpy(float)

    def days(self, name: str) -> np.ndarray:
        """Return one of the `dates` as days since 1970, with NaN where it is empty."""
        if self.is_numeric(name):
            return self.column(name)
        day_of = {label: day for day, label in self.written[name].items()}
        levels = self.levels[self.slot[self.position(name)]]
        return np.array([*map(day_of.__getitem__, levels), np.nan])[self.column(name)]

    def to_frame(
        self, names: Iterable[str] | None = None, *, as_written: bool = False
    ) -> pd.DataFrame:
        """Return the table as pandas categoricals and floats.

        Args:
            names: The columns to give, by default all.
            as_written: Give dates, durations and bounds such as <0.4 in place of the numbers that
                stand for them.
        """
        chosen = range(len(self.names)) if names is None else map(self.position, names)
        columns = {self.names[i]: self._values(i, as_written) for i in chosen}
        return pd.DataFrame(columns, index=pd.RangeIndex(self.n_rows))

    def _values(self, i: int, as_written: bool) -> np.ndarray | pd.Categorical | pd.Series:
        s = self.slot[i]
        if not self.numeric[i]:
            return pd.Categorical.from_codes(self.codes[s], list(self.levels[s]), validate=False)
        return self.as_written(self.names[i], self.numbers[s]) if as_written else self.numbers[s]

    def as_written(self, name: str, numbers: np.ndarray | Sequence[float]) -> pd.Series:
        """Return what some of a column's numbers stand for, such as dates, or else themselves."""
        plain = pd.Series(numbers, dtype=float)
        if name not in self.written:
            return plain
        found = plain.map(self.written[name])
        return found if found.count() == plain.count() else found.astype(object).fillna(plain)

    def as_categories(self, names: Iterable[str]) -> Dataset:
        """Return the table with some numeric columns as categories, a level for each value."""
        numeric, slot = self.numeric.copy(), self.slot.copy()
        codes, levels = [self.codes], list(self.levels)
        for i in np.flatnonzero(self.marked(names) & self.numeric):
            coded, values = pd.factorize(self.numbers[slot[i]], sort=True)
            numeric[i], slot[i] = False, len(levels)
            codes.append(coded.astype(code_type(len(values)))[None])
            levels.append(tuple(int(x) if x.is_integer() else x for x in values.tolist()))
        return replace(self, numeric=numeric, slot=slot, codes=np.vstack(codes), levels=levels)

    def take(self, rows: np.ndarray | Sequence[int]) -> Dataset:
        """Return a view of some rows, given as positions or as a mask. Codes keep their meaning."""
        chosen = np.arange(self.n_rows)[np.asarray(rows)]
        return replace(
            self,
            codes=self.codes.take(chosen, axis=1),
            numbers=self.numbers.take(chosen, axis=1),
            roles=self.roles.take(chosen),
        )

    def without(self, names: Iterable[str]) -> Dataset:
        """Return a view without some columns."""
        return self._columns(~self.marked(names))

    def only(self, names: Iterable[str]) -> Dataset:
        """Return a view of some columns, in the table's order, with none of them left out."""
        return replace(self._columns(self.marked(names)), left_out={})

    def marked(self, names: Iterable[str]) -> np.ndarray:
        """Mark some of the columns, in the table's order."""
        marked = np.zeros(len(self.names), dtype=bool)
        marked[[self.position(name) for name in names]] = True
        return marked

    def _columns(self, stays: np.ndarray) -> Dataset:
        left = tuple(compress(self.names, stays.tolist()))
        view = replace(
            self,
            names=left,
            order=(np.cumsum(stays) - 1)[self.order[stays[self.order]]],
            numeric=self.numeric[stays],
            slot=self.slot[stays],
            left_out={name: self.left_out[name] for name in left if name in self.left_out},
            dates=self.dates.intersection(left),
        )
        return view._compact() if 2 * len(left) < len(self.codes) + len(self.numbers) else view

    def _compact(self) -> Dataset:
        """Copy the columns out of blocks that hold many more, which `take` would copy too."""
        categories = self.slot[~self.numeric]
        return replace(
            self,
            slot=np.where(self.numeric, self.numeric.cumsum(), (~self.numeric).cumsum()) - 1,
            codes=self.codes[categories],
            levels=[self.levels[slot] for slot in categories.tolist()],
            numbers=self.numbers[self.slot[self.numeric]],
        )

    def joined(self, other: Dataset) -> Dataset:
        """Return this table with the columns of another, of the same rows, after its own."""
        names = self.names + other.names
        few, order = sorted(
            [self.order.tolist(), (other.order + len(self.names)).tolist()], key=len
        )
        for i in few:
            bisect.insort(order, i, key=lambda j: natural_key(names[j]))
        shift = np.where(other.numeric, len(self.numbers), len(self.codes))
        return replace(
            self,
            names=names,
            order=np.array(order),
            numeric=np.append(self.numeric, other.numeric),
            slot=np.append(self.slot, other.slot + shift),
            codes=np.vstack([self.codes, other.codes]),
            levels=[*self.levels, *other.levels],
            numbers=np.vstack([self.numbers, other.numbers]),
            notes=self.notes + other.notes,
            left_out={**self.left_out, **other.left_out},
            dates=self.dates | other.dates,
            written={**self.written, **other.written},
        )

    def with_truth(self, graph: nx.DiGraph | None) -> Dataset:
        """Return the same table with a true graph attached, and any note that the graph has."""
        old, new = (g.graph.get("note") if g else None for g in (self.truth, graph))
        notes = (*(note for note in self.notes if note != old), *filter(None, [new]))
        return replace(self, truth=graph, notes=notes)


def in_use(data: Dataset) -> np.ndarray:
    """Return the positions of the columns that are not left out, in natural order."""
    return data._in_use
