"""Models with fewer parameters than a full table. Each gives a log Bayes factor."""

import math
from typing import NamedTuple

import numpy as np

from mbcore.kernels import part
from mbcore.methods.posterior.dirichlet import Priors, best_fit, evidence

MOST_CELLS = 400
MOST_LEVELS = 16
_MOST_PARENTS = 16
_FITTING_PASSES = 4
_TINY = 1e-200


class FamilyTable(NamedTuple):
    counts: np.ndarray
    """A row for each combination of the parents seen; the last row is their sum. After the
    child's levels comes the row's total."""
    first: np.ndarray
    """The parents' levels are numbered in one run, parent j's from `first[j]`."""
    labels: np.ndarray
    """Parents × rows: the level, in that numbering."""
    pooled: np.ndarray
    fitted: np.ndarray
    ratio: np.ndarray


def empty_table(levels: int) -> FamilyTable:
    """Allocate room for a child with up to this many levels."""
    return FamilyTable(
        counts=np.empty((MOST_CELLS + 1, levels + 1), np.int64),
        first=np.empty(_MOST_PARENTS + 1, np.int64),
        labels=np.empty((_MOST_PARENTS, MOST_CELLS), np.int64),
        pooled=np.empty((MOST_CELLS, MOST_LEVELS + 1), np.int64),
        fitted=np.empty((MOST_CELLS, MOST_LEVELS)),
        ratio=np.empty((MOST_CELLS, MOST_LEVELS)),
    )


@part
def gate(priors: Priors, table: FamilyTable, n_cells: int, levels: int) -> tuple[float, float]:
    """One combination of the parents differs from all the rest, as in a noisy AND.

    The second figure expects that combination to determine the child.
    """
    counts, rest = table.counts, table.pooled
    zero, sharpest = np.int64(0), np.int64(2)  # Literals would each compile `evidence` again.
    plain = sharp = -np.inf
    for cell in range(n_cells):
        for level in range(levels + 1):
            rest[0, level] = counts[-1, level] - counts[cell, level]
        others = evidence(priors, rest, zero, levels, zero)
        plain = max(plain, others + evidence(priors, counts, cell, levels, zero))
        sharp = max(sharp, others + evidence(priors, counts, cell, levels, sharpest))
    base = evidence(priors, counts, np.int64(MOST_CELLS), levels, zero) + priors.log[n_cells]
    # With two rows, either as the odd one gives the same plain gate.
    return plain - base + priors.log[n_cells] * (n_cells == 2), sharp - base


@part
def additive(priors: Priors, table: FamilyTable, n_cells: int, levels: int, k: int) -> float:
    """The k parents' effects add on the log-odds scale.

    The factor is approximate: the best fit, less what each parent would cost on its own.
    """
    counts, first, labels, margins, fitted, _ = table
    if first[k] > MOST_CELLS:
        return -np.inf
    for row in range(first[k]):
        for level in range(levels + 1):
            margins[row, level] = 0
    for cell in range(n_cells):
        for j in range(k):
            for level in range(levels + 1):
                margins[labels[j, cell], level] += counts[cell, level]
        for level in range(levels):
            fitted[cell, level] = counts[cell, levels] / levels
    for step in range(_FITTING_PASSES * k):
        _match_margin(table, n_cells, levels, step % k)

    whole = np.int64(MOST_CELLS)
    total = -k * evidence(priors, counts, whole, levels, np.int64(0))
    total += (k - 1) * best_fit(priors, counts, whole, levels)
    for cell in range(n_cells):
        total -= counts[cell, levels] * priors.log[counts[cell, levels]]
        for level in range(levels):
            if counts[cell, level]:
                total += counts[cell, level] * math.log(fitted[cell, level])
    for j in range(k):
        best = -np.inf
        for m in range(2):
            cost = 0.0
            for row in range(first[j], first[j + 1]):
                cost += evidence(priors, margins, row, levels, m)
                cost -= best_fit(priors, margins, row, levels)
            best = max(best, cost)
        total += best
    return total


@part
def _match_margin(table: FamilyTable, n_cells: int, levels: int, j: int) -> None:
    """One step of iterative proportional fitting: scale the fit to parent j's own table."""
    counts, first, labels, margins, fitted, ratio = table
    for row in range(first[j], first[j + 1]):
        for level in range(levels):
            ratio[row, level] = _TINY
    for cell in range(n_cells):
        for level in range(levels):
            ratio[labels[j, cell], level] += fitted[cell, level]
    for row in range(first[j], first[j + 1]):
        for level in range(levels):
            ratio[row, level] = margins[row, level] / ratio[row, level]
    for cell in range(n_cells):
        total = _TINY
        for level in range(levels):
            fitted[cell, level] *= ratio[labels[j, cell], level]
            total += fitted[cell, level]
        total = counts[cell, levels] / total
        for level in range(levels):
            fitted[cell, level] *= total
