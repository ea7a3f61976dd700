"""Draws graphs by Gibbs sampling over orders (after Friedman and Koller, 2003).

Each variable has a position in [0, 1], and may take its parents from the candidates before it.
"""

import math
from typing import NamedTuple

import numpy as np

from mbcore.kernels import kernel
from mbcore.methods.posterior.families import Families
from mbcore.methods.posterior.graphs import Graphs
from mbcore.threads import together

HOTTEST = 50.0
THINNING = 2
_MOVES_PER_CALL = 60_000


class Links(NamedTuple):
    """For each variable, those that are its candidates or have it as one."""

    start: np.ndarray
    other: np.ndarray
    mine: np.ndarray
    """The other's bit among the variable's candidates, or 0."""
    theirs: np.ndarray
    """The variable's bit among the other's candidates, or 0."""


class Chain(NamedTuple):
    position: np.ndarray
    allowed: np.ndarray
    """For each variable, the mask of its candidates that come before it."""
    ranked: np.ndarray
    """Each variable's links, as last sorted by position."""
    weight: np.ndarray
    bound: np.ndarray


def sample_graphs(families: Families, chains: int, sweeps: int, seed: list[int]) -> Graphs:
    """Run independent chains. Each cools for half of its sweeps, then draws graphs."""
    p = len(families.candidates)
    links = _links(families.candidates)
    draws = max(1, sweeps // 2 // THINNING)
    schedule = np.append(np.geomspace(1 / HOTTEST, 1, draws), np.ones(draws))
    positions = np.empty((chains, len(schedule), p))
    masks = np.zeros(positions.shape, np.int32)
    streams = [np.random.default_rng([*seed, c]) for c in range(chains)]
    states = [_start(families.candidates, links, stream) for stream in streams]

    def advance(task: tuple[int, slice]) -> None:
        c, at = task
        chance = streams[c].random((len(schedule[at]), THINNING + 1, p))
        _advance(families, links, states[c], schedule[at], chance, positions[c, at], masks[c, at])

    step = max(1, _MOVES_PER_CALL // (p * THINNING))
    for first in range(0, len(schedule), step):
        together(advance, [(c, slice(first, first + step)) for c in range(chains)])
    drawn, at = (a[:, -draws:].reshape(-1, p) for a in (masks, positions))
    return Graphs(families.candidates, drawn, at, chains)


def _links(candidates: np.ndarray) -> Links:
    p, width = candidates.shape
    bit = np.zeros((p, p), np.int64)
    bit[np.arange(p)[:, None], candidates] = 1 << np.arange(width)
    v, other = np.nonzero(bit | bit.T)
    start = np.searchsorted(v, np.arange(p + 1))
    return Links(start, other.copy(), bit[v, other], bit[other, v])


def _start(candidates: np.ndarray, links: Links, stream: np.random.Generator) -> Chain:
    p, width = candidates.shape
    position = np.asarray(stream.random(p))
    allowed = (position[candidates] < position[:, None]) @ (1 << np.arange(width))
    return Chain(position, allowed, np.arange(len(links.other)), np.empty(p + 1), np.zeros(p + 2))


@kernel
def _advance(
    families: Families,
    links: Links,
    chain: Chain,
    coolness: np.ndarray,
    chance: np.ndarray,
    positions: np.ndarray,
    masks: np.ndarray,
) -> None:
    """For each entry of `coolness`, sweep a few times and then, if it is 1, draw a graph."""
    position, allowed, ranked, weight, bound = chain
    sums = families.sums
    for step in range(len(coolness)):
        for sweep in range(THINNING):
            for v in range(len(position)):
                low, n = links.start[v], links.start[v + 1] - links.start[v]
                for i in range(n):  # An insertion sort, since few have moved.
                    link, j = ranked[low + i], i
                    at = position[links.other[link]]
                    while j and bound[j] > at:
                        ranked[low + j], bound[j + 1] = ranked[low + j - 1], bound[j]
                        j -= 1
                    ranked[low + j], bound[j + 1] = link, at
                bound[n + 1] = 1.0

                # The order's score changes only where v passes one of its links.
                mask, others = 0, 0.0
                weight[0] = top = sums[v, 0]
                for i in range(n):
                    link = ranked[low + i]
                    u, bit = links.other[link], links.theirs[link]
                    mask |= links.mine[link]
                    others += sums[u, allowed[u] & ~bit] - sums[u, allowed[u] | bit]
                    weight[i + 1] = score = sums[v, mask] + others
                    top = score if score > top else top
                total = 0.0
                for i in range(n + 1):
                    gap = (weight[i] - top) * coolness[step]
                    weight[i] = math.exp(gap) if gap > -25 else 0.0
                    total += weight[i] * (bound[i + 1] - bound[i])

                left, chosen = chance[step, sweep, v] * total, 0
                while chosen < n and left >= weight[chosen] * (bound[chosen + 1] - bound[chosen]):
                    left -= weight[chosen] * (bound[chosen + 1] - bound[chosen])
                    chosen += 1
                at = bound[chosen] + left / weight[chosen]
                position[v] = at if at < bound[chosen + 1] else bound[chosen + 1]
                allowed[v] = 0
                for i in range(n):
                    link = ranked[low + i]
                    u, bit = links.other[link], links.theirs[link]
                    allowed[v] |= links.mine[link] if i < chosen else 0
                    allowed[u] = allowed[u] & ~bit if i < chosen else allowed[u] | bit

        for v in range(len(position) if coolness[step] == 1 else 0):
            positions[step, v], left = position[v], chance[step, THINNING, v]
            for i in range(families.start[v], families.start[v + 1]):
                if not families.masks[i] & ~allowed[v]:
                    share = math.exp(families.weights[i] - sums[v, allowed[v]])
                    masks[step, v] = families.masks[i]
                    left -= share
                    if left < 1e-5:
                        break
