"""Sentences about single tests, and about what the true graph says of them."""

from __future__ import annotations

from collections.abc import Collection

from mbcore.explain.evidence import Evidence
from mbcore.explain.wording.phrases import named, names, once, p_value
from mbcore.independence.outcomes import Outcome
from mbcore.networks.d_separation import Path
from mbcore.words import joined

QUESTIONS = {
    "alone": "Does {x} tell anything about {target}?",
    "given": "Does {x} tell anything more about {target}, knowing {given}?",
}
"""The player fills these in, for there are thousands of single tests."""


def answers(alpha: float, oracle: bool) -> dict[str, str]:
    """Return the answer to a question for each outcome, with a place for `p`."""
    if oracle:
        return {
            Outcome.DEPENDENT: "Yes, says the oracle: a path between them is open.",
            Outcome.INDEPENDENT: "No, says the oracle: every path between them is blocked.",
        }
    return {
        Outcome.DEPENDENT: f"Yes: chance would rarely do this (p = {{p}}, within α = {alpha:g}).",
        Outcome.INDEPENDENT: f"No: chance explains what is seen (p = {{p}}, above α = {alpha:g}).",
        Outcome.UNDECIDED: "There are too few rows to say, so this test counts for nothing.",
    }


def p_note(evidence: Evidence) -> str:
    """Return " (p = 0.41)", or nothing where there is no p-value."""
    oracle = not evidence.result.problem.ci.encoding.test.reads_rows
    if oracle or evidence.test.outcome is Outcome.UNDECIDED:
        return ""
    return f" (p = {p_value(evidence.test.log_p)})"


def claim(evidence: Evidence) -> str:
    """Say what a test found, without a full stop."""
    a, b, given = evidence.names
    x, y = named(a), named(b)
    match evidence.test.outcome:
        case Outcome.UNDECIDED:
            return f"There are too few rows to test {x} against {y}{once(given)}"
        case Outcome.DEPENDENT:
            verb = "still tells something" if given else "tells something"
        case _:
            verb = "tells nothing more" if given else "tells nothing"
    return f"{x} {verb} about {y}{once(given)}{p_note(evidence)}"


def figures(evidence: Evidence) -> str:
    """Give a test's statistic, degrees of freedom and p-value, or say why it has none."""
    ci, test = evidence.result.problem.ci, evidence.test
    if not ci.encoding.test.reads_rows:
        return "The oracle read this from the true graph, not from the rows."
    if test.outcome is not Outcome.UNDECIDED:
        return (
            f"{ci.encoding.test.symbol} = {test.statistic:,.2f}, df = {test.df:,}, "
            f"p = {p_value(test.log_p)}; α = {ci.alpha:g}."
        )
    rows = f"it needs {evidence.rows_needed:,} rows and has {evidence.n_rows:,}"
    short = ci.encoding.test.counts and evidence.n_rows < evidence.rows_needed
    lack = rows if short else "there are too few rows"
    if evidence.hidden:
        lack = "the rows that have all these values leave out a level of one of the two"
    return f"Undecided: {lack}. Such a test neither admits nor removes."


def drawn(path: Path) -> str:
    """Return "A → B ← C"."""
    arrows = [" → " if forward else " ← " for forward in path.forward]
    return "".join(named(v) + arrow for v, arrow in zip(path.nodes, [*arrows, ""], strict=True))


def truth(evidence: Evidence) -> str:
    """Say what the true graph has between the two variables of a test."""
    return of_path(evidence.path, evidence.names[2])


def of_path(path: Path | None, given: Collection[str]) -> str:
    """Say why a path is open, or what blocks it."""
    if path is None:
        return "no path joins them"
    if path.blocker is None:
        if len(path.nodes) == 2:
            return f"{drawn(path)} is an edge, which nothing can block"
        meetings = [named(v) if v in given else f"an effect of {named(v)}" for v in path.colliders]
        opened = f", since knowing {joined(meetings)} opens it" if meetings else ""
        return f"the path {drawn(path)} is open{opened}"
    blocker = named(path.blocker)
    if path.blocker in given:
        return f"every path is blocked, as knowing {blocker} blocks {drawn(path)}"
    return f"every path is blocked, as the arrows of {drawn(path)} meet at {blocker}"


def verdict(evidence: Evidence) -> str:
    """Check a decided test against the true graph, if there is one."""
    if evidence.result.truth is None or evidence.test.outcome is Outcome.UNDECIDED:
        return ""
    judged = "disagrees" if evidence.wrong else "agrees"
    return f"The true graph {judged}: {truth(evidence)}."


def counts_caption(evidence: Evidence, shown: int) -> str:
    x, y, given = evidence.names
    groups = f", in each group of rows that agree on {names(given)}" if given else ""
    part = f" These are the {shown} largest of {evidence.n_strata:,} groups." * (
        shown < evidence.n_strata
    )
    return (
        f"{named(x)} down, {named(y)} across{groups}. Bars are the rows observed; ticks, and the "
        f"small figures, are what independence would expect.{part}"
    )


def scatter_caption(evidence: Evidence) -> str:
    given = evidence.names[2]
    less = f" What a straight-line fit to {names(given)} explains has been taken out." * bool(given)
    roles = evidence.result.data.roles
    if roles.event is not None and roles.target in evidence.names[:2]:
        less += f" {named(roles.target)} is censored, so it is drawn as events seen less expected."
    return f"Dots are rows, and the line their average; independence would leave it flat.{less}"
