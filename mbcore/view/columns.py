"""A table's columns described one to a row, to check that a file was read as it was meant."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from mbcore.data.dataset import Dataset
from mbcore.data.leaks import leaks
from mbcore.data.roles import ROLES, Roles
from mbcore.independence.treatments import treatments
from mbcore.networks.linear import Equation
from mbcore.networks.network import Network
from mbcore.problem import Problem
from mbcore.words import listed

USES = ("feature", "target", "keep", "exclude")
ROLE_USES = (*ROLES, "environment")
LEFT_OUT, DATE = "left out", "date"
_BARS = 16


@dataclass(frozen=True, eq=False)
class Survey:
    """What becomes of every column, given a target and the common options."""

    data: Dataset
    uses: dict[str, str]
    done: dict[str, str]
    leaks: dict[str, float]
    notes: tuple[str, ...]
    roles: Roles

    @classmethod
    def of(cls, problem: Problem, target: str, environment: str | None = None) -> Survey:
        data, excluded = problem.source, problem.settings["exclude"]
        roles = problem.data.roles
        uses = {
            **dict.fromkeys(data.names, "feature"),
            **dict.fromkeys(data.left_out, LEFT_OUT),
            **dict.fromkeys(problem.keep, "keep"),
            **dict.fromkeys(excluded, "exclude"),
            **({environment: "environment"} if environment else {}),
            **{role.column: name for name, role in roles.stated.items() if role.column},
            target: "target",
        }
        done = dict(zip(problem.data.names, treatments(problem.ci.encoding, target), strict=True))
        done |= problem.data.left_out
        done |= dict.fromkeys(excluded, "excluded: no method sees it")
        suspects = {n: share for n, share in leaks(problem.data, target).items() if n in uses}
        for name, share in suspects.items():
            done[name] = f"⚠ possible leak: explains {share:.0%} of the target"
        return cls(data, uses, done, suspects, (*data.notes, *problem.notes), roles)

    def counts(self) -> dict[str, str]:
        """Return the page's headline figures."""
        numeric = int(self.data.numeric.sum())
        counts = {
            "rows": self.data.n_rows,
            "categories": len(self.data.names) - numeric,
            "numeric": numeric,
            LEFT_OUT: len(self.data.left_out),
        }
        return {label: f"{count:,}" for label, count in counts.items()}

    def groups(self) -> dict[str, Sequence[str]]:
        """Return the sets of columns that are worth a look of their own, unless empty."""
        data, gappy = self.data, set(self.data.incomplete())
        groups: dict[str, Sequence[str]] = {
            "All": data.names,
            "Numeric": [data.names[i] for i in np.flatnonzero(data.numeric)],
            "With gaps": [name for name in data.names if name in gappy],
            "Left out": list(data.left_out),
            "Possible leaks": list(self.leaks),
        }
        return {label: names for label, names in groups.items() if names}

    def table(self, names: Sequence[str]) -> pd.DataFrame:
        """Describe some columns."""
        rows = [
            (name, self.uses[name], *_described(self.data, name), self.done[name]) for name in names
        ]
        headings = ["Column", "Use", "Type", "Levels", "Values", "Missing", "Histogram", "Done"]
        return pd.DataFrame(rows, columns=headings)


def _described(data: Dataset, name: str) -> tuple[str, int, str, float, list[int]]:
    """Return a column's type, number of distinct values, values in words, gaps and histogram."""
    i, gaps = data.position(name), data.missing(name)
    if not data.numeric[i]:
        counts = np.bincount(data.column(name)[~gaps])
        labels = [str(level)[:30] for level in data.levels[data.slot[i]][:40]]
        bars = counts if len(counts) <= _BARS else np.sort(counts)[::-1][:_BARS]
        n_levels = len(data.levels[data.slot[i]])
        words = ", ".join(labels) + (", …" if n_levels > len(labels) else "")
        return (
            DATE if name in data.dates else "category",
            n_levels,
            words,
            float(gaps.mean()),
            [*bars.tolist(), *[0] * (8 - len(bars))],
        )
    values = np.sort(data.column(name)[~gaps])
    if not len(values):
        return "numeric", 0, "", 1.0, []
    distinct = 1 + int(np.count_nonzero(values[1:] != values[:-1]))
    shares = np.linspace(0, 1, _BARS + 1)[1:-1]
    cuts = np.searchsorted(values, values[0] * (1 - shares) + values[-1] * shares)
    bars = np.diff(cuts, prepend=0, append=len(values))
    words = " to ".join(map(_printed, data.as_written(name, values[[0, -1]])))
    kind = DATE if name in data.dates else "numeric"
    return kind, distinct, words, float(gaps.mean()), bars.tolist()


def _printed(value: object) -> str:
    return f"{value:,.7g}" if isinstance(value, float) else str(value).removesuffix(" 00:00:00")


def first_rows(data: Dataset, n_rows: int, n_columns: int) -> pd.DataFrame:
    """Return the table's top left corner, numbered from 1, with all but plain numbers as text."""
    first = data.take(np.arange(min(n_rows, data.n_rows)))
    top = first.to_frame(data.names[:n_columns], as_written=True)
    for name in top.select_dtypes(exclude="float"):
        top[name] = top[name].astype(object).map(_printed, na_action="ignore")
    return top.set_axis(top.index + 1)


def probability_table(network: Network, name: str) -> pd.DataFrame:
    """Return P(variable | parents) for each combination of their states, or else its weights."""
    if isinstance(variable := network.variables[name], Equation):
        terms = [*zip(variable.parents, variable.weights, strict=True)]
        terms.append(("normal noise", variable.noise))
        return pd.DataFrame(terms, columns=["The sum of", "Times"])
    states, parents, table = variable
    given = product(*(network.variables[parent].states for parent in parents))
    chances = pd.DataFrame(table.reshape(-1, len(states)), columns=[f"P({s})" for s in states])
    return pd.concat([pd.DataFrame(given, columns=list(parents)), chances], axis=1)


def left_out_in_words(data: Dataset) -> str:
    """List the columns that are never features, by reason."""
    by_reason: dict[str, list[str]] = {}
    for name, why in data.left_out.items():
        by_reason.setdefault(why.partition(":")[0].partition(",")[0], []).append(name)
    return "Left out: " + "; ".join(f"{listed(v)} ({k})" for k, v in by_reason.items()) + "."
