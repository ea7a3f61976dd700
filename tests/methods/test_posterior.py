"""What users of the posterior method rely on."""

import numba
import numpy as np
import pandas as pd
import pytest

import mbcore
from benchmarks.posterior import published, with_gaps
from benchmarks.random_networks import simulate
from mbcore import progress
from mbcore.evaluation.calibration import bands, calibration
from mbcore.independence.counting import pack_columns
from mbcore.methods.posterior import method
from mbcore.methods.posterior.interactions import hidden_parents
from mbcore.methods.posterior.scores import Scorer
from mbcore.methods.posterior.tables import N_MODELS
from mbcore.networks.truth import mean_score
from mbcore.view.charts.probabilities import automatic_cut
from mbcore.view.opinion import opinion


def sample(name, rows, seed=0):
    return mbcore.load_network(name).sample(rows, seed)


def f1(data):
    return mean_score(mbcore.select_all(data, "posterior"), data.truth).f1


def test_the_published_samples_are_recovered_and_sure_members_are_true(reference):
    runs = [(mbcore.select_all(data, "posterior"), data.truth) for data in published(reference)]
    assert np.mean([mean_score(*run).f1 for run in runs]) >= 0.92
    sure = bands((result, truth) for results, truth in runs for result in results.values())[-1]
    assert sure.low == 0.9
    assert sure.true >= 0.97


@pytest.mark.parametrize(("rows", "seed"), [(1000, 0), (5000, 1), (50_000, 2)])
def test_dysp_keeps_the_parent_that_its_own_parents_determine(rows, seed):
    assert mbcore.select(sample("asia", rows, seed), "dysp", "posterior").selected == [
        "bronc",
        "either",
    ]


@pytest.mark.parametrize(("copies", "seed"), [(2, 0), (2, 1), (2, 2), (2, 3), (5, 4)])
def test_one_of_several_near_identical_columns_is_kept(copies, seed):
    rng = np.random.default_rng(seed)
    cause, other = rng.integers(2, size=(2, 1000))
    frame = pd.DataFrame({"t": cause + other + rng.normal(size=1000) > 1, "other": other})
    for i in range(copies):
        frame[f"a{i}"] = cause ^ (np.arange(1000) == i)
    result = mbcore.select(frame, "t", "posterior")
    assert [name[0] for name in result.selected] == ["a", "o"]
    assert sum(p for name, p in result.probabilities.items() if name != "other") > 0.95
    assert result.stand_ins[result.selected[0]]


def test_a_copy_of_the_target_changes_no_probability():
    frame = sample("lucas", 2000).to_frame()
    plain = mbcore.select(frame, "Lung_cancer", "posterior")
    leaky = mbcore.select(frame.assign(Z=frame.Lung_cancer), "Lung_cancer", "posterior")
    assert leaky.selected == [*plain.selected, "Z"]
    assert leaky.probabilities == plain.probabilities


def test_roles_follow_the_true_graph_and_a_chain_has_no_direction():
    result = mbcore.select(sample("lucas", 20_000), "Lung_cancer", "posterior")
    roles = {name: max(split, key=split.get) for name, split in result.details.roles.items()}
    assert [roles[name] for name in ("Smoking", "Fatigue", "Allergy")] == [
        "parent",
        "child",
        "spouse",
    ]
    assert result.via == {"Allergy": ["Coughing"]}
    assert not result.graph.has_edge("Lung_cancer", "Smoking")
    pair = sample("asia", 5000).only(["smoke", "bronc"])
    assert set(mbcore.select(pair, "smoke", "posterior").graph.edges) == {
        ("smoke", "bronc"),
        ("bronc", "smoke"),
    }


def test_a_threshold_selects_exactly_what_exceeds_it():
    data = sample("alarm", 200)
    automatic = mbcore.select(data, "HR", "posterior")
    given = automatic.probabilities
    for threshold in (0, 0.1, 0.9, 1):
        chosen = automatic.problem.select("HR", "posterior", threshold=threshold).selected
        assert set(chosen) == {name for name, p in given.items() if p > threshold}
    assert {n for n, p in given.items() if p > automatic_cut(automatic)} == set(automatic.selected)


