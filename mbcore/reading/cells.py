"""What the cells of one column mean: numbers, dates, durations or the labels of a category.

A column arrives as codes and distinct values, so each rule runs once per value, not per row.
"""

from __future__ import annotations

import datetime
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mbcore.data.dataset import MISSING
from mbcore.errors import InputError
from mbcore.progress import tick
from mbcore.reading import dates, labels
from mbcore.reading.identifiers import MOST_LEVELS, mostly_different
from mbcore.reading.labels import Labels
from mbcore.reading.numerals import Number, as_bound, as_number, decimal_shown_by, two_readings
from mbcore.reading.spelling import Spelling, gap_note, tidy
from mbcore.words import listed

_STRAY_SHARE = 0.1
"""Up to this share of a column of measurements may be any text, which then counts as missing."""
_PROBE, _SAMPLE, _PIECE = 50, 2000, 200_000
"""How many values get a first look, settle a column's spelling, and are Python strings at once."""
_PADDED = re.compile(r"0\d+")
_INFINITE = re.compile(r"[-+]?(inf|infinity|∞)", re.IGNORECASE)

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
            gaps = self._gaps([tidy(str(value)) for value in values])
            return labels.merged(codes, [None if tidy(str(x)) in gaps else x for x in values])
        return self._from_objects(codes, values, declared)

    def _from_objects(self, codes: np.ndarray, values: list[Any], declared: bool) -> Cells:
        kind = pd.api.types.infer_dtype(values)
        if kind in ("boolean", "integer", "floating", "mixed-integer-float", "decimal"):
            if declared or (kind == "boolean" and self.forced != "numeric"):
                gaps = self._gaps([f"{value:g}" for value in values])
                kept = [None if f"{value:g}" in gaps else value for value in values]
                return labels.in_order(labels.merged(codes, kept))
            return _spread(codes, values)
        if values and all(isinstance(value, datetime.timedelta) for value in values):
            spans = pd.to_timedelta(values)
            return self._from_durations(codes, spans.total_seconds().to_numpy(), spans)
        if values and all(isinstance(value, datetime.date) for value in values):
            days = dates.days_since_1970(pd.to_datetime(values, utc=True))
            return self._from_dates(codes, days, dates.dates_of(days))
        return self.from_text(codes, np.array(list(map(str, values)), dtype=object))

    def from_text(self, codes: np.ndarray, texts: Any) -> Cells:
        """Interpret text, given as the position in the array `texts` of each row's value, or -1."""
        sample = list(map(tidy, texts[:: 1 + len(texts) // _SAMPLE].tolist()))
        marks = self.spelling.marks_among(sample)
        if "NA" in sample and "NA" not in marks:
            self.notes.append("'NA' is a label, not a missing value,")
        seen = sample if len(sample) == len(texts) else (t for p in _pieces(texts) for t in p)
        gaps = {i: text for i, text in enumerate(seen) if text in marks}
        if gaps:
            self.notes += map(gap_note, sorted(set(gaps.values()) - {""}))
            stays = np.ones(len(texts), dtype=bool)
            stays[list(gaps)] = False
            codes = labels.recoded(codes, np.where(stays, stays.cumsum() - 1, MISSING))
            texts, sample = texts.take(np.flatnonzero(stays)), [t for t in sample if t not in marks]
        if (found := self._measurements(codes, texts, sample, had_gaps=bool(gaps))) is not None:
            return found
        if len(texts) > _PIECE:
            return Labels(codes, pd.Index(pd.array(texts, dtype="str")))
        found = labels.merged(codes, [text for piece in _pieces(texts) for text in piece])
        if self.spelling.merge_case and (caseless := labels.without_case(found)):
            self.notes.append("Values that differ only in letter case or a full stop were merged")
            found = caseless
        return labels.in_order(found)

    def _gaps(self, texts: list[str]) -> frozenset[str]:
        gaps = self.spelling.marks_among(texts).intersection(texts)
        self.notes += map(gap_note, sorted(gaps - {""}))
        return gaps

    def _measurements(
        self, codes: np.ndarray, texts: Any, sample: list[str], had_gaps: bool
    ) -> Cells | None:
        """Read the column as dates, numbers or durations, if it is one of them."""
        probe = sample[:: 1 + len(sample) // _PROBE]
        with_digits = [text for text in probe if any(map(str.isdecimal, text))]
        if not with_digits and self.forced != "numeric":
            return None
        numbers = _often(lambda text: as_number(text) or as_bound(text), probe)
        if self.forced != "category" and _often(dates.is_date, probe):
            dated = [text for text in sample if dates.is_date(text)]
            if not numbers or dates.are_dates([text for text in sample if as_number(text)]):
                order = self.spelling.dates or dates.date_order(self.name, dated)
                days = _read(texts, partial(dates.as_days, order=order))
                if self._mostly(codes, texts, days):
                    plain = all(map(dates.is_plain_date, dated))
                    return self._from_dates(codes, days, None if plain else _tidied(texts))
        one_unit = numbers and len({x and x.unit for x in map(as_number, with_digits)}) == 1
        several = len(texts) > MOST_LEVELS and not self.forced
        if (several or self.forced == "numeric") and _often(dates.is_duration, probe):
            minutes = dates.starts_with_minutes(sample)
            seconds = _read(texts, partial(dates.as_seconds, minutes_first=minutes))
            if not one_unit and self._mostly(codes, texts, seconds):
                return self._from_durations(codes, seconds, _tidied(texts))
        if numbers or self.forced == "numeric":
            return self._as_numbers(codes, texts, sample, had_gaps)
        return None

    def _as_numbers(
        self, codes: np.ndarray, texts: Any, sample: list[str], had_gaps: bool
    ) -> np.ndarray | None:
        """Return the column as numbers, or None if it is better taken as labels."""
        numbers = list(filter(None, map(as_number, sample)))
        unit = Counter(x.unit for x in numbers).most_common(1)[0][0] if numbers else ""
        decimal = self._decimal([x for x in numbers if x.unit in (unit, "")])

        def value(text: str) -> float:
            if (number := as_number(text)) and number.unit in (unit, ""):
                return number.value(decimal)
            return np.inf if _INFINITE.fullmatch(text) else np.nan

        values = _read(texts, lambda piece: list(map(value, piece)))
        distinct, present = np.count_nonzero(~np.isnan(values)), np.count_nonzero(codes != MISSING)
        whole, strays = not (np.floor(values) < values).any(), distinct < len(texts)
        many, padded = distinct > MOST_LEVELS, any(map(_PADDED.fullmatch, sample))
        bounds = _bounds(texts, values, value) if strays else {}
        if self.forced == "category":
            is_label = strays or padded or unit
        elif self.forced == "numeric":
            is_label = False
        elif not many:
            few_strays = distinct > 2 and distinct + len(bounds) == len(texts)
            is_label = (whole and (unit or not self.spelling.from_text or strays)) or (
                strays and not few_strays
            )
        else:
            # In a frame, digits kept as text are codes, unless something shows them to be amounts.
            amounts = had_gaps or unit or bounds or (strays and distinct > 3 * MOST_LEVELS)
            amounts = amounts or (mostly_different(distinct, present) and not padded)
            is_label = (whole and not (amounts or self.spelling.from_text)) or _too_long(values)
        if is_label:
            return None
        values[list(bounds)] = list(bounds.values())
        if not self._mostly(codes, texts, values):
            example = _tidied(texts.take(np.flatnonzero(np.isnan(values))[:1]))[0][:30]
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
            self._remember(values[list(bounds)], _tidied(texts.take(list(bounds))))
            self.notes.append("A bound counts as half of an upper limit, or just past a lower one,")
        return _spread(codes, values)

    def _decimal(self, numbers: list[Number]) -> str:
        spelling = self.spelling
        if mark := spelling.decimal or decimal_shown_by(numbers) or spelling.likely_decimal:
            return mark
        doubtful = next((x for x in numbers if "," in x.digits), None)
        if doubtful and spelling.from_text and self.forced != "category":
            raise two_readings(f"Column {self.name!r}", doubtful.digits)
        return "."

    def _mostly(self, codes: np.ndarray, texts: Any, values: np.ndarray) -> bool:
        """Say whether the cells that were not read can count as missing, and note them."""
        unread = np.flatnonzero(np.isnan(values))
        if not len(unread):
            return True
        if len(unread) > _PIECE:
            return False
        counts, others = labels.counts(codes, len(texts)), _tidied(texts.take(unread))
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

    def _from_dates(self, codes: np.ndarray, days: np.ndarray, shown: pd.Index | None) -> Cells:
        self.is_date = True
        written = self._remember(days, shown)
        if self.forced == "category" or (not self.forced and len(written) <= MOST_LEVELS):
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


def _bounds(texts: Any, values: np.ndarray, value: Callable[[str], float]) -> dict[int, float]:
    """Give each cell such as <0.4, >100 or <LOD a number that is beyond its limit, and its own."""
    found: dict[int, float] = {}
    exact = values[np.isfinite(values)]
    unread = np.flatnonzero(np.isnan(values))[:_SAMPLE]
    for i, bound in zip(unread, map(as_bound, _tidied(texts.take(unread))), strict=True):
        if bound and len(exact):
            side, written = bound
            unnamed = exact.min() if side < 0 else exact.max()
            limit = unnamed if written.isalpha() else value(written)
            number = limit / 2 if side < 0 < limit else limit
            while np.isfinite(number) and (number == limit or number in exact):
                number = np.nextafter(number, side * np.inf)
            if np.isfinite(number):
                found[i] = number
    return found


def _too_long(values: np.ndarray) -> bool:
    """Say whether whole numbers have so many digits that floats confuse them."""
    large = values[np.isfinite(values) & (abs(values) >= 2**53)]
    return len(np.unique(large)) < len(large)


def _often(test: Callable[[str], object], probe: list[str]) -> bool:
    """Say whether at least half of a few values pass: a cheap look before a full parse."""
    return bool(probe) and 2 * sum(bool(test(text)) for text in probe) >= len(probe)


def _pieces(texts: Any) -> Iterator[list[str]]:
    for start in range(0, len(texts), _PIECE):
        tick()
        yield list(map(tidy, texts[start : start + _PIECE].tolist()))


def _read(texts: Any, read: Callable[[list[str]], Sequence[float] | np.ndarray]) -> np.ndarray:
    return np.concatenate([np.empty(0), *map(read, _pieces(texts))])


def _tidied(texts: Any) -> pd.Index:
    pieces = [pd.Index(piece, dtype="str") for piece in _pieces(texts)]
    return pd.Index([], dtype="str").append(pieces)


def _spread(codes: np.ndarray, values: Any) -> np.ndarray:
    """Give each row its value, and NaN to a code of -1."""
    return np.append(np.asarray(values, dtype=float), np.nan)[codes]
