"""Each variable's possible parent sets, with their weights and the sums over their subsets."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from mbcore.kernels import kernel
from mbcore.methods.posterior.candidates import Candidates
from mbcore.methods.posterior.scores import Scorer

HOPELESS = 6.0
"""A set that scores this far below one of its own subsets is rarely worth extending."""
_LARGE = 5
_ALWAYS = 4
"""With this few candidates, every set is scored."""


class Families(NamedTuple):
    """A parent set is a mask: bit i stands for the variable's i-th candidate."""

    candidates: np.ndarray
    sums: np.ndarray
    """Variables × masks: the log of the total weight of the mask's subsets."""
    start: np.ndarray
    """Variable v's sets run from `start[v]` to `start[v + 1]`, heaviest first."""
    masks: np.ndarray
    weights: np.ndarray


def score_families(scorer: Scorer, pool: Candidates, size_prior: np.ndarray) -> Families:
    """Weigh sets of candidates by increasing size, skipping those built on hopeless ones.

    `size_prior` holds the log prior of a set of each size that is allowed, before discounts.
    """
    candidates = pool.parents
    p, width = candidates.shape
    table = np.full((1 << width, p), -np.inf)
    table[0] = size_prior[0]
    best, alive = table.copy(), np.zeros(table.shape, np.uint8)
    alive[0] = 1
    for size in range(1, min(width, len(size_prior) - 1) + 1):
        masks, members, smaller = _sets(width, size)
        # Every pair is scored, a small set may hold one hopeless subset, and a large set none.
        spared = 2 if size == 2 else size < _LARGE
        wanted = alive[smaller].sum(axis=1, dtype=np.uint8) >= size - spared
        wanted |= masks[:, None] & ~pool.interactions == 0
        child, i = np.nonzero(wanted.T | (width <= _ALWAYS))
        if not len(child):
            break
        parents = candidates[child[:, None], members[i]]
        prior = size_prior[size] + pool.discount[child[:, None], parents].sum(axis=1)
        table[masks[i], child] = scorer(child, parents) + prior
        scores = table[masks]
        best[masks] = np.maximum(scores, best[smaller].max(axis=1))
        alive[masks] = scores > best[masks] - HOPELESS

    child, mask = np.nonzero((table > best - 2 * HOPELESS).T & (best > -np.inf).T)
    weights = table[mask, child]
    order = np.lexsort((-weights, child))
    sums = np.full((p, 1 << width), -np.inf)
    sums[child, mask] = weights
    _sum_subsets(sums)
    start = np.searchsorted(child, np.arange(p + 1))
    return Families(candidates, sums, start, mask[order], weights[order])


@cache
def _sets(width: int, size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """List the masks of one size, their members, and the masks with each member taken out."""
    masks = np.flatnonzero(np.bitwise_count(np.arange(1 << width)) == size)
    members = np.nonzero(masks[:, None] >> np.arange(width) & 1)[1].reshape(-1, size)
    return masks, members, masks[:, None] ^ 1 << members


@kernel
def _sum_subsets(table: np.ndarray) -> None:
    """The zeta transform of each row, in logarithms."""
    for v in range(len(table)):
        row, bit = table[v], 1
        while bit < len(row):
            for block in range(0, len(row), 2 * bit):
                for mask in range(block, block + bit):
                    a, b = row[mask], row[mask + bit]
                    gap = abs(a - b)
                    a = a if a > b else b
                    row[mask + bit] = a + math.log(1 + math.exp(-gap)) if gap < 16 else a
            bit *= 2
