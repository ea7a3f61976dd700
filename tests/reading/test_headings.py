"""Further header rows never become cases, and an odd first case never becomes a heading."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.reading.test_reading import read, text

N = 50
RNG = np.random.default_rng(0)
VALUES = RNG.normal(size=(N, 4)).round(2)
ANSWERS = [",".join(RNG.choice(["Yes", "No"], 3)) for _ in range(N)]


@pytest.mark.parametrize("excel", [False, True], ids=["csv", "xlsx"])
@pytest.mark.parametrize(
    "index",
    [
        None,
        pd.RangeIndex(N),
        pd.Index(RNG.choice(900, N, replace=False)),
        pd.Index(RNG.choice(900, N, replace=False), name="case id"),
        pd.Index([f"s{i}" for i in range(N)], name="sample"),
        pd.date_range("2020-01-01", periods=N, name="Date"),
    ],
    ids=["none", "range", "subset", "named", "text", "dates"],
)
@pytest.mark.parametrize(
    ("levels", "names", "expected"),
    [
        (["aabb", "xyxy"], None, ["a x", "a y", "b x", "b y"]),
        (["aabb", [1, 2, 1, 2]], None, ["a 1", "a 2", "b 1", "b 2"]),
        (["aabb", [1, 2, 1, 2]], ["v", "t"], ["a 1", "a 2", "b 1", "b 2"]),
        (["abcd", [1, 2, 1, 2], "lrlr"], ["v", "no", "side"], [*"abcd"]),
        (["aaab", ["min", "max", "sd", "sd"]], None, ["a min", "a max", "a sd", "b"]),
    ],
    ids=["words", "numbers", "named numbers", "three", "aggregates"],
)
def test_the_levels_that_pandas_writes(levels, names, expected, index, excel):
    columns = pd.MultiIndex.from_arrays([list(level) for level in levels], names=names)
    frame, file = pd.DataFrame(VALUES, index, columns), io.BytesIO()
    if excel:
        frame.to_excel(file)
    else:
        frame.to_csv(file, index=index is not None)
    data = read(file.getvalue())
    assert data.to_frame(expected).to_numpy().tolist() == VALUES.tolist()
    assert set(data.names[:-4]) == {*data.left_out, *data.dates}


@pytest.mark.parametrize(
    ("headings", "names"),
    [
        (["Cycles?,Walks?,Ill", "Response,Response,Response"], ("Cycles?", "Walks?", "Ill")),
        (["Q1,Q2,Q3", "1. Cycle?,2. Walk?,3. Ill?", '{"I":1},{"I":2},{"I":3}'], ("Q1", "Q2", "Q3")),
        (["Do you,,Ill", "Cycle,Walk,Cycle"], ("Do you Cycle", "Do you Walk", "Ill")),
    ],
    ids=["SurveyMonkey", "Qualtrics", "grid"],
)
def test_survey_headings_above_labels_alone(headings, names):
    data = read(text(*headings, *ANSWERS))
    assert (data.names, data.n_rows) == (names, N)


def test_boxes_to_tick_are_headed_by_their_one_answer():
    cases = [
        f"{900 + 7 * i},{'Red' * (i % 2)},{'Blue' * (i % 3 > 0)},{'AB'[i % 2]}" for i in range(N)
    ]
    data = read(text("Respondent ID,Colours,,Group", ",Red,Blue,Response", *cases))
    assert (data.names[0], data.n_rows, data.missing(data.names[1]).sum()) == (
        "Respondent ID",
        N,
        25,
    )


@pytest.mark.parametrize(
    ("first", "rest"),
    [
        ("Maybe,Yes,No", ANSWERS),
        ("Maybe,,", ANSWERS),
        ("Maybe,Never,No,same", [f"{answers[:-3].rstrip(',')},No,same" for answers in ANSWERS]),
        ("0,0,0,0", [",".join(map(str, row)) for row in VALUES]),
        ("1,2,3,4", [",".join(map(str, row)) for row in VALUES]),
        (",1.5,2.5,1", [f"{i},{a},{b},{i % 2}" for i, (a, b, *_) in enumerate(VALUES)]),
        ("control,5,10", [f"{i},{i % 7},{i % 11}" for i in range(N)]),
        ("Ann,unknown", [f"P{i},{'unknown' if i % 5 == 0 else i}" for i in range(N)]),
        ("Ann,<0.4", [f"P{i},{i / 7}" for i in range(N)]),
    ],
    ids=lambda value: value if type(value) is str else "",
)
def test_an_odd_first_case_stays_a_case(first, rest):
    header = ",".join("abcd"[: first.count(",") + 1])
    assert read(text(header, first, *rest)).n_rows == N + 1


def test_months_may_head_the_columns():
    data = read(text("2020-01,2020-02,2020-03,2020-04", *(",".join(map(str, x)) for x in VALUES)))
    assert (data.names[0], data.n_rows) == ("2020-01", N)


def test_row_names_have_no_heading_even_above_a_gap():
    data = read(text("a\tb", "r1\t1\t2", "r2\t2\t", "r3\t3\t4"))
    assert (data.names, data.missing("b").tolist()) == (("X1", "a", "b"), [False, True, False])


def test_merged_cells_are_filled_but_not_titles():
    book, file = openpyxl.Workbook(), io.BytesIO()
    sheet = book.active
    sheet.append([])
    for row in (["Trial of 2024"], ["site", "Pressure", None], [None, "before", "after"]):
        sheet.append([None, *row])
    for i, (a, b, *_) in enumerate(VALUES[:20]):
        sheet.append([None, {0: "north", 10: "south"}.get(i), a, b])
    for cells in ("B2:D2", "B3:B4", "C3:D3", "B5:B14", "B15:B24"):
        sheet.merge_cells(cells)
    book.save(file)
    data = read(file.getvalue())
    assert data.names == ("site", "before", "after")
    assert data.to_frame().site.tolist() == ["north"] * 10 + ["south"] * 10
