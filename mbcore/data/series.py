"""Turns a series into rows that can be judged one by one, given what the target's past predicts.

A feature then has to tell something beyond the past, as in Granger's test. A target that wanders
with no level to return to is first replaced by its changes, and so are the features like it.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from mbcore import progress
from mbcore.data.dataset import MISSING, Dataset, natural_order
from mbcore.data.repeats import paired
from mbcore.errors import InputError

MOST_COLUMNS, MOST_CELLS = 50_000, 250_000_000
_LONG = 20
"""The fewest moments for each series with which to look beyond the latest value."""
_UNIT_ROOT = -3.96
"""A Dickey–Fuller t below this shows that a series returns to a level."""
_RECENT, _FARTHEST, _MOST_TERMS = 3, 60, 8


class Timeline:
    """The moments of one series or of several. Rows of a series at one time share a moment."""

    def __init__(self, time: np.ndarray, series: np.ndarray | None) -> None:
        key = np.zeros(len(time), np.intp) if series is None else series
        self._timed = ~np.isnan(time)
        ticks = pd.factorize(time, sort=True)[0]
        self.moment = paired(np.where(self._timed, key, -1), ticks)
        first = np.unique(self.moment, return_index=True)[1]
        self.series, self.tick = np.where(self._timed, key, -1)[first], ticks[first]
        self.length = len(first) / len(np.unique(self.series))
        """The mean number of moments in a series."""

    def values(self, column: np.ndarray) -> np.ndarray:
        """Return a numeric column's mean at each moment."""
        known = np.isfinite(column) & self._timed
        sums = np.bincount(self.moment[known], column[known], len(self.series))
        counts = np.bincount(self.moment[known], minlength=len(self.series))
        return np.divide(sums, counts, out=np.full(len(sums), np.nan), where=counts > 0)

    def shifted(self, values: np.ndarray, lag: int) -> np.ndarray:
        """Return, for each moment, the value of so many moments before in its series."""
        earlier = np.full(len(values), np.nan)
        earlier[lag:] = np.where(self.series[lag:] == self.series[:-lag], values[:-lag], np.nan)
        return earlier

    def earlier(self, column: np.ndarray, lag: int) -> np.ndarray:
        """Return each row's earlier number, or its code where that moment had only one."""
        if column.dtype.kind == "f":
            return self.shifted(self.values(column), lag)[self.moment]
        codes = np.where(column == MISSING, np.nan, column)
        mean = self.values(codes)
        alike = np.where(self.values(codes**2) == mean**2, mean, np.nan)
        return np.nan_to_num(self.shifted(alike, lag), nan=MISSING)[self.moment].astype(
            column.dtype
        )

    def persistence(self, column: np.ndarray) -> tuple[float, float]:
        """Return the slope of a value on the one before, and its Dickey–Fuller t against 1."""
        now = self.values(column)
        pairs = pd.DataFrame({"now": now, "before": self.shifted(now, 1)}).dropna()
        pairs -= pairs.groupby(self.series[pairs.index]).transform("mean")
        if len(pairs) < _LONG or not (spread := pairs.before @ pairs.before):
            return 0.0, -np.inf
        slope = pairs.before @ pairs.now / spread
        error = np.sqrt(np.square(pairs.now - slope * pairs.before).mean() / spread)
        # Each series adds its own evidence, and its own bias, so judge a typical one.
        typical = np.sqrt(self.length / len(self.series))
        return slope, (slope - 1) / error * typical if error else 0.0


