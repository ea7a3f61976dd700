"""Says in plain words what an encoding did to each column."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from mbcore.independence.copies import CONSTANT
from mbcore.words import listed

if TYPE_CHECKING:
    from mbcore.independence.encoding import Encoding

_MOST_DETAILS = 3


def treatments(encoding: Encoding, target: str | None = None) -> list[str]:
    """Describe what the test sees of each column, in the table's order. A target is no copy."""
    data, originals = encoding.data, list(encoding.names)
    if target is not None and (own := encoding.variable(target)) is not None:
        originals[own] = target
    return [
        f"left out: {data.left_out.get(name, 'constant in the rows in use')}"
        if x == CONSTANT
        else _treatment(encoding, name, x, originals[x])
        for name, x in zip(data.names, encoding.variable_of.tolist(), strict=True)
    ]


def _treatment(encoding: Encoding, name: str, x: int, original: str) -> str:
    data, i = encoding.data, encoding.place[x]
    if name != original:
        binned = data.numeric[i] and not encoding.as_number[x]
        return f"{'in bins, ' if binned else ''}a copy of {original}, which runs for both"
    gap_level = name in encoding.gap_levels
    levels = int(encoding.fine.levels[x]) - gap_level
    if encoding.as_number[x]:
        words = "used as a number"
    elif data.numeric[i]:
        words = f"cut into {levels} bins"
    elif pool := encoding.pools.get(data.slot[i]):
        words = f"{pool.levels:,} rare levels of {pool.before:,} pooled into one"
    else:
        words = f"used as {levels:,} levels"
    if gap_level:
        return f"{words}; missing is a level of its own"
    return f"{words}; gaps left out test by test" if encoding.fine.missing[x] else words


def mostly_missing(encoding: Encoding) -> np.ndarray:
    """Return the variables that are missing in more than half of the rows."""
    return np.flatnonzero(2 * encoding.fine.missing > encoding.data.n_rows)


def notes(encoding: Encoding) -> Iterator[str]:
    """Yield what a reader of the result should know. Plain categories need no note."""
    data, test = encoding.data, encoding.test
    if not test.reads_rows:
        return

    def names(variables: np.ndarray) -> str:
        return listed([encoding.names[x] for x in variables])

    numeric = data.numeric[encoding.place]
    groups, event = data.roles.groups is not None, data.roles.event is not None
    if event:
        yield f"Dependence on {data.roles.target} is tested with Cox's proportional hazards."
    elif not test.compiled:
        yield f"Dependence is tested with {test.title}."
    elif not test.counts:
        why = "no bins" if encoding.as_number.any() else "fewer rows than G²"
        yield f"Dependence is tested with {test.title}, which needs {why}."
    if groups:
        yield "Each test allows for the likeness of rows in one group (a cluster-robust variance)."
    if len(binned := np.flatnonzero(numeric & ~encoding.as_number)):
        yield (
            f"Cut into up to {encoding.fine.levels[binned].max()} bins for "
            f"{test.title}, which can leave false dependence: {names(binned)}."
        )

    pooled = np.flatnonzero(~numeric & np.isin(data.slot[encoding.place], list(encoding.pools)))
    for x in pooled[:_MOST_DETAILS]:
        pool = encoding.pools[data.slot[encoding.place[x]]]
        yield (
            f"The {pool.levels:,} rarest of the {pool.before:,} levels of {encoding.names[x]} "
            f"({pool.rows:,} rows) were pooled into one, so that it can be tested."
        )
    if len(pooled) > _MOST_DETAILS:
        yield f"Rare levels were also pooled in {names(pooled[_MOST_DETAILS:])}."
    coarser = {
        "in bins": encoding.as_number,
        "with rare levels pooled": encoding.columns.levels < encoding.fine.levels,
    }
    if seen := [f"{names(np.flatnonzero(xs))} {how}" for how, xs in coarser.items() if xs.any()]:
        yield f"Only methods that need categories, such as FCBF, take {', and '.join(seen)}."

    if len(gappy := np.flatnonzero(encoding.fine.missing)):
        yield f"Rows with a gap in {names(gappy)} are left out of the tests that need the value."
    if len(sparse := mostly_missing(encoding)):
        yield f"Missing in most rows, and so judged on few: {names(sparse)}."
    if encoding.gap_levels:
        why = ", because being missing tells about the target" * bool(encoding.telling)
        yield f"Missing is a level of its own in {listed(sorted(encoding.gap_levels))}{why}."
