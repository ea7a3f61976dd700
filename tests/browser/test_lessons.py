"""The Lessons page in Chromium."""

from playwright.sync_api import expect

from mbcore.lessons import LESSONS
from mbcore.lessons.exercises import EXERCISES
from tests.browser.test_steps import Player


def test_a_lesson_by_keyboard_and_its_link(app):
    app.open("Lessons")
    for label in ("OR rescues a lost neighbour", "Yes"):
        with app.answering():
            app.main.get_by_role("button", name=label).press("Enter")
    player = Player(app.page)
    assert player.press() == "12"
    with app.answering():
        assert player.press("ArrowRight") == "13"

    app.visit(app.page.url)
    expect(app.main.locator(".mb-reveal")).to_contain_text("✓ Right")
    assert player.press() == "13"
    assert player.press("ArrowLeft") == "12"
    box = player.root.bounding_box()
    assert box["y"] + box["height"] <= 720


def test_a_guess_is_marked_only_against_its_own_question(app):
    reveal = app.main.locator(".mb-reveal")
    app.open("Lessons", lesson="or", guess=1, **LESSONS["or"].example)
    expect(reveal).to_contain_text("✓ Right")
    app.press("Ask again")
    app.press("No, the same test")
    app.slide("k_or", "End")
    expect(reveal).to_contain_text("At k_or = 1 and")

    with app.answering():
        app.page.get_by_label("Seed", exact=True).fill("64")
        app.page.keyboard.press("Enter")
    expect(app.main.locator(".mb-choices button")).to_have_count(2)
    expect(reveal).to_have_count(0)
    with app.answering():
        app.page.go_back()
    expect(reveal).to_contain_text("✗ The answer is")


def test_the_arrow_leads_on_from_a_lesson_with_no_player(app):
    app.open("Lessons", lesson="blanket", **LESSONS["blanket"].example)
    for key in ("3", "ArrowRight"):
        with app.answering():
            app.page.keyboard.press(key)
    assert app.params["lesson"] == "spouse" and "picked" not in app.params


def test_one_exercise_follows_another(app):
    app.open("Lessons", view="practice", exercise="separation")
    for number in (1, 2):
        with app.answering():
            app.main.locator(".mb-choices button").nth(
                EXERCISES["separation"].question(number).answer
            ).click()
        expect(app.main.locator(".mb-reveal small")).to_have_text(f"{number} of {number} right")
        app.press("Next exercise")
    assert app.params["number"] == "3"


def test_four_rules_prints_its_names_at_full_size(app):
    app.open("Lessons", view="rules", seed=64)
    assert "Car_Accident" in app.nodes("removed", panel=3)
    heights = [
        node.bounding_box()["height"] for node in app.page.locator(".mb-layer .mb-node").all()
    ]
    assert min(heights) >= 27
