"""One HTML file with a result, how far to trust it, and all that is needed to repeat it."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

import pandas as pd

import mbcore
from mbcore.evaluation.review import Review
from mbcore.evaluation.trust import NO_LEVERS, Trust
from mbcore.explain.wording.runs import ROLES
from mbcore.independence.registry import AUTO
from mbcore.independence.treatments import treatments
from mbcore.methods.posterior.marginals import Marginals
from mbcore.methods.registry import COMMON, METHODS
from mbcore.options import plain
from mbcore.view import analyst, summary
from mbcore.view import trust as wording
from mbcore.view.analyst.curve import skill_plot
from mbcore.view.analyst.effects import effect_plots
from mbcore.view.analyst.ranked import ranked_list
from mbcore.view.causes import css as causes_css
from mbcore.view.causes.report import sections
from mbcore.view.charts.probabilities import LEAST, worth_showing
from mbcore.view.graph.blanket import Blanket
from mbcore.view.graph.svg import svg
from mbcore.view.page import bullets, code, page, paragraph, section, table
from mbcore.view.script import Origin
from mbcore.view.vocabulary import MARKS
from mbcore.words import listed

if TYPE_CHECKING:
    from mbcore.result import Result

_MOST_COLUMNS = 60


def report(result: Result, review: Review, code_text: str, origin: Origin | None = None) -> str:
    """Write the report. `code_text` is the program that repeats it."""
    blanket, short = Blanket(result), review.shortlist
    cut = short.length if short.length != len(result.selection.members) else None
    network = [
        svg(blanket.panels()),
        paragraph(summary.arrows(result), "aside"),
        *_members(blanket),
    ]
    parts = [
        *(paragraph(sentence, "notice") for sentence in result.data.roles.sentences),
        _leaks(result, listed(review.leaks)),
        *(network if blanket.truth else ()),
        _picture(blanket, review),
        paragraph(NO_LEVERS, "notice") if result.selected else "",
        section("How far to trust it", *_trust(result, review.trust)),
        section("The network", *network) if result.selected and not blanket.truth else "",
        sections(review.causes) if review.causes and review.causes.roles else "",
        _probabilities(result),
        _data(result, origin),
        _settings(result),
        section("To repeat this", code(code_text)),
    ]
    title, lead = summary.title(result.method, result.target), summary.headline(blanket, cut=cut)
    return page(title, lead, parts, style=analyst.css() + causes_css())


def _picture(blanket: Blanket, review: Review) -> str:
    short, roles = review.shortlist, blanket.result.data.roles
    curve = skill_plot(review.curve, short.length, roles) if review.curve else ""
    effects = effect_plots(review.responses, len(short.features))
    return f'<div class="picture">{ranked_list(blanket, short)}{curve}{effects}</div>'


def _leaks(result: Result, suspects: str) -> str:
    warning = (
        f"Possible leak, all but determining {result.target}: {suspects}. A column that was made "
        "from the target hides the real features, and flatters every accuracy below."
    )
    return paragraph(warning, "notice") if suspects else ""


def _members(blanket: Blanket) -> list[str]:
    result, unverified = blanket.result, blanket.unverified
    rows = [
        (name, ", ".join(MARKS[mark].label for mark in blanket.marks(name)), blanket.note(name))
        for name in blanket.concerned
        if name not in unverified
    ]
    frame = pd.DataFrame(rows, columns=["Feature", "Status", "Remark"])
    apart = unverified and f"Unverified: {', '.join(unverified)}. {summary.UNVERIFIED}"
    untested = result.untestable and f"Too few rows to test at all: {listed(result.untestable)}."
    return [
        table(frame.loc[:, frame.ne("").any()]),
        paragraph(apart or "", "notice"),
        paragraph(untested or ""),
    ]


def _trust(result: Result, found: Trust | str) -> list[str]:
    if isinstance(found, str):
        return [paragraph(found)]
    return [
        paragraph(found.verdict),
        table(wording.features(found), wording.SHARES),
        paragraph(wording.others(found)),
        paragraph(wording.features_method(found, result.data.roles), "aside")
        if result.selected
        else "",
        table(wording.accuracy(found)),
        paragraph(wording.accuracy_method(found, result.data.roles), "aside"),
    ]


def _probabilities(result: Result) -> str:
    if not result.probabilities:
        return ""
    likely = {name: result.probabilities[name] for name in worth_showing(result)}
    frame = pd.DataFrame({"Feature": list(likely), "Probability": list(likely.values())})
    frame["Error"] = [
        f"± {result.details_as(Marginals).errors.get(name, 0):.0%}" for name in likely
    ]
    for role, title in ROLES.items():
        frame[title.capitalize()] = [
            f"{result.details_as(Marginals).roles.get(name, {}).get(role, 0):.0%}"
            for name in likely
        ]
    frame["Selected"] = frame["Feature"].isin(result.features).map({True: "yes", False: "no"})
    return section(
        "Probability of belonging to the blanket",
        table(frame, ["Probability"]),
        paragraph(
            f"Any other feature has less than {LEAST:.0%}. {summary.arrows(result)}", "aside"
        ),
    )


def _data(result: Result, origin: Origin | None) -> str:
    source, data = result.problem.source, result.data
    size = f"{source.n_rows:,} rows and {len(source.names):,} columns"
    place = ", ".join(
        filter(None, [origin and origin.title, source.sheet and f"sheet {source.sheet}"])
    )
    columns = defaultdict(list)
    if METHODS[result.method].encoded and result.problem.ci.encoding.test.reads_rows:
        done = treatments(result.problem.ci.encoding, result.target)
        for name, treatment in zip(data.names, done, strict=True):
            columns[treatment].append(name)
    rows = [(how, listed(names, _MOST_COLUMNS)) for how, names in columns.items()]
    return section(
        "The data",
        paragraph(f"{size}, from {place}." if place else f"{size}."),
        paragraph(f"SHA-256 of its names, types and values: {source.hash}", "aside"),
        bullets(n for n in (*source.notes, *result.notes) if n not in data.roles.sentences),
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
    for name, role in result.data.roles.stated.items():
        rows.append((name, f"{role.column or 'no column'}{' (found)' * role.found}", role.sentence))
    if settings.get("lags"):
        rows.append(("lags", str(settings["lags"]), "Earlier values that were candidates too."))
    made = f"{method.title}: {method.citation}. Markov Blanket Explorer {mbcore.__version__}."
    frame = pd.DataFrame(rows, columns=["Setting", "Value", "Meaning"])
    return section("Settings", table(frame), paragraph(made, "aside"))
