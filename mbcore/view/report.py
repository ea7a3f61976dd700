"""One HTML file with a result, how far to trust it, and all that is needed to repeat it."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

import pandas as pd

import mbcore
from mbcore.evaluation.review import Review
from mbcore.evaluation.trust import NO_LEVERS, Trust
from mbcore.independence.registry import AUTO
from mbcore.independence.treatments import treatments
from mbcore.methods.posterior.marginals import Marginals
from mbcore.methods.registry import COMMON, METHODS
from mbcore.options import plain
from mbcore.view import summary
from mbcore.view import trust as wording
from mbcore.view.charts.probabilities import LEAST, ROLES, worth_showing
from mbcore.view.graph.blanket import Blanket
from mbcore.view.graph.svg import svg
from mbcore.view.page import bullets, code, page, paragraph, section, table
from mbcore.view.script import Origin, script
from mbcore.view.vocabulary import MARKS
from mbcore.words import listed

if TYPE_CHECKING:
    from mbcore.result import Result

_MOST_COLUMNS = 60


def report(result: Result, review: Review, origin: Origin | None = None) -> str:
    """Write the report."""
    blanket = Blanket(result)
    parts = [
        _leaks(result, listed(review.leaks)),
        svg(blanket.panels()),
        _members(blanket),
        section("How far to trust it", *_trust(result, review.trust)),
        _probabilities(result),
        _data(result, origin),
        _settings(result),
        section("To repeat this", code(script(result, origin))),
    ]
    return page(summary.title(result.method, result.target), summary.headline(blanket), parts)


def _leaks(result: Result, suspects: str) -> str:
    warning = (
        f"Possible leak, all but determining {result.target}: {suspects}. A column that was made "
        "from the target hides the real features, and flatters every accuracy below."
    )
    return paragraph(warning, "notice") if suspects else ""


def _members(blanket: Blanket) -> str:
    result, unverified = blanket.result, blanket.unverified
    rows = [
        (name, ", ".join(MARKS[mark].label for mark in blanket.marks(name)), blanket.note(name))
        for name in blanket.concerned
        if name not in unverified
    ]
    frame = pd.DataFrame(rows, columns=["Feature", "Status", "Remark"])
    apart = unverified and f"Unverified: {', '.join(unverified)}. {summary.UNVERIFIED}"
    untested = result.untestable and f"Too few rows to test at all: {listed(result.untestable)}."
    return section(
        "The features",
        table(frame.loc[:, frame.ne("").any()]),
        paragraph(apart or "", "notice"),
        paragraph(untested or ""),
        paragraph(NO_LEVERS, "notice") if result.selected else "",
    )


def _trust(result: Result, found: Trust | str) -> list[str]:
    if isinstance(found, str):
        return [paragraph(found)]
    return [
        paragraph(found.verdict),
        table(wording.features(found), wording.SHARES),
        paragraph(wording.others(found)),
        paragraph(wording.features_method(found), "aside") if result.selected else "",
        table(wording.accuracy(found)),
        paragraph(wording.accuracy_method(found), "aside"),
    ]


def _probabilities(result: Result) -> str:
    if not result.probabilities:
        return ""
    likely = {name: result.probabilities[name] for name in worth_showing(result)}
    frame = pd.DataFrame({"Feature": list(likely), "Probability": list(likely.values())})
    frame["Error"] = [
        f"± {result.details_as(Marginals).errors.get(name, 0):.0%}" for name in likely
    ]
    for role, (title, *_) in ROLES.items():
        frame[title.capitalize()] = [
            f"{result.details_as(Marginals).roles.get(name, {}).get(role, 0):.0%}"
            for name in likely
        ]
    frame["Selected"] = frame["Feature"].isin(result.selected).map({True: "yes", False: "no"})
    return section(
        "Probability of belonging to the blanket",
        table(frame, ["Probability"]),
        paragraph(f"Any other feature has less than {LEAST:.0%}.", "aside"),
    )


def _data(result: Result, origin: Origin | None) -> str:
    source, data = result.problem.source, result.data
    size = f"{source.n_rows:,} rows and {len(source.names):,} columns"
    columns = defaultdict(list)
    if result.problem.ci.encoding.test.reads_rows:
        done = treatments(result.problem.ci.encoding, result.target)
        for name, treatment in zip(data.names, done, strict=True):
            columns[treatment].append(name)
    rows = [(how, listed(names, _MOST_COLUMNS)) for how, names in columns.items()]
    return section(
        "The data",
        paragraph(f"{size}, from {origin.title}." if origin else f"{size}."),
        paragraph(f"SHA-256 of its names, types and values: {source.hash}", "aside"),
        bullets([*source.notes, *result.notes]),
        table(pd.DataFrame(rows[:_MOST_COLUMNS], columns=["Treatment", "Columns"])),
    )


def _settings(result: Result) -> str:
    method, settings = METHODS[result.method], result.settings
    rows = [("method", method.name, method.summary)]
    for option in {o.name: o for o in (*method.options, *COMMON)}.values():
        value = plain(settings[option.name])
        if option.name == "test" and value == AUTO:
            value = f"auto: {result.problem.ci.encoding.test.title}"
        rows.append((option.name, str(option.none if value is None else value), option.help))
    for key, meaning in (("exclude", "Columns left out."), ("keep", "Columns always selected.")):
        rows.append((key, ", ".join(settings[key]) or "none", meaning))
    made = f"{method.title}: {method.citation}. Markov Blanket Explorer {mbcore.__version__}."
    frame = pd.DataFrame(rows, columns=["Setting", "Value", "Meaning"])
    return section("Settings", table(frame), paragraph(made, "aside"))