def beyond_the_past(
    data: Dataset, target: str, line: Timeline, lags: int, features: Collection[str]
) -> tuple[Dataset, list[str]]:
    """Add the target's past and the features' earlier values. Also name what was differenced."""
    size = len(data.names) + lags * len(features)
    if lags and (size > MOST_COLUMNS or size * data.n_rows > MOST_CELLS):
        raise InputError(
            f"With lags={lags} the table would have {size:,} columns of {data.n_rows:,} rows, past "
            f"the limit of {MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells. Use fewer lags."
        )
    if lags and lags > line.length - 2:
        raise InputError(
            f"lags={lags} leaves too few rows: a series has {line.length:.0f} on average."
        )
    data, changes = _differenced(data, target, line, features)
    added: dict[str, tuple[np.ndarray, str | None]] = {}

    def add(name: str, values: np.ndarray, like: str | None = None) -> str:
        while name in added or name in data.names:
            name += "'"
        added[name] = values, like
        return name

    given = tuple(add(*column) for column in _past(data, target, line))
    lagged = {
        add(f"{name} (lag {lag})", line.earlier(data.column(name), lag), name): (name, lag)
        for name in progress.steps(features if lags else (), "Adding earlier values")
        for lag in range(1, lags + 1)
    }
    data = data.joined(_table(data, added)) if added else data
    starts = np.isnan(line.shifted(np.zeros(len(line.series)), max(1, lags) + bool(changes)))
    lacking = np.any([starts[line.moment], *map(data.missing, given)], axis=0)
    roles = replace(data.roles, given=given, lags=lagged)
    return replace(without_target(data, target, lacking), roles=roles), changes


def without_target(data: Dataset, target: str, rows: np.ndarray) -> Dataset:
    """Empty the target in some rows, so that they are dropped wherever it is explained."""
    if not rows.any():
        return data
    numeric = data.is_numeric(target)
    block = (data.numbers if numeric else data.codes).copy()
    block[data.slot[data.position(target)], rows] = np.nan if numeric else MISSING
    return replace(data, numbers=block) if numeric else replace(data, codes=block)


def _differenced(
    data: Dataset, target: str, line: Timeline, features: Collection[str]
) -> tuple[Dataset, list[str]]:
    if not data.is_numeric(target) or line.length < _LONG:
        return data, []
    slope, t = line.persistence(data.column(target))
    if slope < 0.7 or t < _UNIT_ROOT:
        return data, []
    # Past a slope of one half, a feature's change says more of its news than its level does.
    changes = [target] + [
        name
        for name in progress.steps(features, "Taking changes")
        if data.is_numeric(name) and line.persistence(data.column(name))[0] > 0.5
    ]
    numbers = data.numbers.copy()
    for name in changes:
        numbers[data.slot[data.position(name)]] -= line.earlier(data.column(name), 1)
    return replace(data, numbers=numbers), changes


def _past(
    data: Dataset, target: str, line: Timeline
) -> Iterator[tuple[str, np.ndarray, str | None]]:
    """Yield the target's latest values, and a forecast from the rest of its past if it helps."""
    column, numeric = data.column(target), data.is_numeric(target)
    latest, known = line.earlier(column, 1), ~data.missing(target)
    has_past = known & (np.isfinite(latest) if numeric else latest != MISSING)
    if has_past.sum() >= 0.4 * known.sum() and (latest != column)[has_past].any():
        yield f"{target} (lag 1)", latest, target
    if line.length < _LONG or not known.any():
        return
    if not numeric:
        counts = np.bincount(column[known])
        commonest = min(
            np.flatnonzero(counts == counts.max()), key=lambda c: _first(line, column, int(c))
        )
        column = np.where(known, column == commonest, np.nan)
    now = line.values(column)
    recent, forecast = _forecast(now - np.nanmean(now), line)
    for lag in recent:
        yield f"{target} (lag {lag})", line.earlier(data.column(target), lag), target
    if forecast is not None:
        yield f"{target} (trend and season)", forecast[line.moment], None


def _first(line: Timeline, column: np.ndarray, code: int) -> int:
    return line.moment[column == code].min()


