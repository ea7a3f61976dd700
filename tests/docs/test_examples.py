"""The manual's examples print what it says, and its links lead somewhere."""

import ast
import doctest
import io
import re
import shlex
from contextlib import redirect_stdout
from itertools import takewhile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import mbcore
from mbcore.commands.main import build_parser, main

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
RECIPES = ROOT / "docs/architecture.md"
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), flags=re.S | re.M)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "python") and p != RECIPES], ids=lambda p: p.name
)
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
        if program == "mbcore" and words[0] in ("select", "sample", "causes"):
            if "--output" in words:
                Path(words[words.index("--output") + 1]).unlink(missing_ok=True)
            assert main(words) == 0, line
        elif program == "mbcore":
            build_parser().parse_args(words)


def test_the_readme_makes_the_table_of_the_examples(survey):
    (line,) = re.findall(r"^mbcore (sample .*)", PAGES[0].read_text("utf-8"), flags=re.M)
    used = Path("survey.csv").rename("used.csv")
    assert main(shlex.split(line, comments=True)) == 0
    assert mbcore.read_table("survey.csv").hash == mbcore.read_table(used).hash


def broken_links(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose(page))
    return [
        (path, anchor)
        for path, anchor in links
        if not (to := page.parent / (path or page.name)).exists()
        or (anchor and anchor not in anchors(to))
    ]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.S | re.M)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
def test_links_and_pictures_exist(page):
    assert broken_links(page) == []


def test_a_broken_link_is_caught(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# In, or out?\n[a](#in-or-out) [b](page.md#gone) [c](gone.md)", "utf-8")
    assert broken_links(page) == [("page.md", "gone"), ("gone.md", "")]


def test_the_readme_lists_every_page():
    assert [p.name for p in PAGES[1:] if f"{p.name})" not in PAGES[0].read_text("utf-8")] == []


def test_the_notebook_does_the_main_job():
    notebook = NotebookClient(nbformat.read(ROOT / "docs/main_job.ipynb", 4)).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    drawn = [
        output["data"]["text/html"] for output in outputs if "text/html" in output.get("data", {})
    ]
    assert len(drawn) == 2
    assert all("Allergy" in html for html in drawn)
