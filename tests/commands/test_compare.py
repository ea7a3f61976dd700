"""`mbcore compare` and `mbcore reproduce`."""

import json
import re
from dataclasses import replace

import pytest

import mbcore
from mbcore.commands import main
from mbcore.evaluation import workers
from mbcore.evaluation.comparison import Case
from mbcore.evaluation.cross_validation import cross_validate
from mbcore.evaluation.k_surfaces import KS, by_size
from mbcore.reproduction import claims, experiments, published, report, tables
from mbcore.reproduction.plan import Plan


def compare(capsys, words):
    status = main.main(["compare", *words.split(), "-q", "-j", "1"])
    return status, *capsys.readouterr()


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    network = mbcore.load_network("lucas")
    network.sample(300).to_frame().to_csv("lucas.csv", index=False)
    (tmp_path / "edges.csv").write_text(
        "".join(f"{a},{b}\n" for a, b in network.graph.edges), encoding="utf-8"
    )
    (tmp_path / "folds.txt").write_text("1\n2\n3\n" * 100, encoding="utf-8")
    return mbcore.read_table("lucas.csv")


def test_several_networks_are_ranked_and_the_file_shows_the_same(capsys, table):
    status, out, _ = compare(capsys, "asia child sachs -m dcmb pcmb gsmb --results r.jsonl")

    assert status == 0 and "child, 1,000 rows: mean ± standard deviation over 5 samples" in out
    assert "Friedman" in out and "critical difference 1.91" in out
    assert compare(capsys, "--show r.jsonl")[1] == out
    assert "Mean rank by Recall" in compare(capsys, "--show r.jsonl --rank-by recall")[1]
    assert "No ranks" in compare(capsys, "--show r.jsonl --rank-by nb.accuracy")[1]


def test_a_table_is_cross_validated_on_given_folds_with_a_methods_own_settings(capsys, table):
    words = "lucas.csv -t Fatigue -m dcmb:k_or=1,k_and=1 --fold-file folds.txt --alpha 0.05 --json"
    summary = json.loads(compare(capsys, words)[1])["summary"]

    expected = cross_validate(table, "Fatigue", folds=[1, 2, 3] * 100, k_or=1, k_and=1, alpha=0.05)
    assert [s["method"] for s in summary] == [
        "DCMB k_or=1,k_and=1",
        "All features",
        "Constant guess",
    ]
    for figure in ("nb.accuracy", "tests"):
        assert summary[0]["mean"][figure] == pytest.approx(expected.means[figure])


def test_a_table_with_a_truth_is_scored_whole_or_in_subsamples(capsys, table):
    words = "lucas.csv --truth edges.csv -m iamb --rows 100 300 --seeds 2 --json"
    summary = json.loads(compare(capsys, words)[1])["summary"]

    assert [(s["rows"], s["repeats"]) for s in summary] == [(100, 2), (300, 1)]
    assert 0 < summary[0]["mean"]["f1"] < summary[1]["mean"]["f1"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "Name the data"),
        ("alarn", "Did you mean 'alarm'"),
        ("lucas.csv", "--target"),
        ("lucas.csv -t Fatigue --by truth", "true graph"),
        ("asia -m dcmb:k_or", "dcmb:k_or=1"),
        ("asia -m dcmb:k_or=2", "k_or must be"),
        ("asia -t dysp --keep dysp -m dcmb", "No method could run"),
        ("asia child sachs -t a b", "one for each"),
        ("lucas.csv -t Fatigue --fold-file edges.csv", "Cannot read folds"),
        ("asia --results lucas.csv", "not a results file"),
    ],
)
def test_bad_input_is_explained(capsys, table, words, message):
    status, _, err = compare(capsys, words)

    assert status == 2 and message in err


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """A tiny reproduction, in which a sample of LUCAS stands in for one of the real data sets."""
    folder = tmp_path_factory.mktemp("reproduction")
    (folder / "real").mkdir()
    frame = mbcore.load_network("lucas").sample(120).to_frame()
    frame.rename(columns={"Lung_cancer": "class"}).to_csv(folder / "real/sonar.csv", index=False)
    sizes = {"networks": ("alarm",), "sizes": (500,), "seeds": 2, "mici_folds": 2}
    return experiments.repeat(Plan(folder, folder, jobs=1, mici=("iris",), **sizes))


def test_the_report_sets_our_figures_beside_the_published_ones(found):
    html = report.write(found).read_text("utf-8")

    data = found.plan.table("sonar")
    ours = 100 * cross_validate(data, "class", "iamb", folds=10, test="g2").means["nb.accuracy"]
    assert f"<td>IAMB</td><td>{ours:.2f} <span>(71.55)</span></td>" in html
    titles = " ".join(re.findall("<h2>(.*?)</h2>", html))
    for part in ("II", "IV", "V", "VI", "VII", "VIII", "IX", "1"):
        assert f"Table {part}:" in titles
    assert all(f"Figure {number}:" in titles for number in (2, 3, 4))
    assert "default-src 'none'" in html and "<script src" not in html


def test_the_surfaces_and_the_rivals_share_their_samples(found):
    f1 = by_size(found.surfaces["alarm"], "f1")[500].mean(axis=0)

    assert f1[KS.index(0.5), 0] == pytest.approx(
        found.rivals.mean(Case("alarm", 500), "DCMB", "f1")
    )


def test_rankers_keep_as_many_features_as_sa_dcmb(found):
    ours = tables.Ours(found.real)

    for classifier in ("nb", "knn"):
        size = ours.value("sonar", classifier, "sa-dcmb", "features")
        assert ours.value("sonar", classifier, "qpfs", "features") == int(size + 0.5)


def test_a_second_run_repeats_no_work(found, monkeypatch):
    monkeypatch.setattr(workers, "measure", None)
    monkeypatch.setattr(experiments, "surface", None)

    assert claims.claims(experiments.repeat(found.plan)) == claims.claims(found)


def test_verdicts_follow_the_results(found):
    def verdict(slow):
        rows = [
            replace(row, figures={"seconds": 9.0 if row.method == slow else 1.0})
            for row in found.times.rows
        ]
        judged = claims.claims(replace(found, times=replace(found.times, rows=rows)))
        return [claim.verdict for claim in judged["DCMB on the networks"][-2:]]

    assert verdict("CCMB") == ["holds", "holds"]
    assert verdict("DCMB") == ["fails", "fails"]


def test_the_published_tables_agree_with_one_another():
    for causal, other in (("IV", "VII"), ("V", "VIII"), ("VI", "IX")):
        for row in (f"{c} {name}" for c in ("nb", "knn") for name in Plan.real):
            assert published.value(causal, row, "sa-dcmb") == published.value(other, row, "sa-dcmb")
    for method in published.methods("MICI 1"):
        five = [published.value("MICI 1", c, method) for c in experiments.MICI_CLASSIFIERS]
        assert sum(five) / 5 == pytest.approx(
            published.value("MICI 1", "average", method), abs=0.01
        )