def test_all_targets_and_thresholds_share_one_run():
    results = list(mbcore.select_all(sample("child", 300), "posterior").values())
    results.append(results[0].problem.select("Age", "posterior", threshold=0.2))
    assert len({id(result.details.graphs) for result in results}) == 1


def test_the_seed_decides_the_draws_and_the_threads_do_not(monkeypatch):
    data = sample("insurance", 3000)

    def run(threads, seed):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        return mbcore.select(data, "Accident", "posterior", seed=seed).details.graphs.masks

    assert np.array_equal(run(1, 0), run(3, 0))
    assert not np.array_equal(run(1, 0), run(1, 1))


@pytest.mark.parametrize("share", [0, 0.1])
def test_probabilities_do_not_depend_on_how_a_mixed_table_is_written(share):
    frame = with_gaps(simulate("mixed", 300, 1, size=10), share).to_frame()
    rng = np.random.default_rng(0)
    moved = frame.iloc[rng.permutation(300), rng.permutation(10)].copy()
    for name in moved.select_dtypes("category"):
        moved[name] = moved[name].cat.reorder_categories(moved[name].cat.categories[::-1])
    before, after = (mbcore.select(t, "X1", "posterior").probabilities for t in (frame, moved))
    assert before == after


@pytest.mark.parametrize("kind", ["linear", "non-linear", "mixed"])
@pytest.mark.parametrize(("share", "least"), [(0, 0.93), (0.1, 0.85)])
def test_numbers_and_gaps_are_scored(kind, share, least):
    assert f1(with_gaps(simulate(kind, 1500, 20, size=12, degree=2), share)) >= least


def test_gaps_in_a_mediator_do_not_link_its_ends():
    rng = np.random.default_rng(0)
    cause, flips = rng.integers(2, size=20_000), rng.random((3, 20_000))
    middle = cause ^ (flips[0] < 0.1)
    frame = pd.DataFrame({"cause": cause, "middle": middle, "end": middle ^ (flips[1] < 0.1)})
    result = mbcore.select(
        frame.assign(middle=frame.middle.mask(flips[2] < 0.2)), "end", "posterior"
    )
    assert result.selected == ["middle"]
    assert any("missing at random" in note for note in result.notes)


def test_parents_that_show_only_together_are_found():
    rng = np.random.default_rng(0)
    codes = rng.integers(2, size=(61, 4000), dtype=np.int16)
    codes[60] = codes[55:60].all(axis=0) | (rng.random(4000) < 0.2)
    columns = pack_columns(codes, np.full(61, 2), np.ones(61, bool))
    alone = np.tile(np.arange(61) == 55, (61, 1)).astype(float)  # Only one of the five is tried.
    found = hidden_parents(columns, alone)
    assert found[60, 55:60].all()
    assert found[:55].any(axis=1).mean() < 0.2


@pytest.mark.parametrize(("rows", "columns", "levels"), [(1000, 80, 2), (500, 60, 3), (300, 30, 0)])
def test_pure_noise_has_hardly_any_members(rows, columns, levels):
    values = np.random.default_rng(5).random((rows, columns))
    frame = pd.DataFrame((values * levels).astype(int) if levels else values)
    results = mbcore.select_all(frame, "posterior").values()
    assert np.mean([len(result.selected) for result in results]) < 1
    assert np.mean([max(result.probabilities.values()) > 0.9 for result in results]) < 0.2


