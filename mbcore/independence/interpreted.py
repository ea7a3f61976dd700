"""Runs the walk uncompiled, around a test that is written in Python."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from mbcore import progress
from mbcore.independence.statistic import Statistic
from mbcore.independence.walk import walker
from mbcore.kernels import uncompiled

Figures: TypeAlias = tuple[float, int]
"""A χ² value and its degrees of freedom."""
UNDECIDED: Figures = (0.0, 0)
BatchTest: TypeAlias = Callable[[int, tuple[int, ...], list[int]], Sequence[Figures]]
"""Takes a target, a conditioning set in ascending order, and the variables to test."""

_AMPLE = 1e300
"""A budget that passes over no set. Uncompiled, dividing infinities would warn."""


def interpreted(
    test: BatchTest, weight: np.ndarray, budget: float = np.inf, symmetric: bool = False
) -> Statistic:
    """Make a Statistic. The test gets each question once, so a random one agrees with its trace."""
    answers: dict[tuple[int, tuple[int, ...]], dict[int, Figures]] = {}

    def remembered(target: int, given: tuple[int, ...], xs: list[int]) -> list[Figures]:
        known = answers.setdefault((target, given), {})
        if new := [x for x in xs if x not in known]:
            known |= zip(new, test(target, given, new), strict=True)
        return [known[x] for x in xs]

    return Statistic(_walk, lambda: remembered, weight.clip(2), min(budget, _AMPLE), symmetric)


def _measure(
    test: BatchTest,
    target: int,
    given: np.ndarray,
    xs: np.ndarray,
    enough: np.ndarray,
    statistic: np.ndarray,
    df: np.ndarray,
) -> int:
    progress.tick()
    for i, figures in enumerate(test(target, tuple(sorted(given.tolist())), xs.tolist())):
        statistic[i], df[i] = figures
    return 0


_walk = uncompiled(walker(_measure))
