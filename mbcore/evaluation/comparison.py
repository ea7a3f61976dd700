"""The rows of an experiment, finished or not, summed up for tables and figures."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mbcore.evaluation import runner
from mbcore.evaluation.cross_validation import BASELINES
from mbcore.evaluation.experiment import Experiment, Row
from mbcore.evaluation.ranks import Ranking, rank
from mbcore.evaluation.results_file import FORMAT

COSTS = ("features", "tests", "seconds")
"""The figures of which less is better."""


class Case(NamedTuple):
    data: str
    rows: int


class Summary(NamedTuple):
    """One method on one case, over its samples or folds."""

    status: str
    message: str
    repeats: int
    mean: dict[str, float]
    """Empty unless the status is "ok": a mean without the hard folds would flatter."""
    sd: dict[str, float]


@dataclass(frozen=True, eq=False)
class Comparison:
    """Means, ranks and choices of methods that met the same samples or folds.

    Make one with `of`, from the rows of `runner.run`, or with `load`, from a results file.

    Examples
    --------
    >>> import mbcore
    >>> from mbcore.evaluation.experiment import Contender, Source
    >>> asia = Source("asia", mbcore.load_network("asia"), ("dysp",), rows=500)
    >>> experiment = Experiment([asia], [Contender("iamb")], repeats=2)
    >>> found = Comparison.of(experiment, runner.run(experiment, jobs=1))
    >>> found.summaries["asia", 500]["IAMB"].repeats
    2
    """

    cases: list[Case]
    methods: list[str]
    rows: Sequence[Row]
    pending: int = 0
    """How many cells a results file still lacks."""

    @classmethod
    def of(cls, experiment: Experiment, rows: Iterable[Row]) -> Comparison:
        """Sum up the `rows` that an `experiment` has yielded so far."""
        cases = [Case(source.name, source.n_rows) for source in experiment.sources]
        titles = [entry.title for entry in experiment.contenders]
        return cls(cases, titles, list(rows))

    @classmethod
    def load(cls, results: str | Path) -> Comparison:
        """Sum up the results file at a path, finished or not."""
        settings, rows = runner.load(results)
        cases = [Case(source["name"], source["rows"]) for source in settings["data"]]
        return cls(cases, list(settings["methods"]), rows, settings["cells"] - len(rows))

    @classmethod
    def joined(cls, parts: Sequence[Comparison]) -> Comparison:
        """Put together experiments on other data, or with other methods."""
        return cls(
            list(dict.fromkeys(case for part in parts for case in part.cases)),
            list(dict.fromkeys(name for part in parts for name in part.methods)),
            [row for part in parts for row in part.rows],
        )

    @property
    def data_sets(self) -> list[str]:
        return list(dict.fromkeys(case.data for case in self.cases))

    def sizes(self, data: str) -> list[Case]:
        return sorted(case for case in self.cases if case.data == data)

    @cached_property
    def _groups(self) -> dict[Case, dict[str, list[Row]]]:
        groups: dict[Case, dict[str, list[Row]]] = {case: defaultdict(list) for case in self.cases}
        for row in sorted(self.rows, key=lambda row: row.repeat):
            groups[Case(row.data, row.rows)][row.method].append(row)
        for methods in groups.values():
            # Part-way through, the methods are still judged on the same samples or folds.
            sound = [rows for rows in methods.values() if _trouble(rows) is None]
            reached = Counter(row.repeat for rows in sound for row in rows)
            for rows in sound:
                rows[:] = [row for row in rows if reached[row.repeat] == len(sound)] or rows
        return {
            case: {name: methods[name] for name in self.methods if name in methods}
            for case, methods in groups.items()
        }

    @cached_property
    def summaries(self) -> dict[Case, dict[str, Summary]]:
        """By case and method. A method that has yet to run is absent."""
        return {
            case: {name: _summary(rows) for name, rows in methods.items()}
            for case, methods in self._groups.items()
        }

    def figures(self, data: str | None = None) -> list[str]:
        """Name what was measured, on one data set or on any."""
        rows = (row for row in self.rows if data in (None, row.data))
        return list(dict.fromkeys(figure for row in rows for figure in row.figures))

    def mean(self, case: Case, method: str, figure: str) -> float | None:
        """Return a method's mean figure on a case, or None if it has none."""
        summary = self.summaries[case].get(method)
        return summary.mean.get(figure) if summary else None

    def choices(self, case: Case) -> dict[str, dict[str, float]]:
        """For each method, the share of samples or folds in which it selected each feature."""
        found = {}
        for name, rows in self._groups[case].items():
            if all(row.selected is not None for row in rows):
                counts = Counter(feature for row in rows for feature in row.selected or ())
                found[name] = {feature: n / len(rows) for feature, n in counts.most_common()}
        return found

    def troubles(self) -> list[tuple[Case, str, Summary]]:
        """List the methods that have no figures on a case."""
        return [
            (case, name, summary)
            for case, methods in self.summaries.items()
            for name, summary in methods.items()
            if summary.status != "ok"
        ]

    def ranked(self, figure: str) -> pd.DataFrame:
        """Return the figures on which `ranking` rests.

        A data set counts once every method has reached it, unless none has a figure there. Its
        sizes are not independent, so they are averaged. R² or concordance takes the place of
        accuracy. The constant guess would only inflate the statistic, and is left out.

        Parameters
        ----------
        figure : str
            One of `figures()`, such as "f1" or "nb.accuracy".

        Returns
        -------
        DataFrame
            A row for each data set and a column for each method, with NaN for a method that was
            refused, failed or timed out.
        """
        methods = [name for name in self.methods if name != BASELINES["constant"]]
        table = {}
        for data in self.data_sets:
            cases, measured = self.sizes(data), self.figures(data)
            alike = (f"{figure.partition('.')[0]}.{kind}" for kind in ("r2", "concordance"))
            here = next((name for name in (figure, *alike) if name in measured), figure)
            if all({*methods} <= {*self.summaries[case]} for case in cases):
                means = [[self.mean(case, name, here) for name in methods] for case in cases]
                table[data] = np.array(means, dtype=float).mean(axis=0)
        frame = pd.DataFrame.from_dict(table, orient="index", columns=methods)
        return frame.dropna(how="all", subset=[n for n in methods if n != BASELINES["all"]])

    def ranking(self, figure: str) -> Ranking | None:
        """Rank the methods by one of `figures()`, if `ranked` has two methods and two data sets."""
        frame = self.ranked(figure)
        return rank(frame, not figure.endswith(COSTS)) if min(frame.shape) > 1 else None

    def repeats(self, case: Case) -> int:
        """Count the samples or folds on which a case's means rest."""
        return min((s.repeats for s in self.summaries[case].values() if s.mean), default=0)

    def cells(self) -> pd.DataFrame:
        """Return a line for each cell, with a column for each figure."""
        return pd.DataFrame(
            {
                **row.key._asdict(),
                "status": row.status,
                **row.figures,
                "selected": "; ".join(row.selected or ()),
                "message": row.message,
            }
            for row in sorted(self.rows, key=lambda row: row.key)
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the summaries and every cell as plain data for JSON."""
        return {
            "format": FORMAT,
            "finished": not self.pending,
            "summary": [
                {**case._asdict(), "method": name, **summary._asdict()}
                for case, methods in self.summaries.items()
                for name, summary in methods.items()
            ],
            "cells": [row.to_dict() for row in sorted(self.rows, key=lambda row: row.key)],
        }


def _trouble(rows: Sequence[Row]) -> Row | None:
    return next((row for row in rows if row.status != "ok"), None)


def _summary(rows: Sequence[Row]) -> Summary:
    if trouble := _trouble(rows):
        return Summary(trouble.status, trouble.message, 0, {}, {})
    values: Mapping[str, list[float]] = {
        figure: [row.figures[figure] for row in rows] for figure in rows[0].figures
    }
    spread = np.std(list(values.values()), axis=1, ddof=min(1, len(rows) - 1)).tolist()
    means = {figure: fmean(each) for figure, each in values.items()}
    return Summary("ok", "", len(rows), means, dict(zip(values, spread, strict=True)))
