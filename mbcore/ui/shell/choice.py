"""What the visitor has chosen, checked against the data, and the results that follow from it."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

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
from mbcore.ui.shell import sources, state, work
from mbcore.ui.shell.link import Settings
from mbcore.view.graph.layout import IN_VIEW
from mbcore.words import listed

_TARGET_NAMES = ("target", "class", "label", "outcome", "y")


@dataclass(frozen=True)
class Choice:
    dataset: Dataset
    network: Network | None
    """The network that the rows were drawn from, if any."""
    title: str
    """The name of the network or file. It may be the visitor's text."""
    target: str
    method: str
    exclude: tuple[str, ...]
    keep: tuple[str, ...]
    private: bool
    """Whether the data is the visitor's own, so that nothing made from it may be shared."""
    data_key: Hashable
    """Identifies the rows and their truth, for `work.run`."""
    _problems: Memo

    @cached_property
    def options(self) -> dict[str, Any]:
        """The common options and the method's own."""
        return self.options_for(self.method)

    def options_for(self, method: str) -> dict[str, Any]:
        """Return the options that the visitor has set for a method, or their defaults."""
        options = {
            o.name: state.option(o.name, method) for o in (*COMMON, *METHODS[method].options)
        }
        if is_oracle(options["test"]) and not self.has_oracle(method):
            options["test"] = AUTO
        return options

    def has_oracle(self, method: str) -> bool:
        return self.dataset.truth is not None and METHODS[method].tests

    @property
    def key(self) -> Hashable:
        """Identifies all of this choice, for `work.run`."""
        columns = (self.target, self.exclude, self.keep)
        return self.data_key, columns, self.method, tuple(self.options.items())

    def common(self) -> dict[str, Any]:
        """Return the arguments of `Problem`. Once `key` has been read, any thread may ask."""
        options = {option.name: self.options[option.name] for option in COMMON}
        return options | {"exclude": self.exclude, "keep": self.keep}

    def problem(self) -> Problem:
        """Return the target's problem, with the tests already made. See `common`."""
        return self._problem(self.target, self.common())

    def _problem(self, target: str | None, common: dict[str, Any]) -> Problem:
        key = (self.data_key, target, repr(sorted(common.items())))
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
        """Run a method, with progress and Stop. If the visitor stops it, the page ends here."""
        entry, target = METHODS[method or self.method], target or self.target
        columns = {"exclude": self.exclude, "keep": self.keep}
        options = {**self.options_for(entry.name), **columns, **overrides}
        common, own = split_options(entry, options | ({"test": ORACLE.name} if oracle else {}))
        rows_of = None if entry.whole_table else target

        def run() -> Result:
            return self._problem(rows_of, common).select(target, entry.name, **own)

        variant = " on the oracle" if oracle else " with other settings" if overrides else ""
        key = (self.data_key, target, repr(common), repr(own))
        return work.need(f"Running {entry.title}{variant}", key, run, shared=not self.private)


def current() -> Choice:
    """Load the data, and put right any setting that does not fit it, with a notice."""
    try:
        dataset, network = sources.load()
    except InputError as error:
        state.notify(f"The network in this link cannot be used, so LUCAS is shown. {error}")
        state.change(data=Settings.data, network="")
        dataset, network = sources.load()
    _fit_columns(dataset, network)
    work.note_size(dataset.n_rows * len(dataset.names))
    now, upload = state.settings(), sources.upload()
    truth = dataset.truth
    if now.data in NETWORKS:
        data_key: Hashable = (now.data, now.rows, now.seed)
    else:
        data_key = (dataset.hash, None if truth is None else frozenset(truth.edges))
    title = upload.name if upload else network.title if network else ""
    private = now.data not in NETWORKS
    return Choice(
        dataset,
        network,
        title,
        now.target,
        state.method(),
        now.exclude,
        now.keep,
        private,
        data_key,
        st.session_state.setdefault("mb.problems", Memo(2)),
    )


def _fit_columns(dataset: Dataset, network: Network | None) -> None:
    now, names = state.settings(), set(dataset.names)
    if absent := [n for n in (now.target, *now.exclude, *now.keep) if n and n not in names]:
        state.notify(f"This data has no column {listed(absent)}, so that choice was ignored.")
    target = now.target if now.target in names else _default_target(dataset, network)
    exclude = tuple(n for n in now.exclude if n in names and n != target)
    keep = tuple(n for n in now.keep if n in names and n != target and n not in exclude)
    state.change(target=target, exclude=exclude, keep=keep)


def _drawable_target(network: Network) -> str:
    """Return the variable with the largest blanket that can be read in one picture."""
    sizes = {name: len(network.blanket(name)) for name in network.variables}
    return max(sizes, key=lambda name: sizes[name] if sizes[name] < IN_VIEW else -sizes[name])


def _default_target(dataset: Dataset, network: Network | None) -> str:
    if network:
        return network.target or _drawable_target(network)
    usable = [name for name in dataset.names if name not in dataset.left_out] or dataset.names
    return next((name for name in usable if name.casefold() in _TARGET_NAMES), usable[-1])
