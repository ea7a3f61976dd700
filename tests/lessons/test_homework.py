"""A sheet's answers hold when its instructions are followed."""

import re
from functools import cache
from html import unescape
from pathlib import Path

import networkx as nx
import pytest

import mbcore
from mbcore.explain.wording import phrases, plain
from mbcore.lessons.homework import homework, tasks

sheet = cache(tasks)


def task(seed, words):
    (found,) = (t for t in sheet(seed)["In the app"] if words in t.text)
    return plain(found.text), plain(found.answer)


def sample(network, rows, text):
    return mbcore.load_network(network).sample(rows, int(re.search(r"seed (\d+)", text)[1]))


@pytest.mark.parametrize("seed", [1, 2])
def test_following_a_sheet_gives_its_key(seed):
    text, answer = task(seed, "from the graph alone")
    moral = nx.moral_graph(mbcore.load_network("lucas").graph)
    blanket = moral[re.search(r"blanket of (\w+)", text)[1]]
    assert {*re.split(", | and ", answer.partition(".")[0])} == {*blanket}
    inside, outside = re.search(r"Why is (\w+) in it, and (\w+) not", text).groups()
    assert inside in blanket and outside not in blanket

    text, answer = task(seed, "Which test loses")
    name, k = re.search(r"loses (\w+)", text)[1], float(re.search(r"k_or = ([\d.]+)\.", answer)[1])
    runs = (
        mbcore.select(sample("lucas", 1000, text), "Lung_cancer", k_or=v) for v in (k - 0.01, k)
    )
    assert [name in run.selected for run in runs] == [False, True]

    text, answer = task(seed, "ten times the rows")
    target, name = re.search(r"target (\w+),.* neighbour (\w+)\.", text).groups()
    short, long = (
        mbcore.select(sample("alarm", n, text), target, k_or=0, k_and=1) for n in (500, 5000)
    )
    assert name in short.removed and answer.endswith("kept.") == (name in long.neighbours)

    text, answer = task(seed, "On Tune")
    best = re.findall(
        r"(\w+) at ([\d,]+) rows: F1 ([\d.]+) at k_or = (\S+) and k_and = (\S+);", answer
    )
    assert len(best) == 6
    for target, rows, f1, k_or, k_and in best:
        data = sample("alarm", int(rows.replace(",", "")), text)
        true = {*nx.moral_graph(data.truth)[target]}
        chosen = mbcore.select(data, target, k_or=float(k_or), k_and=float(k_and)).selected
        lists = [chosen, *mbcore.k_map(data, target).selected]
        scores = [2 * len(true & {*found}) / (len(true) + len(found)) for found in lists]
        assert f1 == f"{scores[0]:.2f}" == f"{max(scores):.2f}"


def test_only_the_key_holds_answers_and_seeds_differ():
    made = homework(1)
    for item in (item for part in sheet(1).values() for item in part):
        assert phrases.html(item.text) in made.sheet
        assert phrases.html(item.answer) in made.key
        assert phrases.html(item.answer) not in made.sheet
    assert "<script" not in made.sheet + made.key
    assert "sheet 1" in unescape(made.key)
    for one, other in zip(sheet(1)["On paper"], sheet(2)["On paper"], strict=True):
        assert one.picture != other.picture


def test_the_manual_lists_the_exercises_of_the_first_sheet():
    manual = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text("utf-8")
    listed = re.split(
        r"^\d+\. ", manual.partition("### In the app")[2].partition("\n#")[0], flags=re.M
    )
    assert [" ".join(item.replace("`", "").split()) for item in listed[1:]] == [
        plain(item.text) for item in sheet(1)["In the app"]
    ]
