"""What each selected feature adds to the others, and which columns could take its place."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mbcore import progress
from mbcore.blas import one_thread
from mbcore.independence.choice import make_tester
from mbcore.independence.outcomes import Outcome
from mbcore.independence.registry import LIKELIHOOD_RATIO
from mbcore.independence.tester import Tester
from mbcore.methods.boosted.nomination import by_regression
from mbcore.methods.boosted.sample import draw
from mbcore.prediction.boosting.terms import columns_of
from mbcore.prediction.folds import subsamples

if TYPE_CHECKING:
    from mbcore.data.dataset import Dataset
    from mbcore.result import Result

_STEPS = 12
_MOST_ROWS = 15_000
_RIVALS = 10
"""Stand-ins are sought among this many columns, those most like the feature."""
_LEFT_OVER = 0.1
"""A stand-in leaves the feature at most this share of its effect."""


class Effect(NamedTuple):
    """An effect is a share of the target's unexplained variation, or NaN if rows are too few."""

    alone: float
    given_rest: float
    stand_ins: list[str]


def effects(result: Result, features: Sequence[str] | None = None) -> dict[str, Effect]:
    """Measure each selected feature with the likelihood-ratio test, whatever selected it.

    That test sees no products of features. For a feature that is in one, what it adds to the rest
    is also measured in a regression that has them, and the larger figure stands.

    Parameters
    ----------
    result : Result
    features : sequence of str, optional
        A list to measure in place of the result's.

    Returns
    -------
    dict of str to Effect
        For each feature, in the list's order.
    """
    ci, features = _tester(result, result.data), result.features if features is None else features
    encoding, known = ci.encoding, result.stand_ins
    target = encoding.variable(result.target)
    variables = {name: encoding.variable(name) for name in features}
    members = sorted({x for x in variables.values() if x is not None} - {target, *ci.kept})

    found, jointly = {}, _in_products(ci, target, members, result.settings["seed"])
    for name in progress.steps(variables, "Measuring effects"):
        x, others = variables[name], known.get(name, [])
        if x is None or target is None or x in (target, *ci.kept):
            whole = float(x is not None and x == target)
            found[name] = Effect(whole, whole, others)
            continue
        rest = _testable(ci, target, x, [z for z in members if z != x])
        rivals = [n for y in _stand_ins(ci, target, x, rest, members) for n in encoding.copies(y)]
        alone, added = _effect(ci, target, x, ()), _effect(ci, target, x, rest)
        added = float(np.fmax(added, jointly.get(x, math.nan)))
        found[name] = Effect(alone, added, list(dict.fromkeys([*others, *rivals])))
    return found


def forward_gains(result: Result, members: Sequence[str], first: Sequence[str]) -> dict[str, float]:
    """Order features by what each adds to those before it, by the likelihood-ratio test.

    Parameters
    ----------
    result : Result
        Gives the rows, the target and the test's settings.
    members : sequence of str
        The features to order.
    first : sequence of str
        Features that come before them all.

    Returns
    -------
    dict of str to float
        Best first, each with the share that it explains of what those before it leave. Past the
        twelfth, that is of what the first twelve leave.
    """
    if not members:
        return {}
    rows = result.data.only([result.target, *members, *first, *result.data.roles.given])
    ci = _tester(result, rows)
    variables = {name: ci.encoding.variable(name) for name in (result.target, *first, *members)}
    target, gains, found = variables[result.target], dict.fromkeys(members, 0.0), dict[str, float]()
    while gains and len(found) <= _STEPS:
        progress.tick()
        given = {
            z for name in (*first, *found) if (z := variables[name]) is not None and z != target
        }
        for name in gains:
            x = variables[name]
            if target is None or x is None or x in (target, *given, *ci.kept):
                gains[name] = 0.0
            elif (test := ci.test(target, x, sorted(given))).outcome is not Outcome.UNDECIDED:
                gains[name] = 1 - math.exp(-max(0.0, test.statistic - test.df) / rows.n_rows)
        best = max(gains, key=gains.__getitem__)
        found[best] = gains.pop(best)
    return found | dict(sorted(gains.items(), key=lambda item: -item[1]))


def _tester(result: Result, data: Dataset) -> Tester:
    shaping = {key: result.settings[key] for key in ("alpha", "curves", "missing")}
    return make_tester(
        data,
        test=LIKELIHOOD_RATIO.name,
        keep=data.roles.given,
        targets=[result.target],
        misfit=False,
        **shaping,
    )


def _effect(ci: Tester, target: int, x: int, given: Sequence[int]) -> float:
    """Return 1 − exp(−(χ² − df) / n): a partial R², generalised to categories, less its bias."""
    test, fine = ci.test(target, x, given), ci.encoding.fine
    if test.outcome is Outcome.UNDECIDED:
        return math.nan
    gappy = [z for z in (target, x, *given) if fine.missing[z]]
    rows = np.count_nonzero((fine.codes[gappy] >= 0).all(axis=0))
    return 1 - math.exp(-max(0.0, test.statistic - test.df) / rows)


@one_thread()
def _in_products(ci: Tester, target: int | None, members: list[int], seed: int) -> dict[int, float]:
    """Give what each member adds to the rest, if a regression multiplies it with another."""
    if target is None or len(members) < 2:
        return {}
    variables = [*members, *ci.kept, target]
    names = [ci.encoding.names[x] for x in variables]
    data = ci.encoding.data.only(names)
    if data.n_rows > _MOST_ROWS:  # `draw` would balance the classes, and so change every share.
        data = data.take(next(subsamples(data, names[-1], 1, _MOST_ROWS / data.n_rows, seed)))
    fit = by_regression(draw(data, names, len(names) - 1, seed), range(len(names) - 1))
    found = {}
    for j in columns_of(term for term in fit.terms if len(term) > 1):
        small = fit.refit([term for term in fit.terms if j not in columns_of([term])])
        df = (len(fit.matrix) - len(small.matrix)) * len(fit.prediction)
        gain = (small.deviance - fit.deviance - df) / fit.noise / fit.prediction.shape[1]
        share = 1 - fit.noise / small.noise if fit.loss.dispersed else 1 - math.exp(-gain)
        found[variables[j]] = max(share, 0.0)
    return found


def _testable(ci: Tester, target: int, x: int, rest: list[int]) -> list[int]:
    """Leave out the members with most gaps, for as long as they leave too few rows for a test."""
    fine = ci.encoding.fine
    gaps = {z: fine.missing[z] for z in rest if fine.missing[z]}
    for z in sorted(gaps, key=gaps.__getitem__, reverse=True):
        if ci.outcome(target, x, rest) is not Outcome.UNDECIDED:
            break
        rest.remove(z)
    return rest


def _stand_ins(ci: Tester, target: int, x: int, rest: list[int], members: list[int]) -> list[int]:
    """Find the columns that add to the rest, and to which `x` then adds next to nothing."""
    if ci.outcome(target, x, rest) is not Outcome.DEPENDENT:
        return []
    alike = ci.search(x)
    alike.close([target, *members, *ci.kept])
    alike.separate()
    most = _LEFT_OVER * _effect(ci, target, x, rest)
    return [
        y
        for y in alike.dependent()[:_RIVALS]
        if ci.outcome(target, y, rest) is Outcome.DEPENDENT
        and _effect(ci, target, x, [*rest, y]) <= most
    ]
