"""The papers' experiments, as they describe them: G² at α = 0.01, and sets of at most three."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

import numpy as np

from mbcore.evaluation import results_file
from mbcore.evaluation.comparison import Case, Comparison
from mbcore.evaluation.cross_validation import read_folds
from mbcore.evaluation.experiment import Contender, Experiment, Source
from mbcore.evaluation.k_surfaces import Surface, best_k, by_size, surface
from mbcore.methods.registry import METHODS
from mbcore.networks.bundled import load_network
from mbcore.reading import bundled_tables
from mbcore.reproduction import published
from mbcore.reproduction.plan import Plan

CLASSIFIERS = ("nb", "knn")
_PLAIN = {"groups": False, "time": False}
"""The papers take every row as an independent case."""
MICI_CLASSIFIERS = ("knn", "nb", "tree", "svm", "mlp")
TIMED_TARGETS = 37
_PAPERS = {"test": "g2"}
_RANKERS = {"lasso": {"face_value": True}, "qpfs": {}, "fsae": {"face_value": True}}
"""The paper's programs read its discretised values as numbers."""


@dataclass(frozen=True)
class Findings:
    plan: Plan
    surfaces: dict[str, list[Surface]]
    """DCMB across k, by network."""
    rivals: Comparison
    times: Comparison
    real: Comparison | None
    """Tables IV to IX. What is tuned or sized for a classifier has a title from `titled`."""
    mici: Comparison


def repeat(plan: Plan) -> Findings:
    surfaces = {name: _surfaces(plan, name) for name in plan.networks}
    rivals, times = _rivals(plan), _times(plan, surfaces)
    return Findings(plan, surfaces, rivals, times, mici=_mici(plan), real=_real(plan))


def titled(method: str, classifier: str) -> str:
    """Title a method as Tables IV to IX run it for one classifier."""
    title = METHODS[method].title
    return f"{title} for {classifier}" if method == "sa-dcmb" or method in _RANKERS else title


def _surfaces(plan: Plan, name: str) -> list[Surface]:
    """Figures 2 to 4."""
    network, path = load_network(name), plan.folder / f"surfaces-{name}.jsonl"
    settings = {"surfaces": network.sample(100).hash, "sizes": plan.sizes, "seeds": plan.seeds}
    done = {(r["rows"], r["seed"]): r for r in results_file.resume(path, settings)}
    for rows, seed in product(plan.sizes, range(plan.seeds)):
        if (rows, seed) not in done:
            scores = surface(network.sample(rows, seed), **_PAPERS).scores.tolist()
            done[rows, seed] = {"rows": rows, "seed": seed, "scores": scores}
            results_file.append(path, done[rows, seed])
    return [
        Surface(r["rows"], len(network.variables), np.array(r["scores"])) for r in done.values()
    ]


def _rivals(plan: Plan) -> Comparison:
    """The planes of Figures 2 to 4, on the same samples as the surfaces."""
    sources = [Source(n, load_network(n), rows=rows) for n in plan.networks for rows in plan.sizes]
    contenders = [Contender(name) for name in published.methods("II")]
    return plan.run("networks", Experiment(sources, contenders, (), plan.seeds, common=_PAPERS))


def _times(plan: Plan, surfaces: dict[str, list[Surface]]) -> Comparison:
    """Table II: the mean time for one target alone, with DCMB at the k of its best F1."""
    sources = []
    for name, found in surfaces.items():
        network = load_network(name)
        # A variable that never varies in the smallest sample cannot be a target.
        smallest = network.sample(min(plan.sizes))
        names = [
            n for n, codes in zip(smallest.names, smallest.codes, strict=True) if np.ptp(codes)
        ]
        spread = np.linspace(0, len(names) - 1, min(len(names), TIMED_TARGETS)).round()
        targets = tuple(names[int(i)] for i in spread)
        for rows, f1 in by_size(found, "f1").items():
            k = dict(zip(("k_or", "k_and"), best_k(f1.mean(axis=0)), strict=True))
            sources.append(Source(name, network, targets, rows, tuned={"DCMB": k}))
    contenders = [Contender(name) for name in published.methods("II")]
    return plan.run("times", Experiment(sources, contenders, repeats=1, common=_PAPERS))


def _real(plan: Plan) -> Comparison | None:
    """Tables IV to IX, on the paper's folds where the folder has them."""
    parts = []
    for name in plan.real:
        if (data := plan.table(name)) is None:
            continue
        given = plan.file(f"real/{name}_folds.txt")
        source = Source(
            name, data, ("class",), folds=read_folds(given) if given else None, roles=_PLAIN
        )
        fixed = [*published.methods("IV")[:-1], "dcmb", "fcbf"]
        contenders = [Contender(method) for method in fixed]
        contenders += [
            Contender("sa-dcmb", {"classifier": c, "inner_folds": None}, titled("sa-dcmb", c))
            for c in CLASSIFIERS
        ]
        causal = plan.run(name, Experiment([source], contenders, CLASSIFIERS, 10, common=_PAPERS))
        rankers = [
            Contender(method, {"n_features": _size(causal, c), **options}, titled(method, c))
            for c in CLASSIFIERS
            for method, options in _RANKERS.items()
        ]
        sized = Experiment([source], rankers, CLASSIFIERS, 10, common=_PAPERS)
        parts += [causal, plan.run(f"{name}-rankers", sized)]
    return Comparison.joined(parts) if parts else None


def _size(causal: Comparison, classifier: str) -> int:
    """As in the paper, rankers keep as many features as SA-DCMB: ours or, failing that, theirs."""
    case: Case = causal.cases[0]
    size = causal.mean(case, titled("sa-dcmb", classifier), "features")
    if size is None:
        size = float(published.value("V", f"{classifier} {case.data}", "sa-dcmb"))
    return max(1, int(size + 0.5))


def _mici(plan: Plan) -> Comparison:
    """MICI's Table 1, with every method at its defaults. The class is each table's last column."""
    parts = []
    contenders = [Contender(name) for name in published.methods("MICI 1")]
    for name in plan.mici:
        if (
            data := bundled_tables.load_table(name)
            if name in bundled_tables.TABLES
            else plan.table(name)
        ) is not None:
            source = Source(name, data, data.names[-1:], roles=_PLAIN)
            experiment = Experiment([source], contenders, MICI_CLASSIFIERS, plan.mici_folds)
            parts.append(plan.run(f"mici-{name}", experiment))
    return Comparison.joined(parts)
