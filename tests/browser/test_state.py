"""Back, reloads, restarts and changes of mind, which need a real browser."""

import re

from playwright.sync_api import expect

from tests.browser import driver
from tests.browser.walker import files, rules
from tests.browser.walker.walk import Screen, Walker

FILES = files.everything()
# Keeps the page's sockets within reach, so that a test can cut the line as a sleeping laptop does.
SOCKETS = """
window.WebSocket = class extends WebSocket {
  constructor(...given) { super(...given); window.socket = this; }
};
"""


def values(app, **where):
    shown = Screen(app.page).controls
    return {c["label"]: c["value"] for c in shown if where.items() <= c.items()}


def travel(app, way):
    app.travel(way)
    app.rest()


def give(app, name):
    with app.answering():
        file = {"name": name, "mimeType": "text/plain", "buffer": FILES[name]}
        app.main.locator("input[type=file]").set_input_files(file)


def test_a_short_random_walk_breaks_no_rule(visitor):
    walker = Walker(visitor(reduced_motion="reduce"), seed=0)

    for _ in range(25):
        assert not walker.step(), walker.log

    assert walker.counts["results checked"]


def test_the_walker_s_rules_catch_a_page_that_disagrees_with_its_link(app):
    true = Screen(app.open(seed=64, k_or=0.5).page)
    app.page.evaluate("history.replaceState({}, '', location.href.replace('k_or=0.5', 'k_or=0'))")
    false = Screen(app.page)

    for rule in (rules.the_sidebar_shows_the_link, rules.the_result_is_the_librarys):
        assert not list(rule(true)) and list(rule(false))
    assert list(rules.only_what_was_touched("tab Why", true, false)) == ["it changed ['dcmb.k_or']"]


def test_the_design_outlasts_a_change_of_view_and_the_csv_button_is_clear(app):
    design = {"by": "accuracy", "sizes": "250", "folds": 2, "classifiers": "nb", "more": "iris"}
    app.open("Compare", methods="dcmb", **design)

    def opened():
        app.page.get_by_role("button", name="Design").click()
        app.page.get_by_text("More data sets").wait_for()
        app.rest()
        shown = values(app, floating=True)
        app.page.locator(".mb-brand").click()
        app.rest()
        return shown

    app.press("Table", "radio")
    app.main.get_by_test_id("stDataFrame").hover()
    toolbar = app.main.get_by_test_id("stElementToolbarButtonContainer").bounding_box()
    button = app.main.get_by_role("button", name="Every run, as CSV").bounding_box()
    assert button["y"] > toolbar["y"] + toolbar["height"]

    first = opened()
    app.press("Scores", "radio")
    assert first["More data sets"] == ["Iris"] and first["Rows: 250"] and first["Folds: 2"]
    assert opened() == first
    assert {name: app.params[name] for name in design} == {n: str(v) for n, v in design.items()}


def test_back_and_forward_over_uploads_and_sheets_change_nothing_else(app):
    app.open(method="iamb", alpha=0.001).upload("asia.csv", FILES["asia.csv"])
    first = app.params
    app.upload("years.xlsx", FILES["years.xlsx"])
    app.choose("Target", "sales")
    second, sidebar = app.params, values(app, sidebar=True)
    assert Screen(app.page).members == ["price"]

    app.choose("Sheet", "2024")
    assert Screen(app.page).members == ["service"]
    travel(app, "back")
    assert app.params == second and Screen(app.page).members == ["price"]
    expect(app.main.locator(".mb-heading")).to_contain_text("years.xlsx, sheet 2023")

    for way in ("back", "back"):
        travel(app, way)
    assert app.params == first
    for way in ("forward", "forward"):
        travel(app, way)
    app.press("About", "tab")
    assert app.params == second | {"tab": "About"} and values(app, sidebar=True) == sidebar


def test_giving_up_on_a_bad_file_leaves_the_editor_as_it_was(app):
    app.open("Data", data="typed", network="A -> B : 0.8\nB -> C")
    before, link = values(app, sidebar=False), app.params

    app.upload("either.csv", FILES["either.csv"])
    app.press("Give up on this file")
    assert values(app, sidebar=False) == before and before["A → B"] == "0.80"

    app.press("Columns", "tab")
    assert app.params == link | {"tab": "Columns"}


def test_a_reload_asks_for_the_true_graph_as_well(app):
    app.open("Data", tab="True graph").upload("asia.csv", FILES["asia.csv"])
    give(app, files.TRUTH)
    link = app.params

    travel(app, "reload")
    expect(app.main).to_contain_text(re.compile("asia.csv.*asia-edges.txt"))
    give(app, "asia.csv")
    give(app, files.TRUTH)

    expect(app.main).to_contain_text("8 variables and 8 edges")
    assert app.params == link


def test_the_player_follows_back_and_its_steps_add_no_history(app):
    app.open("Steps", seed=64, step=3)
    counter, entries = app.page.locator(".mb-player"), Screen(app.page).entries
    for step in ("4", "5"):
        with app.answering():
            counter.press("ArrowRight")
        assert int(app.params["step"]) >= int(step)
    link, shown = app.params, counter.inner_text()
    assert Screen(app.page).entries == entries

    app.choose("Target", "Fatigue")
    assert "step" not in app.params
    travel(app, "back")

    assert app.params == link
    expect(counter).to_have_text(shown, use_inner_text=True)


def test_an_opened_tab_stays_in_view(app):
    app.open(method="posterior", data="alarm", rows=300)
    app.main.evaluate("main => main.scrollTo(0, main.scrollHeight)")

    app.press("Calibration", "tab")

    plot = app.main.get_by_role("tabpanel").locator(".js-plotly-plot")
    expect(plot).to_be_in_viewport(ratio=0.9)
    expect(app.main.get_by_role("tab", name="Calibration")).to_be_in_viewport()


def test_a_tab_outlives_its_session_and_the_server(browser):
    forgetful = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "0"}
    with driver.serve(settings=forgetful) as server:
        app = driver.App(browser, server.url)
        app.page.add_init_script(SOCKETS)
        app.open("Data").upload("asia.csv", FILES["asia.csv"])
        link = app.params
        with app.answering():
            app.page.evaluate("socket.close()")
        assert len(set(app.sessions)) == 2
        assert app.params == link
        expect(app.sidebar).to_contain_text("400 rows")
        app.choose("Data", "Asia")
        app.go("Steps")
        runs = app.runs

    with driver.serve(port=server.port):
        app.settle(runs)
        with app.page.expect_download() as download:
            app.page.get_by_role("button", name="Download this replay").click()
        assert download.value.path().stat().st_size > 10_000
        app.context.close()
