"""The distinct settings of DCMB for one target: one for each pair of cuts in its two lists."""

from collections.abc import Sequence
from typing import Any

from mbcore.independence.outcomes import Outcome
from mbcore.independence.tester import Tester
from mbcore.methods.blocks.symmetry import and_rule, or_rule
from mbcore.methods.dcmb import and_rank, dcmb, iden_cpc, or_rank, rechecked
from mbcore.methods.selection import Selection
from mbcore.trace import SILENT

Cell = tuple[int, int]
"""How many variables the OR rule re-checks, and how many the AND rule does."""


class KGrid:
    """Answers for any cell on demand, making each re-check once and running DCMB seldom.

    A re-check does not depend on the others, and most change nothing. So a cell has the blanket
    of its *corner*: the smallest cell in which the same re-checks succeed.
    """

    def __init__(self, ci: Tester, target: int, correct_neighbours: bool = False) -> None:
        self.ci, self.target, self.correct_neighbours = ci, target, correct_neighbours
        found = iden_cpc(ci, target)
        self.ranks = or_rank(found), and_rank(found)
        self.shape = len(self.ranks[0]) + 1, len(self.ranks[1]) + 1
        self._latest: tuple[dict[int, int], ...] = ({0: 0}, {0: 0})
        self._selections: dict[Cell, Selection] = {}
        self._remembering = _Remembering(ci)

    def k(self, cell: Cell) -> tuple[float, float]:
        """Return the k_or and k_and of a cell. An empty list has only k = 0."""
        return cell[0] / max(1, self.shape[0] - 1), cell[1] / max(1, self.shape[1] - 1)

    def ks(self, axis: int) -> list[float]:
        """List the values of k along one axis."""
        return [self.k((n, n))[axis] for n in range(self.shape[axis])]

    def cell(self, k_or: float, k_and: float) -> Cell:
        return rechecked(k_or, self.shape[0] - 1), rechecked(k_and, self.shape[1] - 1)

    def round_k(self, cell: Cell) -> tuple[float, float]:
        """Return a cell's k with as few decimals as still give its result."""
        exact = self.k(cell)
        if self.correct_neighbours:
            return exact
        rounded = ((round(exact[0], n), round(exact[1], n)) for n in range(2, 17))
        return next(k for k in rounded if self.cell(*k) == cell)

    def cuts(self, axis: int, ks: Sequence[float]) -> list[int]:
        """Return where each of several values of k cuts one of the lists."""
        return [rechecked(k, self.shape[axis] - 1) for k in ks]

    def latest(self, axis: int, count: int) -> int:
        """Return the rank, from 1, of the last of the first `count` re-checks to succeed, or 0."""
        known, rule = self._latest[axis], (or_rule, and_rule)[axis]
        for rank in range(len(known), count + 1):
            doubted = self.ranks[axis][rank - 1 : rank]
            changes = rule(self.ci, self.target, SILENT, doubted, iden_cpc)
            known[rank] = rank if changes else known[rank - 1]
        return known[count]

    def corner(self, cell: Cell) -> Cell:
        """Return the smallest cell that must give the same result."""
        if self.correct_neighbours:  # k then cuts the neighbours' lists too.
            return cell
        return self.latest(0, cell[0]), self.latest(1, cell[1])

    def selection(self, cell: Cell) -> Selection:
        corner = self.corner(cell)
        if corner not in self._selections:
            options = self.options(corner)
            self._selections[corner] = dcmb(self._remembering, self.target, SILENT, **options)
        return self._selections[corner]

    def options(self, cell: Cell) -> dict[str, Any]:
        """Return the options with which DCMB runs in a cell."""
        k_or, k_and = self.k(cell)
        return {"k_or": k_or, "k_and": k_and, "correct_neighbours": self.correct_neighbours}


class _Remembering(Tester):
    """The same tester, making no single test twice: corners share most of their spouse tests."""

    def __init__(self, ci: Tester) -> None:
        vars(self).update(vars(ci))
        self._outcomes: dict[tuple[int, ...], Outcome] = {}

    def outcome(self, target: int, x: int, given: Sequence[int] = ()) -> Outcome:
        key = (target, x, *given)
        if key not in self._outcomes:
            self._outcomes[key] = super().outcome(target, x, given)
        return self._outcomes[key]
