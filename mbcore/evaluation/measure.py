"""Runs one cell of a comparison. It starts from the raw rows, and so inherits nobody's work."""

from __future__ import annotations

import sys
from statistics import fmean

from mbcore import clock
from mbcore.api import select, select_all
from mbcore.data.dataset import Dataset
from mbcore.errors import InputError
from mbcore.evaluation.cross_validation import BASELINES, run_fold
from mbcore.evaluation.experiment import Row, Trial
from mbcore.networks.truth import mean_score
from mbcore.prediction.classifiers import Holdout

Measured = tuple[dict[str, float], list[str] | None]

_BRIEF = 0.1
"""CPU seconds under which the costs of a first use, such as filling a table, would show."""


def measure(cell: Trial) -> Row:
    """Return a cell's figures, or the reason why it has none.

    A run that imported a library, or a brief one that is its method's first, is only a rehearsal.

    Parameters
    ----------
    cell : Trial
        One of `Experiment.cells`.

    Returns
    -------
    Row
    """
    modules = len(sys.modules)
    with clock.Stopwatch() as stopwatch:
        row = _attempt(cell)
    if len(sys.modules) > modules or (cell.first and stopwatch.seconds < _BRIEF):
        return _attempt(cell)
    return row


def _attempt(cell: Trial) -> Row:
    try:
        data = (cell.source.draw if cell.split is None else cell.source.prepared)(cell.seed)
        figures, selected = clock.within(cell.time_limit, lambda: _run(cell, data))
    except clock.TimedOut:
        return Row(*cell.key, "timed out", f"Not finished in {cell.time_limit:g} s of CPU time.")
    except InputError as error:
        return Row(*cell.key, "refused", str(error))
    except Exception as error:  # One method's fault must not cost a night's results.
        return Row(*cell.key, "failed", f"{type(error).__name__}: {error}")
    return Row(*cell.key, "ok", figures=figures, selected=selected)


def _run(cell: Trial, data: Dataset) -> Measured:
    return _against_truth(cell, data) if cell.split is None else _by_prediction(cell, data)


def _against_truth(cell: Trial, data: Dataset) -> Measured:
    targets = cell.source.targets
    with clock.Stopwatch() as stopwatch:
        if targets:
            results = [select(data, target, cell.method, **cell.options) for target in targets]
        else:
            results = list(select_all(data, cell.method, **cell.options).values())
    runs = len(targets) or 1
    figures = {
        "seconds": stopwatch.seconds / runs,
        "tests": sum(result.n_tests for result in results) / runs,
        "features": fmean(len(result.selected) for result in results),
    }
    scores = mean_score({result.target: result for result in results}, data.truth)._asdict()
    return scores | figures, results[0].selected if len(targets) == 1 else None


def _by_prediction(cell: Trial, data: Dataset) -> Measured:
    (target,) = cell.source.targets
    assert cell.split is not None
    holdout = Holdout(data, target, *cell.split, cell.options["seed"])
    fold = run_fold(holdout, cell.method, cell.classifiers, **cell.options)
    return fold.figures, None if cell.method in BASELINES else fold.selected
