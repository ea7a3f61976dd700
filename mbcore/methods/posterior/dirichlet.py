"""Marginal likelihoods of rows of counts, under several Dirichlet priors at once."""

import math
from typing import NamedTuple

import numpy as np

from mbcore.kernels import part

PER_CELL = (0.5, 0.15, 0.03)
"""Flat priors: the pseudo-count of each cell. Small ones expect nearly determined rows."""
PER_ROW = (1.0, 3.0, 8.0, 22.0)
"""Priors centred on the child's own shares: the pseudo-count of a row. Large ones expect weak
effects."""
N_FLAT = len(PER_CELL)
N_PRIORS = N_FLAT + len(PER_ROW)
_TABULATED = 32
_HALF_LOG_TAU = 0.5 * math.log(math.tau)


class Priors(NamedTuple):
    """The priors of one child, level by level. After its last level come the sums over levels."""

    alpha: np.ndarray
    log_gamma: np.ndarray
    rising: np.ndarray
    """ln Γ(α + n) − ln Γ(α), as priors × levels × small n."""
    log: np.ndarray
    """ln n, and 0 for n = 0."""


def empty_priors(levels: int, n_rows: int) -> Priors:
    """Allocate room for a child with up to this many levels."""
    return Priors(
        np.empty((levels + 1, N_PRIORS)),
        np.empty((levels + 1, N_PRIORS)),
        np.zeros((N_PRIORS, levels + 1, _TABULATED)),
        np.log(np.maximum(np.arange(n_rows + 1), 1)),
    )


@part
def prepare(priors: Priors, margin: np.ndarray, levels: int) -> None:
    """Fit the priors to a child, whose level counts and their sum are in `margin`."""
    for level in range(levels + 1):
        for m in range(N_PRIORS):
            if m < N_FLAT:
                alpha = PER_CELL[m] * (1 if level < levels else levels)
            else:
                alpha = PER_ROW[m - N_FLAT] * max(1, margin[level]) / max(1, margin[levels])
            priors.alpha[level, m], priors.log_gamma[level, m] = alpha, math.lgamma(alpha)
            product = 1.0
            for n in range(1, _TABULATED):
                product *= alpha + n - 1
                priors.rising[m, level, n] = math.log(product)


@part
def rising(priors: Priors, level: int, n: int, m: int) -> float:
    """Return ln Γ(α + n) − ln Γ(α) for prior `m`, by Stirling's series beyond the table."""
    if n < _TABULATED:
        return priors.rising[np.uint64(m), np.uint64(level), np.uint64(n)]
    x = n + priors.alpha[level, m]
    return (x - 0.5) * math.log(x) - x + _HALF_LOG_TAU + 1 / (12 * x) - priors.log_gamma[level, m]


@part
def evidence(priors: Priors, counts: np.ndarray, row: int, levels: int, m: int) -> float:
    """Return the log marginal likelihood of a row of counts, which ends with their sum."""
    total = 0.0
    for level in range(levels):
        total += rising(priors, level, counts[row, level], m)
    return total - rising(priors, levels, counts[row, levels], m)


@part
def best_fit(priors: Priors, counts: np.ndarray, row: int, levels: int) -> float:
    """Return the log likelihood of such a row at its own shares."""
    total = -counts[row, levels] * priors.log[counts[row, levels]]
    for level in range(levels):
        total += counts[row, level] * priors.log[counts[row, level]]
    return total
