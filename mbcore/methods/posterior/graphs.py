"""A sample of graphs, and what they say about edges and about each target's blanket."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mbcore.kernels import kernel

ROLES = ("parent", "child", "neighbour", "spouse")
"""A neighbour is a parent or a child: the graph's equivalence class leaves its direction open."""
PARENT, CHILD, NEIGHBOUR, SPOUSE = range(1, 5)


@dataclass(frozen=True, eq=False)
class Graphs:
    candidates: np.ndarray
    masks: np.ndarray
    """Graphs × variables: which of the variable's candidates are its parents."""
    positions: np.ndarray
    """Graphs × variables: parents have smaller positions than their children."""
    chains: int
    """The graphs come in this many equal blocks."""
    irreversible: np.ndarray | int = 0
    """For each variable, the mask of the candidates that it is known not to cause."""

    @cached_property
    def compelled(self) -> np.ndarray:
        """Like `masks`, for the edges that knowledge, or every equivalent graph, directs alike."""
        out = np.zeros_like(self.masks)
        bit = np.zeros(len(self.candidates), np.int64)
        _compel(self.candidates, self.masks, self.positions, self.positions.argsort(), bit, out)
        return out | self.masks & self.irreversible

    @cached_property
    def arcs(self) -> np.ndarray:
        """Child × parent: the share of the graphs with that arc, as they were drawn."""
        return self._shares(self.masks)

    @cached_property
    def directed(self) -> np.ndarray:
        """Child × parent: the share of the graphs in which that arc is compelled."""
        return self._shares(self.compelled)

    def _shares(self, masks: np.ndarray) -> np.ndarray:
        p = len(self.candidates)
        shares = np.zeros((p, p))
        for i, parents in enumerate(self.candidates.T):
            shares[np.arange(p), parents] = (masks >> i & 1).sum(axis=0) / len(masks)
        return shares

    def parents(self, g: int) -> list[list[int]]:
        """List each variable's parents in one graph."""
        chosen = self._unpacked(self.masks[g])
        return [row[has].tolist() for row, has in zip(self.candidates, chosen, strict=True)]

    def families(self) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Yield by size the families of each chain's last graph: children, parents and shares."""
        p, width = self.candidates.shape
        last = self.masks.reshape(self.chains, -1, p)[:, -1]
        keys, counts = np.unique(np.arange(p) << width | last, return_counts=True)
        children, chosen = keys >> width, self._unpacked(keys)
        sizes = chosen.sum(axis=1)
        for size in np.unique(sizes[sizes > 0]):
            at = sizes == size
            parents = self.candidates[children[at]][chosen[at]].reshape(-1, size)
            yield children[at], parents, counts[at] / self.chains

    def _unpacked(self, masks: np.ndarray) -> np.ndarray:
        return masks[:, None] >> np.arange(self.candidates.shape[1]) & 1 > 0

    def roles(self, target: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the variables ever in the target's blanket, and their role (or 0) by graph."""
        out = np.zeros(self.masks.shape[::-1], np.uint8)
        _mark(self.candidates, self.masks, self.compelled, target, out)
        out[target] = 0
        members = np.flatnonzero(out.any(axis=1))
        return members, out[members]

    def together(self, a: int, b: int) -> dict[int, float]:
        """Give the share of the graphs in which each variable is a child of both `a` and `b`."""
        both = (self.arcs[:, a] > 0) & (self.arcs[:, b] > 0)
        shares = {}
        for child in np.flatnonzero(both).tolist():
            pair = sum(1 << i for i, x in enumerate(self.candidates[child].tolist()) if x in (a, b))
            shares[child] = float(np.mean(self.masks[:, child] & pair == pair))
        return shares


@kernel
def _compel(
    candidates: np.ndarray,
    masks: np.ndarray,
    positions: np.ndarray,
    orders: np.ndarray,
    bit: np.ndarray,
    out: np.ndarray,
) -> None:
    """Label the compelled edges, by the algorithm of Chickering (1995)."""
    width = candidates.shape[1]
    for g in range(len(masks)):
        for y in orders[g]:
            if not masks[g, y]:
                continue
            x = -1  # The latest parent.
            for i in range(width):
                if masks[g, y] >> i & 1:
                    z = candidates[y, i]
                    bit[z] = 1 << i
                    x = z if x < 0 or positions[g, z] > positions[g, x] else x
            shared, inherited, forced = bit[x], 0, False
            for i in range(width):
                if masks[g, x] >> i & 1:
                    w = candidates[x, i]
                    shared |= bit[w]
                    if out[g, x] >> i & 1:
                        inherited |= bit[w]
                        forced |= bit[w] == 0
            out[g, y] = masks[g, y] if forced or shared != masks[g, y] else inherited
            for i in range(width):
                bit[candidates[y, i]] = 0


@kernel
def _mark(
    candidates: np.ndarray, masks: np.ndarray, compelled: np.ndarray, target: int, out: np.ndarray
) -> None:
    width = candidates.shape[1]
    for v in range(len(candidates)):
        for i in range(width):
            x = candidates[v, i]
            if v != target and x != target:
                continue
            other, role = (x, PARENT) if v == target else (v, CHILD)
            for g in range(len(masks)):
                if masks[g, v] >> i & 1:
                    out[other, g] = role if compelled[g, v] >> i & 1 else NEIGHBOUR
                    for j in range(width if role == CHILD else 0):
                        if masks[g, v] >> j & 1 and not out[candidates[v, j], g]:
                            out[candidates[v, j], g] = SPOUSE
