"""Bayes factors of regressions under Zellner's g-prior, with g the number of rows."""

import math

import numpy as np

from mbcore import progress
from mbcore.blas import one_thread
from mbcore.independence.regression.factoring import cholesky
from mbcore.kernels import kernel
from mbcore.methods.posterior.threads import in_slices
from mbcore.methods.posterior.variables import Variables

_MOST_LEVELS, _MOST_TERMS = 40, 3000
"""A category with more levels, or more than its share of the terms, enters no regression."""
_BATCH_CELLS = 1 << 22
_STEPS_PER_CALL = 50_000_000
_COLLINEAR = 1e-9


class Regressions:
    """The correlations between all the variables' terms, from which any regression is read."""

    def __init__(self, variables: Variables) -> None:
        p, self.n = variables.codes.shape
        self.numeric = np.isin(np.arange(p), list(variables.scores))
        self.fits = self.numeric | (variables.levels <= min(_MOST_LEVELS, _MOST_TERMS // p))
        self.straight = np.where(self.numeric, 1, variables.levels - 1) * self.fits
        self.curved = np.where(self.numeric, 3, self.straight)
        self.first = self.curved.cumsum() - self.curved
        self.correlation = self._correlations(variables)

    @one_thread()
    def _correlations(self, variables: Variables) -> np.ndarray:
        size = self.curved.sum()
        products, sums = np.zeros((size, size)), np.zeros(size)
        step = max(256, _BATCH_CELLS // size)
        for start in range(0, self.n, step):
            progress.tick()
            rows = slice(start, start + step)
            scores = {x: values[rows] for x, values in variables.scores.items()}
            block = Variables(variables.codes[:, rows], variables.levels, scores)
            terms = np.vstack([block.terms(x) for x in np.flatnonzero(self.fits).tolist()])
            products += terms @ terms.T
            sums += terms.sum(axis=1)
        products -= np.outer(sums, sums / self.n)
        spread = np.sqrt(np.maximum(products.diagonal(), _COLLINEAR))
        return products / np.outer(spread, spread)

    def __call__(self, children: np.ndarray, parents: np.ndarray, widths: np.ndarray) -> np.ndarray:
        """Score families, in which variable x as a parent brings its first `widths[x]` terms."""
        members = np.column_stack([parents, children])
        counts = np.column_stack([widths[parents], self.straight[children]])
        first, out = self.first[members], np.full(len(children), -np.inf)
        side = int(counts.sum(axis=1).max(initial=1))

        def score(at: slice) -> None:
            room = np.empty(side, int), np.empty(side * side)
            _regress(self.correlation, self.n, first[at], counts[at], *room, out[at])

        in_slices(score, len(children), _STEPS_PER_CALL // (side**3 + 1000))
        return out


@kernel
def _regress(
    correlation: np.ndarray,
    n: int,
    first: np.ndarray,
    counts: np.ndarray,
    terms: np.ndarray,
    square: np.ndarray,
    out: np.ndarray,
) -> None:
    """Regress each family's last member on the rest. Skip it if a member has no terms."""
    shrink, side = math.sqrt(n / (n + 1)), len(terms)
    for f in range(len(out)):
        end, fits = 0, True
        for member in range(first.shape[1]):
            fits &= counts[f, member] > 0
            for term in range(first[f, member], first[f, member] + counts[f, member]):
                terms[end] = term
                end += 1
        inputs = end - counts[f, -1]
        if not fits:
            continue
        # The factor compares the spread of the child's terms alone, and after the parents'.
        total = -inputs * counts[f, -1] / 2 * math.log(n + 1)
        for start in (inputs, inputs * 0):
            for i in range(start, end):
                for j in range(start, i + 1):
                    scale = shrink if j < inputs <= i else 1.0
                    square[i * side + j] = scale * correlation[terms[i], terms[j]]
            cholesky(square, side, start, start, end, end, end, _COLLINEAR)
            for i in range(inputs, end):
                if square[i * side + i]:
                    total += (1 - n if start else n - 1) * math.log(square[i * side + i])
        out[f] = total
