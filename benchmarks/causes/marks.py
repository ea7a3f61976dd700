"""Marks on the target's edges beside causal-learn's FCI, with every variable of random networks as
the target in turn, on 2,000 rows. A mark is wrong if it contradicts the true ancestry. Both use α =
0.01, and FCI uses Fisher's z or G². Time is CPU time for one target, and for the one run that FCI
needs.
"""

import time
from collections import Counter
from collections.abc import Callable
from typing import Any

import mbcore
from benchmarks.causes import peer
from benchmarks.causes.graphs import SMALL, judged, random_network
from benchmarks.timing import Row, duration

SEEDS = range(2000, 2100)
"""No setting was chosen on these. Slower comparisons take only the first few."""
LARGEST_ON_THE_ORACLE = 15
"""On more variables than this, causal-learn's oracle can take many minutes."""


def _timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    began = time.process_time()
    return function(*arguments), time.process_time() - began


def on_the_oracle(seeds: range = SEEDS) -> Row:
    ours, theirs, same = Counter[str](), Counter[str](), list[bool]()
    for seed in seeds:
        network, hidden = random_network("discrete", seed)
        data = network.sample(10, seed, hidden)
        if len(data.names) > LARGEST_ON_THE_ORACLE:
            continue
        for target, expected in peer.fci_on_the_oracle(data).items():
            marks = mbcore.find_causes(data, target, test="oracle", max_conditioning=None).marks
            ours += judged(network.graph, target, marks)
            theirs += judged(network.graph, target, expected)
            for name in {*marks, *expected}:
                same += [
                    name in marks and marks[name][i] == expected.get(name, "  ")[i] for i in (0, 1)
                ]
    return _row("The oracle, no cap", ours, theirs) | {
        "Equal marks": f"{sum(same) / len(same):.1%}"
    }


def on_samples(kind: str, test: str, sizes: range, seeds: range = SEEDS) -> Row:
    ours, theirs, our_time, their_time = Counter[str](), Counter[str](), 0.0, 0.0
    for seed in seeds:
        network, hidden = random_network(kind, seed, sizes)
        data = network.sample(2000, seed, hidden)
        targets = [name for name in data.names if data.varies(name)]
        if seed == seeds[0]:  # Neither pays for its imports.
            peer.fci(data, test)
            mbcore.find_causes(data, targets[0])
        expected, seconds = _timed(peer.fci, data, test)
        their_time += seconds / len(seeds)
        for target in targets:
            found, seconds = _timed(mbcore.find_causes, data, target)
            our_time += seconds / len(seeds) / len(targets)
            ours += judged(network.graph, target, found.marks)
            theirs += judged(network.graph, target, expected[target])
    speed = f"{duration(our_time)} ({duration(their_time)}), ×{their_time / our_time:.0f}"
    return _row(f"{kind.capitalize()}, {sizes[0]} to {sizes[-1]} variables", ours, theirs) | {
        "Time (FCI's)": speed
    }


def _row(title: str, ours: Counter[str], theirs: Counter[str]) -> Row:
    return {"Tests": title} | {
        f"{key.capitalize()} marks (FCI's)": f"{ours[key]:,} ({theirs[key]:,})"
        for key in ("right", "wrong")
    }


def measure() -> list[Row]:
    rows = [on_the_oracle(SEEDS[:30])]
    for kind, test in (("linear", "fisherz"), ("discrete", "gsq")):
        rows += [on_samples(kind, test, SMALL), on_samples(kind, test, range(30, 41), SEEDS[:10])]
    return rows
