"""Read a MATLAB file, in a process of its own, since a damaged one can crash SciPy's reader."""

from __future__ import annotations

import io
import math
import os
import pickle
import subprocess
import sys
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from mbcore.errors import InputError
from mbcore.reading.files import check_unpacked
from mbcore.reading.formats import damaged
from mbcore.words import listed

_CELL_BYTES = 8


def read_matlab(raw: bytes, notes: list[str]) -> pd.DataFrame:
    """Put side by side the variables that have a row for each case, such as X and Y."""
    variables = _in_a_process(raw)
    if not variables:
        raise InputError(
            "The MATLAB file holds no matrix. Save a table with writetable, as CSV or Excel."
        )
    n_rows, width = max(variables.values(), key=np.size).shape
    lengths = Counter(x.size for x in variables.values() if 1 in x.shape and x.dtype.kind != "O")
    if lengths[width] and not lengths[n_rows]:  # A target beside a matrix with cases in columns.
        n_rows, width = width, n_rows
    parts, used = {}, set()
    for name, matrix in variables.items():
        if n_rows in matrix.shape:
            parts[name] = pd.DataFrame(matrix if len(matrix) == n_rows else matrix.T)
    for name, part in parts.items():
        headers = [
            other
            for other, x in variables.items()
            if other not in parts and x.dtype.kind == "O" and x.size == part.shape[1] > 1
        ]
        numbered = [name] if part.shape[1] == 1 else [f"{name}{i + 1}" for i in part.columns]
        part.columns = variables[headers[0]].ravel() if headers else numbered
        used |= {name, *headers[:1]}
    if others := [name for name in variables if name not in used]:
        notes.append(f"Skipped {listed(others)}, for not having {n_rows:,} rows.")
    return pd.concat(parts.values(), axis=1)


def _in_a_process(raw: bytes) -> dict[str, np.ndarray]:
    child = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=raw,
        capture_output=True,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
    )
    answer = damaged("MATLAB") if child.returncode else pickle.loads(child.stdout)
    if isinstance(answer, InputError):
        raise answer
    return answer


def _variables(raw: bytes) -> dict[str, np.ndarray]:
    """Return each matrix, or list of text, also among the fields of a struct."""
    from scipy.io import matlab

    shapes = [shape for _, shape, _ in matlab.whosmat(io.BytesIO(raw))]
    check_unpacked(_CELL_BYTES * sum(map(math.prod, shapes)))
    content = matlab.loadmat(io.BytesIO(raw), simplify_cells=True, spmatrix=False)
    found: dict[str, Any] = {}
    for name, value in content.items():
        found |= value if isinstance(value, dict) else {name: value}
    matrices = {}
    for name, value in found.items():
        if hasattr(value, "toarray"):
            check_unpacked(_CELL_BYTES * math.prod(value.shape))
            value.check_format()
            value = value.toarray()
        if type(value) is np.ndarray and value.dtype.kind in "biufUO" and value.size > 1:
            value = value.astype(object) if value.dtype.kind == "U" else value
            if value.ndim <= 2 and not name.startswith("__"):
                matrices[name] = value.reshape(len(value), -1)
    return matrices


if __name__ == "__main__":
    try:
        outcome: object = _variables(sys.stdin.buffer.read())
    except InputError as error:
        outcome = error
    pickle.dump(outcome, sys.stdout.buffer, protocol=5)
