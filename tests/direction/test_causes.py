"""Roles by FCI's rules: against true ancestry, causal-learn, and tables with known faults."""

import json
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import mbcore
from mbcore import InputError, find_causes, parse_network
from mbcore.networks.truth import true_blanket, true_neighbours
from tests.references.graphs import random_dag

EXACT = {"test": "oracle", "max_conditioning": None}


def hidden_sample(seed):
    graph = random_dag(seed, 7, 11)
    graph.remove_edges_from(list(graph.edges)[::4])
    text = "\n".join([", ".join(graph), *(f"{a} -> {b}" for a, b in graph.edges)])
    return parse_network(text).sample(5, hidden=[v for v in graph if len(graph.succ[v]) > 1][:2])


@pytest.mark.parametrize("seed", range(40))
def test_on_the_oracle_no_mark_contradicts_the_graph(seed):
    data = hidden_sample(seed)
    for target in data.names:
        found = find_causes(data, target, **EXACT)
        assert set(found.roles) == true_blanket(data.truth, target)
        assert set(found.marks) == true_neighbours(data.truth, target)
        for name, ends in found.marks.items():
            for mark, (a, b) in zip(ends, [(name, target), (target, name)], strict=True):
                assert mark in ("circle", "tail" if nx.has_path(data.truth, a, b) else "arrow")
            assert str(found.why(name)).startswith(f"{name}: {found.roles[name]}.")


def test_on_the_oracle_the_marks_are_those_of_causal_learn():
    from benchmarks.causes.peer import fci_on_the_oracle

    same = [
        find_causes(data, target, **EXACT).marks.get(name) == ends
        for data in map(hidden_sample, range(15))
        for target, marks in fci_on_the_oracle(data).items()
        for name, ends in marks.items()
    ]
    assert len(same) > 200 and np.mean(same) >= 0.95


@pytest.mark.parametrize(
    ("edges", "name", "rule", "role"),
    [
        ("A, B -> X -> Y", "X", "R1", "cause"),
        ("A, Y -> B -> X; Y -> X", "X", "R2", "effect"),
        ("A, B -> X; Y -> A, B, X", "X", "R3", "not a cause"),
        ("A -> B -> X; Y -> B, X", "X", "R4", "effect"),
        ("A -> Y, B; Y, B -> X", "X", "R9", "effect"),
        ("A -> X; B -> Y; U -> X, Y", "X", "collider", "confounded"),
    ],
)
def test_each_rule_on_its_own_pattern(edges, name, rule, role):
    data = parse_network(edges).sample(5, hidden=["U"] * ("U" in edges))
    found = find_causes(data, "Y", **EXACT)
    assert found.roles[name] == role
    assert rule in {why.rule for why in found.orientation.graph.inferences.values()}


@pytest.mark.parametrize("kind", ["", "numeric:"])
def test_every_role_from_rows(kind):
    edges = "A, B -> Cause -> Y -> Effect\nRoot -> Y\nU -> Y, Twin\nC -> Twin\nOther -> Effect"
    found = find_causes(parse_network(f"{kind}\n{edges}").sample(20_000, hidden=["U"]), "Y")
    assert found.roles == {
        "Cause": "cause",
        "Root": "not an effect",
        "Twin": "confounded",
        "Effect": "effect",
        "C": "spouse",
        "Other": "spouse",
    }
    assert found.stable is None and found.via["Other"] == ["Effect"]
    assert "3 of 3 subsamples" in str(found.why("Cause"))
    assert json.loads(json.dumps(found.to_dict()))["roles"] == found.roles


