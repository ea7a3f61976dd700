"""Corrects a test for groups of rows.

The score is the product of the two variables' residuals, given the conditioning set, and is judged
by its variance from group to group. Between two numbers this is the cluster-robust test of a
regression coefficient. A design effect corrects the plain statistic instead where the score has too
many terms for the groups, and for what G² finds beyond the score, from stratum to stratum.
"""

import numpy as np

from mbcore.independence.encoding import Encoding
from mbcore.independence.interpreted import UNDECIDED, BatchTest, Figures
from mbcore.independence.rows.clusters import Clusters, Likeness
from mbcore.independence.rows.design import WIDE, Design
from mbcore.independence.rows.residuals import Residuals

_MOST_SCORES = 36
_GROUPS_PER_SCORE = 3


class Grouped:
    """A `BatchTest` around `plain`, which takes the rows for independent cases."""

    def __init__(self, encoding: Encoding, curved: np.ndarray, plain: BatchTest) -> None:
        groups = encoding.data.roles.groups
        assert groups is not None
        order = groups.argsort(kind="stable")
        self._plain, self._groups = plain, groups[order]
        self._design = Design(encoding, encoding.fine.codes, curved, order)
        self._all = Clusters(self._groups)
        self._known: dict[int, tuple[float, float]] = {}

    def __call__(self, target: int, given: tuple[int, ...], xs: list[int]) -> list[Figures]:
        found = dict(zip(xs, self._plain(target, given, xs), strict=True))
        design, suspect = self._design, [x for x in xs if found[x][0] > 0]
        for rows, alike in design.by_rows([target, *given], suspect):
            clusters = self._all if isinstance(rows, slice) else Clusters(self._groups[rows])
            if clusters.count < 2:
                found |= dict.fromkeys(alike, UNDECIDED)
                continue
            residuals = Residuals(design, given, rows, clusters)
            b = self._terms(residuals, [target])
            for run in design.by_kind(alike):
                plain, df = np.array([found[x] for x in run]).T
                statistic = self._corrected(residuals, target, b, run, plain, df)
                found |= zip(run, zip(statistic, df.astype(int), strict=True), strict=True)
        return [found[x] for x in xs]

    def _corrected(
        self,
        residuals: Residuals,
        target: int,
        b: np.ndarray | None,
        xs: list[int],
        plain: np.ndarray,
        df: np.ndarray,
    ) -> np.ndarray:
        clusters, a = residuals.clusters, self._terms(residuals, xs)
        i, j = self._pairs(xs[0], target, clusters)
        if a is None or b is None or not len(i):
            x, y = self._likeness(clusters, xs, a), self._likeness(clusters, [target], b)
            return clusters.moulton(plain, df, x, y, residuals.left)

        scores = a[:, i] * b[:, j]
        rho = (
            clusters.correlations(a)[:, i[:, None], i] * clusters.correlations(b)[:, j[:, None], j]
        )
        naive = (scores.sum(axis=2) ** 2).sum(axis=1) / clusters.n
        # The plain statistic is the smaller where it has allowed for rare values or for misfit.
        statistic = clusters.robust(
            scores, rho, clusters.kurtosis(a) * clusters.kurtosis(b), residuals.left
        ) * np.fmin(1, plain / (naive + 1e-9))
        if (more := df > len(i)).any():
            cells = residuals.cells
            effect = cells.design_effect(cells.likeness(a).mean * cells.likeness(b).mean)
            statistic += more * (plain - naive).clip(0) / effect
        return statistic

    def _terms(self, residuals: Residuals, xs: list[int]) -> np.ndarray | None:
        return residuals.of(xs) if self._design.width[xs[0]] <= WIDE else None

    def _pairs(self, x: int, y: int, clusters: Clusters) -> np.ndarray:
        """List the terms of `x` and of `y` whose products are the score, or none if too many."""
        design = self._design
        shape = min(design.width[x], WIDE), min(design.width[y], WIDE)
        i, j = pairs = np.indices(shape).reshape(2, -1)
        if design.numeric[x] and design.numeric[y]:  # Curves meet only the other's plain score.
            pairs = pairs[:, i * j == 0]
        most = np.clip(clusters.count / _GROUPS_PER_SCORE, 1, _MOST_SCORES)
        return pairs if pairs.shape[1] <= most else pairs[:, :0]

    def _likeness(self, clusters: Clusters, xs: list[int], terms: np.ndarray | None) -> Likeness:
        if terms is not None:
            return clusters.likeness(terms)
        return Likeness(*np.array([self._likeness_of_levels(x) for x in xs]).T)

    def _likeness_of_levels(self, x: int) -> tuple[float, float]:
        if x not in self._known:
            codes = self._design.codes[x]
            self._known[x] = Clusters(self._groups[codes >= 0]).likeness_of_levels(
                codes[codes >= 0]
            )
        return self._known[x]
