"""What the sampled graphs say about one target: `result.details` of the posterior method."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mbcore.methods.posterior import calibrated
from mbcore.methods.posterior.choice import alternatives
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
        self,
        graphs: Graphs,
        target: int,
        names: Sequence[str],
        hidden: Sequence[int],
        alike: Callable[[int, int], bool],
        line: tuple[float, float] | None,
    ) -> None:
        """Leave out the `hidden`. Shares are calibrated by `line`, if there is one."""
        self.graphs, self.target, self.names, self._line = graphs, target, names, line
        members, roles = graphs.roles(target)
        drawn = np.count_nonzero(roles, axis=1) / roles.shape[1]
        order = [i for i in np.argsort(-drawn, kind="stable") if members[i] not in hidden]
        self.members, self._roles = members, roles = members[order], roles[order]
        self.inside = roles > 0
        """Members × graphs, the most often drawn first."""
        self.groups = alternatives(self.inside, lambda i, j: alike(members[i], members[j]))
        # Columns that take turns are calibrated as one, so a sure link is still shared out whole.
        together = drawn[order]
        for first, others in self.groups.items():
            together[[first, *others]] = self.inside[[first, *others]].any(axis=0).mean()
        self._factors = self._factor(together)
        self.shares = drawn[order] * self._factors

    def _factor(self, shares: np.ndarray) -> np.ndarray:
        return calibrated.factor(shares, *self._line) if self._line else np.ones_like(shares)

    @cached_property
    def roles(self) -> dict[str, dict[str, float]]:
        """For each feature ever in the blanket, its probability split by role."""
        split = np.array([(self._roles == i + 1).mean(axis=1) for i in range(len(ROLES))])
        return {
            self.names[x]: dict(zip(ROLES, row, strict=True))
            for x, row in zip(self.members, (split * self._factors).T.tolist(), strict=True)
        }

    @cached_property
    def errors(self) -> dict[str, float]:
        """The standard error of each probability, from the differences between chains."""
        chains = self.graphs.chains
        by_chain = self.inside.reshape(-1, chains, self.inside.shape[1] // chains).mean(axis=2)
        errors = by_chain.std(axis=1, ddof=1) * self._factors / np.sqrt(chains)
        return dict(zip((self.names[x] for x in self.members), errors.tolist(), strict=True))

    @property
    def unsettled(self) -> list[str]:
        """The features on which the chains disagree."""
        return [name for name, error in self.errors.items() if error > UNSETTLED]

    def edges(self, least: float = 0.05) -> list[EdgeProbability]:
        """List the edges of the whole graph with at least this probability, likeliest first."""
        either, directed = self.graphs.arcs + self.graphs.arcs.T, self.graphs.directed
        found = []
        pairs = np.argwhere(np.triu(either > 0))
        factors = self._factor(either[*pairs.T])
        for (a, b), factor in zip(pairs.tolist(), factors.tolist(), strict=True):
            if directed[a, b] > directed[b, a]:
                a, b = b, a
            total, forward, backward = either.item(a, b), directed.item(b, a), directed.item(a, b)
            shares = total, forward, backward, max(0.0, total - forward - backward)
            if factor * total >= least:
                ends = self.names[a], self.names[b]
                found.append(EdgeProbability(*ends, *(factor * share for share in shares)))
        return sorted(found, key=lambda edge: -edge.probability)

    def is_spouse(self, i: int) -> bool:
        """Say whether the i-th member is a spouse more often than a neighbour."""
        return bool(2 * np.sum(self._roles[i] == SPOUSE) > np.count_nonzero(self._roles[i]))

    def shared_children(self, i: int) -> list[int]:
        """List the children through which the i-th member is most often a spouse."""
        shares = self.graphs.together(self.target, self.members[i])
        return [child for child, share in shares.items() if 2 * share >= max(shares.values())]
