import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import mbcore
from mbcore.evaluation import k_surfaces
from mbcore.view.charts.k_surfaces import findings
from tests.browser import phone

LINK = {"data": "alarm", "rows": 500, "seed": 0, "target": "INTUBATION"}
ALARM = mbcore.load_network("alarm")
DATA = ALARM.sample(500, seed=0)


def click_cell(app, i, j, shape):
    """Click a little off the centre of a cell, as a person would."""
    box = app.page.locator(".st-key-k-map .nsewdrag").bounding_box()
    x = box["x"] + box["width"] * (i + 0.3) / shape[0]
    y = box["y"] + box["height"] * (1 - (j + 0.7) / shape[1])
    app.page.mouse.move(x, y, steps=2)
    app.page.locator(".hovertext").wait_for()
    with app.answering():
        app.page.mouse.click(x, y)


def drawn(app):
    return app.nodes("neighbour") | app.nodes("spouse")


def test_cells_and_sliders_set_k_and_draw_that_blanket(app):
    table = mbcore.k_map(DATA, "INTUBATION")
    shape = table.k_or.nunique(), table.k_and.nunique()
    blankets = table.selected.map(set).to_numpy().reshape(shape)
    last = shape[0] - 1, shape[1] - 1
    app.open("Tune", **LINK, method="iamb", k_or=0, k_and=0)
    assert drawn(app) == blankets[0, 0] != blankets[last]
    for name in ("MMMB", "PCMB", "CCMB"):
        expect(app.page.locator(".st-key-k-map")).to_contain_text(name)
    assert (
        app.page.locator(".st-key-k-sliders").evaluate("e => e.getBoundingClientRect().bottom")
        < 720
    )

    click_cell(app, *last, shape)
    assert [app.params[name] for name in ("method", "k_or", "k_and")] == ["dcmb", "1.0", "1.0"]
    assert drawn(app) == blankets[last]
    for name in blankets[0, 0] ^ blankets[last]:
        expect(app.page.locator(".st-key-k-change")).to_contain_text(name)

    app.slide("strongest first", "Home")
    assert app.params["k_or"] == "0.0" and drawn(app) == blankets[0, -1]
    assert app.page.locator(".mb-cuts").first.locator(".made").count() == 0

    click_cell(app, *last, shape)  # The plot still holds this cell as selected.
    assert drawn(app) == blankets[last]

    app.press("Validation", "radio")
    expect(app.main).to_contain_text("5-fold accuracy of naive Bayes")


def test_the_walks_end_at_a_k_that_one_button_applies(app):
    result = mbcore.select(DATA, "INTUBATION", "sa-dcmb")
    app.open("Tune", **LINK, view="walks")
    expect(app.main).to_contain_text("not test accuracy")
    expect(app.main).to_contain_text(f"{result.details.scores.max():.1f}%")

    app.press("Use this k")
    assert (float(app.params["k_or"]), float(app.params["k_and"])) == result.details.k
    assert drawn(app) == set(result.selected)


def test_figures_and_conjectures_show_what_is_measured(app):
    lucas = mbcore.load_network("lucas")
    found = list(k_surfaces.surfaces(lucas, (10, 36, 500, 1000, 5000, 20_000), range(5)))
    app.open("Tune", data="lucas", seed=0, view="surfaces", measure="recall")
    best = k_surfaces.by_size(found, "recall")[500].mean(axis=0).max()
    expect(app.main).to_contain_text(re.compile(rf"500 rows\s+best {best:.3f}"))
    expect(app.main).to_contain_text("standard deviation of 5 samples")

    app.press("Conjectures", "radio")
    expect(app.page.locator(".st-key-k-verdict")).to_have_text(findings(k_surfaces.contests(found)))


def test_a_wide_map_grows_and_stop_keeps_what_is_done(app):
    rng = np.random.default_rng(0)
    causes = rng.normal(size=(600, 6))
    noisy = causes @ rng.normal(size=(6, 1500)) + causes[:, :1] * 3 + rng.normal(size=(600, 1500))
    frame = pd.DataFrame(1 * (noisy > 0)).add_prefix("<b>").assign(y=1 * (causes[:, 0] > 0))
    # Slow, so that there is something to stop.
    app.open("Tune", method="iamb", correct_neighbours="true")
    app.choose("Data", "Upload a table")
    file = {
        "name": "wide.csv",
        "mimeType": "text/csv",
        "buffer": frame.to_csv(index=False).encode(),
    }
    app.sidebar.locator("input[type=file]").set_input_files(file)
    app.main.get_by_text("not yet known").wait_for()

    app.stop()
    expect(app.main).to_contain_text("What was finished is shown")
    expect(app.page.locator(".st-key-k-map")).to_contain_text("not yet known")
    assert drawn(app) and all(name.startswith("<b>") for name in drawn(app))
    assert not app.page.locator(".mb-cuts b").count()


def test_on_a_phone_a_tap_picks_a_cell_and_a_swipe_moves_nothing(visitor):
    app = visitor(**phone.TOUCH)
    app.page.set_viewport_size(phone.SCREEN)
    app.open("Tune", seed=64, k_or=0, k_and=0)
    box = app.page.locator(".st-key-k-map .nsewdrag").bounding_box()
    with app.answering():
        app.page.touchscreen.tap(box["x"] + box["width"] - 9, box["y"] + 9)
    assert (app.params["k_or"], app.params["k_and"]) == ("1.0", "1.0")

    track = app.main.get_by_test_id("stSlider").first.get_by_role("group")
    track.scroll_into_view_if_needed()
    box = track.bounding_box()
    phone.swipe(app.page, box["x"] + 30, box["y"] + box["height"] / 2, 60)
    app.rest()
    assert track.bounding_box()["y"] > box["y"] and track.locator("input").input_value() == "4"
