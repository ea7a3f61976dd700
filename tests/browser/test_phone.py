"""Every page, view and tab on a phone with touch."""

import re

import pytest
from playwright.sync_api import expect

import mbcore
from mbcore.ui.shell.navigation import PAGES
from tests.browser import phone


@pytest.fixture
def app(visitor):
    app = visitor(**phone.TOUCH)
    app.page.set_viewport_size(phone.SCREEN)
    return app


def each(app, choices):
    """Yield once for the choice that is made already, and again after making each other one."""
    titles = choices.all_inner_texts()
    yield titles[0] if titles else ""
    for title in filter(None, titles[1:]):
        with app.answering():
            choices.filter(has_text=title).first.dispatch_event("click")
        yield title


def screens(app):
    """Show each view of a page, and each tab of that, and yield its name."""
    for view in each(app, app.main.get_by_label(re.compile("^(View|Task)$")).locator("button")):
        for tab in each(app, app.main.get_by_role("tab")):
            yield f"{view} {tab}".strip()


def faults(app):
    found = {name: phone.faults(app.page) for name in screens(app)}
    return {name: faults for name, faults in found.items() if faults}


@pytest.mark.parametrize("page", PAGES)
def test_a_page_can_be_read_and_swiped(app, page):
    assert faults(app.open("" if page == "Explore" else page)) == {}


@pytest.mark.parametrize(
    ("page", "params"),
    [
        ("Steps", {"data": "alarm", "zoom": "practice", "step": "end"}),
        ("MICI", {"data": "alarm"}),
    ],
)
def test_so_can_what_lies_a_click_further(app, page, params):
    assert phone.faults(app.open(page, **params).page) == []


def test_so_can_the_answer_for_a_table(app):
    table = mbcore.load_network("lucas").sample(400).to_frame().to_csv(index=False)
    app.open()
    app.page.get_by_test_id("stExpandSidebarButton").tap()
    app.upload("lucas.csv", table)
    app.page.get_by_test_id("stSidebarCollapseButton").locator("button").tap()
    expect(app.sidebar).not_to_be_in_viewport()
    assert faults(app) == {}


def test_a_tap_picks_a_node_and_a_swipe_does_not_move_it(app):
    node = app.open().node("Smoking")
    place = "(node) => node.parentElement.style.transform + node.style.left + node.style.top"
    before, box = node.evaluate(place), node.bounding_box()
    phone.swipe(app.page, box["x"] + 20, box["y"] + 10, -60)
    assert node.evaluate(place) == before and node.bounding_box()["y"] < box["y"]
    with app.answering():
        node.tap(force=True)
    assert app.params["target"] == "Smoking"


def test_the_check_finds_each_kind_of_fault(app):
    app.page.set_content("""<meta name="viewport" content="width=device-width, minimum-scale=1">
      <p style="margin-bottom: -32px">under</p><p>over</p><p style="font-size: 7px">tiny</p>
      <p style="width: 20px; overflow: hidden">clipped</p><p style="margin-left: 370px">outside</p>
      <canvas style="touch-action: none"></canvas><div style="height: 2000px"></div>""")
    assert [fault.partition(":")[0] for fault in phone.faults(app.page)] == [
        "too small to read",
        "cut off",
        "off the side",
        "overlap",
        "the page is wider than the screen",
        "a swipe does not scroll the page",
    ]
