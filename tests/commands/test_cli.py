import json
import runpy
import subprocess
import sys

import numpy as np
import pytest

import mbcore
from mbcore.commands import app
from mbcore.commands.main import main
from tests.data.dependent_rows import clinic, delayed


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(line):
        status = main(line.split())
        return status, *capsys.readouterr()

    assert command("sample lucas -n 5000 -o lucas.csv --truth edges.csv")[0] == 0
    return command


def test_a_sample_is_scored_against_its_truth(run):
    status, out, _ = run("select lucas.csv -t Lung_cancer -m dcmb --truth edges.csv --why Allergy")
    assert status == 0
    assert "Allergy   spouse" in out
    assert "F1 1.00" in out
    assert "once Coughing" in out or "Coughing is known" in out


def test_json_carries_its_format_and_the_settings(run):
    found = json.loads(
        run("select lucas.csv -t Smoking --k-or 1 --max-conditioning none --json")[1]
    )
    assert found["format"] == 1
    assert (found["settings"]["k_or"], found["settings"]["max_conditioning"]) == (1, None)
    again = mbcore.select(mbcore.read_table("lucas.csv"), found["target"], **found["settings"])
    assert again.selected == found["selected"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("select lucas.csv -t Smokng", "Did you mean 'Smoking'"),
        ("select lucas.csv -t Smoking -m hiton", "Did you mean 'hiton-"),
        ("select lucas.csv -t Smoking --k-or 2", "from 0 to 1"),
        ("select lucas.csv -t Smoking -m mici --k-or 1", "no MICI option 'k_or'"),
        ("select nowhere.csv -t a", "nowhere.csv"),
        ("select empty.csv -t a", "empty"),
        ("selcet lucas.csv", "Did you mean 'select'"),
        ("select lucas.csv -t Smoking --export list lucas.csv", "--force"),
        ("select lucas.csv -t Smoking --export repot out.html", "Did you mean 'report'"),
        ("sample alram", "Did you mean 'alarm'"),
        ("sample asia -o lucas.csv", "--force"),
    ],
)
def test_bad_input_is_one_line_and_status_2(run, tmp_path, line, message):
    (tmp_path / "empty.csv").touch()
    before = (tmp_path / "lucas.csv").read_bytes()
    status, out, err = run(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert (tmp_path / "lucas.csv").read_bytes() == before


def test_exported_code_repeats_the_run_and_trust_is_plain_data(run, tmp_path):
    line = "select lucas.csv -t Smoking --keep-case --trust --json --export code again.py"
    found = json.loads(run(f"{line} --export report report.html")[1])
    assert len(found["trust"]["features"]) == len(found["selected"])
    assert found["trust"]["verdict"][:30] in (tmp_path / "report.html").read_text(encoding="utf-8")
    again = runpy.run_path("again.py")
    assert again["result"].selected == found["selected"]


def test_a_column_made_from_the_target_is_flagged(run):
    frame = mbcore.read_table("lucas.csv").to_frame()
    frame.assign(bill=(frame.Smoking == "yes") * 100 + frame.index % 37 / 7).to_csv("leak.csv")
    assert "Not used as features: X1 (" in run("select leak.csv -t Smoking")[1]
    assert (
        "Possible leak, all but determining the target: bill."
        in run("select leak.csv -t Smoking")[1]
    )


def test_names_cannot_drive_the_terminal(run, tmp_path):
    text = (tmp_path / "lucas.csv").read_text(encoding="utf-8")
    (tmp_path / "odd.csv").write_text(text.replace("Genetics", "Gen\x1b[2Jetics"), encoding="utf-8")
    out = run("select odd.csv -t Lung_cancer")[1]
    assert "\x1b" not in out
    assert "etics" in out


def test_help_imports_nothing_heavy():
    code = "import sys, mbcore.commands.main as m; m.build_parser(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert not {"numpy", "pandas", "numba", "streamlit"} & set(loaded)


@pytest.fixture
def flags(monkeypatch):
    """The flags that `mbcore app` would give Streamlit. No server starts."""
    from streamlit import net_util
    from streamlit.web import cli

    given = []
    monkeypatch.setattr(cli, "main", lambda words, **_: given.extend(words))
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, getattr(net_util, name))
    return given


def allowed(flags):
    return [flag.split("=")[1] for flag in flags if flag.startswith("--server.allowedHosts")]


def test_the_app_is_private_by_default(flags, capsys):
    main(["app"])
    assert "--server.address=127.0.0.1" in flags
    assert allowed(flags) == ["localhost", "127.0.0.1"]
    assert "login" not in capsys.readouterr().err


def test_serving_others_says_there_is_no_login(flags, capsys):
    main(["app", "--host", "--allow-host", "class.example"])
    assert "--server.address=0.0.0.0" in flags
    assert allowed(flags) == ["localhost", "127.0.0.1", *app.own_names("0.0.0.0"), "class.example"]
    assert "no login" in capsys.readouterr().err


def test_roles_are_found_named_and_undone(run):
    rng = np.random.default_rng(0)
    clinic(rng).to_csv("clinic.csv", index=False)
    delayed(rng).to_csv("series.csv", index=False)
    out = run("select clinic.csv -t y")[1]
    assert "Rows with the same subject" in out
    assert "subject (it gives the groups)" in out
    assert "Rows with the same" not in run("select clinic.csv -t y --no-groups")[1]
    found = json.loads(run("select series.csv -t y -m dcmb --time t --lags 3 --json")[1])
    assert (found["selected"], found["lags"]) == (["a"], {"a": [2]})
