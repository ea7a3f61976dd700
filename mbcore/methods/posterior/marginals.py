"""What the sampled graphs say about one target: `result.details` of the posterior method."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mbcore.methods.posterior.graphs import ROLES, SPOUSE, Graphs

UNSETTLED = 0.12
"""Chains disagree on a probability if its standard error across them exceeds this."""


class EdgeProbability(NamedTuple):
    """An edge, named in its likelier direction. The last three add up to `probability`."""

    source: str
    target: str
    probability: float
    forward: float
    backward: float
    undirected: float


class Marginals:
    """Probabilities by role and by edge. Inside, variables are numbered as in `graphs`."""

    def __init__(
        self, graphs: Graphs, target: int, names: Sequence[str], hidden: Sequence[int], copies: int
    ) -> None:
        """Leave out the `hidden`. Any of the target's `copies` could be the one with the links."""
        self.graphs, self.target, self.names, self.copies = graphs, target, names, copies
        members, roles = graphs.roles(target)
        shares = np.count_nonzero(roles, axis=1) / (roles.shape[1] * copies)
        order = [i for i in np.argsort(-shares, kind="stable") if members[i] not in hidden]
        self.members, self.shares, self._roles = members[order], shares[order], roles[order]
        self.inside = self._roles > 0
        """Members × graphs, most probable member first."""

    @cached_property
    def roles(self) -> dict[str, dict[str, float]]:
        """For each feature ever in the blanket, its probability split by role."""
        split = np.array([(self._roles == i + 1).mean(axis=1) for i in range(len(ROLES))])
        return {
            self.names[x]: dict(zip(ROLES, row, strict=True))
            for x, row in zip(self.members, (split.T / self.copies).tolist(), strict=True)
        }

    @cached_property
    def errors(self) -> dict[str, float]:
        """The standard error of each probability, from the differences between chains."""
        chains = self.graphs.chains
        by_chain = self.inside.reshape(-1, chains, self.inside.shape[1] // chains).mean(axis=2)
        errors = by_chain.std(axis=1, ddof=1) / (np.sqrt(chains) * self.copies)
        return dict(zip((self.names[x] for x in self.members), errors.tolist(), strict=True))

    @property
    def unsettled(self) -> list[str]:
        """The features on which the chains disagree."""
        return [name for name, error in self.errors.items() if error > UNSETTLED]

    def edges(self, least: float = 0.05) -> list[EdgeProbability]:
        """List the edges of the whole graph with at least this probability, likeliest first."""
        either, directed = self.graphs.arcs + self.graphs.arcs.T, self.graphs.directed
        found = []
        for a, b in np.argwhere(np.triu((either >= least) & (either > 0))).tolist():
            if directed[a, b] > directed[b, a]:
                a, b = b, a
            total, forward, backward = either.item(a, b), directed.item(b, a), directed.item(a, b)
            rest = max(0.0, total - forward - backward)
            found.append(
                EdgeProbability(self.names[a], self.names[b], total, forward, backward, rest)
            )
        return sorted(found, key=lambda edge: -edge.probability)

    def is_spouse(self, i: int) -> bool:
        """Say whether the i-th member is a spouse more often than a neighbour."""
        return bool(2 * np.sum(self._roles[i] == SPOUSE) > np.count_nonzero(self._roles[i]))

    def shared_children(self, i: int) -> list[int]:
        """List the children through which the i-th member is most often a spouse."""
        shares = self.graphs.together(self.target, self.members[i])
        return [child for child, share in shares.items() if 2 * share >= max(shares.values())]
