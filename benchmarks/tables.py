"""Seeded tables of each shape and kind, with a target `t`."""

import numpy as np
import pandas as pd


def table(rows: int, columns: int, kind: str = "discrete", levels: int = 3) -> pd.DataFrame:
    """Draw a sparse linear network, in which `t` has three parents and at least one child.

    Unless `kind` is "numeric", each column is cut into levels.
    Children see only the levels, so the network stays sparse however many rows there are. With
    `kind="missing"`, a twentieth of the features' values are missing too.
    """
    rng = np.random.default_rng(7)
    values = rng.standard_normal((columns, rows), dtype=np.float32)
    cuts = np.quantile(values[0], np.arange(1, levels) / levels)
    codes = np.empty((columns, rows), np.int16)
    for j, column in enumerate(values):
        if j >= 3:
            parents = {3: [0, 1, 2], 4: [3, 0]}.get(j) or rng.integers(j, size=rng.integers(3))
            column += 0.8 * values[parents].sum(axis=0)
            column /= column.std()
        if kind != "numeric":
            codes[j] = np.searchsorted(cuts, column)
            column[:] = (codes[j] - codes[j].mean()) / codes[j].std()
    if kind == "missing":
        values = codes.astype(np.float32)
        values[4:][rng.random(values[4:].shape, dtype=np.float32) < 0.05] = np.nan
    names = ["t" if j == 3 else f"x{j}" for j in range(columns)]
    frame = pd.DataFrame((codes if kind == "discrete" else values).T, columns=names)
    if levels > 10:
        return frame.astype("category").assign(t=frame.t * 3 // levels)
    return frame


def questionnaire(rows: int, columns: int, points: int | None = None) -> pd.DataFrame:
    """Draw one common factor plus noise for each column, perhaps cut into a scale of `points`."""
    rng = np.random.default_rng(7)
    values = rng.standard_normal((rows, 1)) + rng.standard_normal((rows, columns))
    if points:
        values = 1 + np.digitize(values, np.quantile(values, np.arange(1, points) / points))
    return pd.DataFrame(values, columns=["t", *(f"x{j}" for j in range(1, columns))])
