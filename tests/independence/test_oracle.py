from itertools import combinations

import networkx as nx
import pytest

import mbcore
from mbcore.independence.oracle import without_rows
from mbcore.networks.structure import differences, equivalence_class
from mbcore.problem import Problem
from tests.references.graphs import random_dag
from tests.references.naive import subsets

ORACLE = {"test": "oracle", "max_conditioning": None}


def test_the_oracle_is_d_separation():
    for graph in (random_dag(seed, largest=7) for seed in range(25)):
        ci, names = Problem(without_rows(graph), **ORACLE).ci, sorted(graph)
        for x, y in combinations(range(len(names)), 2):
            for given in subsets([z for z in range(len(names)) if z not in (x, y)], 3):
                expected = nx.is_d_separator(graph, names[x], names[y], {names[z] for z in given})
                assert (ci.outcome(x, y, given) == "independent") == expected


def test_an_excluded_cause_still_links_its_effects():
    data = without_rows(nx.DiGraph([("H", "A"), ("H", "B")]))
    assert mbcore.select(data, "A", **ORACLE).selected == ["H"]
    assert mbcore.select(data, "A", exclude=["H"], **ORACLE).selected == ["B"]


def test_dcmb_with_and_is_exact():
    supersets = 0
    for graph in map(random_dag, range(150)):
        data, moral = without_rows(graph), nx.moral_graph(graph)
        exact = mbcore.select_all(data, k_or=0, k_and=1, correct_neighbours=True, **ORACLE)
        plain = mbcore.select_all(data, k_or=0, k_and=0, **ORACLE)
        for name in graph:
            neighbours = set(nx.all_neighbors(graph, name))
            assert set(exact[name].neighbours) == neighbours <= set(plain[name].neighbours)
            assert set(exact[name].selected) == set(moral[name])
            supersets += set(plain[name].neighbours) != neighbours
    assert supersets, "IdenCPC alone is known to keep some descendants."


def test_mici_draws_the_equivalence_class():
    for graph in map(random_dag, range(100)):
        learnt = mbcore.select(without_rows(graph), "A", "mici", **ORACLE).graph
        assert set(learnt.edges) == set(equivalence_class(graph).edges)


def colliders(graph):
    pairs = ((a, m, b) for m in graph for a, b in combinations(sorted(graph.pred[m]), 2))
    return {(a, m, b) for a, m, b in pairs if a not in graph[b] and b not in graph[a]}


@pytest.mark.parametrize("seed", range(30))
def test_the_equivalence_class_is_the_union_of_equivalent_dags(seed):
    graph = random_dag(seed, 4, 6)
    union = set()
    for flipped in subsets(list(graph.edges), graph.number_of_edges()):
        other = nx.DiGraph(e[::-1] if e in flipped else e for e in graph.edges)
        if colliders(other) == colliders(graph) and nx.is_directed_acyclic_graph(other):
            union |= set(other.edges)
    assert set(equivalence_class(graph).edges) == union


def test_differences_put_each_edge_in_one_list():
    true = nx.DiGraph(["AC", "BC", "CD", "DE", "FG"])
    found = differences(nx.DiGraph(["AC", "CB", "CD", "DC", "FG", "AE"]), true)
    assert vars(found) == {
        "found": [("A", "C")],
        "reversed": [("C", "B")],
        "unoriented": [("C", "D")],
        "missing": [("D", "E")],
        "overoriented": [("F", "G")],
        "extra": [("A", "E")],
    }
    assert found.shd == 5
