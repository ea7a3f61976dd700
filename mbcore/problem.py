"""A table made ready for methods. What holds for every method is handled here, once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from pandas.api.types import is_list_like

from mbcore import progress
from mbcore.data.codes import codes_as_levels
from mbcore.data.dataset import Dataset
from mbcore.data.groups import label_codes
from mbcore.data.prepare import ARGUMENTS, prepare
from mbcore.errors import InputError
from mbcore.independence.choice import gaps_that_tell, make_tester
from mbcore.independence.registry import is_oracle
from mbcore.independence.tester import Tester
from mbcore.methods import registry
from mbcore.methods.registry.common import COMMON, TESTING
from mbcore.methods.selection import Selection
from mbcore.options import checked
from mbcore.reading.knowledge import with_knowledge
from mbcore.result import Result
from mbcore.trace import SILENT, Trace

if TYPE_CHECKING:
    import networkx as nx

KNOWLEDGE = ("knowledge", "tiers", "forbidden", "required")


class Problem:
    """Rows, columns and a Tester, on which any number of methods and targets share their work.

    Rows in which `target` is missing are dropped. `common` holds the common options, and the
    roles of rows and the knowledge as `select` takes them.
    """

    def __init__(
        self,
        data: Dataset,
        target: str | None = None,
        exclude: Iterable[str] = (),
        keep: Iterable[str] = (),
        **common: Any,
    ) -> None:
        if not (data.roles.prepared and data.knowledge):
            data = with_knowledge(data, **{name: common.get(name) for name in KNOWLEDGE})
        self.source = data
        self._arguments = _arguments(data, exclude, keep, common)
        self.keep: list[str] = self._arguments["keep"]
        data = _prepared(data, target, self._arguments)
        found = {role: data.roles.stated[role].column for role in data.roles.found}
        self.settings = self._arguments | {role: name for role, name in found.items() if name}
        """The arguments that repeat this problem, with the columns of any roles that were found."""
        self.notes: list[str] = []
        if target is not None:
            data = self._with_target(data, target)
        if exclude := [name for name in self.settings["exclude"] if name not in data.roles.given]:
            data = data.without(exclude)
        data, recoded = codes_as_levels(self._with_kept(data))
        self.data, self.notes = data, self.notes + recoded
        self._testing = {option.name: self.settings[option.name] for option in TESTING}
        targets = [] if target is None else [target]
        self.ci = _fit(data, targets=targets, keep=[*self.keep, *data.roles.given], **self._testing)
        self.has_copies = (self.ci.encoding.variable_of >= 0).sum() > self.ci.n_variables
        self.kept_names = {self.ci.encoding.variable(name): name for name in reversed(self.keep)}

    @cached_property
    def truth(self) -> nx.DiGraph | None:
        """The true graph as these columns show it, if one is known."""
        from mbcore.networks.truth import as_seen

        return None if self.data.truth is None else as_seen(self.data.truth, self)

    def _with_target(self, data: Dataset, target: str) -> Dataset:
        """Drop the rows that cannot be used, and say why."""
        if not (unusable := data.missing(target)).any():
            return data
        if missing := self.source.missing(target).sum():
            self.notes.append(f"Rows dropped because {target} is missing: {missing:,}.")
        if others := unusable.sum() - missing:
            lack = "the event is missing" if "event" in data.roles.stated else "they have no past"
            self.notes.append(f"Rows dropped because {lack}: {others:,}.")
        return data.take(~unusable)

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

        All share this problem's work, but for those with gaps or a past, and those of which
        other columns' gaps tell. These have their own.
        """
        self.ci.all_targets = True
        columns = zip(self.data.names, self.ci.encoding.variable_of.tolist(), strict=True)
        gappy = set() if whole_table else self.data.incomplete()
        if "time" in self.data.roles.stated:
            gappy = set(self.data.names).difference(self.data.left_out)
        for name, x in progress.steps([c for c in columns if c[1] not in self.ci.kept], label):
            if name in gappy or (
                gappy and x >= 0 and gaps_that_tell(self.data, name, **self._testing)
            ):
                own = Problem(self.source, name, **self._arguments)
                yield own, name, own.ci.encoding.variable(name)
            else:
                yield self, name, x if x >= 0 else None

    def default_method(self, target: str) -> tuple[str, str]:
        """Name the method that suits this table, with the reason in one sentence."""
        from mbcore.methods.default import choose

        self.variable(target)
        return choose(self.data, target, self.ci)

    def options(self, method: registry.Method, values: Mapping[str, Any]) -> dict[str, Any]:
        """Check that a method can run here, and return its validated options."""
        if not self.ci.encoding.test.reads_rows and not method.tests:
            raise InputError(f"{method.title} makes no independence tests, so it has no oracle.")
        for name, role in self.data.roles.stated.items():
            check_role(method, name, role.sentence if role.found else None)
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


def _arguments(
    data: Dataset, exclude: Iterable[str], keep: Iterable[str], common: Mapping[str, Any]
) -> dict[str, Any]:
    """Check a problem's arguments, and put them in a plain form that can be stored."""
    if data.roles.prepared:  # It may be part of another problem's table.
        exclude = [name for name in as_list(exclude) if name in data.names]
    exclude, keep = column_list(data, exclude), column_list(data, keep)
    if both := [name for name in exclude if name in keep]:
        raise InputError(f"{both[0]!r} is both excluded and kept. Choose one.")
    roles = {name: common[name] for name in ARGUMENTS if common.get(name) is not None}
    if is_list_like(roles.get("groups")):
        roles["groups"] = label_codes(roles["groups"]).tolist()
    columns = {"exclude": exclude, "keep": keep}
    return checked(COMMON, common) | columns | roles | data.knowledge.as_options()


def _prepared(data: Dataset, target: str | None, arguments: Mapping[str, Any]) -> Dataset:
    if is_oracle(arguments["test"]):  # It reads no rows.
        return data
    names = (*ARGUMENTS, "exclude", "keep")
    return prepare(data, target, **{name: arguments[name] for name in names if name in arguments})


def check_role(method: registry.Method, role: str, found: str | None = None) -> None:
    """Refuse a method that cannot honour a role, which was named or else `found` in the table."""
    if role not in method.roles:
        lacks = {"groups": "grouped rows", "time": "a time order", "event": "censored times"}[role]
        able = [m.name for m in registry.METHODS.values() if role in m.roles][:2]
        raise InputError(
            f"{f'{found} ' * bool(found)}{method.title} cannot allow for {lacks}. Choose a method "
            f"that can, such as {' or '.join(map(repr, able))}"
            f"{f', or give {role}=False if the rows are independent' * bool(found)}."
        )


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
