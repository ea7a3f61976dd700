"""The upper tail of the χ² distribution, in logarithms, so that it never underflows."""

import math

import numpy as np

from mbcore.kernels import part

_LOG_GAMMA = np.array([0.0] + [math.lgamma(df / 2) for df in range(1, 256)])


@part
def chi2_log_p(statistic: float, df: int) -> float:
    """Return ln P(χ² ≥ statistic), which is ln Q(df / 2, statistic / 2)."""
    a, x = df / 2, statistic / 2
    if x <= 0:
        return 0.0
    if df == 2:
        return -x
    if df == 1 and x < 500:
        return math.log(math.erfc(math.sqrt(x)))
    log_gamma = _LOG_GAMMA[df] if df < len(_LOG_GAMMA) else math.lgamma(a)
    log_density = (a - 1) * math.log(x) - x - log_gamma

    if x < a:  # The power series of the lower tail.
        term = total = x / a
        while term > total * 1e-16:
            a += 1
            term *= x / a
            total += term
        return math.log1p(-math.exp(log_density) * total)

    # Γ(a, x) = xᵃ⁻¹e⁻ˣ + (a − 1)·Γ(a − 1, x), down to a = 0 or a = ½.
    term, total, u = 1.0, 0.0, 1 / x
    while a >= 1 and term > total * 1e-16:
        total += term
        a -= 1
        term *= a * u
    if a == 0.5 and x < 500:
        total += term * math.sqrt(math.pi * x) * math.exp(x) * math.erfc(math.sqrt(x))
    elif a == 0.5:
        total += term * (1 - u / 2 * (1 - 1.5 * u * (1 - 2.5 * u * (1 - 3.5 * u))))
    return log_density + math.log(total)


@part
def surely_enough(df: int, log_p: float) -> float:
    """Return a statistic beyond which ln p is certainly below `log_p` (Laurent–Massart bound)."""
    return df + 2 * (math.sqrt(df * -log_p) - log_p)
