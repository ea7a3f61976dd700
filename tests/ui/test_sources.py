"""Networks and tables of the visitor's own."""

import hashlib

from streamlit.testing.v1 import AppTest

import mbcore
from mbcore.paths import site

BIF = b"""network rain {}
variable Rain { type discrete [ 2 ] { no, yes }; }
variable Wet { type discrete [ 2 ] { no, yes }; }
probability ( Rain ) { table 0.6, 0.4; }
probability ( Wet | Rain ) { (no) 0.9, 0.1; (yes) 0.1, 0.9; }
"""
TABLE = mbcore.load_network("asia").sample(300, 0).to_frame().to_csv(index=False).encode()


def opened(**query):
    app = AppTest.from_file(str(site() / "app.py"), default_timeout=120)
    app.query_params.update(query)
    return app.run()


def give(app, name, content):
    app.sidebar.file_uploader[0].set_value((name, content, "text/plain")).run()
    assert not app.exception


def target(app):
    return app.sidebar.selectbox[1].value


def test_a_typed_network_travels_in_the_link():
    app = opened(data="typed", network="A -> B\nB -> C", target="B")

    assert "exactly the true blanket" in app.main.markdown[0].value


def test_a_faulty_typed_network_falls_back_with_a_notice():
    app = opened(data="typed", network="A -> B\nB -> A")

    assert target(app) == "Lung_cancer" and "cannot be used" in app.warning[0].value


def test_a_bif_upload_is_sampled_and_a_bad_one_changes_nothing():
    app = opened()
    app.sidebar.selectbox[0].set_value("bif").run()
    give(app, "junk.bif", b"hello")
    assert app.error and target(app) == "Lung_cancer"

    give(app, "rain.bif", BIF)

    assert app.sidebar.selectbox[1].options == ["Rain", "Wet"] and not app.error


def test_an_upload_starts_from_the_library_s_default_seed():
    app = opened()
    app.sidebar.selectbox[0].set_value("table").run()

    give(app, "asia.csv", TABLE)

    assert app.session_state["mb.settings"].seed == 0 and target(app) == "dysp"


def test_mangled_reading_options_are_dropped_with_a_notice():
    digest = hashlib.sha256(TABLE).hexdigest()[:16]
    app = opened(data="table", hash=digest, reading='{"source": "x"}', target="lung")

    give(app, "asia.csv", TABLE)

    assert target(app) == "lung" and "mangled" in app.warning[0].value
