"""Looks for parents that show only together, as when a child needs five conditions at once."""

from typing import NamedTuple

import numpy as np

from mbcore.independence.bits import bit_rows
from mbcore.independence.counting import PACKED_LEVELS, Columns
from mbcore.kernels import kernel
from mbcore.kernels.intrinsics import count_both, intersect
from mbcore.threads import together

_STARTS = 12
_DEPTH = 6
_COST = 1.0
"""What each condition must add to the log likelihood, in units of ln(columns)."""
_VISIBLE = 8.0
"""A variable with a larger log Bayes factor on its own needs no search, and would mislead it."""


class InteractionScan(NamedTuple):
    masks: np.ndarray
    """For each of the child's levels, its rows that meet the conditions so far."""
    sizes: np.ndarray
    """The child's level counts: in all rows, then in `masks`."""
    path: np.ndarray
    best: np.ndarray


def hidden_parents(columns: Columns, alone: np.ndarray) -> np.ndarray:
    """Child × variable: mark the set of weakly linked variables that best singles out some rows.

    `alone` holds the score of each variable as the only parent of each child.
    """
    p, n = columns.codes.shape
    found = np.zeros((p, p), bool)
    n_log_n = np.arange(n + 1) * np.log(np.maximum(np.arange(n + 1), 1))

    def hunt(child: int) -> None:
        weak = np.flatnonzero((alone[child] < _VISIBLE) & (columns.first > 0))
        weak = weak[weak != child]
        weak = weak[np.argsort(-alone[child, weak], kind="stable")]
        sizes, (path, best) = np.empty((2, PACKED_LEVELS), int), np.full((2, _DEPTH), -1)
        search = InteractionScan(bit_rows(PACKED_LEVELS, n), sizes, path, best)
        _climb(columns, child, weak, n_log_n, _COST * np.log(p), search)
        found[child, best[best >= 0]] = True

    together(hunt, np.flatnonzero(columns.first).tolist())
    return found


@kernel
def _climb(
    columns: Columns,
    child: int,
    pool: np.ndarray,
    n_log_n: np.ndarray,
    cost: float,
    s: InteractionScan,
) -> None:
    """From each of the first of `pool`, keep adding the condition that makes the rows oddest."""
    bits, first, levels = columns.bits, columns.first[child], np.int64(columns.levels[child])
    n, null = columns.codes.shape[1], 0.0
    for level in range(levels):
        s.sizes[0, level] = count_both(bits, 0, bits, first + level)
        null += n_log_n[s.sizes[0, level]]
    null -= n_log_n[n]
    record = 0.0
    for start in pool[:_STARTS]:
        for level in range(levels):
            intersect(bits, 0, bits, first + level, s.masks, level)
        for depth in range(_DEPTH):
            top, chosen = -np.inf, -1
            for x in pool:
                usable = depth > 0 or x == start
                for earlier in range(depth):
                    usable &= s.path[earlier] != x
                for row in range(columns.first[x], columns.first[x] + columns.levels[x] * usable):
                    inside, fit = 0, -null
                    for level in range(levels):
                        size = count_both(s.masks, level, bits, row)
                        fit += n_log_n[size] + n_log_n[s.sizes[0, level] - size]
                        inside += size
                    fit -= n_log_n[inside] + n_log_n[n - inside]
                    if fit > top + 1e-6:
                        top, chosen, s.path[depth] = fit, row, x
            if chosen < 0:
                break
            for level in range(levels):
                intersect(s.masks, level, bits, chosen, s.masks, level)
            if depth and top - cost * (depth + 1) > record + 1e-6:
                record = top - cost * (depth + 1)
                for i in range(_DEPTH):
                    s.best[i] = s.path[i] if i <= depth else -1
