"""Large networks made of linked copies of a small one."""

import numpy as np

from mbcore.networks.network import Network, Variable

LINK_STRENGTH = 0.4
"""The chance that a linked variable follows its new parent, whatever its own parents say."""


def tile(network: Network, copies: int, links: int) -> dict[str, Variable]:
    """Return copies of a network, named X_1, X_2, …, with edges from each copy to the next.

    A link starts at a variable that varies and ends at one with at most one parent, so that it
    carries dependence that a sample can show.
    """
    variables = {
        f"{name}_{copy}": v._replace(parents=tuple(f"{p}_{copy}" for p in v.parents))
        for copy in range(1, copies + 1)
        for name, v in network.variables.items()
    }
    sample = network.sample(2000)
    counts = {
        name: np.bincount(codes, minlength=len(states))
        for name, codes, states in zip(sample.names, sample.codes, sample.levels, strict=True)
    }
    commonest = {name: np.argsort(-seen, kind="stable") for name, seen in counts.items()}
    starts = [name for name, seen in counts.items() if np.sort(seen)[-2] > 0.2 * sample.n_rows]
    ends = [name for name, v in network.variables.items() if len(v.parents) <= 1]

    rng = np.random.default_rng(0)
    for copy, share in enumerate(np.array_split(np.arange(links), copies - 1), start=1):
        chosen = (rng.choice(pool, len(share), replace=False).tolist() for pool in (starts, ends))
        for start, end in zip(*chosen, strict=True):
            child = f"{end}_{copy + 1}"
            variables[child] = _linked(
                variables[child], f"{start}_{copy}", commonest[start], commonest[end]
            )
    return variables


def _linked(child: Variable, parent: str, theirs: np.ndarray, ours: np.ndarray) -> Variable:
    """Add a parent whose k-th commonest state pulls the child towards its own k-th commonest."""
    pull = np.zeros((len(theirs), len(ours)))
    pull[theirs, np.resize(ours, len(theirs))] = 1
    table = (1 - LINK_STRENGTH) * child.table[..., None, :] + LINK_STRENGTH * pull
    return Variable(child.states, (*child.parents, parent), table)
