import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mbcore
from mbcore import progress
from mbcore.evaluation import k_surfaces
from mbcore.kmap import growing_map, whole_map
from mbcore.networks.truth import mean_score
from mbcore.problem import Problem
from mbcore.view.charts import k_cuts
from mbcore.view.charts.k_map import Shading, heat_map

ALARM = mbcore.load_network("alarm")


def assert_exact(data, target, **options):
    table = mbcore.k_map(data, target, **options)
    assert list(table) == ["k_or", "k_and", "selected"]
    assert not table.duplicated(["k_or", "k_and"]).any()
    for k_or, k_and, selected in table.itertuples(index=False):
        assert selected == mbcore.select(data, target, k_or=k_or, k_and=k_and, **options).selected
    return table


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.sampled_from(["lucas", "asia", "child", "insurance", "alarm"]),
    st.sampled_from([40, 300, 2000]),
    st.integers(0, 999),
    st.fixed_dictionaries(
        {
            "alpha": st.sampled_from([0.01, 0.2]),
            "max_conditioning": st.integers(0, 3),
            "correct_neighbours": st.sampled_from([False, False, True]),
        }
    ),
    st.booleans(),
)
def test_every_cell_equals_a_direct_run(network, rows, seed, options, with_columns):
    data = mbcore.load_network(network).sample(rows, seed)
    varying = [name for name, column in data.to_frame().items() if column.nunique() > 1]
    target, *others = np.random.default_rng(seed).permutation(varying).tolist()
    if with_columns and rows > 40:
        options |= {"exclude": others[:1], "keep": others[1:2]}
    assert_exact(data, target, **options)


def test_cells_are_exact_with_numbers_gaps_and_copies():
    frame = ALARM.sample(600, seed=2).to_frame()
    rng = np.random.default_rng(0)
    frame["CO"] = frame.CO.cat.codes + rng.normal(size=600) / 3
    frame["twin"], frame["leak"] = frame.HRBP, frame.HR
    frame.loc[::9, ["HR", "leak", "HREKG"]] = None

    assert len(assert_exact(mbcore.api.as_dataset(frame), "HR")) > 4


def test_no_value_of_k_falls_outside_the_map():
    data = ALARM.sample(500, seed=0)
    kmap = whole_map(Problem(data, "INTUBATION"), "INTUBATION")
    assert kmap.regions().max() > 1
    for k_or, k_and in np.random.default_rng(0).random((60, 2)):
        direct = mbcore.select(data, "INTUBATION", k_or=k_or, k_and=k_and)
        assert kmap.at(kmap.nearest(k_or, k_and)).selected == direct.selected
    for cell in np.ndindex(kmap.grid.shape):
        assert kmap.grid.cell(*kmap.grid.round_k(cell)) == cell


def test_there_is_a_row_for_each_pair_of_cuts():
    data = ALARM.sample(1000, seed=0)
    steps = mbcore.select(data, "HR", "dcmb").trace.steps
    n_or, n_and = (len(step.facts["ranked"]) for step in steps if step.kind == "cut")

    assert len(mbcore.k_map(data, "HR")) == (n_or + 1) * (n_and + 1)


def test_a_target_with_empty_lists_has_one_setting():
    frame = pd.DataFrame({"a": list("xyxy" * 20), "b": list("xxyy" * 20)})
    assert mbcore.k_map(frame, "a").to_dict("records") == [{"k_or": 0, "k_and": 0, "selected": []}]


def test_the_map_makes_hardly_more_tests_than_one_run_at_full_correction():
    data = mbcore.load_network("hepar2").sample(3000, seed=0)
    problem = Problem(data, "PBC")
    whole_map(problem, "PBC")

    assert problem.ci.n_tests < 1.2 * mbcore.select(data, "PBC", k_or=1, k_and=1).n_tests


def test_the_map_fills_in_order_of_rank_and_keeps_what_is_done(monkeypatch):
    monkeypatch.setattr("mbcore.kmap._PAUSE", 0)

    class Stop(Exception):
        pass

    def watcher(*_):
        if len(seen) == 3:
            raise Stop

    data, seen = ALARM.sample(2000, seed=0), []
    with pytest.raises(Stop), progress.watching(watcher):
        seen.extend(growing_map(Problem(data, "HR"), "HR"))

    whole = mbcore.k_map(data, "HR")
    assert [len(kmap.cells) for kmap in seen] == [1, 2, 3] and not seen[-1].complete
    assert seen[-1].to_frame().equals(whole[: seen[-1].cells.size])


