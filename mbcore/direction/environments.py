"""A column of sites, years or experiments, and each list's skill on one that it has not seen."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mbcore import progress
from mbcore.data.dataset import Dataset
from mbcore.data.prepare import prepare
from mbcore.direction import models
from mbcore.direction.invariance import StableList, stable_list
from mbcore.direction.surroundings import Surroundings
from mbcore.errors import InputError
from mbcore.independence.tester import Tester

MOST_ENVIRONMENTS, FEWEST_ROWS = 100, 10
MOST_LEFT_OUT = 12
"""Only this many environments, the largest, are left out in turn."""
_ROUNDS, _MOST_ADDED = 3, 6


class LeftOut(NamedTuple):
    """How the lists fare in one environment, when chosen and trained on the others."""

    environment: str
    rows: int
    features: Mapping[str, Sequence[str]]
    skill: Mapping[str, float]
    """The share of the squared error of a guess from no features that each list removes."""


def candidates(data: Dataset) -> list[str]:
    """List the columns that `with_environment` takes."""
    return [
        name
        for name in progress.steps(data.names, "Counting values")
        if _fit(data.column(name)[~data.missing(name)])
    ]


def _fit(values: np.ndarray) -> bool:
    sizes = np.unique(values, return_counts=True)[1]
    return bool(len(sizes) <= MOST_ENVIRONMENTS and np.count_nonzero(sizes >= FEWEST_ROWS) > 1)


def with_environment(data: Dataset, target: str, environment: str) -> Dataset:
    """Return the table with its environments as a category, or say why the column is unfit."""
    if environment == target:
        raise InputError(f"{target!r} is both the target and the environment. Choose one.")
    values = data.column(environment)[~(data.missing(environment) | data.missing(target))]
    if not _fit(values):
        raise InputError(
            f"An environment needs 2 to {MOST_ENVIRONMENTS} values, at least two of them in "
            f"{FEWEST_ROWS} rows, and {environment!r} has {len(np.unique(values)):,} in "
            f"{len(values):,} rows. Choose a column of sites, years or experiments."
        )
    left_out = {name: why for name, why in data.left_out.items() if name != environment}
    return replace(data.as_categories([environment]), left_out=left_out)


def is_a_series(data: Dataset, target: str, environment: str, **roles: Any) -> bool:
    """Look for a time order within the largest environment.

    In the whole table, a shift from one block of rows to the next would pass for one.
    """
    codes = data.column(environment)
    largest = data.take(codes == np.bincount(codes[codes >= 0]).argmax())
    return "time" in prepare(largest, target, keep=[environment], **roles).roles.stated


def find_stable(around: Surroundings, environment: str) -> StableList:
    """Choose from the blanket, and from what tells about the target once the unstable is gone.

    In theory the blanket is enough, but in a sample a strong effect can drown a weak cause.
    """
    encoding, names = around.ci.encoding, around.ci.encoding.names
    data = encoding.data.take(~encoding.data.missing(environment))
    members, spouses = ([names[x] for x in xs] for xs in (around.blanket, around.spouses()))
    for _ in range(_ROUNDS):
        found = stable_list(
            data, names[around.target], environment, members, spouses, around.ci.alpha
        )
        if not (found.passed and found.unstable):
            break
        telling = (names[x] for x in around.telling([*map(names.index, found.features)]))
        if not (more := [name for name in telling if name not in members][:_MOST_ADDED]):
            break
        members = [*members, *more]
    return found


def leave_each_out(ci: Tester, target: str, environment: str, seed: int = 0) -> list[LeftOut]:
    """Score the stable list, the blanket, the lasso's and all features on each environment."""
    data = ci.encoding.data.take(~ci.encoding.data.missing(environment))
    codes, every = data.column(environment), models.features(data, target, but=environment)
    labels, sizes = data.levels[data.slot[data.position(environment)]], np.bincount(codes)
    largest = [code for code in np.argsort(-sizes, kind="stable") if sizes[code] >= FEWEST_ROWS]
    found = []
    for code in progress.steps(sorted(largest[:MOST_LEFT_OUT]), "Leaving each environment out"):
        train, test = np.flatnonzero(codes != code), np.flatnonzero(codes == code)
        others = data.take(train)
        lists = _causal_lists(ci.refit(others), target, environment)
        lists |= {"lasso": models.lasso_choice(others, target, every, seed), "all": every}
        design = models.Design(data.take(np.append(train, test)), target, every, len(train))
        losses = {key: _loss(design, names, len(train)) for key, names in lists.items()}
        guess = _loss(design, [], len(train))
        skill = {key: 1 - loss / guess if guess else 0.0 for key, loss in losses.items()}
        found.append(LeftOut(str(labels[code]), len(test), lists, skill))
    return found


def _causal_lists(ci: Tester, target: str, environment: str) -> dict[str, list[str]]:
    if (x := ci.encoding.variable(target)) is None:
        return {"stable": [], "blanket": []}
    around = Surroundings(ci, x)
    blanket = [ci.encoding.names[y] for y in around.blanket]
    return {"stable": find_stable(around, environment).features, "blanket": blanket}


def _loss(design: models.Design, names: Sequence[str], n_train: int) -> float:
    train, test = slice(n_train), slice(n_train, None)
    forecast = models.fit(design.matrix(names, train), design.outcomes[train])
    return float(np.square(forecast(design.matrix(names, test)) - design.outcomes[test]).mean())
