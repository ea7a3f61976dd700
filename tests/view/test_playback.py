"""What the browser is given: every method's steps, their words, and the details behind them."""

import json
import math
import random
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import mbcore
from mbcore.explain import wording
from mbcore.view.player import Playback, plays, replay

TRACED = [name for name in mbcore.METHODS if plays(name)]


def received(playback):
    return json.loads(json.dumps(playback, allow_nan=False))


def members(run):
    places = {name: step["to"] for step in run["steps"] if "to" in step for name in step["vars"]}
    inside = [name for name, place in places.items() if place in ("member", "spouse")]
    return sorted(inside + run["steps"][-1].get("added", []))


def cases(method):
    draw = random.Random(method)
    for name, rows in (("lucas", 300), ("asia", 400), ("child", 500), ("alarm", 250)):
        data = mbcore.load_network(name).sample(rows, seed=draw.randrange(1000))
        target, kept = draw.sample([*data.to_frame().nunique().loc[lambda n: n > 1].index], 2)
        options = {"k_or": draw.random(), "k_and": draw.random()} if method == "dcmb" else {}
        extra = draw.choice([{}, {"keep": [kept]}, {"exclude": [kept]}, {"test": "oracle"}])
        yield mbcore.select(data, target, method, **options, **extra)


@pytest.mark.parametrize("method", TRACED)
def test_a_replay_gives_the_result_and_every_step_has_a_sentence_and_a_line(method):
    for result in cases(method):
        playback = received(Playback(result).data)
        assert members(playback["main"]) == sorted(result.selected)

        nested = [run for key, run in playback["details"].items() if key.startswith("run:")]
        for run in (playback["main"], *nested):
            assert len({step["key"] for step in run["steps"]}) == len(run["steps"])
            for step in run["steps"]:
                assert re.fullmatch(r"[A-Z\x02][^{}]+[.?]", step["text"]), step["text"]
            for step in run["steps"][1:-1]:
                listing, line = step["line"]
                assert playback["code"][listing][1][line].strip()


@pytest.mark.parametrize("method", ["dcmb", "pcmb", "mbor"])
def test_a_nested_run_shows_what_its_re_check_concludes(method):
    checked = 0
    for result in cases(method):
        playback = Playback(result)
        for i, step in enumerate(result.trace.steps, 1):
            if step.kind in ("recover", "confirm", "stay_out", "remove"):
                run = received(playback.detail(f"run:{i}"))
                assert run["target"] == result.name(step.variables[0])
                assert (result.target in members(run)) == (step.kind in ("recover", "confirm"))
                checked += 1
    assert checked


def test_single_tests_agree_with_ci_test_and_are_judged_by_d_separation():
    network = mbcore.load_network("lucas")
    data = network.sample(200, seed=3)
    playback = Playback(mbcore.select(data, "Lung_cancer", "dcmb")).data
    objections = 0
    for i, step in enumerate(playback["main"]["steps"]):
        for x, given, statistic, _, _, outcome, objection in (
            playback["details"][f"tests:{i}"]["rows"] if "against" in step else ()
        ):
            test = mbcore.ci_test(data, x, "Lung_cancer", given)
            apart = nx.is_d_separator(network.graph, x, "Lung_cancer", set(given))
            assert len(set(given)) == len(given)
            assert (outcome, statistic) == (test.outcome, f"{test.statistic:.1f}")
            assert bool(objection) == (apart != (outcome == "independent"))
            objections += bool(objection)
    assert objections


def test_the_timeline_marks_the_loss_and_its_correction():
    data = mbcore.load_network("lucas").sample(1000, seed=4)
    steps = Playback(mbcore.select(data, "Lung_cancer", "dcmb")).data["main"]["steps"]
    assert [(s["wronged"], s["to"]) for s in steps if "mistake" in s] == [(["Fatigue"], "or_rank")]
    assert [(s["vars"], s["badge"]) for s in steps if "badge" in s] == [(["Fatigue"], "recovered")]


def test_a_small_network_needs_no_server():
    data = mbcore.load_network("alarm").sample(5000, seed=0)
    playback = Playback(mbcore.select(data, "HR", k_or=1, k_and=1)).data
    runs = {"": playback["main"]} | {
        f"{key[4:]}.": run for key, run in playback["details"].items() if key.startswith("run:")
    }
    for path, run in runs.items():
        for i, step in enumerate(run["steps"]):
            assert "nested" not in step or f"run:{path}{i}" in playback["details"]
            assert "against" not in step or f"tests:{path}{i}" in playback["details"]


def test_a_wide_table_stays_small_and_gives_its_detail_on_demand():
    columns = np.random.default_rng(0).integers(2, size=(300, 5000))
    frame = pd.DataFrame(columns).assign(y=columns[:, 0] | columns[:, 1])
    result = mbcore.select(frame, "y", "dcmb")
    playback = Playback(result)

    first = playback.data["main"]["steps"][1]
    assert first["sizes"]["discarded"] > 4800 > 100 > len(first["vars"])
    assert len(json.dumps(playback.data)) < 100_000
    assert members(received(playback.data)["main"]) == sorted(result.selected)
    assert not playback.data["details"]
    tests = playback.detail("tests:1")
    assert {row[5] for row in tests["rows"]} == {"independent"}
    assert not tests["whole"]


@pytest.mark.parametrize("key", ["", "run:0", "run:1", "tests:999", "tests:1.1", "run:x", "why:?"])
def test_a_detail_that_does_not_exist_is_none(key):
    result = mbcore.select(mbcore.load_network("lucas").sample(200, seed=0), "Smoking", "dcmb")
    assert Playback(result).detail(key) is None


def test_a_method_without_steps_says_so():
    result = mbcore.select(mbcore.load_network("lucas").sample(200, seed=0), "Smoking", "fcbf")
    with pytest.raises(mbcore.InputError, match="no steps"):
        replay(result)


@pytest.mark.parametrize(
    ("log_p", "written"),
    [
        (0, "1.0"),
        (math.log(0.4), "0.40"),
        (math.log(0.0081), "0.0081"),
        (math.log(9.7e-5), "1×10⁻⁴"),
        (math.log(3) - 500 * math.log(10), "3×10⁻⁵⁰⁰"),
    ],
)
def test_p_values_are_written_even_where_they_underflow(log_p, written):
    assert wording.p_value(log_p) == written
