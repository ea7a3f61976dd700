"""Read a column of numbers that are written with units, grouped digits or bounds."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mbcore.reading.numerals import Number, as_bound, as_number, decimal_shown_by, two_readings
from mbcore.reading.spelling import Spelling
from mbcore.reading.texts import PIECE, Texts

_INFINITE = re.compile(r"[-+]?(inf|infinity|∞)", re.IGNORECASE)
_SIZES = {"k": 3, "m": 6, "mn": 6, "b": 9, "bn": 9}
"""Powers of ten, as in 1.2M and €500k."""
_SIZED = re.compile(rf"(.*[$€£¥₹]|)({'|'.join(_SIZES)})([$€£¥₹]?)", re.IGNORECASE)


class Amounts(NamedTuple):
    values: np.ndarray
    """For each text that is a number, its value, and otherwise NaN."""
    unit: str
    bounds: dict[int, float]
    """By position, the number that stands in for each text such as <0.4."""


def read_amounts(name: str, texts: Texts, spelling: Spelling, must_settle: bool) -> Amounts:
    """Read the numbers that have the commonest unit, or none.

    If `must_settle`, a number such as 1,234 that nothing else explains is refused.
    """
    numbers = list(filter(None, map(as_number, texts.sample)))
    parse = _in_full if _are_sized(numbers) else as_number
    numbers = list(filter(None, map(parse, texts.sample))) if parse is _in_full else numbers
    unit = Counter(x.unit for x in numbers).most_common(1)[0][0] if numbers else ""
    numbers = [x for x in numbers if x.unit in (unit, "")]
    decimal = spelling.decimal or decimal_shown_by(numbers) or spelling.likely_decimal
    if must_settle and not decimal and (doubtful := [x for x in numbers if "," in x.digits]):
        raise two_readings(f"Column {name!r}", doubtful[0].digits)

    def value(text: str) -> float:
        if (number := parse(text)) and number.unit in (unit, ""):
            return number.value(decimal or ".")
        return np.inf if _INFINITE.fullmatch(text) else np.nan

    values = texts.read(lambda piece: list(map(value, piece)))
    return Amounts(values, unit, _bounds(texts, values, value))


def _are_sized(numbers: list[Number]) -> bool:
    """Say whether letters such as k and M multiply, rather than being kelvins or metres.

    They do beside each other or beside money, and so does a small number of k beside plain ones.
    """
    found = [(x, match) for x in numbers if x.unit and (match := _SIZED.fullmatch(x.unit))]
    sizes = {_SIZES[match[2].lower()] for _, match in found}
    if len(sizes) > 1 or any(match[1] or match[3] for _, match in found):
        return True
    return sizes == {3} and len(found) < len(numbers) and any(x.value(".") < 50 for x, _ in found)


def _in_full(text: str) -> Number | None:
    number = as_number(text)
    if number is None or number.power or not (match := _SIZED.fullmatch(number.unit)):
        return number
    return number._replace(power=f"e{_SIZES[match[2].lower()]}", unit=match[1] + match[3])


def _bounds(texts: Texts, values: np.ndarray, value: Callable[[str], float]) -> dict[int, float]:
    """Give each text such as <0.4, >100 or <LOD a number beyond its limit, which no other has."""
    found: dict[int, float] = {}
    unread = np.flatnonzero(np.isnan(values))[:PIECE]
    if not len(unread) or not len(exact := np.sort(values[np.isfinite(values)])):
        return found
    for i, bound in zip(unread.tolist(), map(as_bound, texts.take(unread)), strict=True):
        if bound is None:
            continue
        side, written = bound
        limit = exact[0 if side < 0 else -1] if written.isalpha() else value(written)
        if np.isfinite(limit):
            number = limit / 2 if side < 0 < limit else limit
            while number == limit or number == exact[exact.searchsorted(number) % len(exact)]:
                number = np.nextafter(number, side * np.inf)
            found[i] = number
    return found
