"""A result in a sentence, a few figures and a table."""

from __future__ import annotations

import html
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from mbcore.evaluation.cross_validation import all_features
from mbcore.methods.registry import METHODS
from mbcore.view.graph.blanket import MOST, Blanket
from mbcore.view.vocabulary import MARKS
from mbcore.words import listed

if TYPE_CHECKING:
    import networkx as nx

    from mbcore.result import Result

Names = Callable[[Sequence[str], int], str]
"""Joins at most so many names, in whatever way keeps them safe where they will be shown."""

UNVERIFIED = (
    "There are too few rows to test these given any other member, so nothing could have removed "
    "them. Add rows, merge their rare levels or use fewer bins; or exclude them, and see what "
    "takes their place."
)


def title(method: str, target: str) -> str:
    return f"{'The Markov blanket of' if METHODS[method].causal else 'Features for'} {target}"


def headline(blanket: Blanket, names: Names = listed, cut: int | None = None) -> str:
    """Say what was found, what was wrong, what the corrections did, and where it was `cut`."""
    result, selected, true = blanket.result, blanket.selected, blanket.true
    method, target = METHODS[result.method].title, names([result.target], 1)
    if not selected:
        parts = [f"{method} selects nothing.", _why_empty(blanket, target)]
    elif true is None:
        n_features = len(all_features(result))
        parts = [f"{method} selects {len(selected):,} of {n_features:,} features for {target}."]
    elif true == set(selected):
        parts = [f"{method} finds exactly the true blanket."]
    else:
        hits = len(true & set(selected))
        some = f"{hits:,} of the {len(true):,} true members"
        parts = [f"{method} finds {'every true member' if true and hits == len(true) else some}."]
    if cut is not None:
        parts.append(f"You cut the list to {cut:,}.")
    if true is not None:
        if missed := sorted(true - set(selected)):
            parts.append(f"It misses {names(missed, 3)}.")
        if false := [name for name in selected if name not in true]:
            parts.append(f"It wrongly selects {names(false, 3)}.")
    if result.recovered:
        parts.append(f"OR recovered {names(result.recovered, 3)}, lost in the first search.")
    if result.removed:
        parts.append(f"AND removed {names(result.removed, 3)}.")
        if back := [name for name in result.removed if name in selected]:
            parts.append(f"The search for spouses brought back {names(back, 3)}.")
    if blanket.unverified:
        parts.append(f"Too few rows leave {len(blanket.unverified):,} unverified.")
    return " ".join(parts)


def arrows(result: Result) -> str:
    """Say what a method's own arrows assume, unless there is a true graph to judge them by."""
    if result.truth is not None or not (result.probabilities or _has_arrows(result.graph)):
        return ""
    return (
        f"Directions are {METHODS[result.method].title}'s reading, not facts: they assume no "
        "hidden common cause, no feedback, and that the rows revealed every link."
    )


def _has_arrows(graph: nx.DiGraph) -> bool:
    return any(not graph.has_edge(b, a) for a, b in graph.edges)


def _why_empty(blanket: Blanket, target: str) -> str:
    result = blanket.result
    if blanket.true == set():
        return f"That is right: in the true graph, nothing is linked to {target}."
    if result.removed:
        return "AND took out every candidate. Lower k_and to keep some."
    if result.untestable:
        return (
            f"There are too few rows to test {len(result.untestable):,} of the columns against "
            f"{target}. Add rows, or merge rare levels."
        )
    if blanket.probabilities:
        return (
            f"The likeliest feature has a probability of {max(blanket.probabilities.values()):.2f}."
        )
    if not METHODS[result.method].tests:
        return f"No feature predicts {target} well enough to earn a place."
    return (
        f"No column's link to {target} held up in {result.data.n_rows:,} rows. "
        "More rows, or a larger α, may show a weak one."
    )


def figures(blanket: Blanket) -> dict[str, str]:
    """Return the scores against the truth, if there is one."""
    if blanket.score is None:
        return {}
    scores = zip(("precision", "recall", "F1"), blanket.score, strict=True)
    return {label: f"{value:.2f}" for label, value in scores}


def table(blanket: Blanket, names: Sequence[str]) -> str:
    """Return an HTML table with a row for each name, drawn as in the picture."""
    rows = []
    for name in names[:MOST]:
        marks = blanket.marks(name)
        status = ", ".join(MARKS[mark].label for mark in marks)
        chip = f'<span class="mb-node {" ".join(marks)}"><span>{html.escape(name)}</span></span>'
        note = html.escape(blanket.note(name))
        rows.append(f'<tr><th scope="row">{chip}</th><td>{status} <small>{note}</small></td></tr>')
    if len(names) > MOST:
        rows.append(f"<tr><td>and {len(names) - MOST:,} more, in the download</td></tr>")
    return f'<table class="mb-members" aria-label="Features">{"".join(rows)}</table>'
