"""Lessons on why causes matter: levers, hidden causes, directions, and a changing world."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import networkx as nx
import numpy as np

from mbcore.data.dataset import Dataset
from mbcore.direction.causes import causes_of
from mbcore.direction.models import LISTS
from mbcore.direction.shift import Predictors
from mbcore.explain.wording.phrases import named, names, plain
from mbcore.explain.wording.tests import claim
from mbcore.independence.outcomes import Outcome
from mbcore.lessons.kit import Lab, Lesson, bare, example
from mbcore.networks.network import Network
from mbcore.networks.structure import equivalence_class
from mbcore.networks.truth import hidden
from mbcore.view.bars import Bar, Bars
from mbcore.view.course.question import Graphs, Question
from mbcore.view.graph import layout
from mbcore.view.graph.drawing import Edge, Node, Panel

_FEWEST_ROWS = 30
"""A share is quoted only of a group with this many rows."""
_CLEAR = 0.05
"""Two shares that are compared must lie this far apart."""
_TRIED = 3
"""How many of the target's effects are disturbed, in search of one that breaks the lasso."""
_MODELS = {"lasso": "other", "blanket": "other", "causes": "selected"}
_SUMMER = """\
Heat -> Ice_cream : 0.7
Heat -> Drowning : 0.6
Price_cut -> Ice_cream : 0.6
Rough_sea -> Drowning : 0.6
"""


class _Setting(NamedTuple):
    """A variable in one of its states."""

    name: str
    state: str
    code: int

    def __str__(self) -> str:
        return f"{named(self.name)} = {named(self.state)}"

    def rows(self, data: Dataset) -> np.ndarray:
        return data.column(self.name) == self.code


def _settings(network: Network, variables: Iterable[str]) -> list[_Setting]:
    states = {name: network.variables[name].states for name in sorted(variables)}
    return [_Setting(name, s, code) for name in states for code, s in enumerate(states[name])]


def _lever(lab: Lab) -> Question | None:
    if (network := lab.discrete) is None:
        return None
    data, outcome = lab.problem.source, _settings(network, [lab.target])[-1]
    cases = outcome.rows(data)

    def forced(setting: _Setting) -> float:
        changed = network.intervene({setting.name: setting.state})
        return float(outcome.rows(changed.sample(lab.rows, lab.seed)).mean())

    groups = {
        effect: effect.rows(data) for effect in _settings(network, lab.truth.succ[lab.target])
    }
    seen = {e: cases[rows].mean() for e, rows in groups.items() if rows.sum() >= _FEWEST_ROWS}
    done = {cause: forced(cause) for cause in _settings(network, lab.truth.pred[lab.target])}
    if not (seen and done):
        return None
    effect, cause, now = (
        min(seen, key=seen.__getitem__),
        min(done, key=done.__getitem__),
        cases.mean(),
    )
    if now - max(seen[effect], done[cause]) < _CLEAR:
        return None
    shares = {
        "Seen": [("All rows", now, "other"), (f"Rows with {effect}", seen[effect], "other")],
        "After setting it for everyone": [
            (f"{effect}, an effect", forced(effect), "selected"),
            (f"{cause}, a cause", done[cause], "selected"),
        ],
    }
    bars = {
        heading: [Bar(plain(label), share, f"{share:.0%}", mark) for label, share, mark in rows]
        for heading, rows in shares.items()
    }
    return Question(
        f"In these rows {now:.0%} have {outcome}, but only {seen[effect]:.0%} of those with "
        f"{effect}. Suppose that you could set {effect} for everyone. What share would then have "
        f"{outcome}?",
        lab.unmarked(effect.name),
        [f"About {seen[effect]:.0%}", "Something in between", f"Still {now:.0%}"],
        2,
        f"{named(effect.name)} is an effect of {lab.t}: it predicts it, but setting it changes "
        f"nothing upstream. A cause is a lever: set {cause}, and the share falls to "
        f"{done[cause]:.0%}. A blanket holds both kinds.",
        Bars(f"Share with {plain(str(outcome))}", bars),
    )


def _hidden_cause(lab: Lab) -> Question | None:
    graph = lab.truth
    related = nx.ancestors(graph, lab.target) | nx.descendants(graph, lab.target)
    pairs = [
        (common, name)
        for common in sorted(hidden(graph) & {*graph.pred[lab.target]})
        for name in sorted({*graph.succ[common]} - related)
        if name in lab.result.neighbours and lab.test(name).test.outcome is Outcome.DEPENDENT
    ]
    if not pairs:
        return None
    (common, name), found = pairs[0], causes_of(lab.result)
    if (role := found.roles.get(name, "unknown")) in ("cause", "effect", "spouse"):
        return None
    learnt = {
        "confounded": "The tests can even tell: they show that neither causes the other.",
        "not a cause": "The tests can only tell that it is no cause.",
        "not an effect": "The tests can only tell that it is no effect.",
    }.get(role, "The tests cannot tell, so it must not be taken for a cause.")
    anchors = dict.fromkeys(lab.result.neighbours, lab.target)
    anchors |= {spouse: children[0] for spouse, children in lab.result.via.items()}
    links = [Edge(a, b, "selected", directed=False) for a, b in anchors.items()]
    nodes = [Node(lab.target, ("target",)), *(Node(n, ("selected",)) for n in anchors)]
    seen = Panel("Found by DCMB", nodes, links, layout.star(lab.target, anchors))
    marks = dict.fromkeys(hidden(graph), "hidden") | {name: "picked", lab.target: "target"}
    both = {(common, name): "selected", (common, lab.target): "selected"}
    return Question(
        f"{claim(lab.test(name))}, and DCMB keeps it as a neighbour. What would changing "
        f"{named(name)} do to {lab.t}?",
        Graphs([seen], legend=False),
        ["Change it: the link is direct", "Perhaps nothing"],
        1,
        f"Here, nothing. {named(common)} drives both, and is not in the table, so no test can be "
        f"given it. {learnt} "
        f"Its role, in the words of the Causes page, is “{role}”.",
        bare(graph, marks, layout.around(graph, lab.target, [name]), both),
    )


