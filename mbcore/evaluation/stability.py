"""How often each feature is selected when the whole procedure is repeated on part of the rows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from mbcore import progress, threads
from mbcore.clock import Stopwatch
from mbcore.evaluation.shortlist import features
from mbcore.prediction import folds
from mbcore.problem import Problem

if TYPE_CHECKING:
    from mbcore.data.dataset import Dataset
    from mbcore.result import Result

SHARE = 2 / 3
"""Of the rows, in each subsample. They are drawn without replacement: repeats would look like
dependence to a test."""
_SLOW = 0.2
"""Seconds for one selection."""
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
    selections = _repeats(result, map(data.take, parts))
    for done in progress.steps(range(1, subsamples + 1), "Selecting on subsamples"):
        if again := next(selections):
            counts.update(_with_copies(again, features(again, length)))
        yield {name: count / done for name, count in counts.most_common()}


def _repeats(result: Result, parts: Iterator[Dataset]) -> Iterator[Result | None]:
    """Select again on each part of the rows. Once that proves slow, the cores take one each."""
    data, again = result.data, partial(repeated, result)
    room = _CELLS_AT_ONCE // (data.n_rows * len(data.names))
    at_once = min(threads.available(), room) if result.problem.ci.threaded else 1
    for part in parts:
        with Stopwatch() as own:
            found = again(part)
        yield found
        while own.seconds > _SLOW and at_once > 1 and (some := [*islice(parts, at_once)]):
            yield from threads.together(again, some)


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
