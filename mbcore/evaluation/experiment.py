"""What a comparison consists of: cells of data × method × size × seed or fold."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from mbcore.api import split_options
from mbcore.data.dataset import Dataset
from mbcore.errors import InputError
from mbcore.evaluation.cross_validation import BASELINES, check_classifiers, prepared
from mbcore.methods import registry
from mbcore.methods.registry.spec import Option
from mbcore.networks import truth
from mbcore.networks.network import Network
from mbcore.options import SEED, checked
from mbcore.prediction.folds import Folds, Split, Splitter, splits
from mbcore.problem import column_list

REPEATS = Option("seeds or folds", int, 5, "Samples or folds for each cell.", 1, 1000)
TIME_LIMIT = Option("the time limit", float, 60.0, "CPU seconds for a cell.", 1e-6, none="no limit")

_sample = lru_cache(maxsize=1)(Network.sample)
"""Cells in a row meet the same sample."""


@dataclass(frozen=True)
class Contender:
    """A method with its options, or one of the `BASELINES`."""

    method: str
    options: Mapping[str, Any] = field(default_factory=dict)
    label: str = ""
    """Needed only to tell two settings of one method apart."""

    @property
    def title(self) -> str:
        return self.label or BASELINES.get(self.method) or registry.find(self.method).title


@dataclass(frozen=True, eq=False)
class Source:
    """One data set at one size."""

    name: str
    data: Network | Dataset
    targets: tuple[str, ...] = ()
    """Each is run from scratch, and the figures are averaged. None at all means every column, in
    one run that shares its work."""
    rows: int | None = None
    """How many rows to draw. None takes a whole table."""
    folds: Folds | None = None
    """The fold of each row of a whole table, or a splitter, in place of seeded folds."""
    exclude: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    tuned: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """By contender's title, options that it takes on this source alone."""
    roles: Mapping[str, Any] = field(default_factory=dict)
    """`groups`, `time`, `lags` and `event`, as `select` takes them."""

    @property
    def columns(self) -> dict[str, Any]:
        """The options of `select` that concern this table's columns."""
        return {"exclude": self.exclude, "keep": self.keep, **self.roles}

    @property
    def n_rows(self) -> int:
        if self.rows is not None:
            return self.rows
        if isinstance(self.data, Network):
            raise InputError(f"{self.name} is a network. Say how many rows to draw from it.")
        return self.data.n_rows

    @property
    def drawn(self) -> bool:
        """Whether the rows depend on a seed."""
        return isinstance(self.data, Network) or self.n_rows != self.data.n_rows

    def draw(self, seed: int) -> Dataset:
        if isinstance(self.data, Network):
            return replace(_sample(self.data, self.n_rows, seed))  # A copy remembers nothing.
        if not 1 <= self.n_rows <= self.data.n_rows:
            raise InputError(
                f"Cannot draw {self.n_rows:,} rows from {self.name}. "
                f"Give a number from 1 to {self.data.n_rows:,}."
            )
        if not self.drawn:
            return self.data
        shuffled = np.random.default_rng(seed).permutation(self.data.n_rows)
        return self.data.take(np.sort(shuffled[: self.n_rows]))

    def prepared(self, seed: int) -> Dataset:
        """Draw the rows, and settle their roles for the one target before any is held out."""
        return prepared(self.draw(seed), self.targets[0], self.columns)

    def settings(self, seed: int) -> dict[str, Any]:
        """Describe the source, with one hash for its rows, its truth and its given folds."""
        data = self.draw(seed)
        edges = None if data.truth is None else sorted(data.truth.edges)
        folds = None
        if isinstance(self.folds, Splitter):
            parts = splits(self.prepared(seed), self.targets[0], self.folds)
            folds = [[rows.tolist() for rows in split] for split in parts]
        elif self.folds is not None:
            folds = np.asarray(self.folds).tolist()
        digest = hashlib.sha256(repr((data.hash, edges, folds)).encode()).hexdigest()
        plain = {key: getattr(self, key) for key in ("name", "targets", "exclude", "keep", "tuned")}
        where_any = {
            "hidden": [] if data.truth is None else sorted(truth.hidden(data.truth)),
            "roles": list(self.prepared(seed).roles.sentences) if len(self.targets) == 1 else [],
            "lags": self.roles.get("lags"),
        }
        plain |= {key: value for key, value in where_any.items() if value}
        return {**plain, "rows": self.n_rows, "hash": digest}


class Key(NamedTuple):
    """Names a cell. `repeat` is the sample's seed against a truth, and otherwise the fold."""

    data: str
    rows: int
    method: str
    repeat: int


@dataclass(frozen=True)
class Row:
    """What became of one cell."""

    data: str
    rows: int
    method: str
    repeat: int
    status: str
    """One of "ok", "timed out", "refused", "failed" and "skipped"."""
    message: str = ""
    figures: Mapping[str, float] = field(default_factory=dict)
    selected: Sequence[str] | None = None
    """The features, if there was one target and a choice to make."""

    @property
    def key(self) -> Key:
        return Key(self.data, self.rows, self.method, self.repeat)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, eq=False)
