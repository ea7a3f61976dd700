import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mutual_info_score

import mbcore
from mbcore.networks.structure import differences
from mbcore.view.graph.mici import Analysis

LUCAS = mbcore.load_network("lucas")


def flipped(values, share, rng):
    return values ^ (rng.random(len(values)) < share)


def test_the_public_sample_gives_the_true_equivalence_class(reference):
    data = mbcore.read_table(reference / "networks/lucas0_train.csv")
    result = mbcore.select(data, "Lung_cancer", "mici")
    assert set(result.graph.edges) == {*LUCAS.graph.edges, ("Attention_Disorder", "Genetics")}
    assert differences(result.graph, LUCAS.graph).shd == 0
    assert "Allergy" not in result.selected


def test_information_is_in_bits_on_the_rows_that_are_known():
    frame = mbcore.load_network("child").sample(800, seed=1).to_frame()
    frame.loc[::5, "Age"] = None
    scores = mbcore.select(frame, "Disease", "mici").scores
    for name, bits in scores.items():
        known = frame[[name, "Disease"]].dropna()
        assert bits == pytest.approx(mutual_info_score(known[name], known.Disease) / np.log(2))
    assert list(scores.values()) == sorted(scores.values(), reverse=True)
    chosen = mbcore.select(frame, "Disease", "mici", threshold=0.2).selected
    assert chosen == [name for name in scores if scores[name] >= 0.2]


def test_a_near_copy_is_redundant_but_an_equally_strong_cause_is_not():
    rng = np.random.default_rng(0)
    a, b = rng.random((2, 1500)) < 0.5
    t = rng.random(1500) < 0.1 + 0.4 * a + 0.4 * b
    result = mbcore.select(
        pd.DataFrame({"a": a, "b": b, "a2": flipped(a, 0.002, rng), "t": t}), "t", "mici"
    )
    (twin,) = set(result.selected) - {"b"}
    assert "b" in result.selected
    assert result.stand_ins == {twin: [{"a": "a2", "a2": "a"}[twin]]}
    assert set(result.graph) == {"t", "b", twin}


@pytest.mark.parametrize("seed", range(10))
def test_weak_features_are_not_taken_for_equivalent(seed):
    assert mbcore.select(LUCAS.sample(2000, seed=seed), "Lung_cancer", "mici").stand_ins == {}


def test_screening_leaves_the_neighbours():
    result = mbcore.select(LUCAS.sample(8000, seed=0), "Lung_cancer", "mici", redundancy="screened")
    assert set(result.selected) == set(nx.all_neighbors(LUCAS.graph, "Lung_cancer"))
    assert result.trace.selected() == sorted(result.selection.members)


@pytest.mark.parametrize("seed", range(6))
def test_the_directed_part_has_no_cycle(seed):
    data = mbcore.load_network("insurance").sample(400, seed=seed)
    graph = mbcore.select(data, "Accident", "mici", colliders="max-p", alpha=0.2).graph
    assert nx.is_directed_acyclic_graph(
        nx.DiGraph(e for e in graph.edges if e[::-1] not in graph.edges)
    )


def test_a_limited_graph_covers_the_best_ranked_and_says_so():
    result = mbcore.select(LUCAS.sample(2000, seed=0), "Lung_cancer", "mici", graph_size=10)
    assert set(result.graph) == {"Lung_cancer", *list(result.scores)[:9]}
    assert "9 best-ranked of 11" in result.notes[0]


def test_a_copy_of_the_target_is_drawn_as_selected():
    frame = LUCAS.sample(500, seed=0).to_frame()
    result = mbcore.select(frame.assign(again=frame.Smoking), "Smoking", "mici")
    marks = {node.name: node.marks for node in Analysis(result).panels()[0].nodes}
    assert marks["again"] == ("selected",)
