"""The columns that graphs are drawn over, as levels and, where they are numbers, as scores."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mbcore.independence.encoding import Encoding
from mbcore.independence.moments import BEND


class Variables(NamedTuple):
    codes: np.ndarray
    """Variables × rows. Numbers are binned, and a gap is negative."""
    levels: np.ndarray
    scores: dict[int, np.ndarray]
    """The normal scores of each variable that is a number."""

    def take(self, rows: slice | np.ndarray) -> Variables:
        scores = {x: values[rows] for x, values in self.scores.items()}
        return Variables(np.ascontiguousarray(self.codes[:, rows]), self.levels, scores)

    def terms(self, x: int) -> np.ndarray:
        """Return terms × rows for a regression: indicators, or a score and its two curves."""
        if x not in self.scores:
            return (self.codes[x] == np.arange(1, self.levels[x])[:, None]).astype(float)
        held = self.scores[x].clip(-BEND, BEND)
        return np.array([self.scores[x], held * held, held * held * held])


def variables_of(encoding: Encoding, region: Sequence[int]) -> Variables:
    """Pick out some variables, numbered by their place in `region`."""
    slot, columns = encoding.as_number.cumsum() - 1, encoding.columns
    scores = {i: encoding.scores[slot[x]] for i, x in enumerate(region) if encoding.as_number[x]}
    return Variables(columns.codes[list(region)], columns.levels[list(region)].astype(int), scores)
