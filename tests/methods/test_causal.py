"""The seventeen causal rivals against their restatement, the oracle, and their own traces."""

from functools import cache

import networkx as nx
import numpy as np
import pytest

import mbcore
from mbcore import progress
from mbcore.api import as_dataset
from mbcore.independence.oracle import without_rows
from mbcore.methods import ccmb
from mbcore.methods.blocks.max_min import get_pcd
from mbcore.methods.blocks.recognize import recognize_pc
from mbcore.methods.mbor import NeighboursAmong
from mbcore.methods.pcmb import get_pc
from mbcore.methods.registry import rivals
from mbcore.networks.truth import true_blanket, true_neighbours
from mbcore.problem import Problem
from mbcore.trace import SILENT
from tests.references.graphs import random_dag
from tests.references.naive_causal import Rivals

CAUSAL = [method.name for method in rivals.METHODS]
EXACT = ["gsmb", "iamb", "inter-iamb", "fast-iamb", "fbed", "pcmb", "ipcmb", "mbor"]


@cache
def sampled(network, rows, cap=3, gaps=0.0):
    data = mbcore.load_network(network).sample(rows, seed=11)
    if gaps:
        frame = data.to_frame()
        data = as_dataset(frame.mask(np.random.default_rng(0).random(frame.shape) < gaps))
    return Problem(data, max_conditioning=cap)


@cache
def restated(*sample):
    ci = sampled(*sample).ci
    levels = ci.encoding.columns.levels.tolist()
    return Rivals(lambda *test: ci.test(*test)[2:], levels, sample[1], ci.cap)


def on_oracle(graph):
    return Problem(without_rows(graph), test="oracle", max_conditioning=None)


@cache
def oracle_cases():
    problems = [(graph, on_oracle(graph)) for graph in map(random_dag, range(120))]
    return [(graph, problem, target) for graph, problem in problems for target in graph]


def found_by(block, problem, target):
    members = block(problem.ci, problem.variable(target), SILENT).members
    return {problem.ci.encoding.names[x] for x in members}


@pytest.mark.parametrize("method", CAUSAL)
@pytest.mark.parametrize(
    "sample",
    [("alarm", 300), ("insurance", 1500), ("child", 800, 1), ("child", 600, 3, 0.05)],
    ids=str,
)
def test_searches_give_what_single_tests_give(method, sample):
    problem, naive = sampled(*sample), getattr(restated(*sample), method.replace("-", "_"))
    for x, name in enumerate(problem.ci.encoding.names):
        assert problem.select(name, method).selection.members == sorted(set(naive(x))), name


def test_the_short_cut_of_ccmb_on_wide_tables_changes_no_result(monkeypatch):
    monkeypatch.setattr(ccmb, "_LONG", 0)
    problem, naive = Problem(sampled("insurance", 1500).data), restated("insurance", 1500)
    for x, name in enumerate(problem.ci.encoding.names):
        assert problem.select(name, "ccmb").selection.members == sorted(set(naive.ccmb(x)))


@pytest.mark.parametrize("method", EXACT)
def test_the_oracle_gives_exactly_the_blanket(method):
    for graph, problem, target in oracle_cases():
        assert set(problem.select(target, method).selected) == true_blanket(graph, target)


@pytest.mark.parametrize(
    ("method", "options", "truth"),
    [
        *((name, {}, true_blanket) for name in ("mmmb", "hiton-mb", "ccmb", "srmb")),
        *((name, {}, true_neighbours) for name in ("stmb", "bamb", "eemb")),
        ("fbed", {"extra_runs": 0}, true_neighbours),
    ],
)
def test_the_oracle_gives_at_least_what_is_promised_and_not_always_the_blanket(
    method, options, truth
):
    errors = 0
    for graph, problem, target in oracle_cases():
        selected = set(problem.select(target, method, **options).selected)
        assert selected >= truth(graph, target)
        errors += selected != true_blanket(graph, target)
    assert errors


