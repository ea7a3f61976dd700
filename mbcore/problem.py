"""A table made ready for methods. Exclusion, kept columns and missing targets are handled here."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from pandas.api.types import is_list_like

from mbcore import progress
from mbcore.data.dataset import Dataset
from mbcore.errors import InputError
from mbcore.independence.choice import make_tester
from mbcore.independence.tester import Tester
from mbcore.methods import registry
from mbcore.methods.registry.common import COMMON, TESTING
from mbcore.methods.selection import Selection
from mbcore.options import checked
from mbcore.result import Result
from mbcore.trace import SILENT, Trace


class Problem:
    """Rows, columns and a Tester, on which any number of methods and targets share their work.

    Rows in which `target` is missing are dropped. `common` holds the common options.
    """

    def __init__(
        self,
        data: Dataset,
        target: str | None = None,
        exclude: Iterable[str] = (),
        keep: Iterable[str] = (),
        **common: Any,
    ) -> None:
        self.source = data
        self.keep, exclude = column_list(data, keep), column_list(data, exclude)
        self.settings = {**checked(COMMON, common), "exclude": exclude, "keep": self.keep}
        self.notes: list[str] = []
        if both := [name for name in exclude if name in self.keep]:
            raise InputError(f"{both[0]!r} is both excluded and kept. Choose one.")
        if target is not None and (missing := data.missing(target)).any():
            data = data.take(~missing)
            self.notes.append(f"Rows dropped because {target} is missing: {missing.sum():,}.")
        if exclude:
            data = data.without(exclude)
        self.data = data = self._with_kept(data)
        testing = {option.name: self.settings[option.name] for option in TESTING}
        self.ci = _fit(data, keep=self.keep, **testing)
        self.has_copies = (self.ci.encoding.variable_of >= 0).sum() > self.ci.n_variables
        self.kept_names = {self.ci.encoding.variable(name): name for name in reversed(self.keep)}

    def _with_kept(self, data: Dataset) -> Dataset:
        """Bring back each kept number that was taken for an identifier, as a count of weeks is."""
        left_out = dict(data.left_out)
        for name in filter(data.left_out.__contains__, self.keep):
            if data.is_numeric(name):
                del left_out[name]
            else:
                self.notes.append(f"{name} is kept, but no test can use it ({left_out[name]}).")
        return data if len(left_out) == len(data.left_out) else replace(data, left_out=left_out)

    def variable(self, target: str) -> int:
        """Return the number of a target, or say why it cannot be one."""
        if target in self.settings["exclude"]:
            raise InputError(f"{target!r} is both excluded and the target. Choose one.")
        x = self.ci.encoding.variable(target)
        if x is None:
            if not self.data.varies(target):
                raise InputError(
                    f"The target {target!r} is constant: with at most one class or value, there "
                    "is nothing to explain. Choose another column."
                )
            reason = self.data.left_out.get(target, "too rare in every level").rstrip(".")
            raise InputError(
                f"The target {target!r} was left out ({reason}). Choose another column, or set "
                "its type."
            )
        if x in self.ci.kept:
            raise InputError(f"The target {target!r}, or a copy of it, is kept. Do not keep it.")
        return x

    def each_target(
        self, label: str, whole_table: bool = False
    ) -> Iterator[tuple[Problem, str, int | None]]:
        """Go through the columns that are not kept, as a problem, a name and any variable.

        All share this problem's work, but for those with gaps, which have rows of their own.
        """
        self.ci.all_targets = True
        columns = zip(self.data.names, self.ci.encoding.variable_of.tolist(), strict=True)
        gappy = set() if whole_table else self.data.incomplete()
        for name, x in progress.steps([c for c in columns if c[1] not in self.ci.kept], label):
            if name in gappy:
                own = Problem(self.source, name, **self.settings)
                yield own, name, own.ci.encoding.variable(name)
            else:
                yield self, name, x if x >= 0 else None

    def options(self, method: registry.Method, values: Mapping[str, Any]) -> dict[str, Any]:
        """Check that a method can run here, and return its validated options."""
        if not self.ci.encoding.test.reads_rows and not method.tests:
            raise InputError(f"{method.title} makes no independence tests, so it has no oracle.")
        if method.max_columns and self.ci.n_variables > method.max_columns:
            raise InputError(
                f"{method.title} takes at most {method.max_columns:,} distinct columns, and this "
                f"table has {self.ci.n_variables:,}. Exclude some, or choose another method."
            )
        return checked(method.options, {"seed": self.settings["seed"], **values})

    def select(
        self, target: str, method: str = "dcmb", trace: bool = False, **options: Any
    ) -> Result:
        """Run a method with its own options. `mbcore.select` is this, on a new problem."""
        entry = registry.find(method)
        return self.run(target, self.variable(target), entry, self.options(entry, options), trace)

    def run(
        self,
        target: str,
        x: int | None,
        method: registry.Method,
        options: Mapping[str, Any],
        traced: bool = False,
    ) -> Result:
        """Run a method on checked arguments. A target that is no variable selects nothing."""
        if x is None:
            return Result(self, target, method.name, options, Selection(()), 0, None)
        trace = Trace(self.ci, x) if traced else None
        before = self.ci.n_tests
        selection = method.run(self.ci, x, trace or SILENT, **options)
        n_tests = self.ci.n_tests - before
        return Result(self, target, method.name, options, selection, n_tests, x, trace)

    def trace(self, x: int | None, method: str, options: Mapping[str, Any]) -> Trace:
        """Run a method again, to record its steps."""
        trace = Trace(self.ci, -1 if x is None else x)
        if x is not None:
            registry.METHODS[method].run(self.ci, x, trace, **options)
        return trace


def _fit(data: Dataset, **settings: Any) -> Tester:
    ci = make_tester(data, **settings)
    ci.refit = partial(_fit, **settings)
    return ci


def column_list(data: Dataset, names: Iterable[str] | str | None) -> list[str]:
    """Read one name or several as a list of distinct, existing columns."""
    return [data.names[data.position(name)] for name in dict.fromkeys(map(str, as_list(names)))]


def as_list(columns: Any) -> list[Any]:
    """Read None, one name or number, or several, as a list."""
    if columns is None:
        return []
    return list(columns) if is_list_like(columns) else [columns]
