"""Each format, as other programs write it; what cannot be read is named; and the limits."""

import bz2
import datetime
import io
import lzma
import pickle
import subprocess
import sys
import zipfile
from contextlib import suppress
from importlib.resources import files

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given
from scipy import sparse
from scipy.io import arff, savemat

import mbcore
from mbcore import InputError
from mbcore.reading import delimited, limits
from mbcore.reading.columns import from_frame
from tests.reading.test_any_input import damaged, quick
from tests.reading.test_reading import CLEAN, CSV, HEADER, LINES, read, text

X = np.random.default_rng(0).normal(size=(30, 4)).round(2)
Y = np.arange(30) % 2


def written(write):
    write(file := io.BytesIO())
    return file.getvalue()


def zipped(**members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def by_readstat(form, folder, frame=CLEAN, **options):
    getattr(pyreadstat, f"write_{form}")(frame, folder / "table", **options)
    return (folder / "table").read_bytes()


ARFF = text(
    "% A remark, with a comma.",
    "@RELATION\t'our sales'",
    "@attribute town string",
    "@ATTRIBUTE 'profit' REAL [-9000, 9000]",
    "@attribute\tweight\tinteger",
    "@attribute grade {2, 5,40}",
    '@attribute day date "yyyy-MM-dd"',
    "@attribute paid {no,yes}",
    "@data",
    *("'" + line.replace(",", "', ", 1) for line in LINES),
)
SAVED = {
    "Stata 114": lambda _: written(lambda f: CLEAN.to_stata(f, write_index=False)),
    "Stata 118": lambda _: written(lambda f: CLEAN.to_stata(f, write_index=False, version=118)),
    "SPSS": lambda folder: by_readstat("sav", folder),
    "SPSS compressed": lambda folder: by_readstat("sav", folder, compress=True),
    "SAS transport": lambda folder: by_readstat("xport", folder),
    "ARFF": lambda _: ARFF,
    "zip": lambda _: zipped(**{"d/": "", "d/t.csv": CSV, "__MACOSX/._t.csv": "x", "README": "x"}),
    "zipped workbook": lambda _: zipped(t=written(lambda f: CLEAN.to_excel(f, index=False))),
    "bzip2": lambda _: bz2.compress(CSV.encode()),
    "xz": lambda _: lzma.compress(CSV.encode()),
    "control characters": lambda _: (
        CSV.replace("yes", "y\x01es", 1).replace("no", "no\x1f") + "\x1a"
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_format_gives_the_clean_table_without_the_disk(way, tmp_path, monkeypatch):
    content = SAVED[way](tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    data = read(content)
    assert (data.hash, data.dates) == (from_frame(CLEAN).hash, {"day"})


@pytest.mark.parametrize("names", [["town"], ["town", "paid"], list(CLEAN)], ids=len)
@pytest.mark.parametrize("index", [None, "day", "town"])
def test_parquet_text_in_row_groups_and_beside_an_index(names, index):
    frame = CLEAN.assign(town=CLEAN.town.mask(CLEAN.grade == 2))
    frame = frame.set_index(frame[index].rename("key"))[names] if index else frame[names]
    expected = from_frame(frame.reset_index(drop=not index))
    assert read(frame.to_parquet(row_group_size=7)).hash == expected.hash


def test_single_precision_reads_as_it_was_typed():
    frame = pd.DataFrame({"x": np.array([5.1, 0.2, 3.3], np.float32)})
    assert read(written(frame.to_stata)).column("x").tolist() == [5.1, 0.2, 3.3]


def test_value_labels_and_declared_gaps(tmp_path):
    frame = pd.DataFrame({"mood": [3.0, 1, 2, 9], "scale": [1.0, 2, 3, 5]})
    labels = {"mood": {1: "low", 2: "fair", 3: "good", 9: "refused"}, "scale": {1: "a", 5: "z"}}
    data = read(
        by_readstat(
            "sav", tmp_path, frame, variable_value_labels=labels, missing_ranges={"mood": [9]}
        )
    )
    assert data.levels[data.slot[0]] == ("low", "fair", "good") and data.missing("mood")[3]
    assert data.levels[data.slot[1]] == (1, 2, 3, 5) and "scale" in data.notes[0]


@pytest.mark.parametrize("name", ["iris", "missing", "quoted_nominal", "test1"])
def test_arff_agrees_with_scipy(name):
    path = files("scipy.io.arff") / f"tests/data/{name}.arff"
    expected = from_frame(pd.DataFrame(arff.loadarff(str(path))[0]))
    assert read(path.read_bytes()).hash == expected.hash


def test_sparse_arff_and_nominal_codes():
    codes = ",".join(map(str, range(15)))
    rows = (f"{{0 {i}.5, 1 {i % 15}}}" if i else "{}" for i in range(45))
    data = read(
        text("@relation r", "@attribute x real", f"@attribute y {{{codes}}}", "@data", *rows)
    )
    assert data.numeric.tolist() == [True, False] and data.column("x")[:2].tolist() == [0, 1.5]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ({"X": sparse.csc_array(X), "Y": Y, "version": 2}, "X1 X2 X3 X4 Y"),
        ({"X": X.T, "Y": Y}, "X1 X2 X3 X4 Y"),
        (
            {"study": {"fea": X, "gnd": np.array(["ab"[y] for y in Y], object)}},
            "fea1 fea2 fea3 fea4 gnd",
        ),
        ({"X": X, "genes": np.array([*"pqrs"], object), "Y": Y}, "p q r s Y"),
    ],
    ids=["sparse", "cases in columns", "struct", "named"],
)
def test_matlab(content, names):
    data = read(written(lambda file: savemat(file, content, do_compression=True)))
    assert data.names == tuple(names.split())
    assert data.to_frame(data.names[:4]).to_numpy().tolist() == X.tolist()
    assert data.column(data.names[4]).tolist() == Y.tolist()


def test_an_opendocument_sheet_with_merged_cells():
    def cell(value, more=""):
        start = f'<table:table-cell office:value-type="string" {more}>'
        return f"{start}<text:p>{value}</text:p></table:table-cell>"

    rows = [
        cell("dose") + cell("site"),
        cell(1) + cell("north", 'table:number-rows-spanned="2"'),
        cell(2) + "<table:covered-table-cell/>",
        cell(1) + cell("south"),
    ]
    spaces = (
        f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"'
        for x in ("office", "table", "text")
    )
    content = (
        f'<office:document-content {" ".join(spaces)}><table:table table:name="Trial">'
        + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        + "</table:table></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    data = read(zipped(mimetype=kind, **{"META-INF/manifest.xml": "<a/>", "content.xml": content}))
    assert (data.sheet, data.to_frame().site.tolist()) == ("Trial", ["north", "north", "south"])


def test_durations_in_a_workbook():
    book, seconds = openpyxl.Workbook(), np.arange(20) * 7000 + 61
    book.active.append(["lap", "clock"])
    for s in seconds.tolist():
        book.active.append([datetime.timedelta(seconds=s), pd.Timestamp(s, unit="s").time()])
    data = read(written(book.save))
    assert data.column("lap").tolist() == seconds.tolist() and not data.left_out
    assert data.column("clock").tolist() == (seconds % 86_400).tolist()


GENES = pd.DataFrame(X, [f"S{i}" for i in range(30)], ["G1", "G,2", "G3", "G4"]).assign(
    ill=np.where(Y, "yes", "no")
)


@pytest.mark.parametrize(
    "content",
    [
        GENES.T.to_csv(),
        "Expression\n\n" + GENES.T.to_csv(sep=";", index_label="gene"),
        GENES.T.to_csv(sep="\t", index_label=False),
        written(GENES.T.to_excel),
        GENES.T.astype(str).rename_axis("gene").to_parquet(),
    ],
    ids=["csv", "titled", "R", "xlsx", "Parquet"],
)
def test_variables_in_rows(content):
    with pytest.raises(InputError, match=r"'G3' names a row.*`transpose`"):
        mbcore.select(read(content), "G3")
    data = read(content, transpose=True)
    assert data.only(GENES.columns).hash == from_frame(GENES).hash
    assert set(data.names) - set(data.left_out) == set(GENES)


@pytest.mark.parametrize(
    ("content", "what"),
    [
        (CLEAN.to_html(), "a web page"),
        ("\n<!DOCTYPE html>\n<html>Sign in</html>".encode("utf-16"), "a web page"),
        (CLEAN.to_json(orient="records", date_format="iso", indent=2), "JSON"),
        (CLEAN.to_json(orient="records", date_format="iso", lines=True), "JSON"),
        (CLEAN.to_json(orient="values", date_format="iso"), "JSON"),
        (CLEAN.to_xml(parser="etree"), "XML"),
        (b"%PDF-1.7\n%\xe2\xe3\n1 0 obj", "a PDF"),
        (b"\x89PNG\r\n\x1a\n", "a picture"),
        (pickle.dumps(CLEAN), "a Python pickle"),
        (zipped(**{"[Content_Types].xml": "", "word/document.xml": ""}), "a document"),
        (zipped(**{"train.csv": CSV, "test.csv": CSV}), "holds train.csv and test.csv"),
        # A type that does not exist, on which SciPy's reader crashes.
        (written(lambda f: savemat(f, {"X": X})).replace(b"X\0\0\0\t", b"X\0\0\0\0"), "damaged"),
        (b"MATLAB 7.3 MAT-file, Platform", "-v7"),
        (b"\0" * 12 + b"\xc2\xea\x81\x60" + b"\0" * 300, "SAS file is damaged"),
        (ARFF.replace(",yes\n", ",maybe\n", 1), r"Line \d+ of the ARFF"),
    ],
    ids=lambda value: value if type(value) is str and len(value) < 35 else "",
)
def test_what_cannot_be_read_is_named(content, what):
    with pytest.raises(InputError, match=what):
        read(content)


@pytest.mark.parametrize("header", ["<5,>5", "[mg],[ml]", "{a},{b}", "network,{b}", "BZh,PAR1"])
def test_odd_names_are_no_signature(header):
    assert read(text(header, "1,2", "2,1", "1,1")).names == tuple(header.split(","))


@pytest.mark.parametrize(
    ("encoding", "said"), [("utf-8-sig", ""), ("cp1252", "Windows-1252"), ("utf-16", "UTF-16")]
)
def test_the_encoding_is_said_unless_it_is_utf8(encoding, said):
    plain = text(HEADER, *[LINES[0].replace(CLEAN.town[0], "Bern")] * 3000)
    data = read((plain + "\n".join(LINES * 100)).encode(encoding))
    assert "Zürich" in data.levels[data.slot[0]]
    assert [note.split()[5].rstrip(".") for note in data.notes if "read as" in note] == [
        said
    ] * bool(said)


@pytest.mark.parametrize("row", [0, 40, 400])
@pytest.mark.parametrize(
    "cell", ["x" * 9_000_000, '"' + "many words, and lines\n" * 9000 + '"'], ids=["plain", "quoted"]
)
def test_a_very_long_cell(cell, row):
    lines = [f"{i % 3},{cell if i == row else 'short'},{i % 2}" for i in range(401)]
    data = read(text("a,remark,y", *lines))
    assert (data.names, data.n_rows) == (("a", "remark", "y"), 401)
    assert data.to_frame().remark[row] == " ".join(cell.strip('"').split())


@quick
@given(damaged([SAVED[way](None) for way in ("Stata 114", "Stata 118", "ARFF", "zip", "xz")]))
def test_a_damaged_file_is_read_or_refused(file):
    with suppress(InputError):
        data = mbcore.read_table(file)
        assert data.to_frame().shape == (data.n_rows, len(data.names))


def test_too_many_cells_or_rows_are_refused_before_parsing(monkeypatch):
    monkeypatch.setattr(delimited, "MAX_CELLS", 300)
    with pytest.raises(InputError, match=r"60 rows and 6 columns.*300 cells"):
        read(CSV)
    monkeypatch.setattr(limits, "MAX_ROWS", 59)
    with pytest.raises(InputError, match="59 rows"):
        read(CSV)


@pytest.mark.skipif(sys.platform != "linux", reason="It reads the peak from /proc.")
def test_one_digit_columns_take_a_few_times_their_size(tmp_path):
    digits = np.random.default_rng(0).integers(10, size=(1000, 50))
    rows = pd.DataFrame(digits).to_csv(index=False, header=False).encode()
    (tmp_path / "small").write_bytes(rows)
    (tmp_path / "large").write_bytes(rows * 600)
    code = (
        "import mbcore, sys\nfor path in sys.argv[1:]:\n mbcore.read_table(path)\n"
        " print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    command = [sys.executable, "-c", code, tmp_path / "small", tmp_path / "large"]
    before, after = map(int, subprocess.check_output(command).split())
    assert (after - before) * 1024 < 6 * 600 * len(rows)
