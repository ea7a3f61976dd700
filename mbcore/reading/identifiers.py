"""Which columns name the rows rather than describe them. They stay in the table, left out."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

MOST_LEVELS = 10
"""Whole numbers with at most this many distinct values are categories."""

_SAVED_INDEX = re.compile(r"|Unnamed: \d+(\.\d+|_level_\d+)?|\.\.\.1|level_\d|__index_level_\d__")
_SURE_NAME = re.compile(r"(?i:(^|[\W_])(id|uid)\.?$|^id[\W_])|[a-z]I[Dd]$")
_POSSIBLE_NAME = re.compile(r"(?i)(^|[\W_])(key|no|nr)\.?$")
_ROW_NAME = re.compile(r"(?i)index|row[\W_]?names")
_MEASURE_NAME = re.compile(
    r"(?i)(^|[\W_])(rank(ing)?|plac(e|ing)|position|percentile|score|points|age|dose)($|[\W_])"
)
"""Measurements that may well take each whole number in their range once."""


def mostly_different(distinct: int, present: int) -> bool:
    return distinct > MOST_LEVELS and 2 * distinct > present


def n_index_columns(labels: Sequence[str]) -> int:
    """Count the leading columns that are headed as pandas and R head a saved row index."""
    return next((i for i, label in enumerate(labels) if not _SAVED_INDEX.fullmatch(label)), 0)


def why_numbers(name: str, values: np.ndarray, distinct: int, is_index: bool) -> str | None:
    """Say why a column of many whole numbers is no feature, or None if it may be a measurement."""
    values = values[values == values]
    low, high, unique = float(values.min()), float(values.max()), distinct == len(values)
    if low >= 0 and (is_index or (unique and _ROW_NAME.fullmatch(name))):
        return "an identifier: it is a saved row index"
    if unique and distinct > 0.9 * (high - low + 1) and not _MEASURE_NAME.search(name):
        return "an identifier: it numbers the rows"
    # NO is also a gas, and "no" a vote, so the values must agree: issued in turn, or long codes.
    issued = (values[1:] >= values[:-1]).all() or (low >= 10_000 and high < 2 * low)
    if mostly_different(distinct, len(values)) and (
        _SURE_NAME.search(name) or (issued and unique and _POSSIBLE_NAME.search(name))
    ):
        return "an identifier, by its name and because most rows differ"
    return None


def why_labels(levels: Sequence[object], present: int, unread: bool) -> str | None:
    """Say why a column of labels is no feature, or None if its labels repeat."""
    if not mostly_different(len(levels), present):
        return None
    if unread:
        return "numbers that could not be read: they are not all written one way"
    words = np.mean([len(str(level).split()) for level in levels[:200]])
    kind = "free text" if words > 3 else "an identifier"
    if np.mean([str(level)[:1].isdecimal() for level in levels[:200]]) > 0.9:
        kind = "an identifier, or numbers in a form that cannot be read"
    return f"{kind}: {len(levels):,} different values in {present:,} rows"
