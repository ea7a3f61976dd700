"""Gradient-boosted trees over columns that were binned once (Friedman, Ann. Statist. 29, 2001).

A tree is complete and stored as a heap. Each split is a set of bins, held in one word.
"""

from typing import NamedTuple

import numpy as np

from mbcore import progress
from mbcore.kernels import kernel, part
from mbcore.prediction.boosting.columns import BINS
from mbcore.prediction.boosting.losses import Loss

DEPTH = 4
_INNER = 2**DEPTH - 1
_SMOOTHING = 8.0
"""The penalty on a leaf, in rows of average weight."""
_FEWEST = 6.0
"""The least weight of a leaf, in the same unit."""


class _Work(NamedTuple):
    sums: np.ndarray
    """Nodes × columns × bins × (residual, weight)."""
    totals: np.ndarray
    column: np.ndarray
    goes_right: np.ndarray
    node: np.ndarray
    chosen: np.ndarray
    order: np.ndarray
    key: np.ndarray


class Trees:
    """Improves `prediction` tree by tree, from the rows `train`. No tree is kept.

    `bins` is rows × columns, and `ordered` marks the columns whose bins have an order.
    """

    def __init__(
        self,
        bins: np.ndarray,
        ordered: np.ndarray,
        loss: Loss,
        prediction: np.ndarray,
        train: np.ndarray,
    ) -> None:
        self.loss, self.prediction, self.ordered = loss, prediction.copy(), ordered
        n, p = bins.shape
        rest = np.ones(n, bool)
        rest[train] = False
        self.rows, self.n_train = np.append(train, np.flatnonzero(rest)), len(train)
        self.bins = np.ascontiguousarray(bins[self.rows])
        self.used = self.bins.max(axis=0).astype(np.int64) + 1
        self.gains = np.zeros(p)
        """The loss that the splits on each column have removed."""
        self._work = _Work(
            np.empty((_INNER, p, BINS, 2)),
            np.empty((2 * _INNER + 1, 2)),
            np.empty(_INNER, np.uint32),
            np.empty(_INNER, np.uint32),
            np.empty(n, np.uint32),
            np.empty(n, np.uint32),
            np.empty(BINS, np.uint32),
            np.empty(BINS),
        )

    def grow(self, n_trees: int, rate: float) -> None:
        """Add trees to each output. The loss's curvature is measured once for them all."""
        train = self.rows[: self.n_train]
        for output, residuals, weights in zip(
            self.prediction, *self.loss.slopes(self.prediction), strict=True
        ):
            progress.tick()
            pulls = np.column_stack([residuals[train], weights[train]])
            unit, change = pulls[:, 1].mean(), np.zeros(len(self.rows))
            limits = 1 + _SMOOTHING * unit, _FEWEST * unit
            arrays = self.bins, self.ordered, self.used, pulls, change, self.gains
            _boost(*arrays, self._work, n_trees, rate, *limits)
            output[self.rows] += change


@kernel
def _boost(
    bins: np.ndarray,
    ordered: np.ndarray,
    used: np.ndarray,
    pulls: np.ndarray,
    change: np.ndarray,
    gains: np.ndarray,
    work: _Work,
    n_trees: int,
    rate: float,
    penalty: float,
    fewest: float,
) -> None:
    """`pulls` has the residual and weight of the first rows of `bins`, which are those learnt."""
    node, totals = work.node, work.totals
    for _ in range(n_trees):
        node[:] = 0
        for depth in range(DEPTH):
            first = 2**depth - 1
            _sum_level(bins, pulls, work, first)
            for at in range(first, 2 * first + 1):
                gain = _split(work, at, ordered, used, penalty, fewest)
                gains[work.column[at]] += gain
            for row in range(len(bins)):
                here = node[row]
                right = work.goes_right[here] >> bins[row, work.column[here]] & 1
                node[row] = 2 * here + 1 + right
        for leaf in range(_INNER, len(totals)):
            totals[leaf, 0] *= rate / (totals[leaf, 1] + penalty)
        for row in range(len(bins)):
            change[row] += totals[node[row], 0]
        for row in range(len(pulls)):
            pulls[row, 0] -= totals[node[row], 0] * pulls[row, 1]


@part
def _sum_level(bins: np.ndarray, pulls: np.ndarray, work: _Work, first: int) -> None:
    """Sum the rows of the lighter of each two siblings. The other is their parent less that."""
    sums, totals, p = work.sums.reshape(-1), work.totals, bins.shape[1]
    size, lighter = p * BINS * 2, int(first == 0)
    for left in range(first, 2 * first, 2):
        lighter |= 1 << (left + (totals[left + 1, 1] < totals[left, 1]))
    sums[first * size : (2 * first + 1) * size] = 0
    count = 0
    for row in range(len(pulls)):
        work.chosen[count] = row
        count += lighter >> work.node[row] & 1
    for row in work.chosen[:count]:
        residual, weight, start = pulls[row, 0], pulls[row, 1], work.node[row] * size
        for j in range(p):
            cell = np.uint64(start + 2 * (j * BINS + bins[row, j]))
            sums[cell] += residual
            sums[cell + np.uint64(1)] += weight
    for left in range(first, 2 * first, 2):
        light = left + (lighter >> (left + 1) & 1)
        heavy, parent = 2 * left + 1 - light, left // 2
        into, whole, less = sums[heavy * size :], sums[parent * size :], sums[light * size :]
        for i in range(size):
            into[i] = whole[i] - less[i]
    if first == 0:
        totals[0, 0], totals[0, 1] = work.sums[0, 0, :, 0].sum(), work.sums[0, 0, :, 1].sum()


@part
def _split(
    work: _Work, at: int, ordered: np.ndarray, used: np.ndarray, penalty: float, fewest: float
) -> float:
    """Choose a node's split and return its gain. With none, every row goes left."""
    total, weight = work.totals[at, 0], work.totals[at, 1]
    unsplit = best = total * total / (weight + penalty)
    work.column[at], work.goes_right[at] = 0, 0
    best_sum, best_weight = total, weight
    for j in range(len(used) if weight >= 2 * fewest else 0):
        sums = work.sums[at, j]
        if not ordered[j]:
            _sort_levels(sums, used[j], total / weight, penalty, work)
        left_sum, left_weight, right = 0.0, 0.0, 2**BINS - 1
        for place in range(used[j] - 1):
            b = np.uint32(place) if ordered[j] else work.order[place]
            left_sum += sums[b, 0]
            left_weight += sums[b, 1]
            right ^= 1 << b
            low, high = left_weight + penalty, weight - left_weight + penalty
            score = left_sum**2 * high + (total - left_sum) ** 2 * low
            if score > best * low * high and min(low, high) >= fewest + penalty:
                best, best_sum, best_weight = score / (low * high), left_sum, left_weight
                work.column[at], work.goes_right[at] = j, right
    work.totals[2 * at + 1, 0], work.totals[2 * at + 1, 1] = best_sum, best_weight
    work.totals[2 * at + 2, 0], work.totals[2 * at + 2, 1] = total - best_sum, weight - best_weight
    return best - unsplit


@part
def _sort_levels(sums: np.ndarray, used: int, mean: float, penalty: float, work: _Work) -> None:
    """Order a category's bins by their shrunken mean residual, by insertion."""
    for b in range(used):
        key, place = (sums[b, 0] - mean * sums[b, 1]) / (sums[b, 1] + penalty), b
        while place and work.key[place - 1] > key:
            work.key[place], work.order[place] = work.key[place - 1], work.order[place - 1]
            place -= 1
        work.key[place], work.order[place] = key, b
