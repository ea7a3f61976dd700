"""Bounds on G² for a block of sixteen columns at once, in single precision.

They decide nothing. They only spare the exact test where its answer could not be news.

A block's counts come in planes, one for each level and each `WIDTH` wide. Where none of its
columns has gaps, the last level has no plane: it is whatever the others leave.
"""

import numpy as np

from mbcore.independence.counting import Columns
from mbcore.kernels import part
from mbcore.kernels.lanes import LOG_ERROR, WIDTH, Lanes, at_least, load, log, spread

_ROUNDING = 2.0**-24


@part
def planes_of(columns: Columns, block: np.ndarray) -> tuple[int, bool]:
    """Return the number of planes that some columns need, and whether all are complete."""
    widest, complete = 2, True
    for x in block:
        if columns.first[x]:
            widest, complete = max(widest, columns.levels[x]), complete and columns.complete[x]
    return widest - complete, complete


@part
def g2_bounds(
    counts: np.ndarray,
    at: int,
    stride: int,
    planes: int,
    complete: bool,
    sizes: np.ndarray,
    y_levels: int,
) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """Return G² from below and from above, its degrees of freedom, and the rows counted.

    Cell c of the conditioning set and the target holds `sizes[c]` rows. Its planes begin at
    `counts[at + c * stride]`. A stratum is `y_levels` consecutive cells.
    """
    one = spread(1.0)
    total, df, rows = spread(0.0), spread(0.0), spread(0.0)
    for first in range(0, len(sizes), y_levels):
        # Half of G² is what knowing the target takes from the entropy of x, times the rows.
        gain, size, last, y_seen = spread(0.0), spread(0.0), spread(0.0), spread(0.0)
        for cell in range(first, first + y_levels):
            if sizes[cell]:
                start = at + cell * stride
                present = spread(sizes[cell]) if complete else _sum(counts, start, WIDTH, planes)
                left, share = present, _reciprocal(present)
                for plane in range(planes):
                    observed = load(counts, start + plane * WIDTH)
                    gain, left = gain + observed * log(observed * share), left - observed
                gain, last = gain + left * log(left * share), last + left
                size, y_seen = size + present, y_seen + at_least(present, one)
        share = _reciprocal(size)
        gain, x_seen = gain - last * log(last * share), at_least(last, one)
        for plane in range(planes):
            margin = _sum(counts, at + first * stride + plane * WIDTH, stride, y_levels)
            gain, x_seen = gain - margin * log(margin * share), x_seen + at_least(margin, one)
        total, rows = total + gain + gain, rows + size
        df = df + (x_seen - one) * (y_seen - one) * at_least(size, one)

    # A stratum's sum stays below ln 16 a row, and each term may add a rounding of that.
    per_row = 4 * LOG_ERROR + 6 * _ROUNDING * ((planes + 1) * (y_levels + 1) + 16)
    error = spread(per_row) * rows + spread(_ROUNDING * len(sizes)) * total
    return total - error, total + error, df, rows


@part
def _sum(counts: np.ndarray, start: int, step: int, n: int) -> Lanes:
    total = spread(0.0)
    for i in range(n):
        total = total + load(counts, start + i * step)
    return total


@part
def _reciprocal(counts: Lanes) -> Lanes:
    """Return 1 / count, which is finite for 0."""
    return spread(1.0) / (counts + spread(1e-20))
