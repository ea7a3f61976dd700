"""Networks and tables of the visitor's own, and what each remembers."""

import gc
import hashlib
import weakref
from io import BytesIO
from unittest.mock import Mock

import pandas as pd
import pytest

import mbcore
from mbcore.methods.posterior.learn import learn
from mbcore.ui.shell import uploads
from mbcore.ui.shell.settings import File
from tests.browser.walker import files
from tests.ui.visitor import Visitor

FILES = files.everything()
ASIA, YEARS = FILES["asia.csv"], FILES["years.xlsx"]


def digest(content):
    return hashlib.sha256(content).hexdigest()[:16]


def on_table(name, page="Data", **query):
    """Open a link to a table, and supply it."""
    link = {"data": "table", "hash": digest(FILES[name]), "method": "dcmb", **query}
    return Visitor(page, **link).upload(name, FILES[name])


def test_a_typed_network_travels_in_the_link():
    assert (
        "exactly the true blanket" in Visitor(data="typed", network="A -> B -> C", target="B").words
    )


def test_a_faulty_typed_network_falls_back_with_a_notice():
    visitor = Visitor(data="typed", network="A -> B\nB -> A")

    assert visitor.settings.target == "Lung_cancer" and "cannot be used" in visitor.words


def test_a_network_upload_is_sampled_and_a_bad_one_changes_nothing():
    visitor = Visitor()
    before = visitor.link

    visitor.upload("junk.bif", b"hello", "bif")
    assert "Nothing was changed" in visitor.words and visitor.link == before

    visitor.upload("rain.bif", FILES["rain.bif"], "bif")
    assert visitor.control("Target").options == ["Rain", "Wet"] and not visitor.app.error


def test_an_upload_starts_from_the_library_s_defaults_and_names_its_method():
    visitor = Visitor().upload("asia.csv", ASIA)

    chosen = mbcore.select(mbcore.read_table(BytesIO(ASIA)), "dysp").method
    assert (visitor.settings.seed, visitor.settings.options) == (0, {})
    assert visitor.control("Method").options[0] == f"Automatic: {mbcore.METHODS[chosen].title}"
    assert visitor.control("Method").value == visitor.settings.method == "auto"

    visitor.set("Data", "asia")
    assert (visitor.settings.method, visitor.settings.seed) == ("dcmb", 64)


def test_mangled_reading_options_are_dropped_with_a_notice():
    visitor = on_table("asia.csv", reading='{"source": "x"}', target="lung")

    assert visitor.settings.target == "lung" and "mangled" in visitor.words


def test_each_table_and_sheet_remembers_its_own_choices():
    reading = '{"sheet": "2023", "types": {"shop": "numeric"}}'
    visitor = on_table("years.xlsx", reading=reading, target="sales", exclude="size", keep="shop")
    first = visitor.link

    visitor.set("Sheet", "2024").set("Target", "size")
    second = visitor.link
    assert "years.xlsx, sheet 2024" in visitor.words and "types" not in visitor.settings.reading

    assert visitor.set("Data", "lucas").set("Data", digest(YEARS)).link == second
    assert visitor.set("Sheet", "2023").link == first


def test_the_sheet_is_named_on_explore_even_if_the_link_does_not():
    visitor = on_table("years.xlsx", "Explore", v="1", target="sales")

    assert "years.xlsx, sheet 2023" in visitor.words
    assert visitor.settings.reading == {"sheet": "2023"}


def test_a_link_names_each_file_and_takes_the_same_cells_saved_again():
    first = on_table("asia.csv", tab="True graph").upload("edges.txt", FILES[files.TRUTH], "truth")
    visitor = Visitor("Data", **first.link)
    assert "the table asia.csv" in visitor.words and "the true graph edges.txt" in visitor.words

    frame = pd.read_csv(BytesIO(ASIA))
    visitor.upload("fewer.csv", frame[1:].to_csv(index=False).encode())
    assert "fewer.csv does not hold" in visitor.words and visitor.link == first.link

    visitor.upload("again.xlsx", files.workbook(only=frame))
    assert "Upload the true graph edges.txt" in visitor.words
    edges = FILES[files.TRUTH].splitlines()
    visitor.upload("fewer.txt", b"\n".join(edges[1:]), "truth")
    assert "does not hold the graph" in visitor.words

    visitor.upload("turned.txt", b"\r\n".join(reversed(edges)), "truth")
    assert "Attached: turned.txt" in visitor.words


