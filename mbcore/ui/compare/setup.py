"""The Compare page's controls. They live in the link, and can name no path or cluster."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from mbcore.evaluation.experiment import Contender, Experiment, Source
from mbcore.independence.registry import is_oracle
from mbcore.methods.registry import COMMON, METHODS
from mbcore.networks.bundled import NETWORKS, load_network
from mbcore.prediction.classifiers import CLASSIFIER
from mbcore.reading import bundled_tables
from mbcore.ui.shell import charts, controls, state, wording
from mbcore.ui.shell.choice import Choice
from mbcore.view import measures
from mbcore.words import joined, listed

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

    def able(self, choice: Choice) -> list[str]:
        """List the methods that take part: on the oracle, only those that make tests."""
        oracle = is_oracle(choice.options["test"])
        return [name for name in self.methods if METHODS[name].tests or not oracle]

    def experiment(self, choice: Choice) -> Experiment:
        own = () if self.every_target else (choice.target,)
        data, unseen = choice.network or choice.dataset, (*choice.exclude, *choice.settings.hidden)
        roles = choice.settings.roles | choice.settings.knowledge.as_options()
        sources = [
            Source(
                choice.title,
                data,
                own,
                rows,
                exclude=unseen,
                keep=choice.keep,
                roles=roles,
            )
            for rows in self.sizes
        ]
        sources += [source for name in self.more for source in self._bundled(name)]
        common = {option.name: choice.options[option.name] for option in COMMON}
        seed = common.pop("seed")
        contenders = [Contender(name, own_options(choice, name)) for name in self.able(choice)]
        return Experiment(
            sources, contenders, self.classifiers, self.repeats, seed, self.limit, common
        ).with_baselines()

    def describe(self, choice: Choice) -> str:
        subject = f"{'Every target' if self.every_target else choice.target} in {choice.title}"
        rows = choice.dataset.n_rows
        if not choice.network and self.sizes != (rows,):
            subject += f", on {joined([f'{size:,}' for size in self.sizes])} of its {rows:,} rows"
        more = f", and {len(self.more)} more" if self.more else ""
        return subject + more + (", with the oracle" if is_oracle(choice.options["test"]) else "")

    def key(self, choice: Choice) -> Hashable:
        """Identify all that the experiment's results depend on."""
        design = {name: value for name, value in vars(self).items() if name != "balanced"}
        options = [own_options(choice, name) for name in self.methods]
        return (
            choice.data_key,
            choice.title,
            choice.target,
            repr((design, choice.common(), options)),
        )

    def _bundled(self, name: str) -> list[Source]:
        if name in bundled_tables.TABLES:
            table = bundled_tables.load_table(name)
            return [Source(bundled_tables.TABLES[name], table, (bundled_tables.TARGET,))]
        network = load_network(name)
        targets = () if self.every_target else (network.default_target,)
        sizes = dict.fromkeys(min(rows, SIZES[-1]) for rows in self.sizes)
        return [Source(network.title, network, targets, rows) for rows in sizes]


def own_options(choice: Choice, method: str) -> dict[str, Any]:
    """Return the options that the visitor has set for one method. `unseen` states them."""
    specs = [spec for spec in METHODS[method].options if spec not in COMMON]
    return {spec.name: choice.settings.option(spec.name, method) for spec in specs}


def unseen(choice: Choice, methods: Sequence[str]) -> str:
    """Say what shapes a comparison of these methods and is not in the sidebar."""
    sentences = []
    for name in (name for name in methods if name != choice.method):
        own = own_options(choice, name)
        if changed := wording.options((o for o in METHODS[name].options if o.name in own), own):
            sentences.append(f"{METHODS[name].title} runs with {changed}, as you set it.")
    idle = [METHODS[name].title for name in methods if not METHODS[name].tests]
    if idle and is_oracle(choice.options["test"]):
        sentences.append(f"Left out, having no tests for the oracle to answer: {listed(idle)}.")
    return " ".join(sentences)


def judge(choice: Choice) -> bool:
    """Ask how to judge the methods, and say whether that is by the truth."""
    known = choice.dataset.truth is not None
    by = state.param_among("by", _JUDGES) if known else "accuracy"
    look = {"disabled": not known, "label_visibility": "collapsed"}
    controls.segments("Judge by", _JUDGES, by, state.param_setter("by"), **look)
    return by == "truth"


def methods(choice: Choice) -> tuple[str, ...]:
    chosen = state.params_among("methods", METHODS, dict.fromkeys([choice.method, *RIVALS]))
    controls.multiselect(
        "Methods",
        {name: method.title for name, method in METHODS.items()},
        chosen,
        state.param_setter("methods"),
        placeholder="Choose the methods to compare",
        wrap=charts.narrow(),
        label_visibility="collapsed",
    )
    return chosen


def details(choice: Choice, chosen: tuple[str, ...], by_truth: bool) -> Design:
    """Draw the rest of the controls, and return the design that all of them describe."""
    rows, drawn = choice.dataset.n_rows, choice.network is not None
    offered = sorted({rows, *(size for size in SIZES if drawn or size < rows)})
    usual = offered[: offered.index(rows) + 1][-3:] if drawn and by_truth else [rows]
    sizes = state.params_among("sizes", offered, usual) or (rows,)
    controls.pills("Rows", {n: f"{n:,}" for n in offered}, sizes, state.param_setter("sizes"))

    classifiers: tuple[str, ...] = ()
    every_target = balanced = False
    if by_truth:
        repeats = _pick("Samples of each size", "seeds", SEEDS, 5)
        every_target = toggle("Average over every target", "every")
    else:
        repeats = _pick("Folds", "folds", FOLDS, 5)
        kind = "r2" if choice.dataset.is_numeric(choice.target) else "accuracy"
        models = {name: measures.model(f"{name}.{kind}") for name in CLASSIFIER.choices}
        classifiers = state.params_among("classifiers", models, ["nb", "knn", "tree"]) or ("nb",)
        controls.pills("Models", models, classifiers, state.param_setter("classifiers"))
        balanced = toggle("Balanced accuracy, which weighs every class alike", "balanced")

    titles = bundled(choice, by_truth)
    more = state.params_among("more", titles)
    controls.multiselect(
        "More data sets", titles, more, state.param_setter("more"), placeholder="None"
    )
    limit = _pick("CPU seconds allowed for each run", "limit", LIMITS, 10)
    ordered = tuple(sorted(sizes))
    return Design(chosen, classifiers, balanced, every_target, ordered, repeats, more, limit)


def bundled(choice: Choice, by_truth: bool) -> dict[str, str]:
    """Title the data that can join the visitor's own."""
    titles = NETWORKS if by_truth else bundled_tables.TABLES | NETWORKS
    return {name: title for name, title in titles.items() if title != choice.title}


def _pick(label: str, name: str, allowed: Sequence[int], default: int) -> int:
    return controls.switch(name, label, allowed, default, label_visibility="visible")


def toggle(label: str, name: str) -> bool:
    value = state.param_among(name, (False, True))
    controls.toggle(label, value, state.param_setter(name))
    return value
