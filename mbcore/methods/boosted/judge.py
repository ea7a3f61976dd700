"""Scores any set of columns on rows that its model did not learn from."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from mbcore import progress, threads
from mbcore.methods.boosted.evidence import floor
from mbcore.methods.boosted.sample import Sample
from mbcore.prediction.boosting import held_out
from mbcore.prediction.boosting.regression import Regression
from mbcore.prediction.boosting.terms import columns_of, plainest

_CLEAR = 0.6
"""How far past the z of the best of the useless columns a gain must be, to count as clear."""
_WORTH_SHARING = 20_000
"""Predictions times members. With fewer, the time goes to Python, which threads cannot share."""


class Verdict(NamedTuple):
    """What a column adds to a list."""

    with_it: float
    without_it: float
    """The mean losses on held-out rows."""
    worth: float
    """Their difference, as a share of the loss with no columns."""
    z: float
    """The difference over its standard error."""
    floor: float
    least_z: float

    @property
    def earned(self) -> bool:
        return self.worth > self.floor and self.z > self.least_z


class Judge:
    """Its model is the terms of `fit` that a set of columns allows, with trees on top.

    With a `least` worth, every column must reach it, and by a clear gain.
    """

    def __init__(
        self, sample: Sample, fit: Regression, kept: Collection[int], least: float = 0.0
    ) -> None:
        self._least = least
        self.sample, self.kept, self.fit = sample, frozenset(kept), fit.shrunk()
        self.fitted = columns_of(fit.terms)
        self._tests = [fold.test for fold in sample.folds]
        self._trains = [np.bincount(fold.train, None, sample.n_rows) for fold in sample.folds]
        self._losses: dict[frozenset[int], np.ndarray] = {}
        self.baseline = max(float(self._held_out(frozenset()).mean()), 1e-12)
        """The mean loss of a model that knows no column."""

    def regression(self, columns: Collection[int]) -> Regression:
        terms = [term for term in self.fit.terms if columns_of([term]) <= {*columns}]
        bare = sorted({*columns} - columns_of(terms))
        if len(terms) == len(self.fit.terms) and not bare:
            return self.fit
        plain = [plainest(j, self.sample.columns[j]) for j in bare]
        fit = self.fit.refit(terms + plain)
        return fit.refit(fit.terms, fit.shrinkage(plain)) if plain else fit

    def _held_out(self, columns: frozenset[int]) -> np.ndarray:
        if columns not in self._losses:
            fit, own = self.regression(columns), [self.sample.columns[j] for j in sorted(columns)]
            folds = [
                held_out.plant(own, fit.loss, start, fold.train)
                for fold, start in zip(self.sample.folds, fit.on(self._trains), strict=True)
            ]
            self._losses[columns] = held_out.boost(folds, self._tests)[0] * fit.loss.unit
        return self._losses[columns]

    def loss(self, columns: Collection[int]) -> float:
        """Return the mean loss with these columns and the kept ones."""
        return float(self._held_out(self.kept.union(columns)).mean())

    def z(self, fewer: Collection[int], more: Collection[int]) -> float:
        """Return the fall in loss over its standard error, which counts a group as one case."""
        falls = self._held_out(self.kept.union(fewer)) - self._held_out(self.kept.union(more))
        spread = falls - falls.mean()
        if self.sample.groups is not None:
            spread = np.bincount(self.sample.groups[np.concatenate(self._tests)], spread)
        return float(falls.sum() / (np.sqrt((spread**2).sum()) or np.inf))

    def verdicts(self, xs: Sequence[int], members: Collection[int]) -> dict[int, Verdict]:
        """Judge several of the members, on all cores if there are enough rows."""
        judge, label = partial(self.verdict, members=members), "Judging each feature"
        if self.fit.prediction.size * len(members) < _WORTH_SHARING:
            return {x: judge(x) for x in progress.steps(xs, label)}
        self.loss(members)  # Or each thread would work it out.
        return dict(zip(xs, threads.in_turn(judge, xs, label), strict=True))

    def verdict(self, x: int, members: Collection[int]) -> Verdict:
        """Judge a column beside the members, whether or not it is one of them.

        One that the regression did not fit has passed no test yet, so its gain must be clear.
        """
        fewer, more = {*members} - {x}, {*members, x}
        with_it, without_it = self.loss(more), self.loss(fewer)
        # On held-out rows, a gain has about half the z that it has in the fit.
        clear = _CLEAR - float(ndtri(0.05 / len(self.sample.columns))) / 2
        return Verdict(
            with_it,
            without_it,
            worth=(without_it - with_it) / self.baseline,
            z=self.z(fewer, more),
            floor=max(floor(with_it / self.baseline, len(more)), self._least),
            least_z=0.0 if x in self.fitted and not self._least else clear,
        )
