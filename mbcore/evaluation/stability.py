"""How often each feature is selected when the whole procedure is repeated on part of the rows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mbcore import progress
from mbcore.evaluation.shortlist import features
from mbcore.prediction import folds
from mbcore.problem import Problem

if TYPE_CHECKING:
    from mbcore.data.dataset import Dataset
    from mbcore.result import Result

SHARE = 2 / 3
"""Of the rows, in each subsample. They are drawn without replacement: repeats would look like
dependence to a test."""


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
    for done in progress.steps(range(1, subsamples + 1), "Selecting on subsamples"):
        if again := repeated(result, data.take(next(parts))):
            counts.update(_with_copies(again, features(again, length)))
        yield {name: count / done for name, count in counts.most_common()}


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