class Trial:
    """One unit of work, complete enough to send to another computer."""

    key: Key
    first: bool
    """Whether this is the method's first sample or fold of the source."""
    source: Source
    seed: int
    method: str
    options: Mapping[str, Any]
    classifiers: tuple[str, ...]
    split: Split | None
    """The rows to learn from and to score on, or None against a truth."""
    time_limit: float | None


@dataclass(frozen=True, eq=False)
class Experiment:
    """Methods to score against the truth or, if `classifiers` are named, by cross-validation.

    Parameters
    ----------
    sources : sequence of Source
        The data sets, each at one size.
    contenders : sequence of Contender
        The methods, with their options.
    classifiers : tuple of str
        The models that score a selection. With none, it is scored against the true graph.
    repeats : int
        The number of samples against a truth, and otherwise of folds.
    seed : int
        The first sample's, and that of the folds.
    time_limit : float or None
        CPU seconds for one method on one sample or fold.
    common : mapping
        Options that every method takes, such as `alpha`.

    Examples
    --------
    >>> import mbcore
    >>> asia = Source("asia", mbcore.load_network("asia"), rows=500)
    >>> len(Experiment([asia], [Contender("dcmb"), Contender("iamb")], repeats=3).cells)
    6
    """

    sources: Sequence[Source]
    contenders: Sequence[Contender]
    classifiers: tuple[str, ...] = ()
    repeats: int = REPEATS.default
    seed: int = 0
    time_limit: float | None = TIME_LIMIT.default
    common: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def cells(self) -> list[Trial]:
        """Check the design, and list its cells. All methods meet the same samples and folds."""
        self._check()
        cells = []
        for source in self.sources:
            for place, (repeat, split) in enumerate(self._repeats(source).items()):
                for entry in self.contenders:
                    key = Key(source.name, source.n_rows, entry.title, repeat)
                    seed = repeat if split is None else self.seed
                    options = self._options(entry, source.tuned.get(entry.title, {}))
                    cells.append(
                        Trial(
                            key,
                            place == 0,
                            source,
                            seed,
                            entry.method,
                            options | source.columns,
                            check_classifiers(self.classifiers),
                            split,
                            self.time_limit,
                        )
                    )
        return cells

    def with_baselines(self) -> Experiment:
        """Add "all features" and a constant guess, if this is a test of prediction."""
        named = {entry.method for entry in self.contenders}
        extra = [Contender(name) for name in BASELINES if self.classifiers and name not in named]
        return replace(self, contenders=[*self.contenders, *extra])

    def settings(self) -> dict[str, Any]:
        """Return everything on which the results depend, as plain data."""
        return {
            "cells": len(self.cells),
            "data": [source.settings(self.seed) for source in self.sources],
            "methods": {
                entry.title: {"method": entry.method, **self._options(entry, {})}
                for entry in self.contenders
            },
            **{key: getattr(self, key) for key in ("classifiers", "repeats", "seed", "time_limit")},
        }

    def _options(self, entry: Contender, tuned: Mapping[str, Any]) -> dict[str, Any]:
        """Check a contender's options, and spell out the defaults."""
        given = {"seed": self.seed, **self.common, **entry.options, **tuned}
        if entry.method in BASELINES:
            return checked(registry.COMMON, given)
        common, own = split_options(registry.find(entry.method), given)
        return checked(registry.COMMON, common) | own

    def _repeats(self, source: Source) -> dict[int, Split | None]:
        """Number the folds, or else the samples by their seeds."""
        data = source.draw(self.seed)
        column_list(data, [*source.targets, *source.exclude, *source.keep])
        if not self.classifiers:
            if data.truth is None:
                raise InputError(
                    f"The true graph of {source.name} is unknown. Give one, or compare by accuracy."
                )
            return dict.fromkeys(
                range(self.seed, self.seed + (self.repeats if source.drawn else 1))
            )
        if len(source.targets) != 1:
            raise InputError(f"Cross-validation needs one target in {source.name}. Name one.")
        given = self.repeats if source.folds is None else source.folds
        return dict(
            enumerate(splits(source.prepared(self.seed), source.targets[0], given, self.seed), 1)
        )

    def _check(self) -> None:
        REPEATS.check(self.repeats)
        TIME_LIMIT.check(self.time_limit)
        SEED.check(self.seed)
        if not self.sources or not self.contenders:
            raise InputError("There is nothing to compare. Choose data and at least one method.")
        if not self.classifiers and any(entry.method in BASELINES for entry in self.contenders):
            raise InputError("The baselines only predict. Name a classifier, or leave them out.")
        names = [entry.title for entry in self.contenders]
        names += [f"{source.name} with {source.n_rows:,} rows" for source in self.sources]
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise InputError(f"{repeated[0]} is listed twice. Remove or rename one.")
