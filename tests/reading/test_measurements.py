"""No measurement is lost as an identifier, no identifier is used, and no label becomes a gap."""

import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from mbcore import InputError, read_table
from mbcore.reading import cells, delimited, grid, texts
from mbcore.reading.columns import from_frame, from_matrix

N = 80
RNG = np.random.default_rng(0)
DAYS = pd.Timestamp("2015-01-01") + pd.to_timedelta(RNG.choice(3000, N, replace=False), "D")
MOMENTS = DAYS + pd.to_timedelta(RNG.integers(1440, size=N), "min")
SECONDS = RNG.choice(np.arange(1500, 9000), N, replace=False)
AMOUNTS = RNG.uniform(1, 90, N).round(2)


def saved(values, name="x"):
    frame = pd.DataFrame({"other": np.resize(["a", "b"], len(values)), name: list(values)})
    return io.BytesIO(frame.to_csv(index=False).encode())


def both(values, name="x"):
    """The column as a file gives it, and as a frame of text does."""
    return read_table(saved(values, name)), from_frame(pd.DataFrame({name: list(values)}))


def days(dates):
    return ((dates - pd.Timestamp("1970-01-01")) / pd.Timedelta(days=1)).to_numpy()


@pytest.mark.parametrize(
    "form",
    [
        *("%d.%m.%y", "%d. %m. %Y", "%Y/%m/%d", "%y-%m-%d %H:%M", "%Y%m%d", "%d%b%Y", "%d-%b-%y"),
        *("%B %d, %Y", "%A, %d %B %Y", "%Y-%b-%d", "%Y年%m月%d日", "%m/%d/%Y %I:%M %p"),
        *("%a %b %d %H:%M:%S %Y", "%a, %d %b %Y %H:%M:%S GMT", "%d%b%Y:%H:%M:%S", "%dth of %B %Y"),
    ],
)
def test_dates(form):
    file = saved(MOMENTS.strftime(form))
    if form.startswith("%y"):
        with pytest.raises(InputError, match="'ymd'"):
            read_table(file)
    data = read_table(file, dates="ymd" if form.startswith("%y") else None)
    expected = MOMENTS if "%M" in form else DAYS
    assert np.allclose(data.column("x"), days(expected), rtol=0, atol=1e-9)
    assert (data.dates, data.left_out) == ({"x"}, {})
    if "GMT" not in form:
        assert data.to_frame(as_written=True).x.tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("form", "period"),
    [
        *((form, "M") for form in ("%m.%Y", "%Y-%m", "%m/%Y", "%b-%y", "%B %Y", "%Y %b", "%YM%m")),
        *((form, "Q") for form in ("%YQ%q", "Q%q %Y", "%Y-Q%q")),
    ],
)
def test_months_and_quarters_are_dates_and_leave_as_written(form, period):
    written = DAYS.to_period(period).strftime(form)
    for data in both(written):
        assert data.days("x").tolist() == days(DAYS.to_period(period).start_time).tolist()
        assert data.to_frame(as_written=True).x.tolist() == written.tolist()


def test_other_languages_zones_and_weeks():
    written = [
        "3. März 2021",
        "4 de marzo de 2021",
        "5 févr. 2021",
        "6/25/21 23:30 -02:00",
        "2021-W01",
    ]
    expected = ["2021-03-03", "2021-03-04", "2021-02-05", "2021-06-26 01:30", "2021-01-04"]
    data = read_table(saved(written))
    assert data.days("x").tolist() == days(pd.to_datetime(expected, format="ISO8601")).tolist()
    assert data.levels[data.slot[1]] == tuple(written[i] for i in (4, 2, 0, 1, 3))


def test_every_day_in_turn_is_a_date_and_no_row_number():
    data = from_frame(
        pd.DataFrame({"day": pd.date_range("2020-01-01", periods=N, tz="Asia/Tokyo")})
    )
    assert not data.left_out
    assert str(data.take([3]).to_frame(as_written=True).day[0]) == "2020-01-04 00:00:00+09:00"


@pytest.mark.parametrize(
    "spell",
    [
        lambda s: f"{s // 3600}:{s // 60 % 60:02}:{s % 60:02}",
        lambda s: f"{s // 60}:{s % 60:02}",
        lambda s: f"{s // 60}:{s % 60:02}.0",
        lambda s: f"{s // 3600}:{s // 60 % 60:02}:{s % 60:02}".removeprefix("0:"),
        lambda s: f"{s // 3600}h {s // 60 % 60}m {s % 60}s",
        lambda s: f"{s // 60} mins {s % 60} seconds",
        lambda s: f"0.{s // 3600:02}:{s // 60 % 60:02}:{s % 60:02}",
        lambda s: str(pd.Timedelta(seconds=s)),
        lambda s: pd.Timedelta(seconds=s).isoformat(),
        lambda s: pd.Timestamp(s, unit="s").strftime("%I:%M:%S %p"),
    ],
)
def test_durations(spell):
    written = list(map(spell, SECONDS))
    for data in both(written):
        assert (data.column("x").tolist(), data.left_out) == (SECONDS.tolist(), {})
        assert data.to_frame(as_written=True).x.tolist() == written


