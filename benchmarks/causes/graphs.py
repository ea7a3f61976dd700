"""Random networks with hidden variables, and marks judged against them."""

from collections import Counter
from collections.abc import Mapping

import networkx as nx
import numpy as np

from mbcore.networks.linear import Equation
from mbcore.networks.network import Network, Variable

SMALL = range(12, 25)

Ends = tuple[str, str]
"""The marks of an edge, at the other variable and at the target."""


def random_network(kind: str, seed: int, sizes: range = SMALL) -> tuple[Network, list[str]]:
    """Return shuffled variables of 2.5 to 3.5 neighbours, and a sixth of them to hide.

    Weights are ±0.3 to ±1. Categories have 2 or 3 states, and tables from a Dirichlet prior.
    """
    rng = np.random.default_rng([seed, kind == "linear"])
    size = int(rng.integers(sizes.start, sizes.stop))
    names = [f"X{i + 1}" for i in rng.permutation(size)]
    links = np.triu(rng.random((size, size)) < rng.uniform(2.5, 3.5) / (size - 1), 1)
    levels, prior = rng.integers(2, 4, size), rng.choice([0.5, 1.0])
    variables: dict[str, Variable | Equation] = {}
    for i, name in enumerate(names):
        above = np.flatnonzero(links[:, i])
        parents = tuple(names[j] for j in above)
        if kind == "linear":
            weights = rng.choice([-1, 1], len(above)) * rng.uniform(0.3, 1, len(above))
            variables[name] = Equation(parents, tuple(weights))
        else:
            table = rng.dirichlet(np.full(levels[i], prior), tuple(levels[above]))
            variables[name] = Variable(tuple("abc"[: levels[i]]), parents, table)
    common_causes = [names[i] for i in rng.permutation(size) if links[i].sum() > 1]
    return Network("random", "Random", variables), common_causes[: size // 6]


def judged(graph: nx.DiGraph, target: str, marks: Mapping[str, Ends]) -> Counter[str]:
    """Count right and wrong marks. A tail claims an ancestor, and an arrowhead denies one."""
    above, below = nx.ancestors(graph, target), nx.descendants(graph, target)
    return Counter(
        "right" if (mark == "tail") == is_ancestor else "wrong"
        for name, ends in marks.items()
        for mark, is_ancestor in zip(ends, (name in above, name in below), strict=True)
        if mark != "circle"
    )
