"""A method's answer, in names."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from mbcore.data.survival import event_flags
from mbcore.methods import registry
from mbcore.options import plain
from mbcore.trace import Trace
from mbcore.words import listed

if TYPE_CHECKING:
    import networkx as nx

    from mbcore.data.dataset import Dataset
    from mbcore.explain.why import Explanation
    from mbcore.methods.selection import Details, Selection
    from mbcore.problem import Problem

D = TypeVar("D")

FORMAT = 1
"""The version of `Result.to_dict`."""


@dataclass(eq=False, repr=False)
class Result:
    """The features selected for one target, and how they were found."""

    problem: Problem
    target: str
    method: str
    options: Mapping[str, Any]
    """The method's own options. `settings` adds the common ones."""
    selection: Selection
    n_tests: int
    variable: int | None
    """The target's number, or None for a constant column in `select_all`."""
    _trace: Trace | None = None
    reason: str = ""
    """Why this method ran, if none was named."""

    def name(self, x: int) -> str:
        """Name a variable: of several copies, the target or a kept one, or else the first."""
        if x == self.variable:
            return self.target
        return self.problem.kept_names.get(x) or self.problem.ci.encoding.names[x]

    def _names(self, variables: Iterable[int]) -> list[str]:
        names = self.problem.ci.encoding.names
        return [names[x] for x in variables]

    @property
    def data(self) -> Dataset:
        """The rows and columns in use."""
        return self.problem.data

    @property
    def truth(self) -> nx.DiGraph | None:
        """The true graph, if one is known and it covers the target. What was excluded is hidden."""
        return self.problem.truth if self.target in (self.data.truth or ()) else None

    @property
    def settings(self) -> dict[str, Any]:
        """Keyword arguments with which `select` repeats this result."""
        return {"method": self.method, **self.problem.settings, **self.options}

    @property
    def selected(self) -> list[str]:
        """The columns: the method's own, then any copy of the target, then the kept ones."""
        if not (roles := self.data.roles).lags:
            return self.features
        return list(dict.fromkeys(map(roles.source, self.features)))

    @property
    def features(self) -> list[str]:
        """`selected` as columns of `data`, in which each lag is one, such as "price (lag 2)"."""
        return self._names(self.selection.members) + self.target_copies[:1] + self.kept

    @property
    def lags(self) -> dict[str, list[int]]:
        """In a series, the lags that matter for each selected column. 0 is the present."""
        roles, found = self.data.roles, dict[str, list[int]]()
        for feature in self.features if "time" in roles.stated else ():
            name, lag = roles.lags.get(feature, (feature, 0))
            found.setdefault(name, []).append(lag)
        return {name: sorted(lags) for name, lags in found.items()}

    @property
    def neighbours(self) -> list[str]:
        """Parents and children, if the method tells them from spouses."""
        return self._names(self.selection.neighbours)

    @property
    def spouses(self) -> list[str]:
        return self._names(sorted(self.selection.spouses))

    @property
    def via(self) -> dict[str, list[str]]:
        """Each spouse, with the neighbours through which it was found."""
        return {self.name(y): self._names(xs) for y, xs in sorted(self.selection.spouses.items())}

    @property
    def roles(self) -> dict[str, str]:
        """What each selected feature is to the target, as far as the method can tell."""
        roles = dict.fromkeys(self.features, "selected")
        roles |= dict.fromkeys(self.neighbours, "neighbour") | dict.fromkeys(self.spouses, "spouse")
        roles |= dict.fromkeys(self.target_copies[:1], "copy of the target")
        return roles | dict.fromkeys(self.kept, "kept")

    @property
    def recovered(self) -> list[str]:
        """Neighbours that the OR rule brought back."""
        return self._names(sorted(self.selection.recovered))

    @property
    def removed(self) -> list[str]:
        """Neighbours that the AND rule took out. They may have returned as spouses."""
        return self._names(sorted(self.selection.removed))

    @property
    def kept(self) -> list[str]:
        return list(self.problem.keep)

    @property
    def target_copies(self) -> list[str]:
        """Columns that repeat the target. They are set aside in the run, and then selected."""
        if self.variable is None or not self.problem.has_copies:
            return []
        return [n for n in self.problem.ci.encoding.copies(self.variable) if n != self.target]

    @property
    def untestable(self) -> list[str]:
        """Features never admitted because there are too few rows to test them at all."""
        return self._names(self.selection.untestable)

    @property
    def unverified(self) -> list[str]:
        """Members that stay only because there are too few rows to test them given another."""
        ci, found = self.problem.ci, self.selection
        members = {*(found.neighbours or found.members), *found.removed} - {*found.recovered}
        tested = registry.METHODS[self.method].tests and ci.cap > 0
        if self.variable is None or not tested or len(members) < 2:
            return []
        search = ci.search(self.variable, members)
        search.separate(within=sorted(members), smallest=1, largest=1)
        return self._names(x for x in search.untested() if x not in found.removed)

    @property
    def stand_ins(self) -> dict[str, list[str]]:
        """For each selected feature that has any, the columns that could take its place."""
        encoding, equivalent = self.problem.ci.encoding, self.selection.stand_ins or {}
        found = {}
        for name in self.features:
            if (x := encoding.variable(name)) is not None:
                alike = [n for y in (x, *equivalent.get(x, ())) for n in encoding.copies(y)]
                found[name] = [n for n in alike if n not in (name, self.target)]
        return {name: others for name, others in found.items() if others}

    @property
    def scores(self) -> dict[str, float] | None:
        """A figure for each feature, best first, if the method ranks."""
        return self._by_name(self.selection.scores)

    @property
    def probabilities(self) -> dict[str, float] | None:
        """Each feature's probability of being in the blanket, if the method gives one."""
        return self._by_name(self.selection.probabilities)

    def _by_name(self, values: Mapping[int, float] | None) -> dict[str, float] | None:
        return None if values is None else {self.name(x): float(v) for x, v in values.items()}

    @property
    def graph(self) -> nx.DiGraph:
        """The learnt graph, or else the blanket's links. Opposite arcs are an undirected edge."""
        import networkx as nx

        graph = nx.DiGraph()
        graph.add_nodes_from([self.target, *self.features])
        if self.selection.graph:
            nodes, numbered = self.selection.graph()
            graph.add_nodes_from(map(self.name, nodes))
            arcs = [(self.name(a), self.name(b)) for a, b in numbered]
        else:
            arcs = self._links()
        known = self.data.knowledge
        graph.add_edges_from(known.obeyed(arcs, graph) if known else arcs)
        return graph

    def _links(self) -> list[tuple[str, str]]:
        """Join the target to its neighbours, and meet each spouse in a collider if that can be."""
        target, known = self.target, self.data.knowledge
        arcs = [arc for name in self.neighbours for arc in ((target, name), (name, target))]
        children = set()
        for spouse, child in ((s, c) for s, through in self.via.items() for c in through):
            arcs.append((spouse, child))
            if known.forbids(target, child) or known.forbids(spouse, child):
                arcs.append((child, spouse))
            else:
                children.add(child)
        return [(a, b) for a, b in arcs if not (b == target and a in children)]

    @property
    def details(self) -> Details | None:
        """What else this method reports, if anything."""
        return self.selection.details

    def details_as(self, kind: type[D]) -> D:
        """Return `details`, for code that knows which method ran."""
        if not isinstance(details := self.details, kind):
            raise TypeError(f"This result of {self.method} has no {kind.__name__}.")
        return details

    @property
    def notes(self) -> list[str]:
        """What was done to the data, and what limits the result, in plain words."""
        notes = [
            *self.data.roles.sentences,
            *self.problem.notes,
            *(self.problem.ci.encoding.notes if registry.METHODS[self.method].encoded else ()),
            *self.selection.notes,
        ]
        if copies := self.target_copies:
            notes.append(
                f"{self.target} is repeated exactly by {listed(copies)}, which usually means a "
                "leak. The other features were found as if there were no copy."
            )
        if not self.data.roles.stated.keys() & {"event", "time"} and (
            flags := event_flags(self.data, self.target)
        ):
            notes.append(
                f"Every value of {self.target} is taken as complete. If it is the time until an "
                f"event that not all rows saw, say which marks the event: {listed(flags)}."
            )
        return notes

    @property
    def trace(self) -> Trace:
        """The steps, recorded by a second run on first use unless `select` was told to trace."""
        if self._trace is None:
            self._trace = self.problem.trace(self.variable, self.method, self.options)
        return self._trace

    def why(self, name: str) -> Explanation:
        """Explain why a feature is in or out: the decisions on it, and the deciding test.

        Args:
            name: Any column of the table.

        Returns:
            An `Explanation`, which `print` tells and a notebook draws.

        Raises:
            InputError: If the table has no such column.
        """
        from mbcore.explain.why import why

        return why(self, name)

    def to_dict(self) -> dict[str, Any]:
        """Return the result as plain data for JSON."""
        lists = ("selected", "neighbours", "spouses", "recovered", "removed", "kept", "unverified")
        extras = ("untestable", "stand_ins", "scores", "probabilities", "notes", "n_tests")
        return {
            "format": FORMAT,
            "target": self.target,
            **{key: getattr(self, key) for key in (*lists, *extras)},
            "settings": {key: plain(value) for key, value in self.settings.items()},
            "method": self.method,
            "reason": self.reason,
            "n_rows": self.data.n_rows,
            "lags": self.lags,
            "row_roles": {name: role._asdict() for name, role in self.data.roles.stated.items()},
        }

    def player(self) -> Any:
        """Return the step player, for display in a notebook.

        If no method was named and the one that ran has no steps, it plays DCMB on the same rows.
        """
        from mbcore.view import notebook

        if self.reason and not registry.METHODS[self.method].pseudocode:
            return notebook.player(self.problem.select(self.target, "dcmb"))
        return notebook.player(self)

    def _repr_html_(self) -> str:
        from mbcore.view import notebook

        return notebook.summary(self)

    def __getstate__(self) -> dict[str, Any]:
        """Pickle the data and the answer. The trace is recorded again when it is needed."""
        learn = self.selection.graph
        selection = replace(self.selection, graph=learn and partial(tuple, learn()))  # type: ignore[arg-type]
        return vars(self) | {"selection": selection, "_trace": None}

    def __repr__(self) -> str:
        return f"<Result of {self.method} for {self.target!r}: {self.selected}>"
