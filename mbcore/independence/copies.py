"""Finds the distinct coded columns: not constant, and no copy of an earlier one."""

from typing import Any, NamedTuple

import numpy as np

from mbcore.kernels import kernel, part

CONSTANT = -1


class Distinct(NamedTuple):
    codes: np.ndarray
    """The distinct columns, with their codes closed up to run from 0."""
    levels: np.ndarray
    missing: np.ndarray
    """Each one's number of gaps."""
    variable: np.ndarray
    """For each column asked about, its row in `codes`, or `CONSTANT`."""

    @property
    def complete(self) -> np.ndarray:
        return self.missing == 0


def distinct_columns(codes: np.ndarray, slots: np.ndarray, merge: bool = True) -> Distinct:
    """Go through `codes[slots]`. Copies may name their levels differently.

    With `merge` off, constants and copies are kept too.
    """
    p, n = len(slots), codes.shape[1]
    found = Distinct(np.empty((p, n), np.int16), np.empty(p, np.uint32), *np.empty((2, p), np.intp))
    salt = np.arange(1, n + 1, dtype=np.uint32) * np.uint32(0x9E3779B1)
    salt *= salt >> np.uint32(13)
    buckets = np.full((2 << p.bit_length(), 2), -1, np.int64)
    source = codes.view()
    source.flags.writeable = False
    k = _distinct(source, slots, merge, found, salt, buckets, np.empty(1 << 15, np.int16))
    return Distinct(found.codes[:k], found.levels[:k], found.missing[:k], found.variable)


@kernel
def _distinct(
    codes: np.ndarray,
    slots: np.ndarray,
    merge: bool,
    found: Distinct,
    salt: np.ndarray,
    buckets: np.ndarray,
    rename: np.ndarray,
) -> int:
    k = 0
    for i in range(len(slots)):
        column = found.codes[k]
        levels, found.missing[k] = _close_up(codes[slots[i]], column, rename)
        found.levels[k], found.variable[i] = max(levels, 1), k
        if merge and levels < 2:
            found.variable[i] = CONSTANT
        elif merge:
            found.variable[i] = _first_copy(found, k, _changes(column, salt), buckets, rename)
        k += found.variable[i] == k
    return k


@part
def _first_copy(found: Distinct, k: int, key: int, buckets: np.ndarray, rename: np.ndarray) -> int:
    """Look column `k` up in an open-addressed hash table, adding it if it is new."""
    levels, at = found.levels[k], (key ^ key >> 16) & (len(buckets) - 1)
    while buckets[at, 1] >= 0:
        original = buckets[at, 1]
        alike = buckets[at, 0] == key and found.levels[original] == levels
        if alike and _determines(found.codes[k], found.codes[original], levels, rename):
            return original
        at = (at + 1) & (len(buckets) - 1)
    buckets[at, 0], buckets[at, 1] = key, k
    return k


@part
def _close_up(source: np.ndarray, out: np.ndarray, rename: np.ndarray) -> tuple[Any, Any]:
    """Copy a column without its unused codes. Return its number of levels, and of gaps."""
    gaps, high = np.int32(0), np.int16(-1)
    for row in range(len(source)):
        out[row] = source[row]
        gaps, high = np.int32(gaps + np.int32(source[row] < 0)), max(high, source[row])
    if high <= 0:
        return high + 1, gaps
    for code in range(high + 1):
        rename[code] = 0
    levels = 0
    for code in source:
        if code >= 0 and not rename[code]:
            rename[code] = 1
            levels += 1
            if levels > high:
                return levels, gaps
    for code in range(high):
        rename[code + 1] += rename[code]
    for row in range(len(source)):
        if source[row] >= 0:
            out[row] = rename[source[row]] - 1
    return levels, gaps


@part
def _changes(column: np.ndarray, salt: np.ndarray) -> np.int64:
    """Hash the rows at which the value changes, which do not depend on the names of levels."""
    total, later = np.uint32(0), column[1:]
    for row in range(len(later)):
        total = np.uint32(total + salt[row] * np.uint32(column[row] != later[row]))
    return np.int64(total)


@part
def _determines(a: np.ndarray, b: np.ndarray, levels: int, rename: np.ndarray) -> bool:
    """Say whether `b` is a function of `a`, and is missing in the same rows."""
    for code in range(levels):
        rename[code] = -1
    for row in range(len(a)):
        if (a[row] < 0) != (b[row] < 0):
            return False
        if a[row] >= 0 and rename[a[row]] != b[row]:
            if rename[a[row]] >= 0:
                return False
            rename[a[row]] = b[row]
    return True
