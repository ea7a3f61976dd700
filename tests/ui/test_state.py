"""A setting changes only when it is touched, and counts only where it is seen."""

import ast
import re
from pathlib import Path

import pytest
from streamlit.proto.WidgetStates_pb2 import WidgetStates

import mbcore
from mbcore.paths import site
from mbcore.ui.shell import link
from tests.browser.walker import files
from tests.ui.visitor import Visitor

UI = Path(mbcore.__file__).parent / "ui"
SOURCES = [*UI.rglob("*.py"), *(site() / "pages").glob("*.py"), site() / "app.py"]
HOLDERS = {
    *("selectbox", "multiselect", "slider", "select_slider", "number_input", "toggle", "checkbox"),
    *("radio", "pills", "segmented_control", "text_input", "text_area", "file_uploader", "tabs"),
}


def test_only_controls_makes_a_widget_that_holds_a_value():
    # The fields of a form are a draft until it is sent, and the tab's secret is no choice.
    forms = {path for path in SOURCES if "controls.draft(" in path.read_text("utf-8")}
    makers = {
        path
        for path in SOURCES
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call)
        and getattr(node.func, "attr", "") in HOLDERS
        and ast.unparse(node.func.value) not in ("controls", "frame", "setup")
    }

    assert makers - forms == {UI / "shell/controls.py", UI / "shell/uploads.py"}


def test_no_parameter_of_a_page_is_taken_for_a_setting():
    source = "".join(path.read_text("utf-8") for path in SOURCES)
    names = set(
        re.findall(r'(?:params?_among|param|param_setter|controls.switch)\(\s*"(\w+)"', source)
    )

    assert len(names) > 15 and not list(filter(link.reserved, names))


def test_the_app_opens_on_both_corrections():
    now = Visitor().settings
    data = mbcore.load_network(now.data).sample(now.rows, now.seed)
    k = {name: now.option(name, "dcmb") for name in ("k_or", "k_and")}

    both, neither = (
        set(mbcore.select(data, now.target, now.method, **ks).selected)
        for ks in (k, dict.fromkeys(k, 0))
    )

    assert (now.data, now.rows, now.seed, *k.values()) == ("lucas", 1000, 64, 0.5, 0.5)
    assert "Fatigue" in both - neither and "Car_Accident" in neither - both


def test_why_keeps_its_variable_and_renews_its_label():
    visitor = Visitor(seed="64", k_or="0", k_and="0", tab="Why").set("Why is it", "Fatigue")
    assert any(
        o.startswith("Fatigue (false negative") for o in visitor.control("Why is it").options
    )

    box = visitor.set("k_or", 0.5).control("Why is it")
    shown = box.options[box.proto.default]
    assert shown.startswith("Fatigue") and "false negative" not in shown


def test_why_stays_on_the_error_that_it_opened_on_when_that_is_mended():
    visitor = Visitor(seed="64", k_or="0.5", k_and="0", tab="Why")

    assert visitor.control("Why is it").value == "Car_Accident"
    assert visitor.set("k_and", 0.5).control("Why is it").value == "Car_Accident"


@pytest.mark.parametrize(
    ("label", "value", "kept"),
    [("k_or", 1.0, True), ("Target", "Fatigue", False), ("Seed", 5, False)],
)
def test_a_step_belongs_to_one_run_wherever_that_is_changed(label, value, kept):
    visitor = Visitor("Steps", step="7")
    assert visitor.link["step"] == "7"

    assert ("step" in visitor.go("Data").set(label, value).go("Steps").link) == kept


def test_second_opinion_ignores_a_threshold_that_is_out_of_sight():
    plain = Visitor(tab="Second opinion", seed="4")
    left_over = Visitor(tab="Second opinion", seed="4", **{"posterior.threshold": "1.0"})

    assert "Averaging over graphs" in plain.words and left_over.words == plain.words


def test_options_behind_a_closed_panel_are_stated():
    assert "largest conditioning set = 1" in Visitor(max_conditioning="1").words


def test_a_k_chosen_on_tune_reaches_explore():
    visitor = Visitor("Tune", method="iamb", seed="64").set("**OR**", 0).go("Explore")

    assert visitor.control("Method").value == "dcmb" and visitor.control("k_or").value == 0


def test_self_tuning_corrects_neighbours_if_asked_and_opens_before_its_walks():
    asked = {"data": "alarm", "rows": "500", "seed": "0", "target": "CATECHOL", "view": "walks"}
    data = mbcore.load_network("alarm").sample(500, 0)
    best = {
        flag: mbcore.select(data, "CATECHOL", "sa-dcmb", correct_neighbours=flag) for flag in (0, 1)
    }
    visitor = Visitor("Tune", **asked, correct_neighbours="true")

    shown = [
        found[0]
        for (label, _), found in visitor.app.session_state["mb.results"]._values.items()
        if label.startswith("Recording")
    ]
    assert [playback.result.options["correct_neighbours"] for playback in shown] == [True]
    assert f"{best[1].details.scores.max():.1f}%" in visitor.words
    start = re.search(r'"start": "(\d+)"', visitor.app.get("bidi_component")[-1].proto.json)[1]
    assert best[1].trace.steps[int(start) - 1].line == "sa.split"


def test_sizes_chosen_for_a_network_do_not_reach_an_upload():
    visitor = Visitor("Compare", sizes="250", seeds="1", methods="dcmb", classifiers="nb")

    visitor.upload("asia.csv", files.everything()["asia.csv"])
    assert "sizes" not in visitor.link and "of its 400 rows" not in visitor.words

    rows = next(group for group in visitor.app.button_group if group.label == "Rows")
    assert rows.value == [400]
    assert "on 250 of its 400 rows" in visitor._ran(rows.set_value([250])).words


def test_a_control_of_the_screen_before_proposes_nothing_by_itself():
    visitor = Visitor("Lessons", k_or="0.25")
    late = WidgetStates(widgets=[visitor.control("k_or")._widget_state])
    after = visitor.press("1. ").link

    # A browser that has yet to draw the new screen sends the old one's values with any click.
    visitor.app._run(late)

    assert after["k_or"] == "0.5" and visitor.link == after
