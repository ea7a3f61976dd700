"""The visitor's settings, checked against the data, and the results that follow from them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import streamlit as st

from mbcore.api import split_options
from mbcore.data.dataset import Dataset
from mbcore.errors import InputError
from mbcore.independence.memo import Memo
from mbcore.independence.registry import AUTO, ORACLE, is_oracle
from mbcore.methods.registry import COMMON, METHODS
from mbcore.networks.bundled import NETWORKS
from mbcore.networks.network import Network
from mbcore.problem import Problem
from mbcore.result import Result
from mbcore.ui.shell import sources, state, uploads, work
from mbcore.ui.shell.settings import AUTOMATIC, File, Settings
from mbcore.view.graph.layout import IN_VIEW
from mbcore.words import listed

if TYPE_CHECKING:
    import networkx as nx

_TARGET_NAMES = ("target", "class", "label", "outcome", "y")


@dataclass(frozen=True)
class Choice:
    """All that a page shows follows from this. It never changes, so any thread may read it."""

    settings: Settings
    dataset: Dataset
    network: Network | None
    """The network that the rows were drawn from, if any."""
    title: str
    """The name of the network, or of the file and sheet. It may be the visitor's text."""
    method: str
    """The method that runs on this page."""
    _problems: Memo
    automatic: str = ""
    """Why the method was chosen, if the visitor did not name it."""
    found: Mapping[str, str | None] = field(default_factory=dict)
    """The roles of rows that were found unasked, each with any column that plays it."""

    @property
    def target(self) -> str:
        return self.settings.target

    @property
    def exclude(self) -> tuple[str, ...]:
        return self.settings.exclude

    @property
    def keep(self) -> tuple[str, ...]:
        return self.settings.keep

    @property
    def private(self) -> bool:
        """Whether the data is the visitor's own, so that nothing made from it may be shared."""
        return self.settings.data not in NETWORKS

    @cached_property
    def data_key(self) -> Hashable:
        """Identifies the rows and what is known of them, for `work.run`."""
        now = self.settings
        if not self.private:
            return now.data, now.rows, now.seed, now.hidden, now.knowledge
        return self.dataset.hash, self.network, now.truth and now.truth.cells, now.knowledge

    @cached_property
    def options(self) -> dict[str, Any]:
        """The common options and the method's own."""
        return self.options_for(self.method)

    def options_for(self, method: str) -> dict[str, Any]:
        """Return the options that the visitor has set for a method, or their defaults."""
        specs = (*COMMON, *METHODS[method].options)
        options = {spec.name: self.settings.option(spec.name, method) for spec in specs}
        # The oracle answers only while its switch is on screen.
        if is_oracle(options["test"]) and not (self.has_oracle and METHODS[method].tests):
            options["test"] = AUTO
        return options

    @property
    def has_oracle(self) -> bool:
        return self.dataset.truth is not None and METHODS[self.method].tests

    @property
    def key(self) -> Hashable:
        """Identifies all of this choice, for `work.run`."""
        return self.data_key, self.target, self.method, repr(self.options | self.columns())

    def columns(self) -> dict[str, Any]:
        """Return the arguments of `Problem` that give columns their uses."""
        return {"exclude": self.exclude, "keep": self.keep, **self.settings.roles}

    def common(self) -> dict[str, Any]:
        """Return the arguments of `Problem`."""
        return {option.name: self.options[option.name] for option in COMMON} | self.columns()

    def problem(self) -> Problem:
        """Return the target's problem, with the tests already made."""
        return self._problem(self.target, self.common())

    def _problem(self, target: str | None, common: dict[str, Any]) -> Problem:
        whole, key = ((self.data_key, t, repr(sorted(common.items()))) for t in (None, target))
        self._problems.recall(whole)  # It serves every target, so it is the last to go.
        problem = self._problems.get(key) or Problem(self.dataset, target, **common)
        self._problems.put(key, problem, size=1)
        return problem

    def select(
        self,
        method: str | None = None,
        target: str | None = None,
        oracle: bool = False,
        **overrides: Any,
    ) -> Result:
        """Run a method, with progress and Stop.

        Another method than the sidebar's gets its default options, as its own are out of sight.
        """
        entry, target = METHODS[method or self.method], target or self.target
        options = self.options_for(entry.name)
        if entry.name != self.method:
            options = {option.name: options[option.name] for option in COMMON}
        options |= self.columns() | overrides | ({"test": ORACLE.name} if oracle else {})
        common, own = split_options(entry, options)
        rows_of = None if entry.whole_table else target

        def run() -> Result:
            return self._problem(rows_of, common).select(target, entry.name, **own)

        key = (self.data_key, target, repr(common), repr(own))
        label = f"Running {entry.title}{' on the oracle' if oracle else ''}"
        return work.need(label, key, run, shared=not self.private)


