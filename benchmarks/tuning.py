"""The whole k map beside one run of DCMB at 1/1, and one fit of SA-DCMB with naive Bayes.

As `python -m benchmarks.tuning`, it measures SA-DCMB's accuracy or tests the conjectures about k.
"""

import argparse
from functools import cache, partial
from itertools import product

import numpy as np
import pandas as pd

import mbcore
from benchmarks.names import shuffled
from benchmarks.timing import Row, best_time, duration, reference
from mbcore.evaluation import k_surfaces
from mbcore.evaluation.cross_validation import cross_validate

SETS = ("leuk", "arcene", "prostate", "dexter", "madelon", "spambase")
SAMPLES = (("alarm", 5000), ("pigs", 1000))


@cache
def real(name: str) -> mbcore.Dataset:
    return mbcore.read_table(reference() / "real" / f"{name}.csv.gz", types="category")


def measure() -> list[Row]:
    networks = {name: mbcore.load_network(name) for name, _ in SAMPLES}
    cases = [
        (f"{name}, {rows:,} rows", networks[name].sample(rows, 0), networks[name].default_target)
        for name, rows in SAMPLES
    ]
    rows = []
    for title, data, target in [
        *cases,
        *((name, real(name), "class") for name in ("spambase", "prostate")),
    ]:
        select = partial(mbcore.select, data, target)
        cells = len(mbcore.k_map(data, target))
        run, whole, tuned, folded = (
            best_time(work, repeats=9, budget=1)
            for work in (
                partial(select, "dcmb", k_or=1, k_and=1),
                partial(mbcore.k_map, data, target),
                partial(select, "sa-dcmb"),
                partial(select, "sa-dcmb", inner_folds=5),
            )
        )
        rows.append(
            {
                "Data": title,
                "Cells": f"{cells:,}",
                "Run at 1/1": duration(run),
                "Whole map": duration(whole),
                "SA-DCMB": duration(tuned),
                "With 5 inner folds": duration(folded),
            }
        )
    return rows


def accuracy(name: str, seeds: range, inner_folds: list[int]) -> dict[tuple[str, int], float]:
    """Return naive Bayes's mean test accuracy over the given folds, in %, by method and seed."""
    folds = np.loadtxt(reference() / "real" / f"{name}_folds.txt", dtype=int)
    found = {}
    for seed in seeds:
        data, new = shuffled(real(name), seed)
        run = partial(cross_validate, data, new["class"], folds=folds, classifiers=["nb"])
        for k_or in (0, 0.5):
            found[f"DCMB {k_or}/0", seed] = run("dcmb", k_or=k_or).means["nb.accuracy"]
        for inner in inner_folds:
            means = run("sa-dcmb", inner_folds=inner or None, seed=seed).means
            found[f"{inner} inner folds" if inner else "SA-DCMB", seed] = means["nb.accuracy"]
            if not inner:
                walks = (means[f"nb.walk{n}"] for n in (1, 2, 3))
                found["best of three (optimistic)", seed] = max(walks)
    return {key: 100 * value for key, value in found.items()}


def conjectures(name: str) -> dict[str, str]:
    """Return the lead of OR over AND with fewer rows than columns, and with the paper's sizes."""
    network = mbcore.load_network(name)
    sizes = (len(network.variables) * 3 // 4, *k_surfaces.SIZES, 20_000)
    samples = (shuffled(network.sample(n, seed), seed)[0] for n, seed in product(sizes, range(10)))
    tested = k_surfaces.contests(list(map(k_surfaces.surface, samples)))
    cells = (f"{c.leads.mean():+.3f} ± {c.margin:.3f} {c.verdict}" for c in tested)
    return dict(zip(("¾ of the columns", *map(str, sizes[1:])), cells, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("accuracy", "conjectures"))
    parser.add_argument("--seeds", type=int, default=3, help="seeds 0, 1, ... for the accuracy")
    parser.add_argument("--inner-folds", type=int, nargs="+", default=[0, 5], help="0: one split")
    arguments = parser.parse_args()
    if arguments.what == "conjectures":
        names = ("child", "insurance", "alarm", "hepar2", "win95pts")
        print(pd.DataFrame({name: conjectures(name) for name in names}).T.to_string())
        return
    seeds = range(arguments.seeds)
    table = pd.DataFrame({name: accuracy(name, seeds, arguments.inner_folds) for name in SETS})
    table["mean"] = table.mean(axis=1)
    print(table.round(2).to_string(), "\n\nOver seeds:")
    print(table.groupby(level=0).mean().round(2).to_string())


if __name__ == "__main__":
    main()
