"""Awkward files that others made, each with its right reading and list."""

import pytest

import mbcore


@pytest.mark.parametrize(
    ("name", "target", "n_rows", "selected"),
    [
        ("index_subset.csv", "y", 300, {"a", "b"}),
        ("nitric_oxide.csv", "y", 120, {"NO"}),
        ("durations.csv", "y", 200, {"finish"}),
        ("detection_limit.csv", "y", 200, {"marker"}),
        ("messy2.csv", "ill", 600, {"weight", "region"}),
        ("class_codes.csv", "y", 600, {"a", "b", "c"}),
    ],
)
@pytest.mark.parametrize("method", ["dcmb", None])
def test_the_true_causes_are_selected(reference, name, target, n_rows, selected, method):
    data = mbcore.read_table(reference / "awkward" / name)
    assert (data.n_rows, set(mbcore.select(data, target, method).selected)) == (n_rows, selected)


@pytest.mark.parametrize(
    ("name", "n_rows", "features"),
    [
        ("second_header.csv", 60, "Cycles? Walks? y"),
        ("multi_header.csv", 300, "a b c y"),
        ("row_names.tsv", 30, "a b c y"),
        ("nominal.arff", 60, "a b y"),
        ("table.dta", 20, "a b c y"),
        ("table.sav", 20, "a b c y"),
        ("one_csv.zip", 20, "a b c y"),
    ],
)
def test_the_cases_and_columns_are_found(reference, name, n_rows, features):
    data = mbcore.read_table(reference / "awkward" / name)
    assert data.n_rows == n_rows
    assert [name for name in data.names if name not in data.left_out] == features.split()
