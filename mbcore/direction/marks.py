"""The marks on the target's edges: FCI's rules, on the comparisons that hold up over subsamples."""

from __future__ import annotations

from collections import Counter

from mbcore.direction.colliders import Comparison, compare, repeat
from mbcore.direction.surroundings import Surroundings
from mbcore.networks.fci import End, Mark, PartialGraph, Path

FEWEST_CLASHES, MOST_CLASHING = 3, 0.3
"""The tests are incoherent if they deny so many, and such a share, of the colliders that arise."""


class Marks:
    """Directs the edges around a target.

    Marks that the tests dispute stay circles. The comparisons behind the target's marks are then
    repeated on subsamples; those that fail are set aside and the rules run again, since a mark may
    have another proof.
    """

    def __init__(self, around: Surroundings, subsamples: int, seed: int) -> None:
        self.around = around
        self.subsamples = subsamples if around.ci.encoding.test.reads_rows else 0
        self._adjacent = around.adjacent if around.neighbours else {}
        self._comparisons: dict[Path, Comparison | None] = {}
        self.disputed: dict[End, Comparison] = {}
        """For each arrowhead that was made and taken back, a comparison that says otherwise."""
        self.withdrawn: dict[End, Comparison] = {}
        """For each mark that was made and did not hold up, a comparison that failed."""
        self.coherent = True
        """Whether the tests can be read as one graph. If not, none of them gives a mark."""
        self._given = self._known()
        while True:
            self._orient()
            behind = {end: self.behind(end) for x in around.neighbours for end in self.claims(x)}
            new = {c.path: c for used in behind.values() for c in used if not c.repeats}
            if new and self.subsamples:
                repeat(around, list(new.values()), self.subsamples, seed)
            failed = {end: c for end, used in behind.items() for c in used if c.fails(subsamples)}
            if not failed:
                return
            self.withdrawn |= failed

    def _orient(self) -> None:
        """Run the rules until no mark is disputed."""
        while True:
            self.graph = PartialGraph(self._adjacent, self._collides, self.disputed.keys())
            self.graph.orient(self._given)
            if not self.coherent or not self._dispute():
                return

    def _dispute(self) -> bool:
        """Take back each arrowhead whose meetings with others the tests mostly deny."""
        graph, support, against = self.graph, Counter[End](), dict[End, list[Comparison]]()
        for a, b, c in graph.triples():
            meet = graph.mark(a, b) is graph.mark(c, b) is Mark.ARROW
            if meet and (found := self._usable((a, b, c))):
                for end in ((a, b), (c, b)):
                    if found.collides:
                        support[end] += 1
                    else:
                        against.setdefault(end, []).append(found)
        clashes = sum(map(len, against.values())) // 2
        if clashes >= FEWEST_CLASHES and clashes > MOST_CLASHING * (clashes + support.total() // 2):
            self.coherent = False
            return True
        new = {
            end: found[0]
            for end, found in against.items()
            if len(found) > support[end] and not self._is_given(end)
        }
        self.disputed |= new
        return bool(new)

    def _is_given(self, arrowhead: End) -> bool:
        return arrowhead in self._given or self._given.get(arrowhead[::-1]) is Mark.TAIL

    def claims(self, x: int) -> list[End]:
        """List the marked ends of a neighbour's edge with the target. A tail speaks for both."""
        ends = (x, self.around.target), (self.around.target, x)
        tails = [end for end in ends if self.graph.mark(*end) is Mark.TAIL]
        return tails or [end for end in ends if end in self.graph.inferences]

    def comparison(self, path: Path) -> Comparison | None:
        """Return what the tests say of the last but one variable of a path."""
        if len(path) == 3 and path[0] > path[2]:
            path = path[::-1]
        if path not in self._comparisons:
            self._comparisons[path] = compare(self.around, path)
        return self._comparisons[path]

    def behind(self, end: End) -> list[Comparison]:
        """List the comparisons on which a mark rests."""
        paths = (path for step in self.graph.proof(end).values() for path in step.paths)
        return [found for path in paths if (found := self.comparison(path))]

    def _usable(self, path: Path) -> Comparison | None:
        found = self.comparison(path)
        return found if found and self.coherent and not found.fails(self.subsamples) else None

    def _collides(self, path: Path) -> bool | None:
        found = self._usable(path)
        return found.collides if found else None

    def _known(self) -> dict[End, Mark]:
        """Give an arrowhead to what is later or forbidden to cause, and a tail to what must."""
        names, data = self.around.ci.encoding.names, self.around.ci.encoding.data
        known, roles = data.knowledge, data.roles
        found: dict[End, Mark] = {}
        for a, others in self._adjacent.items() if known or roles.lags else ():
            for b in sorted(others):
                (cause, ago), (effect, since) = (
                    roles.lags.get(names[x], (names[x], 0)) for x in (b, a)
                )
                if ago < since or (ago == since and known.forbids(cause, effect)):
                    found[a, b] = Mark.ARROW
                elif (names[b], names[a]) in known.required:
                    found[a, b] = Mark.TAIL
        return found
