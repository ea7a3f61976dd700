"""Windows takes text to be in a local encoding unless told, in files and in pipes."""

import ast
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FOLDERS = (".ci", "benchmarks", "docs", "mbcore", "pages", "sample_data", "tests")


def lacks_encoding(call):
    """Ruff's rule for this sees only paths that are made on the spot, which few are."""
    method = isinstance(call.func, ast.Attribute)
    name = call.func.attr if method else getattr(call.func, "id", "")
    keywords = {keyword.arg: keyword.value for keyword in call.keywords}
    if "encoding" in keywords:
        return False
    if name in ("read_text", "write_text"):
        return method and len(call.args) <= (name == "write_text")
    if name in ("run", "check_output", "Popen"):
        return "text" in keywords
    given = [*call.args[name == "open" and not method :][:1], keywords.get("mode")]
    modes = [mode.value for mode in given if isinstance(mode, ast.Constant)]
    if name == "open" and not (modes or method):
        return True
    in_text = any(mode in ("r", "w", "a", "x", "r+", "w+", "a+") for mode in modes)
    return in_text and name in ("open", "TemporaryFile", "NamedTemporaryFile")


def faults(source):
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    return [call.lineno for call in calls if lacks_encoding(call)]


def test_all_text_is_read_and_written_with_an_encoding():
    assert not [
        f"{path.relative_to(ROOT)}:{line}"
        for folder in FOLDERS
        for path in (ROOT / folder).rglob("*.py")
        for line in faults(path.read_text(encoding="utf-8"))
    ]


@pytest.mark.parametrize(
    ("bad", "good"),
    [
        ("p.read_text()", "p.read_text('utf-8')"),
        ("p.write_text(x)", "p.write_text(x, encoding='utf-8')"),
        ("open(p)", "open(p, 'rb')"),
        ("p.open('a')", "app.open('Data')"),
        ("subprocess.run(c, text=True)", "subprocess.run(c)"),
    ],
)
def test_the_check_tells_them_apart(bad, good):
    assert faults(f"{bad}\n{good}") == [1]


def test_redirected_output_is_utf8(tmp_path):
    (tmp_path / "t.csv").write_text("α,β\n" + "x,u\ny,v\nx,v\n" * 50, encoding="utf-8")
    command = [sys.executable, "-m", "mbcore", "select", tmp_path / "t.csv", "-m", "dcmb", "-t"]
    env = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    assert "α".encode() in subprocess.run([*command, "β"], env=env, capture_output=True).stdout
    assert "γ".encode() in subprocess.run([*command, "γ"], env=env, capture_output=True).stderr
