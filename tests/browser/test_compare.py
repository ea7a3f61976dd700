"""The Compare page, in Chromium."""

import csv
import re
from statistics import fmean

import mbcore
from mbcore.networks.truth import score


def plot(app):
    return app.main.locator(".js-plotly-plot")


def traces(app):
    plot(app).locator(".scatterlayer").first.wait_for(state="attached")
    return plot(app).evaluate("plot => plot.data")


def test_it_opens_with_the_librarys_figures_on_one_screen_and_every_view_works(app):
    network = mbcore.load_network("lucas")
    samples = [network.sample(500, seed) for seed in range(3, 8)]
    found = [mbcore.select(data, "Lung_cancer", "iamb").selected for data in samples]
    f1 = fmean(score(names, network.blanket("Lung_cancer")).f1 for names in found)

    app.open("Compare", rows=500, seed=3)

    printed = next(trace["text"] for trace in traces(app) if trace["mode"] == "text")
    assert f"{f1:.3f}" in printed[1]
    last = app.main.get_by_text("every run starts from scratch").bounding_box()
    assert last["y"] + last["height"] < 720

    app.toggle("As curves")
    assert traces(app)[1]["name"] == "IAMB" and abs(traces(app)[1]["y"][-1] - f1) < 1e-9

    app.press("Who chose what", "radio")
    share = fmean("Allergy" in names for names in found)
    hovers = [text for trace in traces(app) for text in trace["hovertext"]]
    assert f"IAMB chose Allergy in {share:.0%} of its runs" in hovers

    app.press("Side by side", "radio")
    app.choose("Method on the right", "STMB")
    assert "STMB" in app.page.locator(".mb-player").nth(1).inner_text()
    assert (app.params["view"], app.params["right"]) == ("side", "stmb")

    app.press("Table", "radio")
    with app.page.expect_download() as download:
        app.page.get_by_role("button", name="Every run, as CSV").click()
    lines = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert len(lines) == 6 * 3 * 5
    ours = [line for line in lines if (line["method"], line["rows"]) == ("IAMB", "500")]
    assert [line["selected"].split("; ") for line in ours] == found


def test_a_link_ranks_several_data_sets_and_ignores_what_it_may_not_name(app):
    design = {"methods": "dcmb,gsmb,pcmb,nonsense", "sizes": "500", "seeds": 1, "every": True}

    app.open("Compare", view="ranks", more="asia,child,results.jsonl", **design)

    assert "Friedman" in app.main.inner_text()
    assert "Mean rank over LUCAS, Asia, Child;" in app.main.inner_text()
    plot(app).get_by_text("critical difference, 1.91").wait_for()


def test_an_upload_is_cross_validated_and_its_names_stay_text(app):
    frame = mbcore.load_network("lucas").sample(300).to_frame()
    hostile = frame.rename(columns={"Coughing": "<b>x</b>$a$", "Lung_cancer": "class"})
    app.open("Compare", methods="dcmb", classifiers="nb", sizes="1000", seeds=1)

    app.upload("![x](y).csv", hostile.to_csv(index=False))

    plot(app).get_by_text("All features").wait_for()
    assert "Naive Bayes accuracy" in plot(app).inner_text()
    app.press("Who chose what", "radio")
    plot(app).get_by_text("<b>x</b>$a$", exact=True).wait_for()
    assert not app.main.locator("img").count()


def test_long_work_is_drawn_as_it_grows_and_stop_keeps_it(app):
    app.open("Compare", data="pigs", sizes=500, seeds=20, methods="bamb")
    before = traces(app)
    app.page.get_by_role("button", name="Design").click()
    app.page.get_by_test_id("stCheckbox").get_by_text("Average over every target").click()
    app.page.keyboard.press("Escape")

    app.main.get_by_text(re.compile(r"\d+ of 20 runs")).wait_for()
    app.main.locator('[class*="st-key-partial-"] .js-plotly-plot').wait_for()
    app.stop()

    assert "What was finished is shown" in app.main.inner_text()
    assert 0 < traces(app)[0]["x"][0] != before[0]["x"][0]
