"""The terms that are worth a closer look, and what each would add to a regression."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri

from mbcore.prediction.boosting.groups import design_effect
from mbcore.prediction.boosting.regression import Regression, spans
from mbcore.prediction.boosting.screening import SHAPES, Screen, surprise
from mbcore.prediction.boosting.terms import Factor, Term, columns_of, is_large, plainest

_MOST_COLUMNS = 60
_MOST_SHAPES = 40
_MOST_PAIRS = 20
_ROOM = 160
"""The most coefficients that the shapes may have between them, and likewise the pairs."""
_PROMISING = 2.0


def in_order(screen: Screen, fit: Regression, alone: np.ndarray) -> list[int]:
    """List the members, and then the other columns by their promise."""
    # A column that resembles a member says little of the residuals, yet it may be the better one.
    promise = np.maximum(screen.singles(fit).max(axis=0), np.minimum(alone, 2 + alone / 100))
    ranked = np.argsort(-promise, kind="stable").tolist()
    return list(dict.fromkeys([*sorted(columns_of(fit.terms)), *ranked]))


def rare_shapes(screen: Screen, fit: Regression, order: Sequence[int]) -> list[Term]:
    """List products of two waves, and of three columns. They cost more to find."""
    waves = screen.pairs(fit, order, 2, ["ripple"])
    return [
        *_within_room(fit, [t for t in waves if waves[t] > 3.5], _ROOM),
        *screen.triple(fit, order),
    ]


def promising(screen: Screen, fit: Regression, order: Sequence[int], pairs: bool) -> list[Term]:
    """List terms that might improve a fit."""
    found, members = screen.singles(fit), sorted(columns_of(fit.terms))
    leading = order[: len(members) + _MOST_COLUMNS]
    terms = _within_room(fit, [plainest(j, screen.columns[j]) for j in leading], 2 * _ROOM)

    best = np.argsort(-found, axis=None, kind="stable")[:_MOST_SHAPES]
    places = zip(*np.unravel_index(best[found.flat[best] > _PROMISING], found.shape), strict=True)
    shapes = [screen.term(SHAPES[i], int(j), fit) for i, j in places]
    terms += _within_room(fit, shapes, _ROOM)
    own = [j for j in members if screen.numeric[j]]
    terms += [screen.term(shape, j, fit) for j in own for shape in ("raw", "bend", "step")]
    terms += [on_raw_values(term) for term in shapes if term[0].shape == "line"]
    if pairs:
        products = _within_room(fit, list(screen.pairs(fit, order, _MOST_PAIRS)), _ROOM)
        terms += products + [on_raw_values(term) for term in products[:3]]
    return terms


def on_raw_values(term: Term) -> Term:
    return tuple(Factor(f.column, "raw") if f.shape == "line" else f for f in term)


def _within_room(fit: Regression, terms: Sequence[Term], room: int) -> list[Term]:
    chosen = []
    for term in terms:
        if not is_large(term) and 0 < (size := len(fit.basis[term])) <= min(room, fit.spare / 2):
            chosen.append(term)
            room -= size
    return chosen


class Shortlist:
    """Some terms, with their products summed once at the weights of `fit`."""

    def __init__(self, fit: Regression, terms: Sequence[Term]) -> None:
        blocks = {term: fit.basis[term] for term in (*fit.spans, *terms)}
        self.spans = spans(blocks, first=1)
        self.matrix = np.vstack([fit.matrix[0], *blocks.values()])
        self.products = np.empty((len(fit.prediction), len(self.matrix), len(self.matrix)))
        for products, weights in zip(self.products, fit.slopes[1], strict=True):
            scaled = fit.within(self.matrix, weights) * np.sqrt(weights)
            products[:] = scaled @ scaled.T + fit.loss.penalty * np.eye(len(scaled))

    def gains(self, fit: Regression, also: Sequence[Term] = ()) -> dict[Term, float]:
        """Estimate the χ² that each term would add to a fit of some of the others, and `also`."""
        given = {*fit.spans, *also}
        inside = np.r_[0, *(span for term, span in self.spans.items() if term in given)]
        shared = self.products[:, inside]
        explained = np.linalg.inv(shared[:, :, inside]) @ shared
        pulls = fit.slopes[0] @ self.matrix.T / np.sqrt(fit.noise)
        pulls -= np.einsum("ki,kij->kj", pulls[:, inside], explained)
        own = np.diagonal(self.products, axis1=1, axis2=2) - (shared * explained).sum(axis=1)
        alone = (pulls**2 / own.clip(min=1e-9)).sum(axis=0).tolist()
        gains = {}
        for term, span in self.spans.items():
            if term in given:
                continue
            if span.stop - span.start == 1:
                gains[term] = alone[span.start]
            else:
                block = self.products[:, span, span] - shared[:, :, span].mT @ explained[:, :, span]
                pull = pulls[:, span, None]
                gains[term] = float((pull * np.linalg.solve(block, pull)).sum())
        return gains


REL, MARG = 2.5, 0.05


def related_and_echoes(
    screen: Screen, empty: Regression, groups: np.ndarray | None
) -> tuple[list[int], list[int]]:
    found = screen.singles(empty).copy()
    alone = found.max(axis=0)
    order = np.argsort(-alone, kind="stable")[:_MOST_COLUMNS]
    order = order[alone[order] > -ndtri(MARG / len(alone))].tolist()
    found[0] += 1
    terms = _within_room(
        empty, [screen.term(SHAPES[found[:, j].argmax()], j, empty) for j in order], 2 * _ROOM
    )
    shortlist = Shortlist(empty, terms)
    df = np.array([max(len(empty.basis[t]) - 1, 1) * len(empty.prediction) for t in terms])
    inflation = np.array([design_effect(empty, empty.basis[term], groups) for term in terms])
    gains = shortlist.gains(empty)
    least = surprise(np.array([gains[term] for term in terms]) / inflation, df)
    clear = least > -ndtri(MARG / len(alone))
    for i, term in enumerate(terms):
        gains = shortlist.gains(empty, [term])
        left = surprise(
            np.array([gains[t] for t in terms[i + 1 :]]) / inflation[i + 1 :], df[i + 1 :]
        )
        least[i + 1 :] = np.minimum(least[i + 1 :], left)
    ranked = [i for i in np.argsort(-least, kind="stable") if clear[i]]
    return [terms[i][0].column for i in ranked if least[i] > REL], [
        terms[i][0].column for i in ranked if least[i] < 2
    ]
