"""How one table writes its values, and above all its gaps."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

MISSING_MARKS = ("?", "*", ".", "NA", "N/A", "n.a.", "<NA>", "NaN", "null")

_SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")
_REGIONS = frozenset(["eu", "as", "af", "oc", "sa", "apac", "emea", "latam"])
_TWO_CAPITALS = re.compile("[A-Z]{2}")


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
        """Return the marks that are gaps in a column: not those that are like its other labels.

        NA is a place beside EU or DE, and * a rating beside **, unless the user chose the marks.
        """
        values = set(values)
        doubtful = values & {"NA", "na", "*"}
        if not doubtful or not self.marks.issuperset(MISSING_MARKS):
            return self.marks
        others = values - self.marks
        regions = sum(value.casefold() in _REGIONS for value in others)
        # Genotypes have two capitals too, but are spelt with four letters at most.
        countries = len(set("".join(others))) > 4 and all(map(_TWO_CAPITALS.fullmatch, others))
        labels = {"NA", "na"} if countries or 3 * regions > len(others) else set()
        return self.marks - labels - ({"*"} if "**" in others else set())


def gap_note(mark: str) -> str:
    """Begin the note that names the columns in which a mark was used."""
    return f"{mark!r} counts as missing"


def tidy(text: str) -> str:
    """Remove stray spaces, and write each accent one way."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\u200b", "").replace("\ufeff", "")
    return " ".join(text.split())
