"""Random networks of numbers and categories, for measuring the tests of independence."""

import networkx as nx
import numpy as np
import pandas as pd

from mbcore.data.dataset import Dataset
from mbcore.reading.columns import from_frame

KINDS = (
    "linear",
    "skewed",
    "log-normal",
    "outliers",
    "non-linear",
    "mixed",
    "mixed non-linear",
    "many levels",
)
_CURVES = (np.square, np.abs, lambda v: np.tanh(2 * v), lambda v: np.sin(2 * v), lambda v: v)


def simulate(kind: str, rows: int, seed: int, size: int = 20, degree: float = 3) -> Dataset:
    """Sample a random graph in which each node has `degree` neighbours on average.

    A node is a weighted sum of its parents' standardised effects, plus noise. A category takes
    the level with the largest such sum, and gives each of its levels an effect of its own.
    """
    rng = np.random.default_rng([seed, KINDS.index(kind)])
    names = [f"X{i + 1}" for i in rng.permutation(size)]
    links = np.triu(rng.random((size, size)) < degree / (size - 1), 1)
    levels = _levels(kind, size, rng)

    def effect(parent: int) -> np.ndarray:
        v = values[parent]
        if levels[parent]:
            v = rng.standard_normal(levels[parent])[v]
        elif "non-linear" in kind:
            v = _CURVES[rng.integers(len(_CURVES))](_standard(v))
        return rng.choice([-1, 1]) * rng.uniform(0.4, 1.0) * _standard(v)

    values: list[np.ndarray] = []
    for node in range(size):
        parents = np.flatnonzero(links[:, node])
        signal = np.zeros((max(1, levels[node]), rows))
        for level in signal:
            level += sum(map(effect, parents))
        if levels[node]:
            popularity = rng.normal(0, 0.7 if levels[node] > 4 else 0.3, (levels[node], 1))
            values.append((signal + popularity + rng.gumbel(size=signal.shape)).argmax(axis=0))
        else:
            noise = rng.lognormal(size=rows) if kind == "skewed" else rng.standard_normal(rows)
            values.append(signal[0] + _standard(noise))

    columns = {name: _recorded(kind, v, rng) for name, v in zip(names, values, strict=True)}
    types = {name: "category" if r else "numeric" for name, r in zip(names, levels, strict=True)}
    graph = nx.relabel_nodes(nx.DiGraph(links), dict(enumerate(names)))
    return from_frame(pd.DataFrame(columns), types=types).with_truth(graph)


def _levels(kind: str, size: int, rng: np.random.Generator) -> np.ndarray:
    """Return each node's number of levels, or 0 for a number."""
    if kind == "many levels":
        return np.where(
            rng.random(size) < 0.2, rng.integers(15, 51, size), rng.integers(2, 5, size)
        )
    return rng.integers(2, 5, size) * (rng.random(size) < 0.5) * ("mixed" in kind)


def _recorded(kind: str, values: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Distort a column after its children have been drawn."""
    if kind == "log-normal":
        return np.exp(_standard(values))
    if kind == "outliers":
        return np.where(rng.random(len(values)) < 0.005, 100 * values, values)
    return values


def _standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() or 1)
