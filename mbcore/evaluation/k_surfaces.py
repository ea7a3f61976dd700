"""Precision, recall and F1 across k, averaged over all targets: the paper's Figures 2 to 4."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from mbcore import progress
from mbcore.api import split_options
from mbcore.data.dataset import Dataset
from mbcore.errors import InputError
from mbcore.methods.k_grid import KGrid
from mbcore.methods.registry import METHODS
from mbcore.methods.sa_dcmb import FEW_ROWS, MANY_ROWS, Region, conjectured
from mbcore.networks.network import Network
from mbcore.networks.truth import Score, as_seen, score, true_blanket
from mbcore.problem import Problem
from mbcore.result import Result

KS = tuple(step / 10 for step in range(11))
SIZES = (500, 1000, 5000)
MEASURES = Score._fields


class Surface(NamedTuple):
    """One sample's mean scores."""

    rows: int
    columns: int
    scores: np.ndarray
    """k_or × k_and × measure, along `KS`, `KS` and `MEASURES`."""


def surface(data: Dataset, **options: Any) -> Surface:
    """Score DCMB for every target of a table with a true graph.

    Parameters
    ----------
    data : Dataset
    **options
        Those of DCMB, other than k.

    Returns
    -------
    Surface
    """
    if (truth := data.truth) is None:
        raise InputError("Scores across k need the true graph. Load one, or sample a network.")
    common, own = split_options(METHODS["dcmb"], options)
    targets = Problem(data, **common).each_target(f"Every target on {data.n_rows:,} rows")
    scores = [
        _scores(
            problem, name, x, true_blanket(as_seen(truth, problem), name), own["correct_neighbours"]
        )
        for problem, name, x in targets
    ]
    total = sum(scores, np.zeros((len(KS), len(KS), len(MEASURES))))
    return Surface(data.n_rows, len(scores), total / len(scores))


def _scores(
    problem: Problem, name: str, x: int | None, blanket: set[str], thorough: bool
) -> np.ndarray:
    if x is None:
        return np.array(score((), blanket))
    if thorough:  # k then cuts the neighbours' lists too, so no two values need agree.
        runs = [
            problem.select(name, k_or=a, k_and=b, correct_neighbours=True) for a in KS for b in KS
        ]
        return np.reshape([score(r.selected, blanket) for r in runs], (len(KS), len(KS), -1))
    grid = KGrid(problem.ci, x)
    cuts = [[grid.latest(axis, count) for count in grid.cuts(axis, KS)] for axis in (0, 1)]
    found = {
        (i, j): score(
            Result(problem, name, "dcmb", {}, grid.selection((i, j)), 0, x).selected, blanket
        )
        for i in set(cuts[0])
        for j in set(cuts[1])
    }
    return np.array([[found[i, j] for j in cuts[1]] for i in cuts[0]])


def surfaces(
    network: Network, sizes: Sequence[int] = SIZES, seeds: Sequence[int] = (0, 1, 2), **options: Any
) -> Iterator[Surface]:
    """Yield a surface for each seed and size, so that every size has one before any has two.

    Parameters
    ----------
    network : Network
    sizes, seeds : sequence of int
        The numbers of rows, and the seeds, of the samples.
    **options
        As for `surface`.

    Yields
    ------
    Surface
    """
    samples = [(rows, seed) for seed in seeds for rows in sizes]
    for rows, seed in progress.steps(samples, f"Sampling {network.title}"):
        yield surface(network.sample(rows, seed), **options)


def by_size(found: Iterable[Surface], measure: str) -> dict[int, np.ndarray]:
    """Gather one measure as sample × k_or × k_and, for each number of rows, fewest first."""
    gathered: dict[int, list[np.ndarray]] = {}
    for one in sorted(found, key=lambda one: one.rows):
        gathered.setdefault(one.rows, []).append(one.scores[..., MEASURES.index(measure)])
    return {rows: np.array(scores) for rows, scores in gathered.items()}


def best_k(values: np.ndarray) -> tuple[float, float]:
    """Return the k_or and k_and of a surface's highest point; of equals, the smallest."""
    i, j = divmod(int(values.argmax()), len(KS))
    return KS[i], KS[j]


class Contest(NamedTuple):
    """At one sample size, mean F1 in Conjecture 1's corner of the map against Conjecture 2's."""

    rows: int
    conjecture: int | None
    """The one that applies: 1 with fewer rows than columns, 2 with ten times as many."""
    leads: np.ndarray
    """For each sample, F1 with much OR and little AND, less F1 with the reverse."""
    margin: float
    """Half the width of a 95% t interval for the mean lead. NaN for a single sample."""
    best: tuple[float, float]
    """The k_or and k_and with the highest mean F1."""

    @property
    def verdict(self) -> str:
        if self.conjecture is None:
            return "neither applies"
        lead = self.leads.mean()
        if not abs(lead) > self.margin:
            return "too close to call"
        return "holds" if (lead > 0) == (self.conjecture == 1) else "fails"


def contests(found: Sequence[Surface]) -> list[Contest]:
    """Test the paper's two conjectures about k at each sample size.

    Parameters
    ----------
    found : sequence of Surface
        Of one network.

    Returns
    -------
    list of Contest
        Fewest rows first.
    """
    from scipy.special import stdtrit

    tested = []
    for rows, f1 in by_size(found, "f1").items():
        leads, n = _inside(f1, FEW_ROWS) - _inside(f1, MANY_ROWS), len(f1)
        margin = stdtrit(n - 1, 0.975) * leads.std(ddof=1) / n**0.5 if n > 1 else np.nan
        applies = {FEW_ROWS: 1, MANY_ROWS: 2}.get(conjectured(rows, found[0].columns - 1))
        tested.append(Contest(rows, applies, leads, float(margin), best_k(f1.mean(axis=0))))
    return tested


def _inside(values: np.ndarray, region: Region) -> np.ndarray:
    """Average each sample over a region, without k = 0.5, on which the conjectures are silent."""
    k_or, k_and = ([low <= k <= high and k != 0.5 for k in KS] for low, high in region)
    return values[:, k_or][:, :, k_and].mean(axis=(1, 2))
