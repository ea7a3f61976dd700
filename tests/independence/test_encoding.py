import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mbcore
from benchmarks.random_networks import simulate
from mbcore.independence.encoding import encode
from mbcore.independence.registry import FISHER_Z, G2, LIKELIHOOD_RATIO
from mbcore.independence.treatments import treatments
from mbcore.reading.columns import from_frame


def regions(seed, levels=2, n=400, balanced=False):
    """region → Z → T."""
    rng = np.random.default_rng(seed)
    region = np.arange(n) % 50 if balanced else rng.integers(50, size=n)
    z = np.where(rng.random(n) < 0.8, region % levels, rng.integers(levels, size=n))
    t = np.where(rng.random(n) < 0.7, z % 2, rng.integers(2, size=n))
    return pd.DataFrame({"region": [f"r{r}" for r in region], "Z": z, "T": t})


def sizes(values, **options):
    columns = encode(from_frame(pd.DataFrame({"v": values}), types="numeric"), **options).columns
    return np.bincount(columns.codes[0][columns.codes[0] >= 0]).tolist()


@pytest.mark.parametrize(
    ("test", "levels", "balanced"),
    [("auto", 2, False), ("auto", 4, False), ("auto", 3, True), ("g2", 2, False), ("g2", 4, False)],
)
def test_a_column_of_fifty_levels_is_separated(test, levels, balanced):
    tables = [regions(seed, levels, balanced=balanced) for seed in range(40)]
    found = [mbcore.select(table, "T", test=test).selected for table in tables]

    assert np.mean(["region" in names for names in found]) <= 0.1
    assert np.mean(["Z" in names for names in found]) >= 0.95


def test_a_target_of_many_classes_finds_its_neighbour_only():
    assert [mbcore.select(regions(seed), "region", "dcmb").selected for seed in range(5)] == [
        ["Z"]
    ] * 5


def test_pooling_is_reported_and_labelled():
    result = mbcore.select(regions(0), "T", test="g2")
    encoding = result.problem.ci.encoding
    labels = encoding.labels(encoding.variable("region"))
    pooled = 50 - len(labels) + 1

    assert labels[-1] == f"({pooled} rare levels)"
    assert f"The {pooled} rarest of the 50 levels of region" in result.notes[0]


@pytest.mark.parametrize("test", ["auto", "g2"])
@pytest.mark.parametrize("kind", ["many levels", "mixed"])
def test_row_order_and_level_names_change_nothing(kind, test):
    frame = simulate(kind, 400, 0).to_frame()
    rng = np.random.default_rng(0)
    shuffled = frame.sample(frac=1, random_state=0)
    for name in frame.select_dtypes("category"):
        shuffled[name] = np.char.add("v", rng.permutation(60).astype(str))[
            shuffled[name].astype(int)
        ]

    first, second = (mbcore.select_all(table, test=test) for table in (frame, shuffled))

    assert all(first[name].selected == second[name].selected for name in frame)


def test_a_networks_sample_is_never_pooled():
    data = mbcore.load_network("hailfinder").sample(200, seed=0)
    encoding = mbcore.select(data, data.names[0], "dcmb").problem.ci.encoding
    assert (encoding.test.name, encoding.columns.levels.max(), encoding.notes) == ("g2", 11, ())


@pytest.mark.parametrize(
    "file", ["networks/child3_500.txt", "real/semeion.csv.gz", "real/leuk.csv.gz"]
)
def test_the_published_samples_keep_their_levels_and_g2(reference, file):
    data = mbcore.read_table(reference / file)
    encoding = mbcore.problem.Problem(data).ci.encoding
    assert (encoding.test.name, encoding.notes) == ("g2", ())


@pytest.mark.parametrize("test", ["auto", "g2", "lr"])
def test_more_levels_than_sixteen_bits_hold(test):
    rng = np.random.default_rng(0)
    n = 100_000
    code = np.where(rng.random(n) < 0.5, rng.integers(4, size=n), np.arange(n) + 4)
    frame = pd.DataFrame({"code": code, "other": rng.integers(900, size=n), "T": code < 2})

    assert mbcore.select(from_frame(frame, types="category"), "T", test=test).selected == ["code"]


def test_bins_follow_the_row_count():
    assert [sizes(np.arange(n) / 7) for n in (40, 300, 2000)] == [[20] * 2, [100] * 3, [500] * 4]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (np.r_[np.zeros(800), 1:201], [800, 100, 100]),
        (np.r_[np.zeros(997), 1:4], [997, 3]),
        (np.r_[-100:0, np.zeros(800), 1:101], [100, 800, 100]),
        (np.r_[-100:0, np.zeros(900)], [100, 900]),
    ],
)
def test_zeros_get_a_bin_of_their_own(values, expected):
    assert sizes(values) == expected


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from([0, 0, 0, 1, 2.5, -1e300, 1e300, np.nan]), min_size=2),
    st.integers(2, 9),
)
def test_bins_keep_order_gaps_and_variation(values, bins):
    values = np.array(values, float)
    known = ~np.isnan(values)
    data = from_frame(pd.DataFrame({"v": values}), types="numeric")
    encoding = encode(data, test=LIKELIHOOD_RATIO, bins=bins)

    assert len(encoding.names) == (len(set(values[known])) > 1)
    for codes in encoding.columns.codes:
        assert ((codes >= 0) == known).all()
        assert (np.diff(codes[known][np.argsort(values[known])]) >= 0).all()
        assert 1 <= codes.max() < bins


def test_numbers_are_copies_by_value_and_not_by_bin():
    c = np.arange(300.0) / 7
    near = c.copy()
    near[[3, 4]] = near[[4, 3]]
    frame = pd.DataFrame({"c": c, "f": 32 - 1.8 * c, "log": np.log1p(c), "near": near})
    data = from_frame(frame.assign(third=c // 14.28))

    assert encode(data.without(["third"]), test=FISHER_Z).names == ["c", "log", "near"]
    assert encode(data, test=LIKELIHOOD_RATIO).names == ["c", "near", "third"]
    assert encode(data, test=G2).names == ["c"]


@pytest.mark.parametrize(
    "values", [np.ones(400), np.arange(400) % 2, np.arange(400) * 37 % 101 / 3]
)
def test_being_missing_counts_where_it_tells(values):
    y = np.random.default_rng(0).random(400) < 0.3
    lacking = y ^ (np.arange(400) % 7 == 0)
    frame = pd.DataFrame({"x": np.where(lacking, np.nan, values), "y": y})

    assert mbcore.select(frame, "y", "dcmb").selected == ["x"]
    assert mbcore.select(frame, "y", "dcmb", missing="category").selected == ["x"]


def test_each_column_has_its_account():
    frame = regions(0).assign(same=lambda f: 1 - f.Z, one=1, size=np.r_[np.nan, 1:400] / 3)
    assert treatments(encode(from_frame(frame)))[1:] == [
        "a copy of same, which runs for both",
        "used as 2 levels",
        "used as 2 levels",
        "left out: constant: every row has the same value",
        "cut into 3 bins; gaps left out test by test",
    ]


def test_a_table_of_many_cells_invents_no_spouse():
    """G² alone finds dependence here: its small bias adds up over 9,900 degrees of freedom."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(100, size=(60_000, 2)).astype(str), columns=["z", "noise"])
    frame["y"] = (frame.z.astype(int) % 2 == 0) ^ (rng.random(len(frame)) < 0.1)

    assert mbcore.ci_test(frame, "y", "noise", ["z"], test="g2").p < 1e-6
    assert mbcore.ci_test(frame, "y", "noise", ["z"]).outcome == "independent"
