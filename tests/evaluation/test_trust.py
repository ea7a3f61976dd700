import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.metrics import roc_auc_score

import mbcore
from mbcore.evaluation import trust as module
from mbcore.evaluation.cross_validation import cross_validate
from mbcore.evaluation.effects import effects
from mbcore.evaluation.trust import SELECTED, assess


def linear(n=600, seed=0):
    rng = np.random.default_rng(seed)
    strong, weak, idle, blur, noise = rng.standard_normal((5, n))
    columns = {"strong": strong, "weak": weak, "idle": idle, "twin": strong + 0.1 * blur}
    return pd.DataFrame(columns | {"y": strong + 0.4 * weak + noise})


def test_on_pure_noise_accuracy_is_at_chance():
    scores = []
    for seed in range(3):
        frame = pd.DataFrame(np.random.default_rng(seed).integers(2, size=(100, 5000)))
        result = mbcore.select(frame.assign(y=np.arange(100) % 2), "y", "hiton-pc")
        trust = assess(result, subsamples=2, classifiers=["nb"])
        assert result.selected, "Chance alone should fool a selection that sees every row."
        scores.append(trust.accuracy.loc[SELECTED, "accuracy"].item())

    assert np.mean(scores) == pytest.approx(0.5, abs=0.08)
    assert "do not rely" in trust.verdict


def test_the_figures_single_out_what_matters():
    trust = assess(mbcore.select(linear(), "y", k_or=0), subsamples=10)

    assert set(trust.features.index) == {"strong", "weak"}
    assert trust.features.loc["weak", "frequency"] == 1
    assert trust.features["stand_ins"].to_dict() == {"strong": ["twin"], "weak": []}
    assert trust.accuracy.loc[(SELECTED, "linear regression"), "r2"] == pytest.approx(
        0.54, abs=0.07
    )
    assert "better than a constant guess, and about as well" in str(trust)


def test_accuracy_is_that_of_plain_cross_validation():
    data = mbcore.load_network("alarm").sample(300, 0)
    options = {"keep": ["BP"], "seed": 3, "k_and": 0.5}
    found = assess(mbcore.select(data, "HR", **options), subsamples=2, classifiers=["nb"]).accuracy

    expected = [cross_validate(data, "HR", m, **options).means for m in ("dcmb", "all", "constant")]

    assert list(found["balanced"]) == pytest.approx([e["nb.balanced"] for e in expected])
    assert list(found["features"]) == pytest.approx([e["features"] for e in expected])


def test_an_effect_is_a_partial_r2():
    frame = linear(5000).drop(columns="twin")
    full, without = (
        sm.OLS(frame.y, sm.add_constant(frame[names])).fit().ssr
        for names in (["strong", "weak"], ["strong"])
    )
    weak = effects(mbcore.select(frame, "y", "dcmb"))["weak"]

    assert weak.given_rest == pytest.approx(1 - full / without, abs=0.005)
    assert weak.alone == pytest.approx(frame.y.corr(frame.weak) ** 2, abs=0.005)


def test_the_factors_of_a_product_add_to_the_rest():
    a, b, c, error = np.random.default_rng(0).standard_normal((4, 2000))
    frame = pd.DataFrame({"a": a, "b": b, "c": c, "y": a * b + c / 2 + error / 2})
    found = effects(mbcore.select(frame, "y"))
    either = pd.DataFrame({"a": a > 0, "b": b > 0, "y": (a * b > 0) ^ (error > 1.5)})

    assert [found[name].given_rest for name in "abc"] == pytest.approx([0.8, 0.8, 0.17], abs=0.05)
    assert found["a"].alone < 0.01
    assert effects(mbcore.select(either, "y"))["a"].given_rest > 0.5


def test_a_mostly_missing_member_does_not_blank_the_other_effects():
    frame = linear().assign(echo=lambda f: (f.y + f.idle).where(f.index < 90))
    found = effects(mbcore.select(frame, "y", "dcmb", exclude=["twin", "idle"]))
    assert found["weak"].given_rest > 0.05 < found["echo"].given_rest


def test_a_curve_counts_as_prediction():
    frame = linear().assign(y=lambda f: f.weak**2 + 0.3 * f.y)
    assert (
        "better than a constant guess, and"
        in assess(mbcore.select(frame, "y", "dcmb"), subsamples=2).verdict
    )


def test_a_long_table_is_scored_on_a_sample(monkeypatch):
    monkeypatch.setattr(module, "MOST_SCORED_ROWS", 500)
    accuracy = assess(mbcore.select(linear(2000), "y", "dcmb"), subsamples=2).accuracy
    assert accuracy.loc[(SELECTED, "linear regression"), "r2"] == pytest.approx(0.54, abs=0.1)


def test_row_order_changes_no_figure():
    frame = mbcore.load_network("lucas").sample(200, 0).to_frame()
    a, b = (
        assess(mbcore.select(table, "Lung_cancer", "dcmb"), subsamples=8, classifiers=["nb"])
        for table in (frame, frame[::-1])
    )
    assert str(a) == str(b)
    assert a.features["frequency"].min() < 1


def test_an_empty_list_and_a_leak_can_be_assessed():
    frame = linear().assign(leak=lambda f: 2 * f.y)
    empty = assess(mbcore.select(frame[["idle", "y"]], "y", "dcmb"), subsamples=2)
    leaked = assess(mbcore.select(frame, "y", "dcmb"), subsamples=2)

    assert (len(empty.features), "no clear skill" in str(empty)) == (0, True)
    assert leaked.features.loc["leak", "effect"] == 1


