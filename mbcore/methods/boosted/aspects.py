"""What a column can tell of a numeric target without much improving the prediction of its level.

Each aspect is a target of its own, made from the residuals, and is searched and judged as usual.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from mbcore.methods.boosted.judge import Judge
from mbcore.methods.boosted.nomination import by_regression
from mbcore.methods.boosted.sample import Sample
from mbcore.prediction.boosting.columns import number
from mbcore.prediction.boosting.losses import SquaredError
from mbcore.prediction.boosting.regression import Regression
from mbcore.prediction.boosting.screening import surprise
from mbcore.prediction.boosting.terms import centred, evaluate, plainest, standardised

WITHIN, SPREAD = "within", "spread"
_FLOORS = {WITHIN: 0.005, SPREAD: 0.02}
"""The least worth, as a share of the aspect's own loss. On real tables most columns move the
spread a little, so that floor is high."""
_NEXT_TO_NOTHING = 0.01
"""So small a share of the loss may be only the model's misfit."""
_MOST_WITHIN = 0.5
"""Groups are looked into if no more than this share of the residuals' variance lies within them."""


def judges(judge: Judge, members: Collection[int], target: int) -> Iterator[tuple[str, Judge]]:
    """Yield each aspect for which an outsider shows promise, and a judge that keeps the members."""
    if not judge.fit.loss.dispersed or judge.loss(members) < _NEXT_TO_NOTHING * judge.baseline:
        return
    sample, inside = judge.sample, judge.kept.union(members)
    fit = judge.regression(inside)
    residuals = (fit.slopes[0] / np.sqrt(fit.slopes[1]))[0]
    if sample.groups is not None:
        within = centred(residuals[None], sample.groups)[0]
        if 1e-6 < within.var() / residuals.var() <= _MOST_WITHIN:
            yield from _judged(WITHIN, replace(sample, within=True), within, inside)
    # Spread often grows with the level, which is no merit of whatever echoes the level.
    columns = [*sample.columns]
    columns[target] = number(fit.prediction[0].round(6))
    sizes = evaluate(number(np.abs(residuals - np.median(residuals)).round(6)), "line")[0]
    yield from _judged(SPREAD, replace(sample, columns=columns), sizes, inside | {target})


def _judged(
    aspect: str, sample: Sample, values: np.ndarray, kept: Collection[int]
) -> Iterator[tuple[str, Judge]]:
    """Search for terms, unless a glance shows that no column could reach the floor."""
    columns, floor = sample.columns, _FLOORS[aspect]
    sample = replace(sample, losses=[SquaredError(standardised(values))])
    plain = Regression(sample.basis(), sample.losses[0], [plainest(j, columns[j]) for j in kept])
    promise = np.delete(sample.screen.singles(plain).max(axis=0), [*kept])
    needed = max(-ndtri(0.01 / len(columns)), surprise(sample.n_rows * floor / 2, 4))
    if promise.max(initial=0) > needed:
        yield aspect, Judge(sample, by_regression(sample, kept), kept, floor)
