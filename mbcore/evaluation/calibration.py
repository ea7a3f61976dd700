"""Whether blanket probabilities mean what they say, where the true graph is known."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mbcore import progress
from mbcore.methods.posterior.marginals import Marginals
from mbcore.networks.truth import as_seen, true_blanket

if TYPE_CHECKING:
    import networkx as nx

    from mbcore.result import Result

BOUNDS = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0)


class Band(NamedTuple):
    """The (target, feature) pairs with a probability above `low`, or of 0, and up to `high`."""

    low: float
    high: float
    pairs: int
    promised: float
    """Their mean probability."""
    true: float
    """The share of them that are true members."""


def bands(results: Iterable[tuple[Result, nx.DiGraph]]) -> list[Band]:
    """Group the probabilities of some results, each with its true graph. Omit empty bands."""
    given, true = [], []
    for result, truth in results:
        blanket = true_blanket(as_seen(truth, result.problem), result.target)
        for name, probability in (result.probabilities or {}).items():
            given.append(probability)
            true.append(name in blanket)
    band = np.searchsorted(BOUNDS[1:-1], given)
    pairs, promised, found = (np.bincount(band, w).tolist() for w in (None, given, true))
    return [
        Band(BOUNDS[i], BOUNDS[i + 1], n, promised[i] / n, found[i] / n)
        for i, n in enumerate(pairs)
        if n
    ]


def calibration(result: Result, truth: nx.DiGraph) -> list[Band]:
    """Check a posterior result's run on every target that it serves."""
    problem = result.problem
    names = problem.ci.encoding.names
    targets = [names[x] for x in problem.ci.features(-1) if names[x] in truth]
    if len(result.details_as(Marginals).names) < len(names):  # A region serves only its own target.
        targets = [result.target]
    return bands(
        (problem.select(name, result.method, **result.options), truth)
        for name in progress.steps(targets, "Checking every target")
    )
