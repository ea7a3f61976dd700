"""FCBF, the fast correlation-based filter (Yu and Liu, JMLR 5, 2004)."""

import numpy as np

from mbcore import progress
from mbcore.independence.tester import Tester
from mbcore.independence.walk import TIE
from mbcore.methods.blocks.information import entropy, mutual_information
from mbcore.methods.blocks.ranking import best_first
from mbcore.methods.selection import Selection
from mbcore.trace import Trace


class Redundancies(dict[int, int]):
    """Maps each feature that FCBF removed to the one that covers it."""


def fcbf(ci: Tester, target: int, trace: Trace, *, delta: float) -> Selection:
    """Keep each relevant feature unless a better one is as close to it as the target is."""
    entropies = entropy(ci, range(ci.n_variables))

    def uncertainty(x: int, ys: np.ndarray) -> np.ndarray:
        """Return the symmetric uncertainty of `x` with each of `ys`."""
        both = entropies[x] + entropies[ys]
        return 2 * mutual_information(ci, x, ys.tolist()) / np.where(both > 0, both, np.inf)

    features, relevance = np.array(ci.features(target), np.intp), np.zeros(ci.n_variables)
    relevance[features] = uncertainty(target, features)
    ranked = features[best_first([relevance[features]])]

    selected: list[int] = []
    covered: dict[int, int] = {}
    left = ranked[relevance[ranked] > delta]
    while len(left):
        progress.tick()
        x, left = left.item(0), left[1:]
        selected.append(x)
        redundant = uncertainty(x, left) >= relevance[left] * (1 - TIE)
        covered.update(dict.fromkeys(left[redundant].tolist(), x))
        left = left[~redundant]
    scores = dict(zip(ranked.tolist(), relevance[ranked].tolist(), strict=True))
    return Selection(selected, scores=scores, details=Redundancies(covered))
