"""Finds rows that repeat, wholly or in some of their measurements, far beyond chance."""

from __future__ import annotations

import math

import numpy as np
import pandas as pd

from mbcore.data.batches import batches
from mbcore.data.canonical import n_distinct
from mbcore.data.dataset import Dataset
from mbcore.kernels import kernel

FEWEST_GROUPS = 20
"""Fewer kinds of row than this are the levels of a category."""
_MOST_DISTINCT = 0.8
"""Rows repeat if at most this share of them differ."""
_TOGETHER = 0.7
"""Two columns repeat together if they show at most this share of the pairs that chance gives."""
_MOST_COLUMNS, _ROWS_COMPARED, _BANDS = 32, 2000, 16


def repeated_rows(data: Dataset, places: np.ndarray) -> np.ndarray | None:
    """Number the rows alike in these columns, if that is no coincidence of a few categories."""
    halves = _hashes(data, places[::2]), _hashes(data, places[1::2])
    rows = halves[0] + halves[1]
    ordered = np.sort(rows)
    ends = np.append(np.flatnonzero(ordered[1:] != ordered[:-1]) + 1, len(rows))
    if not FEWEST_GROUPS <= (kinds := len(ends)) <= _MOST_DISTINCT * len(rows):
        return None
    counts = np.diff(ends, prepend=0)
    if (copies := np.gcd.reduce(counts)) > 1:
        order = np.empty(len(rows), np.intp)
        order[rows.argsort(kind="stable")] = np.arange(len(rows))
        return order // copies
    # Where rows agree by chance, still more of them agree on half of the columns.
    plain = all(n_distinct(half) >= 0.97 * kinds for half in halves)
    numbers = data.slot[places[data.numeric[places]]][:_MOST_COLUMNS]
    plain = plain or any(_tells_apart(data.numbers[slot], kinds) for slot in numbers)
    if plain and np.count_nonzero(counts > 1) >= FEWEST_GROUPS // 2:
        return np.unique(rows, return_inverse=True)[1]
    return None


def distinct_rows(data: Dataset, places: np.ndarray) -> int:
    """Count the rows that differ in these columns."""
    return n_distinct(_hashes(data, places))


def _tells_apart(values: np.ndarray, kinds: int) -> bool:
    """Say whether a column has a value for most kinds of row, on a scale too fine for ties."""
    distinct = np.unique(values[np.isfinite(values)])
    return len(distinct) >= 0.8 * kinds and np.ptp(distinct) > 2 * kinds * np.diff(distinct).min()


def repeated_measurements(data: Dataset, places: np.ndarray) -> tuple[list[str], np.ndarray] | None:
    """Return numeric columns that repeat together, and a code for the rows alike in them."""
    numbers = places[data.numeric[places]]
    if len(numbers) < 2 or len(tied := _tied(data, numbers)) < 2:
        return None
    ranks = np.array([_ranks(data.numbers[data.slot[i]]) for i in tied])
    ratios = np.array([_against_chance(ranks, a) for a in range(len(tied))])
    ratios = np.maximum(ratios, ratios.T)
    if ratios.min() > _TOGETHER:
        return None
    first = int(ratios.min(axis=1).argmin())
    second, *others = (b for b in ratios[first].argsort(kind="stable") if ratios[first, b] < 1)
    used, codes = [first, second], paired(ranks[first], ranks[second])
    most = 2 * (codes.max() + 1)  # A column that splits them further belongs to a finer level.
    for b in others:
        if ratios[used, b].min() <= _TOGETHER and (finer := paired(codes, ranks[b])).max() < most:
            used, codes = [*used, b], finer
    if not FEWEST_GROUPS <= codes.max() + 1 <= _MOST_DISTINCT * data.n_rows:
        return None
    # A formula of a few round numbers, such as a loan's instalment, leaves most rows on their own.
    if len(used) < 4 and np.mean(np.bincount(codes) == 1) > 0.6:
        return None
    return [data.names[i] for i in places[np.isin(places, tied[used])]], codes


