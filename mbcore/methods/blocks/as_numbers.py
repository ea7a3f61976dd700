"""Reads any variable as numbers, for the methods that do arithmetic on features."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mbcore.data.dataset import MISSING
from mbcore.independence.encoding import Encoding


class Terms(NamedTuple):
    """A variable as one or more numeric terms: in row r, term t is `table[t, codes[r]]`."""

    table: np.ndarray
    codes: np.ndarray
    """`MISSING` where the value is."""

    def counts(self) -> np.ndarray:
        """Count the rows at each column of the table."""
        return np.bincount(self.codes[self.codes != MISSING], minlength=self.table.shape[1])


def raw_numbers(encoding: Encoding, x: int) -> np.ndarray | None:
    """Return the values of a numeric variable, or None for a category."""
    data, i = encoding.data, encoding.place[x]
    return data.numbers[data.slot[i]] if data.numeric[i] else None


def as_terms(encoding: Encoding, x: int, rows: np.ndarray, face_value: bool = False) -> Terms:
    """Give a category a 0/1 term for each level, or one if it has two. Numbers stay as they are.

    With `face_value`, so do categories whose labels are all numbers.
    """
    data, slot = encoding.data, encoding.data.slot[encoding.place[x]]
    if (numbers := raw_numbers(encoding, x)) is not None:
        known = np.isfinite(numbers[rows])
        codes = np.where(known, np.cumsum(known, dtype=np.int32) - 1, MISSING)
        return Terms(numbers[rows][known][None], codes)
    if face_value and (grades := _grades(data.levels[slot])):
        return Terms(np.array([grades]), data.codes[slot][rows])
    levels = int(encoding.columns.levels[x])
    return Terms(np.eye(1 if levels == 2 else levels, levels), encoding.columns.codes[x][rows])


def _grades(labels: Sequence[object]) -> list[float]:
    try:
        values = [float(str(label)) for label in labels]
    except ValueError:
        return []
    return values if all(map(math.isfinite, values)) else []
