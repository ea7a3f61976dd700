"""DCMB at k = 0.5/0.5 on one thread, with empty caches at each repetition, encoding and bit packing
included, reading and compilation excluded. Networks: `select_all`. Real data: `select` for the
class. bnlearn runs `mmpc(test="mi-adf", alpha=0.01, max.sx=3)` in the same run. The authors' C++
(`-O3 -march=native`) has no licence to ship, so its times, taken once beside bnlearn's on an AMD
EPYC, are scaled by bnlearn's time here over its time there. The AVX2 column repeats ours with
numba limited to Haswell's instructions. Memory is what the call adds at its peak.
"""

import json
import os
import shutil
import subprocess
import sys
from functools import partial
from statistics import geometric_mean

import mbcore
from benchmarks.timing import ROOT, Row, best_time, duration, isolated, reference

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
_K = {"k_or": 0.5, "k_and": 0.5}
_AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+popcnt,+bmi2,+fma"}


def ours(names: list[str], full: bool = True) -> dict[str, dict[str, float]]:
    """Time each data set; if `full`, also traced, and with its memory."""
    mbcore.select(mbcore.load_network("asia").sample(100), "lung", "dcmb")
    found = {}
    for name in names:
        if name in NETWORKS:
            data = mbcore.read_table(reference() / "networks" / f"{name}.txt")
            run = partial(mbcore.select_all, data, **_K)
        else:
            data = mbcore.read_table(reference() / "real" / f"{name}.csv.gz")
            run = partial(mbcore.select, data, "class", **_K)
        found[name] = {"time": best_time(run, repeats=30)}
        if full and name in REAL:
            found[name]["traced"] = best_time(partial(run, trace=True), repeats=30)
            found[name]["memory"] = isolated(lambda run=run: run().n_tests, 600)[1]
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
    cpp = {name: scale * t for name, (t, _) in NETWORKS.items()}
    cpp |= {name: scale * t for name, t in REAL.items()}
    names = [*cpp, "semeion"]
    native = ours(names)
    child = [sys.executable, "-m", "benchmarks.peers", *names]
    avx2 = json.loads(subprocess.check_output(child, cwd=ROOT, env=os.environ | _AVX2))

    def row(label: str, group: list[str]) -> Row:
        def mean(values: dict[str, float]) -> float:
            return geometric_mean(values[name] for name in group)

        def of(results: dict[str, dict[str, float]], key: str) -> float:
            return mean({name: results[name][key] for name in group})

        time, narrow, first = of(native, "time"), of(avx2, "time"), group[0]
        return {
            "Data": label,
            "Time": duration(time),
            "× bnlearn": f"{mean(peer) / time:.1f}" if first in peer else "",
            "× C++": f"{mean(cpp) / time:.1f}" if first in cpp else "",
            "Time, AVX2": duration(narrow),
            "× C++, AVX2": f"{mean(cpp) / narrow:.1f}" if first in cpp else "",
            "Traced": f"{of(native, 'traced') / time - 1:+.0%}" if first in REAL else "",
            "Memory (MB)": f"{max(native[n]['memory'] for n in group):.0f}"
            if first in REAL
            else "",
        }

    rows = []
    for label, group in (("Networks", list(NETWORKS)), ("Real data", list(REAL))):
        rows += [*(row(name, [name]) for name in group), row(f"**{label}**, geometric mean", group)]
    return [*rows, row("semeion", ["semeion"])]


if __name__ == "__main__":
    print(json.dumps(ours(sys.argv[1:], full=False)))
