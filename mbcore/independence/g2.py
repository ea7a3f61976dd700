"""The G² test of conditional independence between categories."""

import math
from typing import NamedTuple

import numpy as np

from mbcore.independence.chi2 import surely_enough
from mbcore.independence.counting import (
    PACKED_LEVELS,
    Cells,
    Columns,
    count,
    prefers_bits,
    stratify,
    workspace,
)
from mbcore.independence.encoding import Encoding
from mbcore.independence.joint import (
    MOST_AXES,
    Joint,
    count_jointly,
    counted_levels,
    empty_joint,
    read_table,
)
from mbcore.independence.panel import (
    Panel,
    count_all,
    empty_panel,
    holds,
    pays,
    read_counts,
    surely_dependent,
)
from mbcore.independence.screen import FEWEST_COLUMNS, MOST_ROWS, Screen
from mbcore.independence.statistic import Statistic
from mbcore.independence.walk import walker
from mbcore.kernels import part

ROWS_PER_DF = 5
"""A test with fewer rows than this for each nominal degree of freedom is undecided."""
_BY_BITS, _BY_ROWS, _JOINTLY = range(3)
_CYCLES_PER_NANOSECOND = 3


class G2State(NamedTuple):
    columns: Columns
    cells: Cells
    panel: Panel
    joint: Joint
    left: np.ndarray
    """The candidates that the panel has not answered for: their places in `xs`, and themselves."""
    n_log_n: np.ndarray
    """n·ln n in fixed point. Sums are then exact, so the order of levels cannot change a result."""
    unit: float
    rows_per_df: int


def bind(encoding: Encoding) -> Statistic:
    return g2(encoding.columns)


def g2(columns: Columns, rows_per_df: int = ROWS_PER_DF) -> Statistic:
    """Bind G² to coded columns."""
    n = columns.codes.shape[1]
    unit = 2.0 ** (math.ceil(math.log2(n * math.log(n + 1) + 1)) - 60)
    counts = np.arange(n + 1.0)
    n_log_n = (counts * np.log(np.maximum(counts, 1)) / unit).astype(np.int64)

    def table() -> G2State:
        room = workspace(columns), empty_panel(columns), empty_joint(columns)
        return G2State(
            columns, *room, np.empty((2, len(columns.levels)), np.int32), n_log_n, unit, rows_per_df
        )

    wide = len(columns.levels) >= FEWEST_COLUMNS and n <= MOST_ROWS
    return Statistic(
        walk=_walk,
        table=table,
        weight=columns.levels.astype(float),
        budget=n / rows_per_df if rows_per_df else np.inf,
        symmetric=True,
        bounds=Screen(columns, rows_per_df) if wide else None,
    )


@part
def measure_g2(
    table: G2State,
    target: int,
    given: np.ndarray,
    xs: np.ndarray,
    enough: np.ndarray,
    statistic: np.ndarray,
    df: np.ndarray,
) -> int:
    columns, cells = table.columns, table.cells
    n = columns.codes.shape[1]
    nominal = 1.0
    for z in given:
        nominal *= columns.levels[z]
    needed = table.rows_per_df * nominal * (columns.levels[target] - 1)
    most_levels = (len(cells.counts) - 1) / (nominal * columns.levels[target])

    widest = 0
    for i in range(len(xs)):
        levels = columns.levels[np.uint32(xs[i])]
        df[i] = needed * (levels - 1) <= n and levels <= most_levels
        widest = max(widest, levels * df[i])
    if widest == 0:
        return len(xs)

    n_cells = np.int64(nominal * columns.levels[target])
    way, each = _cheapest_way(table, target, given, len(xs), widest, n_cells)
    passed = enough[0] > -math.inf and pays(columns, table.panel, target, xs, n_cells, each)
    if passed:
        count_all(columns, cells, table.panel, target, given)
    strata, k = np.int64(nominal), 0
    for i in range(len(xs)):
        x = np.uint32(xs[i])
        if not (df[i] and passed and holds(table.panel, x)):
            table.left[0, k], table.left[1, k] = i, x
            k += df[i]
        elif surely_dependent(table.panel, x, enough[i], needed * (columns.levels[x] - 1)):
            statistic[i] = math.inf
        else:
            read_counts(columns, cells, table.panel, x, n_cells)
            statistic[i], df[i] = _test(table, x, strata, False, enough[i], needed)

    width, at = 0, 1
    if k and way == _JOINTLY:
        width = count_jointly(columns, cells, table.joint, target, given, table.left[1][:k])
    elif k:
        strata = stratify(columns, cells, target, given, way == _BY_BITS)
    for i in table.left[0][:k]:
        x = np.uint32(xs[i])
        if way == _JOINTLY:
            strata = read_table(columns, cells, table.joint, len(given) + 1, width, at, x)
            at += counted_levels(columns, x)
        elif way == _BY_ROWS:
            count(columns, cells, x, 0, cells.start[strata], False)
        statistic[i], df[i] = _test(table, x, strata, way == _BY_BITS, enough[i], needed)
    return int((each * k + passed * n * (3 + len(xs) * widest / 16)) / _CYCLES_PER_NANOSECOND)


