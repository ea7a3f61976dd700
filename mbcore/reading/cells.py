"""What the cells of one column mean: numbers, dates, durations or the labels of a category.

A column arrives as codes and distinct values, so each rule runs once per value, not per row.
"""

from __future__ import annotations

import datetime
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mbcore.data.dataset import MISSING
from mbcore.errors import InputError
from mbcore.reading import dates, labels
from mbcore.reading.amounts import Amounts, read_amounts
from mbcore.reading.identifiers import MOST_LEVELS, mostly_different
from mbcore.reading.labels import Labels
from mbcore.reading.numerals import as_bound, as_number
from mbcore.reading.spelling import Spelling, gap_note, tidy
from mbcore.reading.texts import PIECE, Texts
from mbcore.words import listed

_STRAY_SHARE = 0.1
"""Up to this share of a column of measurements may be any text, which then counts as missing."""
_PROBE = 50
_PADDED = re.compile(r"0\d+")

Cells = np.ndarray | Labels


@dataclass
class Column:
    """Interprets one column, and gathers notes that its name completes."""

    name: str
    spelling: Spelling
    forced: str
    """The type that the user gave it, or an empty string."""
    notes: list[str] = field(default_factory=list)
    written: pd.Series | None = None
    """What the numbers stand for, if they are dates, durations or bounds."""
    is_date: bool = False
    unread: bool = False
    """Whether it seems to hold numbers, but too many of them could not be read."""

    def from_series(self, series: pd.Series) -> Cells:
        """Interpret a pandas column of any type."""
        if isinstance(series.dtype, pd.SparseDtype):
            series = series.sparse.to_dense()
        if series.dtype.kind in "iuf":
            return series.to_numpy(float, na_value=np.nan) if series.hasnans else series.to_numpy()
        declared = isinstance(series.dtype, pd.CategoricalDtype) and self.forced != "numeric"
        try:
            codes, distinct = pd.factorize(series, sort=declared)
        except (TypeError, NotImplementedError):  # Lists and the like cannot be hashed.
            codes, distinct = pd.factorize(series.map(str, na_action="ignore"))
        if isinstance(distinct.dtype, pd.StringDtype):
            return self.from_text(codes, distinct)
        if isinstance(distinct, pd.DatetimeIndex):
            return self._from_dates(codes, dates.days_since_1970(distinct), distinct)
        values = [x.decode(errors="replace") if type(x) is bytes else x for x in distinct.tolist()]
        if declared and series.dtype.ordered:
            return self._as_levels(codes, values)
        # A categorical stays one, unless its values are too various for that to be of use.
        fixed = declared and not mostly_different(len(values), series.count())
        kind = pd.api.types.infer_dtype(values)
        if kind in ("boolean", "integer", "floating", "mixed-integer-float", "decimal"):
            if declared or (kind == "boolean" and self.forced != "numeric"):
                return labels.in_order(self._as_levels(codes, values))
            return _spread(codes, values)
        if values and not fixed and all(isinstance(x, datetime.timedelta) for x in values):
            spans = pd.to_timedelta(values)
            return self._from_durations(codes, spans.total_seconds().to_numpy(), spans)
        if values and all(isinstance(x, datetime.date) for x in values):
            days = dates.days_since_1970(pd.to_datetime(values, utc=True))
            return self._from_dates(codes, days, None, fixed)
        return self.from_text(codes, np.array(list(map(str, values)), dtype=object), fixed)

    def _as_levels(self, codes: np.ndarray, values: list[Any]) -> Labels:
        texts = [tidy(str(value)).removesuffix(".0") for value in values]
        gaps = self._gaps(texts, texts)
        return labels.merged(codes, [None if i in gaps else x for i, x in enumerate(values)])

    def from_text(self, codes: np.ndarray, array: Any, as_labels: bool = False) -> Cells:
        """Interpret text, given as the position in `array` of each row's value, or -1."""
        texts = Texts(array)
        if gaps := self._gaps(texts, texts.sample):
            stays = np.ones(len(texts), dtype=bool)
            stays[list(gaps)] = False
            codes = labels.recoded(codes, np.where(stays, stays.cumsum() - 1, MISSING))
            texts = texts.take(np.flatnonzero(stays))
        if not as_labels and (cells := self._measurements(codes, texts, bool(gaps))) is not None:
            return cells
        if len(texts) > PIECE:  # So many labels are identifiers, and not worth tidying.
            return Labels(codes, pd.Index(pd.array(texts.array, dtype="str")))
        found = labels.merged(codes, list(texts))
        if self.spelling.merge_case and (caseless := labels.without_case(found)):
            self.notes.append("Values that differ only in letter case or a full stop were merged")
            found = caseless
        return labels.in_order(found)

    def _gaps(self, texts: Iterable[str], sample: list[str]) -> dict[int, str]:
        """Find the marks for missing values, by position, and note them."""
        marks = self.spelling.marks_among(sample)
        if "NA" in sample and "NA" not in marks:
            self.notes.append("'NA' is a label, not a missing value,")
        gaps = {i: text for i, text in enumerate(texts) if text in marks}
        self.notes += map(gap_note, sorted(set(gaps.values()) - {""}))
        return gaps

    def _measurements(self, codes: np.ndarray, texts: Texts, had_gaps: bool) -> Cells | None:
        """Read the column as dates, durations or numbers, if it is one of them."""
        probe = texts.sample[:: 1 + len(texts.sample) // _PROBE]
        with_digits = [text for text in probe if any(map(str.isdecimal, text))]
        if not with_digits and self.forced != "numeric":
            return None
        if self.forced != "category" and _often(dates.is_date, probe):
            bare = [text for text in texts.sample if (x := as_number(text)) and not x.unit]
            if 2 * len(bare) < len(texts.sample) or dates.are_dates(bare):
                dated = list(filter(dates.is_date, texts.sample))
                order = self.spelling.dates or dates.date_order(self.name, dated)
                days = texts.read(partial(dates.as_days, order=order))
                if self._mostly(codes, texts, days):
                    plain = all(map(dates.is_plain_date, dated))
                    return self._from_dates(codes, days, None if plain else texts.index())
        units = {x.unit if x else None for x in map(as_number, with_digits)}
        several = self.forced == "numeric" or (len(texts) > MOST_LEVELS and not self.forced)
        if several and (None in units or len(units) > 1) and _often(dates.is_duration, probe):
            minutes = dates.starts_with_minutes(texts.sample)
            seconds = texts.read(partial(dates.as_seconds, minutes_first=minutes))
            if self._mostly(codes, texts, seconds):
                return self._from_durations(codes, seconds, texts.index())
        if self.forced == "numeric" or _often(lambda x: as_number(x) or as_bound(x), probe):
            settle = self.spelling.from_text and self.forced != "category"
            amounts = read_amounts(self.name, texts, self.spelling, settle)
            if self.forced == "numeric" or not self._are_codes(codes, texts, amounts, had_gaps):
                return self._from_amounts(codes, texts, amounts)
        return None

    def _are_codes(self, codes: np.ndarray, texts: Texts, found: Amounts, had_gaps: bool) -> bool:
        """Say whether texts that are mostly numbers are better kept as the labels they are."""
        values, unit, bounds = found
        distinct = int(np.count_nonzero(~np.isnan(values)))
        strays, whole = distinct < len(texts), not (np.floor(values) < values).any()
        padded = any(map(_PADDED.fullmatch, texts.sample))
        if self.forced == "category":
            return bool(strays or padded or unit)
        if distinct <= MOST_LEVELS and whole:
            return bool(strays or unit or not self.spelling.from_text)
        if distinct <= MOST_LEVELS:
            return strays and (distinct <= 2 or distinct + len(bounds) < len(texts))
        long = values[np.isfinite(values) & (abs(values) >= 2**53)]
        if len(np.unique(long)) < len(long):  # Floats would confuse them.
            return True
        # In a frame, digits kept as text are codes, unless something shows them to be amounts.
        various = mostly_different(distinct, (codes != MISSING).sum()) and not padded
        shown = had_gaps or unit or bounds or various or (strays and distinct > 3 * MOST_LEVELS)
        return whole and not (self.spelling.from_text or shown)

    def _from_amounts(self, codes: np.ndarray, texts: Texts, found: Amounts) -> np.ndarray | None:
        values, unit, bounds = found
        values[list(bounds)] = list(bounds.values())
        if not self._mostly(codes, texts, values):
            example = texts.take(np.flatnonzero(np.isnan(values))[:1]).sample[0][:30]
            if self.forced == "numeric":
                raise InputError(
                    f"Column {self.name!r} cannot be numeric: it has values such as {example!r}. "
                    "Make it a category, or list them in the option `missing`."
                )
            self.notes.append(f"Numbers count as labels, because of text such as {example!r},")
            self.unread = True
            return None
        if unit:
            self.notes.append(f"The unit {unit!r} was dropped from the numbers")
        if bounds:
            self._remember(values[list(bounds)], texts.take(list(bounds)).index())
            self.notes.append("A value such as <4 counts as 2, and one such as >4 as just over 4,")
        return _spread(codes, values)

    def _mostly(self, codes: np.ndarray, texts: Texts, values: np.ndarray) -> bool:
        """Say whether the cells that were not read can count as missing, and note them."""
        unread = np.flatnonzero(np.isnan(values))
        if not len(unread):
            return True
        if len(unread) > PIECE:
            return False
        counts, others = labels.counts(codes, len(texts)), texts.take(unread).index()
        allowed, stray = _STRAY_SHARE * counts.sum(), counts[unread]
        # Among many measurements, words such as "unknown" and "refused" are gaps however often.
        words = ~others.str.contains(r"\d")
        n_read = len(texts) - len(unread)
        measured = n_read > MOST_LEVELS and (
            n_read > 5 * words.sum()
            or mostly_different(n_read, counts.sum() - stray.sum())
            or (np.floor(values) < values).any()
        )
        if (stray[~words] if measured else stray).sum() > allowed:
            return False
        examples = listed([repr(text[:30]) for text in sorted(others)], most=4)
        self.notes.append(f"Stray text ({examples}; {stray.sum():,} in all) counts as missing")
        return True

    def _from_dates(
        self, codes: np.ndarray, days: np.ndarray, shown: pd.Index | None, fixed: bool = False
    ) -> Cells:
        self.is_date = True
        written = self._remember(days, shown)
        if fixed or self.forced == "category" or (not self.forced and len(written) <= MOST_LEVELS):
            self.written = written.astype(str)
            return Labels(labels.recoded(codes, written.index.get_indexer(days)), (*self.written,))
        self.notes.append("Dates count as days since 1970")
        return _spread(codes, days)

    def _from_durations(self, codes: np.ndarray, seconds: np.ndarray, shown: pd.Index) -> Cells:
        self._remember(seconds, shown)
        self.notes.append("Durations and times of day count in seconds")
        return _spread(codes, seconds)

    def _remember(self, numbers: np.ndarray, shown: pd.Index | None) -> pd.Series:
        """Keep, in order, what each number stands for: by default a date."""
        distinct, first = np.unique(numbers, return_index=True)
        read = ~np.isnan(distinct)
        cells = dates.dates_of(distinct[read]) if shown is None else shown.take(first[read])
        self.written = pd.Series(cells, index=distinct[read])
        return self.written


def _often(test: Callable[[str], object], probe: list[str]) -> bool:
    """Say whether at least half of a few values pass: a cheap look before a full parse."""
    return bool(probe) and 2 * sum(bool(test(text)) for text in probe) >= len(probe)


def _spread(codes: np.ndarray, values: Any) -> np.ndarray:
    """Give each row its value, and NaN to a code of -1."""
    return np.append(np.asarray(values, dtype=float), np.nan)[codes]
