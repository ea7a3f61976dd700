"""Fisher's z and the likelihood-ratio test. Both ask whether the residuals of two variables, once
regressed on the conditioning set, are still correlated.

With Λ(y, x) for Wilks' ratio between the terms y and x, the likelihood-ratio statistic is
−m·ln Λ, where m is Bartlett's corrected row count. Between two numbers, the curves of each are
tested only against the plain score of the other: Λ = Λ(y₁, x)·Λ(y, x₁) / Λ(y₁, x₁). Curves
against curves would find dependence wherever two columns share two causes. Among categories
alone, the test is G² wherever the rows suffice for it.

Where both variables have rare values, a few coincidences would pass for dependence. The statistic
is then shrunk to its variance under shuffling, which is about 2·df + κ(x)·κ(y) / n for Mardia's
excess kurtosis κ.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mbcore.errors import InputError
from mbcore.independence import g2, moments
from mbcore.independence.curves import curved
from mbcore.independence.g2 import measure_g2
from mbcore.independence.moments import add, totals
from mbcore.independence.pooling import level_counts
from mbcore.independence.statistic import Statistic
from mbcore.independence.walk import walker
from mbcore.kernels import part
from mbcore.kernels.intrinsics import plus
from mbcore.words import listed

if TYPE_CHECKING:
    from mbcore.independence.encoding import Encoding

_ROWS_PER_TERM = 2
_LEAST_SHARE = 1 / 3
"""A test is undecided if its conditioning set leaves less than this share of its rows."""
_TOLERATED = 0.1
"""A variance that is too large by no more than this share is not corrected."""
_COLLINEAR = 1e-11
"""A term is redundant if earlier ones leave less than this variance."""


class RegressionState(NamedTuple):
    terms: moments.Terms
    store: moments.Store
    counting: g2.G2State
    countable: np.ndarray
    """Marks the categories of which G² sees as many levels as a regression, or more."""
    fisher: bool
    kurtosis: np.ndarray
    members: np.ndarray
    """The constant, the conditioning set, the target and the candidate."""
    first: np.ndarray
    """The first term of each member."""
    sums: np.ndarray
    factor: np.ndarray
    """Square and flat, like `sums`. Only the lower triangle is read."""
    side: int
    lost: np.ndarray
    is_lost: np.ndarray


def likelihood_ratio(encoding: Encoding, curves: str) -> Statistic:
    """Bind the likelihood-ratio test. By default, the row count decides on curves."""
    return _bind(encoding, fisher=False, curved=curved(encoding, curves))


def fisher_z(encoding: Encoding) -> Statistic:
    """Bind Fisher's z test, if every column can be read as a number."""
    if len(unfit := np.flatnonzero(~encoding.as_number & (encoding.fine.levels > 2))):
        raise InputError(
            "Fisher's z takes numbers and two-level columns, but there are more levels in "
            f"{listed([encoding.names[x] for x in unfit])}. Choose the test 'lr', which takes "
            "both kinds, or make these columns numeric."
        )
    return _bind(encoding, fisher=True, curved=curved(encoding, "no"))


def _bind(encoding: Encoding, fisher: bool, curved: np.ndarray) -> Statistic:
    data, fine, numeric = encoding.data, encoding.fine, encoding.as_number
    n, p = data.n_rows, len(numeric)
    terms = moments.terms(fine.codes, fine.levels, numeric, encoding.scores, np.where(curved, 3, 1))
    countable = ~numeric & (fine.levels <= encoding.columns.levels) & (not fisher)
    counting = g2.g2(encoding.columns)
    kurtosis = _kurtosis(encoding, curved)
    side = int(min(moments.MOST_TERMS, terms.width.sum(), n + 1))

    def table() -> RegressionState:
        members, first = np.empty((2, p + 3), np.int64)
        sums, factor = np.empty((2, side * side))
        workspace = members, first, sums, factor, side, np.empty(n, np.uint32), np.zeros(n, bool)
        return RegressionState(
            terms, moments.store(terms), counting.table(), countable, fisher, kurtosis, *workspace
        )

    return Statistic(_walk, table, np.full(p, 2.0))


