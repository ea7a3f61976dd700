"""`mbcore causes`."""

import json

import pytest

from mbcore.commands.main import main
from tests.direction.test_environments import BLANKET, sites


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = sites("Shaky", intercept=(0, 2, 5)).rename(columns={"Q": "<i>Q"})
    table.to_csv("sites.csv", index=False)
    return lambda line: (main(["causes", "-q", *line.split()]), *capsys.readouterr())


def test_a_table_with_knowledge_and_environments(run, tmp_path):
    line = "sites.csv -t Y --environment site --require P Y --tier S --tier Y"
    told = json.loads(run(f"{line} --json --report r.html")[1])
    assert told["roles"]["P"] == "cause" and len(told["stable"]) == len(BLANKET) - 2
    assert [each["environment"] for each in told["left_out"]] == ["2020", "2021", "2022"]
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "&lt;i&gt;Q" in page and "<i>Q" not in page
    assert all(words in page for words in ("Required: P → Y", "Leave out Shaky", "At worst"))
    status, out, _ = run(f"{line} --why Shaky")
    assert status == 0 and "Leave out Shaky" in out and "subsamples" in out


def test_a_network_is_changed(run):
    shift = json.loads(run("--network lucas --set Coughing T --hide Genetics --json")[1])
    before, after = (shift["intervention"][when] for when in ("before", "after"))
    assert after["causes"] == before["causes"] < after["blanket"]
    assert "Genetics" not in shift["intervention"]["features"]["all"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "either a table or --network"),
        ("sites.csv", "--target"),
        ("sites.csv -t Y --hide P", "need --network"),
        ("sites.csv -t Y --report sites.csv", "exists"),
        ("sites.csv -t Y --knowledge sites.csv", "addtemporal"),
        ("--network lucas --hide Lung_cancer", "both hidden and the target"),
    ],
)
def test_a_mistake_is_named(run, line, cause):
    status, _, err = run(line)
    assert status == 2 and cause in err
