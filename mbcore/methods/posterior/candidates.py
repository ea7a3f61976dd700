"""Chooses the few variables from which each one may take its parents."""

import numpy as np

from mbcore.methods.posterior.graphs import Graphs
from mbcore.methods.posterior.interactions import hidden_parents
from mbcore.methods.posterior.scores import Scorer

_REQUIRED = 1e7
"""The log prior odds of a required parent, which no table outweighs."""
_FAINT = 0.2


def gains(scorer: Scorer, children: np.ndarray, parents: list[np.ndarray]) -> np.ndarray:
    """Children × variables: what each variable adds to the score of the child's given parents."""
    out = np.full((len(children), scorer.n_variables), -np.inf)
    sizes = np.array([len(given) for given in parents])
    for size in np.unique(sizes):
        group = np.flatnonzero(sizes == size)
        given = np.array([parents[i] for i in group], np.int64).reshape(len(group), size)
        free = np.ones((len(group), scorer.n_variables), bool)
        free[np.arange(len(group))[:, None], np.column_stack([given, children[group]])] = False
        i, x = np.nonzero(free)
        base = scorer(children[group], given)[i] if size else 0
        larger = scorer(children[group[i]], np.column_stack([given[i], x]))
        out[group[i], x] = larger - np.maximum(base, -1e300)
    return out


class Candidates:
    """Each variable's possible parents. At first, its best single ones and their best partners."""

    def __init__(
        self, scorer: Scorer, width: int, forbidden: np.ndarray, required: np.ndarray
    ) -> None:
        """`forbidden` and `required` mark arcs, as parent × child."""
        self._forbidden, self._known = (
            forbidden,
            np.where(forbidden, -np.inf, _REQUIRED * required).T,
        )
        everyone = np.arange(scorer.n_variables)
        self._alone = gains(scorer, everyone, [everyone[:0]] * len(everyone))
        second = gains(scorer, everyone, list(_best(self._alone, 1)))
        ranks = [np.argsort(np.argsort(-g, kind="stable")) for g in (self._alone, second)]
        self.parents = _best(self._known - np.minimum(ranks[0], ranks[1] + 0.5), width)
        self.interactions = np.zeros(len(everyone), int)
        """For each variable, the mask of a set that is worth scoring, however poor its subsets."""
        self.discount = self._known
        """Child × parent: what is taken off the edge's prior cost."""
        self._hidden: np.ndarray | None = None

    def irreversible(self) -> np.ndarray:
        """For each variable, the mask of the candidates that it is known not to cause."""
        known = np.take_along_axis(self._forbidden, self.parents, 1)
        return known @ (1 << np.arange(self.parents.shape[1]))

    def refine(self, scorer: Scorer, graphs: Graphs, width: int) -> None:
        """Favour what is near in the graphs; fill up by what adds to the probable parents."""
        if self._hidden is None:
            self._hidden = hidden_parents(scorer.columns, self._alone)
        arcs = graphs.arcs
        gain = gains(scorer, np.arange(len(arcs)), [np.flatnonzero(row > 0.5) for row in arcs])
        edges, spouses = arcs + arcs.T, (arcs.T @ arcs).round(6)
        self.discount = _hub_discount(arcs) + self._known
        merit = np.maximum(gain, gain.T - 1).clip(-50, 50) + self.discount
        for wanted, least in (
            ((edges @ edges).round(6) > 0.5, -3),
            (spouses > 0.3, 0),
            (edges > 0.02, 1 + 10 * edges + 100 * arcs),
            (self._hidden, 6),
        ):
            merit = np.where(wanted, np.maximum(merit, least), merit)
        self.parents = _best(merit + self._known, width)
        self.interactions = np.take_along_axis(self._hidden, self.parents, 1) @ (
            1 << np.arange(self.parents.shape[1])
        )


def _hub_discount(arcs: np.ndarray) -> np.ndarray:
    """Favour a parent with many other children, as far as this graph has such hubs at all.

    Numbers of children are taken as negative binomial, fitted by their mean and variance.
    Faint arcs do not count, and the mean is at least 1: the rows cannot refute any arc from a
    nearly constant column, which in an empty graph would otherwise grow into a hub.
    """
    arcs = np.where(arcs > _FAINT, arcs, 0)
    children = arcs.sum(axis=0)
    mean = max(children.mean(), 1)
    shape = 1e-9 + mean**2 / max(1e-3, children.var() - mean)
    return np.log(np.maximum(1, (children - arcs + shape) / (mean + shape)))


def _best(merit: np.ndarray, width: int) -> np.ndarray:
    merit = merit.astype(float)
    np.fill_diagonal(merit, np.nan)  # Sorts last.
    return np.sort(np.argsort(-merit, kind="stable")[:, : min(width, len(merit) - 1)])