def paired(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Number the distinct pairs of two columns of codes, in which −1 may stand."""
    return np.unique(a.astype(np.int64) * (int(b.max()) + 2) + b, return_inverse=True)[1]


def _tied(data: Dataset, places: np.ndarray) -> np.ndarray:
    """Pick the columns with many values that each stand in several rows, finest first."""
    n = data.n_rows
    size = max(4000, 32 * math.isqrt(n))
    rows = np.sort(np.random.default_rng(0).choice(n, size, False)) if size < n else np.arange(n)
    # Even in pairs, this many rows of the sample would meet their partner.
    fewest_ties = 0.4 * (1 - _MOST_DISTINCT) * len(rows) ** 2 / n
    values = np.zeros(len(places), np.intp)
    for batch in batches(len(places), len(rows), 1 << 16):
        slots = data.slot[places[batch]]
        block = data.numbers.take(slots[:, None] * n + rows) if size < n else data.numbers[slots]
        block.sort()
        later, earlier = block[:, 1:], block[:, :-1]
        rises, ties = (np.count_nonzero(m, axis=1) for m in (later > earlier, later == earlier))
        values[batch] = (rises + 1) * (ties >= fewest_ties)
    finest = np.argsort(-values, kind="stable")[:_MOST_COLUMNS]
    return places[finest[values[finest] >= 0.75 * FEWEST_GROUPS]]


def _ranks(values: np.ndarray) -> np.ndarray:
    return pd.factorize(values, sort=True)[0].astype(np.int32)


def _against_chance(ranks: np.ndarray, a: int) -> np.ndarray:
    """Count the pairs of values that `a` forms with each column, as a share of what chance gives.

    Chance shuffles the other column among rows with similar values of `a`, which keeps their
    correlation. A column that mostly follows `a` smoothly, as its square or a corrected copy does,
    is no second measurement, and gets 1.
    """
    rng, sizes = np.random.default_rng(0), np.bincount(ranks[a] + 1)
    chosen = rng.permutation(len(sizes) - 1) + 1  # Whole values, so that their repeats come along.
    chosen = chosen[: max(FEWEST_GROUPS, np.searchsorted(sizes[chosen].cumsum(), _ROWS_COMPARED))]
    rows = np.flatnonzero(np.isin(np.arange(len(sizes)), chosen)[ranks[a] + 1])
    if len(rows) > 10 * _ROWS_COMPARED:
        rows = rng.choice(rows, 10 * _ROWS_COMPARED, replace=False)
    block = ranks[:, rows].astype(np.int64) + 1
    block = block[:, np.lexsort(block)]  # The order of the rows then plays no part.
    own = np.unique(block[a], return_inverse=True)[1]
    bands = own * min(_BANDS, len(chosen) // 5) // len(chosen)
    shuffled = block[:, np.lexsort((rng.random(len(own)), bands))]
    width = int(block.max()) + 1
    pairs = np.sort(own * width + block)
    seen, chance = (
        np.count_nonzero(np.diff(p), axis=1) + 1
        for p in (pairs, np.sort(np.sort(own) * width + shuffled))
    )
    counts = np.bincount(own)
    medians = pairs[:, counts.cumsum() - 1 - counts // 2] % width
    jumps = np.median(np.abs(np.diff(medians)), axis=1)
    rough = jumps > 0.3 * np.abs(medians - np.median(medians, axis=1, keepdims=True)).mean(axis=1)
    return np.where(rough & (np.arange(len(ranks)) != a), seen / chance, 1.0)


def _hashes(data: Dataset, places: np.ndarray) -> np.ndarray:
    """Hash each row. The hashes of two sets of columns add up to that of both."""
    found, numeric = np.zeros(data.n_rows, np.uint64), data.numeric[places]
    for block, own in ((data.codes, ~numeric), (data.numbers.view(np.int64), numeric)):
        if len(chosen := places[own]):
            _add_hashes(block, data.slot[chosen], chosen, found)
    return found


@kernel
def _add_hashes(block: np.ndarray, slots: np.ndarray, salts: np.ndarray, found: np.ndarray) -> None:
    for i in range(len(slots)):
        column, salt = block[slots[i]], np.uint64(salts[i] + 1) * np.uint64(0x9E3779B97F4A7C15)
        for row in range(len(found)):
            x = np.uint64(column[row]) + salt
            x = (x ^ x >> np.uint64(32)) * np.uint64(0xBF58476D1CE4E5B9)
            found[row] += x ^ x >> np.uint64(29)
