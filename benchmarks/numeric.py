"""Mean F1 of DCMB's blankets over all targets, by test, on random networks of 20 variables.

Each cell averages ten networks. `python -m benchmarks.numeric` prints the table.
"""

from statistics import fmean

import pandas as pd

import mbcore
from benchmarks.names import shuffled
from benchmarks.random_networks import KINDS, simulate
from benchmarks.timing import Row
from mbcore.networks.truth import mean_score

ROWS = (100, 400, 2000, 10_000)
SEEDS = range(10)
SETTINGS = {
    "Default": {},
    "`fisher-z`": {"test": "fisher-z"},
    "`g2`": {"test": "g2"},
}


def measure() -> list[Row]:
    return [
        {"Network": kind} | {name: _cell(kind, options) for name, options in SETTINGS.items()}
        for kind in KINDS
    ]


def _cell(kind: str, options: dict[str, str]) -> str:
    if options.get("test") == "fisher-z" and ("mixed" in kind or "levels" in kind):
        return "–"
    return " ".join(f"{_f1(kind, rows, options):.2f}".removeprefix("0") for rows in ROWS)


def _f1(kind: str, rows: int, options: dict[str, str]) -> float:
    tables = (shuffled(simulate(kind, rows, seed), seed)[0] for seed in SEEDS)
    return fmean(mean_score(mbcore.select_all(t, **options), t.truth).f1 for t in tables)


if __name__ == "__main__":
    print(pd.DataFrame(measure()).to_csv(sep="|", index=False))
