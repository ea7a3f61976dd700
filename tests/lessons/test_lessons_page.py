import json
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from mbcore.errors import InputError
from mbcore.lessons import LESSONS
from mbcore.lessons.exercises import EXERCISES
from mbcore.lessons.kit import ABSENT, Lab
from mbcore.ui.lessons import reader

APP = str(Path(__file__).parents[2] / "app.py")


def page(**params):
    app = AppTest.from_file(APP, default_timeout=120).switch_page("pages/Lessons.py")
    app.query_params.update(v="1", **params)
    return without_errors(app.run())


def without_errors(app):
    assert [shown.value for shown in (*app.exception, *app.error)] == []
    return app


def question(app):
    """Return what the page sends to the component that asks."""
    sent = (json.loads(element.proto.json or "{}") for element in app.get("bidi_component"))
    return next(data["question"] for data in sent if data and "question" in data)


@pytest.mark.parametrize("key", LESSONS)
def test_a_lesson_loads_its_example_whatever_was_chosen_before(key):
    app = without_errors(page(data="child", alpha="0.2").button(f"lesson-{key}").click().run())
    lesson = LESSONS[key]
    assert question(app)["choices"]
    assert question(app)["id"] == lesson.ask(Lab.of(lesson.example)).fingerprint


def test_a_lesson_that_cannot_run_says_why_and_offers_its_example():
    app = page(
        lesson="spouse", data="asia", rows="30", test="oracle", keep="smoke", exclude="either"
    )
    assert question(app)["text"].startswith(ABSENT)
    assert "Load the lesson's example" in [button.label for button in app.button]


def test_so_does_one_whose_target_never_varies():
    app = page(lesson="or", data="asia", rows="10", target="asia")
    assert "constant" in app.info[0].value
    assert "Load the lesson's example" in [button.label for button in app.button]


@pytest.mark.parametrize("view", ["rules", "relevancy", "homework"])
def test_the_other_views_show_no_error(view):
    assert page(view=view, paper="x").get("html")


@pytest.mark.parametrize(("number", "meant"), [("7", 7), ("-1", 1), ("0", 1), ("٣", 1)])
def test_the_link_names_an_exercise(number, meant):
    app = page(view="practice", exercise="separation", number=number)
    assert question(app)["id"] == EXERCISES["separation"].question(meant).fingerprint


def test_a_page_that_shows_an_error_fails_these_tests(monkeypatch):
    def refuse(*_):
        raise InputError("Refused.")

    monkeypatch.setattr(reader, "show", refuse)
    with pytest.raises(AssertionError, match="Refused"):
        page(lesson="or")


def test_a_found_example_becomes_the_choice_everywhere():
    app = page(view="find", find="expel", data="alarm")
    button = next(b for b in app.button if (b.key or "").startswith("example-"))
    _, seed, target = button.key.split("-")
    settings = button.click().run().session_state["mb.settings"]
    assert (settings.seed, settings.target) == (int(seed), target)
    assert any("It happens here" in text.value for text in app.markdown)
