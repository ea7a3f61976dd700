"""Predicts held-out rows from any list of columns."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, ndtri

from mbcore.data.canonical import canonical_order
from mbcore.data.dataset import Dataset
from mbcore.errors import InputError
from mbcore.prediction.boosting import held_out
from mbcore.prediction.boosting.columns import Column, prepare
from mbcore.prediction.boosting.losses import CoxLoss, LogLoss, Loss, SquaredError
from mbcore.prediction.boosting.regression import Regression
from mbcore.prediction.boosting.screening import SHAPES, Screen
from mbcore.prediction.boosting.terms import Basis, Term, plainest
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
        self._columns = dict(zip(names, prepare(data, names, rows), strict=True))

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
            mean, spread = values[train].mean(), values[train].std() or 1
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
        fit = Regression(Basis(columns), loss, (), loss.start, train=np.bincount(train, None, n))
        if not columns:
            return fit.prediction
        screen = Screen(columns)
        order = np.argsort(-screen.singles(fit).max(axis=0), kind="stable").tolist()
        fit = fit.refit(_main_terms(screen, fit, order)).shrunk()
        limit = -ndtri(0.01 / (2 * len(columns)) ** 2)
        if pairs := [t for t, z in screen.pairs(fit, order, _MOST_PAIRS).items() if z > limit]:
            fit = fit.refit([*fit.terms, *pairs]).shrunk()

        try:
            inner = splits(self._data.take(train), self._target, _ONE_IN)[-1]
        except InputError:  # There are too few rows, groups or times to hold any out.
            return fit.prediction
        rest, columns = train[inner.train], [columns[j] for j in order[:_MOST_COLUMNS]]
        marked = np.bincount(rest, None, n)
        start = Regression(fit.basis, loss, fit.terms, fit.prediction, fit.penalties, marked)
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


def _main_terms(screen: Screen, empty: Regression, order: Sequence[int]) -> list[Term]:
    """Give the leading columns their plainest terms, and any other shape that they clearly have."""
    leading = order[: min(_MOST_TERMS, 1 + np.count_nonzero(empty.train) // 15)]
    terms = [plainest(j, screen.columns[j]) for j in leading if len(screen.columns[j].counts) > 1]
    fit = empty.refit(terms).shrunk()
    found = screen.singles(fit)
    clear = [(SHAPES[found[:, j].argmax()], j) for j in leading if found[:, j].max() > 3.5]
    return list(dict.fromkeys([*terms, *(screen.term(shape, j, fit) for shape, j in clear)]))
