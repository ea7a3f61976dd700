import csv
import io
import runpy
from html.parser import HTMLParser
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import mbcore
from mbcore.evaluation.shortlist import shortlist
from mbcore.evaluation.trust import assess
from mbcore.networks.editor import EXAMPLE
from mbcore.view import script
from mbcore.view.export import KINDS, csv_bytes, export, file_name

LUCAS = mbcore.load_network("lucas")
NAMES = {
    "Lung_cancer": "<script>alert(1)</script>",
    "Smoking": "=1+1",
    "Genetics": "![x](y) $a$",
    "Coughing": 'say "ah" \\',
    "Fatigue": "größe\x07 & '''",
    "Allergy": "-1",
}
TARGET = NAMES["Lung_cancer"]


@pytest.fixture(scope="module")
def result():
    frame = LUCAS.sample(4000, 0).to_frame().astype(str).replace({"yes": "@SUM(A1)"})
    found = mbcore.select(frame.rename(columns=NAMES), TARGET, "dcmb")
    assert {*found.selected, TARGET} == set(NAMES.values())
    return found


def cells(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


class Page(HTMLParser):
    def __init__(self, content):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(content.decode())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes |= dict(attrs).keys()

    def handle_data(self, data):
        self.text += data + "\n"


def test_formulas_stay_text_and_numbers_stay_numbers():
    texts = ["=1+1", " +A1", "@x", "\tx", "-2+3", "a\r=1", "-1", "+2.5e-3", "a-b", None]
    frame = pd.DataFrame({"=h": texts, "n": [-1.0] * 9 + [np.nan], "x": -0.1 - 0.2})
    header, *rows = cells(csv_bytes(frame))

    assert header == ["'=h", "n", "x"]
    assert [row[0] for row in rows] == [*(f"'{t}" for t in texts[:5]), *texts[5:9], ""]
    assert rows[0][1:] == ["-1", repr(-0.1 - 0.2)]


def test_the_list_and_the_table_hold_the_selection(result):
    listed, table = (cells(export(result, kind)) for kind in ("list", "table"))
    expected = [name.replace("=", "'=") for name in result.selected]

    assert [row[0] for row in listed[1:]] == expected
    assert {row[1] for row in listed[1:]} == {"neighbour", "spouse"}
    assert table[0] == [*expected, TARGET]
    assert (len(table), {cell for row in table[1:] for cell in row}) == (4001, {"no", "'@SUM(A1)"})


def test_the_reduced_table_is_the_users_rows():
    lines = ["day,finish,marker,test,y"] + [
        f"2021-03-{i + 1:02},1:{i:02}:07,{'<0.4' if i % 9 == 0 else i + 0.5},{'+-'[i % 2]},{i % 3}"
        for i in range(30)
    ]
    data = mbcore.read_table(io.BytesIO("\n".join(lines).encode()))
    result = mbcore.select(data, "y", "fcbf", keep=data.names[:4], time=False, groups=False)
    assert export(result, "table").decode().splitlines() == lines


def test_the_reduced_table_reads_back_as_it_was(reference):
    path = reference / "tables" / "credit_approval.txt"
    found = mbcore.select(mbcore.read_table(path), "A14", "dcmb")
    original = pd.read_csv(path, sep="\t", na_values="*")[[*found.selected, "A14"]]
    back = pd.read_csv(io.BytesIO(export(found, "table"))).replace({"'+": "+", "'-": "-"})
    pd.testing.assert_frame_equal(back, original, check_dtype=False)


def test_graphml_and_svg_parse_and_keep_names(result):
    names = {name.replace("\x07", "\\x07") for name in NAMES.values()}
    graph = nx.read_graphml(io.BytesIO(export(result, "graphml")))
    picture = ElementTree.fromstring(export(result, "svg"))

    assert (set(graph), graph.nodes[TARGET]["role"]) == (names, "target")
    assert graph.number_of_edges() == result.graph.number_of_edges()
    assert names <= {element.text for element in picture.iter()}


def test_dot_quotes_names_and_draws_an_undirected_edge_once(result):
    dot = export(result, "dot").decode()
    assert '"-1" -> "say \\"ah\\" \\\\";' in dot
    assert dot.count(" -> ") == result.graph.to_undirected().number_of_edges()
    assert f'"{TARGET}" -> "=1+1" [dir=none];' in dot


def test_the_report_is_complete_and_inert(result):
    page = Page(export(result, "report"))

    assert not page.tags & {"script", "img", "a", "link", "iframe"}
    assert not page.attributes & {"src", "href"}
    for expected in (*NAMES.values(), *result.settings, result.data.hash, "Balanced accuracy"):
        assert expected in page.text
    assert page.text.count("list of levers") == 1


@pytest.mark.parametrize(
    "options",
    [
        {"method": "posterior"},
        {"method": "mici"},
        {"method": "lasso"},
        {"test": "oracle"},
        {"alpha": 1e-12},
    ],
    ids=str,
)
def test_every_kind_serves_every_family_of_method(options):
    found = mbcore.select(
        LUCAS.sample(40 if "alpha" in options else 300, 0), "Lung_cancer", **options
    )
    files = {kind: export(found, kind, trust="method" not in options) for kind in KINDS}

    assert len(cells(files["list"])) == len(found.selected) + 1
    assert all(name.encode() in files[kind] for name in found.selected for kind in KINDS)
    assert (b"Probability of belonging" in files["report"]) == bool(found.probabilities)


def ran(found, origin, capsys):
    with open("again.py", "wb") as file:
        file.write(export(found, "code", origin=origin))
    again = runpy.run_path("again.py")["result"]
    assert capsys.readouterr().out == f"{found.selected}\n"
    return again


@pytest.mark.parametrize("test", ["auto", "oracle"])
def test_the_code_repeats_a_result_from_a_file(result, test, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    result.data.without([NAMES["Fatigue"]]).to_frame().to_csv("it's.csv", index=False, sep=";")
    reading = {"sep": ";", "types": {"=1+1": "category"}}
    data = mbcore.read_table("it's.csv", **reading).with_truth(nx.relabel_nodes(LUCAS.graph, NAMES))
    found = mbcore.select(data, TARGET, test=test, k_and=0.25, exclude=["=1+1"], keep=["Anxiety"])

    assert ran(found, script.from_file("it's.csv", reading), capsys).to_dict() == found.to_dict()


@pytest.mark.parametrize("typed", [False, True])
def test_the_code_repeats_a_result_from_a_network(typed, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    network = mbcore.parse_network(EXAMPLE) if typed else LUCAS
    found = mbcore.select(network.sample(300, 7), network.default_target, "sa-dcmb", seed=5)
    origin = script.from_network(EXAMPLE if typed else "lucas", 300, 7, "", typed)

    assert ran(found, origin, capsys).settings == found.settings


def test_a_file_name_leaves_no_folder():
    assert file_name("../../a b", "list") == "a_b-list.csv"


def test_the_report_warns_of_a_leak_and_calls_the_target_no_copy():
    mpg = np.random.default_rng(0).uniform(10, 50, 200)
    frame = pd.DataFrame({"litres": 235 / mpg, "mpg": mpg, "wheels": np.arange(200) % 2 + 3})
    leaky, clean = (
        export(mbcore.select(frame, "mpg", "dcmb", exclude=exclude), "report", trust=False).decode()
        for exclude in (None, "litres")
    )

    assert "all but determining mpg: litres" in leaky and "leak" not in clean
    assert "a copy of mpg" in leaky and "a copy of litres" not in leaky


def test_with_no_true_graph_every_arrow_says_what_it_assumes(result):
    known = mbcore.select(LUCAS.sample(4000, 0), "Lung_cancer", "dcmb")
    for kind in ("svg", "dot", "graphml", "report"):
        ours, theirs = (export(found, kind, trust=False).decode() for found in (result, known))
        assert "not facts" in ours and "not facts" not in theirs


def test_a_cut_list_is_what_every_table_and_the_code_give(tmp_path, monkeypatch, capsys):
    result = mbcore.select(LUCAS.sample(2000, 0).to_frame(), "Lung_cancer", "dcmb")
    first = shortlist(result, 2).features
    monkeypatch.chdir(tmp_path)
    result.data.to_frame().to_csv("table.csv", index=False)

    exec(export(result, "code", length=2).decode(), {})

    assert capsys.readouterr().out.splitlines()[-1] == str(first)
    assert len(cells(export(result, "list", length=2))) == 3
    assert len(cells(export(result, "table", length=2))[0]) == 3
    report = export(result, "report", trust=False, length=2).decode()
    assert report.count("data-member") == 2 and "You cut the list to 2." in report


def test_roles_are_stated_in_the_report_and_their_columns_stay_in_the_table():
    x, luck, other = np.random.default_rng(0).normal(size=(3, 300))
    frame = pd.DataFrame({"ward": np.arange(300) // 5, "x": x, "other": other, "died": luck < 1})
    frame["days"] = np.exp(np.roll(luck, 1) / 2 - x)
    found = mbcore.select(frame, "days", "dcmb", groups="ward", event="died")

    text = Page(export(found, "report", trust=assess(found, subsamples=2))).text

    assert all(sentence in text for sentence in found.data.roles.sentences)
    assert "Concordance on unseen groups" in text and "Share without the event" in text
    assert {*cells(export(found, "table"))[0]} == {"ward", "died", "x", "days"}


def test_the_report_names_the_sheet_and_no_single_row(tmp_path):
    x, noise = np.random.default_rng(0).normal(size=(2, 60))
    frame = pd.DataFrame({"who": [f"person {i}" for i in range(60)], "x": x, "y": x + noise})
    frame.to_excel(tmp_path / "years.xlsx", sheet_name="2024", index=False)
    found = mbcore.select(mbcore.read_table(tmp_path / "years.xlsx"), "y", "dcmb", keep=["who"])

    report = export(found, "report", trust=False).decode()

    assert "from sheet 2024" in report and "person" not in report
