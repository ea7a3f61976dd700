"""The stable list on random linear networks. A child of the target is disturbed by 0, 1 and 2
units in three environments of 500 rows, and least squares on each list is judged in a fourth, at 8
units. Errors are squared, and averaged over 60 networks.
"""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
from sklearn.linear_model import LassoCV, LinearRegression

import mbcore
from benchmarks.causes.graphs import random_network
from benchmarks.timing import Row
from mbcore.networks.network import Network
from mbcore.networks.truth import true_blanket

DISTURBANCES = {
    "mean": lambda e, by: e._replace(intercept=by),
    "noise": lambda e, by: e._replace(noise=1 + by),
    "weights": lambda e, by: e._replace(weights=tuple(w * (1 - by / 2) for w in e.weights)),
}


def case(seed: int) -> tuple[Network, str, str]:
    """Return a network, a target with a parent and a child, and that child."""
    network, rng = random_network("linear", seed)[0], np.random.default_rng(seed)
    graph = network.graph
    target = rng.choice([name for name in graph if graph.pred[name] and graph.succ[name]])
    return network, str(target), str(rng.choice(list(graph.succ[target])))


def rows(network: Network, child: str, how: str, by: float, n: int, seed: int) -> pd.DataFrame:
    changed = {child: DISTURBANCES[how](network.variables[child], by)}
    return replace(network, variables={**network.variables, **changed}).sample(n, seed).to_frame()


def training(network: Network, child: str, how: str, unit: float, n: int = 500) -> pd.DataFrame:
    parts = (rows(network, child, how, i * unit, n, i).assign(site=f"s{i}") for i in range(3))
    return pd.concat(parts, ignore_index=True)


def stable_blanket(graph: nx.DiGraph, target: str, child: str) -> set[str]:
    return true_blanket(
        graph.subgraph(graph.nodes - {child} - nx.descendants(graph, child)), target
    )


def _errors(seed: int, how: str) -> tuple[float, float, float, bool]:
    network, target, child = case(seed)
    train, test = training(network, child, how, 1), rows(network, child, how, 8, 5000, 9)

    def error(names: list[str], model: object = None) -> float:
        fitted = (model or LinearRegression()).fit(train[names], train[target]) if names else None
        forecast = fitted.predict(test[names]) if fitted else train[target].mean()
        return float(np.square(forecast - test[target]).mean())

    ours = mbcore.find_causes(train, target, environment="site").stable
    true = sorted(stable_blanket(network.graph, target, child))
    lasso = error([name for name in network.variables if name != target], LassoCV(alphas=30))
    return error(ours), error(true), lasso, set(ours) == set(true)


def measure(seeds: range = range(2000, 2060)) -> list[Row]:
    table: list[Row] = []
    for how in DISTURBANCES:
        ours, true, lasso, same = np.array([_errors(seed, how) for seed in seeds]).T
        table.append(
            {
                "Disturbed": f"the child's {how}",
                "Error ÷ the lasso's": f"{ours.mean() / lasso.mean():.2f}",
                "÷ the true stable blanket's": f"{ours.mean() / true.mean():.2f}",
                "Exactly the true list": f"{same.mean():.0%}",
            }
        )
    whole, exact = [], []
    for network, target, child in map(case, seeds):
        found = mbcore.find_causes(training(network, child, "mean", 0), target, environment="site")
        whole.append(set(found.stable) == set(found.roles))
        exact.append(set(found.stable) == set(network.blanket(target)))
    calm = {"Exactly the true list": f"{np.mean(exact):.0%}"}
    return [*table, {"Disturbed": "nothing", **calm, "The whole blanket": f"{np.mean(whole):.0%}"}]
