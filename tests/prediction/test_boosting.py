"""The boosted learner, against scikit-learn's and statsmodels' fits."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss, r2_score

from mbcore.prediction.boosting import predict
from mbcore.prediction.boosting.columns import category, number
from mbcore.prediction.boosting.losses import CoxLoss, LogLoss, SquaredError
from mbcore.prediction.boosting.regression import Regression
from mbcore.prediction.boosting.terms import Basis, single
from mbcore.prediction.boosting.trees import DEPTH, Trees
from mbcore.reading.columns import from_frame

TRAIN, TEST = np.arange(2000), np.arange(2000, 3000)


@pytest.fixture
def x():
    return pd.DataFrame(np.random.default_rng(0).normal(size=(3000, 8))).add_prefix("x")


def noise(scale=1.0):
    return np.random.default_rng(1).normal(0, scale, 3000)


def test_trees_grow_as_those_of_scikit_learn(x):
    y = (x.x0 * x.x1 + np.sin(2 * x.x2) + noise(0.5)).to_numpy()
    y = y - y[TRAIN].mean()
    bins = np.array([number(x[name].to_numpy()).bins for name in x]).T
    loss = SquaredError(y)
    trees = Trees(bins, np.ones(8, bool), loss, loss.start, TRAIN)
    trees.grow(30, 0.15)
    theirs = HistGradientBoostingRegressor(
        max_iter=30,
        learning_rate=0.15,
        max_depth=DEPTH,
        min_samples_leaf=6,
        l2_regularization=9,
        early_stopping=False,
    ).fit(bins[TRAIN], y[TRAIN])
    assert trees.prediction[0, TRAIN] == pytest.approx(theirs.predict(bins[TRAIN]), abs=1e-4)
    assert np.corrcoef(trees.prediction[0, TEST], theirs.predict(bins[TEST]))[0, 1] > 0.999


def test_trees_split_a_category_into_any_two_sets():
    codes = np.arange(3000) % 9
    loss = SquaredError(np.array([1, -1, -1, 1, 1, -1, 1, -1, 1.0])[codes])
    trees = Trees(category(codes).bins[:, None], np.zeros(1, bool), loss, loss.start, TRAIN)
    trees.grow(1, 1.0)
    assert trees.prediction[0] == pytest.approx(loss.values[0], abs=0.02)


def lines(x):
    basis = Basis([number(x[name].to_numpy()) for name in x])
    terms = [single(j, "line") for j in range(x.shape[1])]
    return basis, terms, np.vstack([basis[term] for term in terms]).T


def test_the_logistic_fit_is_that_of_scikit_learn(x):
    hits = np.random.default_rng(1).random(3000) < expit(x.x0.to_numpy() - 3)
    (basis, terms, design), loss = lines(x), LogLoss(hits[None])
    theirs = LogisticRegression(C=1 / loss.penalty, tol=1e-8).fit(design, hits)
    fit = Regression(basis, loss, terms)
    assert fit.coefficients[0, 1:] == pytest.approx(theirs.coef_[0], abs=0.02)


def test_the_cox_fit_is_that_of_statsmodels(x):
    hazards = pytest.importorskip("statsmodels.duration.hazard_regression")
    life = np.random.default_rng(1).exponential(np.exp(-0.7 * x.x0)).round(2)
    times, events = np.minimum(life, 1.5), life < 1.5
    (basis, terms, design), loss = lines(x), CoxLoss(times, events)
    model = hazards.PHReg(times, design, events)
    theirs, fit = model.fit(), Regression(basis, loss, terms)
    assert fit.coefficients[0, 1:] == pytest.approx(theirs.params, abs=0.01)
    gain = 2 * (theirs.llf - model.loglike(np.zeros(8)))
    assert loss.rows(loss.start).sum() - fit.deviance == pytest.approx(gain, abs=0.3)


def test_large_categories_are_fitted_as_their_indicators_would_be(x):
    rng = np.random.default_rng(2)
    stores, goods = rng.integers(100, size=3000), rng.integers(50, size=3000)
    y = x.x0.to_numpy() + rng.normal(size=100)[stores] + rng.normal(size=50)[goods] + noise()
    basis, loss = (
        Basis([number(x.x0.to_numpy()), category(stores), category(goods)]),
        SquaredError(y),
    )
    terms = [single(0, "line"), single(1, "large"), single(2, "large")]
    design = np.column_stack([basis[terms[0]].T, np.eye(100)[stores], np.eye(50)[goods]])
    theirs = Ridge(loss.penalty).fit(design, y).predict(design)
    assert Regression(basis, loss, terms).prediction[0] == pytest.approx(theirs, abs=0.02)


def test_it_predicts_a_product_a_gap_and_a_large_category(x):
    rng = np.random.default_rng(2)
    store, gap = rng.integers(100, size=3000), rng.random(3000) < 0.3
    signal = 2 * x.x0 * x.x1 + 2 * gap + rng.normal(size=100)[store]
    table = x.assign(x2=x.x2.mask(gap), store=[f"s{i}" for i in store], y=signal + noise(0.5))
    found = predict(from_frame(table), "y", [*x, "store"], TRAIN, TEST)
    assert r2_score(signal[TEST], found) > 0.97


def test_probabilities_of_classes_are_near_the_true_ones(x):
    chances = np.exp(x[["x0", "x1", "x2"]].to_numpy() - [0, 0, 3])
    chances /= chances.sum(axis=1, keepdims=True)
    y = (np.random.default_rng(1).random((3000, 1)) > chances.cumsum(axis=1)).sum(axis=1)
    found = predict(from_frame(x.assign(y=y)), "y", list(x), TRAIN, TEST)
    assert log_loss(y[TEST], found) < log_loss(y[TEST], chances[TEST]) + 0.02


def test_neither_held_out_targets_nor_the_order_of_rows_matter(x):
    table = x.assign(y=np.sin(2 * x.x0) * x.x1 + noise(0.3))
    found = predict(from_frame(table), "y", list(x), TRAIN, TEST)
    assert predict(
        from_frame(table[::-1]), "y", list(x), 2999 - TRAIN, 2999 - TEST
    ) == pytest.approx(found)
    table.loc[TEST, "y"] += 5
    assert predict(from_frame(table), "y", list(x), TRAIN, TEST) == pytest.approx(found)