@pytest.mark.parametrize("numeric", [False, True])
def test_a_wide_table_gives_the_blanket_from_a_region(numeric):
    data, rng = sample("lucas", 2000), np.random.default_rng(0)
    noise = rng.normal(size=(2000, method.WHOLE_TABLE))
    wide = data.to_frame().join(pd.DataFrame(noise if numeric else noise > 0).add_prefix("n"))
    result = mbcore.select(wide, "Lung_cancer", "posterior", keep=["n7"])
    assert set(result.selected) == {*mbcore.load_network("lucas").blanket("Lung_cancer"), "n7"}
    assert len(result.details.names) < 200
    assert len(result.probabilities) == wide.shape[1] - 2


def test_chains_that_disagree_are_reported():
    hasty = mbcore.select_all(sample("hailfinder", 5000), "posterior", sweeps=20, chains=2)
    unsettled = [result for result in hasty.values() if result.details.unsettled]
    assert unsettled
    assert all(
        "chains disagree" in result.notes[-1] or result.target_copies for result in unsettled
    )
    assert not mbcore.select(sample("lucas", 2000), "Smoking", "posterior").details.unsettled


def test_a_watcher_can_stop_the_run_at_any_of_many_points():
    calls = []

    def watcher(*_):
        calls.append(1)
        if len(calls) == 30:
            raise KeyboardInterrupt

    data = sample("alarm", 2000)
    with progress.watching(watcher), pytest.raises(KeyboardInterrupt):
        mbcore.select(data, "HR", "posterior")


def test_calibration_counts_every_pair_once_for_each_target():
    data = sample("lucas", 5000)
    found = calibration(mbcore.select(data, "Smoking", "posterior"), data.truth)
    network = mbcore.load_network("lucas")
    assert sum(band.pairs for band in found) == 12 * 11
    assert sum(band.pairs * band.true for band in found) == pytest.approx(
        sum(len(network.blanket(name)) for name in data.names)
    )


def test_a_second_opinion_names_what_and_wrongly_removes():
    data = sample("asia", 5000)
    first = mbcore.select(data, "dysp", k_or=0, k_and=1)
    found = opinion(first, mbcore.select(data, "dysp", "posterior"))
    assert (found.agreed, found.doubted, found.added) == (["bronc"], [], ["either"])
    assert "would add either" in found.sentence()


@pytest.mark.parametrize("levels", [3, 5])
def test_a_rare_target_in_noise_does_not_become_a_hub(levels):
    noise = pd.DataFrame(np.random.default_rng(levels).integers(levels, size=(1000, 100)))
    result = mbcore.select(noise.assign(y=np.arange(1000) < 10), "y", "posterior")
    assert len(result.selected) <= 1  # Of 100 columns, one may well match ten cases by chance.
    assert sum(result.probabilities.values()) < 5


def test_a_long_table_still_shows_a_link_that_only_all_its_rows_can(monkeypatch):
    monkeypatch.setattr("mbcore.methods.posterior.learn._EARLY_ROWS", 500)
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(2, size=(30_000, 20))).add_prefix("x")
    table["y"] = rng.random(30_000) < 0.2 + 0.4 * table.x0 + 0.04 * table.x17
    assert mbcore.select(table, "y", "posterior").selected == ["x0", "x17"]


@pytest.mark.parametrize("n_rows", [30, 600], ids=["fewer rows than cells", "more"])
def test_families_score_the_same_counted_by_rows_as_by_bits(n_rows):
    levels = np.array([2, 3, 4, 3])
    codes = np.random.default_rng(0).integers(levels, size=(n_rows, 4)).T.astype(np.int16, "C")
    codes[1, codes[0] == 0] = 0
    codes[3, ::7] = -1
    packed = pack_columns(codes, levels, codes.min(axis=1) >= 0)
    unpacked = packed._replace(first=0 * packed.first)
    families = np.array([2, 3]), np.array([[0, 1, 3], [2, 0, 1]]), np.ones(N_MODELS, bool)

    by_bits, by_rows = (Scorer(columns).by_model(*families) for columns in (packed, unpacked))

    assert np.isfinite(by_bits).all()
    assert by_rows == pytest.approx(by_bits)
