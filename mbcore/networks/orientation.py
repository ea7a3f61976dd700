"""Directs the edges of a skeleton: what is known, then colliders, then Meek's rules."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from itertools import combinations
from typing import Generic, TypeVar

Node = TypeVar("Node", bound=Hashable)


class Pattern(Generic[Node]):
    """A graph whose edges are directed one at a time, never into a cycle."""

    def __init__(self, adjacent: Mapping[Node, Iterable[Node]]) -> None:
        self.adjacent = {a: list(others) for a, others in adjacent.items()}
        self.parents: dict[Node, set[Node]] = defaultdict(set)
        self.disputed: set[frozenset[Node]] = set()
        """Edges that are pulled or forbidden both ways, which stay undirected."""
        self._has_known = False

    def triples(self) -> Iterator[tuple[Node, Node, Node]]:
        """Yield each a – middle – b whose ends are not adjacent."""
        for middle, others in self.adjacent.items():
            for a, b in combinations(others, 2):
                if b not in self.adjacent[a]:
                    yield a, middle, b

    def add_known(self, forbidden: Set[tuple[Node, Node]]) -> list[tuple[Node, Node]]:
        """Direct each edge that is forbidden one way, and list those arcs."""
        known = []
        for a, others in self.adjacent.items():
            for b in (b for b in others if (b, a) in forbidden):
                if (a, b) in forbidden or not self._direct(a, b):
                    self.disputed.add(frozenset((a, b)))
                else:
                    known.append((a, b))
        self._has_known = bool(known)
        return known

    def add_colliders(self, colliders: Iterable[tuple[Node, Node, Node]]) -> None:
        wanted = dict.fromkeys((end, middle) for a, middle, b in colliders for end in (a, b))
        for a, b in wanted:
            if (b, a) in wanted or not self._direct(a, b):
                self.disputed.add(frozenset((a, b)))

    def apply_meek(
        self, unsure: Set[tuple[Node, Node, Node]] = frozenset()
    ) -> list[tuple[Node, Node, int]]:
        """Direct what the colliders imply, concluding nothing from the `unsure` triples.

        Returns each new arc with the number of its rule (Meek, UAI 1995).
        """
        directed: list[tuple[Node, Node, int]] = []
        while True:
            before = len(directed)
            for a, others in self.adjacent.items():
                for b in others:
                    rule = self._is_open(a, b) and self._rule(a, b, unsure)
                    if rule and self._direct(a, b):
                        directed.append((a, b, rule))
            if len(directed) == before:
                return directed

    def arcs(self) -> list[tuple[Node, Node]]:
        """List the arcs, with an undirected edge as two opposite ones."""
        pairs = ((a, b) for a, others in self.adjacent.items() for b in others)
        return [(a, b) for a, b in pairs if b not in self.parents[a]]

    def _is_open(self, a: Node, b: Node) -> bool:
        directed = a in self.parents[b] or b in self.parents[a]
        return not directed and frozenset((a, b)) not in self.disputed

    def _rule(self, a: Node, b: Node, unsure: Set[tuple[Node, Node, Node]]) -> int:
        def no_collider(c: Node, d: Node) -> bool:
            return d not in self.adjacent[c] and (c, a, d) not in unsure and (d, a, c) not in unsure

        if any(no_collider(c, b) for c in self.parents[a]):
            return 1
        if any(a in self.parents[c] for c in self.parents[b]):
            return 2
        beside = [c for c in self.adjacent[a] if c in self.parents[b] and self._is_open(a, c)]
        if any(no_collider(c, d) for c, d in combinations(beside, 2)):
            return 3
        # Only an arc that was known beforehand can make the fourth rule apply.
        near = self.parents[b].intersection(self.adjacent[a]) if self._has_known else ()
        above = (c for d in near for c in self.parents[d] if c in self.adjacent[a])
        return 4 if any(self._is_open(a, c) and no_collider(c, b) for c in above) else 0

    def _direct(self, a: Node, b: Node) -> bool:
        above, stack = {a}, [a]
        while stack:
            new = self.parents[stack.pop()] - above
            above |= new
            stack += new
        if b not in above:
            self.parents[b].add(a)
        return b not in above
