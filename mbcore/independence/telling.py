"""Finds the columns whose gaps tell about a target, so that a gap can count as a value."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mbcore.data.batches import batches
from mbcore.data.dataset import MISSING, Dataset
from mbcore.independence.encoding import with_ticks
from mbcore.independence.tester import Tester

_STRICTER = 10
"""Gaps tell at a p-value this many times below α, since leaving rows out is the safer reading."""
_RIVALS = 30
"""So many of the target's strongest relatives are tried as the reason for a gap."""


def telling_gaps(data: Dataset, target: str, tester: Callable[[Dataset], Tester]) -> list[str]:
    """Name the columns whose being empty depends on the target, given any one other column.

    A question that only smokers answer is not among them: its gaps tell no more than smoking does.
    `tester` makes a Tester of a table, with a variable for each column.
    """
    gappy = data.has_gaps()
    if not gappy.any() or target not in data.names or target in data.left_out:
        return []
    gappy &= ~data.marked({target, *with_ticks(data, data.left_out).left_out})
    if not gappy.any():
        return []
    ci = tester(data.only([target]).joined(_flags(data, gappy)))
    y, strict = ci.encoding.names.index(target), np.log(ci.alpha / _STRICTER)
    search = ci.search(y)
    search.separate()
    telling = [ci.encoding.names[x] for x in search.dependent() if search.log_p(x) < strict]
    if not telling:
        return []

    flags = _flags(data, data.marked(telling))
    stem = "?" * (1 + max(map(len, data.names)))  # No column has so long a name.
    ci = tester(data.joined(replace(flags, names=tuple(stem + name for name in flags.names))))
    number = dict(zip(ci.encoding.names, range(ci.n_variables), strict=True))
    xs = [number[stem + name] for name in flags.names]
    search = ci.search(number[target])
    search.close(xs)
    search.separate()
    separated = search.separate(xs, within=search.dependent()[:_RIVALS], largest=1)
    return sorted(name for name, x in zip(flags.names, xs, strict=True) if x not in separated)


def _flags(data: Dataset, chosen: np.ndarray) -> Dataset:
    """Make a table that says of the marked columns, under their names, whether they are empty."""
    places = data.order[chosen[data.order]]
    numeric, slots, p = data.numeric[places], data.slot[places], len(places)
    codes = np.empty((p, data.n_rows), np.int16)
    for run in batches(p, data.n_rows, 1 << 18):
        number, slot = numeric[run], slots[run]
        codes[run][~number] = data.codes[slot[~number]] == MISSING
        codes[run][number] = np.isnan(data.numbers[slot[number]])
    names = tuple(map(data.names.__getitem__, places.tolist()))
    layout = np.arange(p), np.zeros(p, bool), np.arange(p)
    return Dataset(names, *layout, codes, [(False, True)] * p, np.empty((0, data.n_rows)))
