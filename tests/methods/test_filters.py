"""The non-causal methods against their definitions, restated slowly."""

from math import log

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from sklearn.linear_model import LassoLars
from sklearn.metrics import mutual_info_score

import mbcore
from mbcore.methods import qpfs

RANKERS = ["relieff", "lasso", "qpfs", "fsae"]


def categories(rows=250, network="child", target="Disease"):
    frame = mbcore.load_network(network).sample(rows, seed=5)
    return frame, frame.to_frame().apply(lambda column: column.cat.codes), target


def numbers(rows=70, columns=8, classes=3):
    rng = np.random.default_rng(rows)
    x = rng.normal(size=(rows, columns)) * rng.uniform(0.5, 20, columns)
    signal = x[:, 0] / x[:, 0].std() - x[:, 3] / x[:, 3].std() + rng.normal(size=rows) / 2
    y = np.digitize(signal, [-0.3, 0.9][: classes - 1]) if classes else signal
    return pd.DataFrame(x).add_prefix("X").assign(y=y), x, y


def by_column(result, columns):
    return [result.scores[name] for name in columns if name != result.target]


@pytest.mark.parametrize("delta", [0.01, 0.1])
@pytest.mark.parametrize("source", [(250, "child", "Disease"), (400, "alarm", "BP")])
def test_fcbf(source, delta):
    data, codes, target = categories(*source)

    def su(a, b):
        both = mutual_info_score(codes[a], codes[a]) + mutual_info_score(codes[b], codes[b])
        return 2 * mutual_info_score(codes[a], codes[b]) / both

    relevance = {name: su(name, target) for name in codes if name != target}
    left = sorted((n for n in relevance if relevance[n] > delta), key=relevance.get, reverse=True)
    expected = []
    while left:
        expected.append(left.pop(0))
        left = [name for name in left if su(expected[-1], name) < relevance[name]]

    result = mbcore.select(data, target, "fcbf", delta=delta)
    assert result.selected == expected
    assert result.scores == pytest.approx(relevance)


def naive_relieff(differences, y, k):
    """`differences[i, j]` holds the difference of two rows on each feature."""
    weights = np.zeros(differences.shape[2])
    for i, own in enumerate(y):
        distance = differences[i].sum(axis=1).round(9)
        for other in set(y):
            rows = sorted((j for j in np.flatnonzero(y == other) if j != i), key=distance.item)
            # Every place goes to the average of the rows that could have taken it.
            places = [[j for j in rows if distance[j] == distance[r]] for r in rows[:k]]
            mean = np.mean([differences[i, js].mean(axis=0) for js in places] or [0], axis=0)
            weights += mean * (-1 if other == own else np.mean(y == other) / np.mean(y != own))
    return weights / len(y)


@pytest.mark.parametrize("k", [1, 10, 40])
def test_relieff_on_numbers(k):
    frame, x, y = numbers()
    frame.loc[0, "y"] = y[0] = 7  # A class of one row has no hits.
    expected = naive_relieff(np.abs(x[:, None] - x) / np.ptp(x, axis=0), y, k)
    result = mbcore.select(frame, "y", "relieff", n_neighbours=k)
    assert by_column(result, frame) == pytest.approx(expected)


def test_relieff_with_ties_and_missing_values():
    _, codes, target = categories(90, "lucas", "Lung_cancer")
    frame = codes.astype(float).assign(dose=np.random.default_rng(0).normal(size=90))
    frame.loc[::7, "Smoking"] = frame.loc[::5, "dose"] = np.nan
    x = frame.drop(columns=target).to_numpy()
    differences = np.abs(x[:, None] - x) / (np.nanmax(x, axis=0) - np.nanmin(x, axis=0))
    differences = np.where(np.isnan(differences), np.nanmean(differences, axis=(0, 1)), differences)
    expected = naive_relieff(differences, codes[target].to_numpy(), 10)
    assert by_column(mbcore.select(frame, target, "relieff"), frame) == pytest.approx(expected)


def test_relieff_draws_the_same_sample_from_shuffled_rows_and_says_so():
    frame, _, _ = numbers(900)
    result = mbcore.select(frame, "y", "relieff", max_rows=200, n_features=2)
    shuffled = mbcore.select(frame.sample(frac=1, random_state=0), "y", "relieff", max_rows=200)
    assert set(result.selected) == {"X0", "X3"}
    assert shuffled.scores == pytest.approx(result.scores)
    assert any("200 of 900" in note for note in result.notes)


@pytest.mark.parametrize("shape", [(200, 8, 3), (200, 8, 2), (30, 20, 2), (60, 8, 0)], ids=str)
def test_lasso_against_least_angle_regression(shape):
    frame, x, y = numbers(*shape)
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    ys = np.array([y == c for c in set(y)] if shape[2] else [y / y.std()], float)
    ys -= ys.mean(axis=1, keepdims=True)
    entry = {}
    for penalty in np.abs(ys @ x).max() / len(x) * np.logspace(0, -3, 100):
        sizes = np.abs([LassoLars(penalty).fit(x, response).coef_ for response in ys]).max(axis=0)
        entry = {f"X{j}": (penalty, sizes[j]) for j in np.flatnonzero(sizes > 1e-9)} | entry

    scores = mbcore.select(frame, "y", "lasso").scores
    assert list(scores)[: len(entry)] == sorted(entry, key=entry.get, reverse=True)
    assert scores == pytest.approx({name: entry.get(name, [0])[0] for name in scores})


