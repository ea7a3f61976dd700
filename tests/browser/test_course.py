"""The static course, opened from disk in Chromium with the network off."""

import re

import pytest
from playwright.sync_api import expect

import mbcore
from mbcore.commands.main import main
from mbcore.explain.wording import plain
from mbcore.lessons import LESSONS
from mbcore.lessons.exercises import EXERCISES
from tests.browser import phone
from tests.browser.test_steps import Player


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    assert main(["course", "--out", str(folder), "--exercises", "2", "--quiet"]) == 0
    return folder


@pytest.fixture
def open_page(browser, folder):
    """Open a page on a phone. It may neither fail nor ask for anything but a page of the course."""
    page = browser.new_page(viewport=phone.SCREEN, offline=True, **phone.TOUCH)
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("request", lambda asked: asked.is_navigation_request() or problems.append(asked.url))

    def open_page(name):
        page.goto(f"{folder.as_uri()}/{name}")
        return page

    yield open_page
    page.close()
    assert not problems


def test_the_contents_lead_to_every_page_and_no_page_names_a_host(open_page, folder):
    page = open_page("index.html")
    assert phone.faults(page) == []
    links = page.locator("a").evaluate_all("(links) => links.map((a) => a.getAttribute('href'))")
    assert sorted([*links, "index.html"]) == sorted(path.name for path in folder.iterdir())
    for name in links:
        html = (folder / name).read_text("utf-8")
        assert "default-src 'none'" in html and not re.search(r'(src|href)="(\w+:)?//', html)
    assert Player(open_page("replay-iamb.html")).press("ArrowRight") == "1"


def test_every_lesson_asks_and_reveals_on_a_phone(open_page):
    for key in LESSONS:
        page = open_page(f"lesson-{key}.html")
        assert page.locator(".mb-reveal").count() == 0
        page.locator(".mb-choices button").first.tap()
        expect(page.locator(".mb-reveal")).to_be_visible()
        assert phone.faults(page) == [], key


def test_the_sliders_give_what_the_library_selects(open_page):
    data = mbcore.load_network("lucas").sample(1000, seed=64)
    page = open_page("replay-dcmb.html#step=end")
    player, lists = Player(page), set()
    sliders = page.locator(".mb-sliders input").all()
    for slider, key in [(0, "Home"), (1, "Home"), (0, "ArrowRight"), (1, "End"), (0, "End")]:
        sliders[slider].press(key)
        page.evaluate("() => new Promise(requestAnimationFrame)")
        k_or, k_and = map(float, page.locator("output").all_inner_texts())
        selected = sorted(mbcore.select(data, "Lung_cancer", k_or=k_or, k_and=k_and).selected)
        assert player.tray("member", "spouse") == selected
        lists.add(tuple(selected))
    assert len(lists) == 4


def test_a_lesson_follows_its_sliders_and_back(open_page):
    page = open_page("lesson-or.html")
    page.keyboard.press("2")
    expect(page.locator(".mb-reveal")).to_contain_text("✓ Right")
    assert Player(page).press("ArrowRight") == "13"
    page.locator(".mb-sliders input").first.press("Home")
    expect(page.locator(".mb-absent")).to_contain_text("does not happen")
    expect(page.locator(".mb-layer .false_negative")).to_have_text("Fatigue")
    page.go_back()
    expect(page.locator(".mb-choices button")).to_have_count(2)


def test_exercises_are_marked_at_once_and_counted(open_page):
    page = open_page("practice-blanket.html")
    for number, dropped, verdict in [(1, 0, "✓ Right"), (2, 1, "✗ Not quite. You missed")]:
        question = EXERCISES["blanket"].question(number)
        for i in question.right[dropped:]:
            page.locator(".mb-layer").get_by_text(plain(question.choices[i])).tap(force=True)
        page.get_by_role("button", name="Check").tap()
        expect(page.locator(".mb-reveal")).to_contain_text(verdict)
        expect(page.locator(".mb-reveal small")).to_have_text(f"1 of {number} right")
        page.keyboard.press("ArrowRight")
        expect(page.locator("nav span")).to_have_text(f"Exercise {number % 2 + 1} of 2")
    for kind in EXERCISES:
        assert phone.faults(open_page(f"practice-{kind}.html")) == [], kind
