"""Whatever the settings, a lesson says that its effect is absent, or all that it says is true.

A lesson's sentences are cut into facts: tests, lists of names, and numbers. Each check below must
unpack every one of them, and confirms it from the public functions and from networkx.
"""

import random

import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import mutual_info_score

import mbcore
from mbcore.direction.shift import Predictors
from mbcore.lessons import LESSONS
from mbcore.lessons.kit import ABSENT
from mbcore.networks.truth import true_blanket
from mbcore.view.course.question import Shown
from tests.lessons.facts import Run, same


def blanket(run, asked, answer, told):
    def dependent(given):
        tests = {n: run.test(n, run.target, given).outcome for n in run.features if n not in given}
        return [name for name in tests if tests[name] == "dependent"]

    after_parents, after_children, size, among = told
    assert asked == [run.target] and "other parents" in answer
    assert after_parents == len(dependent([*run.graph.pred[run.target]]))
    assert same(after_children, dependent([*run.neighbours]))
    assert dependent([*run.blanket]) == []
    assert (size, among) == (len(run.blanket), len(run.features))


def spouse(run, asked, answer, told):
    (pair, nothing, apart), child, again = asked
    assert (nothing, apart, again) == (set(), True, child)
    assert run.target in pair and pair <= {*run.graph.pred[child]}
    assert told == [(pair, {child}, False)] and answer == "They become related"


def idencpc(run, asked, answer, told):
    name, rank, among, target, weaker = asked
    assert (among, target, answer) == (len(run.features), run.target, weaker)
    assert rank == 1 + sum(run.bits(n) > run.bits(name) + 1e-12 for n in run.features)
    assert run.bits(name) > run.bits(weaker)
    kept = run.select(k_or=0, k_and=0).neighbours
    assert weaker in kept and name not in kept and name not in run.neighbours
    ((pair, given, independent),) = told
    assert pair == {name, target} and given and independent


def rescue(run, asked, answer, told):
    (pair, _, independent), name, target = asked
    assert pair == {name, run.target} and independent and name in run.neighbours
    assert name not in run.select(k_or=0, k_and=0).selected
    assert target in run.select(target=name, k_or=0, k_and=0).neighbours and "Yes" in answer
    assert told[0] == name in run.select(**run.k).neighbours
    run.gain(told[1:])


def expel(run, asked, answer, told):
    name, target = asked
    assert target == run.target and name not in run.neighbours and name in answer
    assert name in run.select(k_or=0, k_and=0).neighbours
    (pair, given, independent), removed, *gain = told
    assert pair == {name, target} and independent
    assert nx.is_d_separator(run.graph, name, target, given)
    assert target not in run.select(target=name, k_or=0, k_and=0).neighbours
    assert removed == name not in run.select(**run.k).selected
    run.gain(gain)


def too_much(run, asked, answer, told):
    plain, both = run.select(k_or=0, k_and=0), run.select(**run.k)
    false = {*both.neighbours} - {*plain.neighbours} - run.blanket
    lost = ({*plain.neighbours} & run.neighbours) - {*both.selected}
    for fact, names in zip(told[:-4], filter(None, [false, lost]), strict=True):
        assert same(fact, names)
    run.gain(told[-4:])
    assert asked == list(run.k.values()) and told[-1] < told[-2] and "worse" in answer


def determined(run, asked, answer, told):
    name, target, parents, rows = asked
    assert (target, rows) == (run.target, run.data.n_rows) and name in run.neighbours
    assert same(parents, [*run.graph.pred[name]])
    longer = run.network.sample(20_000, seed=99).to_frame()
    assert longer.groupby([*run.graph.pred[name]], observed=True)[name].nunique().max() == 1
    (pair, given, independent), fixed = told
    assert pair == {fixed, target} and independent and {*run.graph.pred[name]} <= given
    assert name in run.select(**run.k).removed and "removes" in answer


def rows(run, asked, answer, told):
    def errors(size):
        data = run.network.sample(int(size), run.common["seed"])
        found = mbcore.select_all(data, "dcmb", **run.common, **run.k).values()
        sets = [({*r.selected}, true_blanket(r.truth, r.target)) for r in found]
        return sum(len(t - s) for s, t in sets), sum(len(s - t) for s, t in sets)

    missed, missed_later, false, false_later = told
    assert list(map(errors, asked)) == [(missed, false), (missed_later, false_later)]
    assert asked[1] == run.data.n_rows and "Missed" in answer
    assert missed > false and missed > missed_later > false_later


