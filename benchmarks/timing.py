"""What the benchmarks share: clocks, child processes and the reference data."""

import json
import math
import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
Row = dict[str, Any]


def reference() -> Path:
    """Return the folder of published samples and real data sets."""
    folder = Path(os.environ.get("MBCORE_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        raise SystemExit(f"No reference data in {folder}: set MBCORE_DATA.")
    return folder


def best_time(function: Callable[[], object], repeats: int = 3, budget: float = 2.0) -> float:
    """Return the shortest of up to `repeats` wall times, stopping once `budget` s are spent."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < budget:
        began = time.perf_counter()
        function()
        times.append(time.perf_counter() - began)
    return min(times)


def afresh(function: Callable[..., Any], data: Any, *arguments: Any, **options: Any) -> Any:
    """Call a function on a copy of a Dataset that has cached nothing."""
    return function(replace(data), *arguments, **options)


def isolated(function: Callable[[], Any], limit: float) -> tuple[Any, float]:
    """Call a function in a forked child. Return its value, and the MB that it added at its peak.

    The value is None if it ran past `limit` seconds. Linux only.
    """
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def child() -> None:
        Path("/proc/self/clear_refs").write_text("5", encoding="utf-8")
        before = memory("VmRSS")
        sender.send((function(), memory("VmHWM") - before))

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    sender.close()
    try:
        return receiver.recv() if receiver.poll(limit) else (None, math.nan)
    finally:
        process.kill()
        process.join()


def in_child(module: str, **environment: str) -> Any:
    """Run a module in a process of its own, and return the JSON that it prints."""
    command = [sys.executable, "-m", module]
    return json.loads(subprocess.check_output(command, cwd=ROOT, env=os.environ | environment))


def memory(field: str = "VmHWM") -> float:
    """Read this process's peak, or present (`VmRSS`), memory in MB."""
    lines = Path("/proc/self/status").read_text(encoding="utf-8").splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


def duration(seconds: float) -> str:
    """Write a time to two or three figures."""
    if seconds < 0.1:
        return f"{seconds * 1000:.2g} ms" if seconds < 0.0995 else "0.1 s"
    return f"{seconds:.2g} s" if seconds < 10 else f"{seconds:.0f} s"


def ratio(value: float) -> str:
    return f"{value:.1f}" if value < 20 else f"{value:.0f}"
