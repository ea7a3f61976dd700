"""What a wide table's `Statistic.bounds` settle about the marginal tests, and what they leave."""

import math
from array import array
from typing import Any

import numpy as np

from mbcore.independence.chi2 import chi2_log_p
from mbcore.independence.gaps import hides
from mbcore.independence.walk import (
    NOTE,
    SEPARATED,
    SIZE,
    UNTESTED,
    Scratch,
    State,
    Workspace,
)
from mbcore.kernels import direct, kernel, part

_TABLED = 256


class Shortlists:
    """One thread's means of reading bounds. They must be float32, and in one piece."""

    def __init__(self, space: Workspace) -> None:
        self._space, self._by_df = space, np.empty(_TABLED)
        bounds = np.empty((3, 1), np.float32)
        self._contenders = direct(_contenders, bounds, space.state[0], self._by_df, space.active)
        self._discard = direct(_discard, space.scratch, bounds, 0, space.state, self._by_df)

    def contenders(self, bounds: np.ndarray, status: bytearray) -> array:
        """List the untested candidates that could be the most strongly dependent."""
        found = self._space.active
        return found[: self._contenders(bounds, status, self._by_df, found)]

    def discard(self, bounds: np.ndarray, target: int, state: State) -> array:
        """Record the sure independences in a search's state, and list them."""
        space = self._space
        return space.active[: self._discard(space.scratch, bounds, target, state, self._by_df)]


@part
def _kind(bounds: np.ndarray, x: int) -> Any:
    """Return the degrees of freedom, or 0 if they are unknown or too many to tabulate."""
    return np.uint32(bounds[2, x]) * np.uint32(bounds[2, x] < _TABLED)


@kernel
def _contenders(bounds: np.ndarray, status: Any, best: np.ndarray, found: Any) -> int:
    """Statistics with equal degrees of freedom can be compared, so each kind has its own best."""
    low, high, k = bounds[0], bounds[1], 0
    for df in range(_TABLED):
        best[df] = -math.inf
    for x in range(len(status)):
        df = _kind(bounds, x)
        if high[x] >= best[df] and status[x] == UNTESTED:
            best[df], found[k] = max(best[df], low[x] if df else -math.inf), x
            k += 1
    kept = 0
    for i in range(k):
        x = found[kept] = found[i]
        df = _kind(bounds, x)
        kept += high[x] >= best[df]
    return kept


@kernel
def _discard(
    s: Scratch,
    bounds: np.ndarray,
    target: int,
    state: State,
    dependent_above: np.ndarray,
) -> int:
    status, log_p, sets = state
    for df in range(_TABLED):
        dependent_above[df] = math.inf
    k = 0
    for x in range(len(status)):
        high, df = float(bounds[1, x]), _kind(bounds, x)
        if status[x] != UNTESTED or df == 0 or high >= dependent_above[df]:
            continue
        if high > s.independent_below[df]:
            if chi2_log_p(high, df) <= s.log_alpha:
                dependent_above[df] = high
                continue
            s.independent_below[df] = high
        if not hides(s.gaps, x, target, s.given[:0]):
            status[x], log_p[x], sets[x, NOTE], sets[x, SIZE] = SEPARATED, math.nan, 0, 0
            s.active[k] = x
            k += 1
    return k
