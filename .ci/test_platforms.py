"""Every platform that the README names can install the pinned packages without a compiler."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parent.parent
OLDEST, NEWEST = "3.11", "3.14"
TARGETS = {
    ("Linux", "x86-64"): "x86_64-manylinux_2_28",
    ("Linux", "Arm"): "aarch64-manylinux_2_28",
    ("macOS", "Apple silicon"): "aarch64-apple-darwin",
    ("macOS", "Intel"): "x86_64-apple-darwin",
    ("Windows", "x86-64"): "x86_64-pc-windows-msvc",
}


def named_platforms():
    """Read phrases such as "macOS (Apple silicon, and Intel up to Python 3.13)"."""
    readme = " ".join((ROOT / "README.md").read_text(encoding="utf-8").split())
    for system, machines in re.findall(r"(Linux|macOS|Windows) \(([^)]*)\)", readme):
        for machine in re.split(r",? and |, ", machines):
            machine, _, last = machine.partition(" up to Python ")
            for python in (OLDEST, last or NEWEST):
                yield TARGETS[system, machine], python


def resolve(requirements, target, python):
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--only-binary", ":all:"]
    command += ["--no-deps", "--python-platform", target, "--python-version", python, requirements]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_the_readme_names_every_platform():
    assert {target for target, _ in named_platforms()} == set(TARGETS.values())


def test_the_pins_have_wheels():
    platforms = list(named_platforms())
    with ThreadPoolExecutor(5) as pool:  # The time goes in waiting for the index.
        runs = pool.map(lambda each: resolve(ROOT / "requirements.txt", *each), platforms)
    assert not {
        each: run.stderr for each, run in zip(platforms, runs, strict=True) if run.returncode
    }


def test_a_pin_without_a_wheel_is_noticed(tmp_path):
    (tmp_path / "pins.txt").write_text("llvmlite==0.50.0", encoding="utf-8")
    assert (
        "no usable wheels"
        in resolve(tmp_path / "pins.txt", TARGETS["macOS", "Intel"], "3.11").stderr
    )