def _kurtosis(encoding: Encoding, curved: np.ndarray) -> np.ndarray:
    """Return the excess kurtosis of each variable's terms, where it is positive."""
    fine, found = encoding.fine, np.zeros(len(encoding.names))
    s = encoding.scores
    present = np.einsum("ij,ij->i", s, s).clip(1)
    # The curves of a column with few unusual values vary in those same rows.
    found[encoding.as_number] = (
        np.einsum("ij,ij,ij,ij->i", s, s, s, s) / present - 3
    ) * 3 ** curved[encoding.as_number]
    categories = np.flatnonzero(~encoding.as_number)
    for run, counts in level_counts(fine.codes, categories, int(fine.levels.max(initial=0))):
        odds = (counts.sum(axis=1, keepdims=True) * (counts > 0) / counts.clip(1)).sum(axis=1)
        found[run] = odds - (fine.levels[run] + 1.0) ** 2 + 3
    return found.clip(0)


@part
def _regression(
    t: RegressionState,
    target: int,
    given: np.ndarray,
    xs: np.ndarray,
    enough: np.ndarray,
    statistic: np.ndarray,
    df: np.ndarray,
) -> int:
    terms, n = t.terms, len(t.lost)
    zero = np.int64(0)  # A literal would have every part that takes it compiled twice.
    last, shared, countable = len(given) + 2, zero, True
    t.members[0], t.first[0], t.first[1] = len(t.countable), 0, 1
    for m in range(1, last):
        z = t.members[m] = given[m - 1] if m < last - 1 else target
        t.first[m + 1] = t.first[m] + terms.width[z]
        shared, countable = _lose(t, z, shared), countable and t.countable[z]
    levels, nominal = t.counting.columns.levels, t.counting.columns.levels[target] - 1.0
    for z in given:
        nominal *= levels[z]
    work = measure_g2(t.counting, target, given, xs, enough, statistic, df) if countable else 0

    summed = factored = False
    for i in range(len(xs)):
        x = t.members[last] = xs[i]
        end = t.first[last + 1] = t.first[last] + terms.width[x]
        lost = _lose(t, x, shared)
        _restore(t, shared, lost)
        # G² is biased upwards by about df² / n, which has to stay below its spread of √(2·df).
        counted = countable and t.countable[x] and (nominal * (levels[x] - 1)) ** 1.5 <= n - lost
        if last > 2 and (n - lost) * n < _LEAST_SHARE * _present(t, x) * _present(t, target):
            df[i] = 0
        elif not (counted and df[i]):
            df[i] = 0
            if end <= t.side and (terms.width[x] - 1) * (terms.width[target] - 1) <= n - lost:
                # Unless the candidate loses further rows, all before it is as for the one before.
                redo = last if factored and lost == shared else zero
                work += _sum(t, last if summed else zero, redo, last, shared, lost)
                summed, factored = True, lost == shared
                statistic[i], df[i] = _test(t, redo, last, n - lost)
                work += (end - t.first[redo]) * end * end
    _restore(t, zero, shared)
    return work


@part
def _present(t: RegressionState, x: int) -> int:
    return len(t.lost) - t.terms.gap_start[x + 1] + t.terms.gap_start[x]


@part
def _lose(t: RegressionState, x: int, lost: int) -> int:
    """Extend `t.lost[:lost]` with the rows in which `x` is missing."""
    for gap in range(t.terms.gap_start[x], t.terms.gap_start[x + 1]):
        row = t.terms.gaps[gap]
        if not t.is_lost[row]:
            t.is_lost[row], t.lost[lost] = True, row
            lost += 1
    return lost


@part
def _restore(t: RegressionState, start: int, end: int) -> None:
    for i in range(start, end):
        t.is_lost[t.lost[i]] = False


