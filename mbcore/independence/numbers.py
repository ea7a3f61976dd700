"""What is done to numeric columns, a block at a time: standard scores and copies."""

from collections.abc import Callable

import numpy as np

from mbcore import threads
from mbcore.data.batches import batches
from mbcore.independence.copies import CONSTANT

_BATCH_CELLS = 1 << 18
_SAME = 1e-9
"""Standard scores within this distance are equal."""


def each_block(
    task: Callable[[slice, np.ndarray], None], numbers: np.ndarray, slots: np.ndarray
) -> None:
    """Give a task copies of `numbers[slots]`, in runs of columns that fit the processor's cache."""
    if len(slots) and numbers.size:
        runs = list(batches(len(slots), numbers.shape[1], _BATCH_CELLS))
        threads.together(lambda run: task(run, numbers[slots[run]]), runs)


def standard_scores(numbers: np.ndarray, slots: np.ndarray) -> np.ndarray:
    """Give `numbers[slots]` mean 0 and variance 1. Gaps and constant columns become 0."""
    found = np.zeros((len(slots), numbers.shape[1]))

    def score(run: slice, block: np.ndarray) -> None:
        gaps = np.isnan(block)
        present = np.maximum(1, block.shape[1] - np.count_nonzero(gaps, axis=1))[:, None]
        # Going through [0, 1] keeps a constant exactly constant, and squares within range.
        block -= np.fmin.reduce(block, axis=1, keepdims=True)
        block[gaps] = 0
        span = block.max(axis=1, keepdims=True)
        block /= np.where(span > 0, span, 1)
        block -= block.sum(axis=1, keepdims=True) / present
        block[gaps] = 0
        spread = np.sqrt(np.einsum("ij,ij->i", block, block)[:, None] / present)
        np.divide(block, np.where(spread > 0, spread, 1), out=found[run])

    each_block(score, numbers, slots)
    return found


def first_copies(scores: np.ndarray, codes: np.ndarray, slots: np.ndarray) -> np.ndarray:
    """For each column, find the first with the same scores up to sign, or `CONSTANT`.

    It must also have the same gaps, which `codes[slots]` shows.
    """
    probe = np.random.default_rng(0).standard_normal(scores.shape[1:])
    keys = np.abs(np.einsum("ij,j->i", scores, probe)) / np.sqrt(max(1, len(probe)))
    first = np.where(keys > 0, np.arange(len(scores)), CONSTANT)

    # Copies have equal keys, so only neighbours in the order of keys need comparing.
    order = np.argsort(keys)[np.count_nonzero(keys == 0) :]
    close = np.r_[False, np.diff(keys[order]) < 10 * _SAME, False]
    for start, end in np.flatnonzero(np.diff(close)).reshape(-1, 2):
        group = np.sort(order[start : end + 1])
        while len(group) > 1:
            model, others = scores[group[0]], scores[group]
            others *= np.sign(others @ model)[:, None]
            gaps = codes[slots[group]] < 0
            alike = (np.abs(others - model) < _SAME) & (gaps == gaps[0])
            same = alike.all(axis=1)
            first[group[same]], group = group[0], group[~same]
    return first
