"""Every method that draws an arrow obeys what is known beforehand."""

import pytest

import mbcore

DRAWING = ["mici", "posterior", "dcmb", "hiton-mb"]
LUCAS = mbcore.load_network("lucas").sample(2000)


@pytest.mark.parametrize("method", DRAWING)
def test_no_arrow_runs_back_in_time(reference, method):
    table = mbcore.read_table(reference / "tables" / "auto_mpg.txt")
    known = mbcore.read_knowledge(reference / "knowledge" / "auto_mpg_tiers.txt")
    unaided = mbcore.select(table, "horsepower", method, time=False).graph
    graph = mbcore.select(table, "horsepower", method, time=False, knowledge=known).graph
    assert any(known.is_later(*arc) for arc in unaided.edges)
    assert graph.edges and not any(known.is_later(*arc) for arc in graph.edges)


@pytest.mark.parametrize("method", DRAWING)
def test_edges_are_obeyed_even_against_the_rows(method):
    forbidden, required = [("Allergy", "Coughing")], [("Coughing", "Lung_cancer")]
    graph = mbcore.select(
        LUCAS, "Lung_cancer", method, forbidden=forbidden, required=required
    ).graph
    assert graph.has_edge("Coughing", "Lung_cancer")
    assert not graph.has_edge("Lung_cancer", "Coughing") and not graph.has_edge(*forbidden[0])


def test_posterior_gives_an_earlier_column_no_chance_of_being_a_child():
    tiers = [["Fatigue"], ["Lung_cancer"]]
    roles = mbcore.select(LUCAS, "Lung_cancer", "posterior", tiers=tiers).details.roles["Fatigue"]
    assert roles["child"] == roles["neighbour"] == 0 < roles["parent"]


@pytest.mark.parametrize(
    ("edges", "known", "implied"),
    [
        ("A -> B -> C", [("A", "B")], ("B", "C")),
        ("C -> D -> B; A -> B, C, D", [("C", "D"), ("D", "B")], ("A", "B")),
    ],
)
def test_mici_draws_what_the_knowledge_implies(edges, known, implied):
    data = mbcore.parse_network(edges).sample(5)
    graph = mbcore.select(data, "B", "mici", test="oracle", required=known).graph
    assert graph.has_edge(*implied) and not graph.has_edge(*implied[::-1])
