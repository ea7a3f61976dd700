"""Cells, time limits, results files and the places where cells run."""

import json
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import mbcore
from mbcore import InputError, progress
from mbcore.commands import main
from mbcore.evaluation import runner
from mbcore.evaluation.comparison import Case, Comparison
from mbcore.evaluation.cross_validation import cross_validate
from mbcore.evaluation.experiment import Contender, Experiment, Row, Source
from mbcore.methods.registry import METHODS
from mbcore.networks.truth import mean_score

CHILD = mbcore.load_network("child")
SOURCES = [Source("child", CHILD, rows=rows) for rows in (200, 400)]
SMALL = Experiment(SOURCES, [Contender("dcmb"), Contender("iamb")], repeats=3)


def run(experiment, path=None, **options):
    return list(runner.run(experiment, path, **{"jobs": 1, **options}))


def untimed(rows):
    """All that must not depend on where or when a cell ran."""
    return sorted(
        (row.key, row.status, {k: v for k, v in row.figures.items() if "seconds" not in k})
        for row in rows
    )


def pretend(monkeypatch, function):
    """Put a function in IAMB's place."""
    monkeypatch.setitem(vars(METHODS["iamb"]), "run", function)


def test_each_cell_is_a_run_from_scratch_whoever_went_before():
    rows = run(replace(SMALL, contenders=[Contender(m) for m in ("ccmb", "dcmb", "mmmb")], seed=5))

    assert len(rows) == 18
    for row in rows:
        alone = mbcore.select_all(CHILD.sample(row.rows, row.repeat), row.method)
        assert row.repeat in (5, 6, 7)
        assert row.figures["f1"] == pytest.approx(mean_score(alone, CHILD.graph).f1)
        assert row.figures["tests"] == sum(result.n_tests for result in alone.values())


def test_prediction_has_the_same_folds_for_all_and_both_baselines():
    source = Source("child", CHILD, ("Disease",), 300, exclude=("Age",))
    experiment = Experiment([source], [Contender("iamb")], ("nb", "tree"), 3).with_baselines()

    found = Comparison.of(experiment, run(experiment))

    for method, title in (
        ("iamb", "IAMB"),
        ("all", "All features"),
        ("constant", "Constant guess"),
    ):
        options = {"classifiers": ["tree"], "folds": 3, "exclude": ["Age"]}
        values = cross_validate(CHILD.sample(300), "Disease", method, **options).values
        summary = found.summaries[Case("child", 300)][title]
        assert summary.mean["tree.accuracy"] == pytest.approx(np.mean(values("tree.accuracy")))
        assert summary.sd["tree.accuracy"] == pytest.approx(np.std(values("tree.accuracy"), ddof=1))
    assert list(found.choices(Case("child", 300))) == ["IAMB"]


def test_part_way_through_the_methods_are_judged_on_the_same_samples():
    rows = [row for row in run(SMALL) if (row.method, row.repeat) != ("IAMB", 2)]

    summaries = Comparison.of(SMALL, rows).summaries[Case("child", 200)]

    assert [summary.repeats for summary in summaries.values()] == [2, 2]


def test_a_time_out_is_a_row_and_spares_the_other_samples(monkeypatch):
    def endless(*_):
        while True:
            progress.tick()

    pretend(monkeypatch, endless)
    experiment = replace(SMALL, sources=SOURCES[:1], time_limit=0.2)

    rows = run(experiment)

    assert [r.status for r in rows if r.method == "IAMB"] == ["timed out", "skipped", "skipped"]
    assert [r.status for r in rows if r.method == "DCMB"] == ["ok"] * 3
    assert Comparison.of(experiment, rows).mean(Case("child", 200), "IAMB", "f1") is None


def test_a_refusal_and_a_fault_are_rows(monkeypatch):
    pretend(monkeypatch, lambda *_: 1 / 0)
    contenders = [Contender("fcbf"), Contender("iamb")]

    refused, failed = run(Experiment(SOURCES[:1], contenders, repeats=1, common={"test": "oracle"}))

    assert refused.status == "refused" and "no oracle" in refused.message
    assert failed.status == "failed" and "ZeroDivisionError" in failed.message


def test_a_watcher_can_stop_a_cell_and_hears_only_of_whole_ones():
    class Stop(BaseException):
        pass

    heard = []

    def watch(label, _):
        heard.append(label)
        if label is None and "2 of 12 runs" in heard:
            raise Stop

    with pytest.raises(Stop), progress.watching(watch):
        run(SMALL)
    assert set(heard) - {None, progress.COMPILING} == {"1 of 12 runs", "2 of 12 runs"}


