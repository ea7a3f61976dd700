"""The one self-contained HTML report."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from html import escape
from pathlib import Path

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from mbcore import __version__
from mbcore.evaluation.comparison import Comparison
from mbcore.evaluation.k_surfaces import Surface, by_size
from mbcore.methods.registry import METHODS
from mbcore.networks.bundled import NETWORKS
from mbcore.reproduction import claims, published, tables
from mbcore.reproduction.experiments import CLASSIFIERS, TIMED_TARGETS, Findings
from mbcore.view import measures
from mbcore.view.charts import critical_difference, k_surfaces, theme
from mbcore.view.page import bullets, page, paragraph, section, table
from mbcore.words import counted, listed

_DRAW = """
const dark = matchMedia("(prefers-color-scheme: dark)").matches;
for (const plot of document.querySelectorAll("[data-light]")) {
  const { data, layout } = JSON.parse(dark ? plot.dataset.dark : plot.dataset.light);
  Plotly.newPlot(plot, data, layout, { displayModeBar: false, responsive: true });
}
"""
_STYLE = """<style>
body { max-width: 72rem; } p, ul { max-width: 58rem; }
h3 { margin: 1.6rem 0 0.2rem; font-size: 1rem; }
.js-plotly-plot svg { margin: 0; max-width: none; height: revert-layer; }
.figures table { font-size: 0.82rem; } .figures td { padding-block: 0.25rem; }
.figures td span { color: var(--mb-other); white-space: nowrap; }
.claims td:first-child { width: 6.5rem; } .claims td:nth-child(2) { width: 45%; }
.holds { color: var(--mb-correct); } .fails { color: var(--mb-false_positive); }
</style>"""
QUICK = "This is a quick run, on too little data to judge the papers. Leave out --quick for that."
_SIGNS = {"holds": "✓", "fails": "✕"}
_SUBJECTS = {"accuracy": "accuracy, in %", "features": "features selected", "seconds": "seconds"}


def write(found: Findings) -> Path:
    """Write `report.html` beside the results."""
    judged = claims.claims(found)
    verdicts = [claim.verdict for each in judged.values() for claim in each]
    lead = (
        f"Of {len(verdicts)} claims in the DCMB and MICI papers, {verdicts.count('holds')} hold "
        f"here and {verdicts.count('fails')} fail. In every table the published figure follows "
        "ours, in brackets."
    )
    sections = [
        _STYLE,
        paragraph(QUICK if found.plan.shrunk else "", "notice"),
        section("The claims", *(_claims(part, each) for part, each in judged.items() if each)),
        _method(found),
        *_surfaces(found),
        _times(found),
        *_real(found),
        _mici(found.mici, len(found.plan.mici)),
        section("Sources of the published figures", bullets(published.credits())),
    ]
    path = found.plan.folder / "report.html"
    path.write_text(page("The papers, reproduced", lead, sections, get_plotlyjs() + _DRAW), "utf-8")
    return path


def _claims(part: str, each: list[claims.Claim]) -> str:
    html = table(
        pd.DataFrame(
            [(claim.verdict, claim.text, claim.evidence) for claim in each],
            columns=["Verdict", "Claim", "What we found"],
        )
    )
    for verdict, sign in _SIGNS.items():
        html = html.replace(f"<td>{verdict}<", f'<td class="{verdict}">{sign} {verdict}<')
    return f'{_heading(part)}<div class="claims">{html}</div>'


def _method(found: Findings) -> str:
    plan = found.plan
    parts = [part for part in (found.rivals, found.times, found.real, found.mici) if part]
    gaps: dict[tuple[str, str], dict[str, None]] = {}
    for case, name, summary in (trouble for part in parts for trouble in part.troubles()):
        gaps.setdefault((case.data, measures.trouble(summary)), {})[name] = None
    facts = [
        f"Made by mbcore {__version__}. Every run starts from scratch, and times are CPU times.",
        f"A method had {plan.time_limit:g} s for a sample or fold. The DCMB paper allowed a day.",
        f"The networks are sampled afresh, with {counted(plan.seeds, 'seed')} for each "
        "size. Alarm3, Child3 and Insurance10 are our own tilings, of the paper's sizes.",
        *(f"{data}: {', '.join(names)}. {reason}" for (data, reason), names in gaps.items()),
    ]
    return section("How it was run", bullets(facts))


def _surfaces(found: Findings) -> Iterator[str]:
    for number, measure in enumerate(("precision", "recall", "f1"), start=2):
        maps, lines = [], []
        for name, surfaces in found.surfaces.items():
            drawn = partial(k_surfaces.heat_maps, _averaged(surfaces), measure)
            maps += [_heading(NETWORKS[name]), _plot(drawn)]
            for case in found.rivals.sizes(name):
                mean = by_size(surfaces, measure)[case.rows].mean(axis=0)
                values = {m: found.rivals.mean(case, m, measure) for m in found.rivals.methods}
                values |= {"DCMB, worst k": mean.min(), "DCMB, best k": mean.max()}
                shown = {
                    m: None if value is None else f"{value:.3f}" for m, value in values.items()
                }
                lines.append({"Network": NETWORKS[name], "Rows": f"{case.rows:,}", **shown})
        yield section(
            f"DCMB, Figure {number}: {measures.label(measure)} across k",
            paragraph(
                "The mean over all targets and seeds. The paper draws these without numbers. The "
                "table has its four rivals on the same samples, and DCMB at its defaults.",
                "aside",
            ),
            *maps,
            table(pd.DataFrame(lines)),
        )


def _averaged(surfaces: list[Surface]) -> list[Surface]:
    sizes = sorted({one.rows for one in surfaces})
    groups = ([one for one in surfaces if one.rows == rows] for rows in sizes)
    return [g[0]._replace(scores=np.mean([one.scores for one in g], axis=0)) for g in groups]


def _times(found: Findings) -> str:
    return section(
        "DCMB, Table II: milliseconds for one target",
        paragraph(
            f"The mean of up to {TIMED_TARGETS} evenly spaced targets, each alone and from the raw "
            "rows. DCMB runs at the k of its best F1. The paper used another computer, so compare "
            "only within a row.",
            "aside",
        ),
        _figures(tables.times(found.times)),
    )


def _real(found: Findings) -> Iterator[str]:
    if (real := found.real) is None:
        notice = "They need the paper's data sets. Name their folder with --data."
        yield section("DCMB, Tables IV to IX", paragraph(notice, "notice"))
        return
    absent = [name for name in found.plan.real if name not in real.data_sets]
    yield section(
        "DCMB, Tables IV to IX: real data",
        paragraph(
            "Ten folds, with selection inside each. SA-DCMB chooses k on a tenth of the training "
            "rows. The paper reports the best of three runs, which is chosen on test rows; that "
            "figure is given too, as optimistic. LASSO, QPFS and FSAE keep as many features as "
            "SA-DCMB does on average, or as the paper's did where ours timed out. Time is for one "
            "fold, with the classifier."
        ),
        paragraph(f"Not in the data folder: {listed(absent, 12)}." if absent else "", "notice"),
        *(
            _heading(f"Mean accuracy with {measures.SHORT[c]}, where both sides have a figure")
            + table(tables.gaps(real, c))
            for c in CLASSIFIERS
        ),
    )
    for name, figure in tables.FIGURES.items():
        rivals = "causal" if "iamb" in published.methods(name) else "non-causal"
        yield section(
            f"DCMB, Table {name}: {_SUBJECTS[figure]}, against {rivals} methods",
            *(
                _heading(measures.SHORT[c]) + _figures(tables.real(real, name, c))
                for c in CLASSIFIERS
            ),
        )
    yield section(
        "DCMB: are the differences significant?", *map(partial(_ranks, real), CLASSIFIERS)
    )


def _ranks(real: Comparison, classifier: str) -> str:
    if (ranking := tables.ranking(real, classifier)) is None:
        return ""
    return (
        _heading(f"Mean rank by accuracy with {measures.SHORT[classifier]}")
        + paragraph(f"{ranking.verdict()} Runs that timed out share the last places.")
        + _plot(partial(critical_difference.diagram, ranking))
    )


def _mici(comparison: Comparison, wanted: int) -> str:
    used = tables.finished(comparison)
    fewer = f"Only {len(used)} of {wanted} data sets were at hand and finished by every method."
    return section(
        f"{METHODS['mici'].title}, Table 1: mean accuracy, in %",
        paragraph(
            "The paper does not name its ten data sets, its folds or its settings, so ours are "
            f"others: {', '.join(used)}. Every method runs at its defaults, inside stratified "
            "folds. Compare the order of the methods, not the levels."
        ),
        paragraph(fewer if len(used) < wanted else "", "notice"),
        _figures(tables.mici(comparison)),
    )


def _heading(text: str) -> str:
    return f"<h3>{escape(text)}</h3>"


def _figures(frame: pd.DataFrame) -> str:
    """Show a table, with what stands in brackets greyed."""
    html = table(frame).replace(" (", " <span>(").replace(")</td>", ")</span></td>")
    return f'<div class="figures">{html}</div>'


def _plot(draw: Callable[[bool], go.Figure]) -> str:
    light, dark = (escape(theme.style(draw(d), d).to_json()) for d in (False, True))
    return f'<div data-light="{light}" data-dark="{dark}"></div>'
