"""The ways in which people write numbers, dates and missing values."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from mbcore.errors import InputError

MISSING_MARKS = ("?", "*", "NA", "N/A", "NaN", "null")
DECIMALS = (".", ",")
DATE_ORDERS = ("dmy", "mdy")

_SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")
_NUMBER = re.compile(
    r"(?P<open>\()?(?P<sign>[-+−–])?(?P<money>[$€£¥₹] ?)?(?P<late>[-−])?"
    r"(?P<digits>\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|[.,]?\d[\d.,]*)(?P<power>[eE][-+]?\d+)?"
    r"(?P<minus>-)? ?(?P<unit>[%$€£¥₹]|°?[^\W\d_]{1,8}(?:/[^\W\d_]{1,4})?)?(?(open)\))"
)
_WRITTEN_WITH = {
    ".": re.compile(r"(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|\d*)(?:\.\d*)?"),
    ",": re.compile(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d+)?"),
}
_TIME = r"(?:[T ,]+\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[AaPp][Mm])? ?(?:Z|UTC|[-+]\d\d:?\d\d)?)?"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEAR_FIRST = re.compile(rf"\d{{4}}([-/.])\d\d?\1\d\d?{_TIME}")
_YEAR_LAST = re.compile(rf"(\d\d?)(?:([-/])(\d\d?)\2(?:\d\d)?\d\d|\.(\d\d?)\.\d{{4}}){_TIME}")
_MONTH_NAMED = re.compile(rf"(?:\d\d?[ -]{_MONTH}[ -]|{_MONTH} \d\d?,? )(?:\d\d)?\d\d{_TIME}")


@dataclass(frozen=True)
class Spelling:
    """How one table writes its values."""

    missing: Collection[object] = MISSING_MARKS
    merge_case: bool = True
    decimal: str | None = None
    """The decimal mark, if the user named it."""
    likely_decimal: str | None = None
    """The decimal mark that the rest of the table uses."""
    dates: str | None = None
    from_text: bool = False
    """Whether the table was text throughout, so that text does not imply a category."""

    @cached_property
    def marks(self) -> frozenset[str]:
        """Every spelling of an empty cell."""
        several = isinstance(self.missing, Collection) and not isinstance(self.missing, str)
        named = map(str, self.missing if several else [self.missing])
        cased = (form for mark in named for form in (mark, mark.upper(), mark.lower()))
        return frozenset(["", *_SPREADSHEET_ERRORS, *cased])

    @cached_property
    def missing_numbers(self) -> list[float]:
        """The marks that are numbers, such as -999."""
        return [float(mark) for mark in self.marks if re.fullmatch(r"-?\d+(\.\d+)?", mark)]


class Number(NamedTuple):
    """A number as written, before its decimal mark is known."""

    sign: str
    digits: str
    power: str
    unit: str

    def fits(self, decimal: str) -> bool:
        return _WRITTEN_WITH[decimal].fullmatch(self.digits) is not None

    def value(self, likely: str) -> float:
        """Read the number with the likely decimal mark, unless only the other fits."""
        decimal = likely if self.fits(likely) else DECIMALS[likely == "."]
        plain = self.digits.replace("," if decimal == "." else ".", "").replace(",", ".")
        return float(self.sign + plain + self.power)


def tidy(text: str) -> str:
    """Remove stray spaces, and write each accent one way."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\u200b", "").replace("\ufeff", "")
    return " ".join(text.split())


def as_number(text: str) -> Number | None:
    """Split text such as `-1.234,5`, `(12)` or `$3 000` into parts, if it is a number."""
    match = _NUMBER.fullmatch(text if text.isascii() else unicodedata.normalize("NFKC", text))
    if match is None:
        return None
    negative = match["open"] or match["late"] or match["minus"] or (match["sign"] or "+") != "+"
    number = Number(
        sign="-" if negative else "",
        digits=match["digits"].replace(" ", "").replace("'", "").replace("’", ""),
        power=match["power"] or "",
        unit=(match["money"] or "").strip() + (match["unit"] or ""),
    )
    return number if number.fits(".") or number.fits(",") else None


def decimal_shown_by(numbers: Iterable[Number]) -> str | None:
    """Return the decimal mark that most of the numbers require, if any does."""
    lead = sum(x.fits(".") - x.fits(",") for x in numbers if not x.digits.isdigit())
    return None if not lead else "." if lead > 0 else ","


def two_readings(where: str, digits: str) -> InputError:
    """Build the error for a number such as 1,234 with nothing else to go by."""
    grouped, fraction = re.sub("[.,]", "", digits), digits.replace(",", ".")
    return InputError(
        f"{where} has the value {digits}, which could mean {grouped} or {fraction}. Set the "
        "option `decimal` to the file's decimal mark, a point (.) or a comma (,)."
    )


def is_date(text: str) -> bool:
    return any(form.fullmatch(text) for form in (_YEAR_FIRST, _YEAR_LAST, _MONTH_NAMED))


def as_dates(name: str, texts: Sequence[str], order: str | None) -> pd.DatetimeIndex:
    """Parse dates, with NaT for whatever is not one."""
    dates = pd.Series(texts).where([is_date(text) for text in texts])
    parsed = pd.to_datetime(dates, format="ISO8601", utc=True, errors="coerce")
    rest = dates[parsed.isna()].dropna()
    if len(rest):
        year_last = list(filter(None, map(_YEAR_LAST.fullmatch, rest)))
        day_first = bool(year_last) and (order or _date_order(name, year_last)) == "dmy"
        others = pd.to_datetime(rest, format="mixed", dayfirst=day_first, utc=True, errors="coerce")
        parsed = parsed.dt.as_unit("us").fillna(others.dt.as_unit("us"))
    return pd.DatetimeIndex(parsed)


def _date_order(name: str, dates: list[re.Match[str]]) -> str:
    pairs = [(int(date[1]), int(date[3] or date[4])) for date in dates]
    day_first = any(a > 12 for a, _ in pairs) or all(date[4] for date in dates)
    month_first = any(b > 12 for _, b in pairs)
    if day_first == month_first and any(a != b for a, b in pairs):
        raise InputError(
            f"Column {name!r} has dates such as {dates[0][0]}, and does not settle whether the "
            "day or the month comes first. Set the option `dates` to 'dmy' or 'mdy'."
        )
    return "dmy" if day_first else "mdy"
