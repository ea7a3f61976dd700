"""Do methods differ over several data sets? Demšar, JMLR 7, 2006."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from mbcore.errors import InputError
from mbcore.words import listed


@dataclass(frozen=True)
class Ranking:
    """The Friedman and Iman–Davenport tests, and Nemenyi's critical difference."""

    mean_ranks: dict[str, float]
    """Best first. The best possible is 1."""
    n_data_sets: int
    chi2: float
    chi2_p: float
    f: float
    f_p: float
    critical_difference: float
    alpha: float

    @property
    def significant(self) -> bool:
        """Whether the Iman–Davenport test rejects the idea that all the methods are alike."""
        return self.f_p <= self.alpha

    @property
    def first(self) -> list[str]:
        """The methods with the best mean rank."""
        best = min(self.mean_ranks.values())
        return [name for name, value in self.mean_ranks.items() if math.isclose(value, best)]

    def differ(self, one: str, other: str) -> bool:
        """Say whether Nemenyi's test tells two methods apart."""
        gap = abs(self.mean_ranks[one] - self.mean_ranks[other])
        return self.significant and gap >= self.critical_difference

    def cliques(self) -> list[list[str]]:
        """List the longest runs of methods in which no two can be told apart."""
        names = list(self.mean_ranks)
        found: list[list[str]] = []
        for i, first in enumerate(names):
            run = [name for name in names[i:] if not self.differ(first, name)]
            if len(run) > 1 and (not found or run[-1] != found[-1][-1]):
                found.append(run)
        return found

    def to_dict(self) -> dict[str, Any]:
        """Return plain data for JSON, in which an infinite F is None."""
        extras = {"significant": self.significant, "cliques": self.cliques()}
        return asdict(self) | extras | {"f": self.f if math.isfinite(self.f) else None}

    def verdict(self) -> str:
        """Say in words what the tests found."""
        first = self.first
        figures = (
            f"Friedman χ² = {self.chi2:.2f}, p = {self.chi2_p:.2g}; "
            f"Iman–Davenport F = {self.f:.2f}, p = {self.f_p:.2g}"
        )
        if not self.significant:
            return f"These {self.n_data_sets} data sets do not tell the methods apart ({figures})."
        behind = [name for name in self.mean_ranks if self.differ(first[0], name)]
        ranks, verb = ("ranks first", "is") if len(first) == 1 else ("tie for first", "are")
        lead = f"{listed(first, 30)} {ranks}, " + (
            f"and {verb} clearly ahead of {listed(behind, 30)}."
            if behind
            else "but no gap reaches the critical difference."
        )
        return f"The methods differ over these {self.n_data_sets} data sets ({figures}). {lead}"


def rank(table: pd.DataFrame, higher_is_better: bool = True, alpha: float = 0.05) -> Ranking:
    """Test a table with a row per data set and a column per method.

    Ties share their mean rank, and failed runs, given as NaN, share the worst ranks. Unlike
    SciPy's, the statistic has no correction for ties, which makes it slightly cautious.

    Parameters
    ----------
    table : DataFrame
        At least two rows and two columns of scores.
    higher_is_better : bool
        False for a cost, such as time.
    alpha : float
        The level of the tests.

    Returns
    -------
    Ranking

    Examples
    --------
    >>> scores = pd.DataFrame({"A": [0.9, 0.8, 0.7], "B": [0.5, 0.9, None], "C": [0.4, 0.1, 0.6]})
    >>> list(rank(scores).mean_ranks)
    ['A', 'B', 'C']
    """
    from scipy import stats

    n, m = table.shape
    if n < 2 or m < 2:
        raise InputError("A rank test needs at least two data sets and two methods. Add some.")
    # Rounding keeps the order of a sum from splitting a true tie.
    ranks = table.round(10).rank(axis=1, ascending=not higher_is_better, na_option="bottom")
    means = ranks.mean().sort_values(kind="stable")
    chi2 = 12 * n / (m * (m + 1)) * float(((means - (m + 1) / 2) ** 2).sum())
    unanimous = math.isclose(chi2, n * (m - 1))
    f = math.inf if unanimous else (n - 1) * chi2 / (n * (m - 1) - chi2)
    # F's tail is zero at infinity, but the chance that n random orders agree is known exactly.
    f_p = math.factorial(m) ** (1 - n) if unanimous else stats.f.sf(f, m - 1, (m - 1) * (n - 1))
    return Ranking(
        mean_ranks={str(name): float(value) for name, value in means.items()},
        n_data_sets=n,
        chi2=chi2,
        chi2_p=float(stats.chi2.sf(chi2, m - 1)),
        f=f,
        f_p=float(f_p),
        critical_difference=critical_difference(m, n, alpha),
        alpha=alpha,
    )


def critical_difference(n_methods: int, n_data_sets: int, alpha: float = 0.05) -> float:
    """Return the gap in mean rank at which Nemenyi's test tells two methods apart.

    Parameters
    ----------
    n_methods, n_data_sets : int
    alpha : float
        The level of the test.

    Returns
    -------
    float

    Examples
    --------
    >>> round(critical_difference(4, 14), 2)
    1.25
    """
    from scipy.stats import studentized_range

    q = studentized_range.ppf(1 - alpha, n_methods, np.inf) / math.sqrt(2)
    return float(q * math.sqrt(n_methods * (n_methods + 1) / (6 * n_data_sets)))
