"""Measures a batch of tests by regression. Among categories alone it is G², if rows suffice."""

from typing import Any, NamedTuple

import numpy as np

from mbcore.independence import g2
from mbcore.independence.g2 import measure_g2
from mbcore.independence.regression.absorbed import MANY_LEVELS, absorb
from mbcore.independence.regression.factoring import COLLINEAR, cholesky, dot, log_determinant, rank
from mbcore.independence.regression.misfit import beyond_misfit, may_be_misfit
from mbcore.independence.regression.statistics import (
    bartlett,
    beyond_coincidence,
    from_correlations,
)
from mbcore.independence.regression.sums import Sums, copy, gather, lose, place, present, restore
from mbcore.independence.walk import walker
from mbcore.kernels import part

_ROWS_PER_TERM = 2
LEAST_SHARE = 1 / 3
"""A test is undecided if its conditioning set leaves less than this share of its rows."""


class RegressionState(NamedTuple):
    sums: Sums
    counting: g2.G2State
    countable: np.ndarray
    """Marks the categories of which G² sees as many levels as a regression, or more."""
    fisher: bool
    misfit: bool
    """Whether to allow for it."""
    kurtosis: np.ndarray


@part
def _regression(
    state: RegressionState,
    target: Any,
    given: np.ndarray,
    xs: np.ndarray,
    enough: np.ndarray,
    statistic: np.ndarray,
    df: np.ndarray,
) -> int:
    t, counting = state.sums, state.counting
    width, levels, n = t.terms.width, counting.columns.levels, len(t.lost)
    zero = np.int64(0)  # A literal would have every part that takes it compiled twice.
    target = np.int64(target)
    shared, countable = lose(t, target, zero), state.countable[target]
    nominal, widest = levels[target] - 1.0, target
    for z in given:
        shared, countable = lose(t, np.int64(z), shared), countable and state.countable[z]
        nominal, widest = nominal * levels[z], z if width[z] > width[widest] else widest
    work = measure_g2(counting, target, given, xs, enough, statistic, df) if countable else 0

    summed = factored = False
    for i in range(len(xs)):
        x: Any = np.int64(xs[i])
        lost = lose(t, x, shared)
        restore(t, shared, lost)
        rows = n - lost
        # G² is biased upwards by about df² / n, which has to stay below its spread of √(2·df).
        counted = countable and state.countable[x] and (nominal * (levels[x] - 1)) ** 1.5 <= rows
        if len(given) and rows * n < LEAST_SHARE * present(t, x) * present(t, target):
            df[i] = 0
        elif not (counted and df[i]):
            df[i], wide = 0, x if width[x] > width[widest] else widest
            wide = wide if width[wide] > MANY_LEVELS else -1
            summed, factored = summed and wide < 0, factored and wide < 0
            last = _arrange(t, target, given, x, wide)
            end = t.first[last + 1]
            if end > t.side or (width[x] - 1) * (width[target] - 1) > rows:
                continue
            # Unless the candidate loses further rows, all before it is as for the one before.
            redo = last if factored and lost == shared else zero
            work += gather(t, last if summed else zero, redo, last, shared, lost)
            work += (end - t.first[redo] + (wide >= 0) * width[wide]) * end * end
            summed, factored = wide < 0, wide < 0 and lost == shared
            if wide in (x, target):
                value, df[i] = _test_absorbed(t, wide, last, lost)
            else:
                levels_used = absorb(t, wide, last, lost) if wide >= 0 else zero
                value, df[i] = _test(t, state.fisher, redo, last, rows, levels_used)
            if df[i] and not state.fisher:
                value = beyond_coincidence(
                    value, df[i], state.kurtosis[x] * state.kurtosis[target] / rows
                )
                conditional = last > 2 and wide not in (x, target)
                if state.misfit and conditional and may_be_misfit(value, df[i], rows, enough[i]):
                    sums = t.own if lost > shared else t.shared
                    value = beyond_misfit(t, sums, last, rows, value, df[i])
            statistic[i] = value
    restore(t, zero, shared)
    return work


