"""Every method through `select`, a selector's `fit` and `mbcore select`. The function's time
includes converting X and y from pandas, and the selector's figure is its time over that. The
command reads a CSV file, and its time includes starting Python. Small is 500 × 37 and wide
300 × 20,000. The last rows give DCMB a NumPy array and a sparse matrix instead.
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

import mbcore
from benchmarks.tables import table
from benchmarks.timing import Row, best_time, duration
from mbcore.reading.columns import from_frame, from_matrix
from mbcore.selectors import MethodSelector
from mbcore.warmup import compile_all

_SHAPES = {"small": (500, 37), "wide": (300, 20_000)}
_FORMS = {"DCMB, array": np.asarray, "DCMB, sparse": sparse.csr_array}
_best = partial(best_time, repeats=100, budget=0.8)


def _in_python(method: str, shape: str, frame: pd.DataFrame, form: Any = None) -> Row:
    data, X, y = from_frame(frame), frame.drop(columns="t"), frame.t
    if form:
        # The selector numbers an array's columns afresh, so give the function the same problem.
        X, y = form(X.to_numpy()), y.to_numpy()
        names = [f"x{i}" for i in range(X.shape[1])]
        data = from_matrix(X, names).joined(from_matrix(y[:, None], ["y"]))

    def function() -> None:
        from_matrix(X, names) if form else from_frame(X)
        from_matrix(np.asarray(y)[:, None], ["y"])
        mbcore.select(data, "y" if form else "t", method)

    seconds, selector = _best(function), _best(lambda: MethodSelector(method).fit(X, y))
    return {
        f"Function, {shape}": duration(seconds),
        f"Selector, {shape}": f"×{selector / seconds:.2f}",
    }


def _command(method: str, path: Path) -> str:
    line = [sys.executable, "-m", "mbcore", "select", path, "-t", "t", "-m", method, "--json"]
    return duration(best_time(lambda: subprocess.run(line, check=True, capture_output=True), 1))


def measure() -> list[Row]:
    compile_all()
    rows = {name: {"Method": method.title} for name, method in mbcore.METHODS.items()}
    rows |= {label: {"Method": label} for label in _FORMS}
    with tempfile.TemporaryDirectory() as folder:
        for shape, size in _SHAPES.items():
            frame, path = table(*size), Path(folder) / f"{shape}.csv"
            frame.to_csv(path, index=False)
            for name in mbcore.METHODS:
                rows[name] |= _in_python(name, shape, frame)
                rows[name][f"Command, {shape}"] = _command(name, path)
            for label, form in _FORMS.items():
                rows[label] |= _in_python("dcmb", shape, frame, form)
    return list(rows.values())
