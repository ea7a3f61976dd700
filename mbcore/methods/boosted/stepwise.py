"""A stepwise regression on lines, curves, steps, levels and products."""

from collections.abc import Collection, Sequence

import numpy as np

from mbcore import progress
from mbcore.methods.boosted.evidence import Evidence
from mbcore.methods.boosted.shortlist import (
    Shortlist,
    in_order,
    promising,
    rare_shapes,
    within_room,
)
from mbcore.prediction.boosting.regression import Regression
from mbcore.prediction.boosting.screening import Screen, surprise
from mbcore.prediction.boosting.terms import Term, columns_of, is_large, plainest

_MOST_ROUNDS = 10
_MOST_ADDED = 25
_MOST_REFUSED = 6
_MOST_LARGE = 3
_MOST_TOGETHER = 30
_SAFE = 3
"""A part whose Wald statistic is this many times its price is not refitted without."""
_UNRIVALLED = 12
"""Nor is a rival sought for a column at this many times."""

Part = tuple[Term, ...]


class Stepwise:
    """Score tests propose each move, and a refit decides it. `fit` is the regression so far."""

    def __init__(self, screen: Screen, evidence: Evidence, terms: Sequence[Term]) -> None:
        self.screen, self.evidence = screen, evidence
        self.fit = evidence.empty.refit(terms)
        self._alone = screen.singles(evidence.empty).max(axis=0)
        self._large_alone = screen.large(evidence.empty)
        self._seen = {frozenset(terms)}
        self._needed: dict[tuple[Part, int], float] = {}
        """The Wald ratio of each part, holding so many columns in, when a refit last kept it."""
        groups = evidence.groups
        self._inflation = 1 if groups is None else (np.bincount(groups) ** 2).sum() / len(groups)
        """The most by which groups can inflate a statistic."""

    def run(self, rounds: int = _MOST_ROUNDS) -> Regression:
        """Add, drop and exchange terms until nothing changes."""
        for round_ in range(rounds):
            progress.report("Looking for lines, curves and interactions", round_ / _MOST_ROUNDS)
            before, pairs = self.fit, round_ > 0 or bool(self.fit.terms)
            self.evidence.expect(len(columns_of(before.terms) - self.evidence.kept))
            order = in_order(self.screen, before, self._alone)
            shortlist = Shortlist(before, promising(self.screen, before, order, pairs))
            self._add(shortlist)
            self._drop()
            if self.fit is before or round_ == 2:
                self._exchange(shortlist)
                self._add_large()
            if self.fit is before:
                self._add_together()
            stalled = self.fit is before and pairs
            if stalled and not any(map(self._try, rare_shapes(self.screen, before, order))):
                break
        return self.fit

    def _move(self, fit: Regression) -> bool:
        """Go to a fit, unless the search has been there before."""
        if new := frozenset(fit.terms) not in self._seen:
            self._seen.add(frozenset(fit.terms))
            self.fit = fit
        return new

    def _try(self, term: Term) -> bool:
        big = self.fit.refit([*self.fit.terms, term])
        return self.evidence.margin(self.fit, big) > 0 and self._move(big)

    def _offers(self, shortlist: Shortlist, fit: Regression) -> list[tuple[float, Term]]:
        """Rank the terms that may clear the floor by their estimated gain over their price."""
        evidence, paid = self.evidence, columns_of(fit.terms) | self.evidence.kept
        least, offers = 0.8 * evidence.least(fit) / fit.noise, []
        for term, gain in shortlist.gains(fit).items():
            if gain - evidence.of(term)[1] > least / (3 if columns_of([term]) <= paid else 1):
                offers.append((gain - evidence.added_price(term, paid), term))
        return sorted(offers, key=lambda offer: -offer[0])

    def _add(self, shortlist: Shortlist) -> None:
        """Add the best offers, one by one. With groups, many are refused that looked good."""
        refused: set[Term] = set()
        patience = _MOST_REFUSED * min(self._inflation, 6)
        for _ in range(_MOST_ADDED):
            for net, term in self._offers(shortlist, self.fit):
                if net < -1 or len(refused) >= patience:
                    return
                if term not in refused and self._try(term):
                    break
                refused.add(term)
            else:
                return

    def _add_large(self) -> None:
        """Try the large categories late, so that a plainer account of their effect comes first."""
        alone, now = self._large_alone, self.screen.large(self.fit)
        promise = {t: max(now[t], min(alone[t], 3)) for t in now if t not in self.fit.terms}
        for term in sorted(promise, key=lambda t: (-promise[t], -alone[t]))[:_MOST_LARGE]:
            if promise[term] > 2:
                self._try(term)

    def _add_together(self) -> None:
        """Add at once the outsiders that tell most alone, and see which then go.

        Noisy totals of some causes can leave too little for any one cause to pay its way.
        """
        before, evidence, inside = self.fit, self.evidence, columns_of(self.fit.terms)
        strongest = np.argsort(-self._alone, kind="stable")[:_MOST_TOGETHER].tolist()
        outsiders = [j for j in strongest if self._alone[j] > 3 and j not in inside]
        terms = within_room(before, [plainest(j, self.screen.columns[j]) for j in outsiders])
        big, df = before.refit([*before.terms, *terms]), evidence.df(terms)
        gain = before.deviance - big.deviance
        if len(terms) < 2 or surprise(gain / big.noise, df) < 3 or gain < evidence.least(big):
            return
        self.fit = big
        self._drop()
        more = len(columns_of(self.fit.terms)) - len(inside)
        gain = before.deviance - self.fit.deviance - more * evidence.least(big)
        if gain / big.noise <= evidence.price(self.fit.terms) - evidence.price(before.terms) + 1:
            self.fit = before

    def _drop(self) -> None:
        """Drop each term, and each column, that no longer pays its price: the weakest first."""
        before = None
        while self.fit is not before:
            before, parts = self.fit, [*((term,) for term in self.fit.terms), *self._columns()]
            for part, ratio in self._weakest_first(parts, _SAFE * self._inflation):
                rest = columns_of(term for term in before.terms if term not in part)
                key = part, len(columns_of(part) - rest)
                if ratio and ratio > 0.9 * self._needed.get(key, np.inf):
                    continue
                small = self._without(part)
                if self.evidence.margin(small, self.fit) <= 0:
                    self._seen.add(frozenset(small.terms))
                    self.fit = small
                    break
                self._needed[key] = ratio

    def _exchange(self, shortlist: Shortlist) -> None:
        """Put one term in the place of a column's own, if it fits better for the price."""
        price = self.evidence.price
        for part, _ in self._weakest_first(self._columns(), _UNRIVALLED):
            if any(map(is_large, part)) or not {*part} <= {*self.fit.terms}:
                continue
            small = self._without(part)
            own = (small.deviance - self.fit.deviance) / small.noise
            own -= price(self.fit.terms) - price(small.terms)
            offers = [offer for offer in self._offers(shortlist, small) if offer[1] not in part]
            if offers and offers[0][0] > 0.8 * own:
                rival = small.refit([*small.terms, offers[0][1]])
                gain = (self.fit.deviance - rival.deviance) / self.fit.noise
                better = gain > price(rival.terms) - price(self.fit.terms)
                if better and self.evidence.margin(small, rival) > 0:
                    self._move(rival)

    def _without(self, part: Collection[Term]) -> Regression:
        return self.fit.refit([term for term in self.fit.terms if term not in part])

    def _columns(self) -> list[Part]:
        """List the terms of each column that may be dropped."""
        terms = self.fit.terms
        columns = sorted(columns_of(terms) - self.evidence.kept)
        return [tuple(term for term in terms if j in columns_of([term])) for j in columns]

    def _weakest_first(self, parts: Sequence[Part], below: float) -> list[tuple[Part, float]]:
        """Rank parts by their Wald statistic over their price. A large category has none: 0."""
        fit, evidence = self.fit, self.evidence
        covariance, least = np.linalg.inv(fit.curvature), evidence.least(fit) / fit.noise
        ratios = dict.fromkeys(parts, 0.0)
        for part in [part for part in ratios if not any(map(is_large, part))]:
            own = np.r_[*(fit.spans[term] for term in part)]
            coefficients = fit.coefficients[:, own, None]
            solved = np.linalg.solve(covariance[:, own[:, None], own], coefficients)
            wald = (coefficients * solved).sum() / fit.noise
            ratios[part] = wald / max(evidence.price(part), least)
        ranked = sorted(ratios.items(), key=lambda item: item[1] or np.inf)
        return [(part, ratio) for part, ratio in ranked if ratio < below]
