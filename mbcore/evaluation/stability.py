"""How often each feature is selected when the whole procedure is repeated on part of the rows."""

from __future__ import annotations

import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from mbcore import progress, threads
from mbcore.clock import Stopwatch
from mbcore.evaluation.shortlist import features
from mbcore.prediction import folds
from mbcore.problem import Problem

if TYPE_CHECKING:
    from mbcore.data.dataset import Dataset
    from mbcore.result import Result

A = TypeVar("A")
T = TypeVar("T")

SHARE = 2 / 3
"""Of the rows, in each subsample. They are drawn without replacement: repeats would look like
dependence to a test."""
_SLOW = 0.15
"""Seconds for one part."""
_CELLS_AT_ONCE = 10_000_000


def selection_frequencies(
    result: Result, subsamples: int, length: int | None = None
) -> Iterator[dict[str, float]]:
    """Select on subsamples, and after each say what share so far have selected each feature.

    Where a subsample cannot tell two columns apart, selecting one counts for both.

    Parameters
    ----------
    result : Result
        Its method, settings and seed are used again.
    subsamples : int
        How many to draw, each with `SHARE` of the rows, or of their groups or periods.
    length : int, optional
        Where each subsample's list is cut, as by `shortlist`.

    Yields
    ------
    dict of str to float
        The features that were selected at least once, commonest first.
    """
    data, counts = result.data, Counter[str]()
    parts = folds.subsamples(data, result.target, subsamples, SHARE, result.settings["seed"])

    def chosen(rows: np.ndarray) -> list[str]:
        again = repeated(result, data.take(rows))
        return _with_copies(again, features(again, length)) if again else []

    lists = on_parts(result, chosen, parts, subsamples, "Selecting on subsamples")
    for done, names in enumerate(lists, 1):
        counts.update(names)
        yield {name: count / done for name, count in counts.most_common()}


def on_parts(
    result: Result, task: Callable[[A], T], parts: Iterable[A], count: int, label: str
) -> Iterator[T]:
    """Do a task on each of `count` parts of a result's rows, reporting progress.

    Once it proves slow, the cores take a part each, as far as memory allows.
    """
    room = _CELLS_AT_ONCE // (result.data.n_rows * len(result.data.names))
    most = min(threads.available(), max(room, 1)) if result.problem.ci.threaded else 1
    waiting, ready, at_once = iter(parts), deque[T](), 1
    for _ in progress.steps(range(count), label):
        if at_once == 1:
            with Stopwatch() as own:
                ready.append(task(next(waiting)))
            at_once = most if own.seconds > _SLOW else 1
        elif not ready:
            with warnings.catch_warnings():  # Threads that set filters restore them out of turn.
                ready.extend(threads.together(task, [*islice(waiting, at_once)]))
        yield ready.popleft()


def repeated(result: Result, part: Dataset) -> Result | None:
    """Select again on part of `result.data`, unless the target is constant there, or is kept."""
    problem = Problem(part, result.target, **result.problem.settings | {"exclude": ()})
    if problem.ci.encoding.variable(result.target) in (None, *problem.ci.kept):
        return None
    return problem.select(result.target, result.method, **result.options)


def _with_copies(result: Result, names: list[str]) -> list[str]:
    encoding = result.problem.ci.encoding
    if result.problem.has_copies:
        variables = [x for name in names if (x := encoding.variable(name)) is not None]
        names += [name for x in variables for name in encoding.copies(x) if name != result.target]
    return list(dict.fromkeys(names))
