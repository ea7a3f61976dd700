"""The score test of Cox's (1972) proportional hazards, with Breslow's treatment of ties.

The conditioning set is fitted once for all candidates. With no such set, and a category for the
candidate, it is the log-rank test. With groups, the score's variance is Lin and Wei's (1989).
"""

import numpy as np

from mbcore.independence.encoding import Encoding
from mbcore.independence.interpreted import UNDECIDED, BatchTest, Figures
from mbcore.independence.regression.factoring import COLLINEAR, whitened
from mbcore.independence.regression.measure import LEAST_SHARE
from mbcore.independence.rows.clusters import Clusters
from mbcore.independence.rows.design import Design, inverse_root
from mbcore.independence.rows.runs import run_sums

_EVENTS_PER_TERM = 2
_MOST_CELLS = 3e7
"""A test with more terms × rows than this is undecided."""
_MOST_STEPS = 25
_RIDGE = 1e-4
"""Keeps the fit finite where a level has no events."""


class Cox:
    """A `BatchTest`. Tests of the censored time are made here, and all others by `otherwise`."""

    def __init__(
        self, encoding: Encoding, time: int, curved: np.ndarray, otherwise: BatchTest
    ) -> None:
        data, self._time, self._otherwise = encoding.data, time, otherwise
        assert data.roles.event is not None and data.roles.target
        times = data.column(data.roles.target)
        order = np.argsort(-times, kind="stable")
        self._times, self._event = times[order], data.roles.event[order]
        self._groups = None if data.roles.groups is None else data.roles.groups[order]
        self._design = Design(encoding, encoding.columns.codes, curved, order)

    def __call__(self, target: int, given: tuple[int, ...], xs: list[int]) -> list[Figures]:
        if target == self._time:
            return self._tests(given, xs)
        found = list(self._otherwise(target, given, xs))
        if self._time in xs:
            found[xs.index(self._time)] = self._tests(given, [target])[0]
        return found

    def _tests(self, given: tuple[int, ...], xs: list[int]) -> list[Figures]:
        design, found = self._design, dict[int, Figures]()
        width = sum(design.width[z] for z in given)
        for rows, alike in design.by_rows([self._time, *given], xs):
            event = self._event[rows]
            room = min(event.sum() / _EVENTS_PER_TERM, _MOST_CELLS / max(1, len(event))) - width
            present = np.count_nonzero(design.codes[alike[0]] >= 0)
            alike = [x for x in alike if design.width[x] <= room]
            if not alike or len(event) < LEAST_SHARE * present:
                continue
            fit = _Fit(_Risks(self._times[rows], event), design.stacked(given, rows))
            clusters = None if self._groups is None else Clusters(self._groups[rows])
            for run in design.by_kind(alike):
                terms = np.array([design.terms(x, rows) for x in run])
                found |= zip(run, zip(*fit.test(terms, clusters), strict=True), strict=True)
        return [found.get(x, UNDECIDED) for x in xs]


class _Risks:
    """Who is still at risk at each time of an event. Rows run from the longest time down."""

    def __init__(self, times: np.ndarray, event: np.ndarray) -> None:
        self.event = event
        last = np.flatnonzero(np.diff(times, append=-np.inf))
        events = np.diff(event.cumsum()[last], prepend=0)
        self.ends, self.events = last[events > 0] + 1, events[events > 0]
        """At each such time, the number of rows at risk, and of events."""
        self.latest = np.bincount(self.ends, minlength=len(times)).cumsum()[: len(times)]
        """For each row, the latest of these times that it lived to see."""

    def at_risk(self, values: np.ndarray) -> np.ndarray:
        """Add up over the rows at risk, at each time."""
        return run_sums(values, self.ends, running=True)

    def so_far(self, values: np.ndarray) -> np.ndarray:
        """Add up over the times that it lived to see, for each row."""
        totals = np.zeros((*values.shape[:-1], len(self.ends) + 1))
        np.cumsum(values[..., ::-1], axis=-1, out=totals[..., -2::-1])
        return totals.take(self.latest, axis=-1)


class _Fit:
    """Cox's regression on the terms of a conditioning set, by Newton's method."""

    def __init__(self, risks: _Risks, terms: np.ndarray) -> None:
        self.risks, self.n = risks, terms.shape[1]
        terms = terms - terms.mean(axis=1, keepdims=True)
        self.terms = z = inverse_root(terms @ terms.T / self.n, COLLINEAR)[0] @ terms
        beta, step, best = np.zeros(len(z)), np.zeros(len(z)), -np.inf
        for _ in range(_MOST_STEPS):
            trial = beta + step
            likelihood = self._weigh(trial @ z) - _RIDGE * float(trial @ trial) / 2
            if not likelihood >= best:
                step /= 2
                continue
            beta, best, self.means = trial, likelihood, self._means(z)
            self.inverse = np.linalg.inv(
                self._information(z, self.means, z, self.means) + _RIDGE * np.eye(len(z))
            )
            gradient = z @ self.residuals - _RIDGE * beta
            step = self.inverse @ gradient
            if step @ gradient < 1e-6:
                return
        self._weigh(beta @ z)

    def _weigh(self, log_risk: np.ndarray) -> float:
        """Set each row's risk and expected events, and return the log partial likelihood."""
        risks, log_risk = self.risks, (log_risk - log_risk.max()).clip(-300)
        self.risk = np.exp(log_risk)
        self.total = risks.at_risk(self.risk)
        self.expected = self.risk * risks.so_far(risks.events / self.total)
        self.residuals = risks.event - self.expected
        return float(log_risk @ risks.event - risks.events @ np.log(self.total))

    def _means(self, terms: np.ndarray) -> np.ndarray:
        return self.risks.at_risk(terms * self.risk) / self.total

    def _information(
        self, a: np.ndarray, a_means: np.ndarray, b: np.ndarray, b_means: np.ndarray
    ) -> np.ndarray:
        return (a * self.expected) @ b.mT - (a_means * self.risks.events) @ b_means.mT

    def test(self, terms: np.ndarray, clusters: Clusters | None) -> tuple[np.ndarray, np.ndarray]:
        """Return the χ² value and degrees of freedom of each candidate's terms."""
        means = self._means(terms)
        slopes = self._information(terms, means, self.terms, self.means) @ self.inverse
        terms, means = terms - slopes @ self.terms, means - slopes @ self.means
        information = self._information(terms, means, terms, means)
        root, df = inverse_root(information, _RIDGE / 10)
        if clusters is None:
            statistic = ((root @ (terms @ self.residuals)[..., None]) ** 2).sum(axis=(1, 2))
        else:
            statistic = self._robust(root @ terms, root @ means, clusters)
        return statistic, df.clip(1)

    def _robust(self, terms: np.ndarray, means: np.ndarray, clusters: Clusters) -> np.ndarray:
        risks = self.risks
        scores = terms * self.residuals + self.risk * risks.so_far(
            means * (risks.events / self.total)
        )
        scores[..., risks.event] -= means[..., risks.latest[risks.event]]
        centred = terms - terms.mean(axis=2, keepdims=True)
        size = np.sqrt((centred**2).mean(axis=(1, 2), keepdims=True)).clip(1e-150)
        residuals = whitened(self.residuals[None, None].copy())
        rho = clusters.correlations(centred / size) * clusters.correlations(residuals)
        return clusters.robust(
            scores * np.sqrt(self.n),
            rho,
            clusters.kurtosis(centred) * clusters.kurtosis(residuals),
            clusters.left(clusters.leverage(np.vstack([np.ones(self.n), self.terms]))),
        )
