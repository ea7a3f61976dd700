"""Our methods and their peers, each as a function from a table and its target to a list."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

import mbcore

Selector = Callable[..., list[str]]


def find(name: str) -> Selector:
    """Return a peer, one of our methods, or "default"."""
    return PEERS.get(name) or partial(_ours, None if name == "default" else name)


def _ours(method: str | None, table: pd.DataFrame, target: str, **roles: object) -> list[str]:
    return mbcore.select(table, target, method, **roles).selected


def _peer(choose: Callable[[np.ndarray, np.ndarray, bool], np.ndarray]) -> Selector:
    """Give a peer what it needs: levels as codes, and gaps filled with the median."""

    def select(table: pd.DataFrame, target: str, **_: object) -> list[str]:
        coded = table.select_dtypes(exclude="number")
        numbers = table.assign(**{name: pd.factorize(coded[name])[0] for name in coded})
        y = numbers.pop(target).to_numpy()
        x = numbers.fillna(numbers.median()).to_numpy(float)
        return list(numbers.columns[choose(x, y, target in coded)])

    return select


@_peer
def _boruta(x: np.ndarray, y: np.ndarray, classes: bool) -> np.ndarray:
    from boruta import BorutaPy
    from sklearn import ensemble

    forest = ensemble.RandomForestClassifier if classes else ensemble.RandomForestRegressor
    trees = forest(max_depth=5, max_features="sqrt")
    return BorutaPy(trees, n_estimators=100, max_iter=40, random_state=0).fit(x, y).support_


@_peer
def _rfecv(x: np.ndarray, y: np.ndarray, classes: bool) -> np.ndarray:
    import lightgbm
    from sklearn.feature_selection import RFECV

    booster = lightgbm.LGBMClassifier if classes else lightgbm.LGBMRegressor
    trees = booster(n_estimators=60, num_leaves=12, importance_type="gain", n_jobs=1, verbose=-1)
    scoring = "neg_log_loss" if classes else "neg_mean_squared_error"
    return RFECV(trees, step=0.05, cv=3, scoring=scoring).fit(x, y).support_


@_peer
def _ipss(x: np.ndarray, y: np.ndarray, _: bool) -> np.ndarray:
    from ipss import ipss

    return np.array(ipss(x, y, selector="gb", target_fdr=0.1)["selected_features"], int)


PEERS = {"boruta": _boruta, "rfecv": _rfecv, "ipss": _ipss}
