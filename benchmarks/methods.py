"""Every method at its defaults, for one target, once: the time, then the memory that it adds at
its peak. Small is 1,000 × 37, tall 1,000,000 × 50 and wide 300 × 20,000; all are sparse simulated
networks. Dense is semeion, 1,593 × 257. A dash is a refusal by a stated limit.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import mbcore
from benchmarks.tables import table
from benchmarks.timing import Row, duration, isolated, reference
from mbcore.api import as_dataset
from mbcore.warmup import compile_all

LIMIT = 10
"""Seconds after which a run is ended."""
SHAPES: dict[str, Callable[[], Any]] = {
    "Small": partial(table, 1000, 37),
    "Tall, categories": partial(table, 1_000_000, 50),
    "Tall, numbers": partial(table, 1_000_000, 50, "numeric"),
    "Wide, categories": partial(table, 300, 20_000),
    "Wide, numbers": partial(table, 300, 20_000, "numeric"),
    "Wide, with gaps": partial(table, 300, 20_000, "missing"),
    "Dense": lambda: mbcore.read_table(reference() / "real/semeion.csv.gz"),
}


def _seconds(data: mbcore.Dataset, method: str) -> float:
    began = time.perf_counter()
    try:
        mbcore.select(data, "t" if "t" in data.names else "class", method)
    except mbcore.InputError:
        return 0
    return time.perf_counter() - began


def cell(method: str, data: mbcore.Dataset) -> str:
    seconds, added = isolated(partial(_seconds, data, method), LIMIT)
    if not seconds:
        return f"> {LIMIT} s" if seconds is None else "–"
    return f"{duration(seconds)}, {added:.0f} MB"


def measure() -> list[Row]:
    compile_all()
    rows = {name: {"Method": method.title} for name, method in mbcore.METHODS.items()}
    for shape, make in SHAPES.items():
        data = as_dataset(make())
        for name, row in rows.items():
            row[shape] = cell(name, data)
    return list(rows.values())