def current() -> Choice:
    """Load the data, and put right any setting that does not fit it, with a notice.

    An automatic method is DCMB until `examined`, which may take a while.
    """
    if table := sources.upload():
        dataset, network, title = table.dataset, None, table.title
        _state_file(dataset, reading=table.options)
    else:
        network = _network()
        dataset, title = sources.sample(network, _fitted_to(network)), network.title
        _state_file(network)
    now = _fitted(dataset, network)
    dataset = sources.knowing(dataset, truth=_truth(dataset), knowledge=now.knowledge)
    now = state.settings()
    work.note_size(dataset.n_rows * len(dataset.names))
    problems = st.session_state.setdefault("mb.problems", Memo(2))
    method = state.pinned() or (Settings.method if now.method == AUTOMATIC else now.method)
    return Choice(now, dataset, network, title, method, problems)


def examined(choice: Choice) -> Choice:
    """Find the roles of a table's rows, and its method if none was named, as `select` does."""
    if choice.network:
        return choice
    automatic = not state.pinned() and choice.settings.method == AUTOMATIC
    common = choice.common()
    if automatic and is_oracle(common["test"]):
        common["test"] = AUTO

    def run() -> dict[str, Any]:
        problem = choice._problem(choice.target, common)
        method, why = problem.default_method(choice.target) if automatic else (choice.method, "")
        roles = problem.data.roles
        found = {name: roles.stated[name].column for name in roles.found}
        return {"method": method, "automatic": why, "found": found}

    try:
        return replace(choice, **work.need("Looking at the table", (choice.key, automatic), run))
    except InputError:  # The page will meet the same error, with its controls there to mend it.
        return choice


def _network() -> Network:
    try:
        return sources.network()
    except InputError as error:
        state.notify(f"The network in this link cannot be used, so LUCAS is shown. {error}")
        state.correct(replace(state.settings(), data=Settings.data, network="", file=None))
        return sources.network()


def _truth(dataset: Dataset) -> nx.DiGraph | None:
    now = state.settings()
    if now.truth is None:
        return None
    try:
        graph = sources.graph(now.truth, uploads.own().files[now.truth.hash], dataset.names)
    except InputError as error:
        state.notify(f"The true graph no longer fits the table, so it was taken off. {error}")
        state.correct(replace(now, truth=None))
        return None
    state.correct(replace(now, truth=now.truth._replace(cells=sources.cells(graph))))
    return graph


def _state_file(read: Dataset | Network, **more: Any) -> None:
    """Say in the settings what the uploaded file holds, if there is one."""
    if file := (now := state.settings()).file:
        state.correct(replace(now, file=File(file.hash, file.name, sources.cells(read)), **more))


def _fitted_to(network: Network) -> Settings:
    """Hide and set only variables that the network has, and leave at least two in view."""
    now, names = state.settings(), network.variables
    if absent := [name for name in (*now.hidden, *now.interventions) if name not in names]:
        state.notify(f"This network has no variable {listed(absent)}, so that choice was ignored.")
    hidden = tuple(name for name in now.hidden if name in names)[: max(0, len(names) - 2)]
    interventions = {name: to for name, to in now.interventions.items() if name in names}
    state.correct(replace(now, hidden=hidden, interventions=interventions))
    return state.settings()


def _fitted(dataset: Dataset, network: Network | None) -> Settings:
    now, names = state.settings(), set(dataset.names)
    if absent := now.absent(names):
        state.notify(f"This data has no column {listed(absent)}, so that choice was ignored.")
    now = now.among(names)
    target = now.target or _default_target(dataset, network)
    state.correct(replace(now.freeing([target], names), target=target))
    return state.settings()


def _default_target(dataset: Dataset, network: Network | None) -> str:
    if network is None:
        usable = [name for name in dataset.names if name not in dataset.left_out] or dataset.names
        return next((name for name in usable if name.casefold() in _TARGET_NAMES), usable[-1])
    if network.target in dataset.names:
        return str(network.target)
    # The largest blanket that can be read in one picture.
    sizes = {name: len(network.blanket(name)) for name in dataset.names}
    return max(sizes, key=lambda name: sizes[name] if sizes[name] < IN_VIEW else -sizes[name])