def relevance(run, asked, answer, told):
    selected = {*run.select("mici").selected}
    name, bits, best, *extra = told
    assert asked == [run.target] and {answer} == {name} == run.blanket - selected
    assert name not in run.neighbours and run.test(name, run.target).outcome == "independent"
    assert (bits, best) == pytest.approx(
        (run.bits(name), max(map(run.bits, run.features))), abs=1e-4
    )
    assert same(extra[0], selected - run.blanket) if extra else selected <= run.blanket


def redundancy(run, asked, answer, told):
    best, bits, target, weaker, fewer = asked
    mici, gone = run.question.after
    assert run.bits(best) == pytest.approx(max(map(run.bits, run.features))) and best in answer
    frame, again = mici.data.to_frame(), f"{best} again"
    assert 0 < (frame[best] != frame[again]).mean() < 0.01
    assert bits == pytest.approx(
        mutual_info_score(frame[again], frame[target]) / np.log(2), abs=1e-3
    )
    assert fewer == pytest.approx(run.bits(weaker), abs=1e-3)
    assert told == [gone] and len({best, again} & {*mici.selected}) == 1
    assert gone not in mici.selected and weaker in mici.selected
    for one, other in ((best, again), (again, best)):
        assert mbcore.ci_test(mici.data, one, target, [other]).outcome == "independent"


def averaging(run, asked, answer, told):
    name, again = asked
    chances = run.select("posterior").probabilities
    assert name == again and name in run.blanket - {*run.select(**run.k).selected}
    rival = max((p for n, p in chances.items() if n not in run.blanket), default=0)
    assert told == [round(chances[name], 2), round(rival, 2)]
    assert 1 > told[0] > told[1] and "Uncertain" in answer


def product(run, asked, answer, told):
    assert asked == ["Coin", "Report", run.target, "Coin"] and answer == "Neither"
    (pair, nothing, apart), coin, (again, given, still_apart) = told
    assert pair == again == {"Report", run.target} and (nothing, given) == (set(), {coin})
    assert apart and not still_apart and run.test(coin, run.target).outcome == "independent"
    assert not {coin, "Report"} & {*run.select(**run.k).selected}
    assert {coin, "Report"} <= {*run.question.after.result.selected}
    signs = {n: 2 * run.frame[n].cat.codes - 1 for n in (coin, "Report", run.target)}
    agreement = (signs["Report"] == signs[coin] * signs[run.target]).mean()
    assert agreement == pytest.approx(0.9, abs=1.2 / len(run.frame) ** 0.5)


def share(frame, name, state):
    return int(f"{(frame[name] == state).mean():.0%}"[:-1])


def lever(run, asked, answer, told):
    def forced(name, value):
        changed = run.network.intervene({name: value}).sample(len(run.frame), run.common["seed"])
        return share(changed.to_frame(), target, state)

    now, target, state, seen, effect, value, *again = asked
    assert again == [effect, value, run.target, state] and effect in run.graph.succ[target]
    assert now == share(run.frame, target, state) == forced(effect, value)
    assert now > seen == share(run.frame[run.frame[effect] == value], target, state)
    *again, cause, value, after = told
    assert again == [effect, target] and cause in run.graph.pred[target]
    assert now > after == forced(cause, value) and answer == f"Still {now:.0f}%"


def confounded(run, asked, answer, told):
    (pair, nothing, independent), name, target = asked
    assert pair == {name, run.target} and not nothing and not independent
    result = run.select(**run.k)
    assert name in result.neighbours and answer == "Perhaps nothing"
    assert not nx.has_path(run.graph, name, target) and not nx.has_path(run.graph, target, name)
    (common,) = told
    assert pair <= {*run.graph.succ[common]} and common not in result.data.names
    roles = mbcore.find_causes(run.data, target, keep=[name], **run.common).roles
    assert f"“{roles[name]}”" in run.question.reveal


def direction(run, asked, answer, told):
    def pattern(graph):
        return nx.is_directed_acyclic_graph(graph) and {
            (frozenset({a, b}), c) for a, c, b in nx.dag.v_structures(graph)
        }

    def turned(a, b):
        return nx.DiGraph([*({*run.graph.edges} - {(a, b)}), (b, a)])

    assert asked == [run.target] and answer == " → ".join(told[::-1])
    edges = [edge for edge in run.graph.edges if run.target in edge]
    assert [e for e in edges if pattern(turned(*e)) == pattern(run.graph)] == [tuple(told[::-1])]
    other = nx.DiGraph((edge.source, edge.target) for edge in run.question.after.panels[1].edges)
    assert {*other.edges} == {*turned(*told[::-1]).subgraph(other).edges}


