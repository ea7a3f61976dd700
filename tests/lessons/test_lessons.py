"""Each lesson's phenomenon happens at its example, as checked by a route of its own."""

from itertools import islice
from statistics import median

import networkx as nx
import pytest

import mbcore
from mbcore.blame.relevancy import relevancies
from mbcore.explain.wording.phrases import p_value, plain
from mbcore.lessons import LESSONS
from mbcore.lessons.corrections import four_rules
from mbcore.lessons.kit import Lab
from mbcore.lessons.phenomena import PHENOMENA, examples
from mbcore.problem import Problem
from mbcore.view.charts import paper

ALARM = mbcore.load_network("alarm")


def run(key, **changes):
    """Return a lesson's data, its right answer and its reveal."""
    settings = {**LESSONS[key].example, **changes}
    data = mbcore.load_network(settings["data"]).sample(settings["rows"], settings["seed"])
    problem = Problem(data, seed=settings["seed"])
    lab = Lab(problem, settings["target"], settings["k_or"], settings["k_and"])
    if found := LESSONS[key].experiment(lab):
        return data, plain(found.choices[found.answer]), plain(found.reveal)
    return None


@pytest.mark.parametrize(
    ("key", "answer", "said"),
    [
        ("blanket", "other parents", "Given the children too, in Allergy."),
        ("spouse", "become related", "Allergy still tells something"),
        ("idencpc", "Genetics", "Yellow_Fingers tells nothing more"),
        ("or", "Yes", "F1 goes from 0.89 to 1.00"),
        ("and", "neighbours of Genetics", "removes Genetics, and F1 goes from 0.80 to 1.00"),
        ("too-much", "worse", "OR lets in STROKEVOLUME, AND throws out LVFAILURE"),
        ("determined", "No", "once tub and lung are known"),
        ("rows", "Missed", "Missed members go from"),
        ("relevance", "Allergy", "It keeps Yellow_Fingers"),
        ("redundancy", "two measurements", "becomes a stand-in"),
        ("averaging", "Uncertain", "Its probability is 0."),
    ],
)
def test_each_example_shows_its_phenomenon(key, answer, said):
    _, right, reveal = run(key)
    assert answer in right
    assert said in reveal


def test_numbers_come_from_the_run():
    for seed in (1, 2):
        data, _, reveal = run("spouse", seed=seed)
        test = mbcore.ci_test(data, "Allergy", "Lung_cancer", ["Coughing"])
        assert f"p = {p_value(test.log_p)}" in reveal


def test_a_lesson_claims_nothing_where_it_does_not_happen():
    assert run("or", k_or=0) is None
    assert run("and", k_and=0) is None
    assert run("too-much", data="lucas", target="Smoking") is None
    assert run("spouse", target="Yellow_Fingers") is None


@pytest.mark.parametrize("key", PHENOMENA)
def test_an_example_that_is_found_can_be_repeated(key):
    phenomenon = PHENOMENA[key]
    rows = 100 if key == "unverified" else 500
    found = list(islice(examples(ALARM, rows, phenomenon), 2))
    assert found
    for example in found:
        data = ALARM.sample(rows, example.seed)
        result = mbcore.select(data, example.target, k_or=phenomenon.k_or, k_and=phenomenon.k_and)
        assert phenomenon.witnesses(result) == example.witnesses
        if key in ("rescue", "expel"):
            true = set(nx.all_neighbors(ALARM.graph, example.target))
            plain_run = mbcore.select(data, example.target, k_or=0, k_and=0)
            assert set(example.witnesses) <= true ^ set(plain_run.neighbours)
            assert not set(example.witnesses) & (true ^ set(result.neighbours))


def test_figure_1_draws_four_runs_on_one_layout():
    data = ALARM.sample(1000, 12)
    panels = paper.side_by_side(four_rules(Problem(data), "LVEDVOLUME"))
    assert [panel.positions for panel in panels] == [panels[0].positions] * 4
    for panel, (k_or, k_and) in zip(panels, [(0, 0), (0, 1), (1, 0), (1, 1)], strict=True):
        drawn = {n.name for n in panel.nodes if {"correct", "false_positive"} & set(n.marks)}
        assert drawn == set(mbcore.select(data, "LVEDVOLUME", k_or=k_or, k_and=k_and).selected)


def test_figure_5_puts_members_above_zero_and_errors_near_it():
    points = relevancies(Problem(ALARM.sample(1000, 0)), ALARM.graph, "HR")
    assert points[0].target == "HR"
    assert all((p.value >= 0) == p.admitted for p in points)
    rightly_out, lost, let_in, rightly_in = (
        median(p.value for p in points if (p.admitted, p.neighbour) == verdict)
        for verdict in [(False, False), (False, True), (True, False), (True, True)]
    )
    assert rightly_out < lost < 0 < let_in < rightly_in


def test_the_second_measurement_is_not_blamed_as_an_error():
    data = mbcore.load_network("lucas").sample(2000, 0)
    result, name = LESSONS["redundancy"].experiment(Lab(Problem(data), "Lung_cancer", 0.5, 0)).after
    assert name not in result.selected
    assert result.why(name).blame is None
