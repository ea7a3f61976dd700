"""Exercises to do in the app. Each takes its sample from a seed, and its answer from the run."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from random import Random
from typing import Any

import networkx as nx
import numpy as np

from mbcore.api import select, select_all
from mbcore.blame import blame
from mbcore.blame import wording as blame_wording
from mbcore.direction.shift import Predictors
from mbcore.explain.wording.phrases import named, names
from mbcore.explain.wording.tests import claim, truth
from mbcore.kmap import whole_map
from mbcore.lessons import phenomena
from mbcore.lessons.kit import bare
from mbcore.networks.bundled import load_network
from mbcore.networks.editor import parse_network
from mbcore.networks.truth import mean_score, true_neighbours
from mbcore.problem import Problem
from mbcore.result import Result
from mbcore.view.course.sheet import Task
from mbcore.view.graph import layout
from mbcore.words import joined

_UNCORRECTED: dict[str, Any] = {"k_or": 0, "k_and": 0}
_ALPHAS = (0.02, 0.05, 0.1, 0.2)
_SIZES = (500, 5000)
_TYPED = ("A -> B", "C -> B", "B -> D", "C -> D")


def _samples(network: str, rows: int, draw: Random) -> Iterator[Problem]:
    for seed in count(draw.randrange(10_000)):
        yield Problem(load_network(network).sample(rows, seed), seed=seed)


def _f1(result: Result) -> float:
    assert result.truth is not None
    return mean_score({result.target: result}, result.truth).f1


def _blanket(draw: Random) -> Task:
    lucas = load_network("lucas")
    graph = lucas.graph
    spouses = {n: sorted({*lucas.blanket(n)} - true_neighbours(graph, n)) for n in graph}
    target = draw.choice([name for name in graph if spouses[name]])
    blanket, spouse = lucas.blanket(target), draw.choice(spouses[target])
    outsiders = sorted(graph.nodes - {target, *blanket})
    outsider = draw.choice([n for n in outsiders if not nx.is_d_separator(graph, n, target, set())])
    children = sorted({*graph.succ[target]} & {*graph.succ[spouse]})
    return Task(
        f"On LUCAS, write down the blanket of {named(target)} from the graph alone. Check it on "
        f"Explore. Why is {named(spouse)} in it, and {named(outsider)} not?",
        f"{names(blanket, most=12)}. {named(spouse)} is a spouse: it shares the child "
        f"{names(children)}. {named(outsider)} does tell something about {named(target)}, but "
        "nothing more once the blanket is known.",
        bare(graph, {target: "target"}, layout.compact(layout.layered(graph), 50)),
    )


def _lost_neighbour(draw: Random) -> Task:
    target = "Lung_cancer"
    for problem in _samples("lucas", 1000, draw):
        plain = problem.select(target, "dcmb", **_UNCORRECTED)
        rescued = phenomena.rescued(problem.select(target, "dcmb", k_or=1, k_and=0))
        if lost := [name for name in rescued if name not in plain.selected]:
            break
    name, fault = lost[0], blame(plain)[lost[0]]
    assert fault.evidence
    leans = [np.sign((s.observed - s.expected)[0, 0]) for s in fault.evidence.strata()]
    runs = ((a, select(problem.source, target, "dcmb", alpha=a, **_UNCORRECTED)) for a in _ALPHAS)
    alpha = next((a for a, run in runs if name in run.selected), None)
    kept = f"α = {alpha} keeps it" if alpha else "Up to α = 0.2, this test or a later one loses it"
    return Task(
        f"Take LUCAS with 1,000 rows and seed {problem.settings['seed']}, and set both sliders to "
        f"0. Which test loses {named(name)} from the blanket of {named(target)}? Read its counts "
        "on the Why tab: do the strata lean the same way? Which α would have kept it? From which "
        "k_or does it return?",
        f"{claim(fault.evidence)}. Of {len(leans)} strata, {max(map(leans.count, (1, -1)))} lean "
        f"the same way. {kept}. {blame_wording.remedy(fault)}",
    )


@cache
def _oracle_errors() -> str:
    data = load_network("alarm").sample(1000)
    remedies: dict[str, dict[str, Any]] = {
        "k_and = 1": {"k_and": 1},
        "no cap": {"max_conditioning": None},
    }
    said = []
    for target, result in select_all(data, "dcmb", test="oracle", **_UNCORRECTED).items():
        if errors := blame(result):
            runs = {w: select(data, target, **result.settings | k) for w, k in remedies.items()}
            repairs = [words for words, run in runs.items() if _f1(run) == 1]
            causes = joined(sorted({error.cause for error in errors.values()}))
            remedy = " or ".join(repairs) or "no one setting"
            said.append(f"{named(target)} is wrong about {names([*errors])} ({causes}; {remedy}).")
    return " ".join(said)


def _oracle(_: Random) -> Task:
    return Task(
        "Turn on the oracle for Alarm, with both sliders at 0. Find a target whose blanket is "
        "still wrong. Is the cause the cap on conditioning, or the algorithm? Which setting "
        "repairs it?",
        f"Any of these, with its cause and repair. {_oracle_errors()}",
    )


def _sacrificed(draw: Random) -> Task:
    k: dict[str, Any] = {"k_or": 0, "k_and": 1}
    runs = (
        problem.select(target, "dcmb", **k)
        for problem in _samples("alarm", 500, draw)
        for target in draw.sample(problem.ci.encoding.names, 10)
    )
    result, name, evidence = next(
        (run, name, evidence)
        for run in runs
        for name in phenomena.sacrificed(run)
        if (evidence := run.why(name).evidence) and evidence.wrong
    )
    seed = result.settings["seed"]
    longer = select(load_network("alarm").sample(5000, seed), result.target, "dcmb", **k)
    return Task(
        f"Take Alarm with 500 rows and seed {seed}, the target {named(result.target)}, k_or = 0 "
        f"and k_and = 1. AND removes the true neighbour {named(name)}. On Steps, open that "
        "neighbour's own run and find the wrong test. Do ten times the rows prevent it?",
        f"{claim(evidence)}, but {truth(evidence)}. With 5,000 rows, {named(name)} is "
        f"{'kept' if name in longer.neighbours else 'still no neighbour'}.",
    )


def _tuning(draw: Random) -> Task:
    alarm, seed = load_network("alarm"), draw.randrange(10_000)
    targets = draw.sample([name for name in alarm.variables if len(alarm.blanket(name)) > 3], 3)
    said = []
    for rows in _SIZES:
        problem = Problem(alarm.sample(rows, seed), seed=seed)
        for target in targets:
            whole = whole_map(problem, target)
            f1 = whole.values(_f1)
            i, j = np.unravel_index(f1.argmax(), f1.shape)
            k_or, k_and = whole.grid.round_k((int(i), int(j)))
            said.append(
                f"{named(target)} at {rows:,} rows: F1 {f1.max():.2f} at k_or = {k_or:g} and "
                f"k_and = {k_and:g}; SA-DCMB {_f1(problem.select(target, 'sa-dcmb')):.2f}."
            )
    return Task(
        f"On Tune, find the best k for {names(targets)} on Alarm with seed {seed} and 500 rows, "
        "then 5,000. Could you have chosen them without the truth? Compare with what SA-DCMB "
        "chooses, under Self-tuning.",
        f"{' '.join(said)} Other settings may tie. F1 needs the truth, and SA-DCMB does not.",
    )


def _descendant(_: Random) -> Task:
    network = parse_network("\n".join(_TYPED))
    problem = Problem(network.sample(1000), test="oracle")
    runs = {
        "MMPC": problem.select("A", "mmpc"),
        "MMMB": problem.select("A", "mmmb"),
        "PCMB": problem.select("A", "pcmb"),
        "DCMB at k_or = 1": problem.select("A", "dcmb", k_or=1, k_and=0),
        "DCMB at k_and = 1": problem.select("A", "dcmb", k_or=0, k_and=1),
    }
    needed = nx.find_minimal_d_separator(network.graph, "A", "D")
    found = (
        f"{title} {'keeps' if 'D' in r.selected else 'removes'} it" for title, r in runs.items()
    )
    return Task(
        f"Type the network {'; '.join(_TYPED)} on the Data page, and run MMPC for A on the oracle. "
        "Why does D stay? Which of MMMB and PCMB removes it, and which slider makes DCMB do so?",
        f"Separating D takes {names(sorted(needed))}, but C alone tells nothing about A, so it is "
        f"never a member. {'; '.join(found)}.",
    )


def _comparison(draw: Random) -> Task:
    child, seed = load_network("child"), draw.randrange(10_000)
    titles = {"iamb": "IAMB", "dcmb": "DCMB", "posterior": "Posterior"}
    said = []
    for rows in _SIZES:
        data = child.sample(rows, seed)
        means = {m: mean_score(select_all(data, m, seed=seed), child.graph) for m in titles}
        ranked = sorted(means, key=lambda method: -means[method].f1)
        figures = (f"{titles[m]} {means[m].f1:.2f} (recall {means[m].recall:.2f})" for m in ranked)
        said.append(f"F1 at {rows:,} rows: {', '.join(figures)}.")
    return Task(
        f"On Compare, rank IAMB, DCMB and Posterior on Child with seed {seed}, at 500 and 5,000 "
        "rows (under Design). Explain IAMB's recall from the size of its conditioning sets.",
        f"{' '.join(said)} These are for one sample, so means over several differ a little. IAMB "
        "tests given all its members at once, so each one multiplies the rows that a test needs.",
    )


def _intervention(draw: Random) -> Task:
    lucas, seed = load_network("lucas"), draw.randrange(10_000)
    target, effect, cause = "Lung_cancer", "Coughing", draw.choice(["Smoking", "Genetics"])
    models = Predictors(lucas, target, 5000, seed)
    said = []
    worlds = {
        "As it is": {},
        f"{named(effect)} set": {effect: "yes"},
        f"{named(cause)} set": {cause: "yes"},
    }
    for title, changes in worlds.items():
        errors, share = models.errors(changes), models.outcome(changes)["yes"]
        said.append(
            f"{title}: the blanket's model errs {errors['blanket']:.0%} of the time and the "
            f"causes' {errors['causes']:.0%}; {share:.0%} have {named(target)}."
        )
    return Task(
        f"On Causes, take LUCAS with 5,000 rows and seed {seed}. Set {named(effect)} to yes. Undo "
        f"that, and set {named(cause)} to yes. Each time, which predicts {named(target)} better, "
        "the blanket or the causes? Which change moves the target itself, and why only that one?",
        f"{' '.join(said)} Setting an effect cuts it off from the target, which misleads a model "
        "that reads it. Setting a cause moves the target by the usual rule, so both models hold.",
    )


ASSIGNMENTS: tuple[Callable[[Random], Task], ...] = (
    _blanket,
    _lost_neighbour,
    _oracle,
    _sacrificed,
    _tuning,
    _descendant,
    _comparison,
    _intervention,
)
