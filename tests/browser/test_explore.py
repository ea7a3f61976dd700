"""The main job: a blanket on LUCAS, on Alarm and on the visitor's own table."""

from playwright.sync_api import expect

import mbcore

LUCAS = mbcore.load_network("lucas")
BLANKET = set(LUCAS.blanket("Lung_cancer"))


def members(app):
    return {row.get_attribute("data-member") for row in app.page.locator("[data-member]").all()}


def test_the_app_opens_on_a_correction_that_the_slider_undoes(app):
    app.open()
    assert app.nodes("correct") == BLANKET
    assert app.nodes("recovered") == {"Fatigue"}
    assert app.nodes("spouse", panel=1) == {"Allergy"}
    hint = app.page.locator(".mb-note").bounding_box()
    slider = app.page.get_by_role("slider", name="k_and").bounding_box()
    assert max(box["y"] + box["height"] for box in (hint, slider)) <= 720
    place = app.node("Fatigue").bounding_box()

    app.slide("k_or", "Home")
    assert app.nodes("false_negative") == {"Fatigue"}
    assert app.node("Fatigue").bounding_box() == place
    assert app.node("Fatigue", panel=1).bounding_box()["y"] == place["y"]

    app.toggle("Use the oracle")
    assert app.nodes("correct") == BLANKET

    app.node("Smoking").focus()
    app.page.keyboard.press("ArrowRight")
    assert app.page.locator(".mb-note").inner_text().startswith("Attention_Disorder: not selected")
    with app.answering():
        app.page.keyboard.press("Enter")
    assert app.nodes("target") == {"Attention_Disorder"}


def test_alarm_agrees_with_the_library(visitor):
    app = visitor(dark=True).open(rows=500)
    alarm = mbcore.load_network("alarm")
    app.choose("Data", "Alarm")
    app.slide("k_and", "End")
    app.click_node("CO")

    result = mbcore.select(alarm.sample(500, 0), "CO", k_and=1)
    assert app.nodes("correct") | app.nodes("false_positive") == set(result.selected)
    assert app.nodes("false_negative") == set(alarm.blanket("CO")) - set(result.selected)
    assert app.nodes("removed") == set(result.removed)
    assert len(app.nodes()) < 37

    app.press("All 37", role="radio")
    assert app.nodes(panel=1) == set(alarm.graph)

    with app.answering():
        app.node("HR").click(button="right", force=True)
    why = app.page.get_by_role("dialog").get_by_text("HR", exact=True).first
    assert why.evaluate("name => getComputedStyle(name).colorScheme") == "dark"


def test_an_upload_is_its_owner_s_alone_and_its_link_asks_for_the_file(visitor):
    frame = LUCAS.sample(3000, 1).to_frame()
    table = frame.to_csv(index=False)
    expected = set(mbcore.select(frame, "Lung_cancer").selected)
    owner = visitor().open()
    owner.upload("study.csv", table)
    owner.choose("Target", "Lung_cancer")
    assert members(owner) == expected

    owner.upload("empty.csv", "")
    assert "could not be read" in owner.main.get_by_role("alert").first.inner_text()
    assert members(owner) == expected

    guest = visitor().visit(owner.page.url)
    assert "made with an uploaded table" in guest.main.inner_text()
    guest.upload("study.csv", table.replace("yes", "no", 1))
    assert "does not hold what" in guest.main.inner_text()
    assert not members(guest)
    guest.upload("renamed.csv", table)
    assert "blanket of Lung_cancer" in guest.main.inner_text()
    assert members(guest) == expected


def test_mici_draws_the_equivalence_class_of_the_public_lucas_sample(app, reference):
    app.open("MICI", target="Lung_cancer", rows=1000, seed=4)
    assert "drops Allergy" in app.main.inner_text().replace("\u2060", "")
    assert "missing" in app.page.locator(".mb-legend").inner_text()

    app.upload("lucas0.csv", (reference / "networks" / "lucas0_train.csv").read_bytes())
    app.choose("Target", "Lung_cancer")
    assert "12 edges" in app.page.locator("figcaption").inner_text()
    dropped = app.page.locator(".mb-ranking li", has_text="Allergy").inner_text()
    assert "0.0005" in dropped and "p = 0.25" in dropped


def test_an_opened_tab_comes_into_view_under_the_navigation(app):
    app.open().press("About", role="tab")
    expect(app.main.get_by_text("Causality Workbench")).to_be_in_viewport(ratio=1)
    expect(app.page.locator(".st-key-nav")).to_be_in_viewport(ratio=0.9)


def test_why_keeps_its_variable_and_its_label_follows_the_result(app):
    app.open(seed=64, k_or=0, k_and=0.5, tab="Why")
    box = app.main.get_by_role("combobox", name="Why is it in, or out?")
    expect(box).to_have_value("Fatigue (false negative)")

    app.slide("k_or", "End")
    expect(box).to_have_value("Fatigue (neighbour, correct, recovered by OR)")
