"""Takes out of any terms what a conditioning set explains."""

import math
from functools import cached_property

import numpy as np

from mbcore.independence.regression.factoring import COLLINEAR, whitened
from mbcore.independence.rows.clusters import Clusters
from mbcore.independence.rows.design import WIDE, Design, Rows, inverse_root

_ROWS_PER_STRATUM = 5


class Residuals:
    """A least-squares regression on some variables, in some grouped rows.

    Categories alone count in every combination if the rows allow it, as they do for G². Otherwise
    the widest category gives the strata, and the other variables are terms.
    """

    def __init__(
        self, design: Design, given: tuple[int, ...], rows: Rows, clusters: Clusters
    ) -> None:
        self._design, self._rows, self.clusters = design, rows, clusters
        strata = sorted((z for z in given if not design.numeric[z]), key=design.width.__getitem__)
        combinations = math.prod(design.width[z] + 1 for z in strata)
        if len(strata) < len(given) or combinations * _ROWS_PER_STRATUM > clusters.n:
            strata = strata[-1:]
        stratum = np.zeros(clusters.n, np.int64)
        for z in strata:
            stratum = stratum * (design.width[z] + 1) + design.codes[z, rows]
        self._strata = Clusters(stratum) if strata else None
        others = [z for z in given if z not in strata and design.width[z] <= WIDE]
        terms = self._centred(design.stacked(others, rows))
        self._basis = inverse_root(terms @ terms.T / clusters.n, COLLINEAR)[0] @ terms
        self.left = clusters.left(clusters.leverage(self._basis) + self._leverage_of_strata())
        """The share of the variance between groups that the regression leaves in view."""

    def of(self, xs: list[int]) -> np.ndarray:
        """Return the whitened residuals of some variables of one kind."""
        terms = np.array([self._design.terms(x, self._rows) for x in xs])
        flat = self._centred(terms.reshape(-1, self.clusters.n))
        flat -= (flat @ self._basis.T / self.clusters.n) @ self._basis
        return whitened(flat.reshape(terms.shape))

    @cached_property
    def cells(self) -> Clusters:
        """The parts into which the strata cut the groups."""
        if self._strata is None:
            return self.clusters
        return Clusters(self.clusters.of_row * self._strata.count + self._strata.of_row)

    def _centred(self, terms: np.ndarray) -> np.ndarray:
        if self._strata is None:
            return terms - terms.mean(axis=1, keepdims=True)
        return terms - (self._strata.sums(terms) / self._strata.sizes).take(self._strata.of_row, 1)

    def _leverage_of_strata(self) -> np.ndarray:
        if self._strata is None:
            return self.clusters.sizes**2 / self.clusters.n
        cell, stratum = (part.sizes[part.of_row] for part in (self.cells, self._strata))
        return self.clusters.sums(cell / stratum)