@part
def _sum(t: RegressionState, new: int, redo: int, last: int, shared: int, lost: int) -> int:
    """Put in `factor` the sums of the members from `redo` on, over the rows that are not lost.

    `sums` keeps them without the first `shared` lost rows, and lacks the members from `new` on.
    """
    work = 0
    for m in range(redo, last + 1):
        for k in range(m + 1):
            a, b, at = t.members[m], t.members[k], t.first[m] * t.side + t.first[k]
            if m >= new:
                work += totals(t.terms, t.store, a, b, t.sums, at, t.side) + shared
                add(t.terms, a, b, t.lost[:shared], -1.0, t.sums, at, t.side)
            for i in range(t.terms.width[a]):
                for cell in range(at + i * t.side, at + i * t.side + t.terms.width[b]):
                    t.factor[cell] = t.sums[cell]
            if m < last:
                add(t.terms, a, b, t.lost[shared:lost], -1.0, t.factor, at, t.side)
                work += lost - shared
    return 3 * work


@part
def _test(t: RegressionState, redo: int, last: int, rows: int) -> tuple[float, int]:
    """Return the statistic and its degrees of freedom."""
    y, x, end, side, f = t.first[last - 1], t.first[last], t.first[last + 1], t.side, t.factor
    cholesky(f, side, t.first[0], t.first[redo], end, y, x, _COLLINEAR * len(t.lost))
    dz, dy, dx = _rank(f, side, t.first[0], y), _rank(f, side, y, x), _rank(f, side, x, end)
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

    r = f[x * side + y]
    if t.fisher:
        return (rows - dz - 2) * math.atanh(min(abs(r), 1 - _COLLINEAR)) ** 2, 1
    if curves:
        by_x = by_y = 0.0
        for i in range(x + 1, end):
            by_x += f[i * side + y] ** 2
        for j in range(y + 1, x):
            by_y += f[x * side + j] ** 2
        left = 1 - r * r
        log_ratio, df = _log(left - by_x) + _log(left - by_y) - _log(left), dx + dy - 1
    else:
        log_ratio, df = _log_wilks(f, side, y, x, end), dx * dy
    statistic = max(0.0, -(rows - dz - (dx + dy + 1) / 2) * log_ratio)
    excess = t.kurtosis[t.members[last]] * t.kurtosis[t.members[last - 1]] / (2 * df * rows)
    if statistic > df and excess > _TOLERATED:
        statistic = df + (statistic - df) / math.sqrt(1 + excess)
    return statistic, df


@part
def _log(share: float) -> float:
    return math.log(max(share, _COLLINEAR))


@part
def _log_wilks(f: np.ndarray, side: int, y: int, x: int, end: int) -> float:
    """Return ln det(I − R·Rᵀ) for the correlations R, in the place of x's own factor."""
    for i in range(x, end):
        for k in range(x, i + 1):
            f[i * side + k] = (i == k) - _dot(f, i * side, k * side, y, x)
    cholesky(f, side, x, x, end, x, x, _COLLINEAR)
    total = 0.0
    for i in range(x, end):
        total += _log(1 / f[i * side + i] ** 2 if f[i * side + i] else 0.0)
    return total


@part
def cholesky(
    f: np.ndarray, side: int, origin: int, start: int, end: int, y: int, x: int, floor: float
) -> None:
    """Factor the rows from `start` to `end` in place, not regressing x's terms on y's.

    The diagonal holds reciprocals, and 0 for a term that earlier ones determine.
    """
    for i in range(start, end):
        for j in range(origin, i + 1):
            value = f[i * side + j] - _dot(f, i * side, j * side, origin, j if j < x else y)
            value -= _dot(f, i * side, j * side, x, j)
            if j < i:
                f[i * side + j] = value * f[j * side + j]
            else:
                f[i * side + i] = 1 / math.sqrt(value) if value > floor else 0.0


@part
def _dot(f: np.ndarray, a: int, b: int, start: int, end: int) -> float:
    """Multiply the rows that begin at `a` and `b`, over some of their columns."""
    total = 0.0
    for k in range(start, end):
        total = plus(total, f[np.uint64(a + k)] * f[np.uint64(b + k)])
    return total


@part
def _rank(f: np.ndarray, side: int, start: int, end: int) -> int:
    rank = 0
    for i in range(start, end):
        rank += f[i * side + i] > 0
    return rank


_walk = walker(_regression)
