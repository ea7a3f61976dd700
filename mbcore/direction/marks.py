"""The marks on the target's edges: FCI's rules, on the comparisons that hold up over subsamples."""

from __future__ import annotations

from mbcore.direction.colliders import Comparison, compare, repeat
from mbcore.direction.surroundings import Surroundings
from mbcore.networks.fci import End, Mark, PartialGraph, Path


class Marks:
    """Directs the edges around a target.

    Only the comparisons behind the target's marks are repeated on subsamples. Those that fail are
    set aside and the rules run again, since a mark may have another proof.
    """

    def __init__(self, around: Surroundings, subsamples: int, seed: int) -> None:
        self.around = around
        self.subsamples = subsamples if around.ci.encoding.test.reads_rows else 0
        self._comparisons: dict[Path, Comparison | None] = {}
        self.withdrawn: dict[End, Comparison] = {}
        """For each mark that was made and did not hold up, a comparison that failed."""
        known = self._known() if around.neighbours else {}
        while True:
            self.graph = PartialGraph(around.adjacent if around.neighbours else {}, self._collides)
            self.graph.orient(known)
            behind = {end: self.behind(end) for x in around.neighbours for end in self.claims(x)}
            new = {c.path: c for used in behind.values() for c in used if not c.repeats}
            if new and self.subsamples:
                repeat(around, list(new.values()), self.subsamples, seed)
            failed = {end: c for end, used in behind.items() for c in used if c.fails(subsamples)}
            if not failed:
                break
            self.withdrawn |= failed
        self.withdrawn = {e: c for e, c in self.withdrawn.items() if e not in self.graph.inferences}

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

    def _collides(self, path: Path) -> bool | None:
        found = self.comparison(path)
        return None if found is None or found.fails(self.subsamples) else found.collides

    def _known(self) -> dict[End, Mark]:
        """Give an arrowhead to what is later or forbidden to cause, and a tail to what must."""
        names, data = self.around.ci.encoding.names, self.around.ci.encoding.data
        known, roles = data.knowledge, data.roles
        found: dict[End, Mark] = {}
        for a, others in self.around.adjacent.items() if known or roles.lags else ():
            for b in sorted(others):
                (cause, ago), (effect, since) = (
                    roles.lags.get(names[x], (names[x], 0)) for x in (b, a)
                )
                if ago < since or (ago == since and known.forbids(cause, effect)):
                    found[a, b] = Mark.ARROW
                elif (names[b], names[a]) in known.required:
                    found[a, b] = Mark.TAIL
        return found
