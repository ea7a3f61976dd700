"""Finds the columns whose gaps tell about a target, so that a gap can count as a value."""

from collections.abc import Callable

import numpy as np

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
    gappy = data.incomplete() - {target}
    gappy = gappy.difference(with_ticks(data, gappy).left_out)
    if not gappy or target not in data.names or target in data.left_out:
        return []
    stem = "?" * (1 + max(map(len, data.names)))  # No column has so long a name.
    flags = {stem + name: name for i in data.order.tolist() if (name := data.names[i]) in gappy}

    ci = tester(data.only([target]).joined(_flags(data, flags)))
    y, strict = ci.encoding.names.index(target), np.log(ci.alpha / _STRICTER)
    search = ci.search(y)
    search.separate()
    telling = {ci.encoding.names[x] for x in search.dependent() if search.log_p(x) < strict}
    if not (flags := {flag: name for flag, name in flags.items() if flag in telling}):
        return []

    ci = tester(data.joined(_flags(data, flags)))
    number = {name: x for x, name in enumerate(ci.encoding.names)}
    search = ci.search(number[target])
    search.close(number[flag] for flag in flags)
    search.separate()
    rivals = search.dependent()[:_RIVALS]
    separated = search.separate([number[flag] for flag in flags], within=rivals, largest=1)
    return sorted(name for flag, name in flags.items() if number[flag] not in separated)


def _flags(data: Dataset, flags: dict[str, str]) -> Dataset:
    """Make a table that says of some columns, given in natural order, whether they are empty."""
    names, p = tuple(flags), len(flags)
    places = np.array([data.position(name) for name in flags.values()])
    numeric, slots = data.numeric[places], data.slot[places]
    codes = np.empty((p, data.n_rows), np.int16)
    codes[~numeric] = (data.codes == MISSING)[slots[~numeric]]
    codes[numeric] = np.isnan(data.numbers)[slots[numeric]]
    layout = np.arange(p), np.zeros(p, bool), np.arange(p)
    return Dataset(names, *layout, codes, [(False, True)] * p, np.empty((0, data.n_rows)))
