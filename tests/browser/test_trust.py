"""From an upload to the trust figures and the downloads."""

import runpy
from pathlib import Path

import mbcore
from mbcore.view.export import KINDS
from tests.browser.test_explore import members


def test_an_upload_is_assessed_and_taken_away(app, tmp_path, monkeypatch):
    frame = mbcore.load_network("lucas").sample(1500, 0).to_frame()
    frame = frame.rename(columns={"Lung_cancer": "target", "Smoking": "![x](http://127.0.0.1:9/y)"})
    monkeypatch.chdir(tmp_path)
    frame.to_csv("study.csv", index=False)
    app.open().upload("study.csv", Path("study.csv").read_bytes())
    drawn = members(app)

    app.press("Trust", role="tab")
    assert "better than a constant guess" in app.main.inner_text()
    assert app.main.inner_text().count("list of levers") == 1

    app.press("Download", role="tab")
    runs, files = app.runs, {}
    for kind, (label, _, _) in KINDS.items():
        with app.page.expect_download() as download:
            app.main.get_by_test_id("stDownloadButton").get_by_text(label, exact=True).click()
        files[kind] = download.value.path()

    assert (app.runs, members(app)) == (runs, drawn)
    assert {*runpy.run_path(files["code"])["result"].selected} == drawn
    assert "Balanced accuracy" in files["report"].read_text(encoding="utf-8")
    assert all(b"Genetics" in path.read_bytes() for path in files.values())
    assert app.problems() == []


def test_the_report_on_a_small_sample_is_worked_out_at_the_click(app):
    app.open(data="asia", rows=300, tab="Download")
    with app.page.expect_download() as download:
        app.main.get_by_text(KINDS["report"].label, exact=True).click()
    assert "Balanced accuracy" in download.value.path().read_text(encoding="utf-8")
