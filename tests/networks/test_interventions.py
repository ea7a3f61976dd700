"""Networks that can be changed, and numeric ones."""

import numpy as np
import pytest

from mbcore import InputError, load_network, parse_network
from mbcore.networks.editor import with_kind, with_strength

LINEAR = "numeric:\nA -> B : 2\nB -> C : -0.5\nA -> C : 1.5\nC : 0.5"


def test_a_held_variable_reaches_its_effects_alone():
    lucas = load_network("lucas")
    before = lucas.sample(2000).to_frame()
    after = lucas.intervene({"Coughing": "yes"}).sample(2000).to_frame()
    assert set(after["Coughing"]) == {"yes"}
    changed = {name for name in before if not before[name].equals(after[name])}
    assert changed == {"Coughing", "Fatigue", "Car_Accident"}
    assert lucas.variables["Coughing"].parents


def test_holding_is_not_observing():
    lucas = load_network("lucas")
    rows = lucas.intervene({"Smoking": "T", "Coughing": None}).sample(40_000).to_frame() == "yes"
    # From the published tables: P(Genetics) = 0.15953, and P(cancer | smoking, genetics or not).
    assert rows["Lung_cancer"].mean() == pytest.approx(0.15953 * 0.99351 + 0.84047 * 0.83934, 0.01)
    assert rows["Coughing"].mean() == pytest.approx(0.5, abs=0.01)
    assert rows["Coughing"].corr(rows["Lung_cancer"]) == pytest.approx(0, abs=0.02)


def test_a_numeric_network_has_the_covariance_of_its_equations():
    covariance = np.cov(parse_network(LINEAR).sample(100_000).numbers)
    assert covariance == pytest.approx(np.array([[1, 2, 0.5], [2, 5, 0.5], [0.5, 0.5, 0.75]]), 0.04)


def test_a_number_is_held_or_keeps_its_mean_and_spread():
    held = parse_network(LINEAR).intervene({"A": 3})
    assert held.sample(20_000).numbers.mean(axis=1) == pytest.approx([3, 6, 1.5], abs=0.03)
    a, b, _ = parse_network(LINEAR).intervene({"B": None}).sample(20_000).numbers
    assert (b.var(), np.corrcoef(a, b)[0, 1]) == pytest.approx((5, 0), abs=0.1)
    assert held.intervene({"B": None}).sample(20_000).column("B").mean() == pytest.approx(6, 0.01)


def test_editing_keeps_a_numeric_network_whole():
    edited = parse_network(with_strength(LINEAR, "A", "B", -3))
    assert edited.variables["B"].weights == (-3,) and edited.variables["C"].noise == 0.5
    assert not parse_network(with_kind(LINEAR, numeric=False)).numeric
    assert parse_network(with_kind("A -> B", numeric=True)).numeric


@pytest.mark.parametrize(
    ("text", "changes", "cause"),
    [
        ("A -> B", {"a": "yes"}, "Did you mean 'A'"),
        ("A -> B", {"A": "often"}, "no and yes"),
        ("A -> B", ["A"], "each variable with its value"),
        (LINEAR, {"A": "yes"}, "is a number"),
        (LINEAR, {"A": float("nan")}, "is a number"),
    ],
)
def test_a_faulty_intervention_is_named(text, changes, cause):
    with pytest.raises(InputError, match=cause):
        parse_network(text).intervene(changes)
