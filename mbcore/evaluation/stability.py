"""How often each feature is selected when the whole procedure is repeated on part of the rows."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from mbcore import progress
from mbcore.data.canonical import canonical_order
from mbcore.problem import Problem

if TYPE_CHECKING:
    from mbcore.data.dataset import Dataset
    from mbcore.result import Result

SHARE = 2 / 3
"""Of the rows, in each subsample. They are drawn without replacement: repeats would look like
dependence to a test."""


def selection_frequency(result: Result, subsamples: int) -> dict[str, float]:
    """Return the share of subsamples that select each feature, commonest first.

    Where a subsample cannot tell two columns apart, selecting one counts for both.

    Parameters
    ----------
    result : Result
        Its method, settings and seed are used again.
    subsamples : int
        How many to draw, each with `SHARE` of the rows.

    Returns
    -------
    dict of str to float
        Only the features that were selected at least once.
    """
    data, target = result.problem.source, result.target
    order = canonical_order(data)
    rows = order[~data.missing(target)[order]]
    rng, counts = np.random.default_rng(result.settings["seed"]), Counter[str]()
    for _ in progress.steps(range(subsamples), "Selecting on subsamples"):
        part = data.take(np.sort(rng.permutation(rows)[: round(SHARE * len(rows))]))
        again = repeated(result, part)
        counts.update(_with_copies(again) if again else result.kept)
    return {name: count / subsamples for name, count in counts.most_common()}


def repeated(result: Result, part: Dataset) -> Result | None:
    """Select again on some rows, unless the target is constant there, or repeats a kept column."""
    problem = Problem(part, result.target, **result.problem.settings)
    if problem.ci.encoding.variable(result.target) in (None, *problem.ci.kept):
        return None
    return problem.select(result.target, result.method, **result.options)


def _with_copies(result: Result) -> list[str]:
    encoding, names = result.problem.ci.encoding, result.selected
    if result.problem.has_copies:
        variables = [x for name in names if (x := encoding.variable(name)) is not None]
        names += [name for x in variables for name in encoding.copies(x) if name != result.target]
    return list(dict.fromkeys(names))
