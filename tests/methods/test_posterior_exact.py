"""The posterior against enumeration and against definitions written out afresh."""

from collections import Counter
from itertools import combinations, permutations, product
from math import exp, lgamma, log

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.stats import dirichlet_multinomial

import mbcore
from mbcore.methods.posterior import dirichlet, tables
from mbcore.methods.posterior.linear import Regressions
from mbcore.methods.posterior.scores import Scorer
from mbcore.methods.posterior.variables import Variables
from mbcore.networks.structure import equivalence_class


def weak_table(seed, columns, rows=80):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, columns))
    for j in range(1, columns):
        values[:, j] += values[:, :j] @ rng.choice([0, 1.0], j)
    cuts = [[0], [-0.6, 0.6]]
    return pd.DataFrame(
        {"abcde"[j]: np.digitize(values[:, j], cuts[j % 2]) for j in range(columns)}
    )


def family_weight(frame, child, parents):
    levels = frame[child].nunique()
    cells = Counter(map(tuple, frame[[*parents, child]].to_numpy()))
    rows = Counter(cell[:-1] for cell in cells.elements())
    total = sum(lgamma(n + 0.5) - lgamma(0.5) for n in cells.values())
    total -= sum(lgamma(n + levels / 2) - lgamma(levels / 2) for n in rows.values())
    return exp(total + 0.5 * len(frame) - len(parents) * log(frame.shape[1]) / 2)


def subsets(names):
    return [s for size in range(len(names) + 1) for s in combinations(sorted(names), size)]


def every_graph(frame):
    """Map each graph, as its variables' parent sets, to its probability summed over orders."""
    names = list(frame)
    weight = {(v, s): family_weight(frame, v, s) for v in names for s in subsets(set(names) - {v})}
    orders = Counter(
        graph
        for order in permutations(names)
        for graph in product(*(subsets(order[: order.index(v)]) for v in names))
    )
    mass = {g: n * np.prod([weight[f] for f in zip(names, g)]) for g, n in orders.items()}  # noqa: B905
    total = sum(mass.values())
    return {graph: value / total for graph, value in mass.items()}


def role(pattern, dag, target, x):
    if pattern.has_edge(x, target):
        return "neighbour" if pattern.has_edge(target, x) else "parent"
    if pattern.has_edge(target, x):
        return "child"
    return "spouse" if set(dag[x]) & set(dag[target]) else None


@pytest.mark.parametrize(("seed", "columns"), [(0, 2), (1, 3), (2, 4), (3, 5), (4, 5)])
def test_probabilities_match_enumeration_by_role_and_by_edge(seed, columns):
    frame = weak_table(seed, columns)
    exact = Counter()
    for graph, p in every_graph(frame).items():
        if p > 1e-6:
            dag = nx.DiGraph(dict(zip(frame, graph, strict=True))).reverse()
            pattern = equivalence_class(dag)
            for t, x in permutations(frame, 2):
                exact[t, x, role(pattern, dag, t, x)] += p

    results = mbcore.select_all(frame, "posterior", refinements=0, sweeps=10_000)
    for t, x in permutations(frame, 2):
        assert results[t].probabilities[x] == pytest.approx(1 - exact[t, x, None], abs=0.02)
        for name, p in results[t].details.roles.get(x, {}).items():
            assert p == pytest.approx(exact[t, x, name], abs=0.02)
    for a, b, _, *split in results["a"].details.edges(0):
        expected = [exact[a, b, name] for name in ("child", "parent", "neighbour")]
        assert split == pytest.approx(expected, abs=0.02)


def test_compelled_edges_are_those_of_the_equivalence_class():
    data = mbcore.load_network("insurance").sample(150, seed=0)
    graphs = mbcore.select(data, "Age", "posterior").details.graphs
    for g in range(0, len(graphs.masks), 41):
        pattern = equivalence_class(nx.DiGraph(dict(enumerate(graphs.parents(g)))).reverse())
        assert {(a, b) for a, b in pattern.edges if not pattern.has_edge(b, a)} == {
            (x, v)
            for v, row in enumerate(graphs.candidates)
            for i, x in enumerate(row)
            if graphs.compelled[g, v] >> i & 1
        }


