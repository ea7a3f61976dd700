"""Keeps a small misfit of the regressions from passing for dependence on a long table.

Where neither variable follows the conditioning set quite as modelled, their residuals share the
part that the model missed. That correlation does not shrink as rows are added, so in the end any
test would find it. It is at most the product of the two misfits, which are guessed from signs that
a relation is no sum of straight lines: that curves explain something, or that a category takes
part. The guess is small where one variable explains all, and larger where several could interact.
Normal, linear data shows no such sign, and is tested exactly.
"""

import math

import numpy as np

from mbcore.independence.chi2 import chi2_log_p
from mbcore.independence.regression.factoring import COLLINEAR, cholesky, dot
from mbcore.independence.regression.sums import Sums
from mbcore.kernels import part

_LARGEST = 0.1**2
"""No squared partial correlation above this is put down to misfit."""
_FEW_ROWS = 500
"""In so few rows, chance drowns any such misfit."""
_BEYOND_CURVES = 0.01
_CURVED_PRODUCTS = 0.4
_CATEGORY_PRODUCTS = 0.08
"""These three were chosen on simulated tables, with other seeds than the benchmarks use."""
_SURE = 60


@part
def may_be_misfit(statistic: float, df: int, rows: int, enough: float) -> bool:
    """Say whether a χ² value is large enough to matter, but not far beyond any misfit.

    It does not matter either if its ln p would be below `enough` even after the largest.
    """
    if rows <= _FEW_ROWS or not df < statistic < 2 * df + 4 * rows * _LARGEST + _SURE:
        return False
    return chi2_log_p(_lowered(statistic, df, rows, _LARGEST), df) >= enough


@part
def beyond_misfit(
    t: Sums, sums: np.ndarray, last: int, rows: int, statistic: float, df: int
) -> float:
    """Lower a χ² value by as much as misfit could have raised it."""
    categories, best_y, best_x = False, 0.0, 0.0
    for m in range(1, last + 1):
        categories |= t.terms.slot[t.members[m]] < 0
    for m in range(1, last - 1):
        lines, given = _regress(t, sums, m, m + 1, last)
        best_y = max(best_y, _explained(t, sums, last - 1, last, lines, given)[0])
        best_x = max(best_x, _explained(t, sums, last, last, lines, given)[0])
    lines, given = _regress(t, sums, np.int64(1), last - 1, last)
    misfit_y, odds_y = _misfit(t, sums, last - 1, last, lines, given, best_y, categories)
    misfit_x, odds_x = _misfit(t, sums, last, last, lines, given, best_x, categories)
    return _lowered(statistic, df, rows, min(_LARGEST, misfit_y * odds_x + misfit_x * odds_y))


@part
def _lowered(statistic: float, df: int, rows: int, misfit: float) -> float:
    excess = (rows - _FEW_ROWS) * misfit
    shift = math.sqrt(df + excess) - math.sqrt(df)
    return max(math.sqrt(df), math.sqrt(statistic) - shift) ** 2


@part
def _misfit(
    t: Sums,
    sums: np.ndarray,
    m: int,
    last: int,
    lines: int,
    given: int,
    best: float,
    categories: bool,
) -> tuple[float, float]:
    """Return a member's likely misfit, and what is explained of it, as multiples of what is not.

    `best` is the most that any one given variable explains.
    """
    explained, bent = _explained(t, sums, m, last, lines, given)
    bent = max(0.0, bent - 2 * (given - lines) / len(t.lost))  # Less twice what chance gives.
    joint = max(0.0, 1 - best / max(explained, COLLINEAR))
    products = _CURVED_PRODUCTS * bent + categories * _CATEGORY_PRODUCTS * explained**2
    left = max(1 - explained, COLLINEAR)
    return (_BEYOND_CURVES * bent + joint * products) / left, explained / left


@part
def _explained(
    t: Sums, sums: np.ndarray, m: int, last: int, lines: int, given: int
) -> tuple[float, float]:
    """Return the share of a member that the latest regression explains, and that its curves do."""
    f, side, moved = t.spare, t.side, t.first[last - 1] - given
    numeric = t.terms.slot[t.members[m]] >= 0
    straight = bent = whole = 0.0
    for i in range(t.first[m], t.first[m] + 1 if numeric else t.first[m + 1]):
        size, row = sums[i * side + i], (i - moved) * side
        if size > 0:
            straight += dot(f, row, row, t.first[1], lines) / size
            bent += dot(f, row, row, lines, given) / size
            whole += 1 - f[row] ** 2 / size
    return (straight + bent) / max(whole, COLLINEAR), bent / max(whole, COLLINEAR)


@part
def _regress(t: Sums, sums: np.ndarray, start: int, end: int, last: int) -> tuple[int, int]:
    """Factor in `t.spare` the constant, some members' lines, their curves, and the two tested.

    Return where the lines end, and where the curves do.
    """
    t.order[0] = 0
    k = lines = t.first[1]
    for curves in range(2):
        lines = k
        for m in range(start, end):
            for i in range(t.first[m], t.first[m + 1]):
                if curves == (i > t.first[m] and t.terms.slot[t.members[m]] >= 0):
                    t.order[k] = i
                    k += 1
    size = k + t.first[last + 1] - t.first[last - 1]
    for i in range(size):
        a = t.order[i] if i < k else t.first[last - 1] + i - k
        t.order[i] = a
        for j in range(i + 1):
            t.spare[i * t.side + j] = sums[max(a, t.order[j]) * t.side + min(a, t.order[j])]
    cholesky(t.spare, t.side, t.first[0], t.first[0], size, size, size, COLLINEAR * len(t.lost))
    return lines, k
