"""Held-out figures against scikit-learn and their definitions, and their errors against chance."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from mbcore.api import as_dataset
from mbcore.data.roles import Roles
from mbcore.prediction.classifiers import Holdout
from mbcore.prediction.scores import estimate, scores, skill

TRAIN, TEST = range(200), range(200, 400)


def holdout(y, x=0.0, **roles):
    data = as_dataset(pd.DataFrame({"y": y, "x": x}))
    return Holdout(replace(data, roles=Roles(True, "y", **roles)), "y", TRAIN, TEST)


@pytest.mark.parametrize("model", ["nb", "knn", "boosted"])
@pytest.mark.parametrize("cuts", [[1.5], [-1, 0.5]], ids=["two classes", "three"])
def test_figures_for_classes_are_scikit_learn_s(cuts, model):
    x, noise = np.random.default_rng(0).normal(size=(2, 400))
    split = holdout(np.array(list("abc"))[np.searchsorted(cuts, x + noise)], x)
    chances = split.forecast(["x"], model)
    y, predicted = split.actual, split.predict(["x"], model)

    found = {name: score.value for name, score in scores(split, chances).items()}

    auc = metrics.roc_auc_score(
        y, chances.round(12) if len(cuts) > 1 else chances[:, 1].round(12), multi_class="ovr"
    )
    assert found["auc"] == pytest.approx(auc, abs=1e-6) and auc > 0.7
    assert found["accuracy"] == pytest.approx(metrics.accuracy_score(y, predicted))
    assert found["balanced"] == pytest.approx(metrics.balanced_accuracy_score(y, predicted))
    if chances[np.arange(200), y].min() > 1 / 201:
        assert found["log_loss"] == pytest.approx(metrics.log_loss(y, chances))


def test_concordance_matches_its_definition_with_ties():
    rng = np.random.default_rng(0)
    time, event = rng.integers(40, size=400) + 0.5, rng.random(400) < 0.6
    risk = (rng.normal(size=400) - time / 20).round()

    pairs = [
        1.0 if risk[i] > risk[j] else 0.5 * (risk[i] == risk[j])
        for i in TEST
        for j in TEST
        if event[i] and (time[i] < time[j] or (time[i] == time[j] and not event[j]))
    ]

    assert skill(holdout(time, event=event), risk[TEST]).value == pytest.approx(np.mean(pairs))


@pytest.mark.parametrize("kind", ["auc", "r2", "concordance"])
@pytest.mark.parametrize("size", [1, 5], ids=["rows", "groups"])
def test_the_standard_error_is_the_spread_over_fresh_samples(kind, size):
    found = []
    for seed in range(100):
        rng = np.random.default_rng(seed)
        x, noise, luck = rng.normal(size=(3, 400 // size)).repeat(size, axis=1)
        y, roles, forecast = x + noise, {"groups": np.arange(400) // size}, x[TEST]
        if kind == "auc":
            y, forecast = y > 0.5, np.column_stack([-forecast, forecast])
        elif kind == "concordance":
            y, roles["event"] = np.exp(-y), luck < 0.5
        found.append(estimate([skill(holdout(y, **roles), forecast)]))

    means, errors = np.transpose(found)
    assert errors.mean() == pytest.approx(means.std(), rel=0.25)


def test_a_fold_with_one_class_is_passed_over():
    whole, blind = holdout(np.arange(400) % 2 == 0), holdout(np.arange(400) < 9)
    folds = [skill(split, split.guess) for split in (whole, blind)]

    assert np.isnan(folds[1].value) and estimate(folds).mean == 0.5
