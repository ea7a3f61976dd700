"""The target's blanket, and the edges around it, before any of them has a direction."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Collection, Sequence
from functools import cached_property

from mbcore import progress
from mbcore.independence.outcomes import Outcome
from mbcore.independence.tester import Tester
from mbcore.methods.blocks.max_min import mmpc
from mbcore.methods.blocks.neighbours import Neighbours

REACH = 3
"""Steps from the target. Marks that rest on anything farther off are too often wrong."""
MOST_VARIABLES = 40
"""The region stops growing once so many variables have had their neighbours sought."""
_STRICTER = 10
"""Since every variable is tried as a member, it must pass at α divided by this, unless it is
one of the few that share a child with the target."""


class Surroundings:
    """A skeleton by MMPC and the AND rule, grown in rings around the target.

    The oracle never errs, so with it the rings go on as far as the edges do.
    """

    def __init__(self, ci: Tester, target: int) -> None:
        self.ci, self.target = ci, target
        self._runs: dict[int, Neighbours] = {}
        self._cut: dict[frozenset[int], tuple[int, ...]] = {}
        self._through: dict[int, tuple[int, ...]] = {}
        self._required: dict[int, set[int]] = {}
        known = ci.encoding.data.knowledge
        for edge in known.required and known.among(ci.encoding.data.names).required:
            a, b = map(ci.encoding.variable, edge)
            if a is not None and b is not None and a != b and not {a, b} & {*ci.kept}:
                self._required.setdefault(a, set()).add(b)
                self._required.setdefault(b, set()).add(a)
        self.blanket = self._blanket()
        self.neighbours = sorted(self._linked(target) & {*self.blanket})

    def separators(self, a: int, b: int) -> list[tuple[int, ...]]:
        """List the sets that were found to separate two variables."""
        found = (self.run(a).separator(b), self.run(b).separator(a))
        return [s for s in (*found, self._cut.get(frozenset((a, b)))) if s is not None]

    def run(self, x: int) -> Neighbours:
        """Return a variable's own search for its neighbours."""
        if x not in self._runs:
            progress.tick()
            self._runs[x] = mmpc(self.ci, x)
        return self._runs[x]

    def spouses(self) -> dict[int, list[int]]:
        """Give each member that is no neighbour the members that it is linked to, if any."""
        found = {}
        for x in (x for x in self.blanket if x not in self.neighbours):
            linked = [z for z in self.blanket if x in self.run(z).members]
            if linked and x not in self.run(self.target).members:
                found[x] = [z for z in linked if z in self.neighbours] or linked
        return found

    def admitted_given(self, x: int) -> Sequence[int]:
        """Return a set given which a member that is no neighbour depends on the target."""
        return self._through.get(x) or [z for z in self.blanket if z != x]

    @cached_property
    def adjacent(self) -> dict[int, set[int]]:
        """The edges among the variables near the target."""
        exact = not self.ci.encoding.test.reads_rows
        steps = {self.target: 0} | dict.fromkeys(self.neighbours, 1)
        queue = deque(self.neighbours)
        while queue and (exact or (steps[queue[0]] < REACH and len(self._runs) < MOST_VARIABLES)):
            x = queue.popleft()
            for y in sorted(self._linked(x) - steps.keys()):
                steps[y] = steps[x] + 1
                queue.append(y)
        region = steps.keys()
        return {x: self._linked(x, region) for x in sorted(region)}

    def _linked(self, a: int, among: Collection[int] | None = None) -> set[int]:
        own = {*self.run(a).members, *self._required.get(a, ())}
        return {b for b in own if (among is None or b in among) and self._stands(a, b)}

    def _stands(self, a: int, b: int) -> bool:
        if b in self._required.get(a, ()):
            return True
        return a in self.run(b).members and not (self._cut and frozenset((a, b)) in self._cut)

    def _blanket(self) -> list[int]:
        """Find neighbours and spouses, and then whatever hidden variables add to them."""
        ci, target = self.ci, self.target
        own, near = self.run(target), self._linked(target)
        for child in progress.steps(sorted(near), "Looking for spouses"):
            for y in sorted({*self.run(child).members} - {target, *own.members, *self._through}):
                given = own.separator(y)
                if given is None or child in given:
                    continue
                if ci.outcome(target, y, (*given, child)) is Outcome.DEPENDENT:
                    self._through[y] = (*given, child)
        members = {*near, *own.members, *self._through}
        while more := self.telling(members):
            members.add(more[0])

        required, strict = self._required.get(target, set()), math.log(ci.alpha / _STRICTER)
        sure = required | {x for x in near - required if own.search.log_p(x) <= strict}
        for x in sorted(members - sure):
            level = math.log(ci.alpha) if x in self._through else strict
            if ci.test(target, x, sorted(members - {x})).log_p > level:  # NaN if undecided.
                members.remove(x)
        # As in FCI's second stage, it may take more than neighbours to separate two variables.
        if members - near:
            search = ci.search(target, ())
            for x in search.separate(sorted(near - required), within=sorted(members), smallest=2):
                self._cut[frozenset((target, x))] = search.deciding_set(x)
        return sorted(members)

    def telling(self, given: Collection[int]) -> list[int]:
        """List, strongest first, the variables that surely depend on the target given some."""
        level = math.log(self.ci.alpha / max(_STRICTER, self.ci.n_variables))
        search = self.ci.search(self.target)
        search.close(given)
        search.separate(given=sorted(given))
        return [x for x in search.dependent() if search.log_p(x) <= level]
