import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.naive_bayes import CategoricalNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, OneHotEncoder

import mbcore
from mbcore.prediction.classifiers import CLASSIFIERS, Holdout
from mbcore.reading.columns import from_frame


def mixed(n=300, seed=0):
    rng = np.random.default_rng(seed)
    size, colour = rng.normal(size=n), rng.choice(["red", "green", "blue"], n)
    signal = 2 * size + 3 * (colour == "red")
    columns = {"size": size * 1e4, "colour": colour, "noise": rng.normal(size=n)}
    amount = 1e6 + 1e3 * (signal + rng.normal(size=n) / 3)
    return pd.DataFrame(columns | {"label": np.where(signal > 1, "a", "b"), "amount": amount})


def split(frame, target, train=200):
    return Holdout(from_frame(frame), target, range(train), range(train, len(frame)))


@pytest.mark.parametrize("train", [25, 600], ids=["unseen levels", "plenty"])
@pytest.mark.parametrize("target", ["HR", "VENTLUNG"])
def test_naive_bayes_is_categorical_nb_told_every_level(target, train):
    data = mbcore.load_network("alarm").sample(900, seed=1)
    holdout, frame = Holdout(data, target, range(train), range(train, 900)), data.to_frame()
    codes, rng = frame.apply(lambda column: column.cat.codes), np.random.default_rng(0)
    for size in (1, 3, 10, 36):
        names = list(rng.choice(frame.columns.drop(target), size, replace=False))
        peer = CategoricalNB(min_categories=[len(frame[name].cat.categories) for name in names])
        peer.fit(codes[names][:train], codes[target][:train])
        joint = peer.predict_joint_log_proba(codes[names][train:])

        assert (holdout.predict(names) == peer.classes_[joint.round(9).argmax(axis=1)]).all()


def test_naive_bayes_cuts_numbers_at_quantiles_of_the_training_rows():
    frame = mixed(3000)
    x = frame[["size", "noise"]] ** 3
    bins = KBinsDiscretizer(10, encode="ordinal", quantile_method="linear")
    peer = make_pipeline(bins, CategoricalNB()).fit(x[:2000], frame.label[:2000] == "b")

    holdout = split(x.assign(label=frame.label), "label", 2000)
    assert (holdout.predict(["size", "noise"]) == peer.predict(x[2000:])).all()


def test_nearest_neighbours_are_ten_on_indicators():
    data = mbcore.load_network("child").sample(400, seed=0)
    names = sorted(set(data.names) - {"Disease"})
    codes = data.to_frame().apply(lambda column: column.cat.codes)
    x = OneHotEncoder(sparse_output=False, dtype="float32").fit_transform(codes[names])
    peer = KNeighborsClassifier(10).fit(x[:300], codes.Disease[:300]).predict(x[300:])

    holdout = Holdout(data, "Disease", range(300), range(300, 400))
    assert (holdout.predict(names, "knn") == peer).all()


@pytest.mark.parametrize("classifier", CLASSIFIERS)
@pytest.mark.parametrize("target", ["label", "amount"])
def test_every_model_learns_through_gaps_and_unseen_levels(classifier, target):
    frame = mixed()
    frame.loc[::23, ["size", "colour"]] = None
    frame.loc[::31, target] = None
    frame.loc[[250, 260], "colour"] = "mauve"
    holdout = split(frame, target)

    assert len(holdout.test) == frame[target][200:].notna().sum()
    assert holdout.score(["size", "colour"], classifier) > 0.78
    assert holdout.score(["noise"], classifier) < (0.1 if holdout.numeric else 0.68)


# The boosted model ranks each feature over all rows, though it reads no test row's target.
@pytest.mark.parametrize("classifier", [name for name in CLASSIFIERS if name != "boosted"])
def test_a_prediction_does_not_depend_on_the_other_test_rows(classifier):
    frame = mixed()
    wild = frame.copy()
    wild.loc[250:, ["size", "amount"]] *= 1000

    first, second = (
        split(f, "label").predict(["size", "colour"], classifier) for f in (frame, wild)
    )
    assert (first[:50] == second[:50]).all()


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_no_features_give_the_training_majority_or_mean(classifier):
    frame = mixed()
    commonest = frame.label[:200].mode()[0]

    assert split(frame, "label").score([], classifier) == pytest.approx(
        (frame.label[200:] == commonest).mean()
    )
    assert split(frame, "amount").predict([], classifier) == pytest.approx(
        frame.amount[:200].mean()
    )


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_training_rows_of_one_class_predict_it(classifier):
    frame = mixed().sort_values("label", ignore_index=True)
    holdout = Holdout(from_frame(frame), "label", range(3), [3, 299])

    assert holdout.losses(["size"], classifier).tolist() == [0, 1]


def test_any_estimator_is_used_seeded_and_left_unfitted():
    holdout, forest = split(mixed(), "label"), RandomForestClassifier(3)

    assert holdout.score(["size", "colour"], LogisticRegression()) > 0.9
    assert (holdout.predict(["noise"], forest) == holdout.predict(["noise"], forest)).all()
    assert not hasattr(forest, "classes_") and forest.random_state is None


@pytest.mark.parametrize(
    ("features", "classifier", "message"),
    [
        (["size"], LinearRegression(), "is no classifier"),
        (["size"], LogisticRegression, "not a scikit-learn estimator"),
        (["size"], "forest", "no classifier 'forest'"),
        (["label"], "nb", "is the target"),
    ],
)
def test_bad_requests_are_explained(features, classifier, message):
    with pytest.raises(mbcore.InputError, match=message):
        split(mixed(), "label").score(features, classifier)


def test_naive_bayes_needs_no_scikit_learn():
    code = "import sys, mbcore.prediction.classifiers; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("scale", [1, -1, 1e200, 1e-200])
@pytest.mark.parametrize("classifier", ["nb", "knn"])
def test_a_number_mostly_at_one_end_predicts_at_any_scale(classifier, scale):
    rng = np.random.default_rng(0)
    damaged = rng.random(300) < 0.12
    health = np.where(damaged, 50 * rng.random(300), 100)
    holdout = split(pd.DataFrame({"health": health * scale, "damaged": damaged}), "damaged")

    assert holdout.score(["health"], classifier) == 1
