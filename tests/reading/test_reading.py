"""A table saved as people save it reads as the clean one, or is refused with its cause."""

import csv
import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from mbcore import InputError, read_table
from mbcore.reading import files
from mbcore.reading.columns import from_frame

RNG = np.random.default_rng(0)
N = 60
CLEAN = pd.DataFrame(
    {
        "town": RNG.choice(["Zürich", "São Paulo", "None"], N),
        "profit": RNG.normal(0, 3000, N).round(2),
        "weight": RNG.integers(500, 5000, N),
        "grade": RNG.choice([2, 5, 40], N),
        "day": pd.Timestamp("2021-01-01") + pd.to_timedelta(RNG.integers(900, size=N), "D"),
        "paid": RNG.choice(["no", "yes"], N),
    }
)
CSV = CLEAN.to_csv(index=False, lineterminator="\n")
HEADER, *LINES = CSV.splitlines()


def read(content, **options):
    return read_table(io.BytesIO(content.encode() if type(content) is str else content), **options)


def text(*lines):
    return "\n".join(lines) + "\n"


def respelt(column, spell, sep=","):
    return CLEAN.assign(**{column: CLEAN[column].map(spell)}).to_csv(index=False, sep=sep)


def continental(x):
    return f"{x:,}".translate(str.maketrans(",.", ".,"))


def workbook(**sheets):
    file = io.BytesIO()
    with pd.ExcelWriter(file) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False, startrow=2, startcol=1)
    return file.getvalue()


