"""Cross-validation, against scikit-learn and against figures from an independent program."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.model_selection import TimeSeriesSplit, cross_val_score
from sklearn.naive_bayes import CategoricalNB

import mbcore
from mbcore import InputError, problem
from mbcore.api import as_dataset
from mbcore.evaluation.cross_validation import cross_validate, read_folds
from mbcore.prediction.folds import assign_folds

# Naive Bayes accuracy in %, on the paper's folds, at k_or/k_and = 0/0, 0/1 and 1/0.
PROTOTYPE = {
    "leuk": (94.64, 95.89, 97.14),
    "arcene": (74.36, 66.21, 76.45),
    "prostate": (88.09, 89.09, 94.00),
    "dexter": (86.00, 85.00, 90.33),
    "madelon": (58.90, 55.60, 60.55),
    "spambase": (88.15, 88.09, 88.52),
}


def real(reference, name):
    folder = reference / "real"
    return mbcore.read_table(folder / f"{name}.csv.gz"), read_folds(folder / f"{name}_folds.txt")


@pytest.mark.parametrize("name", PROTOTYPE)
def test_dcmb_matches_an_independent_program_on_real_data(reference, name):
    data, folds = real(reference, name)
    for (k_or, k_and), expected in zip([(0, 0), (0, 1), (1, 0)], PROTOTYPE[name], strict=True):
        if (name, k_or) != ("arcene", 1):  # The next test has that one.
            found = cross_validate(data, "class", folds=folds, k_or=k_or, k_and=k_and)
            assert 100 * found.means["nb.accuracy"] == pytest.approx(expected, abs=1.5)


def test_arcene_matches_too_when_ties_break_as_in_that_program(reference, monkeypatch):
    """There the class is the last variable, so it loses exact ties, and copies are not merged."""
    frame = pd.read_csv(reference / "real" / "arcene.csv.gz").rename(columns={"class": "z"})
    monkeypatch.setattr(problem, "make_tester", partial(problem.make_tester, merge=False))
    folds = read_folds(reference / "real" / "arcene_folds.txt")

    found = cross_validate(frame, "z", folds=folds, k_or=1, k_and=0, test="g2").means

    assert 100 * found["nb.accuracy"] == pytest.approx(PROTOTYPE["arcene"][2], abs=0.01)


def test_every_fold_matches_selection_and_scikit_learn_by_hand():
    data = mbcore.load_network("child").sample(400, seed=1)
    codes = data.to_frame().apply(lambda column: column.cat.codes)
    folds = np.arange(400) % 3 + 7

    found = cross_validate(data, "Disease", "iamb", folds=folds)

    for number, fold in zip((7, 8, 9), found.folds, strict=True):
        train, test = codes[folds != number], codes[folds == number]
        names = mbcore.select(data.take(folds != number), "Disease", "iamb").selected
        model = CategoricalNB(min_categories=codes[names].max().to_numpy() + 1)
        predicted = model.fit(train[names], train.Disease).predict(test[names])
        assert fold.selected == names
        assert fold.figures["nb.accuracy"] == pytest.approx(accuracy_score(test.Disease, predicted))
        balanced = balanced_accuracy_score(test.Disease, predicted)
        assert fold.figures["nb.balanced"] == pytest.approx(balanced)


def test_a_splitter_of_scikit_learn_gives_the_scores_that_it_gives_there():
    data = mbcore.load_network("lucas").sample(600, seed=1)
    codes = data.to_frame().apply(lambda column: column.cat.codes)
    y, splitter = codes.pop("Lung_cancer"), TimeSeriesSplit(3)

    found = cross_validate(data, "Lung_cancer", "all", folds=splitter)

    expected = cross_val_score(CategoricalNB(), codes, y, cv=splitter)
    assert found.values("nb.accuracy") == pytest.approx(expected)


def test_noise_scores_at_chance_though_selection_on_all_rows_would_not():
    frame = pd.DataFrame(np.random.default_rng(0).integers(2, size=(100, 3000))).add_prefix("x")
    data = as_dataset(frame)
    leaked = data.only(["x0", *mbcore.select(data, "x0", "dcmb").selected])

    assert cross_validate(data, "x0", folds=10).means["nb.accuracy"] < 0.62
    assert cross_validate(leaked, "x0", "all", folds=10).means["nb.accuracy"] > 0.7


def test_a_numeric_target_gets_r2_and_the_baselines_obey_exclude():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(600, 3)), columns=list("abc"))
    frame["y"] = frame.a + rng.normal(size=600)

    assert cross_validate(frame, "y").means["nb.r2"] == pytest.approx(0.5, abs=0.08)
    assert cross_validate(frame, "y", "constant").means["nb.r2"] == 0
    assert cross_validate(frame, "y", "all", exclude=["a"]).folds[0].selected == ["b", "c"]


def test_folds_are_stratified_seeded_and_blind_to_the_order_of_rows():
    rng = np.random.default_rng(0)
    labels = ["a"] * 70 + ["b"] * 27 + ["rare"] * 2 + [None] * 4
    frame = pd.DataFrame({"y": labels, "x": rng.normal(size=103)})
    order = rng.permutation(103)

    folds = assign_folds(as_dataset(frame), "y", 5, seed=3)

    counts = pd.crosstab(frame.y, folds)
    assert (counts.max(axis=1) - counts.min(axis=1) <= 1).all() and np.ptp(counts.sum()) <= 1
    assert list(folds[-4:]) == [0] * 4
    assert (assign_folds(as_dataset(frame.iloc[order]), "y", 5, seed=3) == folds[order]).all()
    assert (assign_folds(as_dataset(frame), "y", 5, seed=4) != folds).any()


@pytest.mark.parametrize("folds", [1, 51, [1, 2], [1] * 50])
def test_impossible_folds_are_refused(folds):
    with pytest.raises(InputError, match="folds"):
        cross_validate(mbcore.load_network("asia").sample(50), "dysp", folds=folds)


def test_all_features_include_a_kept_column_that_looks_like_an_identifier():
    frame = pd.DataFrame({"week": range(100), "y": np.arange(100) >= 50})
    folds = cross_validate(frame, "y", "all", keep=["week"]).folds
    assert [fold.selected for fold in folds] == [["week"]] * 5


def test_numbered_stores_are_levels_to_the_model_as_they_are_to_the_method():
    rng = np.random.default_rng(0)
    store = rng.integers(12, size=1500)
    frame = pd.DataFrame(
        {"store": store, "y": 2 * rng.normal(size=12)[store] + rng.normal(size=1500)}
    )
    named = frame.assign(store="S" + frame.store.astype(str))

    numbers, names = (cross_validate(f, "y", groups=False).means["nb.r2"] for f in (frame, named))

    assert numbers == pytest.approx(names, abs=0.01) and names > 0.5
