"""The terms of a regression: a shape of one column, or the product of two such shapes."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from mbcore.data.dataset import MISSING
from mbcore.prediction.boosting.columns import Column

SIDES = ("below", "above")
"""The two sides of a threshold. They are not centred, so their products mark a corner."""
_MOST_CONTRASTS = 11
_FEWEST_IN_CONTRAST = 8


class Factor(NamedTuple):
    column: int
    shape: str
    """A key of `_SHAPES`, a side, "step", "gap", or "large" for too many levels for a matrix."""
    at: int = 0
    """The last code below a step."""


Term = tuple[Factor, ...]


def single(column: int, shape: str, at: int = 0) -> Term:
    return (Factor(column, shape, at),)


def is_large(term: Term) -> bool:
    return term[0].shape == "large"


def columns_of(terms: Iterable[Term]) -> set[int]:
    return {factor.column for term in terms for factor in term}


def plainest(j: int, column: Column) -> Term:
    """Return the term that a column has before anything is known of it."""
    return single(j, "line" if column.numeric else "large" if column.large else "levels")


class Basis:
    """Gives each term as a matrix of centred functions × rows. At a gap they are all 0.

    Given each row's group in `within`, they are centred in every group.
    """

    def __init__(self, columns: Sequence[Column], within: np.ndarray | None = None) -> None:
        self.columns, self._within = columns, within
        self._factors: dict[Factor, np.ndarray] = {}

    def __getitem__(self, term: Term) -> np.ndarray:
        block = reduce(_product, map(self._factor, term))
        return block if self._within is None else centred(block, self._within)

    def _factor(self, factor: Factor) -> np.ndarray:
        if factor not in self._factors:
            self._factors[factor] = evaluate(self.columns[factor.column], factor.shape, factor.at)
        return self._factors[factor]


def evaluate(column: Column, shape: str, at: int = 0) -> np.ndarray:
    """Return the functions × rows of one shape of a column."""
    if shape in SIDES:
        return ((column.codes > at) == (shape == "above"))[None] * (column.codes != MISSING) * 1.0
    if shape == "gap":
        gaps = column.codes[None] == MISSING
        return gaps - gaps.mean()
    by_code = (
        np.arange(len(column.counts))[None] > at if shape == "step" else _SHAPES[shape](column)
    )
    table = np.zeros((len(by_code), len(column.counts) + 1))
    table[:, :-1] = by_code - by_code @ column.counts[:, None] / max(column.counts.sum(), 1)
    return table.take(column.codes, axis=1)


def centred(block: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Take the mean of each group out of functions × rows."""
    sizes = np.bincount(groups)
    means = np.reshape([np.bincount(groups, row) / sizes for row in block], (-1, len(sizes)))
    return block - means[:, groups]


def _product(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return (a[:, None] * b).reshape(-1, a.shape[1])


def _raw(column: Column) -> np.ndarray:
    """The standard score of the number itself."""
    assert column.values is not None
    values = np.zeros(len(column.counts) + 1)
    values[column.codes] = column.values
    return standardised(values[:-1], column.counts)[None]


def standardised(values: np.ndarray, counts: np.ndarray | None = None) -> np.ndarray:
    """Centre values and scale them to variance 1. `counts` says how often each occurs."""
    values = values / (np.abs(values).max() or 1)  # The squares could overflow.
    values = values - np.average(values, weights=counts)
    return values / (np.sqrt(np.average(values**2, weights=counts)) or 1)


def _spline(knots: int) -> Callable[[Column], np.ndarray]:
    """A broken line through knots spread evenly over the normal scores."""

    def hats(column: Column) -> np.ndarray:
        low, high = max(column.scores[0], -2.4), min(column.scores[-1], 2.4)
        place = np.interp(column.scores, [low, high], [0, knots - 1])
        return (1 - np.abs(place - np.arange(knots)[:, None])).clip(min=0)

    return hats


def _levels(column: Column) -> np.ndarray:
    """An indicator of each level, or of one of two."""
    return np.eye(len(column.counts))[len(column.counts) == 2 :]


def _contrasts(column: Column) -> np.ndarray:
    """Each common level against all rarer ones. These are uncorrelated, and of variance 1."""
    counts = column.counts
    later = counts.sum() - counts.cumsum()
    usable = np.minimum(counts, later) >= _FEWEST_IN_CONTRAST
    k = np.flatnonzero(usable)[:_MOST_CONTRASTS, None]
    codes = np.arange(len(counts))
    contrasts = (codes == k) / counts[k] - (codes > k) / later[k]
    return contrasts / np.sqrt(contrasts**2 @ counts / counts.sum())[:, None]


def _ripple(column: Column) -> np.ndarray:
    """The first few cosines of the rank, which between them can draw any slow wave."""
    return np.sqrt(2) * np.cos(np.pi * np.arange(1, 6)[:, None] * ndtr(column.scores))


_SHAPES: dict[str, Callable[[Column], np.ndarray]] = {
    "line": lambda column: column.scores[None],
    "raw": _raw,
    "bend": lambda column: np.abs(column.scores[None]) * 1.66,  # To variance 1.
    "curve": _spline(5),
    "wave": _spline(17),
    "ripple": _ripple,
    "levels": _levels,
    "contrasts": _contrasts,
}
