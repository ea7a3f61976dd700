"""Tests that involve a category of very many levels, such as a thousand stores.

A regression on its levels just subtracts their means, so it needs no terms of its own, and the
time grows with the number of levels rather than with its cube.
"""

import numpy as np

from mbcore.independence.moments import add, totals
from mbcore.independence.regression.sums import Sums
from mbcore.kernels import part

MANY_LEVELS = 48


@part
def absorb(t: Sums, wide: int, last: int, lost: int) -> int:
    """Take the means of `wide`'s levels out of the sums in `t.factor`. Return the levels in use."""
    terms, end, sums = t.terms, t.first[last + 1], t.by_level
    for m in range(last + 1):
        totals(terms, t.store, wide, t.members[m], sums, t.first[m], end)
        add(terms, wide, t.members[m], t.lost[:lost], -1.0, sums, t.first[m], end)
    levels = 0
    for at in range(0, terms.width[wide] * end, end):
        rows = sums[at]  # The first member is the constant.
        levels += rows > 0
        for i in range(end if rows > 0 else 0):
            mean = sums[at + i] / rows
            for j in range(i + 1 if mean else 0):
                t.factor[np.uint64(i * t.side + j)] -= mean * sums[np.uint64(at + j)]
    return levels