def test_too_few_rows_are_named():
    with pytest.raises(mbcore.InputError, match="Too few rows"):
        assess(mbcore.select(linear(12), "y", "dcmb"))


def test_rows_in_which_a_kept_column_repeats_the_target_still_count():
    frame = linear(90).assign(y=lambda frame: frame["y"] > 0)
    frame["nearly"] = frame["y"] ^ (frame.index == 0)
    result = mbcore.select(frame, "y", "dcmb", keep=["nearly"])

    trust = assess(result, subsamples=2)
    assert trust.accuracy.loc[(SELECTED, "naive Bayes"), "accuracy"] > 0.95


def noise(rng, rows, columns, prefix="x"):
    return pd.DataFrame(rng.normal(size=(rows, columns))).add_prefix(prefix)


def test_a_right_list_is_endorsed_though_the_event_is_too_rare_for_accuracy():
    rng = np.random.default_rng(1)
    x = noise(rng, 5000, 4)
    odds = np.exp(0.8 * x.x0 - 0.6 * x.x1 - 4.4)
    y = rng.random(5000) < odds / (1 + odds)

    trust = assess(mbcore.select(x.assign(y=y), "y", "dcmb"), subsamples=2)

    best = trust.accuracy.loc[SELECTED, "boosted trees"]
    assert best.auc == pytest.approx(roc_auc_score(y, odds), abs=0.04)
    assert best.balanced == pytest.approx(0.5, abs=0.02)
    assert "better than a constant guess, and about as well as all" in trust.verdict


def test_a_list_that_misses_an_interaction_is_far_worse_than_all_features():
    rng = np.random.default_rng(1)
    x = noise(rng, 1500, 12)
    table = x.assign(y=x.x0 + 2 * x.x1 * x.x2 + rng.normal(0, 0.5, 1500))

    result = mbcore.select(table, "y", "lasso", n_features=1)

    assert result.selected == ["x0"]
    assert "far worse than all features" in assess(result, subsamples=2).verdict


def test_a_kept_column_is_marked_and_not_counted_as_stable():
    trust = assess(mbcore.select(linear(), "y", "dcmb", keep=["idle"]), subsamples=4)

    assert trust.features.loc["idle", "role"] == "kept"
    assert np.isnan(trust.features.loc["idle", "frequency"])
    assert (
        "Of the 2 selected" in trust.verdict and "not counting the 1 that you kept" in trust.verdict
    )


def patients(rng):
    patient = np.arange(600) // 10
    x = noise(rng, 60, 3).iloc[patient].reset_index(drop=True)
    y = 2 * x.x0 + rng.normal(size=60)[patient] + rng.normal(0, 0.3, 600)
    return x.assign(patient=patient, y=y), {"groups": "patient"}


def repeats(rng):
    x = noise(rng, 100, 3)
    return pd.concat([x.assign(y=2 * x.x0 + rng.normal(size=100))] * 10), {}


def walks(rng):
    x = noise(rng, 300, 3).cumsum()
    return x.assign(y=x.x0 + rng.normal(size=300).cumsum()), {"time": True}


def lives(rng):
    """Follow-up ends on one day for all, so a censored time follows from the entry, x1."""
    x = noise(rng, 800, 3).assign(x1=rng.uniform(0, 9, 800))
    life = rng.exponential(8 * np.exp(-x.x0))
    return x.assign(died=life < 10 - x.x1, y=np.minimum(life, 10 - x.x1)), {"event": "died"}


@pytest.mark.parametrize("case", [patients, repeats, walks, lives])
def test_dependent_rows_show_skill_only_with_the_true_feature(case):
    """Keeping the other columns forces the models to try them."""
    table, roles = case(np.random.default_rng(2))
    real, null = (
        assess(mbcore.select(table, "y", "dcmb", **roles, **columns), subsamples=2).verdict
        for columns in ({}, {"exclude": ["x0"], "keep": ["x1", "x2"]})
    )

    assert "do not rely" not in real
    assert "do not rely" in null and "no clear skill either" in null


def test_cross_validation_keeps_groups_whole_unless_told_not_to():
    table = patients(np.random.default_rng(0))[0].drop(columns="x0")
    honest, fooled = (
        cross_validate(table, "y", "all", classifiers=["knn"], groups=groups).means["knn.r2"]
        for groups in ("patient", False)
    )
    assert honest < 0.1 and fooled > 0.7


def test_three_events_are_never_enough_to_endorse_a_list():
    for seed in range(10):
        table = noise(np.random.default_rng(seed), 200, 1).assign(y=np.arange(200) % 70 == 3)
        trust = assess(
            mbcore.select(table, "y", "iamb", keep=["x0"]), subsamples=2, classifiers="nb"
        )
        assert "do not rely" in trust.verdict


def test_folds_can_be_given_for_every_row_though_some_lack_the_target():
    frame = linear().assign(y=lambda f: f.y.where(f.index % 7 > 0))
    trust = assess(mbcore.select(frame, "y", "dcmb"), subsamples=2, folds=np.arange(600) % 3)
    assert trust.folds == 3 and "better than a constant guess, and" in trust.verdict


def test_parts_that_share_the_cores_give_the_same_figures(monkeypatch):
    result = mbcore.select(linear(100), "y", "dcmb")
    alone = assess(result, subsamples=9)
    monkeypatch.setattr("mbcore.evaluation.stability._SLOW", -1)
    monkeypatch.setattr("mbcore.threads.thread_limit", lambda: 3)

    assert str(assess(result, subsamples=9)) == str(alone)
    assert alone.features["frequency"].min() < 1