def test_removing_a_file_drops_it_and_returns_to_the_data_before():
    visitor = Visitor("Data", data="asia", target="lung").upload("years.xlsx", YEARS)
    table = weakref.ref(visitor.app.session_state["mb.table"][1].dataset)

    visitor.press("Remove this file")

    assert (visitor.settings.data, visitor.settings.target) == ("asia", "lung")
    assert "years.xlsx" not in visitor.control("Data").options
    assert not visitor.app.session_state["mb.uploads"].files
    visitor.set("Seed", 3)
    gc.collect()
    assert table() is None


def test_a_failed_upload_ends_with_the_choice_of_other_data():
    visitor = Visitor("Data").upload("either.csv", FILES["either.csv"])
    assert "How should either.csv be read?" in visitor.words

    assert "either.csv" not in visitor.set("Data", "asia").words
    assert "either.csv" not in visitor.set("Data", "lucas").words


def test_a_slider_keeps_unsampled_text_and_does_not_replace_the_data():
    visitor = on_table("asia.csv", tab="Network editor")
    visitor.set("Edges", "# mine\nA -> B : 0.2  # weak\nB -> C").set("A → B", 0.5)

    assert visitor.control("Edges").value == "# mine\nA -> B : 0.5  # weak\nB -> C"
    assert visitor.settings.data == "table"

    visitor.press("Sample from").set("B → C", -0.3)
    assert visitor.settings.network == "# mine\nA -> B : 0.5  # weak\nB -> C : -0.3"


def test_a_numeric_network_shows_its_equation():
    visitor = Visitor("Data", data="typed", network="numeric:\nA -> B : 4.5", target="B")
    assert visitor.control("A → B").value == 4.5

    visitor = Visitor("Data", **visitor.link, tab="Network")
    assert visitor.app.dataframe[0].value.values.tolist() == [["A", 4.5], ["normal noise", 1]]


def test_a_tab_s_files_take_bounded_room(monkeypatch):
    monkeypatch.setattr(uploads, "ROOM", 25)
    held = uploads.Uploads()
    for name in "abc":
        held.add(File(name), bytes(10))

    assert list(held.files) == ["b", "c"]


@pytest.mark.parametrize(
    ("limit", "kept"), [({}, True), ({"PATIENCE": 0}, False), ({"ROOM": 9}, False)]
)
def test_the_files_of_a_silent_tab_are_kept_within_limits(monkeypatch, limit, kept):
    secret = on_table("asia.csv").app.session_state["mb.tab"]
    for name, value in limit.items():
        monkeypatch.setattr(uploads, name, value)

    other = Visitor("Data", data="table", hash=digest(ASIA))

    assert (secret in uploads._BY_TAB) == kept
    assert "was made with an uploaded table" in other.words


def test_changes_of_target_learn_one_graph_and_score_each_curve_once(monkeypatch):
    scored, learning = [], Mock(wraps=learn)

    def refuse(result, _):
        scored.append(result.target)
        raise mbcore.InputError("No curve.")

    monkeypatch.setattr("mbcore.ui.explore.analyst.skill_curve", refuse)
    monkeypatch.setattr("mbcore.methods.posterior.method.learn", learning)
    table = mbcore.load_network("lucas").sample(1000, 0).to_frame()
    visitor = Visitor().upload("lucas.csv", table.to_csv(index=False).encode())
    for target in [*table, *table]:
        visitor.set("Target", target)

    assert sorted(scored) == sorted(table)
    assert learning.call_count == 1
