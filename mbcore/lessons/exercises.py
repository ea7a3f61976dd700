"""Exercises without end. Each is drawn from its kind and a number, on a small random network."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations, pairwise, repeat
from random import Random
from typing import Any, NamedTuple

import networkx as nx

from mbcore.explain.evidence import Evidence, of_step
from mbcore.explain.wording import tests
from mbcore.explain.wording.phrases import named, names, once
from mbcore.independence.outcomes import Outcome
from mbcore.lessons import phenomena
from mbcore.lessons.kit import bare
from mbcore.networks.d_separation import witness
from mbcore.networks.editor import parse_network
from mbcore.networks.network import Network
from mbcore.networks.truth import true_blanket, true_neighbours
from mbcore.problem import Problem
from mbcore.result import Result
from mbcore.trace import Kind
from mbcore.view.course.question import Counts, Graphs, Question, Why
from mbcore.view.graph import layout
from mbcore.view.graph.blanket import true_panel
from mbcore.view.graph.narrow import narrowed
from mbcore.words import joined

_NAMES = "ABCDEFGH"
_EDGES, _MOST_PARENTS = (8, 10), 3
_SPREAD = 1.5
_ROWS = 300
_KS = (0.2, 0.5, 1)
_RULES = {"k_or": phenomena.rescued, "k_and": phenomena.expelled}


class Exercise(NamedTuple):
    key: str
    title: str
    summary: str
    draw: Callable[[Random], Question]

    def question(self, number: int | str) -> Question:
        """Return one exercise of this kind. The same number always gives the same one."""
        draw = Random(f"{self.key} {number}")
        return next(filter(_legible, map(self.draw, repeat(draw))))


def _legible(question: Question) -> bool:
    """An edge that passes behind a node would read as two, and change the answer."""
    assert isinstance(question.before, Graphs)
    (panel,) = question.before.panels
    layouts = panel.positions, narrowed(panel.positions)
    return all(layout.is_clear(at, e.source, e.target) for at in layouts for e in panel.edges)


def _networks(draw: Random) -> Iterator[Network]:
    """Yield connected networks of yes/no variables, whose names tell nothing of their order."""
    while True:
        pairs = list(combinations(draw.sample(_NAMES, len(_NAMES)), 2))
        graph = nx.DiGraph(edges := draw.sample(pairs, draw.randint(*_EDGES)))
        small = max(n for _, n in graph.in_degree) <= _MOST_PARENTS
        if small and len(graph) == len(_NAMES) and nx.is_weakly_connected(graph):
            strengths = [draw.choice((-1, 1)) * draw.uniform(0.3, 0.8) for _ in edges]
            lines = (f"{a} -> {b} : {s:.2f}" for (a, b), s in zip(edges, strengths, strict=True))
            yield parse_network("\n".join(lines))


def _runs(draw: Random, **k: Any) -> Iterator[Result]:
    """Yield runs of DCMB on every target of one small sample after another."""
    for network in _networks(draw):
        problem = Problem(network.sample(_ROWS, draw.randrange(1000)))
        for target in draw.sample(_NAMES, len(_NAMES)):
            yield problem.select(target, "dcmb", **k)


def _places(graph: nx.DiGraph) -> layout.Positions:
    """Lay out a graph with air between its short names."""
    positions = layout.compact(layout.layered(graph), layout.ROW)
    return {name: (_SPREAD * x, y) for name, (x, y) in positions.items()}


def _blanket(draw: Random) -> Question:
    for network in _networks(draw):
        graph, target = network.graph, draw.choice(_NAMES)
        blanket = true_blanket(graph, target)
        spouses = blanket - true_neighbours(graph, target)
        if spouses and len(blanket) <= len(_NAMES) - 3:
            break
    others, positions = sorted({*graph} - {target}), _places(graph)
    roles = {"Parents": graph.pred[target], "Children": graph.succ[target], "Spouses": spouses}
    told = (f"{role}: {names(sorted(n), most=8) or 'none'}." for role, n in roles.items())
    return Question(
        f"Pick every member of the Markov blanket of {named(target)}.",
        bare(graph, {target: "target"}, positions),
        list(map(named, others)),
        frozenset(map(others.index, blanket)),
        f"{' '.join(told)} A spouse is another parent of one of the target's children.",
        Graphs([true_panel(graph, target, graph, positions)]),
    )


def _separation(draw: Random) -> Question:
    # Most draws are open whatever is known, or never were. Most of ours turn on what is known.
    separated, turns = draw.random() < 0.5, draw.random() < 0.75
    for network in _networks(draw):
        graph = network.graph
        a, b, *given = draw.sample(_NAMES, 2 + draw.randint(turns, 2))
        path, bare_path = witness(graph, a, b, given), witness(graph, a, b, ())
        assert path and bare_path
        turned = bool(path.blocker) != bool(bare_path.blocker)
        if len(path.nodes) > 2 and (bool(path.blocker), turned) == (separated, turns):
            break
    assert path
    given.sort()
    marks, positions = {a: "picked", b: "picked"} | dict.fromkeys(given, "known"), _places(graph)
    along = {arc: "selected" for step in pairwise(path.nodes) for arc in (step, step[::-1])}
    return Question(
        f"Are {named(a)} and {named(b)} d-separated{once(given) or ' when nothing is known'}?",
        bare(graph, marks, positions),
        ["Yes, they are separated", "No, a path is open"],
        int(not separated),
        f"In this graph {tests.of_path(path, given)}. A known variable blocks a path unless the "
        "arrows meet at it. Where they meet, the path is closed until that variable, or one of "
        "its effects, is known.",
        bare(graph, marks, positions, along),
    )


def _wrong_test(draw: Random) -> Question:
    for result in _runs(draw, k_or=0, k_and=0):
        made = {
            (x, frozenset(evidence.given)): evidence
            for step in result.trace.steps
            for x in step.variables
            if (evidence := of_step(result, step, x))
            and evidence.test.outcome is not Outcome.UNDECIDED
        }
        wrong = [e for e in made.values() if e.wrong and e.path and len(e.path.nodes) > 2]
        right = [e for e in made.values() if not e.wrong]
        if wrong and len(right) >= 3:
            break
    culprit = draw.choice(wrong)
    shown = draw.sample([culprit, *draw.sample(right, 3)], 4)
    graph = result.truth
    assert graph is not None
    return Question(
        f"DCMB made these tests on {_ROWS} rows drawn from this graph. Which one does the graph "
        "contradict?",
        bare(graph, {result.target: "target"}, _places(graph)),
        list(map(tests.claim, shown)),
        shown.index(culprit),
        f"In the graph {tests.truth(culprit)}. {_why_wrong(culprit)}",
        Counts({"The wrong test": culprit}),
    )


def _why_wrong(evidence: Evidence) -> str:
    if evidence.test.outcome is Outcome.INDEPENDENT:
        return "The link is too weak for these rows to show."
    return "At level α, about that share of tests find a link where there is none."


def _repair(draw: Random) -> Question:
    option = draw.choice(list(_RULES))
    settings: list[dict[str, Any]] = [
        {"k_or": 0.0, "k_and": 0.0, rule: k} for rule in _RULES for k in _KS
    ]
    for full in _runs(draw, **{"k_or": 0, "k_and": 0, option: 1}):
        if not (repaired := _RULES[option](full)):
            continue
        name, problem, target = repaired[0], full.problem, full.target
        plain = problem.select(target, "dcmb", k_or=0, k_and=0)
        runs = [problem.select(target, "dcmb", **k) for k in settings]
        repairs = [run for run in runs if (name in run.selected) != (name in plain.selected)]
        if repairs and all(run.options[option] and name in _RULES[option](run) for run in repairs):
            break
    cuts = {s.facts["rule"]: s.facts for s in repairs[0].trace.steps if s.kind is Kind.CUT}
    lists = {rule: [plain.name(x) for x in cut["ranked"]] for rule, cut in cuts.items()}
    doubtful, members = (joined([*map(named, found)]) or "empty" for found in lists.values())
    rule, graph = option.removeprefix("k_"), plain.truth
    assert graph is not None
    mark = "false_negative" if rule == "or" else "false_positive"
    return Question(
        f"With no correction, DCMB {'misses' if rule == 'or' else 'wrongly selects'} {named(name)} "
        f"for {named(target)}. OR's list is {doubtful}; AND's list is {members}. Each rule "
        "re-checks the first share k of its list, rounded. Which is the least k that repairs it?",
        bare(graph, {target: "target", name: mark}, _places(graph)),
        [f"{rule} = {k}" for rule in _RULES for k in _KS],
        runs.index(repairs[0]),
        f"{rule.upper()} repairs a {mark.replace('_', ' ')}. {named(name)} is number "
        f"{lists[rule].index(name) + 1} of {len(lists[rule])} in its list, and at this k the rule "
        f"re-checks {cuts[rule]['count']}.",
        Why(repairs[0], name),
    )


EXERCISES = {
    exercise.key: exercise
    for exercise in (
        Exercise("blanket", "Pick the blanket", "Read it off the graph.", _blanket),
        Exercise("separation", "d-separation", "Is any path open?", _separation),
        Exercise("wrong-test", "Find the wrong test", "One of four is false.", _wrong_test),
        Exercise("repair", "Choose k", "Which rule repairs it, and how soon?", _repair),
    )
}