def test_padded_hours_and_minutes_are_a_time_of_day():
    found = read_table(saved(MOMENTS.strftime("%H:%M"))).column("x")
    assert found.tolist() == (MOMENTS - DAYS).total_seconds().tolist()


@pytest.mark.parametrize(("low", "high"), [("<30", ">80"), ("≤ 30", ">=80"), ("<LOD", "80+")])
def test_bounds_lie_beyond_the_measurements(low, high):
    written = [low if x < 30 else high if x > 80 else str(x) for x in AMOUNTS]
    exact = (AMOUNTS >= 30) & (AMOUNTS <= 80)
    for data in both(written):
        found = data.column("x")
        assert found[exact].tolist() == AMOUNTS[exact].tolist() and not data.left_out
        assert (found[AMOUNTS < 30] < 30).all() and (found[AMOUNTS > 80] > 80).all()
        assert [str(x) for x in data.to_frame(as_written=True).x] == written


@pytest.mark.parametrize("numbers", [AMOUNTS, SECONDS])
def test_any_number_of_gap_words(numbers):
    words = ["unknown", "refused", "-", "not done", "n.d."]
    written = [words[i % 5] if i % 2 else str(x) for i, x in enumerate(numbers)]
    for data in both(written):
        assert data.column("x")[::2].tolist() == numbers[::2].tolist()
        assert data.missing("x")[1::2].all() and not data.left_out


@pytest.mark.parametrize("form", ["{:.2f} kg/m²", "USD {:.2f}", "R$ {:.2f}", "{:.2f}°", "{:.2f} ‰"])
def test_units(form):
    data = read_table(saved([form.format(x) for x in AMOUNTS]))
    assert data.column("x").tolist() == AMOUNTS.tolist()


@pytest.mark.parametrize(
    "levels",
    [
        ["1.2.3", "1.2.4", "1.3.0"],
        ["1,2,3", "1,3,4", "2,3,4"],
        ["2018-19", "2019-20", "2020-21"],
        ["1:10", "1:20", "1:40"],
        ["<0.5", "≥0.5"],
        ["Apr", "Jun", "May"],
        [*map(str, range(36, 47)), "L", "M", "S", "XL"],
    ],
    ids=str,
)
def test_labels_that_resemble_measurements_stay_labels(levels):
    for data in both(levels * 6):
        assert data.to_frame().x.tolist() == levels * 6 and not data.dates


def test_rates_that_resemble_months_stay_numbers():
    rates = RNG.uniform(1.19, 1.21, N).round(4)
    assert read_table(saved([f"{x:.4f}" for x in rates])).column("x").tolist() == rates.tolist()


