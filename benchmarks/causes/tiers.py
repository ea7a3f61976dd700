"""Real tables whose order in time is known, with every column as the target in turn. An arrow runs
backward if its only head is at the earlier column. Counts are of backward arrows, with forward ones
in brackets, first with the tiers withheld, and then with them given to each method that draws.
"""

from collections import Counter
from collections.abc import Mapping

import numpy as np

import mbcore
from benchmarks.causes import peer
from benchmarks.causes.graphs import Ends
from benchmarks.timing import Row, reference
from mbcore.data.knowledge import Knowledge

TABLES = {
    "auto_mpg": "tables",
    "pima_diabetes": "tables",
    "student_performance": "tables",
    "sachs_experiments": "knowledge",
}
INDEPENDENT = {"groups": False, "time": False}


def read(name: str) -> tuple[mbcore.Dataset, Knowledge]:
    data = mbcore.read_table(reference() / TABLES[name] / f"{name}.txt")
    return data, mbcore.read_knowledge(reference() / "knowledge" / f"{name}_tiers.txt", data.names)


def arrows(marks: Mapping[str, Mapping[str, Ends]], known: Knowledge) -> str:
    count = Counter[str]()
    for target, edges in marks.items():
        for name, ends in edges.items():
            if ends.count("arrow") == 1:
                cause, effect = (name, target) if ends[1] == "arrow" else (target, name)
                count["back"] += known.is_later(cause, effect)
                count["forward"] += known.is_later(effect, cause)
    return f"{count['back']} ({count['forward']})"


def ours(data: mbcore.Dataset, **options: object) -> dict[str, Mapping[str, Ends]]:
    return {y: mbcore.find_causes(data, y, **INDEPENDENT, **options).marks for y in data.names}


def measure() -> list[Row]:
    rows = []
    for name in TABLES:
        data, known = read(name)
        complete = data.take(~np.any([data.missing(column) for column in data.names], axis=0))
        row = {
            "Table": name,
            "FCI": arrows(peer.fci(complete, "fisherz", depth=3), known),
            "Ours": arrows(ours(data), known),
            "Ours, with tiers": arrows(ours(data, knowledge=known), known),
        }
        for method in ("mici", "posterior", "dcmb"):
            found = mbcore.select_all(data, method, knowledge=known, **INDEPENDENT).values()
            back = {arc for result in found for arc in result.graph.edges if known.is_later(*arc)}
            row[f"{mbcore.METHODS[method].title}, with tiers"] = str(len(back))
        rows.append(row)
    return rows
