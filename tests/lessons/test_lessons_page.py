from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from mbcore.errors import InputError
from mbcore.lessons import LESSONS
from mbcore.ui.lessons import reader

APP = str(Path(__file__).parents[2] / "app.py")


def page(**params):
    app = AppTest.from_file(APP, default_timeout=120).switch_page("pages/Lessons.py")
    app.query_params.update(v="1", **params)
    return without_errors(app.run())


def without_errors(app):
    assert [shown.value for shown in (*app.exception, *app.error)] == []
    return app


def html(app):
    return " ".join(element.proto.body for element in app.get("html"))


@pytest.mark.parametrize("key", LESSONS)
def test_a_lesson_asks_before_it_reveals(key):
    app = without_errors(page(data="child", alpha="0.2").button(f"lesson-{key}").click().run())
    assert "mb-lesson reveal" not in html(app)
    assert "mb-lesson reveal" in html(without_errors(app.button("guess-0").click().run()))


@pytest.mark.parametrize("key", LESSONS)
@pytest.mark.parametrize(
    "settings",
    [{"data": "asia", "rows": "30"}, {"data": "child", "test": "oracle"}, {"keep": "Smoking"}],
    ids=["tiny", "oracle", "kept"],
)
def test_a_lesson_copes_with_other_settings(key, settings):
    app = page(lesson=key, guess="1", **settings)
    assert app.info or "mb-lesson reveal" in html(app)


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