@pytest.mark.parametrize(
    ("name", "values", "left_out"),
    [
        ("NO", SECONDS, False),
        ("exhaled NO", SECONDS, False),
        ("votes_no", SECONDS * 70, False),
        ("index", SECONDS // 100, False),
        ("No.", np.sort(SECONDS), True),
        ("order_no", SECONDS + 4_000_000, True),
        ("patient_id", SECONDS, True),
        ("index", SECONDS, True),
        ("case", SECONDS.argsort() + 1, True),
        ("World rank", SECONDS.argsort() + 1, False),
        ("finish_position", np.arange(N) + 1, False),
    ],
)
def test_a_name_makes_an_identifier_only_if_the_values_agree(name, values, left_out):
    for data in both(values, name):
        assert (name in data.left_out) == left_out


@pytest.mark.parametrize("index", [SECONDS, np.arange(N) % 30, np.arange(5)], ids=len)
def test_a_saved_index_is_left_out_but_stays_in_the_table(index):
    text = pd.DataFrame({"x": AMOUNTS[: len(index)]}, index=index).to_csv()
    for data in (read_table(io.BytesIO(text.encode())), from_frame(pd.read_csv(io.StringIO(text)))):
        assert list(data.left_out.values()) == ["an identifier: it is a saved row index"]
        assert data.to_frame().iloc[:, 0].tolist() == index.tolist()


@pytest.mark.parametrize(
    ("forms", "scales"),
    [
        (["{}K", "{}M", "{}"], [1e3, 1e6, 1]),
        (["€{}k"] * 19 + ["€{}m"], [1e3] * 19 + [1e6]),
        (["${} bn", "${} mn"], [1e9, 1e6]),
        (["{}k", "{}"], [1e3, 1]),
        (["{} m", "{}"], [1, 1]),
        (["{} K"], [1]),
    ],
)
def test_thousands_and_millions_are_multiplied_out_but_units_are_not(forms, scales):
    amounts = np.arange(N) / 4 + 1
    cells = [forms[i % len(forms)].format(x) for i, x in enumerate(amounts)]
    for data in both(cells):
        assert data.column("x").tolist() == (amounts * np.resize(scales, N)).tolist()


def test_numbers_that_cannot_be_read_are_not_called_an_identifier():
    written = [f"{x} kg" if i % 3 else f"{x} lb" for i, x in enumerate(AMOUNTS)]
    assert read_table(saved(written)).left_out["x"].startswith("numbers that could not be read")


def test_codes_too_long_for_floats_stay_apart():
    codes = [str(10**18 + i % 15) for i in range(N)]
    assert read_table(saved(codes)).to_frame().x.tolist() == codes


@pytest.mark.parametrize(
    ("labels", "mark", "is_gap"),
    [
        (["1", "2"], ".", True),
        (["0.5", "1.5", "2.5"], ".", True),
        (["1", "2", "3"], "-", True),
        (["+", "++"], "-", False),
        (["1+", "2+"], "-", False),
        (["yes", "no"], "NA", True),
        (["YES", "NO"], "NA", True),
        (["M", "F"], "NA", True),
        (["AA", "AG", "GG"], "NA", True),
        (["IL", "MN", "WI", "CA", "DE"], "NA", True),
        (["EU", "AS"], "NA", False),
        (["EMEA", "APAC", "LATAM"], "NA", False),
        (["DE", "FR", "US"], "NA", False),
        (["EU", "AS"], "N/A", True),
        (["**", "***"], "*", False),
    ],
    ids=str,
)
def test_gaps_are_the_same_in_every_container_and_are_named(labels, mark, is_gap):
    values = [*labels, mark] * 5
    containers = (
        values,
        pd.Categorical(values),
        pd.Categorical(values, [*labels, mark], ordered=True),
        pd.arrays.ArrowExtensionArray(pa.array(values).dictionary_encode()),
        [value.encode() for value in values],
    )
    for data in (
        read_table(saved(values)),
        *(from_frame(pd.DataFrame({"x": x})) for x in containers),
    ):
        assert data.missing("x").sum() == 5 * is_gap
        assert (f"{mark!r} counts as missing in x." in data.notes) == is_gap


def test_marks_that_the_user_chose_hold_everywhere():
    assert read_table(saved(["EU", "AS", "NA"] * 5), missing=["NA"]).missing("x").sum() == 5
    coded = read_table(saved([1.5, -999, 2.5, 3.5]), missing=[-999])
    assert coded.notes == ("'-999' counts as missing in x.",)


def test_a_categorical_stays_one_unless_it_would_be_lost():
    doses, weights = np.resize(["0.1", "0.5", "2.5"], N), [*map(str, AMOUNTS[1:]), "?"]
    data = from_frame(pd.DataFrame({"dose": doses, "weight": weights}, dtype="category"))
    assert data.numeric.tolist() == [False, True] and not data.left_out


def test_flagged_numbers_are_numbers():
    written = [[f"{x}", f"{x}*", f"~{x}"][i % 3] for i, x in enumerate(AMOUNTS)]
    assert np.allclose(read_table(saved(written)).column("x"), AMOUNTS, rtol=1e-12)


def test_masked_values_are_gaps():
    data = from_matrix(np.ma.masked_equal([[1, 5], [99, 6], [2, 99]], 99))
    assert [data.missing(name).tolist() for name in data.names] == [[0, 1, 0], [0, 0, 1]]


def test_columns_with_vastly_many_values_read_alike(monkeypatch):
    columns = {
        "who": [f"P{i}" if i % 9 else "?" for i in range(N)],
        "grade": np.arange(N) % 3,
        "when": MOMENTS.strftime("%d/%m/%Y %H:%M"),
        "price": [f"${x}" if i % 9 else "NA" for i, x in enumerate(AMOUNTS)],
    }
    file = io.BytesIO(pd.DataFrame(columns).to_csv(index=False).encode())
    whole = read_table(file)
    monkeypatch.setattr(cells, "PIECE", 16)
    monkeypatch.setattr(texts, "PIECE", 16)
    monkeypatch.setattr(delimited, "_MANY_CELLS", 0)
    monkeypatch.setattr(texts, "_SAMPLE", 30)
    monkeypatch.setattr(grid, "_BATCH", 8)
    pieces = read_table(file)
    assert pieces.to_frame().astype(object).equals(whole.to_frame().astype(object))
    assert (pieces.left_out, pieces.notes) == (whole.left_out, whole.notes)
