"""How the figures of a comparison are named and printed, on the page and by the command."""

from __future__ import annotations

import math
from collections.abc import Sequence

import pandas as pd

from mbcore.evaluation.comparison import Case, Comparison, Summary

_NAMES = {
    "f1": "F1",
    "precision": "Precision",
    "recall": "Recall",
    "features": "Features",
    "tests": "Tests",
    "seconds": "Time",
    "accuracy": "accuracy",
    "balanced": "balanced accuracy",
    "r2": "R²",
    "concordance": "concordance",
}
_NOT_CLASSES = (".r2", ".concordance")
SHORT = {
    "nb": "Naive Bayes",
    "knn": "k-NN",
    "tree": "Tree",
    "svm": "SVM",
    "mlp": "MLP",
    "boosted": "Boosted",
}
"""Names of the classifiers that fit above a column."""


def label(figure: str) -> str:
    classifier, _, name = figure.rpartition(".")
    if not classifier:
        return _NAMES[name]
    return f"{model(figure)} {'time' if name == 'seconds' else _NAMES[name]}"


def model(figure: str) -> str:
    """Name the classifier of a figure. Linear regression serves naive Bayes's numeric targets."""
    return "Linear" if figure in ("nb.r2", "nb.concordance") else SHORT[figure.partition(".")[0]]


def number(figure: str, value: float) -> str:
    """Print a value as its kind is usually read."""
    name = figure.rpartition(".")[2]
    if name in ("accuracy", "balanced"):
        return f"{value:.1%}"
    if name == "seconds":
        if not value:  # A baseline selects nothing.
            return "–"
        return f"{_digits(value * 1000)} ms" if value < 0.9995 else f"{_digits(value)} s"
    if name == "tests" or (name == "features" and value >= 1000):
        return f"{value:,.0f}"
    return f"{value:.1f}" if name == "features" else f"{value:.3f}"


def with_spread(figure: str, summary: Summary) -> str:
    """Print a mean and, for a score, the standard deviation over its samples or folds."""
    if figure not in summary.mean:
        return ""
    mean = number(figure, summary.mean[figure])
    if summary.repeats < 2 or figure.endswith(("tests", "seconds")):
        return mean
    return f"{mean} ± {number(figure, summary.sd[figure]).rstrip('%')}"


def headline(measured: Sequence[str], balanced: bool = False) -> list[str]:
    """Choose the figures to show, with the one that matters most first."""
    if "f1" in measured:
        return ["f1", "precision", "recall", "tests", "seconds"]
    kinds = (*_NOT_CLASSES, ".balanced" if balanced else ".accuracy")
    return [*(figure for figure in measured if figure.endswith(kinds)), "features", "seconds"]


def table(comparison: Comparison, case: Case, figures: Sequence[str]) -> list[list[str]]:
    """Return a header and a line for each method, which ends with any reason for a gap."""
    header = ["Method", *map(label, figures), "Note"]
    return [header] + [
        [name, *(with_spread(figure, summary) for figure in figures), trouble(summary)]
        for name, summary in comparison.summaries[case].items()
    ]


def caption(comparison: Comparison, case: Case) -> str:
    """Say what a case's means and spreads are taken over."""
    over = "samples" if "f1" in comparison.figures(case.data) else "folds"
    repeats = _repeats(comparison, [case])
    spread = f": mean ± standard deviation over {repeats} {over}" if repeats else ""
    return f"{case.data}, {case.rows:,} rows{spread}"


def frame(comparison: Comparison, balanced: bool = False) -> pd.DataFrame:
    """Join the tables of all the cases."""
    figures = headline(comparison.figures(), balanced)
    lines = [
        [case.data, case.rows, *line[:-1], summary.repeats, line[-1]]
        for case in comparison.cases
        for line, summary in zip(
            table(comparison, case, figures)[1:], comparison.summaries[case].values(), strict=True
        )
    ]
    over = "Samples" if "f1" in figures else "Folds"
    header = ["Data", "Rows", "Method", *map(label, figures), over, "Note"]
    joined = pd.DataFrame(lines, columns=header)
    return joined.loc[:, (joined != "").any()]


def ranked(comparison: Comparison, figure: str) -> pd.DataFrame:
    """Print the figures that are ranked, each under its own name: R² may stand in for accuracy."""
    lines = []
    for data, means in comparison.ranked(figure).iterrows():
        alike = (figure, *(figure.partition(".")[0] + kind for kind in _NOT_CLASSES))
        here = next(name for name in alike if name in comparison.figures(data))
        printed = {
            name: "–" if pd.isna(mean) else number(here, mean) for name, mean in means.items()
        }
        lines.append({"Data": data, "Figure": label(here), **printed})
    return pd.DataFrame(lines)


def _repeats(comparison: Comparison, cases: Sequence[Case]) -> str:
    """Say how many samples or folds the means rest on, as "5" or "3 to 5", unless just one."""
    counts = {s.repeats for case in cases for s in comparison.summaries[case].values() if s.mean}
    if max(counts, default=0) < 2:
        return ""
    return " to ".join(map(str, sorted({min(counts), max(counts)})))


def reading(comparison: Comparison, data: str, figure: str, curves: bool = False) -> str:
    """Say how to read the figure of one data set's scores."""
    cases = comparison.sizes(data)
    repeats, last = _repeats(comparison, cases), _repeats(comparison, cases[-1:]) or "1"
    runs = "samples" if figure == "f1" else "folds, with selection inside each"
    same = "the same " * (" to " not in repeats)
    spread = f"Mean ± one standard deviation over {same}{repeats} {runs}. " * bool(repeats)
    printed = ""
    if len(cases) > 1 and not curves:
        fewer = f", and rest on {last}" * bool(repeats and last != repeats)
        printed = f"Printed figures are for {cases[-1].rows:,} rows{fewer}. "
        if not any(summary.mean for summary in comparison.summaries[cases[-1]].values()):
            printed = f"There are no figures for {cases[-1].rows:,} rows. "
    return f"{spread}{printed}Time is CPU time, and every run starts from scratch."


def gaps(comparison: Comparison) -> list[str]:
    """Give each reason for a missing figure once, with the methods that it struck."""
    struck: dict[str, dict[str, None]] = {}
    for _, name, summary in comparison.troubles():
        struck.setdefault(trouble(summary), {})[name] = None
    return [f"{', '.join(names)}: {reason}" for reason, names in struck.items()]


def trouble(summary: Summary) -> str:
    return "" if summary.status == "ok" else f"{summary.status.capitalize()}. {summary.message}"


def _digits(value: float) -> str:
    """Round to three significant digits, or to at most two decimals."""
    return f"{value:,.{min(2, max(0, 2 - math.floor(math.log10(max(value, 1e-9)))))}f}"
