"""True graphs and BIF networks."""

import io

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mbcore import InputError, load_network, read_graph, read_table

BIF = """\
network "a probability (test)" { property "made = by hand"; }
// A remark.
variable Playback { type discrete [ 2 ] { None, Asy/Patch }; property position = (1, 2); }
variable Age { type discrete [ 3 ] { <5, 5-12, 12+ }; }
variable Ill { type discrete [ 2 ] { no, yes }; }
probability ( Playback ) { table 0.25, 0.75; }
probability ( Age ) { table 0.33, 0.33, 0.33; }
probability ( Ill | Playback, Age ) {
  (Asy/Patch, 12+) 0.1, 0.9;
  default 0.5, 0.5;
  (None, 5-12) 0.8, 0.2;
}"""


def file(text):
    return io.BytesIO(text.encode())


def edges_as(line, heading=""):
    return lambda graph: heading + "".join(line.format(*edge) + "\n" for edge in graph.edges)


def tetrad(graph):
    edges = "".join(f"{i}. {a} --> {b} dd nl\n" for i, (a, b) in enumerate(graph.edges, start=1))
    return f"Graph Nodes:\n{';'.join(graph)}\n\nGraph Edges:\n{edges}\nGraph Attributes:\nBIC: 1\n"


def matrix(**options):
    return lambda graph: nx.to_pandas_adjacency(graph, dtype=int).to_csv(**options)


WRITERS = {
    "arrows": edges_as("{} -> {}", "# The truth\n"),
    "pairs": edges_as("{},{}"),
    "headed": edges_as("{};{}", "From;To\n"),
    "reversed heading": edges_as("{1}\t{0}", "child\tparent\n"),
    "R": edges_as('"1","{}","{}"', '"","from","to"\n'),
    "weighted": edges_as('"{}" "{}" 0.5'),
    "tetrad": tetrad,
    "bare matrix": matrix(header=False, index=False, sep=" "),
    "headed matrix": matrix(index=False),
    "labelled matrix": matrix(sep="\t"),
}


@pytest.mark.parametrize("way", WRITERS)
@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(
    names=st.permutations(["a", "X2", "blood pressure", "é", "<b>", "7", "=1+1"]),
    size=st.integers(2, 7),
    pairs=st.sets(st.tuples(st.integers(0, 6), st.integers(0, 6))),
)
def test_a_graph_survives_every_format(way, names, size, pairs):
    graph = nx.empty_graph(sorted(names[:size]), nx.DiGraph)
    graph.add_edges_from((names[a], names[b]) for a, b in {(0, 1), *pairs} if a < b < size)
    assert nx.utils.edges_equal(
        read_graph(file(WRITERS[way](graph)), list(graph)).edges, graph.edges, directed=True
    )


def test_published_graphs(reference):
    path = reference / "networks" / "alarm_graph.txt"
    assert np.array_equal(nx.to_numpy_array(read_graph(path)), np.loadtxt(path))
    names = read_table(reference / "tables" / "sachs_discrete.txt").names
    sachs = read_graph(reference / "tables" / "sachs_graph.txt", names)
    assert sachs.size() == 20 and set(sachs.pred["mek"]) == {"pka", "pkc", "raf"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a -> b\nb -> c\nc -> a", "cycle: a → b → c → a"),
        ("0 1 0\n1 0 0\n0 0 0", "cycle: a → b → a"),
        ("a -> B", "no column 'B'. Did you mean 'b'"),
        ("a -> b\nb ->", "Line 2"),
        ("a,b\nb,c\nwhat is this", "Line 3"),
        ("Graph Nodes:\na;b\nGraph Edges:\n1. a --- b", "Line 4.*one direction"),
        ("0 1\n0 0", "2 rows, but the table has 3"),
        ("0 1 0\n0 0 1\n0 0", "no column '0'"),
        ("# nothing", "no graph"),
    ],
)
def test_a_faulty_graph_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read_graph(file(text), ["a", "b", "c"])


def test_bif_rows_in_any_order_with_awkward_states():
    network = load_network(file(BIF.replace("\n", "\r\n")))
    assert network.variables["Playback"].states == ("None", "Asy/Patch")
    assert network.variables["Ill"].table[..., 1].tolist() == [[0.5, 0.2, 0.5], [0.5, 0.5, 0.9]]
    assert network.variables["Age"].table.sum() == pytest.approx(1)
    assert set(read_graph(file(BIF)).edges) == {("Playback", "Ill"), ("Age", "Ill")}


def test_a_whole_bif_table_lists_the_first_state_first():
    rows = BIF[BIF.index("  (Asy") :]
    network = load_network(file(BIF.replace(rows, "table 1 1 1 1 1 .25 0 0 0 0 0 .75; }")))
    assert network.variables["Ill"].table[1, 2].tolist() == [0.25, 0.75]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (BIF, "hello", "not BIF"),
        ("0.1, 0.9", "0.1, 0.7", "'Ill' given Playback = Asy/Patch, Age = 12\\+ sum to 0.8"),
        ("0.1, 0.9", "0.5", "Give 2 probabilities"),
        ("0.1, 0.9", "-0.1, 1.1", "from 0 to 1"),
        ("default 0.5, 0.5;", "", "Playback = None, Age = <5 are missing"),
        ("(None, 5-12)", "(None, 5-13)", "Did you mean '5-12'"),
        ("(None, 5-12)", "(Asy/Patch, 12+)", "twice"),
        ("Ill | Playback", "Ill | Flim", "no variable 'Flim'"),
        ("( Playback ) { table", "( Playback | Ill ) { default", "cycle"),
        ("0.2;\n}", "0.2;", "cut short|no complete"),
        ("variable Age", "variable Playback", "declared twice"),
        ("[ 3 ]", "[ 4 ]", "4 states"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_bif_is_named(old, new, cause):
    with pytest.raises(InputError, match=cause):
        load_network(file(BIF.replace(old, new)))
