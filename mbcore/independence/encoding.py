"""Turns the rows in use into numbered variables with coded levels."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mbcore.data.dataset import MISSING, Dataset, in_use
from mbcore.data.survival import martingale_residuals
from mbcore.independence import numbers, pooling
from mbcore.independence.bins import binned, fine_bins
from mbcore.independence.copies import CONSTANT, Distinct, distinct_columns
from mbcore.independence.counting import Columns, pack_columns
from mbcore.independence.ranks import scores_and_bins
from mbcore.independence.registry import G2, IndependenceTest, Numbers


@dataclass(frozen=True, eq=False)
class Encoding:
    """The variables that methods see, numbered in natural order of their names.

    A constant column is no variable, and exact copies are one, named after the first.
    """

    data: Dataset
    names: list[str]
    variable_of: np.ndarray
    """For each column of `data`, its variable, or `CONSTANT`."""
    columns: Columns
    """Every variable binned or pooled for counting, whatever the test."""
    place: np.ndarray
    """For each variable, its column of `data`."""
    test: IndependenceTest
    fine: Distinct
    """The levels that the test sees. A regression pools fewer than `columns` does."""
    as_number: np.ndarray
    """Marks the variables that the test reads as numbers rather than as levels."""
    scores: np.ndarray
    """The standard scores of those variables."""
    pools: Mapping[int, pooling.Pool]
    """What was pooled for the test, by slot in `data.codes`."""
    gap_levels: frozenset[str]
    """The columns in which a gap is a level. The others lose their rows, test by test."""
    telling: frozenset[str]
    """Those of them in which it is one because it tells about the target."""

    def variable(self, name: str) -> int | None:
        """Return the variable of a column, or None if it is constant or left out."""
        x = self.variable_of.item(self.data.position(name))
        return None if x == CONSTANT else x

    def copies(self, x: int) -> list[str]:
        """List the columns that run as variable `x`, beginning with its own."""
        order = self.data.order
        return [self.data.names[i] for i in order[self.variable_of[order] == x]]

    def labels(self, x: int) -> list[str]:
        """Describe each level that variable `x` has in `columns`."""
        codes = self.columns.codes[x]
        return [self._label(self.place[x], codes == c) for c in range(self.columns.levels[x])]

    def _label(self, i: int, rows: np.ndarray) -> str:
        data, slot = self.data, self.data.slot[i]
        if data.missing(data.names[i])[rows].all():
            return "(missing)"
        if data.numeric[i]:
            low, high = data.numbers[slot, rows].min(), data.numbers[slot, rows].max()
            return f"{low:g}" if low == high else f"{low:g} to {high:g}"
        used = np.unique(data.codes[slot, rows])
        return str(data.levels[slot][used[0]]) if len(used) == 1 else f"({len(used):,} rare levels)"

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Which test was chosen, and what was binned or pooled for it, in plain words."""
        from mbcore.independence.treatments import notes

        return tuple(notes(self))


