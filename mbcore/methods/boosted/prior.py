"""What each column must gain to enter the regression, beyond the price of its terms.

A column that is plainly tied to the target, in a way that no stronger column explains, is far
likelier to belong than one of the crowd. One that merely echoes a stronger column is less so. And
where many columns belong, the next is likelier to.
"""

from collections.abc import Collection

import numpy as np
from scipy.special import chdtri, ndtri

from mbcore.methods.boosted.shortlist import Shortlist, within_room
from mbcore.prediction.boosting.groups import design_effect
from mbcore.prediction.boosting.regression import Regression
from mbcore.prediction.boosting.screening import SHAPES, Screen, surprise

LINE = 0.01
"""The p-value that a plain trend must beat, in a column that is already in."""
_BY_CHANCE = 0.07
"""About how many useless columns may enter an empty list, however many there are."""
_PER_MEMBER, _SHORT, _LONG = 0.8, 2, 10
"""Each member adds this share to that, from a short list up to a long one."""
_HINT = 2.5
"""But only for columns with this much surprise on their own."""
_RELATED_BY_CHANCE = 0.3
"""Likewise among the columns that are tied to the target in their own way."""
_EASIEST = 0.04
_ECHO = 2.0
"""The extra χ² that an echo must gain."""
_OWN_WAY, _EXPLAINED = 2.5, 2.0
"""The surprise above which a tie survives a stronger column, and below which it does not."""
_MOST_COMPARED = 60


class Prior:
    def __init__(
        self, screen: Screen, empty: Regression, kept: Collection[int], groups: np.ndarray | None
    ) -> None:
        self.kept = frozenset(kept)
        left = _beyond_stronger(screen, empty, groups)
        related = sorted((j for j in left if left[j] > _OWN_WAY), key=lambda j: -left[j])
        shares = 1 / np.arange(2, len(related) + 2)
        self._related = np.zeros(len(screen.columns))
        self._related[related] = np.minimum(_RELATED_BY_CHANCE * shares / shares.sum(), _EASIEST)
        self._hinted = screen.singles(empty).max(axis=0) > _HINT
        self._echoes = [j for j in left if left[j] < _EXPLAINED]

    def prices(self, members: int) -> np.ndarray:
        """Return the χ² that each column must gain: with a plain term of its own, and without."""
        n = len(self._related)
        crowd = 1 + _PER_MEMBER * (min(max(members, _SHORT), _LONG) - _SHORT) * self._hinted
        plain = np.maximum(self._related, np.minimum(_BY_CHANCE * crowd / n, LINE))
        prices = chdtri(1, [plain, np.full(n, min(_BY_CHANCE / n, LINE))]) - chdtri(1, LINE)
        prices[:, self._echoes] += _ECHO
        prices[:, list(self.kept)] = 0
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
