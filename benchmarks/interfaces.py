"""Each kind of analysis through its function, its selector and its command, on simulated numbers
with 20 columns. Small is 500 rows and large 50,000. The function and the selector start from a
pandas table. The command reads a CSV file, and its time includes starting Python.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import mbcore
from benchmarks.tables import table
from benchmarks.timing import Row, best_time, duration
from mbcore.selectors import MethodSelector
from mbcore.warmup import compile_all

SIZES = {"small": 500, "large": 50_000}


class Analysis(NamedTuple):
    options: dict[str, Any]
    shape: Callable[[pd.DataFrame], pd.DataFrame] = pd.DataFrame.copy
    command: str = "select"


def _grouped(frame: pd.DataFrame) -> pd.DataFrame:
    patient = np.arange(len(frame)) // 5
    return (frame + frame.to_numpy()[::-1][patient]).assign(patient=patient)


def _series(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.ewm(alpha=0.2).mean().assign(week=np.arange(len(frame)))


def _censored(frame: pd.DataFrame) -> pd.DataFrame:
    event, last_visit = np.exp(frame.t), np.random.default_rng(0).exponential(3, len(frame))
    return frame.assign(t=np.minimum(event, last_visit), died=(event < last_visit).astype(int))


def _sites(frame: pd.DataFrame) -> pd.DataFrame:
    site = np.arange(len(frame)) % 3
    return frame.assign(x4=frame.x4 + site, site=np.array(list("abc"))[site])


ANALYSES = {
    "The default method": Analysis({}),
    "DCMB": Analysis({"method": "dcmb"}),
    "Boosted": Analysis({"method": "boosted"}),
    "Posterior": Analysis({"method": "posterior"}),
    "DCMB, grouped rows": Analysis({"method": "dcmb", "groups": "patient"}, _grouped),
    "DCMB, a series with 2 lags": Analysis({"method": "dcmb", "time": "week", "lags": 2}, _series),
    "DCMB, a censored time": Analysis({"method": "dcmb", "event": "died"}, _censored),
    "Causes": Analysis({}, command="causes"),
    "Causes, 3 environments": Analysis({"environment": "site"}, _sites, "causes"),
}


def seconds(analysis: Analysis, rows: int, folder: Path) -> dict[str, float]:
    frame, path = analysis.shape(table(rows, 20, "numeric")), folder / "table.csv"
    frame.to_csv(path, index=False)
    flags = [f"--{name}={value}" for name, value in analysis.options.items()]
    command = [sys.executable, "-m", "mbcore", analysis.command, path, "--target=t", *flags]
    function = mbcore.select if analysis.command == "select" else mbcore.find_causes
    runs: dict[str, Callable[[], object]] = {
        "Function": partial(function, frame, "t", **analysis.options),
        "Selector": partial(
            MethodSelector(**analysis.options).fit, frame.drop(columns="t"), frame.t
        ),
        "Command": partial(subprocess.run, command, check=True, capture_output=True),
    }
    if analysis.command != "select":
        del runs["Selector"]
    return {way: best_time(run, repeats=10, budget=0.5) for way, run in runs.items()}


def measure() -> list[Row]:
    compile_all()
    rows: list[Row] = [{"Analysis": title} for title in ANALYSES]
    with tempfile.TemporaryDirectory() as folder:
        for row, analysis in zip(rows, ANALYSES.values(), strict=True):
            for size, n_rows in SIZES.items():
                found = seconds(analysis, n_rows, Path(folder))
                row |= {f"{way}, {size}": duration(time) for way, time in found.items()}
    return rows
