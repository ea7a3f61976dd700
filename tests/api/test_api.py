import numpy as np
import pandas as pd
import pytest

import mbcore

DATA = mbcore.load_network("lucas").sample(1000, seed=0)
FRAME = DATA.to_frame()


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ("lung cancer", {}, "Did you mean 'Lung_cancer'"),
        ("flat", {}, "'flat' is constant"),
        ("empty", {}, "'empty' is constant"),
        ("Smoking", {"k_or": 1.5}, "k_or must be a number from 0 to 1"),
        ("Smoking", {"k_and": -0.1}, "k_and must be a number from 0 to 1"),
        ("Smoking", {"k_or": float("nan")}, "k_or must be"),
        ("Smoking", {"k_or": "half"}, "k_or must be"),
        ("Smoking", {"alpha": 0}, "alpha must be"),
        ("Smoking", {"max_conditioning": 1.5}, "whole number"),
        ("Smoking", {"kor": 1}, "Did you mean 'k_or'"),
        ("Smoking", {"method": "dcbm"}, "Did you mean 'dcmb'"),
        ("Smoking", {"exclude": ["Smoking"]}, "both excluded and the target"),
        (
            "Smoking",
            {"exclude": ["Smoking"], "method": "posterior"},
            "both excluded and the target",
        ),
        ("Smoking", {"exclude": "Allergy", "keep": "Allergy"}, "both excluded and kept"),
        ("Smoking", {"keep": ["Smoking"]}, "is kept"),
        ("Smoking", {"keep": ["Alergy"]}, "Did you mean 'Allergy'"),
        ("Smoking", {"test": "oracle"}, "needs the true graph"),
    ],
)
def test_bad_input_names_its_cause(target, options, message):
    with pytest.raises(mbcore.InputError, match=message):
        mbcore.select(FRAME.assign(flat="x", empty=np.nan), target, **options)


def test_data_of_another_type_is_refused():
    with pytest.raises(mbcore.InputError, match="read_table"):
        mbcore.select("survey.csv", "a", "dcmb")


def test_a_test_needs_distinct_columns():
    with pytest.raises(mbcore.InputError, match="different columns"):
        mbcore.ci_test(DATA, "Smoking", "Anxiety", given=["Smoking"])


def test_rows_without_the_target_are_dropped_and_counted():
    gappy = FRAME.copy()
    gappy.loc[:99, "Smoking"] = None
    result = mbcore.select(gappy, "Smoking", "dcmb")
    assert result.selected == mbcore.select(FRAME[100:], "Smoking", "dcmb").selected
    assert result.data.n_rows == 900
    assert "missing: 100" in result.notes[0]


def test_views_leave_the_dataset_as_it_was():
    before = DATA.hash
    view = DATA.without(["Allergy"]).take(np.arange(10))
    assert view.to_frame().equals(FRAME.drop(columns="Allergy")[:10])
    assert view.hash != before == mbcore.load_network("lucas").sample(1000, seed=0).hash
    with pytest.raises(ValueError, match="read-only"):
        DATA.codes[0, 0] = 1


def test_the_blanket_graph_directs_only_the_collider():
    graph = mbcore.select(
        mbcore.load_network("lucas").sample(5000, seed=0), "Lung_cancer", "dcmb"
    ).graph
    assert set(graph.pred["Coughing"]) == {"Allergy", "Lung_cancer"}
    assert not graph.succ["Coughing"]
    assert graph.has_edge("Smoking", "Lung_cancer") and graph.has_edge("Lung_cancer", "Smoking")


def test_a_kept_number_is_in_every_test_even_if_it_numbers_the_rows():
    week, noise = np.arange(300), np.random.default_rng(0).normal(size=(2, 300))
    frame = pd.DataFrame({"week": week, "ices": week / 50 + noise[0], "y": week / 50 + noise[1]})

    assert mbcore.select(frame, "y", "dcmb", time=False).selected == ["ices"]
    assert mbcore.select(frame, "y", "dcmb", keep=["week"]).selected == ["week"]


def test_a_kept_column_that_no_test_can_use_is_noted():
    frame = FRAME.assign(who=[f"case {i}" for i in FRAME.index])
    result = mbcore.select(frame, "Smoking", "dcmb", keep="who")

    assert result.selected == [*mbcore.select(FRAME, "Smoking", "dcmb").selected, "who"]
    assert "who is kept, but no test can use it (an identifier" in result.notes[0]


def test_columns_labelled_by_numbers_can_be_named_so():
    result = mbcore.select(FRAME.set_axis(range(12), axis=1), 0, "dcmb", keep=1, exclude=2)
    assert result.kept == ["1"] and "2" not in result.data.names


@pytest.mark.parametrize(
    ("options", "method"),
    [
        ({}, "boosted"),
        ({"seed": 1, "exclude": ["c"]}, "boosted"),
        ({"n_features": 1}, "boosted"),
        ({"k_or": 0.5}, "dcmb"),
        ({"alpha": 0.01}, "dcmb"),
        ({"test": "lr"}, "dcmb"),
        ({"bins": 3}, "dcmb"),
    ],
)
def test_with_no_method_the_options_or_else_the_table_decide(options, method):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 4)), columns=list("abcy"))
    table["y"] += 2 * table.a
    result = mbcore.select(table, "y", **options)
    assert (result.method, result.selected) == (method, ["a"])
    assert bool(result.reason) == (not options.keys() - {"seed", "exclude"})
    assert mbcore.select(table, "y", **result.settings).method == method


def test_a_result_with_no_method_named_always_has_a_player():
    result = mbcore.select(FRAME, "Lung_cancer")
    assert result.method == "posterior"
    assert "DCMB" in result.player()._repr_html_()
