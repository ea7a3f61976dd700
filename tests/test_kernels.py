"""How kernels are compiled and kept, and what importing the package leaves behind."""

import ast
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

import mbcore
from mbcore import kernels, progress

PACKAGE = Path(mbcore.__file__).parent


def add_one(x):
    return x + 1


def compiles(value=1):
    """Call a new kernel, and say whether it had to be compiled."""
    heard = []
    with progress.watching(lambda label, _: heard.append((label, kernels.compiling()))):
        assert kernels.kernel(add_one)(value) == value + 1
    assert not kernels.compiling()
    return heard == [(progress.COMPILING, True)]


def python(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code],
        env={k: v for k, v in os.environ.items() if not k.endswith("_THREADS")} | environment,
        cwd=PACKAGE.parent,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def imports():
    """Yield each file of the package with each module that it imports, and whether at the top."""
    for file in PACKAGE.rglob("*.py"):
        tree = ast.parse(file.read_text(encoding="utf-8"))
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                yield from ((file, alias.name, node in tree.body) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield file, node.module, node in tree.body


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_kernel_is_compiled_once_for_each_type(folder):
    assert [compiles(), compiles(), compiles(0.5), compiles(0.5)] == [True, False, True, False]


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[: len(b) // 2], lambda b: b[:999] + bytes([b[999] ^ 1]) + b[1000:]],
    ids=["emptied", "cut", "one bit"],
)
def test_a_damaged_cache_is_rebuilt(folder, damage):
    compiles()
    (file,) = folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert [compiles(), compiles()] == [True, False]


def test_kernels_run_where_the_cache_cannot_be_written(folder):
    folder.write_bytes(b"A file is in the way.")
    assert [compiles(), compiles()] == [True, True]


def test_compilation_is_timed(folder):
    before, began = kernels.seconds_compiling(), time.thread_time()
    compiles()
    spent = time.thread_time() - began
    assert spent / 2 <= kernels.seconds_compiling() - before <= spent


@pytest.mark.parametrize(("owner", "name"), kernels.INTERNALS)
def test_a_numba_without_what_we_rely_on_is_refused(monkeypatch, owner, name):
    for holder in getattr(owner, "__mro__", [owner]):
        if name in vars(holder):
            monkeypatch.delattr(holder, name)
    with pytest.raises(RuntimeError, match=name):
        kernels.kernel(add_one)


def test_only_the_kernels_folder_imports_numba():
    users = {file.parent for file, name, _ in imports() if name.startswith(("numba", "llvmlite"))}
    assert users == {PACKAGE / "kernels"}


def test_kernels_give_the_same_answers_uncompiled():
    code = """
import mbcore, numpy as np, pandas as pd
rng = np.random.default_rng(0)
tables = {
    "numbers": rng.normal(size=(160, 4)).cumsum(axis=1),
    "dense": np.digitize(2 * rng.normal(size=(1400, 1)) + rng.normal(size=(1400, 10)), [-1, 0, 1]),
    "wide": rng.normal(size=(60, 1)) * (np.arange(270) < 6) + rng.normal(size=(60, 270)) > 0,
}
results = [mbcore.select(pd.DataFrame(table), "1", "dcmb") for table in tables.values()]
found = [(result.selected, result.n_tests) for result in results]
print(found)
"""
    compiled = {}
    exec(code, compiled)
    assert python(code, NUMBA_DISABLE_JIT="1") == str(compiled["found"])


def test_importing_the_package_changes_nothing_in_the_process(tmp_path):
    libraries = {name for _, name, top in imports() if top and not name.startswith("mbcore")}
    code = f"""
import gc, importlib, logging, os, pkgutil, signal, sys, threading, warnings
libraries = [importlib.import_module(name) for name in {sorted(libraries)}]
import numba, numpy, pandas, plotly.io, sklearn
from numba.core import event

def state():
    patchable = [*libraries, *(v for m in libraries for v in vars(m).values() if type(v) is type)]
    return dict(
        environment=dict(os.environ), folder=os.getcwd(), path=sys.path[:],
        hooks=(sys.excepthook, sys.meta_path[:], gc.callbacks[:], signal.getsignal(signal.SIGINT)),
        threads=threading.active_count(), warnings=warnings.filters[:],
        logging=(logging.root.level, logging.root.handlers[:]),
        numba=(numba.config.CACHE_DIR, {{k: v[:] for k, v in event._registered.items() if v}}),
        numpy=(numpy.geterr(), numpy.get_printoptions()), sklearn=sklearn.get_config(),
        pandas=pandas.describe_option("", _print_desc=False), plotly=plotly.io.templates.default,
        switch=sys.getswitchinterval(),
    ) | {{(o, k): id(v) for o in patchable for k, v in vars(o).items() if callable(v)}}

before = state()
import mbcore
for module in pkgutil.walk_packages(mbcore.__path__, "mbcore."):
    importlib.import_module(module.name)
after = state()
print([key for key in before if before[key] != after.get(key)])
"""
    assert python(code, NUMBA_CACHE_DIR=str(tmp_path / "cache")) == "[]"
    assert not (tmp_path / "cache").exists()


def test_the_warm_up_reaches_every_kernel():
    code = """
import importlib, pkgutil, mbcore.kernels, mbcore.warmup
mbcore.warmup.compile_all()
names = [m.name for m in pkgutil.walk_packages(mbcore.__path__, "mbcore.") if ".ui" not in m.name]
found = [value for name in names for value in vars(importlib.import_module(name)).values()]
print({k.__qualname__ for k in found if type(k) is mbcore.kernels._Dispatcher and not k.overloads})
"""
    assert python(code) == "set()"
