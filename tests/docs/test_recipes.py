"""The recipes of docs/architecture.md work. That for a test runs with the registry's tests."""

import shutil
import sys
from types import ModuleType

import pytest
from streamlit.testing.v1 import AppTest

import mbcore
from mbcore.commands.main import main
from mbcore.selectors import MethodSelector
from mbcore.ui.shell import navigation, text
from mbcore.ui.shell.settings import OPTIONS
from tests.docs.test_examples import RECIPES, ROOT, blocks


@pytest.fixture
def recipe(monkeypatch):
    """Add the method of docs/architecture.md: its one file, and its one entry."""
    source, entry, *_ = blocks(RECIPES, "python")
    module = ModuleType("mbcore.methods.screen")
    exec(source + entry, vars(module))
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setitem(mbcore.METHODS, "screen", module.entry)
    monkeypatch.setitem(OPTIONS, "screen.depth", module.entry.options[0])  # Listed at import.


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
    app.query_params.update(v="2", method="screen")
    app.run()
    assert not app.exception
    assert not app.error
    assert app.session_state["mb.settings"].method == "screen"
    if script in ("app.py", "pages/Steps.py"):  # The other pages are about a method of their own.
        assert [box.value for box in app.sidebar.selectbox if box.label == "Method"] == ["screen"]
        assert "Depth" in [box.label for box in app.sidebar.number_input]
    if script == "pages/Compare.py":
        assert any("Screen" in box.options for box in app.main.multiselect)


def test_a_new_page_follows_its_link(monkeypatch, tmp_path):
    pages = shutil.copytree(ROOT / "pages", tmp_path / "pages")
    (pages / "Depth.py").write_text(blocks(RECIPES, "python")[-1], "utf-8")
    monkeypatch.setitem(navigation.PAGES, "Depth", ("pages/Depth.py", None))
    app = AppTest.from_file(str(shutil.copy(ROOT / "app.py", tmp_path)), default_timeout=120)
    app.switch_page("pages/Depth.py")
    app.query_params.update(v="2", data="lucas", seed="0", target="Smoking", depth_shown="0")
    app.run()
    assert not app.exception
    assert not app.error
    data = mbcore.load_network("lucas").sample(1000, seed=0)
    expected = mbcore.select(data, "Smoking", max_conditioning=0).selected
    assert len(expected) > 5
    assert app.main.markdown[-1].value == text.names(expected)
