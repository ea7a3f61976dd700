"""How far rows that come in groups overstate the evidence for an effect."""

import numpy as np

from mbcore.prediction.boosting.regression import Regression


def design_effect(fit: Regression, effect: np.ndarray, groups: np.ndarray | None) -> float:
    """Return the factor by which the residuals of a fit, alike within groups, inflate χ².

    `effect` is any number of centred functions × rows. After Moulton, J. Econometrics 32, 1986.
    """
    if groups is None:
        return 1.0
    residuals, weights = fit.slopes

    def within(values: np.ndarray) -> float:
        """Sum the products of every two rows of a group."""
        return sum((np.bincount(groups, row) ** 2).sum() - row @ row for row in values)

    shared = within(residuals) / (within(weights) or np.inf)
    weight = weights.mean(axis=0)
    inflation = (
        shared * within(effect * weight) / (fit.noise * (effect**2 @ weight).sum() or np.inf)
    )
    return 1 + max(float(inflation), 0.0)
