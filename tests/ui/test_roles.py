"""The Data page says how the rows were taken, and lets the visitor say otherwise."""

import pandas as pd

import mbcore
from mbcore.problem import Problem
from mbcore.view.columns import Survey, first_rows
from tests.browser.walker import files
from tests.ui.test_sources import on_table
from tests.ui.visitor import Visitor


def uses(visitor):
    table = visitor.app.dataframe[0].value
    return dict(zip(table["Column"], table["Use"], strict=True))


def test_what_was_found_unasked_is_said_and_one_click_undoes_it():
    sentence = mbcore.select(files.visits(), "months", "dcmb").data.roles.sentences[0]
    visitor = on_table("visits.csv", target="months")
    assert sentence in visitor.words and uses(visitor)["patient"] == "groups"
    assert "Groups: patient, found unasked" in visitor.go("Tune").words

    visitor.go("Data").press("Not groups")

    assert sentence not in visitor.words and uses(visitor)["patient"] == "feature"
    assert visitor.link["off"] == "groups" and "Groups: none" in visitor.words


def test_a_link_of_format_1_takes_its_rows_as_independent_cases():
    visitor = on_table("visits.csv", v="1", target="months")

    assert uses(visitor)["patient"] == "feature"


def test_an_event_flag_is_offered_and_belongs_to_its_target():
    visitor = on_table("visits.csv", target="months").press("died")
    assert uses(visitor)["died"] == "event" and visitor.link["event"] == "died"

    visitor.set("Target", "dose")
    assert "event" not in visitor.link and "belonged to months" in visitor.words


def test_a_role_that_does_not_fit_changes_nothing():
    visitor = on_table("asia.csv", tab="Rows")
    before = visitor.link

    visitor.set("Lags", 2)

    assert "Nothing was changed. “Lags”" in visitor.words
    assert visitor.link == before and visitor.control("Lags").value == 0
    assert visitor.set("Time", True).set("Lags", 2).settings.roles == {"time": True, "lags": 2}


def test_hidden_variables_are_stated_and_leave_the_table():
    visitor = Visitor("Data", data="asia", hidden=["smoke", "gone"])

    assert "smoke" not in uses(visitor) and "Hidden: smoke" in visitor.words
    assert "no variable gone" in visitor.words


def test_dates_are_shown_as_dates_and_gap_marks_are_named():
    days = pd.date_range("2024-02-01", periods=40, freq="3D")
    lines = [f"{day:%d.%m.%Y},{'.' if i == 5 else i % 7 + 0.5}" for i, day in enumerate(days)]
    visitor = Visitor("Data").upload("days.csv", "\n".join(["day,dose", *lines]).encode())

    day = visitor.app.dataframe[0].value.iloc[0]
    assert (day["Type"], day["Values"]) == ("date", "2024-02-01 to 2024-05-28")
    data = visitor.app.session_state["mb.table"][1].dataset
    assert list(first_rows(data, 2, 2)["day"]) == ["2024-02-01", "2024-02-04"]
    notes = Survey.of(Problem(data, "dose"), "dose").notes
    assert any("'.'" in note and note in visitor.words for note in notes)
