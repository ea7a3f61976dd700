"""Bundled, tiled and typed networks, and their samples."""

import gzip
from importlib.resources import files

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mbcore import InputError, load_network, parse_network
from mbcore.networks.bundled import NETWORKS
from mbcore.networks.editor import EXAMPLE, with_strength

SIZES = {
    "lucas": (12, 12),
    "asia": (8, 8),
    "sachs": (11, 17),
    "child": (20, 25),
    "insurance": (27, 52),
    "alarm": (37, 46),
    "hailfinder": (56, 66),
    "hepar2": (70, 123),
    "win95pts": (76, 112),
    "andes": (223, 338),
    "pigs": (441, 592),
    "child3": (60, 79),
    "alarm3": (111, 149),
    "insurance10": (270, 556),
}


def misfit(network, frame):
    """The smallest p-value of an exact test of any table entry against the rows."""
    least = 1.0
    for name, (_, parents, table) in network.variables.items():
        counts = np.zeros(table.shape, int)
        np.add.at(counts, tuple(frame[x] for x in (*parents, name)), 1)
        law = stats.binom(counts.sum(-1, keepdims=True), table.clip(0, 1))
        least = min(least, law.cdf(counts).min(), law.sf(counts - 1).min())
    return least


@pytest.mark.parametrize("name", NETWORKS)
def test_samples_follow_their_tables(name):
    network = load_network(name)
    data = network.sample(3000, seed=1)
    assert (len(network.graph), network.graph.size()) == SIZES[name]
    assert network.blanket(network.default_target) and network.credit
    assert misfit(network, dict(zip(data.names, data.codes, strict=True))) > 1e-6


def test_lucas_fits_its_public_sample(reference):
    rows = pd.read_csv(reference / "networks" / "lucas0_train.csv")
    assert misfit(load_network("lucas"), rows) > 1e-3


def test_blankets_are_neighbours_in_the_moral_graph():
    network = load_network("alarm")
    moral = nx.moral_graph(network.graph)
    assert all(set(network.blanket(name)) == set(moral[name]) for name in moral)


@pytest.mark.parametrize("name", ["child", "insurance"])
def test_bundled_and_read_tables_equal_pgmpys(name):
    from pgmpy.readwrite import BIFReader

    path = files("pgmpy") / "utils" / "example_models" / f"{name}.bif.gz"
    model = BIFReader(string=gzip.decompress(path.read_bytes()).decode()).get_model()
    for network in (load_network(name), load_network(str(path))):
        for cpd in model.get_cpds():
            states, parents, table = network.variables[cpd.variable]
            assert (list(states), list(parents)) == (
                cpd.state_names[cpd.variable],
                cpd.variables[1:],
            )
            assert np.allclose(np.moveaxis(table, -1, 0), cpd.values, atol=1e-6)


@pytest.mark.parametrize("name", ["child3", "alarm3", "insurance10"])
def test_every_linking_edge_carries_dependence(name):
    network = load_network(name)
    frame = network.sample(1000, seed=3).to_frame()
    links = [(a, b) for a, b in network.graph.edges if a.split("_")[-1] != b.split("_")[-1]]
    assert links and "our tiling" in network.title
    for a, b in links:
        counts = stats.contingency.crosstab(frame[a].cat.codes, frame[b].cat.codes).count
        assert stats.chi2_contingency(counts).pvalue < 1e-6


def test_a_seed_fixes_the_rows_and_more_rows_extend_them():
    alarm = load_network("Alarm")
    assert np.array_equal(alarm.sample(50, 7).codes, alarm.sample(80, 7).codes[:, :50])
    assert alarm.sample(50, 7).hash != alarm.sample(50, 8).hash


@pytest.mark.parametrize(("n", "seed"), [(0, 0), (2.5, 0), (10**12, 0), (10, -1), (10, "a")])
def test_a_bad_size_or_seed_is_refused(n, seed):
    with pytest.raises(InputError, match="whole number"):
        load_network("asia").sample(n, seed)


def test_an_unknown_network_suggests_a_name():
    with pytest.raises(InputError, match="Did you mean 'alarm'"):
        load_network("alram")


@pytest.mark.parametrize("strength", [-1, -0.4, 0.8, 1])
def test_a_typed_strength_is_the_rise_in_chance(strength):
    cause, effect = parse_network(f"A -> B : {strength}").sample(20_000).codes
    assert effect[cause == 1].mean() - effect[cause == 0].mean() == pytest.approx(
        strength, abs=0.02
    )


def test_typed_chains_fans_and_lone_names():
    network = parse_network("A, B -> C → Wet grass 0.3  # a remark\nNoise; A-->E")
    edges = {("A", "C"), ("B", "C"), ("C", "Wet grass"), ("A", "E")}
    assert set(network.graph.edges) == edges and "Noise" in network.graph
    assert network.variables["Wet grass"].table[1, 1] == pytest.approx(0.65)


def test_changing_a_strength_leaves_the_rest_of_the_text_alone():
    text = "# mine\nA -> B : 0.2  # weak\nB -> C -> D\n"
    assert with_strength(text, "A", "B", 0.4) == text.replace("0.2", "0.4")
    assert with_strength(text, "B", "C", -1) == text + "B -> C : -1\n"


def test_changing_a_strength_changes_only_its_child():
    before = parse_network(EXAMPLE).sample(300).to_frame()
    after = parse_network(with_strength(EXAMPLE, "Rain", "Umbrellas", -0.9)).sample(300).to_frame()
    assert [name for name in before if not before[name].equals(after[name])] == ["Umbrellas"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A -> B\nB -> C\nC -> A", "cycle: A → B → C → A"),
        ("A -> B\nB -> B", "cycle: B → B"),
        ("A -> B\nB causes C", "Line 2.*arrow"),
        ("A -> ", "Line 1"),
        ("A -- B", "one direction"),
        ("A -> B : 3", "-1 to 1"),
        ("A -> B : strong", "Line 1"),
        ("", "2 to 60"),
        ("A,B,C,D,E,F,G,H,I -> Z", "9 parents"),
    ],
)
def test_a_faulty_typed_network_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_network(text)
