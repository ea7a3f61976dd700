"""A discrete Bayesian network, and sampling from it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import NamedTuple

import networkx as nx
import numpy as np

from mbcore.data.dataset import Dataset, natural_key, natural_order
from mbcore.errors import InputError, unknown
from mbcore.networks.truth import true_blanket
from mbcore.progress import tick

MAX_SAMPLE_CELLS = 500_000_000


class Variable(NamedTuple):
    states: tuple[str, ...]
    parents: tuple[str, ...]
    table: np.ndarray
    """P(state | parents): an axis for each parent, in order, and a last one for the states."""


def require_acyclic(graph: nx.DiGraph) -> None:
    """Refuse a graph with a cycle, and name the cycle."""
    if not nx.is_directed_acyclic_graph(graph):
        cycle = [tail for tail, _ in nx.find_cycle(graph)]
        raise InputError(
            f"The edges form a cycle: {' → '.join([*cycle, cycle[0]])}. "
            "Remove or reverse one of them."
        )


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """A Bayesian network: variables, each with its probabilities given its parents.

    Get one from `load_network` or `parse_network`. It never changes.

    Attributes
    ----------
    name, title : str
        A short name for links and commands, and a title for people.
    variables : mapping of str to Variable
        Each variable's states, parents and probability table.
    description, credit : str
        What the network is about, and who made it.
    target : str or None
        The variable that the network is about, if there is one.

    Examples
    --------
    >>> import mbcore
    >>> asia = mbcore.load_network("asia")
    >>> asia
    <Network Asia: 8 variables, 8 edges>
    >>> asia.variables["lung"].parents
    ('smoke',)
    """

    name: str
    title: str
    variables: Mapping[str, Variable]
    description: str = ""
    credit: str = ""
    target: str | None = None

    def __repr__(self) -> str:
        return f"<Network {self.title}: {len(self.graph)} variables, {self.graph.size()} edges>"

    @cached_property
    def graph(self) -> nx.DiGraph:
        """The edges, from parent to child, as a read-only networkx graph."""
        graph = nx.DiGraph()
        graph.add_nodes_from(self.variables)
        graph.add_edges_from((p, name) for name, v in self.variables.items() for p in v.parents)
        return nx.freeze(graph)

    @property
    def default_target(self) -> str:
        """The variable that the network is about, or else the one with the largest blanket."""
        return self.target or max(self.variables, key=lambda name: len(self.blanket(name)))

    def blanket(self, name: str) -> list[str]:
        """Return the true Markov blanket of a variable.

        Parameters
        ----------
        name : str
            A variable of the network.

        Returns
        -------
        list of str
            Its parents, its children and their other parents, in natural order.

        Examples
        --------
        >>> import mbcore
        >>> mbcore.load_network("asia").blanket("lung")
        ['either', 'smoke', 'tub']
        """
        if name not in self.variables:
            raise unknown("variable", name, self.variables)
        return sorted(true_blanket(self.graph, name), key=natural_key)

    def sample(self, n: int, seed: int = 0) -> Dataset:
        """Draw independent rows from the network.

        Parameters
        ----------
        n : int
            The number of rows.
        seed : int, default 0
            With the same seed, a larger sample begins with the smaller one.

        Returns
        -------
        Dataset
            A column for each variable, with the network's graph as its `truth`.

        Examples
        --------
        >>> import mbcore
        >>> mbcore.load_network("asia").sample(1000, seed=1)
        <Dataset: 1,000 rows × 8 columns>
        """
        names = tuple(self.variables)
        most = MAX_SAMPLE_CELLS // len(names)
        if not isinstance(n, Integral) or not 1 <= n <= most:
            raise InputError(f"Cannot draw {n!r} rows. Give a whole number from 1 to {most:,}.")
        if not isinstance(seed, Integral) or seed < 0:
            raise InputError(f"The seed is {seed!r}. Give a whole number, 0 or more.")
        place = {name: i for i, name in enumerate(names)}
        codes = np.zeros((len(names), n), dtype=np.int16)
        for name in nx.topological_sort(self.graph):
            tick()
            states, parents, table = self.variables[name]
            row = np.ravel_multi_index([codes[place[p]] for p in parents], table.shape[:-1])
            draw = np.random.default_rng([seed, place[name]]).random(n)
            for bound in table.reshape(-1, len(states)).cumsum(axis=1).T[:-1]:
                codes[place[name]] += draw >= bound[row]
        return Dataset(
            names=names,
            order=natural_order(names),
            numeric=np.zeros(len(names), dtype=bool),
            slot=np.arange(len(names)),
            codes=codes,
            levels=[variable.states for variable in self.variables.values()],
            numbers=np.empty((0, n)),
            truth=self.graph,
            sampled=True,
        )
