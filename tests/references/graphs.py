"""Seeded random DAGs."""

import networkx as nx
import numpy as np


def random_dag(seed, smallest=4, largest=9):
    rng = np.random.default_rng(seed)
    names = [
        str(n) for n in rng.permutation(list("ABCDEFGHIJKL")[: rng.integers(smallest, largest + 1)])
    ]
    density = rng.uniform(0.2, 0.55)
    graph = nx.DiGraph()
    graph.add_nodes_from(sorted(names))
    pairs = ((a, b) for i, a in enumerate(names) for b in names[i + 1 :])
    graph.add_edges_from(pair for pair in pairs if rng.random() < density)
    return graph
