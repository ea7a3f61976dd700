"""The posterior method: every target of a network, or the class of a real data set, with the peak
memory that the run adds.

As `python -m benchmarks.posterior TABLE`, it prints one of the tables of its accuracy.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from importlib.metadata import distribution
from pathlib import Path
from statistics import fmean

import numpy as np
import pandas as pd

import mbcore
from benchmarks.names import shuffled
from benchmarks.random_networks import KINDS, simulate
from benchmarks.timing import Row, best_time, duration, isolated
from benchmarks.tuning import SETS, real
from mbcore.evaluation.calibration import bands
from mbcore.evaluation.k_surfaces import surface
from mbcore.networks.bundled import NETWORKS
from mbcore.networks.graph_files import read_graph
from mbcore.networks.truth import mean_score

SIZES = (500, 1000, 5000)
PUBLISHED = ("alarm", "alarm3", "child3")
UNSEEN = ("sachs", "water", "barley", "mildew", "insurance10")
SEEDS = (31, 32, 33)


def measure() -> list[Row]:
    mbcore.select(mbcore.load_network("asia").sample(100), "lung", "posterior")
    samples = {name: mbcore.load_network(name).sample(5000) for name in ("alarm", "andes")}
    runs: dict[str, Callable[[str], object]]
    runs = {f"{n}, 5,000 rows": partial(mbcore.select_all, d) for n, d in samples.items()}
    runs |= {name: partial(mbcore.select, real(name), "class") for name in (*SETS, "semeion")}
    rows = []
    for title, run in runs.items():
        seconds, peak = isolated(partial(best_time, partial(run, "posterior")), 120)
        rows.append({"Data": title, "Time": duration(seconds), "Memory (MB)": round(peak)})
    return rows


def published(folder: Path) -> Iterator[mbcore.Dataset]:
    """Yield the nine published samples, each with its true graph."""
    for name in PUBLISHED:
        for rows in SIZES:
            data = mbcore.read_table(folder / "networks" / f"{name}_{rows}.txt")
            yield data.with_truth(read_graph(folder / "networks" / f"{name}_graph.txt", data.names))


def with_gaps(data: mbcore.Dataset, share: float) -> mbcore.Dataset:
    """Blank a share of the cells at random."""
    rng = np.random.default_rng(0)
    codes = np.where(rng.random(data.codes.shape) < share, -1, data.codes)
    numbers = np.where(rng.random(data.numbers.shape) < share, np.nan, data.numbers)
    return replace(data, codes=codes, numbers=numbers)


def _f1(data: mbcore.Dataset, method: str, **options: float) -> float:
    return mean_score(mbcore.select_all(data, method, **options), data.truth).f1


def against_truth(cells: dict[tuple[str, int], list[mbcore.Dataset]]) -> list[Row]:
    """Compare with DCMB cell by cell, and print how well the probabilities hold over them all."""
    rows, judged = [], []
    for (name, size), samples in cells.items():
        runs = [(mbcore.select_all(data, "posterior"), data.truth) for data in samples]
        judged += [(result, truth) for results, truth in runs for result in results.values()]
        rows.append(
            {
                "Network": name,
                "Rows": size,
                "DCMB": fmean(_f1(data, "dcmb") for data in samples),
                "DCMB, tuned": fmean(surface(data).scores[..., -1].max() for data in samples),
                "Posterior": fmean(mean_score(*run).f1 for run in runs),
            }
        )
    print(pd.DataFrame(bands(judged)).round(3).to_csv(sep="|", index=False))
    return rows


def _unseen() -> list[Row]:
    examples = distribution("pgmpy").locate_file("pgmpy/utils/example_models")
    cells: dict[tuple[str, int], list[mbcore.Dataset]] = {}
    for name in UNSEEN:
        network = mbcore.load_network(name if name in NETWORKS else f"{examples}/{name}.bif.gz")
        for n in SIZES:
            cells[name, n] = [shuffled(network.sample(n, n + seed), seed)[0] for seed in SEEDS]
    return against_truth(cells)


def _mixed() -> list[Row]:
    cases = {kind: [[simulate(kind, n, s) for s in SEEDS] for n in (200, 2000)] for kind in KINDS}
    cases["mixed, 10% missing"] = [[with_gaps(d, 0.1) for d in ds] for ds in cases["mixed"]]
    return [
        {"Table": kind}
        | {
            f"{method}, {samples[0].n_rows}": fmean(_f1(data, method) for data in samples)
            for samples in sizes
            for method in ("dcmb", "posterior")
        }
        for kind, sizes in cases.items()
    ]


TABLES: dict[str, Callable[[], list[Row]]] = {"unseen": _unseen, "mixed": _mixed}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=TABLES)
    table = pd.DataFrame(TABLES[parser.parse_args().table]())
    print(table.to_csv(sep="|", index=False, float_format="%.3f"))
    print(table.select_dtypes(float).mean().round(4).to_string())
