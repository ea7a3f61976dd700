"""Variables as matrices of terms. Rows lie along the last axis, and candidates along the first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from mbcore import progress
from mbcore.data.batches import batches
from mbcore.independence.encoding import Encoding
from mbcore.independence.memo import Memo
from mbcore.independence.regression.curves import with_curves

Rows: TypeAlias = np.ndarray | slice

WIDE = 16
"""A category with more terms than this is better read from its codes."""
_BATCH_CELLS = 1 << 17


class Design:
    """Gives any variable's terms, with the rows in a chosen order."""

    def __init__(
        self, encoding: Encoding, codes: np.ndarray, curved: np.ndarray, order: np.ndarray
    ) -> None:
        self.numeric, self._scores = encoding.as_number, encoding.scores
        self._slot, self._order = self.numeric.cumsum() - 1, order
        self.codes, self._complete = codes[:, order], encoding.fine.complete
        levels = self.codes.max(axis=1, initial=1)
        self.width: list[int] = np.where(self.numeric, np.where(curved, 3, 1), levels).tolist()
        """Each variable's number of terms. A category has none for its first level."""
        self._terms = Memo(64 << 20)

    def terms(self, x: int, rows: Rows) -> np.ndarray:
        """Return terms × rows, as `moments.py` defines them."""
        if (found := self._terms.get(x)) is None:
            if self.numeric[x]:
                found = with_curves(self._scores[self._slot[x], self._order], self.width[x])
            else:
                found = (self.codes[x] == np.arange(1, self.width[x] + 1)[:, None]).astype(float)
            self._terms.put(x, found, found.nbytes)
        return found if isinstance(rows, slice) else found.take(rows, axis=1)

    def stacked(self, variables: Sequence[int], rows: Rows) -> np.ndarray:
        """Return the terms of several variables, one after another."""
        nothing = np.empty((0, len(self._order[rows])))
        return np.vstack([nothing, *(self.terms(x, rows) for x in variables)])

    def by_rows(self, fixed: Sequence[int], xs: Sequence[int]) -> Iterator[tuple[Rows, list[int]]]:
        """Yield the candidates that leave the same rows, together with those rows."""
        gappy = [z for z in fixed if not self._complete[z]]
        if whole := [x for x in xs if self._complete[x]]:
            yield self._present(gappy), whole
        for x in xs:
            if not self._complete[x]:
                yield self._present([*gappy, x]), [x]

    def _present(self, gappy: list[int]) -> Rows:
        return np.flatnonzero((self.codes[gappy] >= 0).all(axis=0)) if gappy else slice(None)

    def by_kind(self, xs: Sequence[int]) -> Iterator[list[int]]:
        """Yield runs of candidates whose terms have one shape, few enough to stay in the cache."""
        kinds = defaultdict(list)
        for x in xs:
            kinds[self.width[x], self.numeric[x]].append(x)
        for (width, _), alike in kinds.items():
            for run in batches(len(alike), width * len(self._order), _BATCH_CELLS):
                progress.tick()
                yield alike[run]


def inverse_root(matrices: np.ndarray, floor: float) -> tuple[np.ndarray, np.ndarray]:
    """Return W with W·M·Wᵀ = I, apart from directions below `floor`, and the ranks."""
    values, vectors = np.linalg.eigh(matrices)
    kept = values > floor
    return (vectors * (kept / np.sqrt(np.maximum(values, floor)))[..., None, :]).mT, kept.sum(-1)
