"""`Result.why`, and the pictures of its tests."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

import mbcore
from mbcore.reading.columns import from_frame

LUCAS = mbcore.load_network("lucas")
HOSTILE = '<img src=x onerror="alert(1)">{T}'


@pytest.mark.parametrize("method", mbcore.METHODS)
def test_every_column_is_explained_under_every_method(method):
    frame = LUCAS.sample(400, seed=2).to_frame().rename(columns={"Coughing": HOSTILE})
    frame = frame.assign(flat=1, Smoking2=frame["Smoking"])
    result = mbcore.select(frame, "Lung_cancer", method, exclude=["Anxiety"], keep=["Genetics"])
    found = {name: result.why(name) for name in frame}

    for name, explanation in found.items():
        assert explanation.selected == (name in result.selected)
        assert str(explanation).startswith(name)
        assert "<img" not in explanation._repr_html_()
    for name, words in {
        "Lung_cancer": "is the target",
        "Anxiety": "you excluded it",
        "Genetics": "you asked to keep it",
        "flat": "never a candidate",
        "Smoking2": "exact copy of Smoking",
    }.items():
        assert words in found[name].summary
    plain = found["Yellow_Fingers"]
    if method == "boosted":
        assert plain.decisions and dict(plain.losses).keys() >= {"with it", "without it"}
        assert "Held-out loss" in plain._repr_html_()
    elif mbcore.METHODS[method].pseudocode:
        assert plain.decisions and "Genetics" in plain.evidence.names[2]
    else:
        assert "ranks it" in plain.summary or "probability" in plain.summary


def test_the_counts_are_those_of_the_rows_and_add_up_to_the_statistic():
    data = mbcore.load_network("alarm").sample(2000, seed=1)
    frame, result, conditional = data.to_frame(), mbcore.select(data, "HR", "dcmb"), 0
    for name in data.names:
        if (evidence := result.why(name).evidence) is None:
            continue
        x, y, given = evidence.names
        strata = evidence.strata()
        assert sum(s.g2 for s in strata) == pytest.approx(evidence.test.statistic, abs=1e-6)
        assert sum(s.observed.sum() for s in strata) == data.n_rows

        stratum = strata[-1]
        rows = frame[(frame[given].astype(str) == list(stratum.values)).all(axis=1)]
        table = pd.crosstab(rows[x], rows[y]).to_numpy()
        seen = np.ix_(stratum.observed.any(axis=1), stratum.observed.any(axis=0))
        assert (stratum.observed[seen] == table).all()
        assert stratum.expected[seen] == pytest.approx(chi2_contingency(table).expected_freq)
        conditional += bool(given)
    assert conditional > 5


def test_a_recovered_variable_is_decided_in_its_own_run():
    explanation = mbcore.select(LUCAS.sample(1000, seed=4), "Lung_cancer", "dcmb").why("Fatigue")
    assert [d.phase for d in explanation.decisions] == ["IdenCPC forward", "ORPC"]
    assert explanation.evidence.names == ("Lung_cancer", "Fatigue", ["Coughing"])
    assert "G² = 9.64, df = 2, p = 0.0081" in str(explanation)


def test_a_variable_that_or_did_not_reach_is_told_its_place_in_line():
    explanation = mbcore.select(LUCAS.sample(1000, seed=4), "Lung_cancer", k_or=0).why("Fatigue")
    assert "number 1 of 5 in line. At k_or = 0, OR re-checks none" in str(explanation)


def test_a_test_without_enough_rows_says_so():
    network = mbcore.load_network("alarm")
    result = mbcore.select(network.sample(500, seed=0), "VENTLUNG", "iamb")
    assert "Undecided: it needs" in str(result.why("VENTTUBE"))


def test_the_oracle_has_a_path_and_no_figures():
    explanation = mbcore.select(LUCAS.sample(10), "Lung_cancer", test="oracle").why("Anxiety")
    assert "knowing Smoking blocks Anxiety → Smoking → Lung_cancer" in str(explanation)
    assert "p =" not in str(explanation)
    assert "<table" not in explanation._repr_html_()


def test_a_numeric_test_is_drawn_as_residuals():
    noise = np.random.default_rng(0).normal(size=(3, 500))
    cause = noise[0]
    frame = pd.DataFrame({"cause": cause, "y": cause + noise[1], "sibling": cause + noise[2]})
    explanation = mbcore.select(frame, "y", "dcmb").why("sibling")

    assert explanation.evidence.names == ("sibling", "y", ["cause"])
    for residual, own in zip(explanation.evidence.residuals(), (noise[2], noise[1]), strict=True):
        assert np.corrcoef(residual, own)[0, 1] > 0.99
    assert "<polyline" in explanation._repr_html_()


def test_a_misspelt_column_gets_a_suggestion():
    with pytest.raises(mbcore.InputError, match="Smoking"):
        mbcore.select(LUCAS.sample(100), "Lung_cancer", "dcmb").why("Smokin")


def test_a_probability_is_split_into_roles_that_add_up_to_it():
    result = mbcore.select(mbcore.load_network("alarm").sample(2000), "HR", "posterior")
    assert 0 in result.probabilities.values()

    for name, probability in result.probabilities.items():
        parts = re.findall(r"as a [a-z ]+ (\d\.\d\d)", result.why(name).summary)
        assert sum(map(float, parts)) == pytest.approx(probability, abs=0.021)


@pytest.mark.parametrize("method", ["dcmb", "iamb", "mici", "fcbf"])
@pytest.mark.parametrize(("kept", "copy"), [("Tobacco", "Smoking"), ("Smoking", "Tobacco")])
def test_a_kept_column_goes_by_its_own_name_among_its_copies(method, kept, copy):
    frame = LUCAS.sample(1000).to_frame().assign(Tobacco=lambda frame: frame["Smoking"])
    data = from_frame(frame).with_truth(LUCAS.graph)
    result = mbcore.select(data, "Lung_cancer", method, keep=[kept])

    assert f"exact copy of {kept}, which you kept" in str(result.why(copy))
    if method != "fcbf":
        assert result.why("Born_an_Even_Day").evidence.names[2][0] == kept
