"""Compiles every kernel ahead of use: `python -m mbcore.warmup`."""

import multiprocessing
import time

import numpy as np
import pandas as pd

import mbcore
from mbcore.independence.screen import FEWEST_COLUMNS


def compile_all() -> None:
    """Run every method, and every test, on tiny tables."""
    on_categories()
    on_numbers("dcmb")
    on_numbers("posterior")
    on_groups()


def on_categories() -> None:
    data = mbcore.load_network("lucas").sample(300, seed=0)
    for method in mbcore.METHODS:
        mbcore.select(data, "Lung_cancer", method)
    mbcore.select(data, "Lung_cancer", "dcmb", test="oracle")
    wide = np.random.default_rng(0).integers(2, size=(50, 2 * FEWEST_COLUMNS))
    mbcore.select(pd.DataFrame(wide), "0", "dcmb", k_and=1)


def on_numbers(method: str) -> None:
    numbers = np.random.default_rng(0).normal(size=(100, 4)).cumsum(axis=1)
    numeric = pd.DataFrame(numbers, columns=list("abcd"))
    for table in (numeric, numeric.assign(d=numeric.d > 0)):
        mbcore.select(table, "b", method)
    wide = np.random.default_rng(0).normal(size=(50, 2 * FEWEST_COLUMNS))
    mbcore.select(pd.DataFrame(wide), "0", "dcmb")


def on_groups() -> None:
    """Grouped rows have an uncompiled test, which calls the kernel for gaps by itself."""
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 3)), columns=list("abc"))
    table.loc[::2, "c"] = np.nan
    mbcore.select(table, "a", "dcmb", groups=np.arange(200) // 2)


def main() -> None:
    print("Compiling the engine for this computer. This happens once.", flush=True)
    began = time.perf_counter()
    # numba compiles on one core, so a second process takes the numeric test meanwhile.
    beside = multiprocessing.get_context("spawn").Process(target=on_numbers, args=("dcmb",))
    beside.start()
    on_categories()
    beside.join()
    compile_all()
    print(f"Ready after {time.perf_counter() - began:.0f} s.")


if __name__ == "__main__":
    main()