SAVED = {
    "plain": lambda: CSV,
    "tabs": lambda: CLEAN.to_csv(index=False, sep="\t"),
    "bars": lambda: CLEAN.to_csv(index=False, sep="|"),
    "spaces": lambda: CLEAN.to_csv(index=False, sep=" ").replace(" 2", " \t 2"),
    "spaces and decimal commas": lambda: CLEAN.to_csv(index=False, sep=" ", decimal=","),
    "semicolons": lambda: CLEAN.to_csv(index=False, sep=";", decimal=","),
    "declared separator": lambda: "sep=;\n" + CLEAN.to_csv(index=False, sep=";"),
    "all quoted": lambda: CLEAN.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "space then quote": lambda: CLEAN.to_csv(index=False, quoting=1).replace('","', '", "'),
    "gzip": lambda: gzip.compress(CSV.encode()),
    "Windows": lambda: CSV.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": lambda: CSV.replace("\n", "\r"),
    "byte-order mark": lambda: CSV.encode("utf-8-sig"),
    "UTF-16": lambda: CSV.encode("utf-16"),
    "decomposed accents": lambda: CSV.replace("ü", "u\u0308", 3),
    "title": lambda: text("Sales, by town", "", HEADER, *LINES),
    "padded title": lambda: text("Sales,,,,,", "Exported:,2024,,,,", ",,,,,", HEADER, *LINES),
    "comments": lambda: text("# made by hand", HEADER, *LINES),
    "units": lambda: text(HEADER, ",EUR,kg,,,", *LINES),
    "no units": lambda: text(HEADER, ",-,-,,,", *LINES),
    "two headings": lambda: text("Place,Money,,Other,,", HEADER, *LINES),
    "empty rows": lambda: text(HEADER, "", *LINES[:9], ",,,,,", "  ", *LINES[9:], ",,,,,", ""),
    "ruled": lambda: text(HEADER, "---,---,---,---,---,---", *LINES),
    "header again": lambda: text(HEADER, *LINES[:30], HEADER, *LINES[30:]),
    "total": lambda: text(HEADER, *LINES, "Total,12.5,99999,,,", "", "Source: our own books"),
    "trailing delimiters": lambda: CSV.replace("\n", ",\n"),
    "trailing on cases": lambda: text(HEADER, *(line + "," for line in LINES)),
    "trailing on some": lambda: text(HEADER, *LINES[:5], LINES[5] + ",,", *LINES[6:]),
    "stray spaces": lambda: CSV.replace(",", " , "),
    "letter case": lambda: CSV.replace("yes", "YES", 3).replace("Zürich", "zürich", 2),
    "thousands commas": lambda: respelt("weight", "{:,}".format),
    "thousands spaces": lambda: respelt("weight", lambda x: f"{x:,}".replace(",", "\u202f")),
    "thousands points": lambda: CLEAN.assign(
        profit=CLEAN.profit.map(continental), weight=CLEAN.weight.map(continental)
    ).to_csv(index=False, sep=";"),
    "minus sign": lambda: respelt("profit", lambda x: str(x).replace("-", "−")),
    "accounting": lambda: respelt("profit", lambda x: f"${x:,}" if x > 0 else f"(${-x:,})"),
    "units in cells": lambda: respelt("weight", "{} kg".format),
    "whole with a point": lambda: respelt("grade", "{:.4f}".format),
    "day first": lambda: respelt("day", "{:%d/%m/%Y}".format),
    "month first": lambda: respelt("day", "{:%m/%d/%y}".format),
    "month named": lambda: respelt("day", "{:%d %b %Y}".format),
    "Excel": lambda: workbook(About=pd.DataFrame({"note": ["hello"]}), Sales=CLEAN),
    "Parquet": lambda: CLEAN.to_parquet(),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_clean_table(way):
    days = (CLEAN.day - pd.Timestamp("1970-01-01")).dt.days
    data = read(SAVED[way]())

    assert data.to_frame().to_dict("list") == CLEAN.assign(day=days).to_dict("list")
    assert data.numeric.tolist() == [False, True, True, False, True, False]
    assert data.hash == from_frame(CLEAN).hash


@pytest.mark.parametrize(
    ("content", "names", "n_rows"),
    [
        ("1 2\n3 4\n1 2\n", ("X1", "X2"), 3),
        ("1,2,3\n4,5,6\n7,8,9\n", ("X1", "X2", "X3"), 3),
        ("yes,red\nno,blue\nyes,blue\nno,red\n", ("X1", "X2"), 4),
        ("?,red\n1,blue\n2,blue\n1,red\n", ("X1", "X2"), 4),
        ("1,,,\n1,2,3,4\n2,2,3,1\n1,1,3,1\n", ("X1", "X2", "X3", "X4"), 4),
        ("Ann,34,1.5\nBob,51,2.5\nCy,20,0.5\n", ("X1", "X2", "X3"), 3),
        ("a,b\nyes,red\nno,blue\nyes,blue\n", ("a", "b"), 3),
        ("a,b\na,b\nc,d\na,d\nc,b\n", ("X1", "X2"), 5),
        ("x,y\nx,1\nz,2\nx,1\nz,1\n", ("x", "y"), 4),
        ("dose,10,20,50\n1,2,3,4\n2,2,1,1\n", ("dose", "10", "20", "50"), 2),
        ("0,1,2\n" + "0.5,0.25,0.75\n0.1,0.2,0.3\n" * 12, ("0", "1", "2"), 24),
        (",a,b\n0,x,1\n1,y,2\n2,x,1\n", ("X1", "a", "b"), 3),
        ('"a" "b"\n"1" 0 1\n"2" 1 1\n"3" 0 0\n', ("X1", "a", "b"), 3),
        ("a,a,b\n1,2,3\n2,1,3\n", ("a", "a (2)", "b"), 2),
        ("# of rooms,price:\n1,2\n2,3\n", ("# of rooms", "price:"), 2),
        ("a,,,,e\n1,2,3,4,5\n2,3,4,5,6\n", ("a", "X2", "X3", "X4", "e"), 2),
        ("Report\nName,Study\n\na,b\n1,2\n2,3\n1,1\n2,2\n", ("a", "b"), 4),
        ("Sales, 2020\na,b,c\nx,y,u\nz,y,v\nx,w,u\nz,w,v\n", ("a", "b", "c"), 4),
        ("a,b\n\nx,y\nz,y\nx,w\nz,w\nx,y\n", ("a", "b"), 5),
        ("A,B\na,b\nb,a\na,a\nb,b\n", ("A", "B"), 4),
        ("one\nx\ny\nx\n", ("one",), 3),
        ("rating,n\nGood,1\nBad,2\nAverage,4\n", ("rating", "n"), 3),
        ("a,b\nx;y,1\nx;z,2\ny;z,1\n", ("a", "b"), 3),
        ('a,b\n"two\nlines",1\nx,2\nx,1\n', ("a", "b"), 3),
        ("a,b,c\n1,x,2\n2,y,3\n?,?,?\n", ("a", "b", "c"), 3),
        ("kind,n\nsum,1\nmean,2\nmax,3\nmean,4\n", ("kind", "n"), 4),
        ("food,n\nrice,1\nbeans,2\nTotal cereal,4\n", ("food", "n"), 3),
        ("a,b,c,d\n1,,,\n2,,,\n1,x,,\n2,,,\n1,,y,z\n", ("a", "b", "c", "d"), 5),
        ("size,b\n?,x\nbig,y\n1,x\n2,x\n1,y\n3,x\n2,x\n", ("size", "b"), 7),
        ("size,b\n5+,7\n1,8\n2,7\n1,8\n3,7\n", ("size", "b"), 5),
        ("kids\n3+\n1\n2\n1\n3+\n0\n", ("kids",), 6),
    ],
)
def test_headers_and_cases_are_told_apart(content, names, n_rows):
    data = read(content)
    assert (data.names, data.n_rows) == (names, n_rows)


def test_missing_marks_and_their_override():
    content = "a,b\n" + "".join(
        f"{x},1\n" for x in ["None", "x", "", "?", "*", "NA", "n/a", "null"]
    )
    assert read(content, header=True).missing("a").tolist() == [False] * 2 + [True] * 6
    assert read(content, missing=["x"], header=True).missing("a").sum() == 2
    coded = read("a,b\n-999.0,1\n1.5,2\n-999,1\n2.5,2\n", missing=[-999])
    assert coded.missing("a").tolist() == [True, False, True, False]


def test_stray_text_among_measurements_is_missing_and_reported():
    data = read(CSV.replace(str(CLEAN.profit[3]), "about 5"))
    assert np.flatnonzero(data.missing("profit")).tolist() == [3]
    assert any("'about 5'" in note and "profit" in note for note in data.notes)


@pytest.mark.parametrize(("mark", "numeric"), [("-", True), ("unknown", True), ("5 to 9", False)])
def test_frequent_text_among_measurements(mark, numeric):
    data = read(respelt("profit", lambda x: x if x > -1000 else mark))
    assert data.numeric[1] == numeric
    assert data.missing("profit").sum() == numeric * (CLEAN.profit <= -1000).sum()
    assert any(repr(mark) in note for note in data.notes)


@pytest.mark.parametrize(
    "levels",
    [
        ("AA", "Aa", "aa"),
        ("1", "2", "3+"),
        ("1st", "2nd", "3rd"),
        ("<5", "±", "≥5"),
        ("1-2", "3-4"),
    ],
)
def test_labels_stay_as_written(levels):
    data = read("a,b\n" + "".join(f"{level},1\n" for level in levels * 5))
    assert data.levels[data.slot[0]] == levels


def test_overrides():
    assert read("1,2\n3,4\n5,6\n", header=True).names == ("1", "2")
    assert read("a,b\n1,2\n3,4\n", header=False).n_rows == 3
    assert read("p,q\na,b\nx,y\nx,z\n", skip=1).names == ("a", "b")
    assert read("a:b\n1:2\n3:4\n", sep=":").names == ("a", "b")
    assert read("č,b\n1,2\n3,4\n".encode("cp1250"), encoding="cp1250").names == ("č", "b")
    assert read("a,b\nx,1\nX,2\ny,1\ny,1\n", merge_case=False).levels[0] == ("X", "x", "y")
    assert read("a,b\n01,1\n1,2\n", types={"a": "category"}).levels[0] == ("01", "1")
    assert read(CSV, types={"grade": "numeric"}).to_frame().grade.sum() == CLEAN.grade.sum()
    assert read(workbook(Big=CLEAN, Small=CLEAN[:30]), sheet="Small").n_rows == 30


@pytest.mark.parametrize("content", ['a,b\n"1,234",x\n950,y\n7,x\n', "a;b\n1,234;x\n950;y\n7;x\n"])
def test_a_number_with_two_readings_is_refused_until_settled(content):
    with pytest.raises(InputError, match=r"1234 or 1\.234.*`decimal`"):
        read(content)
    assert read(content, decimal=",").to_frame().a[0] == 1.234
    assert read(content, thousands=",").to_frame().a[0] == 1234


def test_dates_with_two_readings_are_refused_until_settled():
    content = "a,b\n01/02/2024,x\n03/04/2024,y\n"
    with pytest.raises(InputError, match="`dates`"):
        read(content)
    assert read(content, dates="dmy").to_frame().a[0] == "2024-02-01"
    assert read(content, dates="mdy").to_frame().a[0] == "2024-01-02"


def test_a_workbook_number_has_one_reading():
    frame = pd.DataFrame({"a": [1.234, 2.345, 950], "b": ["1,5", "2,25", "3"]})
    assert read(workbook(S=frame)).to_frame().T.to_numpy().tolist() == [
        [1.234, 2.345, 950],
        [1.5, 2.25, 3],
    ]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", {}, "empty"),
        ("a,b,c\n", {}, "no rows"),
        (text(HEADER, *LINES[:9], LINES[9] + ",7", *LINES[10:]), {}, "Line 11 has 7 values"),
        ("a b c\n1 2 3\n1 2 3\n1 2\n1 2 3\n", {}, "Line 4 has 2 values"),
        ("a,b\n" + "1,x\n" * 5 + '2,"y\n' + "1,x\n" * 3, {}, "quotation mark on line 7"),
        (bytes(range(256)), {}, "not text"),
        (gzip.compress(CSV.encode())[:-20], {}, "cut short"),
        (b"PK\x03\x04 nonsense", {}, "damaged"),
        (b"\xd0\xcf\x11\xe0 nonsense", {}, "not a workbook"),
        (CLEAN.to_parquet()[:-20], {}, "Parquet file is damaged"),
        (workbook(Sales=CLEAN), {"sheet": "sale"}, "Did you mean 'Sales'"),
        (CSV, {"types": {"town": "numeric"}}, "'town' cannot be numeric"),
        (CSV, {"types": {"twon": "category"}}, "Did you mean 'town'"),
        (CSV, {"types": ["town"]}, "`types`"),
        (CSV, {"decimal": ";"}, "`decimal`"),
        (CSV, {"sep": 5}, "`sep`"),
        (CSV, {"skip": 500}, "no table"),
        (CSV, {"encoding": "klingon"}, "encoding"),
        (("1," * 50_000 + "1\n") * 3, {}, "50,000 columns"),
        (("1 " * 50_000 + "1\n") * 3, {}, "50,000 columns"),
    ],
    ids=lambda value: value if type(value) is str and len(value) < 30 else "",
)
def test_bad_input_names_its_cause(content, options, cause):
    with pytest.raises(InputError, match=cause):
        read(content, **options)


