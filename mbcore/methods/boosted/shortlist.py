"""The terms that are worth a closer look, and what each would add to a regression."""

from collections.abc import Iterable, Sequence

import numpy as np

from mbcore.methods.boosted.corners import corners
from mbcore.prediction.boosting.regression import Regression, spans
from mbcore.prediction.boosting.screening import SHAPES, Screen
from mbcore.prediction.boosting.terms import Factor, Term, columns_of, is_large, plainest

_MOST_COLUMNS = 60
_MOST_SHAPES = 40
_MOST_PAIRS = 20
_ROOM = 200
"""The most coefficients that the plain terms may have between them; likewise shapes and pairs."""
_PROMISING, _CLEAR = 2.0, 3.5


def in_order(screen: Screen, fit: Regression, alone: np.ndarray) -> list[int]:
    """List the members, then the rest by promise. `alone` is each one's surprise by itself."""
    # A column that resembles a member says little of the residuals, yet it may be the better one.
    promise = np.maximum(screen.singles(fit).max(axis=0), np.minimum(alone, 2 + alone / 100))
    ranked = np.argsort(-promise, kind="stable").tolist()
    return list(dict.fromkeys([*sorted(columns_of(fit.terms)), *ranked]))


def promising(screen: Screen, fit: Regression, order: Sequence[int], pairs: bool) -> list[Term]:
    """List terms that might improve a fit."""
    found, members = screen.singles(fit), sorted(columns_of(fit.terms))
    leading = order[: len(members) + _MOST_COLUMNS]
    terms = within_room(fit, [plainest(j, screen.columns[j]) for j in leading])

    best = np.argsort(-found, axis=None, kind="stable")[:_MOST_SHAPES]
    places = zip(*np.unravel_index(best[found.flat[best] > _PROMISING], found.shape), strict=True)
    shapes = [screen.term(SHAPES[i], int(j), fit) for i, j in places]
    terms += within_room(fit, shapes)
    own = [j for j in members if screen.numeric[j]]
    terms += [screen.term(shape, j, fit) for j in own for shape in ("raw", "bend", "step")]
    terms += [on_raw_values(term) for term in shapes if term[0].shape == "line"]
    if pairs:
        products = within_room(fit, list(screen.pairs(fit, order, _MOST_PAIRS)))
        terms += products + [on_raw_values(term) for term in products[:3]]
        terms += corners(screen, fit, order)
    return terms


def rare_shapes(screen: Screen, fit: Regression, order: Sequence[int]) -> list[Term]:
    """List products of two waves, and of three columns. They cost more to find."""
    found = screen.pairs(fit, order, 2, ["ripple"]) | screen.triple(fit, order)
    return within_room(fit, [term for term in found if found[term] > _CLEAR])


def on_raw_values(term: Term) -> Term:
    """Return a term with the numbers themselves in the place of their normal scores."""
    return tuple(Factor(f.column, "raw") if f.shape == "line" else f for f in term)


def within_room(fit: Regression, terms: Iterable[Term]) -> list[Term]:
    """Take new terms in order while there is room, passing over any that the rows cannot bear."""
    chosen, room = [], _ROOM
    for term in terms:
        new = not is_large(term) and term not in fit.spans
        if new and 0 < (size := len(fit.basis[term])) <= min(room, max(fit.spare / 2, 1)):
            chosen.append(term)
            room -= size
    return chosen


class Shortlist:
    """The terms of a fit and some others, with their products summed once at its weights."""

    def __init__(self, fit: Regression, terms: Sequence[Term]) -> None:
        blocks = {term: fit.basis[term] for term in (*fit.spans, *terms)}
        self.spans = spans(blocks)
        self.matrix = np.vstack([fit.matrix[0], *blocks.values()])
        self.products = fit.products(self.matrix, fit.slopes[1])
        self.products += fit.loss.penalty * np.eye(len(self.matrix))

    def gains(
        self, fit: Regression, also: Sequence[Term] = (), among: Iterable[Term] | None = None
    ) -> dict[Term, float]:
        """Estimate the χ² that each term would add to a fit of some of the others, and `also`."""
        given = {*fit.spans, *also}
        inside = np.r_[0, *(span for term, span in self.spans.items() if term in given)]
        shared = self.products[:, inside]
        explained = np.linalg.inv(shared[:, :, inside]) @ shared
        pulls = fit.slopes[0] @ self.matrix.T / np.sqrt(fit.noise)
        pulls -= np.einsum("ki,kij->kj", pulls[:, inside], explained)
        own = np.diagonal(self.products, axis1=1, axis2=2) - (shared * explained).sum(axis=1)
        alone = (pulls**2 / own.clip(min=1e-9)).sum(axis=0).tolist()

        def gain(span: slice) -> float:
            if span.stop - span.start == 1:
                return alone[span.start]
            block = self.products[:, span, span] - shared[:, :, span].mT @ explained[:, :, span]
            pull = pulls[:, span, None]
            return float((pull * np.linalg.solve(block, pull)).sum())

        terms = self.spans if among is None else among
        return {term: gain(self.spans[term]) for term in terms if term not in given}
