"""Train on a network as it is, and predict after an intervention."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mbcore.data.dataset import Dataset, natural_key
from mbcore.direction import models
from mbcore.errors import InputError
from mbcore.networks.network import Network
from mbcore.networks.truth import true_causes

TEST_ROWS = 5000


class Shift(NamedTuple):
    """Each model's error, and the target's distribution, before some changes and after them."""

    target: str
    numeric: bool
    changes: Mapping[str, Any]
    hidden: Sequence[str]
    features: Mapping[str, Sequence[str]]
    before: Mapping[str, float]
    after: Mapping[str, float]
    outcome_before: Mapping[str, float]
    outcome_after: Mapping[str, float]


class Predictors:
    """Models of one variable of a network, each trained once on its own list of features.

    Args:
        network: The world in which they are trained.
        target: The variable to predict.
        rows: How many rows they learn from.
        seed: The seed of those rows. They are judged on others.
        hidden: Variables that no model sees.

    Attributes:
        features: The lists, by their key in `models.LISTS`. The causes and the blanket are the
            true ones, among the visible variables.

    Example:
        >>> import mbcore
        >>> trained = Predictors(mbcore.load_network("lucas"), "Lung_cancer")
        >>> before, after = trained.errors(), trained.errors({"Coughing": "yes"})
        >>> after["causes"] == before["causes"], after["blanket"] > after["causes"]
        (True, True)
    """

    def __init__(
        self,
        network: Network,
        target: str,
        rows: int = 5000,
        seed: int = 0,
        hidden: Iterable[str] = (),
    ) -> None:
        self.network, self.target, self.seed = network, target, seed
        self.hidden, self.numeric = tuple(hidden), network.numeric
        if target in self.hidden:
            raise InputError(f"{target!r} is both hidden and the target. Choose one.")
        blanket = network.blanket(target, self.hidden)
        self._data = data = network.sample(rows, seed, self.hidden)
        every = models.features(data, target)
        self.features = {
            "causes": sorted(true_causes(data.truth, target), key=natural_key),
            "blanket": blanket,
            "lasso": models.lasso_choice(data, target, every),
            "all": every,
            "none": [],
        }
        design = models.Design(data, target, every)
        self._models = {
            key: models.fit(design.matrix(names), design.outcomes)
            for key, names in self.features.items()
        }
        self._untouched = self.errors(), self.outcome()

    def shift(self, changes: Mapping[str, Any]) -> Shift:
        """Return `errors` and `outcome` before some changes and after them."""
        before, was = self._untouched
        after, now = (self.errors(changes), self.outcome(changes)) if changes else self._untouched
        about = self.target, self.numeric, dict(changes), self.hidden, self.features
        return Shift(*about, before, after, was, now)

    def errors(self, changes: Mapping[str, Any] | None = None) -> dict[str, float]:
        """Score each model on fresh rows, after changes as `Network.intervene` takes them.

        The error is the share of wrong predictions or, for a number, the root of the mean square.
        """
        old, new = self._data, self._fresh(changes)
        both = replace(
            old,
            codes=np.hstack([old.codes, new.codes]),
            numbers=np.hstack([old.numbers, new.numbers]),
        )
        design = models.Design(both, self.target, self.features["all"], old.n_rows)
        test, errors = slice(old.n_rows, None), {}
        for key, forecast in self._models.items():
            said, actual = forecast(design.matrix(self.features[key], test)), design.outcomes[test]
            if self.numeric:
                errors[key] = float(np.sqrt(np.square(said - actual).mean()))
            else:
                errors[key] = float(np.mean(said.argmax(axis=1) != actual.argmax(axis=1)))
        return errors

    def outcome(self, changes: Mapping[str, Any] | None = None) -> dict[str, float]:
        """Return the share of each of the target's states after some changes, or its "mean"."""
        values = self._fresh(changes).column(self.target)
        if self.numeric:
            return {"mean": float(values.mean())}
        states = self.network.variables[self.target].states
        return {state: float(np.mean(values == code)) for code, state in enumerate(states)}

    def _fresh(self, changes: Mapping[str, Any] | None) -> Dataset:
        return self.network.intervene(changes or {}).sample(TEST_ROWS, self.seed + 1, self.hidden)