def _forecast(now: np.ndarray, line: Timeline) -> tuple[list[int], np.ndarray | None]:
    """Add terms to an autoregression while BIC falls. Return its further recent lags, and the fit
    of the rest: distant lags, moving averages, a trend and cycles.
    """
    farthest = max(_RECENT, min(_FARTHEST, int(line.length // 4), MOST_CELLS // 10 // len(now)))
    terms = [line.shifted(now, lag)[:, None] for lag in range(1, farthest + 1)]
    before = pd.Series(terms[0][:, 0]).groupby(line.series)
    terms += [before.ewm(alpha=a).mean().to_numpy()[:, None] for a in (0.3, 0.1, 0.02)]
    terms = [np.nan_to_num(term) for term in (*terms, (line.tick / line.tick.max() - 0.5)[:, None])]
    known = np.isfinite(now) & np.isfinite(line.shifted(now, 1))
    y, n, chosen = now[known], int(known.sum()), [0]
    if n < _LONG:
        return [], None
    for _ in range(_MOST_TERMS):
        progress.tick()
        design = np.column_stack([np.ones(len(now)), *(terms[i] for i in chosen)])
        basis = np.linalg.qr(design[known])[0]
        left = y - basis @ (basis.T @ y)
        terms.append(_cycle(left, line.tick[known], line.tick))
        gains = [_gain(term[known], basis, left) for term in terms]
        # A search through many terms pays for the choice as well as for the term.
        costs = [
            np.log(n) * t.shape[1] + 2 * np.log(len(terms)) * (i >= _RECENT)
            for i, t in enumerate(terms)
        ]
        best = int(np.argmax(np.subtract(gains, costs)))
        if gains[best] <= costs[best]:
            break
        chosen.append(best)
    recent, rest = sorted(i for i in chosen if i < _RECENT), [i for i in chosen if i >= _RECENT]
    if not rest:
        return [i + 1 for i in recent[1:]], None
    far = np.column_stack([terms[i] for i in rest])
    design = np.column_stack([far, np.ones(len(now)), *(terms[i] for i in recent)])
    weights = np.linalg.lstsq(design[known], y)[0]
    return [i + 1 for i in recent[1:]], far @ weights[: far.shape[1]]


def _gain(term: np.ndarray, basis: np.ndarray, left: np.ndarray) -> float:
    """Return the likelihood ratio's χ² for adding a term to a fit."""
    new, total = term - basis @ (basis.T @ term), left @ left
    if total < 1e-18 or np.abs(new).max() <= 1e-9 * np.abs(term).max():
        return 0.0
    rest = left - new @ np.linalg.lstsq(new, left)[0]
    return len(left) * np.log(total / max(rest @ rest, 1e-12 * total))


def _cycle(values: np.ndarray, ticks: np.ndarray, everywhere: np.ndarray) -> np.ndarray:
    """Return the sine and cosine at the strongest frequency of some values."""
    size = 16 * (int(everywhere.max()) + 1)
    strongest = np.abs(np.fft.rfft(np.bincount(ticks, values), size))[16:].argmax() + 16
    angle = 2 * np.pi * strongest / size * everywhere
    return np.column_stack([np.sin(angle), np.cos(angle)])


def _table(data: Dataset, columns: dict[str, tuple[np.ndarray, str | None]]) -> Dataset:
    """Gather new columns. Codes have the levels of the column that they are like."""
    names = tuple(columns)
    numeric = np.array([values.dtype.kind == "f" for values, _ in columns.values()])
    numbers = [values for values, _ in columns.values() if values.dtype.kind == "f"]
    coded = [(values, like) for values, like in columns.values() if values.dtype.kind != "f"]
    return Dataset(
        names=names,
        order=natural_order(names),
        numeric=numeric,
        slot=np.where(numeric, numeric.cumsum(), (~numeric).cumsum()) - 1,
        codes=np.array([values for values, _ in coded], data.codes.dtype).reshape(-1, data.n_rows),
        levels=[data.levels[data.slot[data.position(like or "")]] for _, like in coded],
        numbers=np.array(numbers, float).reshape(-1, data.n_rows),
    )
