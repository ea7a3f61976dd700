"""PC-stable (Colombo and Maathuis, JMLR 15, 2014), which gives MICI its causal graph."""

from collections import defaultdict
from collections.abc import Sequence, Set
from itertools import combinations

import numpy as np

from mbcore import progress
from mbcore.independence.tester import Tester
from mbcore.independence.walk import TIE
from mbcore.methods.selection import Arcs
from mbcore.networks.orientation import Pattern
from mbcore.trace import Kind, Trace

Triple = tuple[int, int, int]
Separators = dict[frozenset[int], float]
"""Every set found to separate one pair, with the ln p of its test."""


def pc_graph(ci: Tester, nodes: Sequence[int], trace: Trace, rule: str) -> Arcs:
    """Learn the equivalence class over `nodes`. `rule` says how colliders are recognised.

    A required edge is never cut, and nothing is concluded from a collider that is forbidden.
    """
    forbidden, required = (
        {(nodes[a], nodes[b]) for a, b in np.argwhere(marked).tolist()}
        for marked in ci.encoding.data.knowledge.matrices([ci.encoding.names[x] for x in nodes])
    )
    with trace.phase("Skeleton"):
        trace.decided(Kind.NOTE, "pc.start", nodes=nodes)
        adjacent, first = skeleton(ci, nodes, trace, required | {(b, a) for a, b in required})

    with trace.phase("Orientation"):
        pattern = Pattern(adjacent)
        for arc in pattern.add_known(forbidden):
            trace.decided(Kind.NOTE, "pc.known", arc, arcs=[arc])
        triples = list(pattern.triples())
        separators = _all_separators(ci, adjacent, triples)
        colliders, unsure = [], set[Triple]()
        for a, middle, b in triples:
            # Pruning may have taken the members of the only separator from both ends.
            votes = _votes(middle, separators[a, b] or first[a, b], rule)
            if all(votes) and forbidden.isdisjoint([(a, middle), (b, middle)]):
                colliders.append((a, middle, b))
            elif any(votes):
                unsure.add((a, middle, b))
        pattern.add_colliders(colliders)
        for a, middle, b in colliders:
            arcs = [(end, middle) for end in (a, b) if end in pattern.parents[middle]]
            trace.decided(Kind.NOTE, "pc.collider", (middle,), ends=(a, b), arcs=arcs)
        for a, b, number in pattern.apply_meek(unsure):
            trace.decided(Kind.NOTE, "pc.meek", (a, b), rule=number, arcs=[(a, b)])
    return pattern.arcs()


def skeleton(
    ci: Tester, nodes: Sequence[int], trace: Trace, required: Set[tuple[int, int]]
) -> tuple[dict[int, list[int]], dict[tuple[int, int], Separators]]:
    """Cut each edge whose ends some set separates. Return what is left, and the first separators.

    Each size of set draws on the neighbours from before that size, so order does not matter.
    """
    adjacent = {a: set(nodes) - {a} for a in nodes}
    first: dict[tuple[int, int], Separators] = defaultdict(lambda: {frozenset(): 0.0})
    for size in range(ci.cap + 1):
        pools = {a: sorted(others) for a, others in adjacent.items() if len(others) > size}
        for a in progress.steps(pools, f"Cutting edges given sets of {size}"):
            # With nothing given, a pair need not be tried from both ends.
            others = sorted(b for b in adjacent[a] if (size or b > a) and (a, b) not in required)
            search = ci.search(a, ())
            cut = search.separate(others, within=pools[a], smallest=size, largest=size)
            trace.searched(Kind.NOTE, "pc.cut", search, cut)
            for b in cut:
                adjacent[a].remove(b)
                adjacent[b].remove(a)
                if size:
                    first[min(a, b), max(a, b)] = {frozenset(search.deciding_set(b)): 0.0}
    return {a: sorted(others) for a, others in adjacent.items()}, first


def _all_separators(
    ci: Tester, adjacent: dict[int, list[int]], triples: list[Triple]
) -> dict[tuple[int, int], Separators]:
    """Try the ends of each triple given every subset of either end's neighbours."""
    across = defaultdict(set)
    for a, _, b in triples:
        across[a].add(b)
        across[b].add(a)
    found: dict[tuple[int, int], Separators] = defaultdict(dict)
    for a in progress.steps(across, "Looking for colliders"):
        others = sorted(across[a])
        for size in range(min(ci.cap, len(adjacent[a])) + 1):
            for subset in combinations(adjacent[a], size):
                search = ci.search(a, ())
                for b in search.separate(others, forced=subset):
                    found[min(a, b), max(a, b)][frozenset(subset)] = search.log_p(b)
    return found


def _votes(middle: int, separators: Separators, rule: str) -> list[bool]:
    """Ask whether `middle` is a collider: is it missing from most separators, and from the best?"""
    inside = [log_p for subset, log_p in separators.items() if middle in subset]
    outside = [log_p for subset, log_p in separators.items() if middle not in subset]
    if not inside or not outside:
        return [not inside]
    majority = len(outside) > len(inside)
    max_p = max(outside) > max(inside) * (1 - TIE)
    return {"majority": [majority], "max-p": [max_p], "both": [majority, max_p]}[rule]
