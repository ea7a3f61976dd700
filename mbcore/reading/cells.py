"""What the cells of one column mean: numbers, dates or the labels of a category.

A column arrives as codes and distinct values, so each rule runs once per value, not per row.
"""

from __future__ import annotations

import datetime
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mbcore.data.dataset import MISSING, natural_key
from mbcore.errors import InputError
from mbcore.reading.spelling import (
    Number,
    Spelling,
    as_dates,
    as_number,
    decimal_shown_by,
    is_date,
    tidy,
    two_readings,
)
from mbcore.words import listed

MOST_LEVELS = 10
"""Whole numbers with at most this many distinct values are categories."""

_STRAY_SHARE = 0.1
"""Up to this share of a column of measurements may be text, which then counts as missing."""
_PROBE = 50
_PADDED = re.compile(r"0\d+")
_INFINITE = re.compile(r"[-+]?(inf|infinity|∞)", re.IGNORECASE)


class Labels(NamedTuple):
    codes: np.ndarray
    levels: tuple[object, ...]


@dataclass
class Column:
    """Interprets one column, and gathers notes that its name completes."""

    name: str
    spelling: Spelling
    forced: str
    """The type that the user gave it, or an empty string."""
    notes: list[str] = field(default_factory=list)

    def from_series(self, series: pd.Series) -> np.ndarray | Labels:
        """Interpret a pandas column of any type."""
        if isinstance(series.dtype, pd.SparseDtype):
            series = series.sparse.to_dense()
        if series.dtype.kind in "iuf":
            return series.to_numpy(float, na_value=np.nan) if series.hasnans else series.to_numpy()
        if series.dtype.kind == "m":
            self.notes.append("Durations count in seconds")
            return series.dt.total_seconds().to_numpy(float, na_value=np.nan)
        if isinstance(series.dtype, pd.CategoricalDtype) and self.forced != "numeric":
            codes, used = pd.factorize(series, sort=True)
            return Labels(codes, tuple(used)) if used.ordered else _sorted(codes, used.tolist())
        try:
            codes, distinct = pd.factorize(series)
        except (TypeError, NotImplementedError):  # Lists and the like cannot be hashed.
            codes, distinct = pd.factorize(series.map(str, na_action="ignore"))
        return self._from_objects(codes, distinct.tolist())

    def _from_objects(self, codes: np.ndarray, values: list[Any]) -> np.ndarray | Labels:
        kind = pd.api.types.infer_dtype(values)
        if kind == "boolean" and self.forced != "numeric":
            return _sorted(codes, values)
        if kind in ("boolean", "integer", "floating", "mixed-integer-float", "decimal"):
            return _spread(codes, values)
        if values and all(isinstance(value, datetime.date) for value in values):
            return self._from_dates(codes, pd.to_datetime(values, utc=True))
        return self.from_text(codes, list(map(str, values)))

    def from_text(self, codes: np.ndarray, written: list[str]) -> np.ndarray | Labels:
        """Interpret text, given as the position in `written` of each row's value, or -1."""
        marks = self.spelling.marks
        tidied = [None if text in marks else text for text in map(tidy, written)]
        if any(text is None for text in tidied) or len(set(tidied)) < len(tidied):
            codes, texts = _merged(codes, tidied)
        else:
            texts = list(filter(None, tidied))
        if self.forced != "category" and _often(is_date, texts):
            dates = as_dates(self.name, texts, self.spelling.dates)
            if self._mostly(codes, texts, dates.notna()):
                return self._from_dates(codes, dates)
        if self.forced == "numeric" or _often(as_number, texts):
            numbers = self._as_numbers(codes, texts, had_marks=None in tidied)
            if numbers is not None:
                return numbers
        if self.spelling.merge_case:
            codes, texts = self._merge_case(codes, texts)
        return _sorted(codes, texts)

    def _as_numbers(
        self, codes: np.ndarray, texts: list[str], had_marks: bool
    ) -> np.ndarray | None:
        """Return the column as numbers, or None if it is better taken as labels."""
        if self.forced == "category" and any(map(_PADDED.fullmatch, texts)):
            return None
        numbers = list(map(as_number, texts))
        units = Counter(x.unit for x in numbers if x)
        unit = units.most_common(1)[0][0] if units else ""
        numbers = [x if x and x.unit in (unit, "") else None for x in numbers]
        decimal = self._decimal(list(filter(None, numbers)))
        values = np.array([x.value(decimal) if x else np.nan for x in numbers])
        for i in np.flatnonzero(np.isnan(values)):
            if _INFINITE.fullmatch(texts[i]):
                values[i] = np.inf
        read = ~np.isnan(values)

        fractions = bool((np.floor(values) < values).any())
        many = read.sum() > MOST_LEVELS
        if self.forced != "numeric":
            if not self.spelling.from_text and not (fractions or (many and had_marks)):
                return None
            if unit and (self.forced or not (fractions or many)):
                return None
            if not read.all() and (self.forced or not many):
                return None
        if not self._mostly(codes, texts, read):
            example = texts[np.argmin(read)][:30]
            if self.forced == "numeric":
                raise InputError(
                    f"Column {self.name!r} cannot be numeric: it has values such as {example!r}. "
                    "Make it a category, or list them in the option `missing`."
                )
            self.notes.append(f"Numbers count as labels, because of text such as {example!r},")
            return None
        if unit:
            self.notes.append(f"The unit {unit!r} was dropped from the numbers")
        return _spread(codes, values)

    def _decimal(self, numbers: list[Number]) -> str:
        spelling = self.spelling
        if mark := spelling.decimal or decimal_shown_by(numbers) or spelling.likely_decimal:
            return mark
        if doubtful := next((x for x in numbers if "," in x.digits), None):
            if self.forced == "category" or not spelling.from_text:
                return "."
            raise two_readings(f"Column {self.name!r}", doubtful.digits)
        return "."

    def _mostly(self, codes: np.ndarray, texts: list[str], read: np.ndarray) -> bool:
        """Say whether nearly every cell was read, and note the few that were not."""
        if read.all():
            return True
        counts = _counts(codes, len(texts))
        stray, others = counts[~read].sum(), [texts[i] for i in np.flatnonzero(~read)]
        # A word or two among many numbers, such as "unknown" or "-", marks gaps however often.
        marks = len(others) <= 2 and not re.search(r"\d", "".join(others))
        if stray > _STRAY_SHARE * counts.sum() and not (marks and read.sum() > MOST_LEVELS):
            return False
        examples = listed([repr(text[:30]) for text in others], most=3)
        self.notes.append(f"Stray text ({examples}; {stray:,} in all) counts as missing")
        return True

    def _from_dates(self, codes: np.ndarray, dates: pd.DatetimeIndex) -> np.ndarray | Labels:
        dates = dates.tz_localize(None)
        if self.forced == "category" or (not self.forced and dates.nunique() <= MOST_LEVELS):
            return _sorted(*_merged(codes, dates.astype(str).to_numpy(object, na_value=None)))
        self.notes.append("Dates count as days since 1970")
        return _spread(codes, (dates - pd.Timestamp(0).as_unit("s")) / pd.Timedelta(days=1))

    def _merge_case(self, codes: np.ndarray, texts: list[str]) -> tuple[np.ndarray, list[str]]:
        """Give labels that differ only in letter case their commonest spelling."""
        folded = [unicodedata.normalize("NFKC", x).casefold().removesuffix(".") for x in texts]
        # If all would become one, as with the genotypes AA, Aa and aa, the case is the content.
        if len(set(folded)) in (1, len(texts)):
            return codes, texts
        ranked = sorted(zip(_counts(codes, len(texts)).tolist(), texts, folded, strict=True))
        commonest = {key: text for _, text, key in ranked}
        self.notes.append("Values that differ only in letter case or a full stop were merged")
        return _merged(codes, [commonest[key] for key in folded])


