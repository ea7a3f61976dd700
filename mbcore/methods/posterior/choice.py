"""Turns probabilities into a selection."""

from collections.abc import Callable

import numpy as np

_DOUBTFUL = (0.02, 0.98)
_LEAST = 0.45
"""The least share of the graphs. F1 alone would guess at unlikely members of any blanket."""


def alternatives(inside: np.ndarray, alike: Callable[[int, int], bool]) -> dict[int, list[int]]:
    """Group the members that are alike and take turns in the blanket, under the likeliest.

    `inside` is members × graphs, likeliest member first.
    """
    shares = inside.mean(axis=1)
    doubtful = np.flatnonzero((shares > _DOUBTFUL[0]) & (shares < _DOUBTFUL[1]))
    rows = inside[doubtful].astype(np.float32)
    seldom = rows @ rows.T / inside.shape[1] < 0.7 * np.outer(shares[doubtful], shares[doubtful])
    groups: dict[int, list[int]] = {}
    placed = set()
    for first, other in doubtful[np.argwhere(np.triu(seldom, 1))].tolist():
        if first not in placed and other not in placed and alike(first, other):
            groups.setdefault(first, []).append(other)
            placed.add(other)
    return groups


def best_set(inside: np.ndarray, groups: dict[int, list[int]]) -> list[int]:
    """Return the members with the best mean F1 against the sampled blankets, one of each group."""
    inside = inside.copy()
    for first, others in groups.items():
        inside[first] |= inside[others].any(axis=0)
        inside[others] = False
    shares, sizes = inside.mean(axis=1), inside.sum(axis=0)
    order = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares > _LEAST)]
    hits = inside[order].cumsum(axis=0)
    expected = (2 * hits / (np.arange(1, len(order) + 1)[:, None] + sizes)).mean(axis=1)
    return order[: np.argmax(np.append(np.mean(sizes == 0), expected))].tolist()
