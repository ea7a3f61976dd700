"""Installs the project outside the checkout in each supported way, and uses it from there."""

import json
import os
import stat
import subprocess
import sys
import zipfile
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import sync_playwright

from tests.browser import driver

ROOT = driver.ROOT
PAGES = sorted(page.stem for page in (ROOT / "pages").glob("*.py"))


def run(*command, cwd=None):
    return subprocess.run(
        list(map(str, command)), cwd=cwd, check=True, stdout=subprocess.PIPE, encoding="utf-8"
    ).stdout


def environment(folder, *requirements):
    """Make a clean environment, and return its folder of programs."""
    uv = (sys.executable, "-m", "uv", "--quiet")
    run(*uv, "venv", "--python", sys.executable, folder)
    run(*uv, "pip", "install", "--python", folder / "bin/python", *requirements, cwd=folder)
    return folder / "bin"


def check_app(command, cwd):
    with driver.serve(command, cwd) as server, sync_playwright() as playwright:
        sockets = psutil.Process(server.pid).net_connections()
        assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        app = driver.App(driver.launch(playwright), server.url).open()
        assert "Smoking" in app.nodes()
        for page in PAGES:
            app.open(page)
        assert app.problems() == []


def check_command(programs, cwd):
    run(programs / "mbcore", "sample", "lucas", "-n", 5000, "-o", "lucas.csv", cwd=cwd)
    select = ("select", "lucas.csv", "-t", "Lung_cancer", "-m", "dcmb", "--json")
    found = run(programs / "mbcore", *select, cwd=cwd)
    assert json.loads(found)["spouses"] == ["Allergy"]
    check_app([programs / "mbcore", "app"], cwd)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--installer", "uv", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_one_package(wheel):
    tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"mbcore"}


def test_a_read_only_install_of_the_wheel(wheel, tmp_path, monkeypatch):
    programs = environment(tmp_path / "env", wheel)
    (package,) = (tmp_path / "env").glob("lib/*/site-packages/mbcore")

    def files():  # Python's own bytecode is the one thing that root may still add.
        return {p for p in package.rglob("*") if p.is_file() and p.suffix != ".pyc"}

    before = files()
    for folder, _, _ in os.walk(package):
        Path(folder).chmod(stat.S_IRUSR | stat.S_IXUSR)
    (tmp_path / "no-folder").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "no-folder"))
    check_command(programs, tmp_path)
    assert files() == before


def test_an_install_from_a_git_url(tmp_path):
    check_command(environment(tmp_path / "env", f"git+{ROOT.as_uri()}"), tmp_path)


def test_requirements_alone_serve_the_checkout(tmp_path):
    programs = environment(tmp_path / "env", "-r", ROOT / "requirements.txt")
    check_app([programs / "streamlit", "run", ROOT / "app.py"], tmp_path)