def encode(
    data: Dataset,
    *,
    test: IndependenceTest = G2,
    bins: int | None = None,
    missing: str = "omit",
    merge: bool = True,
    telling: Collection[str] = (),
) -> Encoding:
    """Fit an encoding on the rows of `data`. With `merge` off, every column is a variable.

    A gap is a level in the `telling` columns, whatever `missing` says.
    """
    if not test.reads_rows:  # Every column is then a variable.
        data, merge = data.take(np.zeros(0, int)).only(data.names), False
    gap_levels = frozenset(data.incomplete() if missing == "category" else telling)
    order = in_use(with_ticks(data, gap_levels))
    gap_level = data.marked(gap_levels)[order]
    numeric, slots = data.numeric[order], data.slot[order]
    values = tested_numbers(data)
    as_number = numeric & ~gap_level & (test.numbers is not Numbers.BINS)
    if test.numbers is Numbers.RANKS and as_number.any():
        scores, bin_codes = scores_and_bins(values, slots[numeric], bins)
        scores = scores if as_number[numeric].all() else scores[as_number[numeric]]
    else:
        scores = numbers.standard_scores(values, slots[as_number])
        bin_codes = binned(values, slots[numeric], bins)
    if telling and not (bins or test.counts):
        finer = fine_bins(data.n_rows)
        bin_codes[gap_level[numeric]] = binned(values, slots[numeric & gap_level], finer)
    rows = np.where(numeric, len(data.codes) + numeric.cumsum() - 1, slots)

    def coded(rule: pooling.Rule) -> tuple[np.ndarray, dict[int, pooling.Pool]]:
        codes, pools = data.codes, dict[int, pooling.Pool]()
        if not data.sampled:
            codes, pools = pooling.pool(codes, slots[~numeric], rule)
        if len(bin_codes):
            codes = np.vstack([codes, bin_codes]) if len(codes) else bin_codes
        return _gaps_as_levels(codes, rows[gap_level]), pools

    codes, pools = coded(_pooling(test))
    if merge and len(scores):
        fine = _distinct_as_numbers(codes, rows, scores, as_number)
    else:
        fine = distinct_columns(codes, rows, merge)
    is_first = fine.variable > np.maximum.accumulate(np.append(CONSTANT, fine.variable[:-1]))

    coarse = fine
    if not test.counts and fine.levels[~numeric[is_first]].max(initial=0) > pooling.FEW_LEVELS:
        coarse = distinct_columns(coded(pooling.FOR_COUNTING)[0], rows[is_first], merge=False)
    variable_of, place = np.full(len(data.names), CONSTANT), order[is_first]
    variable_of[order] = fine.variable
    return Encoding(
        data=data,
        names=[data.names[i] for i in place.tolist()],
        variable_of=variable_of,
        columns=pack_columns(coarse.codes, coarse.levels, coarse.complete),
        place=place,
        test=test,
        fine=fine,
        as_number=as_number[is_first],
        scores=scores if is_first[as_number].all() else scores[is_first[as_number]],
        pools=pools,
        gap_levels=gap_levels,
        telling=frozenset(telling),
    )


def tested_numbers(data: Dataset) -> np.ndarray:
    """Return the numeric columns. A censored time is replaced by its martingale residual.

    That lets it be conditioned on. Tests of the time itself are Cox's, which read the table.
    """
    event, target = data.roles.event, data.roles.target
    if event is None or target not in data.names or not data.n_rows:
        return data.numbers
    values, known = data.numbers.copy(), ~data.missing(target)
    times = values[data.slot[data.position(target)]]
    times[known] = martingale_residuals(times[known], event[known])
    return values


def _pooling(test: IndependenceTest) -> pooling.Rule:
    if not test.compiled:
        return pooling.AS_THEY_ARE
    return pooling.FOR_COUNTING if test.counts else pooling.FOR_REGRESSION


def with_ticks(data: Dataset, names: Collection[str]) -> Dataset:
    """Bring back those of some columns that hold one value or nothing: they vary by their gaps."""
    if not names:
        return data
    places = {name: data.position(name) for name in data.left_out}
    left_out = {
        name: data.left_out[name]
        for name, i in places.items()
        if name not in names or data.numeric[i] or len(data.levels[data.slot[i]]) != 1
    }
    return replace(data, left_out=left_out)


def _gaps_as_levels(codes: np.ndarray, rows: np.ndarray) -> np.ndarray:
    if len(rows):
        codes, own = codes.copy(), codes[rows]
        codes[rows] = np.where(own == MISSING, own.max(axis=1, keepdims=True, initial=0) + 1, own)
    return codes


def _distinct_as_numbers(
    codes: np.ndarray, rows: np.ndarray, scores: np.ndarray, numeric: np.ndarray
) -> Distinct:
    """Like `distinct_columns`, but numbers are copies by their scores, not by their bins."""
    original = np.empty(len(rows), np.intp)
    original[~numeric] = distinct_columns(codes, rows[~numeric]).variable
    original[numeric] = numbers.first_copies(scores, codes, rows[numeric])
    varies = np.flatnonzero(original != CONSTANT)
    _, first, kind = np.unique(
        (2 * original + numeric)[varies], return_index=True, return_inverse=True
    )
    found = distinct_columns(codes, rows[varies[np.sort(first)]], merge=False)
    original[varies] = np.searchsorted(np.sort(first), first[kind])
    return found._replace(variable=original)
