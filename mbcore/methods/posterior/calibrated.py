"""Turns a share of the sampled graphs into a probability that holds.

Learnt candidates and priors make the graphs too sure of themselves, and the more so the more levels
the columns have, since their tables are then sparse. The correction is a line in the log odds. Its
four constants were fitted to the true blankets of eleven networks.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, logit

from mbcore.independence.encoding import Encoding

_FEWEST, _MOST = 2, 5
"""The range of the mean number of levels in those networks. A number counts as three."""


def line(encoding: Encoding, region: Sequence[int]) -> tuple[float, float]:
    """Return the slope and the shift for graphs over some variables."""
    levels = np.where(encoding.as_number, 3, encoding.columns.levels)[list(region)].mean()
    sparseness = float(np.log(np.clip(levels, _FEWEST, _MOST) / _FEWEST))
    return 0.88 - 0.57 * sparseness, -0.2 - 1.06 * sparseness


def factor(shares: np.ndarray, slope: float, shift: float) -> np.ndarray:
    """Return what shares, all above 0, are to be multiplied by."""
    return expit(slope * logit(shares.clip(max=1)) + shift) / shares
