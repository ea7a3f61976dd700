"""Held-out skill against the length of the list, with the selection redone in every fold."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from mbcore import progress
from mbcore.evaluation.cross_validation import all_features
from mbcore.evaluation.shortlist import ranks, shortlist
from mbcore.evaluation.stability import on_parts, repeated
from mbcore.evaluation.trust import MOST_SCORED_ROWS, check_assessable
from mbcore.evaluation.verdict import SLIGHT, shortfall
from mbcore.prediction.classifiers import Holdout
from mbcore.prediction.folds import Split, splits, subsamples
from mbcore.prediction.scores import Estimate, Score, estimate, lead, skill, skill_name

if TYPE_CHECKING:
    from mbcore.result import Result

MODEL = "boosted"
_BEYOND = 4
"""A ranking is followed this far past the features that were selected."""
_EVERY, _SPARSE = 12, 6
"""Every length is scored up to the first of these, and then at most so many more."""
_NEGLIGIBLE = 0.01
"""A share of the list's skill that is not worth a longer list."""


@dataclass(frozen=True)
class SkillCurve:
    """How well boosted trees predict unseen rows from the first features of a ranking."""

    figure: str
    """"auc", "r2" or "concordance"."""
    points: dict[int, Estimate]
    """By the number of ranked features. Kept columns come on top, also at 0."""
    everything: Estimate
    """With all the features, of which there are `n_features`."""
    n_features: int
    enough: int
    """The shortest length that does about as well as the best."""
    wanting: frozenset[int]
    """The lengths that do clearly, and more than slightly, worse than all the features."""
    folds: int
    sample: int | None
    """How many rows took part, if the table is so long that they are a sample."""


def skill_curve(result: Result, also: int = 0) -> SkillCurve:
    """Cross-validate each length of a result's list.

    Each fold selects and ranks on its own training rows, so its first k features need not be the
    result's. A fold that selects fewer than k uses all that it selected.

    Parameters
    ----------
    result : Result
        Of any method, but not on the oracle.
    also : int
        A length to score besides the usual ones.

    Returns
    -------
    SkillCurve

    Examples
    --------
    >>> import mbcore
    >>> data = mbcore.load_network("lucas").sample(1000, seed=0)
    >>> curve = skill_curve(mbcore.select(data, "Lung_cancer", "dcmb"))
    >>> curve.figure, curve.points[0].mean, curve.points[3].mean > 0.85
    ('auc', 0.5, True)
    """
    check_assessable(result)
    data, target, seed = result.data, result.target, result.settings["seed"]
    if data.n_rows > MOST_SCORED_ROWS:
        data = data.take(next(subsamples(data, target, 1, MOST_SCORED_ROWS / data.n_rows, seed)))
    every = all_features(result)
    scored = lengths(result, also)

    def score(split: Split) -> list[Score]:
        """Score each length, and then all the features."""
        holdout = Holdout(data, target, *split, seed)
        own = shortlist(again) if (again := repeated(result, holdout.training)) else None
        lists = [*(tuple(own.first(n) if own else result.kept) for n in scored), tuple(every)]
        known = {}
        for names in dict.fromkeys(lists):
            progress.tick()
            known[names] = skill(holdout, holdout.forecast(names, MODEL))
        return [known[names] for names in lists]

    parts = splits(data, target, seed=seed)
    by_fold = on_parts(result, score, parts, len(parts), "Cross-validating")
    *by_length, everything = map(list, zip(*by_fold, strict=True))
    points = dict(zip(scored, by_length, strict=True))
    return SkillCurve(
        skill_name(data, target),
        {length: estimate(folds) for length, folds in points.items()},
        estimate(everything),
        len(every),
        _enough(points),
        frozenset(
            n for n, folds in points.items() if shortfall(folds, everything, points[0]) >= SLIGHT
        ),
        len(everything),
        data.n_rows if data.n_rows < result.data.n_rows else None,
    )


def lengths(result: Result, also: int = 0) -> list[int]:
    """List the lengths that `skill_curve` scores. The result's own is one of them."""
    count = last = len(result.selection.members)
    if ranks(result.method):
        ranked = len((result.scores or {}).keys() - result.kept)
        also = min(also, ranked)
        last = max(min(count + _BEYOND, ranked), also)
    sparse = np.geomspace(_EVERY, max(last, _EVERY), _SPARSE + 1).round().astype(int).tolist()
    return sorted(n for n in {*range(_EVERY), *sparse, count, also} if n <= last)


def _enough(points: dict[int, list[Score]]) -> int:
    best = max(points.values(), key=lambda folds: estimate(folds).mean)
    negligible = _NEGLIGIBLE * lead(best, points[0]).mean
    shortfalls = {length: lead(best, folds) for length, folds in points.items()}
    return next((n for n, gap in shortfalls.items() if gap.mean <= max(gap.error, negligible)), 0)
