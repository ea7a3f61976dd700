"""Blame's verdicts, against networkx's d-separation and against direct runs."""

import itertools
import random

import networkx as nx
import pytest

import mbcore
from mbcore.blame import Cause, blame
from mbcore.independence.oracle import without_rows
from mbcore.networks.d_separation import witness
from mbcore.networks.truth import true_blanket

TESTING = [name for name, method in mbcore.METHODS.items() if method.tests and name != "sa-dcmb"]


def closed_at(graph, nodes, given):
    """List the nodes that close a path, by the definition."""
    closed = []
    for a, v, b in zip(nodes, nodes[1:], nodes[2:], strict=False):
        collider = graph.has_edge(a, v) and graph.has_edge(b, v)
        if not {v, *nx.descendants(graph, v)} & given if collider else v in given:
            closed.append(v)
    return closed


def test_a_witness_is_an_open_path_or_names_what_blocks_one():
    draw = random.Random(0)
    for seed in range(300):
        graph = nx.DiGraph(nx.gnp_random_graph(8, 0.3, seed).edges)
        graph.add_nodes_from(range(8))
        a, b, *rest = draw.sample(range(8), draw.randint(2, 5))
        path = witness(graph, a, b, rest)
        if path is None:
            assert not nx.has_path(graph.to_undirected(), a, b)
            continue
        assert (path.nodes[0], path.nodes[-1]) == (a, b)
        assert nx.is_simple_path(graph.to_undirected(), path.nodes)
        assert (path.blocker is not None) == nx.is_d_separator(graph, a, b, set(rest))
        assert path.blocker == next(iter(closed_at(graph, path.nodes, set(rest))), None)


@pytest.mark.parametrize("method", TESTING)
def test_every_error_has_a_cause_that_holds(method):
    draw, errors = random.Random(method), 0
    for name, rows, cap in (("alarm", 300, 3), ("insurance", 2000, 1), ("child", 150, 3)):
        network = mbcore.load_network(name)
        data = network.sample(rows, seed=draw.randrange(1000))
        for target in draw.sample([*data.to_frame().nunique().loc[lambda n: n > 1].index], 3):
            result = mbcore.select(data, target, method, max_conditioning=cap)
            blamed = blame(result)
            assert set(blamed) == set(result.selected) ^ true_blanket(result.truth, target)
            for found in blamed.values():
                check(found, data, network.graph, cap)
                errors += 1
    assert errors


def check(found, data, graph, cap):
    if found.evidence is None or found.cause is Cause.LIMITS:
        assert found.cause not in (Cause.WRONG_TEST, Cause.CAP)
        return
    x, y, given = found.evidence.names
    outcome = mbcore.ci_test(data, x, y, given).outcome
    apart = nx.is_d_separator(graph, x, y, set(given))
    if found.cause is Cause.FEW_ROWS:
        assert outcome == "undecided"
    elif found.cause is Cause.CAP:
        assert apart and len(given) > cap
        smaller = itertools.combinations(given, cap)
        assert not any(nx.is_d_separator(graph, x, y, set(subset)) for subset in smaller)
    else:
        assert outcome == ("dependent" if apart else "independent")
    if found.cause is Cause.DETERMINISTIC:
        values = data.to_frame().groupby(given, observed=True)[[x, y]].nunique()
        assert values.max().min() == 1


def test_a_repair_works_from_its_k_and_no_sooner():
    network, kinds = mbcore.load_network("alarm"), set()
    data = network.sample(500, seed=0)
    for target, settings in itertools.product(
        data.names[::2], [{"k_or": 0, "k_and": 0}, {"k_or": 1, "k_and": 1}]
    ):
        for name, found in blame(mbcore.select(data, target, **settings)).items():

            def right(option, k, name=name, target=target, settings=settings):
                selected = mbcore.select(data, target, **settings | {option: k}).selected
                return (name in selected) == (name in network.blanket(target))

            for option, k, raised in found.repairs:
                assert right(option, k)
                assert not right(option, k - 0.01 if raised else k + 0.01)
                kinds.add((option, raised))
            for option in {*settings} - {repair.option for repair in found.repairs}:
                assert not any(right(option, k) for k in (0, 0.3, 0.6, 1))
    assert len(kinds) == 4


def test_a_determined_parent_is_lost_to_the_and_rule():
    data = mbcore.load_network("asia").sample(5000, seed=0)
    found = blame(mbcore.select(data, "dysp", k_and=1))["either"]
    assert found.cause is Cause.DETERMINISTIC
    assert "either follows exactly from" in str(found)
    assert [(r.option, r.raised) for r in found.repairs] == [("k_and", False)]


def test_with_perfect_tests_only_the_method_or_the_cap_is_to_blame():
    data = without_rows(nx.DiGraph([("T", "B"), ("C", "B"), ("B", "D"), ("C", "D")]))
    found = blame(mbcore.select(data, "T", test="oracle"))["D"]
    assert (found.error, found.cause) == ("false_positive", Cause.LIMITS)
    assert found.repairs[0].option == "k_and"

    capped = blame(mbcore.select(data, "D", test="oracle", k_or=0, max_conditioning=1))["T"]
    assert (capped.cause, capped.evidence.names[2]) == (Cause.CAP, ["B", "C"])
    assert blame(mbcore.select(data, "T", "mmpc", test="oracle"))["C"].cause is Cause.LIMITS


def test_what_stands_in_for_an_excluded_member_is_no_error():
    data = mbcore.load_network("lucas").sample(5000, seed=0)
    result = mbcore.select(data, "Lung_cancer", "dcmb", exclude=["Smoking"])
    assert "Yellow_Fingers" in result.selected
    assert not {"Smoking", "Yellow_Fingers"} & set(blame(result))


def test_blame_needs_a_truth():
    frame = mbcore.load_network("lucas").sample(100).to_frame()
    with pytest.raises(mbcore.InputError, match="true graph"):
        blame(mbcore.select(frame, "Smoking", "dcmb"))


@pytest.mark.parametrize("method", ["dcmb", "iamb", "stmb", "hiton-pc"])
def test_a_kept_column_is_never_said_to_be_lost(method):
    network = mbcore.load_network("child")
    data = network.sample(150, seed=0)
    for target in data.names:
        for kept in network.blanket(target)[:3]:
            for found in blame(mbcore.select(data, target, method, keep=[kept])).values():
                assert kept not in found.through
                assert str(found).startswith(found.name)
