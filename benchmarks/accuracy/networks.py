"""Fresh samples of the bundled networks, with the names shuffled: F1 against the true blankets."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np
import pandas as pd

import mbcore
from benchmarks.names import shuffled
from mbcore.methods import default
from mbcore.networks.truth import score, true_blanket
from mbcore.problem import Problem

NAMES = (
    "lucas",
    "asia",
    "sachs",
    "child",
    "insurance",
    "alarm",
    "hailfinder",
    "hepar2",
    "win95pts",
    "andes",
)
SIZES = (500, 5000)
_TARGETS = 8


def _f1(name: str, rows: int, seed: int, method: str) -> float:
    """Average over a few targets, drawn at random."""
    data = shuffled(mbcore.load_network(name).sample(rows, 700 + seed), seed)[0]
    varying = [target for target in data.names if data.varies(target)]
    targets = np.random.default_rng(seed).permutation(varying)[:_TARGETS].tolist()
    problem = Problem(data)  # It lets the targets share their work.
    results = (
        problem.select(t, default.choose(data, t)[0] if method == "default" else method)
        for t in targets
    )
    return fmean(score(r.selected, true_blanket(r.truth, r.target)).f1 for r in results)


def measure(methods: Sequence[str], seeds: range) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            f"{method}, {rows} rows": {
                name: fmean(_f1(name, rows, seed, method) for seed in seeds) for name in NAMES
            }
            for rows in SIZES
            for method in methods
        }
    )
    table.loc["mean"] = table.mean()
    return table
