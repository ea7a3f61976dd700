"""The boosted method, on tables whose right list is known."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import mbcore
from benchmarks.accuracy.shapes import SHAPES, errors
from mbcore import progress
from mbcore.explain.boosted import losses


def noise(rows, columns, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, columns))).add_prefix("x")


def select(table, **options):
    return mbcore.select(table, "y", "boosted", **options)


@pytest.fixture(scope="module")
def graded():
    x = noise(2000, 9)
    return x.drop(columns="x8").assign(y=3 * x.x2 + 2 * x.x0 + x.x1 + x.x8)


@pytest.mark.parametrize("name", SHAPES)
def test_each_shape_is_found(name):
    missed, false = errors(SHAPES[name], "boosted", range(2))
    assert missed == 0
    assert false <= 0.5


def test_worths_are_the_shares_of_variance_that_the_features_explain(graded):
    result = select(graded)
    assert result.selected == ["x2", "x0", "x1"]
    assert list(result.scores.values()) == pytest.approx(
        [9 / 15, 4 / 15, 1 / 15] + [0] * 5, abs=0.04
    )
    assert result.details.loss / result.details.baseline == pytest.approx(1 / 15, abs=0.01)


@pytest.mark.parametrize("count", [1, 3, 5, 50])
def test_n_features_takes_the_head_of_the_ranking(graded, count):
    result = select(graded, n_features=count)
    assert result.selected == list(select(graded).scores)[:count]
    assert result.trace.selected() == sorted(result.selection.members)


def test_why_gives_the_loss_with_and_without_a_member_and_an_outsider(graded):
    result = select(graded)
    member, outsider = (dict(losses(result, name)[1]) for name in ("x0", "x5"))
    assert member["without it"] / member["with it"] == pytest.approx(5, rel=0.1)
    assert outsider["without it"] == member["with it"] == result.details.loss
    assert outsider["with it"] == pytest.approx(outsider["without it"], rel=0.01)
    assert f"{member['without it']:.3f} without" in str(result.why("x0"))


def test_spouses_are_told_from_neighbours():
    data = mbcore.load_network("lucas").sample(5000, seed=0)
    result = mbcore.select(data, "Lung_cancer", "boosted")
    assert result.via == {"Allergy": ["Coughing"]}
    assert result.neighbours == ["Coughing", "Fatigue", "Genetics", "Smoking"]


def test_parents_that_act_only_together_are_no_spouses():
    x = noise(1000, 6)
    result = select(x.drop(columns="x5").assign(y=x.x0 * x.x1 + x.x2 + x.x5))
    assert (result.neighbours, result.spouses) == (["x0", "x1", "x2"], [])


def test_a_kept_column_is_known_when_the_others_are_judged():
    x = noise(2000, 5)
    table = x[["x0", "x1"]].assign(near=x.x0 + x.x2, y=x.x0 + x.x1 + x.x3)
    assert "near" in select(table, exclude=["x0"]).selected
    assert select(table, keep=["x0"]).selected == ["x1", "x0"]


def test_a_mixed_table_gives_the_same_worths_however_it_is_written():
    rng, x = np.random.default_rng(1), noise(600, 6)
    kind = rng.integers(3, size=600)
    table = x.assign(x1=x.x1.mask(x.x2 > 1), kind=np.array(list("abc"))[kind])
    table["y"] = np.array(list("pqr"))[
        np.digitize(x.x0 * (kind - 1) + x.x1 + rng.normal(size=600), [-1, 1])
    ]
    moved = table.sample(frac=1, random_state=0).iloc[:, ::-1].replace({"a": "z", "p": "s"})
    assert select(moved).scores == pytest.approx(select(table).scores)


def test_traits_of_groups_are_judged_on_the_groups():
    false = 0
    for seed in range(4):
        rng, group = np.random.default_rng(seed), np.arange(1000) % 40
        traits = pd.DataFrame(rng.normal(size=(40, 8))[group]).add_prefix("trait")
        x = noise(1000, 3, seed + 10)
        y = rng.random(1000) < expit(x.x0 + 1.5 * rng.normal(size=40)[group])
        found = select(traits.join(x).assign(y=y), groups=group).selected
        assert "x0" in found
        false += len(found) - 1
    assert false <= 3  # Of 32. Taken row by row, about half of them pass.


def test_what_only_shortens_the_follow_up_is_not_selected():
    rng, x = np.random.default_rng(1), noise(1000, 5)
    life, watched = rng.exponential(np.exp(-np.abs(x.x0))), rng.exponential(np.exp(x.x1))
    table = x.assign(y=np.minimum(life, watched), died=life < watched)
    assert select(table, event="died").selected == ["x0"]


def test_a_long_table_is_cut_short_without_losing_a_rare_class(monkeypatch):
    monkeypatch.setattr("mbcore.methods.boosted.sample.MOST_ROWS", 600)
    x = noise(20_000, 4)
    result = select(x.assign(y=np.random.default_rng(1).random(20_000) < expit(x.x0 - 6)))
    assert result.selected == ["x0"]
    assert any("600 of the 20,000 rows" in note for note in result.notes)


def test_it_reports_progress_and_can_be_stopped(graded):
    def watcher(label, _):
        if label == "Judging each feature":
            raise KeyboardInterrupt

    with progress.watching(watcher), pytest.raises(KeyboardInterrupt):
        select(graded)


def test_what_sets_the_spread_is_selected_and_its_echo_is_not():
    x = noise(2000, 7)
    table = x.iloc[:, :5].assign(echo=x.x0 + x.x5 / 2, y=x.x1 + np.exp(x.x0 / 2) * x.x6)
    result = select(table)
    assert result.selected == ["x1", "x0"]
    assert result.trace.selected() == sorted(result.selection.members)
    assert any("how widely" in note and "x0" in note for note in result.notes)
    assert "how widely the target varies" in result.why("x0").summary
    bars = dict(losses(result, "x0")[1])
    assert bars["with it"] < 0.9 * bars["without it"]


def test_calm_and_wild_spells_do_not_bring_in_a_series_that_drifts():
    x = noise(1000, 12)
    y = np.exp(0.06 * x.x10.cumsum()) * x.x11
    assert select(x.iloc[:, :10].cumsum().assign(y=y), time=True).selected == []


def test_an_effect_within_groups_is_found_however_much_the_groups_differ():
    x, group = noise(2000, 8), np.arange(2000) // 8
    levels = noise(250, 3, seed=1).iloc[group].reset_index(drop=True)
    dose = np.where(x.x5 > 0, "high", "low")
    table = x.iloc[:, :5].assign(x0=x.x0 + levels.x0, trait=levels.x1, dose=dose)
    table["y"] = 30 * levels.x2 + 0.3 * table.x0 + 0.5 * (dose == "high") + x.x7
    result = select(table.assign(echo=table.x0 + x.x6 / 2), groups=group)
    assert sorted(result.selected) == ["dose", "x0"]
    assert "within a group" in result.why("dose").summary


def test_worths_are_the_same_on_any_number_of_threads(monkeypatch):
    x = noise(1000, 6)
    table = x.drop(columns="x5").assign(y=np.digitize(x.x0 * x.x1 + x.x2 + x.x5, [-1, 1]))
    monkeypatch.setattr("mbcore.methods.boosted.judge._WORTH_SHARING", 0)
    monkeypatch.setattr("mbcore.prediction.boosting.regression._WORTH_SHARING", 0)
    found = []
    for count in (1, 3):
        monkeypatch.setattr("mbcore.threads.thread_limit", lambda count=count: count)
        found.append(select(table).scores)
    assert found[0] == found[1]
