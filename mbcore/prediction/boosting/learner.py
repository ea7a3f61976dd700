"""Predicts held-out rows from any list of columns."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, ndtri

from mbcore.blas import one_thread
from mbcore.data.canonical import canonical_order
from mbcore.data.dataset import Dataset
from mbcore.errors import InputError
from mbcore.prediction.boosting import held_out
from mbcore.prediction.boosting.columns import Column, category, prepare
from mbcore.prediction.boosting.groups import design_effect
from mbcore.prediction.boosting.losses import CoxLoss, LogLoss, Loss, SquaredError
from mbcore.prediction.boosting.regression import Regression
from mbcore.prediction.boosting.screening import SHAPES, Screen
from mbcore.prediction.boosting.terms import Basis, Term, is_large, plainest
from mbcore.prediction.folds import splits

_MOST_COLUMNS = 200
_MOST_TERMS = 40
_MOST_PAIRS = 3
_ONE_IN = 4
"""One training row in this many decides when the trees stop."""


class Learner:
    """Predicts `target` from some of `names`, which are ranked and binned once for all lists.

    The targets of rows outside `train` are never read. A list of over 200 columns is cut to
    those most related to the target in the training rows.

    >>> import mbcore
    >>> data = mbcore.load_network("lucas").sample(500, seed=0)
    >>> learner = Learner(data, "Lung_cancer", ["Smoking", "Genetics"])
    >>> learner.predict(["Smoking"], np.arange(400), np.arange(400, 500)).shape
    (100, 2)
    """

    def __init__(self, data: Dataset, target: str, names: Sequence[str]) -> None:
        rows = canonical_order(data.only([target]))  # It only parts rows that are otherwise alike.
        rows = rows[canonical_order(data.only(names).take(rows))]
        self._place = rows.argsort()
        self._target, self._data = target, data.only([target]).take(rows)
        groups = self._data.roles.groups
        self._groups = None if groups is None else category(groups).codes
        self._columns = dict(zip(names, prepare(data, names, rows), strict=True))

    @one_thread()
    def predict(self, names: Sequence[str], train: np.ndarray, test: np.ndarray) -> np.ndarray:
        """Learn from the rows `train`, and predict the rows `test`.

        Returns a number for each of those, or rows × levels of probabilities, by code. For a
        censored time the number is a log relative hazard: the higher, the sooner the event.
        """
        data, train, test = self._data, np.sort(self._place[train]), self._place[test]
        columns = [self._columns[name] for name in sorted(names)]
        columns = [column for column in columns if len(column.counts) + column.gaps > 1]
        learnt = np.bincount(train, minlength=data.n_rows) > 0
        values = np.where(learnt, data.column(self._target), -np.inf)
        if data.roles.event is not None:
            return self._fitted(columns, CoxLoss(values, data.roles.event & learnt), train)[0, test]
        if data.is_numeric(self._target):
            mean, size = values[train].mean(), np.abs(values[train]).max() or 1
            spread = (values[train] / size).std() * size or 1  # The squares could overflow.
            loss = SquaredError(np.where(learnt, values - mean, 0) / spread)
            return self._fitted(columns, loss, train)[0, test] * spread + mean

        seen = np.unique(data.column(self._target)[train])
        outputs = seen[len(seen) == 2 :]
        levels = data.levels[data.slot[0]]
        chances = np.full((len(test), len(levels)), 0.5 / (len(train) + 1))
        log_odds = self._fitted(columns, LogLoss(values == outputs[:, None]), train)
        chances[:, outputs] = expit(log_odds.T[test])
        if len(seen) == 2:
            chances[:, seen[0]] = 1 - chances[:, seen[1]]
        return chances / chances.sum(axis=1, keepdims=True)

    def _fitted(self, columns: Sequence[Column], loss: Loss, train: np.ndarray) -> np.ndarray:
        n = self._data.n_rows
        fit = Regression(Basis(columns), loss, train=np.bincount(train, None, n))
        if not columns:
            return fit.prediction
        screen = Screen(columns)
        fit, order = _regression(screen, fit, self._groups)

        try:
            inner = splits(self._data.take(train), self._target, _ONE_IN)[-1]
        except InputError:  # There are too few rows, groups or times to hold any out.
            return fit.prediction
        rest, columns = train[inner.train], [columns[j] for j in order[:_MOST_COLUMNS]]
        marked = np.bincount(rest, None, n)
        start = Regression(fit.basis, loss, fit.terms, fit.penalties, marked, fit)
        trial = held_out.plant(columns, loss, start.prediction, rest)
        trees = held_out.plant(columns, loss, fit.prediction, train)
        for _ in range(held_out.boost([trial], [train[inner.test]])[1]):
            trees.grow(held_out.AT_ONCE, held_out.RATE)
        return trees.prediction


def predict(
    data: Dataset, target: str, names: Sequence[str], train: np.ndarray, test: np.ndarray
) -> np.ndarray:
    """Return `Learner.predict` for a single list of columns."""
    return Learner(data, target, names).predict(names, train, test)


def _regression(
    screen: Screen, empty: Regression, groups: np.ndarray | None
) -> tuple[Regression, list[int]]:
    """Fit the leading columns, and what they clearly miss. Return the columns' order too."""
    alone, columns = screen.singles(empty).max(axis=0), screen.columns
    order = np.argsort(-alone, kind="stable").tolist()
    room = min(_MOST_TERMS, 1 + int(np.sum(empty.train)) // 15)
    # To pick the best few of many would flatter them, so then each must stand out.
    leading = [j for j in order[:room] if len(order) <= room or alone[j] > -ndtri(0.2 / len(order))]
    terms = [plainest(j, columns[j]) for j in leading if len(columns[j].counts) > 1]
    fit = _shrunk(empty, terms, groups)

    worst = np.sqrt(design_effect(fit, np.ones_like(fit.prediction), groups))
    found = screen.singles(fit) / worst
    clear = [j for j in order if found[:, j].max() > -ndtri(0.005 / len(order))][:room]
    if shapes := [screen.term(SHAPES[found[:, j].argmax()], j, fit) for j in clear]:
        fit = _shrunk(empty, [*fit.terms, *shapes], groups)
    limit = -ndtri(0.01 / (2 * len(order)) ** 2) * worst
    if pairs := [term for term, z in screen.pairs(fit, order, _MOST_PAIRS).items() if z > limit]:
        fit = _shrunk(empty, [*fit.terms, *pairs], groups)
    return fit, order


def _shrunk(empty: Regression, terms: Sequence[Term], groups: np.ndarray | None) -> Regression:
    """Fit terms with the penalty that their joint gain over chance suggests."""
    fit = empty.refit(list(dict.fromkeys(terms))).shrunk()
    dense = {term: fit.basis[term] for term in fit.terms if not is_large(term)}
    inflation = {term: design_effect(empty, block, groups) for term, block in dense.items()}
    chance = len(fit.prediction) * sum(inflation[term] * len(dense[term]) for term in dense)
    excess = max((empty.deviance - fit.deviance) / fit.noise - chance, 0.05 * chance, 1e-9)
    common = len(dense) * float(empty.slopes[1].sum()) / excess
    penalties = {
        term: inflation[term] * max(fit.penalties[term], common * float(block.var(axis=1).sum()))
        for term, block in dense.items()
    }
    return fit.refit(fit.terms, penalties)
