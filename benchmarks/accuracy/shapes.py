"""Simulated tables, each with one trap and a known right list. Boosted was developed on them.

A shape adds the columns that matter to a `Draw`, and returns the target. The rest are noise.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.accuracy import selectors


class Draw:
    """A table in the making. Its columns take names at random."""

    def __init__(self, rows: int, noise: int, seed: int) -> None:
        self.n, self.rng = rows, np.random.default_rng(seed)
        self.columns: list[object] = [self.normal() for _ in range(noise)]
        self.right: list[int] = []

    def normal(self, spread: float = 1) -> np.ndarray:
        return self.rng.normal(0, spread, self.n)

    def codes(self, levels: int) -> np.ndarray:
        return self.rng.integers(levels, size=self.n)

    def event(self, log_odds: np.ndarray) -> np.ndarray:
        return self.rng.random(self.n) < expit(log_odds)

    def member(self, values: np.ndarray | None = None) -> np.ndarray:
        """Add a column of the right list: by default, a standard normal one."""
        values = self.normal() if values is None else values
        self.right.append(len(self.columns))
        self.columns.append(values)
        return values

    def members(self, count: int) -> np.ndarray:
        return np.array([self.member() for _ in range(count)])

    def echo(self, values: np.ndarray, spread: float, copies: int = 1) -> np.ndarray:
        """Add noisy copies of something, which do not belong."""
        self.columns += [values + self.normal(spread) for _ in range(copies)]
        return values


class Shape(NamedTuple):
    target: Callable[[Draw], np.ndarray]
    rows: int = 2000
    noise: int = 15

    def make(self, seed: int) -> tuple[pd.DataFrame, set[str]]:
        """Return a table whose target is `y`, and the right list."""
        draw = Draw(self.rows, self.noise, seed)
        y = self.target(draw)
        names = [f"v{i}" for i in draw.rng.permutation(len(draw.columns))]
        table = pd.DataFrame(dict(zip(names, draw.columns, strict=True)) | {"y": y})
        return table, {names[i] for i in draw.right}


def _follow_up(d: Draw) -> np.ndarray:
    drives = d.member(d.codes(3) > 0)
    distance = d.member(np.where(drives, d.rng.lognormal(2, 0.5, d.n), np.nan))
    return d.event(np.where(drives, distance / 5, -1.5) - 1.5)


def _telling_gap(d: Draw) -> np.ndarray:
    refused = d.codes(4) == 0
    d.member(np.where(refused, np.nan, d.normal()))
    return refused + d.normal()


def _slope_by_level(d: Draw) -> np.ndarray:
    return np.array([1, -1, 0.5, -0.5])[d.member(d.codes(4))] * d.member() + d.normal()


def _thresholds(d: Draw) -> np.ndarray:
    a, b, c = (d.echo(x, 0.7) for x in d.members(3))
    return d.event(4 * ((a > 0.5) & (b < 0) & (c > -0.5)) - 2)


def _ratio(d: Draw) -> np.ndarray:
    top, bottom = (d.echo(d.member(np.exp(d.normal(0.8))), 1) for _ in range(2))
    return top / bottom + d.normal(0.5)


def _parity(d: Draw) -> np.ndarray:
    return d.event(4 * (sum(d.member(d.codes(2)) for _ in range(3)) % 2) - 2)


def _stores(d: Draw, stores: int, named: bool) -> np.ndarray:
    store = d.codes(stores)
    d.member(np.char.add("store ", store.astype(str)) if named else store)
    return d.echo(d.rng.normal(size=stores)[store], 1, copies=8) + d.normal()


def _classes(d: Draw) -> np.ndarray:
    a, b, c, e = d.members(4)
    d.echo(a + b, 0.5)
    return (np.array([2 * a, 2 * b, -a - b, 1.5 * c * e]) + d.rng.gumbel(size=(4, d.n))).argmax(0)


def _spouse(d: Draw) -> np.ndarray:
    y = d.member() + d.normal()
    d.echo(d.member(y + d.member() + d.normal(0.7)), 1)
    return y


SHAPES = {
    "follow-up question": Shape(_follow_up),
    "telling gap": Shape(_telling_gap),
    "product": Shape(lambda d: d.members(2).prod(axis=0) + d.normal()),
    "slope by level": Shape(_slope_by_level),
    "three thresholds": Shape(_thresholds),
    "ratio": Shape(_ratio),
    "parity of three": Shape(_parity),
    "wave with an echo": Shape(lambda d: d.echo(np.cos(3 * d.member()), 0.4) + d.normal(0.6)),
    "noisy totals": Shape(lambda d: d.echo(d.members(5).sum(axis=0), 0.8, 4) + d.normal()),
    "numbered stores": Shape(lambda d: _stores(d, 20, named=False)),
    "300 stores": Shape(lambda d: _stores(d, 300, named=True), rows=4000),
    "four classes": Shape(_classes),
    "spouse": Shape(_spouse),
    "rare event": Shape(lambda d: d.event(0.8 * d.members(2).sum(axis=0) - 4.6), rows=5000),
    "skewed target": Shape(lambda d: np.exp(d.echo(d.members(3).sum(axis=0), 1) + d.normal())),
    "heavy tails": Shape(lambda d: d.members(2).sum(axis=0) + d.rng.standard_cauchy(d.n)),
    "50 rows": Shape(lambda d: d.members(2).sum(axis=0) + d.normal(0.7), rows=50, noise=6),
    "1,000 columns": Shape(lambda d: d.members(3).sum(axis=0) + d.normal(), rows=150, noise=1000),
    "60,000 rows": Shape(lambda d: d.event(2 * d.echo(d.member(), 1, 8)), rows=60_000, noise=2),
    "noise": Shape(lambda d: d.normal(), rows=400, noise=150),
    "noise, 10 cases": Shape(lambda d: np.arange(d.n) < 10, rows=1000, noise=80),
}


def errors(shape: Shape, method: str, seeds: range) -> tuple[float, float]:
    """Return the mean numbers of missed and of false features."""
    missed = false = 0
    for seed in seeds:
        table, right = shape.make(seed)
        found = set(selectors.find(method)(table, "y"))
        missed, false = missed + len(right - found), false + len(found - right)
    return missed / len(seeds), false / len(seeds)


def measure(methods: Sequence[str], seeds: range) -> pd.DataFrame:
    heads = [f"{method}, {kind}" for method in methods for kind in ("missed", "false")]
    rows = [[e for m in methods for e in errors(shape, m, seeds)] for shape in SHAPES.values()]
    return pd.DataFrame(rows, list(SHAPES), heads)
