"""The exact map of what DCMB selects at every setting of k."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mbcore import progress
from mbcore.api import as_dataset, split_options
from mbcore.data.dataset import Dataset
from mbcore.errors import InputError
from mbcore.methods.k_grid import Cell, KGrid
from mbcore.methods.registry import METHODS
from mbcore.problem import Problem
from mbcore.result import Result

_PAUSE = 0.05
"""Seconds between two looks at a growing map."""


def k_map(data: Dataset | pd.DataFrame, target: str, **options: Any) -> pd.DataFrame:
    """List what DCMB selects for a target at every distinct setting of `k_or` and `k_and`.

    Parameters
    ----------
    data : Dataset or DataFrame
        The table.
    target : str
        The column to explain.
    **options
        Those of `select` for DCMB, other than `k_or` and `k_and`. With `correct_neighbours`,
        each row is still exact, but values of k between two rows may give yet other spouses.

    Returns
    -------
    DataFrame
        One row for each setting, with the columns `k_or`, `k_and` and `selected`.

    Examples
    --------
    >>> import mbcore
    >>> data = mbcore.load_network("lucas").sample(5000, seed=0)
    >>> row = mbcore.k_map(data, "Lung_cancer").iloc[-1]
    >>> row.selected == mbcore.select(data, "Lung_cancer", "dcmb", k_or=1, k_and=1).selected
    True
    """
    if "k_or" in options or "k_and" in options:
        raise InputError("k_map tries every k_or and k_and. Leave them out, or call select.")
    common, own = split_options(METHODS["dcmb"], options)
    problem = Problem(as_dataset(data), str(target), **common)
    return whole_map(problem, str(target), own["correct_neighbours"]).to_frame()


@dataclass(frozen=True)
class KMap:
    """The part of a map that is known: every k_and, for the first `len(cells)` cuts of or_rank."""

    grid: KGrid
    results: Sequence[Result]
    """One for each corner. The list goes on growing with the map."""
    cells: np.ndarray
    """`results[cells[i, j]]` is what DCMB gives with i re-checks by OR and j by AND."""

    @property
    def complete(self) -> bool:
        return len(self.cells) == self.grid.shape[0]

    def nearest(self, k_or: float, k_and: float) -> Cell:
        """Return the cell of a setting or, if the map has not reached it, the last in its row."""
        i, j = self.grid.cell(k_or, k_and)
        return min(i, len(self.cells) - 1), j

    def at(self, cell: Cell) -> Result:
        return self.results[self.cells[cell]]

    def values(self, measure: Callable[[Result], Any]) -> np.ndarray:
        """Measure each result once, and return the figure of every cell."""
        known = self.results[: self.cells[-1, -1] + 1]
        return np.array([measure(result) for result in known])[self.cells]

    def regions(self) -> np.ndarray:
        """Number the cells, from 0, so that those with the same blanket have the same number."""
        numbers: dict[frozenset[str], int] = {}
        return self.values(lambda r: numbers.setdefault(frozenset(r.selected), len(numbers)))

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each known cell, with its `k_or`, `k_and` and `selected`."""
        selected = [result.selected for result in self.results]
        length, height = self.cells.shape
        return pd.DataFrame(
            {
                "k_or": np.repeat(self.grid.ks(0)[:length], height),
                "k_and": np.tile(self.grid.ks(1), length),
                "selected": [list(selected[n]) for n in self.cells.ravel().tolist()],
            }
        )


def whole_map(problem: Problem, target: str, correct_neighbours: bool = False) -> KMap:
    return deque(growing_map(problem, target, correct_neighbours), maxlen=1)[0]


def growing_map(problem: Problem, target: str, correct_neighbours: bool = False) -> Iterator[KMap]:
    """Fill the map in order of rank, yielding it now and then, and last when it is complete."""
    x = problem.variable(target)
    grid = KGrid(problem.ci, x, correct_neighbours)
    length, height = grid.shape
    results: list[Result] = []
    cells, due = np.empty(grid.shape, np.int32), 0.0
    grid.selection((0, 0))  # Outside the loop, this longest step reports progress of its own.
    for i in progress.steps(range(length), "Re-checking in order of rank"):
        if grid.corner((i, 0))[0] < i:
            cells[i] = cells[i - 1]
        else:
            for j in range(height):
                if grid.corner((i, j)) == (i, j):
                    options, selection = grid.options((i, j)), grid.selection((i, j))
                    results.append(Result(problem, target, "dcmb", options, selection, 0, x))
                cells[i, j] = len(results) - 1
        if i == length - 1 or time.monotonic() >= due:
            yield KMap(grid, results, cells[: i + 1])
            due = time.monotonic() + _PAUSE