def scored(codes, levels):
    """Score the last column given the others, under every model."""
    scorer = Scorer.of(Variables(np.array(codes, np.int16), np.array(levels), {}))
    family = np.arange(len(levels))
    return scorer.by_model(family[-1:], family[None, :-1], np.ones(tables.N_MODELS, bool))[0]


def counted(codes, levels):
    counts = np.zeros(levels, int)
    np.add.at(counts, tuple(codes), 1)
    counts = counts.reshape(-1, levels[-1])
    return counts[counts.any(axis=1)]


def sequence(counts, alpha):
    """The log probability of one sequence of values with these counts."""
    ways = lgamma(counts.sum() + 1) - sum(lgamma(n + 1) for n in counts)
    return dirichlet_multinomial.logpmf(counts, alpha * np.ones(len(counts)), counts.sum()) - ways


@pytest.mark.parametrize("levels", [(2, 3, 3), (20, 2, 4), (30, 20, 2)], ids=str)
def test_tables_and_gates_match_their_definitions(levels):
    rng = np.random.default_rng(0)
    codes = [rng.integers(r, size=3000) for r in levels]
    codes[2] *= (codes[0] > 0) | (codes[1] > 0)
    counts, found = counted(codes, levels), scored(codes, levels)
    margin = counts.sum(axis=0)

    priors = [*dirichlet.PER_CELL, *(a * margin / margin.sum() for a in dirichlet.PER_ROW)]
    full = [sum(sequence(row, a) for row in counts) - sequence(margin, a) for a in priors]
    assert found[: len(priors)] == pytest.approx(full, abs=1e-3)
    for model, alpha in ((tables.GATE, 0.5), (tables.SHARP_GATE, 0.03)):
        best = max(sequence(row, alpha) + sequence(margin - row, 0.5) for row in counts)
        expected = best - log(len(counts)) - sequence(margin, 0.5)
        assert found[model] == (
            pytest.approx(expected, abs=1e-3) if len(counts) <= 400 else -np.inf
        )


@pytest.mark.parametrize("first", [3, 20], ids=["bits", "rows"])
def test_the_additive_model_is_a_logistic_fit_less_each_parents_own_cost(first):
    from sklearn.linear_model import LogisticRegression

    rng, levels = np.random.default_rng(1), (first, 4, 2)
    a, b = (rng.integers(r, size=4000) for r in levels[:2])
    y = (rng.logistic(size=4000) < a % 3 - b / 2).astype(int)

    def gain(*parents):
        terms = np.hstack([np.eye(x.max() + 1)[x] for x in parents])
        fit = LogisticRegression(C=1e9, tol=1e-9, max_iter=500).fit(terms, y)
        return (fit.predict_log_proba(terms) - np.log(np.bincount(y) / 4000))[range(4000), y].sum()

    costs = [scored([x, y], (x.max() + 1, 2))[0] - gain(x) for x in (a, b)]
    found = scored([a, b, y], levels)
    assert found[tables.ADDITIVE] == pytest.approx(gain(a, b) + sum(costs), abs=0.01)
    assert found.argmax() == tables.ADDITIVE


def test_a_regression_has_the_g_priors_bayes_factor():
    rng, n = np.random.default_rng(2), 60
    group, x = rng.integers(3, size=n), rng.normal(size=n)
    y = x / 2 + (group == 1) + rng.normal(size=n)
    codes = np.array([group, x > 0, y > 0], np.int16)
    fit = Regressions(Variables(codes, np.array([3, 2, 2]), {1: x, 2: y}))

    terms = np.column_stack([np.eye(3)[group], x])
    unexplained = np.linalg.lstsq(terms, y)[1][0] / (n * y.var())
    expected = (n - 4) / 2 * log(1 + n) - (n - 1) / 2 * log(1 + n * unexplained)
    assert fit(np.array([2]), np.array([[0, 1]]), fit.straight) == pytest.approx([expected])
