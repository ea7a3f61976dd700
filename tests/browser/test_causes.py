"""Clicks on the Causes page's two pictures."""

from playwright.sync_api import expect


def test_a_click_intervenes_and_a_second_lets_go(app):
    app.open("Causes").click_node("Coughing")
    assert app.nodes("set") == {"Coughing"}
    broken = app.main.locator(".mb-errors li").filter(has_text="→")
    expect(broken).to_have_count(3)
    assert "The causes" not in " ".join(broken.all_inner_texts())
    app.click_node("Coughing")
    expect(broken).to_have_count(0)
    with app.answering():
        app.page.go_back()
    assert app.nodes("set") == {"Coughing"} and app.problems() == []


def test_a_member_shows_its_tests_and_the_report_has_them(app):
    app.open("Causes", data="lucas", rows=5000, task="roles")
    above = app.main.locator(".mb-roles .above").get_by_role("button")
    assert above.all_inner_texts() == ["Smoking", "Genetics"]
    app.press("Coughing: effect")
    expect(app.main.locator(".mb-grounds")).to_contain_text("Lung_cancer causes Coughing")
    app.press("Download", role="tab")
    with app.page.expect_download() as download:
        app.main.get_by_test_id("stDownloadButton").get_by_role("button").click()
    assert "Coughing: effect" in download.value.path().read_text("utf-8")
    assert app.problems() == []
