"""Decides which numbers enter a regression with their curves."""

import numpy as np

from mbcore.independence.encoding import Encoding
from mbcore.independence.moments import BEND
from mbcore.independence.regression.factoring import whitened
from mbcore.independence.rows.clusters import Clusters

ROWS_FOR_CURVES = 150
"""With fewer independent rows, curves cost more power than they gain, unless they are plain."""
_FEWEST_ROWS, _MOST_COLUMNS, _MOST_LEVELS = 40, 250, 6
_CHANCE = 0.02
"""How often a number with no curve is taken to have one."""


def curved(encoding: Encoding, curves: str) -> np.ndarray:
    """Mark the variables that get curves. By default, these are the numbers with enough rows.

    Of censored times only the events count, and a trait of a group counts once for the group.
    """
    roles, numeric = encoding.data.roles, encoding.as_number
    if curves != "auto":
        return numeric & (curves == "yes")
    cases = encoding.data.n_rows if roles.event is None else roles.event.sum()
    rows = np.full(len(numeric), float(cases))
    if roles.groups is not None and numeric.any():
        clusters = Clusters(roles.groups)
        rho = clusters.likeness(encoding.scores[:, None]).mean
        rows[numeric] = np.minimum(rows[numeric], clusters.n / clusters.design_effect(rho * rho))
    found = numeric & (rows >= ROWS_FOR_CURVES)
    small = _FEWEST_ROWS <= encoding.data.n_rows < ROWS_FOR_CURVES and len(numeric) <= _MOST_COLUMNS
    if small and roles.groups is None and numeric.any():
        found[numeric] = _plainly_curved(encoding)
    return found


def _plainly_curved(encoding: Encoding) -> np.ndarray:
    """Mark the numbers whose curves explain some other column, beyond a line and beyond chance."""
    n, few = encoding.data.n_rows, ~encoding.as_number & (encoding.fine.levels <= _MOST_LEVELS)
    levels = encoding.fine.codes[few, None] == np.arange(_MOST_LEVELS)[:, None]
    others = np.vstack([encoding.scores, levels[levels.any(axis=2)]])[:, None]
    terms = with_curves(encoding.scores, 3)
    terms, others = (whitened(v - v.mean(axis=2, keepdims=True)) for v in (terms, others))
    shares = (terms @ others[:, 0].T / n) ** 2
    bent = shares[:, 1:].sum(axis=1) / (1 - shares[:, 0]).clip(1e-6)
    p = (1 - bent.max(axis=1).clip(max=1)) ** ((n - 4) / 2)  # That of F, with two degrees.
    return p * len(others) < _CHANCE


def with_curves(scores: np.ndarray, width: int) -> np.ndarray:
    """Return the first terms of scores, as `moments.py` defines them, on a new axis before rows."""
    bent = scores.clip(-BEND, BEND)
    return np.stack([scores, bent * bent, bent * bent * bent][:width], axis=-2)
