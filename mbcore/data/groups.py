"""Which rows belong together, as the visits of one patient do."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mbcore.data.dataset import Dataset
from mbcore.data.repeats import FEWEST_GROUPS, paired, repeated_measurements, repeated_rows
from mbcore.data.roles import Role
from mbcore.errors import InputError
from mbcore.words import listed

_LARGEST_MEAN = 25
"""Beyond this many rows a level, a column can be learnt as a category, such as a store."""
_CASES = (
    "patient|subject|subj|participant|respondent|person|individual|volunteer|donor|mrn|animal|"
    "mouse|customer|client|user|member|employee|student|pupil|child|household"
)
_CASE_NAME = re.compile(
    rf"(?i:(p|pt|pat|s|case|hh)?id|usubjid|({_CASES})[\W_]?(id|no|nr|num|number|code|key)?)"
)
_ID_NAME = re.compile(rf"{_CASE_NAME.pattern}|(?i:.*[\W_]id|id[\W_].*)|.*[a-z]I[Dd]")
_HINT = re.compile(rf"id|{_CASES}")
_FORMS = "a column's name, False, or a label for each of the rows"


class Groups(NamedTuple):
    codes: np.ndarray
    role: Role


def named_groups(data: Dataset, name: str, found: bool = False) -> Groups:
    """Take groups from a column. A row with none is a group of its own."""
    codes = column_codes(data, name)
    if (count := codes.max(initial=0) + 1) < 2:
        raise InputError(
            f"{name!r} has only one value, so it makes no groups. Name another column."
        )
    return Groups(codes, Role(name, _sentence(f"Rows with the same {name}", count), found))


def given_groups(data: Dataset, labels: Collection[object]) -> Groups:
    """Take groups from a label for each row, as scikit-learn does."""
    if len(codes := label_codes(labels)) != data.n_rows:
        raise InputError(f"groups must be {_FORMS}, of which there are {data.n_rows:,}.")
    if (count := codes.max(initial=0) + 1) < 2:
        raise InputError("All rows are in one group. Give labels that differ, or no groups.")
    return Groups(codes, Role(None, _sentence("Rows with the same label", count)))


def label_codes(labels: Any) -> np.ndarray:
    """Number some labels from 0, and then each that is missing."""
    if np.ndim(labels) != 1:
        raise InputError(f"groups must be {_FORMS}.")
    return _gaps_apart(pd.factorize(pd.Series(labels))[0])


def identified_groups(
    data: Dataset, taken: Collection[str], panels: Collection[str | None]
) -> Groups | None:
    """Find an identifier that repeats, and of several the finest.

    It is known by its name, or by being among `panels`: the columns with one row for each date.
    """
    hinted = _HINT.search("\n".join(data.names).lower())
    named = [name for name in data.names if _ID_NAME.fullmatch(name.strip())] if hinted else []
    found = [
        named_groups(data, name, found=True)
        for name in {*named, *panels}
        if name and name not in taken and _labels(data, name) and _repeats_as_cases_do(data, name)
    ]
    return max(found, key=lambda g: (g.codes.max(), g.role.column), default=None)


def _repeats_as_cases_do(data: Dataset, name: str) -> bool:
    known = ~data.missing(name)
    count, rows = len(pd.unique(data.column(name)[known])), np.count_nonzero(known)
    small = rows <= _LARGEST_MEAN * count or _CASE_NAME.fullmatch(name.strip())
    return bool(small and FEWEST_GROUPS <= count <= 0.9 * rows)


def repeated_groups(data: Dataset, places: np.ndarray, taken: Collection[str]) -> Groups | None:
    """Find groups in the content of some columns. One that is `taken` cannot name them."""
    if data.n_rows <= FEWEST_GROUPS:
        return None
    if (together := repeated_measurements(data, places)) is not None:
        names, codes = together
        alike = f"Rows with the same {listed(names, 3)}"
    rows = repeated_rows(data, places)
    if rows is not None and (together is None or codes.max() >= 0.9 * rows.max()):
        return Groups(rows, Role(None, _sentence("Identical rows", rows.max() + 1), True))
    if together is None:
        return None
    if (name := _identifier_of(data, codes, taken)) is None:
        return Groups(codes, Role(None, _sentence(alike, codes.max() + 1), True))
    groups = named_groups(data, name, found=True)
    small = data.n_rows <= _LARGEST_MEAN * (groups.codes.max() + 1)
    return groups if small or _ID_NAME.fullmatch(name.strip()) else None


def _identifier_of(data: Dataset, codes: np.ndarray, taken: Collection[str]) -> str | None:
    """Name a column of labels, or of consecutive numbers, that makes much the same groups."""
    count = codes.max() + 1
    for i in data.order:
        name = data.names[i]
        few = not data.numeric[i] and len(data.levels[data.slot[i]]) < 0.8 * count
        if few or name in taken or name in data.dates or not _labels(data, name):
            continue
        own = column_codes(data, name)
        levels = own.max() + 1
        if data.numeric[i] and np.ptp(data.column(name)[~data.missing(name)]) > 1.25 * levels:
            continue
        if max(count / 1.25, paired(own, codes).max() / 1.1) <= levels <= 1.5 * count:
            return name
    return None


def _labels(data: Dataset, name: str) -> bool:
    values = data.column(name)[~data.missing(name)]
    return len(values) > 0 and (not data.is_numeric(name) or not (values % 1).any())


def column_codes(data: Dataset, name: str) -> np.ndarray:
    """Number a column's values from 0, and then each of its gaps."""
    return _gaps_apart(pd.factorize(np.where(data.missing(name), np.nan, data.column(name)))[0])


def _gaps_apart(codes: np.ndarray) -> np.ndarray:
    gaps = codes < 0
    return np.where(gaps, codes.max(initial=-1) + gaps.cumsum(), codes)


def _sentence(alike: str, count: int) -> str:
    return f"{alike} are taken as one group, not as independent cases: {count:,} groups in all."
