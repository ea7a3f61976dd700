"""Sums over runs of consecutive rows, which NumPy adds several times more slowly."""

import numpy as np

from mbcore.kernels import kernel


def run_sums(values: np.ndarray, ends: np.ndarray, running: bool = False) -> np.ndarray:
    """Add up along the last axis, to before each of `ends` from the previous one.

    With `running`, every sum starts from the first row.
    """
    found = np.empty((*values.shape[:-1], len(ends)))
    if found.size:
        lines = np.require(values, float, ["C", "W"]).reshape(-1, values.shape[-1])
        _add(lines, ends, running, found.reshape(-1, len(ends)))
    return found


@kernel
def _add(lines: np.ndarray, ends: np.ndarray, running: bool, found: np.ndarray) -> None:
    for i in range(len(lines)):
        line, total, start = lines[i], 0.0, np.uint64(0)
        for k in range(len(ends)):
            total, end = total if running else 0.0, np.uint64(ends[k])
            for row in range(start, end):
                total += line[row]
            found[i, k], start = total, end
