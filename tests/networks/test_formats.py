"""Network files in each format, as their programs write them, and our drawings read back."""

import gzip
import io
from contextlib import suppress
from importlib.resources import files

import networkx as nx
import numpy as np
import pytest
from hypothesis import given

import mbcore
from mbcore import InputError, load_network, read_graph
from mbcore.view.export import export
from tests.reading.test_any_input import damaged, quick

BIF = """\
network "Clinic" { property source = http://example.org/a;b ; property "x; }" ; }
variable "blood sugar" { /* mmol */ type discrete[2] { "0,5", "5 or more" }; }
variable Age { property note = old; young // or not; ; type discrete [ 3 ] { young mid old }; }
variable Ill { type discrete [ 2 ] { not ill, ill }; }
probability ( "blood sugar" ) { table 0.25 0.75; }
probability(Age){table 0.2, 0.3, // The last.
  0.5;}
probability ( Ill | "blood sugar" Age ) {
  ("0,5" young) 1 0; ("0,5", mid) .9, .1; ("0,5" old) .8 .2;
  ("5 or more", young) .7 .3; ("5 or more" mid) .6 .4; ("5 or more" old) .5 .5;
}"""
HUGIN = """\
% Written by hand.
net { node_size = (80 40); HR_Desc = "A node x { states = (1); }"; }
node Ill
{
    label = "Is this node ill?";
    states = ("not ill" "ill");
}
discrete node sugar { position = (1 2); states = ("0,5" "5 or more"); HR_states = "9%"; }
node Age { states = ("young"
   "mid" "old"); }
potential (sugar |) { data = ( 0.25 0.75 ); }
potential (Age) { data = (0.2 0.3 0.5); experience = 7; }
potential (Ill | sugar Age)
{
    data = ((( 1 0 )\t%  sugar=0,5  Age=young
             ( 0.9 0.1 ) ( 0.8 0.2 ))
            (( 0.7 0.3 ) ( 0.6 0.4 ) ( 0.5 0.5 )));
}"""
GENIE = """\
<?xml version="1.0" encoding="ISO-8859-1"?>
<smile version="1.0" id="Clinic"><nodes>
  <cpt id="sugar"><state id="0,5"/><state id="5 or more"/>
    <probabilities>0.25 0.75</probabilities></cpt>
  <cpt id="Age"><state id="young"/><state id="mid"/><state id="old"/>
    <probabilities>0.2 0.3 0.5 </probabilities></cpt>
  <cpt id="Ill"><state id="not ill"/><state id="ill"/><parents>sugar Age</parents>
    <probabilities>1 0 0.9 0.1 0.8 0.2
      0.7 0.3 0.6 0.4 0.5 0.5</probabilities></cpt>
</nodes></smile>"""
XMLBIF = """\
<?xml version="1.0"?>
<!DOCTYPE BIF [ <!ELEMENT BIF ( NETWORK )*> ]>
<BIF VERSION="0.3"><NETWORK><NAME>Clinic</NAME>
  <VARIABLE TYPE="nature"><NAME> blood sugar </NAME>
    <OUTCOME>0,5</OUTCOME><OUTCOME>5 or more</OUTCOME><PROPERTY>a = b = c</PROPERTY></VARIABLE>
  <VARIABLE><NAME>Age</NAME>
    <OUTCOME>young</OUTCOME><OUTCOME>mid</OUTCOME><OUTCOME>old</OUTCOME></VARIABLE>
  <VARIABLE><NAME>Ill</NAME><OUTCOME>not ill</OUTCOME><OUTCOME>ill</OUTCOME></VARIABLE>
  <DEFINITION><FOR>blood sugar</FOR><TABLE>0.25 0.75</TABLE></DEFINITION>
  <DEFINITION><FOR>Age</FOR><TABLE>0.2 0.3 0.5</TABLE></DEFINITION>
  <DEFINITION><FOR>Ill</FOR><GIVEN>blood sugar</GIVEN><GIVEN>Age</GIVEN>
    <TABLE>1 0 0.9 0.1 0.8 0.2 0.7 0.3 0.6 0.4 0.5 0.5</TABLE></DEFINITION>
</NETWORK></BIF>"""
FORMATS = {"BIF": BIF, "Hugin": HUGIN, "GeNIe": GENIE, "XMLBIF": XMLBIF}


def file(text):
    return io.BytesIO(text.encode())


@pytest.mark.parametrize("form", FORMATS)
def test_one_network_in_every_format(form):
    variables = load_network(file(FORMATS[form])).variables
    sugar, age = variables["Ill"].parents
    assert variables[sugar].states == ("0,5", "5 or more")
    assert variables[age].table.tolist() == [0.2, 0.3, 0.5]
    assert variables["Ill"].states == ("not ill", "ill")
    assert np.allclose(variables["Ill"].table[..., 1], [[0, 0.1, 0.2], [0.3, 0.4, 0.5]])
    assert set(read_graph(file(FORMATS[form])).edges) == {(sugar, "Ill"), (age, "Ill")}


