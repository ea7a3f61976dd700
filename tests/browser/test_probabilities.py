"""From a second opinion to the probabilities, their threshold and their calibration."""

from playwright.sync_api import expect


def test_a_second_opinion_leads_to_probabilities_with_a_threshold(app):
    app.open(data="asia", rows=5000, target="dysp", k_or=0, k_and=1, tab="Second opinion")
    assert "would add either" in app.main.inner_text().replace("\u2060", "")

    assert "Use Posterior" not in app.main.inner_text()
    app.choose("Method", "Posterior")
    assert "Posterior finds exactly the true blanket" in app.main.inner_text()
    assert app.main.get_by_text("Probable edges").is_visible()

    with app.answering():
        app.main.get_by_role("slider").press("End")
    assert "Posterior finds exactly" not in app.main.inner_text()
    app.press("Automatic")
    assert "Posterior finds exactly" in app.main.inner_text()

    app.press("Calibration", role="tab")
    assert "are true members" in app.main.inner_text()
    expect(app.main.get_by_test_id("stPlotlyChart")).to_be_in_viewport(ratio=0.95)
    assert app.problems() == []


def test_a_threshold_left_over_from_posterior_does_not_change_the_second_opinion(app):
    leftover = {"posterior.threshold": 1}
    app.open(
        data="asia", rows=5000, target="dysp", k_or=0, k_and=1, tab="Second opinion", **leftover
    )
    assert "would add either" in app.main.inner_text().replace("\u2060", "")
