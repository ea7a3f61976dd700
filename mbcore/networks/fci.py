"""FCI's orientation rules (Zhang, Artificial Intelligence 172, 2008), each mark with its proof.

A mark at B on the edge between A and B is a claim about ancestry, whatever is hidden: an arrowhead
says that B is no cause of A, even through others, and a tail that it is one. Rows are taken not to
have been selected by their values, so rules 5 to 7 never apply.

Departure: a rule uses a triple only if the tests have decided it (Ramsey et al., UAI 2006).
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from enum import StrEnum
from itertools import combinations, pairwise, product
from typing import NamedTuple


class Mark(StrEnum):
    CIRCLE = "circle"
    ARROW = "arrow"
    TAIL = "tail"


End = tuple[int, int]
"""The end at the second variable of the edge between two."""
Path = tuple[int, ...]


class Inference(NamedTuple):
    """Why an end has its mark."""

    mark: Mark
    rule: str
    """ "known", "collider", or Zhang's number for it, as in "R1"."""
    paths: Sequence[Path] = ()
    """The paths on which the tests were asked whether the last but one variable is a collider."""
    ends: Sequence[End] = ()
    """The earlier marks that it rests on."""


class PartialGraph:
    """A partial ancestral graph, whose circles are replaced one at a time.

    `collider(path)` says whether the last but one variable of a path, whose two ends are not
    adjacent, is a collider on it; or None if the tests leave that open. The `disputed` ends stay
    circles.
    """

    def __init__(
        self,
        adjacent: Mapping[int, Set[int]],
        collider: Callable[[Path], bool | None],
        disputed: Set[End] = frozenset(),
    ) -> None:
        self.adjacent, self.collider, self.disputed = adjacent, collider, disputed
        self.inferences: dict[End, Inference] = {}
        self._arrows: set[End] = set()
        self._tails: set[End] = set()
        self._sorted = {a: sorted(others) for a, others in adjacent.items()}

    def mark(self, a: int, b: int) -> Mark:
        """Return the mark at `b` on its edge with `a`."""
        return found.mark if (found := self.inferences.get((a, b))) else Mark.CIRCLE

    def orient(self, known: Mapping[End, Mark]) -> None:
        """Apply what is known, then the colliders, then the rules until none applies."""
        for end, mark in known.items():
            self._set(end, Inference(mark, "known"))
        for triple in filter(self.collider, self.triples()):
            self._collide(triple)
        # The rules on paths are slower and rest on more tests, so they wait for the others.
        near, far = (self._r1, self._r2, self._r3, self._r8), (self._r4, self._r9, self._r10)
        while self._apply(near) or self._apply(far):
            pass

    def triples(self) -> Iterator[Path]:
        """Yield each a – b – c whose ends are not adjacent."""
        for b, others in self._sorted.items():
            yield from ((a, b, c) for a, c in combinations(others, 2) if c not in self.adjacent[a])

    def proof(self, end: End) -> dict[End, Inference]:
        """Return the inferences that lead to a mark, in the order in which they were made."""
        needed, stack = {end}, [end]
        while stack:
            new = {*self.inferences[stack.pop()].ends} - needed
            needed |= new
            stack += new
        return {end: why for end, why in self.inferences.items() if end in needed}

    def _apply(self, rules: Iterable[Callable[[int, int], Inference | None]]) -> bool:
        before = len(self.inferences)
        circles = [(a, b) for b, others in self._sorted.items() for a in others]
        circles = [end for end in circles if end not in self.inferences]
        for rule, (a, b) in product(rules, circles):
            if (a, b) not in self.inferences and (found := rule(a, b)):
                self._set((a, b), found)
        return len(self.inferences) > before

    def _set(self, end: End, why: Inference) -> None:
        if end in self.inferences or end in self.disputed:
            return
        if why.mark is Mark.TAIL and (end[::-1] in self._tails or end[::-1] in self.disputed):
            return
        self.inferences[end] = why
        (self._tails if why.mark is Mark.TAIL else self._arrows).add(end)
        if why.mark is Mark.TAIL:  # Nothing causes its own cause.
            self._set(end[::-1], Inference(Mark.ARROW, "acyclic", ends=[end]))

    def _collide(self, triple: Path) -> None:
        """Put arrowheads at the middle of a triple, unless it is known to cause an end."""
        a, b, c = triple
        if (a, b) not in self._tails and (c, b) not in self._tails:
            for end in ((a, b), (c, b)):
                self._set(end, Inference(Mark.ARROW, "collider", [triple]))

    def _passes(self, a: int, b: int, c: int) -> bool:
        """Say whether a – b – c is unshielded and surely no collider."""
        return a != c and c not in self.adjacent[a] and self.collider((a, b, c)) is False

    def _between(self, a: int, c: int) -> Iterator[int]:
        return (b for b in self._sorted[a] if b in self.adjacent[c])

    # Each rule is asked about the circle at its second argument.

    def _r1(self, c: int, b: int) -> Inference | None:
        """a *→ b o–* c, with no collider at b: b → c."""
        for a in self._sorted[b]:
            if (a, b) in self._arrows and self._passes(a, b, c):
                return Inference(Mark.TAIL, "R1", [(a, b, c)], [(a, b)])
        return None

    def _r2(self, a: int, c: int) -> Inference | None:
        """a → b *→ c, or a *→ b → c: a *→ c."""
        for b in self._between(a, c):
            for tail, arrow in (((b, a), (b, c)), ((c, b), (a, b))):
                if tail in self._tails and arrow in self._arrows:
                    return Inference(Mark.ARROW, "R2", ends=[tail, arrow])
        return None

    def _r3(self, d: int, b: int) -> Inference | None:
        """a *→ b ←* c, and no collider at a *–* d *–* c: d *→ b."""
        for a, c in combinations((a for a in self._between(d, b) if (a, b) in self._arrows), 2):
            if self._passes(a, d, c):
                return Inference(Mark.ARROW, "R3", [(a, d, c)], [(a, b), (c, b)])
        return None

    def _r4(self, c: int, b: int) -> Inference | None:
        """d *→ … ↔ a ←* b o–* c, each collider a parent of c: the tests of d and c decide b."""
        paths = deque((a, b, c) for a in self._between(b, c) if self._leads(a, b, c))
        seen = {b, c, *(path[0] for path in paths)}
        while paths:
            path: Path = paths.popleft()
            for d in self._sorted[path[0]]:
                if d in seen or (d, path[0]) not in self._arrows:
                    continue
                longer = (d, *path)
                if d in self.adjacent[c]:
                    if self._leads(d, path[0], c):
                        seen.add(d)
                        paths.append(longer)  # type: ignore[arg-type]
                elif (collides := self.collider(longer)) is not None:
                    triples = zip(longer, longer[1:-2], longer[2:], strict=False)
                    ends = [end for u, v, w in triples for end in ((u, v), (w, v), (c, v))]
                    return Inference(Mark.ARROW if collides else Mark.TAIL, "R4", [longer], ends)
        return None

    def _leads(self, a: int, onward: int, c: int) -> bool:
        return (onward, a) in self._arrows and (c, a) in self._tails

    def _r8(self, c: int, a: int) -> Inference | None:
        """a → b → c: a → c."""
        for b in self._between(a, c):
            if (b, a) in self._tails and (c, b) in self._tails:
                return Inference(Mark.TAIL, "R8", ends=[(b, a), (c, b)])
        return None

    def _r9(self, c: int, a: int) -> Inference | None:
        """a o→ c, and an uncovered, possibly directed path from a round to c: a → c."""
        for b in self._sorted[a] if (a, c) in self._arrows else ():
            if self._passes(c, a, b) and (path := self._onward(a, b, {c}).get(c)):
                return Inference(Mark.TAIL, "R9", _triples((c, *path)))
        return None

    def _r10(self, c: int, a: int) -> Inference | None:
        """a o→ c, and such paths to parents of c that leave a by no collider: a → c."""
        parents = {b for b in self.adjacent[c] if (c, b) in self._tails}
        if (a, c) not in self._arrows or len(parents) < 2:
            return None
        reached = ((b, self._onward(a, b, parents)) for b in self._sorted[a] if b != c)
        paths = [found[min(found)] for _, found in reached if found]
        for one, other in combinations(paths, 2):
            if self._passes(one[1], a, other[1]):
                triples = _triples((*one[::-1], *other[1:]))
                return Inference(Mark.TAIL, "R10", triples, [(c, one[-1]), (c, other[-1])])
        return None

    def _onward(self, a: int, b: int, goals: Set[int]) -> dict[int, Path]:
        """Find the goals that a would cause if it caused b, each with a shortest such path."""
        paths: deque[Path] = deque([(a, b)] if (b, a) not in self._arrows else [])
        seen, found = {(a, b)}, dict[int, Path]()
        while paths:
            *_, u, v = path = paths.popleft()
            if v in goals:
                found.setdefault(v, path)
                continue
            for w in self._sorted[v]:
                is_open = (v, w) not in seen and (w, v) not in self._arrows and w not in path
                if is_open and self._passes(u, v, w):
                    seen.add((v, w))
                    paths.append((*path, w))
        return found


def _triples(path: Path) -> list[Path]:
    return [(a, b, c) for (a, b), (_, c) in pairwise(pairwise(path))]
