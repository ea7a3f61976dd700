"""DCMB with G² at k = 0.5/0.5, from a table in memory to the result, with nothing cached between
repetitions. On the networks it finds every blanket, and on real data that of the class. bnlearn
runs `mmpc(test="mi-adf", alpha=0.01, max.sx=3)` in the same run. The authors' C++ (`-O3
-march=native`, one thread) has no licence to ship. Its times were taken once beside bnlearn's on an
AMD EPYC, and are scaled by bnlearn's time here over its time there. The AVX2 column has two threads
and only the instructions of a Haswell processor.
"""

import json
import os
import shutil
import subprocess
import sys
from functools import partial
from statistics import geometric_mean

import mbcore
from benchmarks.timing import ROOT, Row, afresh, best_time, duration, in_child, ratio, reference

# Seconds on the reference machine: the C++, then bnlearn.
NETWORKS = {
    "alarm_500": (0.0048, 0.031),
    "alarm_1000": (0.0084, 0.034),
    "alarm_5000": (0.049, 0.068),
    "alarm3_500": (0.024, 0.184),
    "alarm3_1000": (0.040, 0.201),
    "alarm3_5000": (0.204, 0.321),
    "child3_500": (0.0091, 0.060),
    "child3_1000": (0.017, 0.065),
    "child3_5000": (0.112, 0.108),
}
REAL = {"madelon": 0.07, "spambase": 3.9, "prostate": 34, "leuk": 12, "arcene": 21, "dexter": 4.8}
FURTHER = {"splice": 2.3, "leukemia": 3.0}
_OPTIONS = {"method": "dcmb", "test": "g2", "k_or": 0.5, "k_and": 0.5}
_AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+popcnt,+bmi2,+fma"}


def ours() -> dict[str, float]:
    found = {}
    for name in (*NETWORKS, *REAL, *FURTHER, "semeion"):
        if name in NETWORKS:
            data = mbcore.read_table(reference() / "networks" / f"{name}.txt")
            run = partial(afresh, mbcore.select_all, data, **_OPTIONS)
        else:
            folder = reference() / ("speed" if name in FURTHER else "real")
            data = mbcore.read_table(folder / f"{name}.csv.gz")
            run = partial(afresh, mbcore.select, data, "class", **_OPTIONS)
        if name != "semeion":
            run()  # Any kernel that it needs is compiled or loaded.
        found[name] = best_time(run, repeats=30, budget=0.5)
    return found


def bnlearn() -> dict[str, float]:
    rscript = os.environ.get("RSCRIPT") or shutil.which("Rscript")
    if not rscript:
        raise SystemExit(
            "bnlearn is needed: `micromamba create -p DIR -c conda-forge r-bnlearn`, "
            "then set RSCRIPT=DIR/bin/Rscript."
        )
    files = [reference() / "networks" / f"{name}.txt" for name in NETWORKS]
    printed = subprocess.check_output(
        [rscript, ROOT / "benchmarks/bnlearn.R", *files], encoding="utf-8"
    )
    return dict(zip(NETWORKS, map(float, printed.split()), strict=True))


def measure() -> list[Row]:
    peer = bnlearn()
    scale = geometric_mean(peer[name] / there for name, (_, there) in NETWORKS.items())
    there = {name: seconds for name, (seconds, _) in NETWORKS.items()} | REAL | FURTHER
    cpp = {name: scale * seconds for name, seconds in there.items()}
    two, one = (in_child(__name__, NUMBA_NUM_THREADS=threads) for threads in "21")
    avx2 = in_child(__name__, NUMBA_NUM_THREADS="2", **_AVX2)

    def row(label: str, *group: str) -> Row:
        def mean(times: dict[str, float]) -> float:
            return geometric_mean(times[name] for name in group)

        def lead(over: dict[str, float], times: dict[str, float]) -> str:
            return ratio(mean(over) / mean(times)) if group[0] in over else ""

        return {
            "Data": label,
            "Two threads": duration(mean(two)),
            "× C++": lead(cpp, two),
            "× bnlearn": lead(peer, two),
            "One thread": duration(mean(one)),
            "× C++, one thread": lead(cpp, one),
            "× C++, AVX2": lead(cpp, avx2),
        }

    return [
        row("**Nine network samples**, geometric mean", *NETWORKS),
        row("**The six sets below**, geometric mean", *REAL),
        *(row(name, name) for name in (*REAL, *FURTHER, "semeion")),
    ]


if __name__ == "__main__":
    json.dump(ours(), sys.stdout)
