"""The ways in which people write numbers."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from mbcore.errors import InputError

DECIMALS = (".", ",")

_WORD = r"[^\W\d_]"
_UNIT = rf"[%‰$€£¥₹]|°|°?{_WORD}{{1,8}}[23]?(?:/{_WORD}{{1,4}}[23]?){{0,2}}"
_MONEY = r"[A-Z]{0,2}[$€£¥₹] ?|[A-Z]{3} (?=.*[.,]\d\d\)?$)"
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+−–])?(?P<money>{_MONEY})?(?P<late>[-−])?"
    r"(?P<digits>\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|[.,]?\d[\d.,]*)(?P<power>[eE][-+]?\d+)?"
    rf"(?P<minus>-)? ?(?P<unit>{_UNIT})?(?(open)\))"
)
_WRITTEN_WITH = {
    ".": re.compile(r"(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|\d*)(?:\.\d*)?"),
    ",": re.compile(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d+)?"),
}
_BOUND = re.compile(r"(?:(?P<below><=?|≤)|>=?|[≥~≈]) ?(?P<limit>[^<>]+)|(?P<top>[-\d.,]+) ?[+*†]+")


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


def as_number(text: str) -> Number | None:
    """Split text such as `-1.234,5`, `(12)` or `$3 000` into parts, if it is a number."""
    if len(text) > 100:
        return None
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


def as_bound(text: str) -> tuple[int, str] | None:
    """Split text such as `<0.4`, `≥100` or `90+` into its side, -1 or 1, and its limit.

    A number with a flag, as in `~5` or `5.2*`, is taken to be its own lower limit.
    """
    match = _BOUND.fullmatch(text)
    return (-1 if match["below"] else 1, match["limit"] or match["top"]) if match else None
