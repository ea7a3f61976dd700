"""The manual's examples run, its links lead somewhere, and its recipe works."""

import ast
import doctest
import io
import re
import shlex
import sys
from contextlib import redirect_stdout
from itertools import takewhile
from pathlib import Path
from types import ModuleType

import nbformat
import pytest
from nbclient import NotebookClient
from streamlit.testing.v1 import AppTest

import mbcore
from mbcore.commands.main import build_parser, main
from mbcore.selectors import MethodSelector
from mbcore.ui.shell import link

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), flags=re.S | re.M)


@pytest.fixture
def survey(tmp_path, monkeypatch):
    frame = mbcore.load_network("lucas").sample(1000, seed=0).to_frame()
    monkeypatch.chdir(tmp_path)
    frame.to_csv("survey.csv", index=False)
    frame.to_excel("survey.xlsx", index=False)
    return frame


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run_and_print_what_the_manual_says(page, survey):
    assert misprints("\n".join(blocks(page, "python"))) == []


def misprints(program):
    """Run a program. The comments on and directly below a `print` are its output, with `...`."""
    lines, names, wrong = [*program.splitlines(), ""], {}, []
    for statement in ast.parse(program).body:
        with redirect_stdout(io.StringIO()) as printed:
            exec(compile(ast.Module([statement], []), "manual", "exec"), names)
        beside = lines[statement.end_lineno - 1].encode()[statement.end_col_offset :].decode()
        below = takewhile(lambda line: line.startswith("#"), lines[statement.end_lineno :])
        said = " ".join(line.strip().removeprefix("#") for line in (beside, *below)).strip()
        got, flags = printed.getvalue(), doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        if got and said and not doctest.OutputChecker().check_output(said, got, flags):
            wrong.append((ast.unparse(statement), got))
    return wrong


def test_a_wrong_output_is_caught():
    assert misprints("print(1, 2)  # 1 ...\nprint(3)\n# 4\n") == [("print(3)", "3\n")]


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "sh")], ids=lambda p: p.name)
def test_commands_are_understood_and_the_quick_ones_run(page, survey):
    for line in "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines():
        program, *words = shlex.split(line, comments=True) or [""]
        if program == "mbcore" and words[0] in ("select", "sample"):
            assert main(words) == 0, line
        elif program == "mbcore":
            build_parser().parse_args(words)


@every_page
def test_links_and_pictures_exist(page):
    links = re.findall(
        r"\]\((?!https?:|#)([^)#]+)", re.sub(r"`[^`]*`", "", page.read_text("utf-8"))
    )
    assert [to for to in links if not (page.parent / to).exists()] == []


def test_the_readme_lists_every_page():
    assert [p.name for p in PAGES[1:] if f"docs/{p.name}" not in PAGES[0].read_text("utf-8")] == []


def test_the_notebook_does_the_main_job():
    notebook = NotebookClient(nbformat.read(ROOT / "docs/main_job.ipynb", 4)).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    drawn = [
        output["data"]["text/html"] for output in outputs if "text/html" in output.get("data", {})
    ]
    assert len(drawn) == 2
    assert all("Allergy" in html for html in drawn)


@pytest.fixture
def recipe(monkeypatch):
    """Add the method of docs/architecture.md: its one file, and its one entry."""
    source, entry = blocks(ROOT / "docs/architecture.md", "python")
    module = ModuleType("mbcore.methods.screen")
    exec(source + entry, vars(module))
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setitem(mbcore.METHODS, "screen", module.entry)
    monkeypatch.setitem(link.OPTIONS, "screen.depth", module.entry.options[0])  # Listed at import.


def test_a_new_method_reaches_the_command_and_the_selectors(recipe, survey, capsys):
    loose = mbcore.select(survey, "Lung_cancer", "screen", depth=0).selected
    assert set(loose) > set(mbcore.select(survey, "Lung_cancer", "screen").selected)
    assert main(["select", "survey.csv", "-t", "Lung_cancer", "-m", "screen", "--depth", "0"]) == 0
    assert f"Screen selected {len(loose)} of" in capsys.readouterr().out
    y = survey.pop("Lung_cancer")
    assert set(MethodSelector("screen", depth=0).fit(survey, y).get_feature_names_out()) == set(
        loose
    )


@pytest.mark.parametrize(
    "script", ["app.py", *(f"pages/{p.name}" for p in ROOT.glob("pages/*.py"))]
)
def test_a_new_method_reaches_every_page(recipe, script):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120).switch_page(script)
    app.query_params.update(v="1", method="screen")
    app.run()
    assert not app.exception
    assert not app.error
    assert app.session_state["mb.settings"].method == "screen"
    if script in ("app.py", "pages/Steps.py"):  # The other pages are about a method of their own.
        assert [box.value for box in app.sidebar.selectbox if box.label == "Method"] == ["screen"]
        assert "Depth" in [box.label for box in app.sidebar.number_input]
    if script == "pages/Compare.py":
        assert any("Screen" in box.options for box in app.main.multiselect)
