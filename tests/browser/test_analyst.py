"""Explore on a table with no true graph: the list, the curve and its cut, and the effects."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import mbcore
from mbcore.evaluation.shortlist import shortlist
from tests.browser import phone
from tests.browser.test_explore import members

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(500, 5)), columns=["<b>a</b>", *"bcde"]).round(3)
TABLE = X.assign(y=(X.iloc[:, :3] @ [3, 2, 1] + RNG.normal(size=500)).round(3))


def test_the_picture_fits_and_a_click_cuts_the_list_for_any_method(app):
    app.open().upload("study.csv", TABLE.to_csv(index=False))
    whole = set(mbcore.select(TABLE, "y").selected)
    assert members(app) == whole == set(X.columns[:3])
    assert app.page.locator(".effects figure").count() == 3
    for part in (".ranked", ".curve", ".effects"):
        expect(app.page.locator(f".mb-card{part}")).to_be_in_viewport(ratio=1)
    skill = app.page.locator(".curve .ours").inner_text()

    app.press("Cut at 2 features")
    assert members(app) == set(mbcore.select(TABLE, "y", "boosted", n_features=2).selected)
    assert app.page.locator(".curve .ours").inner_text() < skill
    app.press("Undo the cut")
    assert members(app) == whole

    app.choose("Method", "DCMB")
    app.press("Cut at 1 feature")
    assert members(app) == set(shortlist(mbcore.select(TABLE, "y", "dcmb"), 1).features)
    app.press("Trust", role="tab")
    assert "The one selected" in app.main.inner_text()
    app.choose("Method", "IAMB")
    assert members(app) == whole and "cut" not in app.params

    app.press("Network", role="radio")
    assert app.nodes() == {*whole, "y"}
    app.press("List", role="radio")
    with app.answering():
        app.page.locator(".ranked").get_by_role("button", name="c", exact=True).click()
    expect(app.page.get_by_role("dialog")).to_contain_text("Why is it in")


def test_found_groups_are_stated_and_can_be_undone_on_a_phone(visitor):
    patient = np.arange(500) // 10
    visits = TABLE.assign(y=TABLE.y + 4 * RNG.normal(size=50)[patient])
    visits.insert(0, "patient_id", patient + 100)
    app = visitor().open()
    app.upload("visits.csv", visits.to_csv(index=False))
    app.page.get_by_test_id("stSidebarCollapseButton").locator("button").dispatch_event("click")
    app.page.set_viewport_size(phone.SCREEN)
    expect(app.page.locator(".curve")).to_contain_text("R² on unseen groups")
    assert "Rows with the same patient_id" in app.main.inner_text().replace("\u2060", "")

    app.press("Not groups")
    expect(app.page.locator(".curve")).to_contain_text("R² on unseen rows")
    app.press("Second opinion", role="tab")
    for card in app.page.locator(".mb-card").all():
        assert 300 < card.bounding_box()["width"] <= 390
        assert card.evaluate("card => card.scrollWidth <= card.clientWidth")
    assert app.page.locator(".chances li").count() >= 3
