"""Check what a network file declares, whatever its format, and build the network."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from math import prod

import numpy as np

from mbcore.errors import InputError, unknown
from mbcore.networks.network import Network, Variable, require_acyclic

MAX_TABLE_ENTRIES = 5_000_000
ROUNDING = 0.011
"""How far from 1 a row may sum, as 0.33, 0.33, 0.33 does."""

States = Mapping[str, tuple[str, ...]]
Family = tuple[str, Sequence[str], np.ndarray]
"""A variable, its parents, and its table with the variable's own states last. NaN is absent."""


def declared_states(declarations: Iterable[tuple[str, Sequence[str]]]) -> States:
    """Return the states of each variable."""
    found = {}
    for name, states in declarations:
        if name in found:
            raise InputError(f"The variable {name!r} is declared twice. Remove one.")
        if not 0 < len(states) == len(set(states)) <= np.iinfo(np.int16).max:
            raise InputError(f"{name!r} has no states, too many, or one twice. List each once.")
        found[name] = tuple(states)
    if not found:
        raise InputError("The file declares no variable with states. Check that it is whole.")
    return found


def table_shape(name: str, parents: Sequence[str], states: States) -> tuple[int, ...]:
    """Return the shape of a variable's table, if its family is sound."""
    for member in (name, *parents):
        if member not in states:
            raise unknown("variable", member, states)
    if len({name, *parents}) <= len(parents):
        raise InputError(f"The table of {name!r} names a variable twice. Name each once.")
    shape = tuple(len(states[x]) for x in (*parents, name))
    if prod(shape) > MAX_TABLE_ENTRIES or len(shape) > 30:
        raise InputError(
            f"The table of {name!r} is past the limit of {MAX_TABLE_ENTRIES:,} entries. "
            "Give it fewer parents."
        )
    return shape


def assembled(title: str, states: States, families: Iterable[Family]) -> Network:
    """Build the network, rescaling rows that nearly sum to 1."""
    variables: dict[str, Variable] = {}
    for name, parents, table in families:
        if name in variables:
            raise InputError(f"{name!r} has two probability tables. Remove one.")
        shape = table_shape(name, parents, states)
        if table.size != prod(shape) or (table < 0).any():
            raise InputError(f"The table of {name!r} needs {prod(shape):,} numbers from 0 to 1.")
        table = _rescaled(name, parents, table.reshape(shape), states)
        variables[name] = Variable(states[name], tuple(parents), table)
    if lacking := [name for name in states if name not in variables]:
        raise InputError(
            f"{lacking[0]!r} has no complete probability table. Check that the file is whole."
        )
    network = Network("bif", title, {name: variables[name] for name in states})
    require_acyclic(network.graph)
    return network


def _rescaled(name: str, parents: Sequence[str], table: np.ndarray, states: States) -> np.ndarray:
    sums = table.sum(axis=-1, keepdims=True)
    for place in np.argwhere(~(abs(sums - 1) <= ROUNDING))[:1]:
        given = ", ".join(f"{p} = {states[p][k]}" for p, k in zip(parents, place, strict=False))
        row = f"The probabilities of {name!r}" + (f" given {given}" if parents else "")
        if np.isnan(total := sums[tuple(place)]):
            raise InputError(f"{row} are missing. Add that row to its table.")
        raise InputError(f"{row} sum to {total:.4g}. Make them sum to 1.")
    return table / sums