@pytest.mark.parametrize("options", [{"k_or": 1}, {"alpah": 0.1}, {"exclude": ["HR"]}])
def test_bad_options_are_refused(options):
    with pytest.raises(mbcore.InputError):
        mbcore.k_map(ALARM.sample(100, seed=0), "HR", **options)


def test_outlines_lie_exactly_between_different_blankets():
    kmap = whole_map(Problem(ALARM.sample(500, seed=0), "INTUBATION"), "INTUBATION")
    outline = heat_map(kmap, Shading("Region", kmap.regions(), "{}")).data[2]
    drawn = set()
    for n in range(0, len(outline.x), 3):
        (x0, x1), (y0, y1) = outline.x[n : n + 2], outline.y[n : n + 2]
        drawn |= {(x0, y + 0.5) for y in np.arange(y0, y1)} | {
            (x + 0.5, y0) for x in np.arange(x0, x1)
        }

    cells = set(np.ndindex(kmap.grid.shape))
    pairs = [((i, j), b) for i, j in cells for b in ((i + 1, j), (i, j + 1)) if b in cells]
    differing = [(a, b) for a, b in pairs if set(kmap.at(a).selected) != set(kmap.at(b).selected)]
    assert drawn == {((a[0] + b[0]) / 2, (a[1] + b[1]) / 2) for a, b in differing} != set()


def test_a_slider_foretells_what_each_recheck_does():
    data = ALARM.sample(500, seed=0)
    grid = whole_map(Problem(data, "INTUBATION"), "INTUBATION").grid
    for axis, (name, fact) in enumerate((("k_or", "recovered"), ("k_and", "removed"))):
        runs = [mbcore.select(data, "INTUBATION", **{"k_or": 0, name: k}) for k in grid.ks(axis)]
        entries = k_cuts.rechecks(grid, (0, 0), axis, grid.shape[axis])
        assert [e.name for e in entries if e.succeeds] and len(entries) == len(runs) - 1
        for entry, before, after in zip(entries, runs, runs[1:], strict=False):
            assert entry.succeeds == (entry.name in getattr(after, fact))
            assert all(name in entry.effect for name in {*before.selected} ^ {*after.selected})


def test_a_long_list_keeps_its_cut_its_count_and_its_names_as_text():
    known = [k_cuts.Recheck(n, f"<b>{n}", n == 80, "adds it") for n in range(1, 101)]
    before, after = k_cuts.strip(known, 0, 40, 500).split('class="mb-cut"')

    assert "<b>" not in before + after
    assert "&lt;b&gt;40<" in before and "&lt;b&gt;41<" in after and "&lt;b&gt;80<" in after
    assert "420 more" in after and "number 80" in after


@pytest.mark.parametrize("options", [{}, {"alpha": 0.05, "correct_neighbours": True}])
def test_a_surface_is_the_mean_score_of_select_all(options):
    network = mbcore.load_network("asia" if options else "alarm")
    data = network.sample(150, seed=0)
    scores = k_surfaces.surface(data, **options).scores
    for i, j in ((0, 0), (3, 7), (10, 2), (5, 10)):
        results = mbcore.select_all(data, k_or=i / 10, k_and=j / 10, **options)
        assert scores[i, j] == pytest.approx(mean_score(results, network.graph))


@pytest.mark.parametrize(
    ("rows", "slopes", "verdict"),
    [
        (50, [0.1, 0.11, 0.12], "holds"),
        (50, [-0.1, -0.11, -0.12], "fails"),
        (5000, [0.1, 0.11, 0.12], "fails"),
        (5000, [-0.1, -0.11, -0.12], "holds"),
        (5000, [-0.1, 0.2, 0.1], "too close to call"),
        (5000, [0.1], "too close to call"),
        (300, [0.1, 0.11, 0.12], "neither applies"),
    ],
)
def test_conjectures_are_judged_by_what_is_measured(rows, slopes, verdict):
    k = np.array(k_surfaces.KS)
    tilt = np.repeat((k[:, None] - k)[..., None], 3, axis=2)
    (contest,) = k_surfaces.contests([k_surfaces.Surface(rows, 100, s * tilt) for s in slopes])

    assert contest.verdict == verdict
    assert contest.leads == pytest.approx([1.2 * slope for slope in slopes])
