"""How one table writes its values, and above all its gaps."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from mbcore.reading.numerals import as_number

MISSING_MARKS = ("?", "*", ".", "NA", "N/A", "n.a.", "<NA>", "NaN", "null")

_SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")
_DASHES = frozenset(["-", "--", "–", "—"])
_DOUBTFUL = frozenset(["NA", "na", "*", *_DASHES])
_PLACES = re.compile(
    "(?i)eu|as|af|oc|sa|am|ap|apac|emea|latam|mena|amer|row|"
    "us|gb|uk|fr|es|it|ch|se|dk|pl|ru|cn|jp|kr|br|mx|au|nz|za|ng|ke|eg|bw|zm|zw|ao|mz"
)
"""Codes of regions and countries, but none that is also a US state or a genotype."""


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
        return sorted({float(m) for m in self.marks if re.fullmatch(r"-?\d+(\.\d+)?", m)})

    def marks_among(self, values: Iterable[str]) -> frozenset[str]:
        """Return the marks that are gaps in a column, which depends on what else it holds.

        NA is a place beside EU or FR, * a rating beside **, and a dash a gap among numbers. If the
        user chose the marks, they hold everywhere.
        """
        values = set(values)
        if values.isdisjoint(_DOUBTFUL) or not self.marks.issuperset(MISSING_MARKS):
            return self.marks
        others = values - self.marks - _DASHES
        places = sum(bool(_PLACES.fullmatch(value)) for value in others)
        labels = {"NA", "na"} if places > 3 or 3 * places > len(others) else set()
        numbers = len(others) > 1 and all((x := as_number(y)) and not x.unit for y in others)
        marks = self.marks | _DASHES if numbers else self.marks
        return marks - labels - ({"*"} if "**" in others else set())


def gap_note(mark: str) -> str:
    """Begin the note that names the columns in which a mark was used."""
    return f"{mark!r} counts as missing"


def tidy(text: str) -> str:
    """Remove stray spaces, and write each accent one way."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\u200b", "").replace("\ufeff", "")
    return " ".join(text.split())
