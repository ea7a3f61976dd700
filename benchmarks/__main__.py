"""Run the benchmarks, print their tables, and put them in docs/performance.md."""

import argparse
import inspect
import os
import platform
import re
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

from benchmarks.timing import ROOT, Row

SECTIONS = (
    "peers",
    "large",
    "startup",
    "pages",
    "player",
    "course",
    "classroom",
    "tuning",
    "posterior",
    "graphs",
    "interfaces",
    "methods",
)
PAGE = ROOT / "docs" / "performance.md"


def _cell(value: object) -> str:
    return f"{value:.3g}" if isinstance(value, float) and value < 1000 else str(value)


def markdown(rows: list[Row]) -> str:
    header = list(dict.fromkeys(key for row in rows for key in row))
    lines = [header, ["---"] * len(header), *([row.get(key, "") for key in header] for row in rows)]
    return "\n".join("| " + " | ".join(map(_cell, line)) + " |" for line in lines)


def machine() -> str:
    info = Path("/proc/cpuinfo").read_text(encoding="utf-8")
    model = re.search(r"model name\s*: (.*)", info)
    vectors = ", with AVX-512" if "avx512_vpopcntdq" in info else ""
    return (
        f"Measured on {os.cpu_count()} cores ({model[1] if model else platform.machine()}{vectors})"
        f" under {platform.system()} and Python {platform.python_version()}."
    )


def rewrite(name: str, text: str) -> None:
    """Replace what stands between a section's two markers."""
    start, end = f"<!-- {name} -->", f"<!-- /{name} -->"
    before, _, rest = PAGE.read_text(encoding="utf-8").partition(start)
    PAGE.write_text(f"{before}{start}\n{text}\n{end}{rest.partition(end)[2]}", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--dry-run", action="store_true", help="only print the tables")
    args = parser.parse_args()
    if unknown := set(args.sections) - set(SECTIONS):
        parser.error(f"no section {unknown.pop()!r}")
    for name in args.sections or SECTIONS:
        module = import_module(f"benchmarks.{name}")
        method = " ".join(str(inspect.getdoc(module)).split("\n\n")[0].split())
        # Memory that an earlier section has freed would hide what a later one needs.
        with ProcessPoolExecutor(1, get_context("spawn")) as apart:
            text = f"{method}\n\n{markdown(apart.submit(module.measure).result())}"
        print(f"\n## {name}\n\n{text}", flush=True)
        if not args.dry_run:
            rewrite(name, text)
            rewrite("machine", machine())


if __name__ == "__main__":
    main()
