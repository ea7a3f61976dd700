"""Ties go to the earlier name, so a figure of accuracy must not rest on the names it was given."""

from dataclasses import replace

import networkx as nx
import numpy as np

from mbcore.data.dataset import Dataset, natural_order


def shuffled(data: Dataset, seed: int) -> tuple[Dataset, dict[str, str]]:
    """Deal the columns' names out again at random. Return the table, and each column's new name."""
    order = np.random.default_rng(seed).permutation(len(data.names))
    names = tuple(data.names[i] for i in order)
    new = dict(zip(data.names, names, strict=True))
    renamed = replace(
        data,
        names=names,
        order=natural_order(names),
        left_out={new[name]: why for name, why in data.left_out.items()},
        truth=data.truth and nx.relabel_nodes(data.truth, new),
        typed=frozenset(map(new.__getitem__, data.typed)),
        dates=frozenset(map(new.__getitem__, data.dates)),
        written={new[name]: values for name, values in data.written.items()},
    )
    return renamed, new
