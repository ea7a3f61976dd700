"""Gaps that hide a level, and gaps that tell about the target."""

import pickle

import numpy as np
import pandas as pd
import pytest

import mbcore


def chance(rng, log_odds):
    return rng.logistic(size=len(log_odds)) < log_odds


def survey(gate="yes or no", answer="number", strays=0.0, n=3000):
    """Only those who own a car say how far they drive, and both count."""
    rng = np.random.default_rng(0)
    owner, distance = rng.random(n) < 0.6, rng.normal(size=n)
    cars = {
        "yes or no": owner,
        "levels": np.where(owner, rng.choice(["new", "used"], n), "no car"),
        "number": np.where(owner, rng.uniform(1, 9, n), 0),
    }[gate]
    told = pd.Series(distance if answer == "number" else np.where(distance > 0, "far", "near"))
    y = chance(rng, 2 * owner + 1.2 * owner * (distance > 0) - 1.5)
    asked = owner | (rng.random(n) < strays)
    return pd.DataFrame({"car": cars, "distance": told.where(asked), "y": y})


@pytest.mark.parametrize("strays", [0, 0.003])
@pytest.mark.parametrize("answer", ["number", "level"])
@pytest.mark.parametrize("gate", ["yes or no", "levels", "number"])
def test_a_follow_up_question_does_not_hide_the_first(gate, answer, strays):
    assert mbcore.select(survey(gate, answer, strays), "y", "dcmb").selected == ["car", "distance"]


@pytest.mark.parametrize("test", ["g2", "lr", "fisher-z", lambda *_: 1.0])
def test_a_column_that_is_constant_in_the_rows_left_is_undecided(test):
    assert mbcore.ci_test(survey(), "car", "y", ["distance"], test=test).outcome == "undecided"


def test_gaps_that_repeat_another_column_add_nothing_to_it():
    table = survey()
    table["distance"] = np.random.default_rng(1).normal(size=len(table))
    assert mbcore.select(
        table.assign(distance=table.distance.where(table.car)), "y", "dcmb"
    ).selected == ["car"]


def test_random_gaps_leave_a_mediator_able_to_separate():
    rng = np.random.default_rng(2)
    far, near, y = rng.normal(size=(3, 3000)).cumsum(axis=0)
    table = pd.DataFrame(
        {"far": far, "near": np.where(rng.random(3000) < 0.4, np.nan, near), "y": y}
    )
    assert mbcore.select(table, "y", "dcmb").selected == ["near"]


def withheld(numeric_target, n=1500):
    rng = np.random.default_rng(3)
    gap, (income, age, noise) = rng.random(n) < 0.25, rng.normal(size=(3, n))
    y = 1.5 * gap + age + rng.normal(size=n)
    columns = {
        "income": np.where(gap, np.nan, income),
        "age": age,
        "y": y if numeric_target else y > 0,
    }
    return pd.DataFrame(columns).assign(noise=np.where(rng.random(n) < 0.25, np.nan, noise))


@pytest.mark.parametrize("method", ["dcmb", "fbed", "hiton-mb"])
@pytest.mark.parametrize("numeric_target", [True, False])
def test_a_gap_that_tells_about_the_target_counts(numeric_target, method):
    result = mbcore.select(withheld(numeric_target), "y", method)
    assert result.selected == ["age", "income"]
    assert any("level of its own in income, because" in note for note in result.notes)


def test_every_entry_point_counts_it():
    table = withheld(True)
    assert mbcore.ci_test(table, "income", "y").outcome == "dependent"
    assert mbcore.ci_test(table, "y", "income").outcome == "dependent"
    assert mbcore.select_all(table)["y"].selected == ["age", "income"]
    stored = pickle.loads(pickle.dumps(mbcore.select(table, "y", "dcmb")))
    assert stored.why("income").evidence.test.outcome == "dependent"
