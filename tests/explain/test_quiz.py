"""The questions of Practice have the answers that the run goes on to give."""

import re
from collections import Counter
from itertools import combinations

import pytest

import mbcore
from mbcore.explain.quiz import quiz
from mbcore.explain.wording import plain
from mbcore.view.player import plays


def quizzes(result):
    found = ((step, quiz(result, result.trace, i)) for i, step in enumerate(result.trace.steps))
    return [(step, asked, plain(asked.choices[asked.answer])) for step, asked in found if asked]


def strongest(data, target, candidates, members):
    sets = [given for size in range(4) for given in combinations(members, size)]

    def weakest(name):
        tests = (mbcore.ci_test(data, name, target, given) for given in sets)
        return max(test.log_p for test in tests if test.outcome != "undecided")

    return min(candidates, key=weakest)


def test_dcmbs_answers_agree_with_its_result_and_with_single_tests():
    answers = Counter()
    for seed in range(60, 68):
        data, target = mbcore.load_network("lucas").sample(1000, seed), "Lung_cancer"
        result, members = mbcore.select(data, target, k_or=1, k_and=1), []
        for step, asked, answer in quizzes(result):
            (kind,) = re.findall("enters|discard|spouse|recover|remove", asked.ask)
            name = asked.about[0]
            if kind == "enters":
                earlier = result.trace.steps[: result.trace.steps.index(step)]
                members = [result.name(s.variables[0]) for s in earlier if s.line == "cpc.admit"]
                assert answer == result.name(step.variables[0])
                assert answer == strongest(data, target, asked.about, members)
            elif kind in ("recover", "remove"):
                assert (answer == "Yes") == (name in result.recovered + result.removed)
            else:
                outcome = mbcore.ci_test(data, name, target, asked.given).outcome
                assert (answer == "Yes") == ((outcome == "dependent") == (kind == "spouse"))
            assert asked.reason
            answers[kind, "" if kind == "enters" else answer] += 1
    assert len(answers) == 9
    assert answers["discard", "No"] > answers["discard", "Yes"] / 2


@pytest.mark.parametrize("method", [m for m in mbcore.METHODS if plays(m)])
def test_any_method_asks_only_what_its_tests_answer(method):
    data = mbcore.load_network("child").sample(600, seed=2)
    options = {"keep": ["Age"]} if mbcore.METHODS[method].tests else {}
    result = mbcore.select(data, "Disease", method, **options)
    asked = quizzes(result)
    assert bool(asked) == mbcore.METHODS[method].tests
    for _, question, answer in asked:
        if "discard" in question.ask:
            test = mbcore.ci_test(data, question.about[0], "Disease", question.given)
            assert test.outcome == {"Yes": "independent", "No": "dependent"}[answer]


def test_the_oracle_is_not_asked_to_rank():
    data = mbcore.load_network("lucas").sample(100, seed=0)
    asked = quizzes(mbcore.select(data, "Lung_cancer", test="oracle"))
    assert asked
    assert not any("enters" in question.ask or question.hint for _, question, _ in asked)
