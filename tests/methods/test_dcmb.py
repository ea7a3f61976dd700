import json
from functools import cache
from statistics import fmean

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import mbcore
from mbcore import progress
from mbcore.methods.dcmb import rechecked
from mbcore.networks.truth import mean_score
from tests.references import naive


def sample(name, rows, seed=0):
    return mbcore.load_network(name).sample(rows, seed=seed).to_frame()


def test_blankets_agree_with_the_authors_and_the_truth(reference):
    scores = []
    for name, blankets in json.loads(
        (reference / "expected/authors_dcmb.json").read_text(encoding="utf-8")
    ).items():
        data = mbcore.read_table(reference / "networks" / f"{name}.txt")
        ours = mbcore.select_all(data, k_or=0.5, k_and=0.5)
        assert fmean(set(ours[t].selected) == set(b) for t, b in blankets.items()) >= 0.9, name
        matrix = np.loadtxt(reference / "networks" / f"{name.split('_')[0]}_graph.txt")
        truth = nx.relabel_nodes(nx.DiGraph(matrix), lambda i: f"X{i + 1}")
        scores.append(mean_score(mbcore.select_all(data), truth).f1)
    assert len(scores) == 9
    assert fmean(scores) >= 0.84


def test_lung_cancer_on_the_public_sample(reference):
    result = mbcore.select(
        mbcore.read_table(reference / "networks/lucas0_train.csv"), "Lung_cancer", "dcmb"
    )
    assert result.neighbours == ["Coughing", "Fatigue", "Genetics", "Smoking"]
    assert result.via == {"Allergy": ["Coughing"]}


@pytest.mark.parametrize(
    ("network", "n_rows", "gaps"), [("lucas", 600, 0), ("sachs", 300, 0), ("child", 250, 0.04)]
)
def test_dcmb_is_the_algorithm_as_printed(network, n_rows, gaps):
    frame = sample(network, n_rows)
    frame = frame[sorted(frame, key=str.casefold)]
    frame = frame.mask(
        np.random.default_rng(0).random(frame.shape) < gaps * (np.arange(frame.shape[1]) % 2)
    )
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    names = list(frame)
    test = cache(lambda x, y, given: naive.g2(rows, x, y, given)[2:])
    for k_or, k_and in [(0, 0), (0.5, 0.5), (1, 1)]:
        together = mbcore.select_all(frame, k_or=k_or, k_and=k_and)
        for target in range(0, len(names), 2):
            pc, spouses = naive.dcmb(test, target, range(len(names)), k_or, k_and)
            alone = mbcore.select(frame, names[target], k_or=k_or, k_and=k_and)
            for result in (alone, together[names[target]]):
                assert result.neighbours == [names[x] for x in sorted(pc)]
                assert result.spouses == [names[x] for x in sorted(spouses)]


def test_k_rounds_half_up_and_hits_every_count():
    assert [rechecked(0.5, n) for n in (0, 1, 3, 5)] == [0, 1, 2, 3]
    assert all(rechecked(i / n, n) == i for n in range(1, 200) for i in range(n + 1))


@pytest.mark.parametrize("copied", ["HR", "CO", "CATECHOL", "VENTLUNG"])
def test_constants_and_copies_change_nothing_but_stand_ins(copied):
    frame = sample("alarm", 500)
    before = mbcore.select_all(frame)
    after = mbcore.select_all(frame.assign(flat=1, zcopy=frame[copied].cat.codes * -3))
    assert after["flat"].selected == []
    for target in frame.columns.drop(copied):
        assert after[target].selected == before[target].selected
        assert ("zcopy" in after[target].stand_ins.get(copied, ())) == (
            copied in before[target].selected
        )
    assert after[copied].selected == [*before[copied].selected, "zcopy"]
    assert "leak" in " ".join(after[copied].notes)


def test_members_that_cannot_be_challenged_are_marked():
    rng = np.random.default_rng(1)
    t = np.arange(45) % 3
    noisy = {name: np.where(rng.random(45) < 0.1, rng.integers(3, size=45), t) for name in "ab"}
    result = mbcore.select(pd.DataFrame({"t": t, **noisy}), "t", "dcmb")
    assert result.selected == result.unverified == ["a", "b"]
    assert mbcore.select(sample("lucas", 2000), "Lung_cancer", "dcmb").unverified == []


def test_a_kept_column_joins_every_conditioning_set():
    frame = sample("lucas", 5000)
    result = mbcore.select(frame, "Smoking", "dcmb", keep=["Lung_cancer"], max_conditioning=0)
    assert result.roles["Lung_cancer"] == "kept"
    assert "Genetics" in result.neighbours, "Knowing the collider opens this path."
    assert "Coughing" not in result.selected, "And it closes this one, outside the cap."


def test_a_search_that_pauses_goes_on_where_it_stopped_and_can_be_stopped():
    rng = np.random.default_rng(0)
    t = rng.integers(2, size=60_000)
    columns = {
        f"x{i}": np.where(rng.random(len(t)) < 0.8, rng.integers(2, size=len(t)), t)
        for i in range(36)
    }
    frame = pd.DataFrame({"t": t, **columns})
    ticks = []
    with progress.watching(lambda label, done: ticks.append(label)):
        assert mbcore.select(frame, "t", k_or=0).neighbours == list(columns)
    assert None in ticks

    def stop(label, done):
        raise TimeoutError

    with progress.watching(stop), pytest.raises(TimeoutError):
        mbcore.select(frame, "t", "dcmb")
