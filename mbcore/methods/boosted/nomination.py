"""Two ways to find columns that are worth judging: a stepwise regression, and trees."""

from collections.abc import Collection, Sequence

import numpy as np

from mbcore.methods.boosted.evidence import Evidence
from mbcore.methods.boosted.judge import Judge
from mbcore.methods.boosted.prior import Prior
from mbcore.methods.boosted.sample import Sample
from mbcore.methods.boosted.shortlist import on_raw_values
from mbcore.methods.boosted.stepwise import Stepwise
from mbcore.prediction.boosting import held_out
from mbcore.prediction.boosting.regression import Regression
from mbcore.prediction.boosting.terms import Term, plainest

_FIRST_ROUNDS = 2
_CLEARLY = 0.85
_TREES, _RATE = 20, 0.25
_MOST_SEEN = 200
_NOMINEES = 5


def by_regression(sample: Sample, kept: Collection[int]) -> Regression:
    """Search for terms. A short first search says on which scale the target is best predicted."""
    basis, screen = sample.basis(), sample.screen
    empties = [Regression(basis, loss) for loss in sample.losses]
    prior = Prior(screen, empties[0], kept, sample.groups)

    def search(empty: Regression, terms: Sequence[Term]) -> Stepwise:
        return Stepwise(screen, Evidence(empty, prior, sample.groups), terms)

    first = search(empties[0], [plainest(j, sample.columns[j]) for j in kept])
    if len(empties) == 1:
        return first.run()
    terms = first.run(_FIRST_ROUNDS).terms
    either = list(dict.fromkeys([*terms, *map(on_raw_values, terms)]))
    left = [np.square(e.refit(either).slopes[0]).sum() / e.slopes[0].var() for e in empties]
    if len(empties) > 2:  # The target is skewed, so on its own scale a few rows decide too much.
        left[0] *= _CLEARLY
    best = empties[int(np.argmin(left))]
    return (first if best is empties[0] or not terms else search(best, terms)).run()


def by_trees(judge: Judge, members: list[int], judged: Collection[int]) -> list[int]:
    """List new columns on which trees split most, when fitted to what the members leave."""
    sample, inside = judge.sample, judge.kept.union(members)
    if not (new := [x for x in runners_up(judge, members) if x not in judged][:_MOST_SEEN]):
        return []
    fit, columns = judge.regression(inside), [sample.columns[j] for j in (*new, *sorted(inside))]
    trees = held_out.plant(columns, fit.loss, fit.prediction, np.arange(sample.n_rows))
    trees.grow(_TREES, _RATE)
    best = np.argsort(-trees.gains[: len(new)], kind="stable")[:_NOMINEES]
    nominees = [new[i] for i in best if trees.gains[i] > 0]
    return nominees if judge.z(members, members + nominees) > 1 else nominees[:1]


def runners_up(judge: Judge, members: Collection[int]) -> list[int]:
    """Rank the outsiders by how much they seem to tell of what the members leave."""
    inside = judge.kept.union(members)
    surprise = judge.sample.screen.singles(judge.regression(inside)).max(axis=0)
    surprise[list(judge.fitted)] += 100  # They passed the regression's test, so they come first.
    return [x for x in np.argsort(-surprise, kind="stable").tolist() if x not in inside]