@part
def _arrange(t: Sums, target: int, given: np.ndarray, x: int, absorbed: int) -> int:
    """List the members of a test, but for one to be absorbed. Return the place of the last."""
    last: Any = np.int64(0)
    place(t, last, len(t.terms.width) - 1)
    for i in range(len(given) + 2):
        z = given[i] if i < len(given) else target if i == len(given) else x
        if z != absorbed:
            last += 1
            place(t, last, z)
    return last


@part
def _test(
    t: Sums, fisher: bool, redo: int, last: int, rows: int, absorbed: int
) -> tuple[float, int]:
    """Return the statistic and its degrees of freedom, after some levels have been `absorbed`."""
    y, x, end, side, f = t.first[last - 1], t.first[last], t.first[last + 1], t.side, t.factor
    cholesky(f, side, t.first[0], t.first[redo], end, y, x, COLLINEAR * len(t.lost))
    dz, dy, dx = absorbed + rank(f, side, t.first[0], y), rank(f, side, y, x), rank(f, side, x, end)
    curves = t.terms.slot[t.members[last]] >= 0 and t.terms.slot[t.members[last - 1]] >= 0
    if rows < _ROWS_PER_TERM * (dz + max(dy, 1) + max(dx, 1)):
        return 0.0, 0
    if not (dx and dy) or (curves and not (f[x * side + x] and f[y * side + y])):
        return 0.0, 1  # The conditioning set determines one of them.

    # The block of x by y becomes the correlations between their orthonormal residuals.
    for i in range(x, end):
        for j in range(y, x):
            value = f[i * side + j]
            for k in range(x, i):
                value -= f[i * side + k] * f[k * side + j]
            f[i * side + j] = value * f[i * side + i]

    if not (curves or fisher):
        return bartlett(_log_wilks(f, side, y, x, end), rows, dz, dy, dx), dx * dy
    by_x = by_y = 0.0
    for i in range(x + 1, end):
        by_x += f[i * side + y] ** 2
    for j in range(y + 1, x):
        by_y += f[x * side + j] ** 2
    plain = f[x * side + y] ** 2
    return from_correlations(plain, by_x, by_y, rows, dz, dy, dx, fisher), dx + dy - 1


@part
def _test_absorbed(t: Sums, wide: int, last: int, lost: int) -> tuple[float, int]:
    """Test the last member against `wide`, by what is left of it without and with those levels."""
    y, end, side, zero = t.first[last], t.first[last + 1], t.side, t.first[0]
    rows, floor = len(t.lost) - lost, COLLINEAR * len(t.lost)
    copy(t, t.factor, t.spare, last)
    levels = absorb(t, wide, last, lost)
    for f in (t.spare, t.factor):
        cholesky(f, side, zero, zero, end, end, end, floor)
    dz, dy = rank(t.spare, side, zero, y), rank(t.spare, side, y, end)
    dx = levels + rank(t.factor, side, zero, y) - dz
    if rows < _ROWS_PER_TERM * (dz + max(dy, 1) + max(dx, 1)):
        return 0.0, 0
    if not (dx and dy):
        return 0.0, 1
    log_ratio = log_determinant(t.factor, side, y, end, floor) - log_determinant(
        t.spare, side, y, end, floor
    )
    return bartlett(log_ratio, rows, dz, dy, dx), dx * dy


@part
def _log_wilks(f: np.ndarray, side: int, y: int, x: int, end: int) -> float:
    """Return ln det(I − R·Rᵀ) for the correlations R, in the place of x's own factor."""
    for i in range(x, end):
        for k in range(x, i + 1):
            f[i * side + k] = (i == k) - dot(f, i * side, k * side, y, x)
    cholesky(f, side, x, x, end, x, x, COLLINEAR)
    return log_determinant(f, side, x, end, COLLINEAR)


walk = walker(_regression)