def _direction(lab: Lab) -> Question | None:
    graph, pattern = lab.truth, equivalence_class(lab.truth)
    arcs = sorted([*graph.in_edges(lab.target), *graph.out_edges(lab.target)])
    free = [(a, b) for a, b in arcs if pattern.has_edge(b, a)]
    if len(free) != 1 or len(arcs) > 5 or hidden(graph):
        return None
    ((a, b),) = free
    if {*graph.pred[b]} != {a, *graph.pred[a]}:  # Other edges would have to turn with it.
        return None
    turned = nx.DiGraph(graph)
    turned.remove_edge(a, b)
    turned.add_edge(b, a)
    positions = layout.around(graph, lab.target)
    (true,), (other,) = (
        bare(g, {lab.target: "target"}, positions, {arc: "selected"}).panels
        for g, arc in ((graph, (a, b)), (turned, (b, a)))
    )
    return Question(
        f"You have endless rows, and nothing is hidden, but you may only watch. Which edge of "
        f"{lab.t} could still point either way?",
        lab.unmarked(),
        [*(f"{named(tail)} → {named(head)}" for tail, head in arcs), "None: the rows settle all"],
        arcs.index((a, b)),
        f"Turn it round, to {named(b)} → {named(a)}, and every test gives the same answer: no "
        "new pair of arrows meets, and no old pair parts. To direct it takes an experiment, or "
        "knowing which came first, which the Causes page takes as tiers.",
        Graphs([true, replace(other, title="Fits the same rows", subtitle="")], legend=False),
    )


def _shift(lab: Lab) -> Question | None:
    if (network := lab.discrete) is None or not lab.truth.pred[lab.target]:
        return None
    models = Predictors(network, lab.target, lab.rows, lab.seed, sorted(hidden(lab.truth)))
    lasso, causes, before = models.features["lasso"], models.features["causes"], models.errors()
    changes = _settings(network, [n for n in lasso if n in lab.truth.succ[lab.target]][:_TRIED])
    errors = {change: models.errors({change.name: change.state}) for change in changes}
    if not errors or before["causes"] - before["lasso"] < 0.01:
        return None
    change = max(errors, key=lambda change: errors[change]["lasso"])
    after = errors[change]
    if after["lasso"] - after["causes"] < _CLEAR:
        return None
    groups = {
        heading: [Bar(LISTS[k], wrong[k], f"{wrong[k]:.0%}", mark) for k, mark in _MODELS.items()]
        for heading, wrong in (("As trained", before), (f"With {plain(str(change))}", after))
    }
    return Question(
        f"A model of {lab.t} on the lasso's {len(lasso)} features is wrong {before['lasso']:.0%} "
        f"of the time. One on its causes alone, {names(causes)}, is wrong {before['causes']:.0%}. "
        f"Now the world changes, and everyone has {change}. Which does better?",
        lab.unmarked(change.name),
        ["The lasso's, still", "The one on the causes"],
        1,
        f"The lasso's is now wrong {after['lasso']:.0%} of the time, and the other "
        f"{after['causes']:.0%}. The lasso leant on {named(change.name)}, an effect that no longer "
        f"listens to {lab.t}. How a variable follows from its causes has not changed.",
        Bars("Wrong predictions on fresh rows", groups),
    )


LESSONS = (
    Lesson(
        "lever",
        "A predictor is not a lever",
        "Seeing a value, and setting it.",
        example("lucas", 5000, 0, "Lung_cancer"),
        _lever,
        with_oracle=True,
        with_kept=True,
    ),
    Lesson(
        "confounded",
        "A hidden common cause",
        "Ice cream and drowning.",
        example("typed", 5000, 0, "Drowning", network=_SUMMER, hidden=("Heat",)),
        _hidden_cause,
        with_oracle=True,
        with_hidden=True,
    ),
    Lesson(
        "direction",
        "What data cannot direct",
        "Two graphs that no test tells apart.",
        example("lucas", 5000, 0, "Genetics"),
        _direction,
        with_oracle=True,
        with_kept=True,
    ),
    Lesson(
        "shift",
        "A shift that breaks the lasso",
        "The better model, until the world changes.",
        example("lucas", 5000, 0, "Lung_cancer"),
        _shift,
        with_oracle=True,
    ),
)
