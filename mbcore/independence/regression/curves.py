"""Decides which numbers enter a regression with their curves."""

import numpy as np

from mbcore.independence.encoding import Encoding
from mbcore.independence.moments import BEND
from mbcore.independence.rows.clusters import Clusters

ROWS_FOR_CURVES = 150
"""With fewer independent rows, curves cost more power than they gain."""


def curved(encoding: Encoding, curves: str) -> np.ndarray:
    """Mark the variables that get curves. By default, these are the numbers with enough rows.

    Of censored times only the events count, and a trait of a group counts once for the group.
    """
    roles, numeric = encoding.data.roles, encoding.as_number
    if curves != "auto":
        return numeric & (curves == "yes")
    rows = np.full(
        len(numeric), float(encoding.data.n_rows if roles.event is None else roles.event.sum())
    )
    if roles.groups is not None and numeric.any():
        clusters = Clusters(roles.groups)
        rho = clusters.likeness(encoding.scores[:, None]).mean
        rows[numeric] = np.minimum(rows[numeric], clusters.n / clusters.design_effect(rho * rho))
    return numeric & (rows >= ROWS_FOR_CURVES)


def with_curves(scores: np.ndarray, width: int) -> np.ndarray:
    """Return the first terms of scores, as `moments.py` defines them, on a new axis before rows."""
    bent = scores.clip(-BEND, BEND)
    return np.stack([scores, bent * bent, bent * bent * bent][:width], axis=-2)
