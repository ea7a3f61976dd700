"""The views that serve a lecture: found examples, and the paper's figures."""

from itertools import islice
from statistics import median

import networkx as nx
import pytest

import mbcore
from mbcore.blame.relevancy import relevancies
from mbcore.lessons import LESSONS
from mbcore.lessons.corrections import four_rules
from mbcore.lessons.kit import Lab
from mbcore.lessons.phenomena import PHENOMENA, examples
from mbcore.problem import Problem

ALARM = mbcore.load_network("alarm")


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
    panels = four_rules(Problem(data), "LVEDVOLUME").panels
    assert [panel.positions for panel in panels] == [panels[0].positions] * 4
    for panel, (k_or, k_and) in zip(panels, [(0, 0), (0, 1), (1, 0), (1, 1)], strict=True):
        drawn = {n.name for n in panel.nodes if {"correct", "false_positive"} & set(n.marks)}
        assert drawn == set(mbcore.select(data, "LVEDVOLUME", k_or=k_or, k_and=k_and).selected)


def test_figure_5_puts_members_above_zero_and_errors_near_it():
    points = relevancies(Problem(ALARM.sample(1000, 0)), "HR")
    assert points[0].target == "HR"
    assert all((p.value >= 0) == p.admitted for p in points)
    rightly_out, lost, let_in, rightly_in = (
        median(p.value for p in points if (p.admitted, p.neighbour) == verdict)
        for verdict in [(False, False), (False, True), (True, False), (True, True)]
    )
    assert rightly_out < lost < 0 < let_in < rightly_in


def test_the_second_measurement_is_not_blamed_as_an_error():
    lesson = LESSONS["redundancy"]
    result, name = lesson.ask(Lab.of(lesson.example)).after
    assert name not in result.selected
    assert result.why(name).blame is None
