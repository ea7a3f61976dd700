"""What is done to numeric columns, a block at a time: bins, standard scores and copies."""

from collections.abc import Iterator

import numpy as np

from mbcore.data.batches import batches
from mbcore.data.dataset import MISSING
from mbcore.independence.copies import CONSTANT

MOST_BINS = 8
_BATCH_CELLS = 1 << 19
_SAME = 1e-9
"""Standard scores within this distance are equal."""


def blocks(numbers: np.ndarray, slots: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield copies of `numbers[slots]`, in runs of columns that fit the processor's cache."""
    for run in batches(len(slots), numbers.shape[1], _BATCH_CELLS):
        yield run, numbers[slots[run]]


def default_bins(rows: np.ndarray) -> np.ndarray:
    """Return the fifth root of the row count, from 3 up. Under 60 rows, G² can test only 2."""
    return np.where(rows < 60, 2, ((rows + 0.5) ** 0.2).astype(int).clip(3, MOST_BINS))


def fine_bins(rows: int) -> int:
    """Return the cube root of the row count, which a regression can bear, from 2 up to 32."""
    return min(32, max(2, int(rows ** (1 / 3))))


def binned(numbers: np.ndarray, slots: np.ndarray, bins: int | None) -> np.ndarray:
    """Code `numbers[slots]` in bins of equal counts, by default as many as each column can bear."""
    codes = np.zeros((len(slots), numbers.shape[1]), np.int16)
    for run, block in blocks(numbers, slots if codes.size else slots[:0]):
        for edge in _edges(np.sort(block, axis=1), bins):
            codes[run] += block >= edge
        codes[run][np.isnan(block)] = MISSING
    return codes


def _edges(ranked: np.ndarray, bins: int | None) -> Iterator[np.ndarray]:
    """Yield each column's next lower edge, or infinity.

    Equal values stay together, and the bins still to come share what is left. So a column that
    is mostly zero gets one bin for its zeros, and splits the rest.
    """
    present = np.count_nonzero(ranked == ranked, axis=1)[:, None]
    wanted = default_bins(present) if bins is None else np.full_like(present, bins)
    least = np.maximum(1, present // (5 * wanted))
    start = np.zeros_like(present)
    for made in range(1, wanted.max()):
        share = np.maximum(least, (present - start) // np.maximum(1, wanted - made + 1))
        value = np.take_along_axis(ranked, np.minimum(start + share, present - 1), axis=1)
        below = np.count_nonzero(ranked < value, axis=1)[:, None]
        above = np.count_nonzero(ranked <= value, axis=1)[:, None]
        # However few rows differ from the rest, a column that varies gets its first cut.
        room = least if made > 1 else 1
        fits = [(cut - start >= room) & (present - cut >= room) for cut in (below, above)]
        nearer = start + share - below <= above - start - share
        cut = np.where(fits[0] & (nearer | ~fits[1]), below, above)
        cuts = (fits[0] | fits[1]) & (made < wanted)
        start = np.where(cuts, cut, start)
        yield np.where(cuts, np.take_along_axis(ranked, start, axis=1), np.inf)


def scores(numbers: np.ndarray, slots: np.ndarray, by_rank: bool) -> np.ndarray:
    """Give `numbers[slots]` mean 0 and variance 1. Gaps and constant columns become 0.

    `by_rank` first makes each column normal, which disarms outliers and skew.
    """
    found = np.zeros((len(slots), numbers.shape[1]))
    for run, block in blocks(numbers, slots if found.size else slots[:0]):
        gaps = np.isnan(block)
        present = np.maximum(1, block.shape[1] - np.count_nonzero(gaps, axis=1))[:, None]
        if by_rank:
            block[gaps] = np.inf  # Sorts last too, and much faster.
            block = _normal_scores(block, present)
            block[gaps] = np.nan
        # Going through [0, 1] keeps a constant exactly constant, and squares within range.
        block -= np.fmin.reduce(block, axis=1, keepdims=True)
        block[gaps] = 0
        span = block.max(axis=1, keepdims=True)
        block /= np.where(span > 0, span, 1)
        block -= block.sum(axis=1, keepdims=True) / present
        block[gaps] = 0
        spread = np.sqrt(np.einsum("ij,ij->i", block, block)[:, None] / present)
        np.divide(block, np.where(spread > 0, spread, 1), out=found[run])
    return found


def _normal_scores(block: np.ndarray, present: np.ndarray) -> np.ndarray:
    """Replace each value by the normal quantile of its mid-rank.

    SciPy's `rankdata` takes several times as long, and half a second to import.
    """
    from scipy.special import ndtri

    k, n = block.shape
    order = (np.argsort(block, axis=1) + n * np.arange(k)[:, None]).ravel()
    ranked, is_new = block.take(order), np.ones(k * n, bool)
    is_new[1:], is_new[::n] = ranked[1:] != ranked[:-1], True
    starts = np.flatnonzero(is_new)
    ties, column = np.diff(starts, append=k * n), starts // n
    share = (starts - column * n + (ties + 1) / 2) / (present.take(column) + 1)
    ranked[order] = ndtri(share).repeat(ties)
    return ranked.reshape(k, n)


def first_copies(scores: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """For each column, find the first with the same gaps and scores up to sign, or `CONSTANT`."""
    probe = np.random.default_rng(0).standard_normal(scores.shape[1:])
    keys = np.abs(scores @ probe) / np.sqrt(max(1, len(probe)))
    first = np.where(keys > 0, np.arange(len(scores)), CONSTANT)

    # Copies have equal keys, so only neighbours in the order of keys need comparing.
    order = np.argsort(keys)[np.count_nonzero(keys == 0) :]
    close = np.r_[False, np.diff(keys[order]) < 10 * _SAME, False]
    for start, end in np.flatnonzero(np.diff(close)).reshape(-1, 2):
        group = np.sort(order[start : end + 1])
        while len(group) > 1:
            model, others = scores[group[0]], scores[group]
            others *= np.sign(others @ model)[:, None]
            alike = (np.abs(others - model) < _SAME) & ((codes[group] < 0) == (codes[group[0]] < 0))
            same = alike.all(axis=1)
            first[group[same]], group = group[0], group[~same]
    return first
