"""Things worth showing a class, and a search for samples and targets in which they happen."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from mbcore import progress
from mbcore.networks.network import Network
from mbcore.networks.truth import score, true_blanket, true_neighbours
from mbcore.problem import Problem
from mbcore.result import Result


class Phenomenon(NamedTuple):
    title: str
    k_or: float
    k_and: float
    witnesses: Callable[[Result], list[str]]
    """The variables to which it happens in a run of DCMB. The data has a truth."""


class Example(NamedTuple):
    seed: int
    target: str
    witnesses: list[str]
    f1: float


def _truth(result: Result) -> tuple[set[str], set[str]]:
    graph = result.truth
    assert graph is not None
    return true_neighbours(graph, result.target), true_blanket(graph, result.target)


def rescued(result: Result) -> list[str]:
    neighbours, _ = _truth(result)
    return [name for name in result.recovered if name in neighbours]


def let_in(result: Result) -> list[str]:
    _, blanket = _truth(result)
    return [name for name in result.recovered if name not in blanket]


def expelled(result: Result) -> list[str]:
    stays = {*result.selected, *_truth(result)[1]}
    return [name for name in result.removed if name not in stays]


def sacrificed(result: Result) -> list[str]:
    lost = _truth(result)[0] - set(result.selected)
    return [name for name in result.removed if name in lost]


def lost_spouses(result: Result) -> list[str]:
    neighbours, blanket = _truth(result)
    return sorted(blanket - neighbours - set(result.selected))


def _both(*kinds: Callable[[Result], list[str]]) -> Callable[[Result], list[str]]:
    def witnesses(result: Result) -> list[str]:
        found = [kind(result) for kind in kinds]
        return [name for names in found for name in names] if all(found) else []

    return witnesses


PHENOMENA = {
    "rescue": Phenomenon("OR rescues a lost neighbour", 1, 0, rescued),
    "expel": Phenomenon("AND removes a false neighbour", 0, 1, expelled),
    "both": Phenomenon("Both rules help at once", 1, 1, _both(rescued, expelled)),
    "let-in": Phenomenon("OR lets a false neighbour in", 1, 0, let_in),
    "sacrifice": Phenomenon("AND removes a true neighbour", 0, 1, sacrificed),
    "harm": Phenomenon("Both rules do harm at once", 1, 1, _both(let_in, sacrificed)),
    "spouse": Phenomenon("A spouse is missed", 0, 0, lost_spouses),
    "unverified": Phenomenon(
        "Too few rows leave a member unverified", 0, 0, lambda r: r.unverified
    ),
}
SEEDS = 40


def examples(
    network: Network, rows: int, phenomenon: Phenomenon, hidden: Sequence[str] = (), **common: Any
) -> Iterator[Example]:
    """Go through the first `SEEDS` samples, yielding each target for which it happens."""
    for seed in progress.steps(range(SEEDS), "Trying samples"):
        shared = Problem(network.sample(rows, seed, hidden), **common)
        for problem, target, x in shared.each_target("Trying targets"):
            if x is None:
                continue
            result = problem.select(target, "dcmb", k_or=phenomenon.k_or, k_and=phenomenon.k_and)
            if witnesses := phenomenon.witnesses(result):
                f1 = score(result.selected, _truth(result)[1]).f1
                yield Example(seed, target, witnesses, f1)
