"""Turns correlations between residuals into χ² values.

With Λ(y, x) for Wilks' ratio between the terms y and x, the likelihood-ratio statistic is
−m·ln Λ, where m is Bartlett's corrected row count. Between two numbers, the curves of each are
tested only against the plain score of the other: Λ = Λ(y₁, x)·Λ(y, x₁) / Λ(y₁, x₁). Curves
against curves would find dependence wherever two columns share two causes.

`dz`, `dy` and `dx` count the terms of the conditioning set, with the constant, and of each side.
"""

import math

from mbcore.independence.regression.factoring import COLLINEAR
from mbcore.kernels import part

_TOLERATED = 0.03
"""A variance that is too large by no more than this share is not corrected."""
_FAR = 100
"""What lies further above the mean than this is only scaled, so strong effects keep their order."""


@part
def from_correlations(
    plain: float, by_x: float, by_y: float, rows: int, dz: int, dy: int, dx: int, fisher: bool
) -> float:
    """Test two numbers, from the squared correlation of their scores and what their curves add."""
    if fisher:
        return (rows - dz - 2) * math.atanh(min(math.sqrt(plain), 1 - COLLINEAR)) ** 2
    left = max(1 - plain, COLLINEAR)
    ratio = max(left - by_x, COLLINEAR) * max(left - by_y, COLLINEAR) / left
    return bartlett(math.log(ratio), rows, dz, dy, dx)


@part
def bartlett(log_ratio: float, rows: int, dz: int, dy: int, dx: int) -> float:
    return max(0.0, -(rows - dz - (dx + dy + 1) / 2) * log_ratio)


@part
def beyond_coincidence(statistic: float, df: int, rarity: float) -> float:
    """Lower a χ² value where both variables have rare values, which may coincide by chance.

    Under shuffling its variance is about 2·df + `rarity`, the product of Mardia's excess kurtoses
    over the rows. The surplus comes from few cells with counts like Poisson's, so what exceeds the
    mean is turned from a squared distance into a Poisson deviance, as G² does for Pearson's χ².
    The skew of those counts was fitted to simulations.
    """
    excess = rarity / (2 * df)
    if statistic <= df or excess <= _TOLERATED:
        return statistic
    skew, near = 1.5 * excess / df**0.25, min(statistic - df, _FAR)
    u = math.sqrt(skew * near)
    deviance = 2 * ((1 + u) * math.log1p(u) - u) / skew
    return df + deviance + (statistic - df - near) / math.sqrt(1 + excess)