def test_a_chain_cannot_be_directed_until_its_order_is_known():
    data = parse_network("A -> X -> Y").sample(3000)
    assert find_causes(data, "Y").roles == {"X": "unknown"}
    assert find_causes(data, "Y", tiers=[["X"], ["Y"]]).roles == {"X": "not an effect"}
    assert find_causes(data, "Y", tiers=[["A"], ["X"]]).roles == {"X": "cause"}
    assert find_causes(data, "Y", required=[("Y", "X")]).roles == {"X": "effect"}
    both_ways = [("X", "Y"), ("Y", "X")]
    assert find_causes(data, "Y", forbidden=both_ways).roles == {"X": "confounded"}


def test_a_mark_that_subsamples_do_not_repeat_is_withdrawn():
    weak = parse_network("numeric:\nA, B -> Y : 0.35")
    withdrawn = 0
    for seed in range(20):
        data = weak.sample(400, seed)
        found, rash = find_causes(data, "Y"), find_causes(data, "Y", subsamples=0)
        if found.roles != rash.roles:
            withdrawn += 1
            assert set(found.roles.values()) == {"unknown"}
            assert "do not hold up" in str(found.why("A"))
    assert withdrawn


def test_the_order_of_rows_and_columns_changes_nothing():
    frame = mbcore.load_network("child").sample(1500, 2).to_frame()
    shuffled = frame.sample(frac=1, random_state=0).iloc[:, ::-1]
    told = [find_causes(table, "Disease").to_dict() for table in (frame, shuffled)]
    assert told[0]["why"] == told[1]["why"] and len(told[0]["why"]) > 3


def test_repeated_rows_of_a_patient_are_one_case():
    rng = np.random.default_rng(0)
    patients = pd.DataFrame(rng.normal(size=(60, 6)), columns=[*"abcde", "y"])
    visits = patients.loc[patients.index.repeat(30)] + rng.normal(0, 0.1, (1800, 6))
    visits = visits.rename_axis("patient").reset_index()
    assert find_causes(visits, "y", groups="patient").roles == {}
    assert find_causes(visits, "y", groups=False, time=False, exclude=["patient"]).roles


def test_the_past_is_no_effect_of_the_present():
    rng = np.random.default_rng(0)
    price = rng.normal(size=600)
    sales = np.roll(price, 1) + rng.normal(size=600)
    table = pd.DataFrame({"week": range(600), "price": price, "sales": sales})
    assert find_causes(table, "sales", time="week", lags=2).roles == {
        "price (lag 1)": "not an effect"
    }


def test_a_censored_time_has_causes():
    table = parse_network("numeric:\nA, B -> Dose : 1").sample(2000).to_frame()
    months = np.random.default_rng(0).exponential(np.exp(table["Dose"] / 2))
    table = table.assign(months=np.minimum(months, 2), died=months < 2)
    assert find_causes(table, "months", event="died").roles == {"Dose": "cause"}


def test_kept_columns_get_a_role_and_are_not_conditioned_on():
    data = parse_network("A, B -> Y -> C\nNoise").sample(4000)
    found = find_causes(data, "Y", keep=["C", "Noise"])
    assert (found.roles["C"], found.roles["Noise"]) == ("effect", "unknown")
    assert find_causes(data, "Y", **found.settings).roles == found.roles
    assert pickle.loads(pickle.dumps(found)).roles == found.roles


def test_tests_that_contradict_the_knowledge_direct_nothing():
    data = parse_network("Y -> A, B, C, D").sample(4000)
    found = find_causes(data, "Y", tiers=[[*"ABCD"], ["Y"]])
    assert set(found.roles.values()) == {"not an effect"}
    assert any("contradict" in note for note in found.notes)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"tier": []}, "Did you mean 'tiers'"),
        ({"tiers": [["a"]]}, "Did you mean 'A'"),
        ({"environment": "Y"}, "both the target and the environment"),
        ({"environment": "A"}, "2 to 100 values"),
        ({"subsamples": -1}, "whole number"),
    ],
)
def test_a_wrong_argument_is_named(options, cause):
    with pytest.raises(InputError, match=cause):
        find_causes(parse_network("numeric:\nA -> Y").sample(300), "Y", **options)
