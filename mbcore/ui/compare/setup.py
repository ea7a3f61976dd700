"""The Compare page's controls. They live in the link, and can name no path or cluster."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st

from mbcore.evaluation.experiment import Contender, Experiment, Source
from mbcore.independence.registry import is_oracle
from mbcore.methods.registry import COMMON, METHODS
from mbcore.networks.bundled import NETWORKS, load_network
from mbcore.reading import bundled_tables
from mbcore.ui.shell import controls, state
from mbcore.ui.shell.choice import Choice
from mbcore.view.measures import SHORT

T = TypeVar("T")

RIVALS = ("dcmb", "iamb", "fbed", "mmmb", "pcmb", "ccmb")
SIZES = (100, 250, 500, 1000, 2500, 5000, 10_000)
SEEDS = (1, 3, 5, 10, 20)
FOLDS = (2, 3, 5, 10)
LIMITS = (1, 5, 10, 30, 60, 300)
_JUDGES = {"truth": "The truth", "accuracy": "Prediction"}


@dataclass(frozen=True)
class Design:
    methods: tuple[str, ...]
    classifiers: tuple[str, ...]
    """Empty against the truth."""
    balanced: bool
    every_target: bool
    sizes: tuple[int, ...]
    repeats: int
    more: tuple[str, ...]
    """Further bundled data."""
    limit: int

    def experiment(self, choice: Choice) -> Experiment:
        own = () if self.every_target else (choice.target,)
        sources = [
            Source(
                choice.title,
                choice.network or choice.dataset,
                own,
                rows,
                exclude=choice.exclude,
                keep=choice.keep,
            )
            for rows in self.sizes
        ]
        sources += [source for name in self.more for source in self._bundled(name)]
        common, contenders = _options(choice, self.methods)
        seed = common.pop("seed")
        return Experiment(
            sources, contenders, self.classifiers, self.repeats, seed, self.limit, common
        ).with_baselines()

    def describe(self, choice: Choice) -> str:
        subject = f"{'Every target' if self.every_target else choice.target} in {choice.title}"
        oracle = is_oracle(choice.options_for(RIVALS[0])["test"])
        more = f", and {len(self.more)} more" if self.more else ""
        return subject + more + (", with the oracle" if oracle else "")

    def key(self, choice: Choice) -> Hashable:
        """Identify all that the experiment's results depend on."""
        columns = (choice.title, choice.target, choice.exclude, choice.keep)
        design = {name: value for name, value in vars(self).items() if name != "balanced"}
        return choice.data_key, columns, repr((design, _options(choice, self.methods)))

    def _bundled(self, name: str) -> list[Source]:
        if name in bundled_tables.TABLES:
            return [
                Source(
                    bundled_tables.TABLES[name],
                    bundled_tables.load_table(name),
                    (bundled_tables.TARGET,),
                )
            ]
        network = load_network(name)
        targets = () if self.every_target else (network.default_target,)
        sizes = dict.fromkeys(min(rows, SIZES[-1]) for rows in self.sizes)
        return [Source(network.title, network, targets, rows) for rows in sizes]


def _options(choice: Choice, methods: Sequence[str]) -> tuple[dict[str, Any], list[Contender]]:
    """Return the sidebar's common options, and each method with those set for it."""
    shared = choice.options_for(RIVALS[0])
    common = {option.name: shared[option.name] for option in COMMON}
    return common, [
        Contender(name, {k: v for k, v in choice.options_for(name).items() if k not in common})
        for name in methods
    ]


def judge(choice: Choice) -> bool:
    """Ask how to judge the methods, and say whether that is by the truth."""
    known = choice.dataset.truth is not None
    by = one("by", list(_JUDGES), "truth") if known else "accuracy"
    st.segmented_control(
        "Judge by",
        _JUDGES,
        format_func=_JUDGES.__getitem__,
        required=True,
        disabled=not known,
        label_visibility="collapsed",
        **linked("by", by),
    )
    return by == "truth"


def methods(choice: Choice) -> tuple[str, ...]:
    chosen = several("methods", list(METHODS), list(dict.fromkeys([choice.method, *RIVALS])))
    st.multiselect(
        "Methods",
        METHODS,
        format_func=lambda name: METHODS[name].title,
        placeholder="Choose the methods to compare",
        label_visibility="collapsed",
        **linked("methods", list(chosen)),
    )
    return chosen


def details(choice: Choice, chosen: tuple[str, ...], by_truth: bool) -> Design:
    """Draw the rest of the controls, and return the design that all of them describe."""
    rows, drawn = choice.dataset.n_rows, choice.network is not None
    offered = sorted({rows, *(size for size in SIZES if drawn or size < rows)})
    usual = offered[: offered.index(rows) + 1][-3:] if drawn and by_truth else [rows]
    sizes = several("sizes", offered, usual) or (rows,)
    look: dict[str, Any] = {"selection_mode": "multi", "format_func": "{:,}".format}
    st.pills("Rows", offered, **look, **linked("sizes", list(sizes)))

    classifiers: tuple[str, ...] = ()
    every_target = balanced = False
    if by_truth:
        repeats = _pick("Samples of each size", "seeds", SEEDS, 5)
        every_target = switch("Average over every target", "every")
    else:
        repeats = _pick("Folds", "folds", FOLDS, 5)
        classifiers = several("classifiers", list(SHORT), ["nb", "knn", "tree"]) or ("nb",)
        look = {"selection_mode": "multi", "format_func": SHORT.__getitem__}
        st.pills("Classifiers", SHORT, **look, **linked("classifiers", list(classifiers)))
        balanced = switch("Balanced accuracy, which weighs every class alike", "balanced")

    titles = bundled(choice, by_truth)
    more = several("more", list(titles), [])
    look = {"format_func": titles.__getitem__, "placeholder": "None"}
    st.multiselect("More data sets", titles, **look, **linked("more", list(more)))
    limit = _pick("CPU seconds allowed for each run", "limit", LIMITS, 10)
    ordered = tuple(sorted(sizes))
    return Design(chosen, classifiers, balanced, every_target, ordered, repeats, more, limit)


def bundled(choice: Choice, by_truth: bool) -> dict[str, str]:
    """Title the data that can join the visitor's own."""
    titles = NETWORKS if by_truth else bundled_tables.TABLES | NETWORKS
    return {name: title for name, title in titles.items() if title != choice.title}


def one(name: str, allowed: Sequence[T], default: T) -> T:
    """Read a parameter of the link. Whatever is not among the allowed values is ignored."""
    return next((value for value in allowed if str(value) == state.param(name)), default)


def several(name: str, allowed: Sequence[T], default: Sequence[T]) -> tuple[T, ...]:
    if (given := state.param(name)) is None:
        return tuple(default)
    by_text = {str(value): value for value in allowed}
    return tuple(by_text[word] for word in dict.fromkeys(given.split(",")) if word in by_text)


def linked(name: str, value: object) -> dict[str, Any]:
    """Return the arguments that tie a widget to a parameter of the link."""

    def store(new: object) -> None:
        state.set_param(name, ",".join(map(str, new)) or "none" if isinstance(new, list) else new)

    return controls.bound(name, value, store)


def _pick(label: str, name: str, allowed: Sequence[int], default: int) -> int:
    value = one(name, allowed, default)
    st.segmented_control(label, allowed, required=True, **linked(name, value))
    return value


def switch(label: str, name: str) -> bool:
    value = one(name, (True, False), False)
    st.toggle(label, **linked(name, value))
    return value
