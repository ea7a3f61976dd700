"""Simulated tables, from a table in memory to the result, with compilation excluded. In a
questionnaire every column is one common factor plus noise, so all are in the blanket. The other
tables are sparse networks, with three levels to a category. DCMB runs at k = 0.5/0.5.
"""

import json
import sys
from functools import partial

import mbcore
from benchmarks.tables import questionnaire, table
from benchmarks.timing import Row, afresh, best_time, duration, in_child
from mbcore.api import as_dataset

CASES = {
    "Questionnaire, 20,000 × 30 five-point items": ("dcmb", partial(questionnaire, 20_000, 30, 5)),
    "Questionnaire, 200,000 × 60 numbers": ("dcmb", partial(questionnaire, 200_000, 60)),
    "300 × 20,000 categories": ("dcmb", partial(table, 300, 20_000)),
    "300 × 20,000 numbers": ("dcmb", partial(table, 300, 20_000, "numeric")),
    "1,000,000 × 50 categories": ("dcmb", partial(table, 1_000_000, 50)),
    "1,000,000 × 50 numbers": ("dcmb", partial(table, 1_000_000, 50, "numeric")),
    "1,000,000 × 50 categories, Posterior": ("posterior", partial(table, 1_000_000, 50)),
}


def seconds() -> dict[str, float]:
    found = {}
    for title, (method, make) in CASES.items():
        frame, options = make(), {"k_or": 0.5, "k_and": 0.5} if method == "dcmb" else {}
        mbcore.select(frame.iloc[:300, :600], "t", method)  # Its kernels are compiled or loaded.
        run = partial(afresh, mbcore.select, as_dataset(frame), "t", method, **options)
        found[title] = best_time(run)
    return found


def measure() -> list[Row]:
    two, one = (in_child(__name__, NUMBA_NUM_THREADS=threads) for threads in "21")
    return [
        {"Table": title, "Two threads": duration(two[title]), "One thread": duration(one[title])}
        for title in CASES
    ]


if __name__ == "__main__":
    json.dump(seconds(), sys.stdout)
