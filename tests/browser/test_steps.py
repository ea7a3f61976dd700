"""The step player in Chromium: on the Steps page, and as a file with no server."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import mbcore
from mbcore.explain.quiz import quiz
from mbcore.explain.wording import plain
from mbcore.view.player import plays, replay

CORRECTED = {"data": "lucas", "rows": 1000, "seed": 4, "k_or": 0.5, "k_and": 0}
"""Step 5 loses Fatigue, and at step 12 the OR rule recovers it."""
HOSTILE = ["<img src=x onerror=alert(1)>", "</script><b>bold", "__proto__", "{target} $& \x02"]


class Player:
    def __init__(self, page):
        self.page, self.root = page, page.locator(".mb-player[data-at]")
        self.sentence = self.root.locator(".sentence")
        self.root.wait_for()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self.root.get_attribute("data-at")

    def tray(self, *places):
        chips = ", ".join(f'[data-place="{place}"] .mb-node' for place in places)
        return sorted(self.root.locator(chips).all_text_contents())

    def node(self, name):
        return self.root.locator(".stage").get_by_text(name, exact=True)


@pytest.fixture
def offline(browser):
    """Open a page of HTML with no server behind it. It may neither fail nor fetch anything."""
    pages, problems = [], []

    def open_page(html, **context):
        if not pages or context:
            pages.append(browser.new_page(viewport={"width": 1280, "height": 720}, **context))
            pages[-1].on("pageerror", lambda error: problems.append(error))
            pages[-1].on("request", lambda request: problems.append(request.url))
        pages[-1].goto("about:blank")
        pages[-1].set_content(html)
        return pages[-1]

    yield open_page
    for page in pages:
        page.close()
    assert not problems


def lucas(method="dcmb", rows=1000):
    return mbcore.select(mbcore.load_network("lucas").sample(rows, seed=4), "Lung_cancer", method)


def test_the_keyboard_does_everything_and_no_step_waits_for_the_server(app):
    sent = []
    app.page.on("websocket", lambda socket: socket.on("framesent", lambda _: sent.append(1)))
    app.page.clock.install()
    player = Player(app.open("Steps", **CORRECTED).page)
    box = player.root.bounding_box()
    assert box["y"] + box["height"] <= 720 and box["x"] + box["width"] <= 1280
    app.page.clock.pause_at(app.page.evaluate("Date.now() / 1000") + 5)
    before = len(sent)

    assert player.press("ArrowRight", "PageDown", "PageDown", "PageUp") == "2"
    assert player.press("m") == "5"
    assert "Fatigue" in player.tray("or_rank")
    expect(player.root.locator(".code .now")).to_have_text("move X to or_rank")
    assert player.press("3", "ArrowLeft") == "5t3"
    expect(player.sentence).to_contain_text("tell anything more about Lung_cancer, knowing Smoking")
    assert player.press("2", "c", "ArrowUp", "ArrowDown") == "12.0"
    expect(player.root.locator(".stage .target")).to_have_text("Fatigue")
    assert player.press("ArrowUp", "ArrowLeft") == "12.9"
    expect(player.sentence).to_contain_text("Lung_cancer is in that set")
    assert player.press("ArrowRight") == "12"
    assert "Fatigue" in player.tray("member")
    player.press("w")
    expect(player.root.locator(".why")).to_contain_text("G² = 9.64, df = 2, p = 0.0081")
    assert player.press("Escape", "Home", "1", "ArrowRight", "ArrowRight") == "10"
    assert len(sent) == before > 0

    assert player.press("2", "Home", "+", " ") == "1"
    app.page.clock.run_for(2300)
    assert player.press(" ") == "3"
    player.root.get_by_label("Follow a variable").select_option("Fatigue")
    assert player.press() == "5"
    assert player.press("v") == "12"


def test_the_place_survives_a_slider_and_a_link(app, visitor):
    player = Player(app.open("Steps", **CORRECTED).page)
    with app.answering():
        player.press("End", "ArrowLeft", "ArrowLeft")
    sentence, place = player.sentence.inner_text(), player.press()
    assert app.params["step"] == place

    app.slide("k_and", "End")
    expect(player.root).not_to_have_attribute("data-at", place)
    expect(player.sentence).to_have_text(sentence)

    other = visitor()
    nested = Player(other.open("Steps", **CORRECTED, step="12.3t1").page)
    assert nested.press() == "12.3t1"
    stale = Player(other.open("Steps", **CORRECTED, step="99.x").page)
    assert stale.press() == "0"
    expect(stale.root.locator(".aside")).to_contain_text("does not have")


def test_back_moves_the_player_and_a_pause_adds_no_history(app):
    player = Player(app.open("Steps", **CORRECTED).page)
    entries = app.page.evaluate("history.length")
    for keys in (["m"], ["3", "ArrowLeft"]):
        with app.answering():
            player.press(*keys)
    assert (app.params["step"], app.params["zoom"]) == ("5t3", "tests")
    assert app.page.evaluate("history.length") == entries

    app.slide("k_and", "End")
    with app.answering():
        player.root.focus()
        later = player.press("2", "End")
    for travel, place, zoom in [("go_back", "5t3", "Tests"), ("go_forward", later, "Decisions")]:
        with app.answering():
            getattr(app.page, travel)()
        expect(player.root).to_have_attribute("data-at", place)
        expect(player.root.locator('[aria-pressed="true"]')).to_have_text(zoom)
        assert app.params["step"] == place


def test_a_step_is_not_reused_for_another_target(app):
    player = Player(app.open("Steps", **CORRECTED, step=7).page)
    app.choose("Target", "Smoking")
    expect(player.root).to_have_attribute("data-at", "0")
    with app.answering():
        player.root.focus()
        player.press("End")
    app.go("Lessons")
    app.press("Find me an example", role="radio")
    with app.answering():
        app.page.locator(".st-key-example-4-Lung_cancer button").click()
    app.press("Watch it", role="link")
    assert Player(app.page).press() == "0" and "step" not in app.params


def test_practice_asks_before_each_decision_and_gives_nothing_away(offline):
    result = lucas()
    player = Player(offline(replay(result)))
    player.press("4")
    asked = 0
    for i, step in enumerate(result.trace.steps):
        if question := quiz(result, result.trace, i):
            assert player.press("ArrowRight") == str(i)
            expect(player.sentence).to_have_text(plain(question.ask))
            assert not player.root.locator(".flags i:visible, .code .now").count()
            wrong = step.kind == "recover"
            assert player.press(str(1 + (question.answer + wrong) % len(question.choices))) == str(
                i + 1
            )
            expect(player.root.locator(".aside")).to_contain_text("✗" if wrong else "✓")
            asked += 1
        else:
            assert player.press("ArrowRight") == str(i + 1)
    expect(player.root.locator(".score")).to_have_text(f"{asked - 1} of {asked} right")
    assert asked > 10


def test_a_large_network_fetches_its_detail_on_demand(app):
    player = Player(app.open("Steps", data="insurance10", rows=1000).page)
    player.press("ArrowRight")
    assert len(player.tray("discarded")) <= 41
    player.root.get_by_role("button", name="Show the tests").click()
    expect(player.root.locator(".tests tr").first).to_contain_text("independent")

    player.root.locator(".stage .mb-node:not(.target)").first.click()
    expect(player.root.locator(".why")).to_contain_text("The deciding test")
    player.press("Escape", "1", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowDown")
    expect(player.sentence).to_contain_text("Neighbours are mutual")


def test_the_downloaded_replay_plays_offline(app, offline):
    app.open("Steps", **CORRECTED)
    with app.page.expect_download() as download:
        app.page.get_by_role("button", name="Download this replay").click()
    player = Player(offline(download.value.path().read_text("utf-8"), offline=True))
    assert player.press("c", "ArrowDown", "3", "ArrowRight") == "12.1t0"
    player.node("Allergy").click()
    expect(player.root.locator(".why .lead")).to_contain_text("as a spouse")
    assert player.press("Escape", "ArrowRight") == "12.1t1"

    player.root.locator('.stage [tabindex="0"]').focus()
    assert player.press("ArrowRight", "Enter") == "12.1t1"
    expect(player.root.locator(".why .lead")).to_be_visible()
    assert player.press("Escape", "Escape", "ArrowLeft") == "12.1t0"


def test_every_method_plays_to_exactly_its_result(offline):
    for method in filter(plays, mbcore.METHODS):
        result = lucas(method)
        player = Player(offline(replay(result)))
        player.press("End")
        assert player.tray("member", "spouse") == sorted(result.selected), method


def test_micis_graph_steps_end_in_its_graph(offline):
    result = lucas("mici")
    player = Player(offline(replay(result)))
    player.press("End")
    edges = player.root.evaluate("(root) => [...root.player.view.state.learnt.values()]")
    arcs = {(a, b) for a, b, *_ in edges} | {(b, a) for a, b, *directed in edges if not directed}
    assert arcs == set(result.graph.edges)


def test_the_walks_play_on_the_map(offline):
    result = lucas("sa-dcmb", rows=200)
    player = Player(offline(replay(result)))
    player.press("1", "ArrowRight")
    moves = [move.kind for walk in result.details.walks for move in walk]
    expect(player.root.locator(".walks .summit")).to_be_visible()
    for kind in ("move", "accept", "refuse"):
        assert player.root.locator(f".walks .{kind} .track").count() == moves.count(kind) > 0
    player.press("ArrowRight")
    expect(player.root.locator(".walks")).to_be_hidden()


def test_hostile_names_stay_text(offline):
    columns = np.random.default_rng(0).integers(2, size=(400, len(HOSTILE)))
    frame = pd.DataFrame(columns, columns=HOSTILE).replace({0: HOSTILE[0], 1: HOSTILE[1]})
    result = mbcore.select(frame.assign(**{"<i>y": columns.sum(axis=1) > 2}), "<i>y", "dcmb")
    player = Player(offline(replay(result)))
    player.press("3", *["ArrowRight"] * 12, "End")
    assert player.tray("member") == sorted(HOSTILE)
    player.node(HOSTILE[0]).click()
    expect(player.root.locator(".why .lead")).to_contain_text(HOSTILE[0])
    assert player.page.locator("img, .why i, b b").count() == 0


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_chips_travel_unless_motion_is_reduced(offline, motion, moves):
    player = Player(offline(replay(lucas()), reduced_motion=motion))
    animations = player.root.evaluate("""(root) => {
      root.querySelector('[data-do="next"]').click();
      const parts = [root.querySelector(".trays"), root];
      return parts.map((part) => part.getAnimations({ subtree: true }).length);
    }""")
    assert [count > 0 for count in animations] == [moves, moves]


def test_a_notebook_draws_the_result_and_plays_it(offline):
    result = lucas()
    page = offline(result._repr_html_() + result.player()._repr_html_())
    expect(page.frame_locator("iframe").first.locator(".mb-layer .target").first).to_be_visible()
    frame = page.frame_locator("iframe").last
    frame.get_by_role("button", name="Last step").click()
    expect(frame.locator(".sentence")).to_contain_text("That is the true blanket")


def test_the_why_panel_applies_the_k_that_repairs_an_error(app):
    app.open("", **CORRECTED | {"k_or": 0})
    with app.answering():
        app.main.get_by_role("tab", name="Why").click()
    expect(app.page.locator(".mb-why .blame")).to_contain_text("OR repairs it from k_or = 0.1")
    app.press("Set k_or to 0.1")
    assert app.params["k_or"] == "0.1"
    expect(app.page.locator(".mb-why .lead")).to_contain_text("the OR rule recovered it")


def test_learnt_arrows_say_what_they_assume_unless_there_is_a_truth(offline):
    data = mbcore.load_network("lucas").sample(2000, 0)
    for table, labelled in ((data.to_frame(), True), (data, False)):
        player = Player(offline(replay(mbcore.select(table, "Lung_cancer", "mici")), offline=True))
        label = player.root.get_by_text("they assume no hidden common cause")
        expect(label).to_be_hidden()
        player.press("End")
        expect(player.root.locator(".stage .directed").first).to_be_attached()
        expect(label).to_be_visible(visible=labelled)
