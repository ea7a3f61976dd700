"""Numeric variables, each a weighted sum of its parents plus normal noise."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np


class Equation(NamedTuple):
    parents: tuple[str, ...]
    weights: tuple[float, ...]
    noise: float = 1.0
    """The standard deviation of the noise."""
    intercept: float = 0.0

    def value(self, parents: Iterable[np.ndarray], draw: np.ndarray) -> np.ndarray:
        """Return the variable, given its parents and standard normal draws."""
        terms = (weight * parent for weight, parent in zip(self.weights, parents, strict=True))
        return sum(terms, self.intercept + self.noise * draw)


def on_its_own(equations: Mapping[str, Equation], name: str) -> Equation:
    """Return an equation with no parents that gives a variable its usual mean and spread."""
    place = {variable: i for i, variable in enumerate(equations)}
    weights = np.zeros((len(place), len(place)))
    for child, equation in equations.items():
        weights[[place[parent] for parent in equation.parents], place[child]] = equation.weights
    effects = np.linalg.inv(np.eye(len(place)) - weights)[:, place[name]]
    noise, intercepts = np.array([(e.noise, e.intercept) for e in equations.values()]).T
    return Equation((), (), float(np.linalg.norm(effects * noise)), float(effects @ intercepts))
