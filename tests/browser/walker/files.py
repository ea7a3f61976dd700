"""The small files that the walker uploads, good and bad."""

from functools import cache
from io import BytesIO

import numpy as np
import pandas as pd

import mbcore

BAD = {
    "empty.csv": b"",
    "either.csv": b"a;b\n1,234;x\n2,345;y\n950;x\n",
    "picture.csv": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
}
NETWORK = "rain.bif"
KNOWLEDGE = "asia-tiers.txt"
TRUTH = "asia-edges.txt"
EDGES = ("A -> B\nB -> C : 0.8  # mine\n", "A, B -> C\nC -> D", "A -> B\nB -> A", "")


def workbook(**sheets):
    with pd.ExcelWriter(content := BytesIO()) as book:
        for name, frame in sheets.items():
            frame.to_excel(book, sheet_name=name, index=False)
    return content.getvalue()


def year(cause, rows):
    frame = pd.DataFrame(np.random.default_rng(rows).normal(size=(rows, 4)).round(2))
    frame.columns = ["price", "service", "size", "sales"]
    return frame.assign(sales=(frame.sales + 2 * frame[cause]).round(2), shop=np.arange(rows) % 3)


def visits():
    """Six visits by each of 50 patients, with a time to an event."""
    rng = np.random.default_rng(0)
    patient = np.repeat(np.arange(50), 6)
    age, dose = rng.normal(60, 9, 50).round(1)[patient], rng.normal(size=300).round(2)
    columns = {"patient": [f"P{i}" for i in patient], "age": age, "dose": dose}
    columns |= {"died": rng.integers(2, size=300), "months": rng.exponential(np.exp(dose)).round(3)}
    return pd.DataFrame(columns)


@cache
def tables():
    asia = mbcore.load_network("asia").sample(400, 1).to_frame()
    return {
        "asia.csv": asia.to_csv(index=False).encode(),
        "visits.csv": visits().to_csv(index=False).encode(),
        "years.xlsx": workbook(**{"2023": year("price", 150), "2024": year("service", 120)}),
    }


@cache
def everything():
    edges = "\n".join(f"{a} -> {b}" for a, b in mbcore.load_network("asia").graph.edges)
    rain = b"""network rain {}
variable Rain { type discrete [ 2 ] { no, yes }; }
variable Wet { type discrete [ 2 ] { no, yes }; }
probability ( Rain ) { table 0.6, 0.4; }
probability ( Wet | Rain ) { (no) 0.9, 0.1; (yes) 0.1, 0.9; }
"""
    tiers = b"/knowledge\naddtemporal\n1 asia smoke\n2 lung tub\n3 dysp"
    return {**tables(), **BAD, NETWORK: rain, TRUTH: edges.encode(), KNOWLEDGE: tiers}
