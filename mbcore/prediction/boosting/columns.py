"""Each column ranked, scored and binned once, for every model that is then fitted to it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from mbcore import progress
from mbcore.data.dataset import MISSING, Dataset

BINS = 32
"""Bin 0 holds the gaps. A set of bins fits one 32-bit word."""


@dataclass(frozen=True, eq=False)
class Column:
    values: np.ndarray | None
    """The numbers, or None for a category."""
    codes: np.ndarray
    """The rank of each row's number, or of its level by frequency, or `MISSING`."""
    counts: np.ndarray
    """The rows of each code."""
    bins: np.ndarray
    scores: np.ndarray
    """The normal score of each code of a number."""
    levels: bool
    """Whether it is a category, or whole numbers that repeat as the codes of one would."""
    gaps: bool
    """Whether it has gaps that a model may read."""

    @property
    def numeric(self) -> bool:
        return self.values is not None

    @property
    def large(self) -> bool:
        """Whether it has more levels than bins."""
        return self.levels and len(self.counts) >= BINS


def prepare(data: Dataset, names: Sequence[str], rows: np.ndarray) -> list[Column]:
    """Prepare some columns, in the given rows. The names of levels play no part."""
    return [
        (number if data.is_numeric(name) else category)(data.column(name)[rows])
        for name in progress.steps(names, "Ranking each column")
    ]


def number(values: np.ndarray) -> Column:
    """Rank a number. Its bins hold one value each or, if there are too many, equal shares."""
    present = ~np.isnan(values)
    distinct, ranks, counts = np.unique(values[present], return_inverse=True, return_counts=True)
    codes = np.full(len(values), MISSING, np.int32)
    codes[present] = ranks
    middle = (counts.cumsum() - counts / 2 + 0.5) / (len(ranks) + 1)
    bins = np.arange(len(counts)) if len(counts) < BINS else middle * (BINS - 1)
    repeats = 3 * len(counts) <= len(ranks) and bool((distinct == distinct.round()).all())
    gaps = len(ranks) < len(values)
    return Column(values, codes, counts, _by_row(bins, codes), ndtri(middle), repeats, gaps)


def category(levels: np.ndarray) -> Column:
    """Number the levels, commonest first. The rarest share the last bin."""
    present = levels != MISSING
    seen = pd.factorize(levels[present])[0]
    counts = np.bincount(seen)
    order = np.argsort(-counts, kind="stable")
    codes = np.full(len(levels), MISSING, np.int32)
    codes[present] = order.argsort()[seen]
    bins = _by_row(np.arange(len(counts)).clip(max=BINS - 2), codes)
    return Column(None, codes, counts[order], bins, np.zeros(0), True, len(seen) < len(levels))


def _by_row(bins: np.ndarray, codes: np.ndarray) -> np.ndarray:
    return np.append(bins + 1, 0).astype(np.uint8)[codes]