@pytest.mark.parametrize("source", [(250, "child", "Disease"), (40, "child", "Sick")])
def test_qpfs_against_a_general_solver(source, monkeypatch):
    monkeypatch.setattr(qpfs, "_BATCH", 2)
    data, codes, target = categories(*source)
    result = mbcore.select(data, target, "qpfs")
    names = list(result.scores)
    q = np.array([[mutual_info_score(codes[a], codes[b]) for a in names] for b in names])
    f = np.array([mutual_info_score(codes[a], codes[target]) for a in names])
    a = q.mean() / (q.mean() + f.mean())
    expected = minimize(
        lambda x: (1 - a) / 2 * x @ q @ x - a * f @ x,
        np.full(len(f), 1 / len(f)),
        bounds=[(0, 1)] * len(f),
        constraints={"type": "eq", "fun": lambda x: x.sum() - 1},
        tol=1e-13,
    ).x
    assert list(result.scores.values()) == pytest.approx(expected, abs=1e-4)
    assert all(np.diff(f[expected < 1e-9]) <= 1e-12)


def test_lasso_ignores_units_however_large():
    frame, _, _ = numbers(60, classes=0)
    scores = mbcore.select(frame, "y", "lasso").scores
    assert mbcore.select(frame * 1e170, "y", "lasso").scores == pytest.approx(scores)


def test_qpfs_approximated_stays_close_to_exact(monkeypatch):
    data = mbcore.load_network("andes").sample(150, seed=0)
    target = mbcore.load_network("andes").default_target
    exact = mbcore.select(data, target, "qpfs", n_features=10)
    monkeypatch.setattr(qpfs, "EXACT_COLUMNS", 100)
    monkeypatch.setattr(qpfs, "_LANDMARKS", 80)
    approximate = mbcore.select(data, target, "qpfs", n_features=10)
    assert len(set(exact.selected) & set(approximate.selected)) >= 9
    assert any("approximated" in note for note in approximate.notes)


def naive_fsae(column, y):
    x = (column - min(column)) / (max(column) - min(column))
    ideals = [x[y == c].mean() for c in set(y)]
    return sum(
        (1 - sum(abs(v - other) for other in ideals) / (len(ideals) - 1))
        * -sum(s * log(s) + (1 - s) * log(1 - s) for s in 1 - abs(x - v) if 0 < s < 1)
        for v in ideals
    )


def test_fsae_on_numbers_ranks_the_lowest_first():
    frame, x, y = numbers()
    result = mbcore.select(frame, "y", "fsae")
    assert by_column(result, frame) == pytest.approx([naive_fsae(column, y) for column in x.T])
    assert list(result.scores.values()) == sorted(result.scores.values())


def test_fsae_reads_categories_by_level_or_at_face_value():
    _, codes, target = categories(2000)
    y, grade = codes[target].to_numpy(), codes["CO2"].to_numpy()
    levels = np.mean([naive_fsae(1.0 * (grade == level), y) for level in range(3)])
    assert mbcore.select(codes, target, "fsae").scores["CO2"] == pytest.approx(levels)
    plain = mbcore.select(codes, target, "fsae", face_value=True)
    assert plain.scores["CO2"] == pytest.approx(naive_fsae(grade, y))


@pytest.mark.parametrize("method", RANKERS)
def test_n_features_cuts_one_ranking(method):
    frame, _, _ = numbers()
    everything = mbcore.select(frame, "y", method, n_features=99).selected
    assert sorted(everything) == list(frame)[:-1]
    assert mbcore.select(frame, "y", method, n_features=5).selected == everything[:5]
    assert mbcore.select(frame, "y", method).selected == everything[:3]


@pytest.mark.parametrize(
    "method", [*RANKERS[:3], "fcbf", "iamb", "fast-iamb", "mbor", "stmb", "bamb"]
)
def test_causes_are_found_in_a_mixed_table_with_gaps_and_a_numeric_target(method):
    frame, _, y = numbers(600, classes=0)
    rng = np.random.default_rng(1)
    shop = rng.integers(3, size=600)
    frame = frame.assign(shop=np.array(["north", "south", "west"])[shop], y=y + 2 * (shop == 1))
    result = mbcore.select(frame.mask(rng.random(frame.shape) < 0.03), "y", method)
    assert set(result.selected) == {"X0", "X3", "shop"}


def test_lasso_refuses_a_design_that_would_exhaust_memory():
    codes = np.random.default_rng(0).integers(250, size=(20_000, 40))
    frame = pd.DataFrame(codes).astype("category").assign(t=codes[:, 0] % 2)
    with pytest.raises(mbcore.InputError, match="past its limit"):
        mbcore.select(frame, "t", "lasso")