def test_a_file_cut_anywhere_resumes_with_nothing_lost_or_repeated(tmp_path):
    path = tmp_path / "results.jsonl"
    expected, whole = untimed(run(SMALL, path)), path.read_bytes()
    ends = [i + 1 for i, byte in enumerate(whole) if byte == ord("\n")]

    for cut in (0, 40, ends[0] - 1, ends[0], ends[3], ends[3] + 25, ends[7] - 1, ends[-1]):
        path.write_bytes(whole[:cut])
        assert untimed(run(SMALL, path)) == expected
        assert path.read_bytes().startswith(whole[: whole.rfind(b"\n", 0, cut) + 1])
        assert (
            len([json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]) == 13
        )


def test_the_command_resumes_after_being_killed(tmp_path):
    path = tmp_path / "results.jsonl"
    words = ["compare", "alarm", "-m", "bamb", "--seeds", "40", "-j", "1", "--results", str(path)]
    process = subprocess.Popen([sys.executable, "-m", "mbcore", *words], stdout=subprocess.DEVNULL)
    while process.poll() is None and not (
        path.exists() and path.read_text(encoding="utf-8").count("\n") > 3
    ):
        time.sleep(0.005)
    process.kill()
    process.wait()
    before = path.read_text(encoding="utf-8").rpartition("\n")[0]

    assert main.main(words) == 0

    assert 3 <= before.count("\n") < 40 and path.read_text(encoding="utf-8").startswith(before)
    assert [
        json.loads(line)["repeat"] for line in path.read_text(encoding="utf-8").splitlines()[1:]
    ] == [*range(40)]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"common": {"alpha": 0.05}}, "methods"),
        ({"time_limit": 5}, "time_limit"),
        ({"sources": [replace(s, data=mbcore.load_network("asia")) for s in SOURCES]}, "data"),
    ],
)
def test_a_file_from_other_settings_or_data_is_refused_untouched(tmp_path, change, named):
    path = tmp_path / "results.jsonl"
    run(SMALL, path)
    path.write_bytes(torn := path.read_bytes()[:-9])

    with pytest.raises(InputError, match=f"difference: {named}"):
        run(replace(SMALL, **change), path)
    assert path.read_bytes() == torn


@pytest.mark.parametrize(
    "content",
    [
        b"a,b\n1,2\n",
        b"no newline",
        b"\xff\xfe\n",
        b'{"kind": "mbcore results", "format": 2, "settings": {}}\n',
    ],
)
def test_other_files_are_never_overwritten(tmp_path, content):
    (path := tmp_path / "mine").write_bytes(content)

    with pytest.raises(InputError, match="another file"):
        run(SMALL, path)
    assert path.read_bytes() == content


def test_a_file_of_format_1_opens():
    found = Comparison.load(Path(__file__).with_name("results_v1.jsonl"))

    assert found.methods == ["DCMB", "IAMB"] and (len(found.rows), found.pending) == (4, 0)
    assert found.mean(Case("asia", 500), "DCMB", "tests") == 64.5


def test_a_data_set_that_every_method_refuses_has_no_place_in_the_ranks():
    figures = {"A": 0.9, "B": 0.8, "All features": 0.7}
    rows = [
        Row(data, 10, name, 1, "refused")
        if data == "wide" and name != "All features"
        else Row(data, 10, name, 1, "ok", figures={"nb.accuracy": value})
        for data in ("one", "two", "wide")
        for name, value in figures.items()
    ]
    found = Comparison([Case(data, 10) for data in ("one", "two", "wide")], list(figures), rows)

    assert found.ranked("nb.accuracy").T.to_dict() == {"one": figures, "two": figures}
    assert found.ranking("nb.accuracy").mean_ranks == {"A": 1, "B": 2, "All features": 3}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"contenders": [Contender("dcmb")] * 2}, "listed twice"),
        ({"contenders": [Contender("iamb", {"k_or": 1})]}, "k_or"),
        ({"sources": [Source("t", CHILD.sample(50).with_truth(None))]}, "true graph"),
        ({"sources": [Source("t", CHILD.sample(50), rows=51)]}, "Cannot draw 51"),
        ({"classifiers": ("nb",)}, "one target"),
        ({"time_limit": 0}, "time limit"),
    ],
)
def test_a_bad_design_is_refused_before_a_file_is_made(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        run(replace(SMALL, **change), tmp_path / "results.jsonl")
    assert not list(tmp_path.iterdir())
