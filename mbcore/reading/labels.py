"""A category's cells as codes and levels."""

from __future__ import annotations

import unicodedata
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from mbcore.data.dataset import MISSING, natural_key


class Labels(NamedTuple):
    codes: np.ndarray
    levels: Sequence[Any]


def counts(codes: np.ndarray, n_levels: int) -> np.ndarray:
    return np.bincount(codes[codes != MISSING], minlength=n_levels)


def recoded(codes: np.ndarray, new: Sequence[int] | np.ndarray) -> np.ndarray:
    return np.append(new, MISSING).astype(np.int32)[codes]


def merged(codes: np.ndarray, values: Sequence[Hashable]) -> Labels:
    """Give equal values one code, and None the missing code."""
    place: dict[Hashable, int] = {}
    new = [MISSING if value is None else place.setdefault(value, len(place)) for value in values]
    return Labels(codes if len(place) == len(values) else recoded(codes, new), tuple(place))


def in_order(labels: Labels) -> Labels:
    """Sort the levels: numbers by size, and anything else as names are."""
    codes, levels = labels
    numbers = all(isinstance(level, int | float) for level in levels)
    keys = levels if numbers else [natural_key(str(level)) for level in levels]
    order = sorted(range(len(levels)), key=keys.__getitem__)
    return Labels(recoded(codes, np.argsort(order)), tuple(levels[i] for i in order))


def without_case(labels: Labels) -> Labels | None:
    """Give levels that differ only in letter case their commonest spelling, if any do."""
    codes, texts = labels
    folded = [unicodedata.normalize("NFKC", x).casefold().removesuffix(".") for x in texts]
    # If all would become one, as with the genotypes AA, Aa and aa, the case is the content.
    if len(set(folded)) in (1, len(texts)):
        return None
    ranked = sorted(zip(counts(codes, len(texts)).tolist(), texts, folded, strict=True))
    commonest = {key: text for _, text, key in ranked}
    return merged(codes, [commonest[key] for key in folded])