def test_size_limits(tmp_path, monkeypatch):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(files.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="500 MB"):
        read_table(tmp_path / "big.csv")
    with pytest.raises(InputError, match="Cannot open"):
        read_table(tmp_path / "absent.csv")

    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(file)
    with pytest.raises(InputError, match="1 GB"):
        read_table(file)

    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 1000)
    joined = gzip.compress(CSV.encode()) + gzip.compress(b"\n")
    for packed in (gzip.compress(CSV.encode()), joined, SAVED["Excel"](), SAVED["Parquet"]()):
        with pytest.raises(InputError, match="1 GB"):
            read(packed)


def test_integer_coded_samples_are_categories_with_their_values(reference):
    for path in (*reference.glob("networks/*_500.txt"), reference / "real" / "semeion.csv.gz"):
        layout = {"delimiter": ",", "skiprows": 1} if path.suffix == ".gz" else {}
        data = read_table(path)
        assert not data.numeric.any()
        assert np.array_equal(data.to_frame().to_numpy(int), np.loadtxt(path, **layout))


def test_real_tables_agree_with_pandas(reference):
    paths = [path for path in reference.glob("tables/*.txt") if "graph" not in path.name]
    assert len(paths) == 6
    for path in paths:
        expected = pd.read_csv(path, sep="\t", na_values="*").astype(object)
        found = read_table(path).to_frame().astype(object)
        pd.testing.assert_frame_equal(found, expected)
