"""A Bayesian network: sampling from it, and intervening on it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from mbcore.data.dataset import Dataset, natural_key, natural_order
from mbcore.errors import InputError, unknown
from mbcore.networks.linear import Equation, on_its_own
from mbcore.networks.truth import hiding, true_blanket
from mbcore.progress import tick

MAX_SAMPLE_CELLS = 500_000_000
LARGEST_VALUE = 1e12

_SAME_STATE = ({"yes", "y", "true", "t", "1"}, {"no", "n", "false", "f", "0"})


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

    Attributes:
        name, title: A short name for links and commands, and a title for people.
        variables: Each variable's states, parents and probability table or, in a numeric network,
            its parents, their weights and its noise.
        description, credit: What the network is about, and who made it.
        target: The variable that the network is about, if there is one.

    Example:
        >>> import mbcore
        >>> asia = mbcore.load_network("asia")
        >>> asia
        <Network Asia: 8 variables, 8 edges>
        >>> asia.variables["lung"].parents
        ('smoke',)
    """

    name: str
    title: str
    variables: Mapping[str, Any]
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
    def numeric(self) -> bool:
        """Whether the variables are numbers with linear equations, rather than categories."""
        return isinstance(next(iter(self.variables.values())), Equation)

    @property
    def default_target(self) -> str:
        """The variable that the network is about, or else the one with the largest blanket."""
        return self.target or max(self.variables, key=lambda name: len(self.blanket(name)))

    def blanket(self, name: str, hidden: Iterable[str] = ()) -> list[str]:
        """Return the true Markov blanket of a variable.

        Args:
            name: A variable of the network.
            hidden: Variables that cannot be seen. The blanket is then that among the others.

        Returns:
            Its parents, its children and their other parents, in natural order.

        Example:
            >>> import mbcore
            >>> mbcore.load_network("asia").blanket("lung")
            ['either', 'smoke', 'tub']
            >>> mbcore.load_network("asia").blanket("lung", hidden=["smoke"])
            ['bronc', 'either', 'tub']
        """
        truth = hiding(self.graph, self._known(hidden))
        return sorted(true_blanket(truth, *self._known([name])), key=natural_key)

    def intervene(self, changes: Mapping[str, Any]) -> Network:
        """Return a network in which some variables no longer listen to their parents.

        Args:
            changes: The value at which each variable is held. True and "T" also mean "yes". None
                makes it random: all states are equally likely, and a number keeps its mean and
                spread.

        Returns:
            A `Network`. With the same seed, what the changes do not reach is drawn as before.

        Example:
            >>> import mbcore
            >>> lucas = mbcore.load_network("lucas")
            >>> forced = lucas.intervene({"Coughing": "yes", "Smoking": None})
            >>> forced.variables["Coughing"].table.tolist(), forced.variables["Smoking"].parents
            ([0.0, 1.0], ())
        """
        if not isinstance(changes, Mapping):
            raise InputError("Give each variable with its value, as in {'Smoking': 'yes'}.")
        held = self._equation if self.numeric else self._table
        changed = {name: held(name, changes[name]) for name in self._known(changes)}
        return replace(self, variables={**self.variables, **changed})

    def _equation(self, name: str, value: Any) -> Equation:
        if value is None:
            return on_its_own(self.variables, name)
        with suppress(TypeError, ValueError):
            if abs(float(value)) < LARGEST_VALUE:
                return Equation((), (), 0.0, float(value))
        raise InputError(f"{name!r} is a number, so set it to one below 10¹², not to {value!r}.")

    def _table(self, name: str, value: Any) -> Variable:
        states, word = self.variables[name].states, str(value).casefold()
        if value is None:
            return Variable(states, (), np.full(len(states), 1 / len(states)))
        alike = next((words for words in _SAME_STATE if word in words), {word})
        matches = [i for i, state in enumerate(states) if state == str(value)]
        matches += [i for i, state in enumerate(states) if state.casefold() in alike]
        if not matches:
            raise unknown(f"state of {name} called", value, states)
        return Variable(states, (), np.eye(len(states))[matches[0]])

    def _known(self, names: Iterable[str] | None) -> list[str]:
        names = [names] if isinstance(names, str) else [] if names is None else list(names)
        for name in names:
            if name not in self.variables:
                raise unknown("variable", name, self.variables)
        return names

    def sample(self, n: int, seed: int = 0, hidden: Iterable[str] = ()) -> Dataset:
        """Draw independent rows from the network.

        Args:
            n: The number of rows.
            seed: With the same seed, a larger sample begins with the smaller one.
            hidden: Variables that act as usual, but get no column. The other columns do not change.

        Returns:
            A column for each visible variable. Its `truth` is the network's graph, and results are
            judged against the blanket among the visible variables.

        Example:
            >>> import mbcore
            >>> mbcore.load_network("asia").sample(1000, seed=1)
            <Dataset: 1,000 rows × 8 columns>
        """
        names, hidden = tuple(self.variables), self._known(hidden)
        most = MAX_SAMPLE_CELLS // (len(names) * (4 if self.numeric else 1))
        if not isinstance(n, Integral) or not 1 <= n <= most:
            raise InputError(f"Cannot draw {n!r} rows. Give a whole number from 1 to {most:,}.")
        if not isinstance(seed, Integral) or seed < 0:
            raise InputError(f"The seed is {seed!r}. Give a whole number, 0 or more.")
        if {*hidden} == {*names}:
            raise InputError("Every variable is hidden. Leave some visible.")
        data = Dataset(
            names=names,
            order=natural_order(names),
            numeric=np.full(len(names), self.numeric),
            slot=np.arange(len(names)),
            codes=np.empty((0, n), np.int16) if self.numeric else self._draw(n, seed),
            levels=[] if self.numeric else [v.states for v in self.variables.values()],
            numbers=self._draw(n, seed) if self.numeric else np.empty((0, n)),
            truth=hiding(self.graph, hidden),
            sampled=True,
        )
        return data.without(hidden) if hidden else data

    def _draw(self, n: int, seed: int) -> np.ndarray:
        """Return variables × rows. Each variable has random numbers of its own, by its place."""
        place = {name: i for i, name in enumerate(self.variables)}
        values = np.zeros((len(place), n), float if self.numeric else np.int16)
        for name in nx.topological_sort(self.graph):
            tick()
            variable, rng = self.variables[name], np.random.default_rng([seed, place[name]])
            parents = [values[place[parent]] for parent in variable.parents]
            if self.numeric:
                values[place[name]] = variable.value(parents, rng.standard_normal(n))
                continue
            row, draw = np.ravel_multi_index(parents, variable.table.shape[:-1]), rng.random(n)
            for bound in variable.table.reshape(-1, len(variable.states)).cumsum(axis=1).T[:-1]:
                values[place[name]] += draw >= bound[row]
        return values