def _often(test: Callable[[str], object], texts: list[str]) -> bool:
    """Say whether at least half of the first values pass: a cheap look before a full parse."""
    probe = texts[:_PROBE]
    return bool(probe) and 2 * sum(bool(test(text)) for text in probe) >= len(probe)


def _counts(codes: np.ndarray, n_values: int) -> np.ndarray:
    return np.bincount(codes[codes != MISSING], minlength=n_values)


def _spread(codes: np.ndarray, values: Any) -> np.ndarray:
    """Give each row its value, and NaN to a code of -1."""
    return np.append(np.asarray(values, dtype=float), np.nan)[codes]


def _recoded(codes: np.ndarray, new: Sequence[int] | np.ndarray) -> np.ndarray:
    return np.array([*new, MISSING], dtype=np.int32)[codes]


def _merged(codes: np.ndarray, values: Sequence[str | None]) -> tuple[np.ndarray, list[str]]:
    """Give equal values one code, and None the missing code."""
    place: dict[str, int] = {}
    new = [MISSING if value is None else place.setdefault(value, len(place)) for value in values]
    return _recoded(codes, new), list(place)


def _sorted(codes: np.ndarray, levels: Sequence[Any]) -> Labels:
    numbers = all(isinstance(level, int | float) for level in levels)
    keys = levels if numbers else [natural_key(str(level)) for level in levels]
    order = sorted(range(len(levels)), key=keys.__getitem__)
    return Labels(_recoded(codes, np.argsort(order)), tuple(levels[i] for i in order))