def test_what_pgmpy_writes_reads_as_the_original(tmp_path):
    from pgmpy import readwrite

    packed = (files("pgmpy") / "utils/example_models/survey.bif.gz").read_bytes()
    original = load_network(io.BytesIO(packed)).variables
    model = readwrite.BIFReader(string=gzip.decompress(packed).decode()).get_model()
    for writer in ("BIF", "NET", "XDSL", "XMLBIF"):
        getattr(readwrite, f"{writer}Writer")(model).write(str(tmp_path / writer))
        for name, (states, parents, table) in load_network(tmp_path / writer).variables.items():
            assert (states, parents) == original[name][:2]
            assert np.allclose(table, original[name].table)


def test_a_deterministic_node_of_genie_becomes_a_table():
    node = """<deterministic id="Old"><state id="no"/><state id="yes"/><parents>Age</parents>
        <resultingstates>no no yes</resultingstates></deterministic></nodes>"""
    table = load_network(file(GENIE.replace("</nodes>", node))).variables["Old"].table
    assert table.tolist() == [[1, 0], [1, 0], [0, 1]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BIF.replace("probability(Age)", "probability(Age"), r"Line 6 .* where `\)` should"),
        (HUGIN.replace("0.2 0.3 0.5", "0.2 0.3 0.9"), "'Age' sum to 1.4"),
        (HUGIN.replace("0.2 0.3 0.5", "0.5 0.5"), "Hugin file is faulty"),
        (HUGIN + " continuous node Weight { }", "'Weight' is of the kind 'continuous'"),
        (HUGIN[: HUGIN.index("potential (Ill")], "'Ill' has no complete"),
        (GENIE.replace("</nodes>", '<noisymax id="N"/></nodes>'), "'N' is of the kind"),
        (GENIE.replace("sugar Age", "sugar Aeg"), "Did you mean 'Age'"),
        (XMLBIF[:-30], "cut short"),
        (XMLBIF.replace("0.25 0.75", "0.25 0.75 0.5 0.5"), "needs 2 numbers"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_fault_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        load_network(file(text))


@quick
@given(damaged(list(FORMATS.values())))
def test_a_damaged_network_is_sound_or_refused(content):
    with suppress(InputError):
        network = load_network(content)
        assert all(np.allclose(v.table.sum(-1), 1) for v in network.variables.values())


@pytest.mark.parametrize("kind", ["dot", "graphml"])
@pytest.mark.parametrize("method", ["dcmb", "hiton-mb", "mici"])
def test_our_exports_are_read_back(kind, method):
    odd = {"Smoking": 'a "b" \\ c', "Genetics": "R&D -> <x>: é", "Allergy": "node"}
    frame = load_network("lucas").sample(5000, seed=0).to_frame().rename(columns=odd)
    data = mbcore.read_table(file(frame.to_csv(index=False)))
    result = mbcore.select(data, "Lung_cancer", method)

    graph = read_graph(io.BytesIO(export(result, kind)), data.names)

    assert all(result.graph.has_edge(*edge) for edge in graph.edges)
    assert nx.utils.edges_equal(nx.Graph(graph).edges, nx.Graph(result.graph).edges)
    if method != "mici":
        assert set(nx.moral_graph(graph)["Lung_cancer"]) == set(result.selected)
        assert "undirected" in data.with_truth(graph).notes[-1]
        assert data.with_truth(graph).with_truth(None).notes == data.notes


def test_dot_as_people_write_it():
    text = """// A sketch.
    strict digraph "G" { rankdir=LR; node [shape=box]
      a -> b -> "c d":n [label="x -> y"]; e; b -> {f g}
      subgraph cluster_0 { g -> h [dir=back] }
    }"""
    graph = read_graph(file(text))
    assert set(graph.edges) == {("a", "b"), ("b", "c d"), ("b", "f"), ("b", "g"), ("h", "g")}
    assert "e" in graph and len(graph) == 7


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("graph { a -- b }", "undirected"),
        ("digraph { a -> b; b -> a }", "cycle"),
        ("digraph { edge [dir=none] a -> b -> c -> d -> a }", "cannot be directed"),
        ("digraph {\n a -> b\n a -> }", "DOT file cannot be read"),
        ("\n".join(nx.generate_graphml(nx.Graph(["ab"]))), "undirected"),
        ("<?xml version='1.0'?><graphml><graph", "not whole GraphML"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_drawing_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read_graph(file(text))
