"""Nominates columns by a stepwise regression on lines, curves, steps, levels and products."""

from collections.abc import Collection, Sequence

import numpy as np

from mbcore import progress
from mbcore.methods.boosted.evidence import Evidence
from mbcore.methods.boosted.shortlist import Shortlist, in_order, promising, rare_shapes
from mbcore.prediction.boosting.regression import Regression
from mbcore.prediction.boosting.screening import Screen
from mbcore.prediction.boosting.terms import Term, columns_of, is_large

_MOST_ROUNDS = 10
_MOST_ADDED = 25
_MOST_REFUSED = 6
_MOST_LARGE = 3
_SAFE = 3
"""A member whose Wald statistic is this many times its price is not refitted without."""


class Stepwise:
    """Score tests propose each move, and a refit decides it. `fit` is the regression so far."""

    def __init__(self, screen: Screen, evidence: Evidence, terms: Sequence[Term] = ()) -> None:
        self.screen, self.evidence = screen, evidence
        self.fit = evidence.empty.refit(terms)
        self.alone = screen.singles(evidence.empty).max(axis=0)
        self._seen = {frozenset(terms)}

    def run(self) -> Regression:
        """Add, drop and exchange terms until nothing changes."""
        large = self.screen.large(self.evidence.empty)
        for round_ in range(_MOST_ROUNDS):
            progress.report("Looking for lines, curves and interactions", round_ / _MOST_ROUNDS)
            before, pairs = self.fit, round_ > 0
            order = in_order(self.screen, before, self.alone)
            shortlist = Shortlist(before, promising(self.screen, before, order, pairs))
            self._add(shortlist)
            self._drop()
            if self.fit is before and pairs:
                self._exchange(shortlist)
            if self.fit is before or round_ == 2:
                self._add_large(large)
            if (
                self.fit is before
                and pairs
                and not any(map(self._try, rare_shapes(self.screen, before, order)))
            ):
                break
        return self.fit

    def _move(self, fit: Regression) -> bool:
        """Go to a fit, unless the search has been there before."""
        if new := frozenset(fit.terms) not in self._seen:
            self._seen.add(frozenset(fit.terms))
            self.fit = fit
        return new

    def _try(self, term: Term) -> bool:
        if term in self.fit.terms:
            return False
        big = self.fit.refit([*self.fit.terms, term])
        return self.evidence.margin(self.fit, big) > 0 and self._move(big)

    def _offers(self, shortlist: Shortlist, fit: Regression) -> list[tuple[float, Term]]:
        """Rank the terms by their estimated gain over their price."""
        evidence, paid = self.evidence, columns_of(fit.terms) | self.evidence.free
        offers = [
            (
                gain
                - evidence.of(t)[0]
                - sum(evidence.entry[f.column] for f in t if f.column not in paid),
                t,
            )
            for t, gain in shortlist.gains(fit).items()
            if gain > 3
        ]
        return sorted(offers, key=lambda offer: -offer[0])

    def _add(self, shortlist: Shortlist) -> None:
        refused: set[Term] = set()
        for _ in range(_MOST_ADDED):
            for net, term in self._offers(shortlist, self.fit):
                if net < -1 or len(refused) >= _MOST_REFUSED * (
                    1 + 4 * (self.evidence.groups is not None)
                ):
                    return
                if term not in refused and self._try(term):
                    break
                refused.add(term)
            else:
                return

    def _add_large(self, alone: dict[Term, float]) -> None:
        """Try the large categories last, so that a plainer account of their effect comes first."""
        now = self.screen.large(self.fit)
        surprise = {t: max(z, min(alone[t], 3)) for t, z in now.items() if t not in self.fit.terms}
        for term in sorted(surprise, key=lambda t: (-surprise[t], -alone[t]))[:_MOST_LARGE]:
            if surprise[term] > 2:
                self._try(term)

    def _drop(self) -> None:
        """Drop each term, and each column, that no longer pays its price: the weakest first."""
        needed: set[tuple[Term, ...]] = set()
        while doubtful := [part for part in self._doubtful() if part not in needed]:
            for part in doubtful:
                small = self._without(part)
                if self.evidence.margin(small, self.fit) <= 0:
                    self._seen.add(frozenset(small.terms))
                    self.fit = small
                    break
                needed.add(part)

    def _exchange(self, shortlist: Shortlist) -> None:
        """Put one term in the place of a column's own, if it fits better for the price."""
        for part in self._doubtful(6 * _SAFE, terms=False):
            if any(map(is_large, part)):
                continue
            small, price = self._without(part), self.evidence.price
            own = (small.deviance - self.fit.deviance) / small.noise
            own -= price(self.fit.terms) - price(small.terms)
            offers = [offer for offer in self._offers(shortlist, small) if offer[1] not in part]
            if offers and offers[0][0] > 0.8 * own:
                rival = small.refit([*small.terms, offers[0][1]])
                gain = (self.fit.deviance - rival.deviance) / self.fit.noise
                better = gain > price(rival.terms) - price(self.fit.terms)
                if better and self.evidence.margin(small, rival) > 0 and self._move(rival):
                    return

    def _without(self, part: Collection[Term]) -> Regression:
        return self.fit.refit([term for term in self.fit.terms if term not in part])

    def _doubtful(self, safe: float = _SAFE, terms: bool = True) -> list[tuple[Term, ...]]:
        """List each column's terms, and single terms, that may not pay: the weakest first."""
        fit, evidence = self.fit, self.evidence
        parts = [(term,) for term in fit.terms if terms]
        for j in sorted(columns_of(fit.terms) - evidence.free):
            parts.append(tuple(term for term in fit.terms if j in columns_of([term])))
        covariance = np.linalg.inv(fit.curvature)
        least = evidence.least(fit)
        ratios = {}
        for part in dict.fromkeys(parts):
            if any(map(is_large, part)):
                ratios[part] = 1.0
                continue
            own = np.r_[*(fit.spans[term] for term in part)]
            coefficients = fit.coefficients[:, own, None]
            solved = np.linalg.solve(covariance[:, own[:, None], own], coefficients)
            wald = (coefficients * solved).sum() / fit.noise
            ratios[part] = wald / max(evidence.price(part) * evidence.group_size, least)
        return sorted((part for part in ratios if ratios[part] < safe), key=ratios.__getitem__)
