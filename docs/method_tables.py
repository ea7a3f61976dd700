"""Refresh the generated parts of methods.md, from the registry and the published samples."""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path
from statistics import fmean

import mbcore
from benchmarks.names import shuffled
from mbcore.methods.registry import COMMON, METHODS, Method, Option, rivals
from mbcore.networks.truth import mean_score

PAGE = Path(__file__).with_name("methods.md")
NETWORKS, SIZES = ("alarm", "alarm3", "child3"), (500, 1000, 5000)
CAUSALFS = {
    "iamb": (0.746, 0.852, 0.903, 0.673, 0.711, 0.780, 0.607, 0.764, 0.729),
    "fbed": (0.740, 0.853, 0.906, 0.681, 0.726, 0.826, 0.641, 0.803, 0.813),
    "hiton-mb": (0.771, 0.896, 0.972, 0.729, 0.794, 0.885, 0.769, 0.868, 0.935),
    "pcmb": (0.686, 0.806, 0.980, 0.680, 0.765, 0.874, 0.718, 0.779, 0.969),
    "ipcmb": (0.675, 0.811, 0.980, 0.694, 0.770, 0.855, 0.727, 0.790, 0.956),
    "mbor": (0.797, 0.920, 0.967, 0.774, 0.815, 0.911, 0.757, 0.860, 0.935),
    "stmb": (0.605, 0.728, 0.787, 0.589, 0.623, 0.657, 0.626, 0.787, 0.764),
    "bamb": (0.757, 0.860, 0.943, 0.709, 0.779, 0.885, 0.772, 0.881, 0.943),
    "eemb": (0.760, 0.874, 0.948, 0.710, 0.781, 0.888, 0.763, 0.883, 0.949),
    "ccmb": (0.804, 0.906, 0.961, 0.737, 0.804, 0.879, 0.784, 0.899, 0.921),
}
"""The F1 of CausalFS 2.0 on each sample, measured once with the same test, α and cap."""


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def options(listed: Iterable[Option]) -> str:
    def row(option: Option) -> list[str]:
        values = ", ".join(f"`{choice}`" for choice in option.choices) or option.allowed()
        values += f", or `None` ({option.none})" if option.none else ""
        values += ", or an estimator" if option.estimator else ""
        return [f"`{option.name}`", f"`{option.default}`", values, option.help]

    return table(["Option", "Default", "Values", "Meaning"], map(row, listed))


def entry(method: Method) -> str:
    own = [option for option in method.options if option not in COMMON]
    parts = [
        f"### {method.title}",
        f"`{method.name}`. {method.citation}.",
        method.departures or None,
        method.max_columns and f"It takes at most {method.max_columns:,} distinct columns.",
        own and options(own),
    ]
    return "\n\n".join(part for part in parts if isinstance(part, str))


def from_registry() -> dict[str, str]:
    overview = [[f"[{m.title}](#{m.title.lower()})", m.summary] for m in METHODS.values()]
    return {
        "overview": table(["Method", "What it does"], overview),
        "common": options(COMMON),
        "entries": "\n\n".join(map(entry, METHODS.values())),
    }


def f1_scores(reference: Path, shuffle: bool) -> dict[str, list[float]]:
    """Return each causal method's mean F1 over all targets, for each of the nine samples."""
    scores: dict[str, list[float]] = {m.name: [] for m in (METHODS["dcmb"], *rivals.METHODS)}
    for seed, (network, size) in enumerate(product(NETWORKS, SIZES)):
        data = mbcore.read_table(reference / "networks" / f"{network}_{size}.txt")
        truth = mbcore.read_graph(reference / "networks" / f"{network}_graph.txt", data.names)
        data = data.with_truth(truth)
        if shuffle:
            data, _ = shuffled(data, seed)
        for method, found in scores.items():
            found.append(mean_score(mbcore.select_all(data, method), data.truth).f1)
    return scores


def from_scores(scores: dict[str, list[float]], as_named: dict[str, list[float]]) -> dict[str, str]:
    rows = [
        [
            METHODS[method].title,
            *(f"{fmean(found[i::3]):.2f}" for i in range(len(SIZES))),
            f"{fmean(found):.3f}",
            f"{fmean(as_named[method]):.3f}",
            f"{fmean(CAUSALFS[method]):.3f}" if method in CAUSALFS else "",
        ]
        for method, found in scores.items()
    ]
    sizes = (f"{size:,} rows" for size in SIZES)
    return {"f1": table(["Method", *sizes, "Mean", "Names as published", "CausalFS"], rows)}


def refreshed(page: str, parts: dict[str, str]) -> str:
    """Replace what stands between the two markers of each part."""
    for name, text in parts.items():
        start, end = f"<!-- {name} -->", f"<!-- /{name} -->"
        before, _, after = re.split(f"{start}|{end}", page)
        page = f"{before}{start}\n{text}\n{end}{after}"
    return page


if __name__ == "__main__":
    parts = from_registry()
    folder = Path(os.environ.get("MBCORE_DATA", PAGE.parents[2] / "shared" / "data"))
    if folder.is_dir():
        parts |= from_scores(f1_scores(folder, shuffle=True), f1_scores(folder, shuffle=False))
    else:
        print(f"No reference data in {folder}, so the F1 table stays as it is. Set MBCORE_DATA.")
    PAGE.write_text(refreshed(PAGE.read_text("utf-8"), parts), "utf-8")
