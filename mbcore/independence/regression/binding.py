"""Binds the two regression tests to an encoding."""

import numpy as np

from mbcore import threads
from mbcore.data.batches import batches
from mbcore.errors import InputError
from mbcore.independence import g2, moments
from mbcore.independence.encoding import Encoding
from mbcore.independence.pooling import level_counts
from mbcore.independence.regression import sums
from mbcore.independence.regression.curves import curved
from mbcore.independence.regression.measure import RegressionState, walk
from mbcore.independence.regression.screen import FEWEST_ROWS, Screen
from mbcore.independence.screen import FEWEST_COLUMNS, MOST_ROWS
from mbcore.independence.statistic import Statistic
from mbcore.words import listed

_OF_CURVES = 5
"""Roughly the excess kurtosis of a normal score taken together with its curves."""


def likelihood_ratio(encoding: Encoding, curves: str, misfit: bool) -> Statistic:
    """Bind the likelihood-ratio test. By default, the row count decides on curves."""
    return _bind(encoding, fisher=False, misfit=misfit, curved=curved(encoding, curves))


def fisher_z(encoding: Encoding) -> Statistic:
    """Bind Fisher's z test, if every column can be read as a number."""
    if len(unfit := np.flatnonzero(~encoding.as_number & (encoding.fine.levels > 2))):
        raise InputError(
            "Fisher's z takes numbers and two-level columns, but there are more levels in "
            f"{listed([encoding.names[x] for x in unfit])}. Choose the test 'lr', which takes "
            "both kinds, or make these columns numeric."
        )
    return _bind(encoding, fisher=True, misfit=False, curved=curved(encoding, "no"))


def _bind(encoding: Encoding, fisher: bool, misfit: bool, curved: np.ndarray) -> Statistic:
    fine, numeric = encoding.fine, encoding.as_number
    terms = moments.terms(fine.codes, fine.levels, numeric, encoding.scores, np.where(curved, 3, 1))
    countable = ~numeric & (fine.levels <= encoding.columns.levels) & (not fisher)
    counting = g2.g2(encoding.columns)
    kurtosis = _kurtosis(encoding, curved)

    def table() -> RegressionState:
        return RegressionState(
            sums.workspace(terms), counting.table(), countable, fisher, misfit, kurtosis
        )

    widths = np.unique(terms.width[:-1][numeric])
    wide = np.count_nonzero(numeric) >= FEWEST_COLUMNS and len(widths) == 1
    screened = wide and FEWEST_ROWS <= encoding.data.n_rows <= MOST_ROWS
    bounds = Screen(encoding, terms, fisher, kurtosis) if screened else None
    return Statistic(walk, table, np.full(len(numeric), 2.0), symmetric=True, bounds=bounds)


def _kurtosis(encoding: Encoding, curved: np.ndarray) -> np.ndarray:
    """Return the excess kurtosis of each variable's terms, where it is positive."""
    fine, found = encoding.fine, np.zeros(len(encoding.names))
    scores, own = encoding.scores, np.zeros(len(encoding.scores))

    def measure(run: slice) -> None:
        squares = np.square(scores[run])
        own[run] = np.einsum("ij,ij->i", squares, squares) / squares.sum(axis=1).clip(1) - 3

    threads.together(measure, list(batches(*scores.shape)))
    # The curves of a column with few unusual values vary in those same rows.
    found[encoding.as_number] = np.where(curved[encoding.as_number], 3 * own + _OF_CURVES, own)
    categories = np.flatnonzero(~encoding.as_number)
    for run, counts in level_counts(fine.codes, categories, int(fine.levels.max(initial=0))):
        odds = (counts.sum(axis=1, keepdims=True) * (counts > 0) / counts.clip(1)).sum(axis=1)
        found[run] = odds - (fine.levels[run] + 1.0) ** 2 + 3
    return found.clip(0)
