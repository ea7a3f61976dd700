"""What every page owes to the shell: links, privacy, literal names and Stop."""

import mbcore
from mbcore.ui.shell.navigation import PAGES

HOSTILE = {
    "Lung_cancer": "<script>alert(1)</script>",
    "Smoking": "![x](http://127.0.0.1:9/y)",
    "Genetics": "$a$ :smile: -> *b*",
    "Coughing": "=1+1",
    "Allergy": "<img src=x onerror=alert(1)>",
    "Fatigue": "www.a.invalid a@b.invalid :red[c] `d`",
}


def test_settings_follow_the_visitor_and_the_link_restores_them(visitor):
    app = visitor().open(data="asia", rows=700, seed=3, target="either", exclude="asia")
    app.slide("k_or", "End")
    chosen = app.params
    assert chosen["k_or"] == "1.0"

    for page in ("Data", "Tune", "Explore"):
        app.go(page)
        assert not app.problems()
        assert chosen.items() <= app.params.items()
    assert app.page.get_by_role("slider", name="k_or").input_value() == "1"

    app.go("MICI")
    cold = visitor().visit(app.page.url)
    assert cold.params == app.params
    assert cold.nodes("target") == {"either"}


def test_a_mangled_link_falls_back_with_a_notice_and_back_undoes_a_change(app):
    app.open(data="alarm", k_or="lots", target="Gone", method="<b>x</b>")

    notices = " ".join(app.main.get_by_role("alert").all_inner_texts())
    assert all(word in notices for word in ("k_or", "Gone", "<b>x</b>"))
    assert app.nodes("target") == {"HR"}

    app.click_node("CO")
    assert not app.main.get_by_role("alert").count()
    with app.answering():
        app.page.go_back()
    assert app.nodes("target") == {"HR"}


def test_hostile_names_stay_text_on_every_page(app):
    frame = mbcore.load_network("lucas").sample(3000, 1).to_frame().rename(columns=HOSTILE)
    dialogs = []
    app.page.on("dialog", lambda dialog: dialogs.append(dialog.message) or dialog.dismiss())
    app.open().upload("![f](g).csv", frame.to_csv(index=False))
    app.choose("Target", HOSTILE["Lung_cancer"])
    assert app.nodes() >= set(HOSTILE.values())

    def assert_literal():
        made = 'img:not([src^="data:"]), .katex, a[href*="invalid"], [data-testid="stMain"] script'
        assert not app.page.locator(made).count() and not dialogs and not app.problems()

    for page in [*PAGES, "Explore"][1:]:
        app.go(page)
        assert_literal()
    for tab in app.main.get_by_role("tab").all()[1:]:
        with app.answering():
            tab.click()
        assert_literal()

    app.open(target=" ".join(HOSTILE.values()))
    notice = app.main.get_by_role("alert").inner_text().replace("\u2060", "")
    assert " ".join(HOSTILE.values()) in notice
    assert_literal()


def test_long_work_shows_progress_and_stops(app):
    app.page.goto(
        f"{app.url}/?v=1&data=pigs&target=p82140988&rows=50000&alpha=0.5&max_conditioning=null&k_or=1"
    )

    app.page.get_by_role("progressbar").wait_for()
    app.stop()

    app.main.get_by_text("Stopped: Running DCMB").wait_for()
    app.choose("Data", "Asia")
    assert app.nodes("target")
