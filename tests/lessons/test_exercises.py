"""Each exercise's answer, worked out again from the graph as it is drawn, and from the trace."""

import re

import networkx as nx
import pytest

import mbcore
from mbcore.explain.wording import plain
from mbcore.lessons.exercises import EXERCISES


def drawn(kind, count=60):
    for number in range(count):
        question = EXERCISES[kind].question(number)
        (panel,) = question.before.panels
        yield question, nx.DiGraph((edge.source, edge.target) for edge in panel.edges)


def names(text):
    return re.findall("\x02([^\x03]*)\x03", text)


def test_the_blanket_is_the_least_set_that_separates_the_rest():
    for question, graph in drawn("blanket"):
        (target,) = names(question.text)
        picked = {plain(question.choices[i]) for i in question.answer}
        assert nx.is_d_separator(graph, target, {*graph} - picked - {target}, picked)
        assert not any(nx.is_d_separator(graph, target, x, picked - {x}) for x in picked)


def test_d_separation_agrees_with_networkx_and_either_answer_is_common():
    separated = []
    for question, graph in drawn("separation", 100):
        a, b, *given = names(question.text)
        separated.append(nx.is_d_separator(graph, a, b, {*given}))
        assert question.choices[question.answer].startswith("Yes") == separated[-1]
        assert ("every path is blocked" in question.reveal) == separated[-1]
    assert 30 < sum(separated) < 70


def test_one_test_is_wrong_and_all_four_were_made():
    for question, graph in drawn("wrong-test"):
        (result,) = (evidence.result for evidence in question.after.tests.values())
        ci, name = result.problem.ci, result.name
        made = {
            (name(x), frozenset(map(name, given)))
            for step in result.trace.steps
            for x in (step.variables if step.query else ())
            for given in ([step.sets[x]] if step.sets else dict(ci.tests(step.query, x)))
        }
        wrong = []
        for claim in question.choices:
            x, target, *given = names(claim)
            independent = mbcore.ci_test(result.data, x, target, given).outcome == "independent"
            assert (x, frozenset(given)) in made and ("nothing" in claim) == independent
            wrong.append(nx.is_d_separator(graph, x, target, {*given}) != independent)
        assert wrong == [i == question.answer for i in range(4)]


def test_the_chosen_k_is_the_least_that_repairs_the_error():
    rules = set()
    for question, graph in drawn("repair", 30):
        name, target, *_ = names(question.text)
        belongs, data = name in nx.moral_graph(graph)[target], question.after.result.data
        assert ("misses" in question.text) == belongs

        def repairs(option, k, data=data, target=target, name=name, belongs=belongs):
            options = {"k_or": 0, "k_and": 0, option: float(k)}
            return (name in mbcore.select(data, target, **options).selected) == belongs

        settings = [choice.split(" = ") for choice in question.choices]
        repairing = [setting for setting in settings if repairs(*setting)]
        assert not repairs("k_or", 0) and repairing[0] == settings[question.answer]
        rules.add(rule := repairing[0][0])
        assert {option for option, _ in repairing} == {rule}
    assert rules == {"k_or", "k_and"}


@pytest.mark.parametrize("kind", EXERCISES)
def test_a_number_names_one_exercise_and_they_do_not_run_out(kind):
    assert EXERCISES[kind].question(5).before == EXERCISES[kind].question(5).before
    assert len({frozenset(graph.edges) for _, graph in drawn(kind, 20)}) == 20
