"""The stable list, and models that meet an intervention."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from mbcore import find_causes, load_network, parse_network
from mbcore.direction.shift import Predictors

WORLD = parse_network("numeric:\nP, Q -> Y : 1\nY, S -> Sound : 1\nY, T -> Shaky -> Far : 1\nNoise")
BLANKET = {"P", "Q", "S", "T", "Sound", "Shaky"}


def sites(name, **changes):
    """Three sites, in blocks of rows, at which one variable's equation differs."""
    parts = []
    for i in range(3):
        own = WORLD.variables[name]._replace(**{key: at[i] for key, at in changes.items()})
        network = replace(WORLD, variables={**WORLD.variables, name: own})
        parts.append(network.sample(500, i).to_frame().assign(site=2020 + i))
    return pd.concat(parts, ignore_index=True)


@pytest.mark.parametrize(
    "changes",
    [{"intercept": (0, 2, 5)}, {"noise": (1, 2, 4)}, {"weights": ((1, 1), (1, 1), (-1, 1))}],
    ids=["mean", "noise", "weights"],
)
def test_a_disturbed_child_goes_with_its_other_parent(changes):
    found = find_causes(sites("Shaky", **changes), "Y", environment="site")
    assert set(found.stable) == BLANKET - {"Shaky", "T"}
    assert "errors differ" in str(found.why("Shaky")) and not found.problem.data.roles.stated


@pytest.mark.parametrize("name", ["P", "S", "Noise"])
def test_a_shift_of_anything_but_a_child_leaves_the_blanket(name):
    assert (
        set(find_causes(sites(name, intercept=(0, 2, 4)), "Y", environment="site").stable)
        == BLANKET
    )


def test_a_shift_of_the_target_itself_is_owned_up_to():
    found = find_causes(sites("Y", intercept=(0, 1, 2)), "Y", environment="site")
    assert {"P", "Q"} <= set(found.stable)
    assert any("No list" in note for note in found.notes)


def test_each_list_is_chosen_without_the_environment_that_judges_it():
    found = find_causes(sites("Shaky", intercept=(0, 1, 8)), "Y", environment="site")
    *_, last = found.left_out
    assert last.environment == "2022" and last.skill["stable"] > 0.7
    assert max(last.skill[key] for key in ("blanket", "lasso", "all")) < 0.3
    surprise = find_causes(sites("Shaky", intercept=(0, 0, 8)), "Y", environment="site")
    assert "Shaky" in surprise.left_out[-1].features["stable"] and "Shaky" not in surprise.stable


def test_classes_in_experiments():
    lucas = load_network("lucas")
    arms = {"watched": {}, "coughing": {"Coughing": None}, "smoking": {"Smoking": None}}
    table = pd.concat(
        lucas.intervene(changes).sample(2000, seed).to_frame().assign(arm=arm)
        for seed, (arm, changes) in enumerate(arms.items())
    )
    stable = set(find_causes(table, "Lung_cancer", environment="arm").stable)
    assert {"Smoking", "Genetics"} <= stable and "Coughing" not in stable


def test_making_people_cough_breaks_the_blanket_and_not_the_causes():
    trained = Predictors(load_network("lucas"), "Lung_cancer")
    before, after = trained.errors(), trained.errors({"Coughing": "yes"})
    assert before["blanket"] < before["causes"] == after["causes"]
    assert min(after[key] for key in ("blanket", "lasso", "all")) > 1.5 * before["blanket"]
    assert trained.outcome({"Coughing": "yes"}) == trained.outcome()


def test_a_numeric_error_is_that_of_the_equations():
    trained = Predictors(parse_network("numeric:\nX -> Y -> Z : 1"), "Y")
    errors = trained.errors({"Z": 4})
    # The blanket's model is (X + Z) / 2, which leaves X / 2 + noise − 2.
    assert (errors["causes"], errors["blanket"]) == pytest.approx((1, np.sqrt(5.25)), rel=0.04)
