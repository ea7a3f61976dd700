"""What each column must gain to enter the regression, judged by what it tells on its own.

A column that is plainly tied to the target, in a way that no stronger column explains, is far
likelier to belong than one of the crowd. One that merely echoes a stronger column is less so.
"""

from collections.abc import Collection

import numpy as np
from scipy.special import chdtri, ndtri

from mbcore.methods.boosted.evidence import LINE
from mbcore.methods.boosted.shortlist import Shortlist, within_room
from mbcore.prediction.boosting.groups import design_effect
from mbcore.prediction.boosting.regression import Regression
from mbcore.prediction.boosting.screening import SHAPES, Screen, surprise

_BY_CHANCE = 0.1
"""About how many useless columns may enter, however many there are."""
_RELATED_BY_CHANCE = 0.4
"""Likewise among the columns that are tied to the target in their own way."""
_EASIEST = 0.05
_ECHO = 2.0
"""The extra χ² that an echo must gain."""
_OWN_WAY, _EXPLAINED = 2.5, 2.0
"""The surprise above which a tie survives a stronger column, and below which it does not."""
_MOST_COMPARED = 60


def entry_prices(
    screen: Screen, empty: Regression, kept: Collection[int], groups: np.ndarray | None
) -> np.ndarray:
    """Return the χ² that each column must gain, beyond the price of its terms."""
    n_columns = len(screen.columns)
    levels = np.full(n_columns, min(_BY_CHANCE / n_columns, LINE))
    left = _beyond_stronger(screen, empty, groups)
    related = sorted((j for j in left if left[j] > _OWN_WAY), key=lambda j: -left[j])
    shares = 1 / np.arange(2, len(related) + 2)
    levels[related] = (_RELATED_BY_CHANCE * shares / shares.sum()).clip(levels[0], _EASIEST)
    prices = chdtri(1, levels) - chdtri(1, LINE)
    prices[[j for j in left if left[j] < _EXPLAINED]] += _ECHO
    prices[list(kept)] = 0
    return prices


def _beyond_stronger(
    screen: Screen, empty: Regression, groups: np.ndarray | None
) -> dict[int, float]:
    """For each column plainly tied to the target, find its least surprise given a stronger one."""
    found, plain = screen.singles(empty), -ndtri(0.05 / len(screen.columns))
    strongest = np.argsort(-found.max(axis=0), kind="stable")[:_MOST_COMPARED].tolist()
    preferred = found + (np.array(SHAPES) == "line")[:, None]
    terms = within_room(
        empty,
        [
            screen.term(SHAPES[preferred[:, j].argmax()], j, empty)
            for j in strongest
            if found[:, j].max() > plain
        ],
    )
    shortlist, blocks = Shortlist(empty, terms), [empty.basis[term] for term in terms]
    df = np.array([max(len(block) - 1, 1) for block in blocks]) * len(empty.prediction)
    inflation = np.array([design_effect(empty, block, groups) for block in blocks])

    def given(i: int) -> np.ndarray:
        """Return the surprise of the terms from the i-th on, given the one before."""
        gains = shortlist.gains(empty, terms[:i][-1:], terms[i:])
        return surprise(np.array([*gains.values()]) / inflation[i:], df[i:])

    alone = given(0)
    least = alone.copy()
    for i in range(1, len(terms)):
        least[i:] = np.minimum(least[i:], given(i))
    return {term[0].column: least[i] for i, term in enumerate(terms) if alone[i] > plain}