def shift(run, asked, answer, told):
    target, size, lasso, parents, causes, name, state = asked
    lasso_later, causes_later, *again = told
    assert again == [name, target] and name in run.graph.succ[target] and "causes" in answer
    assert same(parents, [*run.graph.pred[target]])
    unseen = run.common.get("exclude", ())
    models = Predictors(run.network, target, len(run.frame), run.common["seed"], unseen)
    assert name in models.features["lasso"] and size == len(models.features["lasso"])
    errors = [models.errors(c)[key] for c in ({}, {name: state}) for key in ("lasso", "causes")]
    assert [lasso, causes, lasso_later, causes_later] == [int(f"{e:.0%}"[:-1]) for e in errors]
    assert lasso < causes == causes_later < lasso_later


CHECKS = {
    "blanket": blanket,
    "spouse": spouse,
    "idencpc": idencpc,
    "or": rescue,
    "and": expel,
    "too-much": too_much,
    "determined": determined,
    "rows": rows,
    "relevance": relevance,
    "redundancy": redundancy,
    "averaging": averaging,
    "product": product,
    "lever": lever,
    "confounded": confounded,
    "direction": direction,
    "shift": shift,
}


def shows(key, changes=(), **common):
    """Check a lesson at these settings, and say whether it found its effect."""
    run = Run(LESSONS[key].example | dict(changes), **common)
    run.question = question = LESSONS[key].ask(run.lab)
    assert Shown(question).data["before"]
    if not question.choices:
        assert question.text.startswith(ABSENT)
        return False
    if key == "product":  # It adds two columns.
        run.data = question.after.result.problem.source
    answer = question.choices[question.answer].replace("\x02", "").replace("\x03", "")
    CHECKS[key](run, run.facts(question.text), answer, run.facts(question.reveal))
    return True


def sweep(key, count):
    """Yield changes to a lesson's example, from the seed alone to everything at once."""
    draw, example = random.Random(key), LESSONS[key].example
    for _ in range(count):
        seed = draw.choice([example["seed"], draw.randrange(100)])
        changes = {"seed": seed, "rows": min(example["rows"], 5000)}
        if draw.random() < 0.4:
            changes["rows"] = draw.choice([30, 100, 300, 1000, 3000])
        if draw.random() < 0.3:
            changes |= {"k_or": draw.choice([0, 0.5, 1]), "k_and": draw.choice([0, 0.5, 1])}
        if elsewhere := draw.random() < 0.25:
            name = draw.choice(["lucas", "asia", "sachs", "child"])
            target = draw.choice([*mbcore.load_network(name).variables])
            changes |= {"data": name, "network": "", "hidden": (), "target": target}
        now = example | changes
        network = mbcore.parse_network(text) if (text := now.get("network")) else None
        network = network or mbcore.load_network(now["data"])
        data = network.sample(now["rows"], now["seed"], now.get("hidden", ()))
        target, other = draw.sample([name for name in data.names if data.varies(name)], 2)
        if elsewhere or draw.random() < 0.3 or not data.varies(now["target"]):
            changes["target"] = target
        elif other == now["target"]:
            other = target
        yield (
            changes,
            draw.choice([{}, {}, {"test": "oracle"}, {"keep": [other]}, {"exclude": [other]}]),
        )


@pytest.mark.parametrize("key", LESSONS)
def test_a_lesson_shows_its_effect_at_its_example(key):
    assert shows(key)


@pytest.mark.parametrize("key", LESSONS)
def test_a_lesson_is_true_or_absent_at_any_settings(key):
    for changes, common in sweep(key, 30):
        print(changes, common)
        shows(key, changes, **common)


@pytest.mark.parametrize(
    ("key", "changes", "common"),
    [
        ("determined", {"rows": 1000, "target": "smoke"}, {}),
        ("idencpc", {}, {"test": "oracle"}),
        ("relevance", {}, {"test": "oracle"}),
        ("redundancy", {}, {"keep": ["Coughing"]}),
        ("blanket", {}, {"exclude": ["Allergy"]}),
        ("or", {"k_or": 0}, {}),
        ("and", {"k_and": 0}, {}),
        ("spouse", {"target": "Yellow_Fingers"}, {}),
    ],
)
def test_a_lesson_claims_nothing_where_it_does_not_happen(key, changes, common):
    assert not shows(key, changes, **common)


def test_the_test_that_is_quoted_is_the_one_that_discards():
    assert shows("idencpc", {"seed": 23})
