"""What the Compare page does without a browser."""

import json
import threading
from dataclasses import replace

import pytest

import mbcore
from mbcore.evaluation import runner
from mbcore.evaluation.comparison import Comparison
from mbcore.evaluation.experiment import Contender, Experiment, Source
from mbcore.networks.truth import score, true_blanket
from mbcore.ui.shell import jobs
from mbcore.view import measures
from tests.ui.test_sources import on_table
from tests.ui.visitor import Visitor

SMALL = {"sizes": "250", "seeds": "1"}


def test_the_oracle_leaves_out_what_makes_no_tests_and_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    visitor = Visitor("Compare", methods="dcmb,fcbf", test="oracle", results="r.jsonl", **SMALL)

    assert "no tests for the oracle to answer: FCBF" in visitor.words
    assert "Refused" not in visitor.words and not list(tmp_path.iterdir())


def test_an_oracle_whose_switch_is_off_screen_does_not_count():
    asked = {"method": "posterior", "methods": "posterior,dcmb", "view": "table", **SMALL}

    visitor = Visitor("Compare", test="oracle", **asked)

    assert "oracle" not in visitor.words and "Use the oracle" not in [
        t.label for t in visitor.app.toggle
    ]
    table = visitor.app.dataframe[0].value
    assert list(table["F1"]) == list(Visitor("Compare", **asked).app.dataframe[0].value["F1"])
    assert len(table) == 2 and "Note" not in table


def test_another_method_s_options_are_stated():
    words = Visitor("Compare", method="iamb", methods="iamb,dcmb", k_and="1", **SMALL).words

    assert "DCMB runs with k_and = 1" in words


def test_no_methods_is_a_prompt():
    assert "at least one method" in Visitor("Compare", methods="none").words


def test_the_default_ranking_shows_and_offers_its_figures():
    visitor = Visitor("Compare", view="ranks", methods="dcmb,iamb", **SMALL)

    table = visitor.app.dataframe[0].value
    assert list(table["Data"]) == ["LUCAS", "Asia", "Sachs", "Child", "Insurance", "Alarm"]
    assert list(table) == ["Data", "Figure", "DCMB", "IAMB"]
    assert visitor.app.get("download_button")[0].proto.label == "Every run, as CSV"


def test_a_data_set_on_which_all_are_refused_is_not_ranked():
    design = {"by": "accuracy", "classifiers": "nb", "folds": "2", "more": "iris,asia"}

    words = Visitor("Compare", view="ranks", methods="dcmb,iamb", test="oracle", **design).words

    assert "Mean rank over LUCAS, Asia;" in words and "for want of figures: Iris" in words


def test_r2_is_not_called_accuracy():
    design = {"view": "ranks", "methods": "dcmb", "classifiers": "nb", "folds": "2", "more": "iris"}

    visitor = on_table("years.xlsx", "Compare", target="sales", **design)

    assert list(visitor.app.dataframe[0].value["Figure"]) == ["Linear R²", "Naive Bayes accuracy"]
    assert not [title for title in visitor.control("Rank by").options if "accuracy" in title]


@pytest.fixture(scope="module")
def whole():
    sources = [Source("Asia", mbcore.load_network("asia"), ("dysp",), n) for n in (100, 200)]
    experiment = Experiment(sources, [Contender("iamb")], repeats=5)
    return Comparison.of(experiment, runner.run(experiment, jobs=1))


@pytest.mark.parametrize(
    ("finished", "said"),
    [
        (10, "over the same 5 samples. Printed figures are for 200 rows. "),
        (7, "over 2 to 5 samples. Printed figures are for 200 rows, and rest on 2. "),
        (3, "over the same 3 samples. There are no figures for 200 rows. "),
    ],
)
def test_the_caption_counts_the_samples_that_were_finished(whole, finished, said):
    assert said in measures.reading(
        replace(whole, rows=sorted(whole.rows, key=lambda row: row.key)[:finished]), "Asia", "f1"
    )


def test_what_stop_kept_outlasts_a_look_at_another_view(monkeypatch):
    run, started, released = runner.run, [], threading.Event()

    def stopped_after_three(experiment, jobs):
        rows = run(experiment, jobs=jobs)
        if len(experiment.sources) > 1:
            yield from rows
            return
        yield from (next(rows) for _ in range(3))
        started[-1].stop()
        released.wait()

    class Noted(jobs.Job):
        def __init__(self, *arguments):
            started.append(self)
            super().__init__(*arguments)

    monkeypatch.setattr(runner, "run", stopped_after_three)
    monkeypatch.setattr(jobs, "Job", Noted)
    visitor = Visitor("Compare", data="asia", sizes="100", seeds="20", seed="77", methods="iamb")
    before = visitor.words
    assert "What was finished is shown" in before and "the same 3 samples" in before

    visitor.set("View", "ranks").set("View", "scores")
    released.set()

    assert visitor.words == before and len(started) == 2


def test_hidden_variables_and_knowledge_reach_a_network_s_samples():
    data = mbcore.load_network("lucas").sample(250, 0, hidden=["Smoking"])
    edge = [["Born_an_Even_Day", "Lung_cancer"]]
    result = mbcore.select(data, "Lung_cancer", "posterior", required=edge)
    f1 = score(result.selected, true_blanket(result.truth, "Lung_cancer")).f1
    known = {"hidden": "Smoking", "required": json.dumps(edge)}

    visitor = Visitor("Compare", methods="posterior", view="table", **known, **SMALL)

    assert edge[0][0] in result.selected
    assert list(visitor.app.dataframe[0].value["F1"]) == [f"{f1:.3f}"]
