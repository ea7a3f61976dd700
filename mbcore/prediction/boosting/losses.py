"""What a wrong prediction costs, for a number, for classes and for a censored time.

A prediction is an array of outputs × rows on the model's own scale, such as log odds. Losses are
deviances, so that a difference between two sums is a likelihood-ratio statistic.
"""

from abc import ABC, abstractmethod

import numpy as np
from scipy.special import expit, logit, xlogy

_LONGEST_STEP = 6
"""Curvature is raised until no row pulls further than this, so Newton's method cannot overshoot."""


class Loss(ABC):
    name: str
    start: np.ndarray
    """The prediction from no features."""
    quadratic = False
    """Whether one Newton step is exact."""
    dispersed = False
    """Whether the scale of the noise has to be estimated."""
    overlap = 1.0
    """How many times over the outputs count what they have in common."""
    unit = 0.5
    """Turns a deviance into the loss as it is usually given."""
    penalty = 0.5
    """The ridge penalty on each coefficient."""

    @abstractmethod
    def rows(self, prediction: np.ndarray) -> np.ndarray:
        """Return the loss of each row."""

    @abstractmethod
    def slopes(self, prediction: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the residuals and their weights: half the loss's downhill slope and curvature."""


class SquaredError(Loss):
    name = "squared error"
    quadratic = dispersed = True
    unit = 1.0
    penalty = 0.1

    def __init__(self, values: np.ndarray) -> None:
        self.values = values[None]
        self.start = np.zeros_like(self.values)

    def rows(self, prediction: np.ndarray) -> np.ndarray:
        return (self.values - prediction)[0] ** 2

    def slopes(self, prediction: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.values - prediction, np.ones_like(prediction)


class PoissonDeviance(Loss):
    """For counts and other amounts that effects multiply. A prediction is the log of the mean."""

    name = "Poisson deviance"
    dispersed = True
    unit = 1.0
    penalty = 0.1

    def __init__(self, values: np.ndarray) -> None:
        self.values = values[None] / values.mean()
        self.start = np.zeros_like(self.values)
        self._least = xlogy(self.values, self.values) - self.values

    def mean(self, prediction: np.ndarray) -> np.ndarray:
        return np.exp(prediction.clip(-30, np.log(2 * self.values.max())))

    def rows(self, prediction: np.ndarray) -> np.ndarray:
        mean = self.mean(prediction)
        return 2 * (self._least - self.values * np.log(mean) + mean)[0]

    def slopes(self, prediction: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        mean = self.mean(prediction)
        return self.values - mean, np.maximum(mean, self.values / 2)


class LogLoss(Loss):
    """Each output is one class against the rest. `hits` marks the rows of each."""

    name = "log loss"

    def __init__(self, hits: np.ndarray) -> None:
        self.hits, self.overlap = hits.astype(float), len(hits) / max(len(hits) - 1, 1)
        shares = (hits.sum(axis=1, keepdims=True) + 0.5) / (hits.shape[1] + 1)
        self.start = logit(shares) + np.zeros(hits.shape)

    def rows(self, prediction: np.ndarray) -> np.ndarray:
        softplus = np.log1p(np.exp(-np.abs(prediction))) + prediction.clip(min=0)
        return 2 * (softplus - self.hits * prediction).sum(axis=0)

    def slopes(self, prediction: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chance = expit(prediction)
        return _bounded(self.hits - chance, chance * (1 - chance))


class CoxLoss(Loss):
    """Cox's partial likelihood, shared among the rows by way of Breslow's baseline hazard."""

    name = "Cox loss"

    def __init__(self, times: np.ndarray, events: np.ndarray) -> None:
        self.place = np.unique(times, return_inverse=True)[1]
        self.events = events.astype(float)
        self.deaths = np.bincount(self.place, self.events)
        self.start = np.zeros((1, len(times)))
        self.at_risk = self._at_risk(np.ones(len(times)))

    def _at_risk(self, risk: np.ndarray) -> np.ndarray:
        return np.bincount(self.place, risk)[::-1].cumsum()[::-1]

    def _expected(self, prediction: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each row's expected events, and its hazard at its own time beside the average."""
        risk = np.exp(prediction[0].clip(-30, 30))
        at_risk = self._at_risk(risk)
        expected = risk * (self.deaths / at_risk).cumsum()[self.place]
        return expected, risk * (self.at_risk / at_risk)[self.place]

    def rows(self, prediction: np.ndarray) -> np.ndarray:
        expected, hazard = self._expected(prediction)
        return 2 * (expected - self.events * np.log(hazard))

    def slopes(self, prediction: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        expected = self._expected(prediction)[0][None]
        return _bounded(self.events - expected, expected)


def _bounded(residuals: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return residuals, np.maximum(weights, np.abs(residuals) / _LONGEST_STEP + 1e-9)
