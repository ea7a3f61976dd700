"""What the Causes page does without a browser."""

import json

from tests.direction.test_environments import sites
from tests.ui.visitor import Visitor


def test_an_intervention_is_made_undone_and_kept_in_the_link():
    visitor = Visitor("Causes", data="lucas").set("What is done", "Set")
    assert json.loads(visitor.link["interventions"]) == {"Coughing": "yes"}
    assert "blanket&#x27;s error rises" in visitor.words and "causes&#x27; stays" in visitor.words
    assert Visitor("Causes", **visitor.link).words == visitor.words
    visitor.set("What is done", "Hidden")
    assert (visitor.settings.hidden, visitor.settings.interventions) == (("Coughing",), {})
    assert "As things are" in visitor.press("Undo all").words and "hidden" not in visitor.link


def test_a_state_that_does_not_exist_is_named_and_can_be_undone():
    visitor = Visitor("Causes", data="lucas", interventions='{"Coughing": "loudly"}')
    assert "no state of Coughing called 'loudly'" in visitor.words
    assert "As things are" in visitor.press("Undo all").words


def test_a_number_is_set_to_a_number():
    visitor = Visitor("Causes", data="typed", network="numeric:\nA -> Y -> Z : 1", target="Y")
    assert visitor.set("Set to", 9.0).settings.interventions == {"Z": 9.0}
    assert "error rises" in visitor.words


def test_tiers_are_arranged_and_a_contradiction_changes_nothing():
    visitor = Visitor("Causes", data="typed", network="A -> X -> Y", target="Y", task="roles")
    assert "cannot tell the causes" in visitor.words
    visitor.set("First", ["X"]).set("Earlier still", ["A"])
    assert json.loads(visitor.link["tiers"]) == [["A"], ["X"]]
    assert "<b>X</b> causes <b>Y</b>" in visitor.words
    visitor.control("From").set_value("X")
    visitor.control("To").set_value("A")
    visitor.press("Require")
    assert "Nothing was changed" in visitor.words and "required" not in visitor.link
    assert visitor.set("Later", ["A"]).settings.knowledge.tiers == (("X",), ("A",))


def test_a_table_shows_its_stable_list():
    table = sites("Shaky", intercept=(0, 2, 5)).to_csv(index=False).encode()
    visitor = Visitor("Causes").upload("sites.csv", table).set("Method", "dcmb").set("Target", "Y")
    words = visitor.set("Environment", "site").words
    assert "Leave out <b>Shaky</b>" in words and "At worst" in words