def test_the_oracle_gives_the_neighbours_and_at_most_some_descendants():
    for graph, problem, target in oracle_cases():
        pc = true_neighbours(graph, target)
        assert found_by(get_pc, problem, target) == pc
        assert found_by(NeighboursAmong(None), problem, target) == pc
        for found in (
            *(set(problem.select(target, method).selected) for method in ("mmpc", "hiton-pc")),
            *(found_by(block, problem, target) for block in (get_pcd, recognize_pc)),
        ):
            assert pc <= found <= pc | nx.descendants(graph, target)


@pytest.mark.parametrize(
    ("edges", "target", "methods", "wrong"),
    [
        ("AB CB BD CD", "A", ["mmpc", "hiton-pc", get_pcd, recognize_pc], "BD"),
        ("AB CB BD CD", "A", ["mmmb", "hiton-mb", "ccmb"], "BCD"),
        ("AB CB BD CD", "D", ["ccmb", "srmb"], "ABC"),
        ("CA CD BA BE AE ED", "C", ["stmb", "eemb"], "ABD"),
        ("CA CD BA BE AE ED", "A", ["bamb"], "BCDE"),
        ("BD BC DA AC", "A", ["bamb"], "CD"),
        ("DB DF CB CA CF BA EA AF", "D", ["stmb"], "BCEF"),
        ("DB DF CB CA CF BA EA AF", "D", ["eemb"], "BCF"),
    ],
)
def test_known_errors_under_the_oracle(edges, target, methods, wrong):
    problem = on_oracle(nx.DiGraph(list(map(tuple, edges.split()))))
    for method in methods:
        if callable(method):
            assert found_by(method, problem, target) == set(wrong)
        else:
            assert problem.select(target, method).selected == list(wrong)


@pytest.mark.parametrize("method", CAUSAL)
def test_traces_end_in_the_result_and_use_exactly_the_lines_of_the_pseudocode(method):
    lines = [line for listing in mbcore.METHODS[method].pseudocode for line in listing.lines]
    assert max(len(line.text) for line in lines) <= 46
    used = set()
    for problem in (sampled("alarm", 300), sampled("insurance", 1500), sampled("hepar2", 2000)):
        for name in problem.ci.encoding.names:
            result = problem.select(name, method)
            trace = result.trace
            assert trace.selected() == result.selection.members
            nested = [trace.open(step.nested) for step in trace.steps[-3:] if step.nested]
            used |= {step.line for run in (trace, *nested) for step in run.steps}
    labels = {label for line in lines for label in line.labels}
    assert labels - {"lists.keep", "lists.drop"} <= used <= labels


@pytest.mark.parametrize("method", CAUSAL)
def test_a_kept_column_joins_every_test(method):
    chain = without_rows(nx.DiGraph(["AB", "BT", "TC", "DC"]))
    result = mbcore.select(chain, "T", method, test="oracle", keep=["B", "C"])
    assert result.selected == ["D", "B", "C"]


def test_growth_that_stops_for_lack_of_rows_says_so():
    result = sampled("alarm", 300).select("HR", "iamb")
    assert any("too few rows to test" in note for note in result.notes)
    assert not sampled("asia", 20_000).select("smoke", "iamb").notes


@pytest.mark.parametrize("method", [name for name in CAUSAL if name != "mmpc"])
def test_a_run_can_be_stopped(method):
    def stop(*_):
        raise KeyboardInterrupt

    with progress.watching(stop), pytest.raises(KeyboardInterrupt):
        sampled("alarm", 5000).select("HR", method, trace=True)


@pytest.mark.parametrize("method", ["dcmb", *CAUSAL])
def test_each_step_shows_tests_that_bear_it_out(method):
    problem = sampled("insurance", 1500)
    verdicts = {"discard": "independent", "admit": "dependent", "spouse": "dependent"}
    for name in problem.ci.encoding.names[::4]:
        for step in problem.select(name, method).trace.steps:
            if step.kind not in verdicts:
                continue
            x = step.variables[0]
            assert (
                problem.ci.test(step.query.target, x, step.sets[x]).outcome == verdicts[step.kind]
            )
            for given, _ in problem.ci.tests(step.query, x):
                assert len({x, step.query.target, *given}) == len(given) + 2
