"""How often the default test finds a dependence that is not there.

`python -m benchmarks.error_rates` prints the table.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.timing import Row
from mbcore.problem import Problem
from mbcore.reading.columns import from_frame

_COLUMNS = 40


class Scenario(NamedTuple):
    """Targets and features that share one cause, and are independent once it is given."""

    rows: int
    feature: str = "number"
    target: str = "number"
    groups: int = 0
    unequal: bool = False
    likeness: float = 1.0
    """The share of a feature's variance that its group decides. A target's is 0.6."""
    censored: bool = False


SCENARIOS = {
    "Numbers": Scenario(400),
    "Two columns of 95% zeros": Scenario(400, "mostly zero", "mostly zero"),
    "95% zeros and a long-tailed category": Scenario(400, "long tail", "mostly zero"),
    "150 groups of 10": Scenario(1500, groups=150),
    "150 unequal groups, binary target": Scenario(1500, "number", "binary", 150, unequal=True),
    "100 unequal groups, categories": Scenario(1500, "levels", "levels", 100, True, 0.5),
    "200 groups, a category of 25 levels": Scenario(1000, "many levels", groups=200),
    "10 groups of 40": Scenario(400, groups=10),
    "Censored": Scenario(500, censored=True),
    "Censored, a category": Scenario(300, "levels", censored=True),
    "Censored, 60 groups of 10": Scenario(600, groups=60, likeness=0.8, censored=True),
}


def measure() -> list[Row]:
    found = {name: p_values(scenario, range(10)) for name, scenario in SCENARIOS.items()}
    return [
        {"Table": name} | {f"α = {a:.0%}": f"{np.mean(p <= a):.1%}" for a in (0.05, 0.01)}
        for name, p in found.items()
    ]


def p_values(scenario: Scenario, seeds: Iterable[int]) -> np.ndarray:
    """Return 1,600 p-values for each seed."""
    return np.concatenate([_p_values(scenario, np.random.default_rng(seed)) for seed in seeds])


def grouped_values(rng: np.random.Generator, group: np.ndarray, likeness: float) -> np.ndarray:
    """Draw standard normal values with this correlation within each group."""
    shared, own = rng.normal(size=group.max() + 1)[group], rng.normal(size=len(group))
    return np.sqrt(likeness) * shared + np.sqrt(1 - likeness) * own


def _p_values(s: Scenario, rng: np.random.Generator) -> list[float]:
    group = np.arange(s.rows) % (s.groups or s.rows)
    if s.unequal:
        sizes = rng.lognormal(size=s.groups)
        group = rng.choice(s.groups, s.rows, p=sizes / sizes.sum())
    cause = grouped_values(rng, group, 1)

    def draw(kind: str, likeness: float) -> np.ndarray:
        return _as_kind(kind, 0.3 * cause + grouped_values(rng, group, likeness))

    features = [f"x{i}" for i in range(_COLUMNS)]
    table = pd.DataFrame({name: draw(s.feature, s.likeness) for name in features})
    found = []
    for _ in range(_COLUMNS):
        y, end = draw(s.target, 0.6), rng.exponential(size=s.rows)
        life = rng.exponential(np.exp(-y)) if s.censored else end
        outcome = {"y": np.minimum(life, end), "died": life < end} if s.censored else {"y": y}
        roles = {"groups": group if s.groups else False, "event": "died" if s.censored else None}
        ci = Problem(from_frame(table.assign(cause=cause, **outcome)), "y", time=False, **roles).ci
        target, given, *xs = map(ci.encoding.variable, ["y", "cause", *features])
        search = ci.search(target, xs)
        search.separate(forced=[given])
        found += [np.exp(search.log_p(x)) for x in xs]
    return found


def _as_kind(kind: str, values: np.ndarray) -> np.ndarray:
    if kind == "number":
        return values
    if kind == "mostly zero":
        return np.maximum(0, values - 1.7)
    shares = {
        "binary": np.ones(2),
        "levels": np.ones(4),
        "many levels": np.ones(25),
        "long tail": np.arange(1, 21) ** -1.5,
    }[kind]
    cuts = np.quantile(values, shares.cumsum()[:-1] / shares.sum())
    return np.char.add("level ", np.searchsorted(cuts, values).astype(str))


if __name__ == "__main__":
    print(pd.DataFrame(measure()).to_csv(sep="|", index=False))