@part
def _cheapest_way(
    table: G2State, target: int, given: np.ndarray, k: int, widest: int, n_cells: int
) -> tuple[int, float]:
    """Choose how to count for `k` exact tests, and estimate the processor cycles of each."""
    columns, n = table.columns, table.columns.codes.shape[1]
    vectors, summing, shared = n / 512 + 4, 2.0 * n_cells * widest + 100, 1 + 2 / k
    way, cycles = _BY_ROWS, 2.0 * n * shared
    if prefers_bits(columns, table.cells, target, given, widest):
        way, cycles = _BY_BITS, 0.75 * n_cells * (widest - 2 + shared) * vectors
    if len(table.joint.known) and len(given) < MOST_AXES and widest <= PACKED_LEVELS:
        new, lines = widest - 1.0, 1.0
        for i in range(len(given) + 1):
            z = given[i] if i < len(given) else target
            new *= counted_levels(columns, z) if columns.first[z] else math.inf
            lines *= counted_levels(columns, z) + 1
        jointly = new * shared * vectors + 30 * lines * widest
        if jointly < cycles and lines * (k * widest + 1) <= len(table.joint.matrix) and lines < n:
            way, cycles = _JOINTLY, jointly
    return way, cycles + summing


@part
def _test(
    table: G2State, x: int, strata: int, bits: bool, enough: float, needed: float
) -> tuple[float, int]:
    """Sum G² over the strata. Return it, and its degrees of freedom or 0 if rows are too few.

    With `bits`, a stratum is counted only when it is reached. Otherwise all are counted already.
    """
    columns, cells, f = table.columns, table.cells, table.n_log_n
    levels, n_cells = np.uint64(columns.levels[x]), cells.start[strata]
    most_df = max(1, (n_cells - strata) * (columns.levels[x] - 1))
    limit = surely_enough(most_df, enough) if strata > 1 else math.inf

    total = df = rows = 0
    for stratum in range(strata):
        low, high = np.uint64(cells.start[stratum]), np.uint64(cells.start[stratum + 1])
        if high - low == 1 and columns.complete[x]:  # The target is constant here.
            rows += cells.size[low]
            continue
        if bits:
            count(columns, cells, x, low, high, True)
        size = x_seen = y_seen = 0
        for level in range(levels):
            margin = 0
            for cell in range(low, high):
                observed = cells.counts[cell * levels + level]
                total += f[observed]
                margin += observed
            total -= f[np.uint64(margin)]
            size += margin
            x_seen += margin > 0
        for cell in range(low, high):
            margin = cells.size[cell]
            if not columns.complete[x]:
                margin = 0
                for level in range(levels):
                    margin += cells.counts[cell * levels + level]
            total -= f[np.uint64(margin)]
            y_seen += margin > 0
        total += f[np.uint64(size)]
        df += (x_seen - 1) * (y_seen - 1) if size else 0
        rows += size
        # No stratum lowers G², so the rest cannot change the verdict.
        if 2 * total * table.unit > limit and _reaches(table, x, stratum + 1, strata, rows, needed):
            return 2 * total * table.unit, most_df

    if rows < needed * (columns.levels[x] - 1):
        return 0.0, 0
    # Rounding leaves a few hundred units where the exact sum is 0.
    return 2 * total * table.unit if total > 4096 else 0.0, max(df, 1)


@part
def _reaches(table: G2State, x: int, stratum: int, strata: int, rows: int, needed: float) -> bool:
    """Say whether the rows so far, and those sure to come from `stratum` on, decide a test."""
    needed *= table.columns.levels[x] - 1
    if rows < needed and table.columns.complete[x]:
        for cell in range(table.cells.start[stratum], table.cells.start[strata]):
            rows += table.cells.size[cell]
    return rows >= needed


_walk = walker(measure_g2)
