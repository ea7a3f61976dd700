"""A test as a picture, in HTML: observed against expected counts, or a scatter of residuals."""

from __future__ import annotations

from html import escape

import numpy as np

from mbcore.explain import wording
from mbcore.explain.evidence import Evidence, Stratum

_MOST_STRATA, _MOST_LEVELS = 12, 8
_MOST_DOTS, _SLICES = 400, 8
_STRIKING = 2.0
"""A cell is picked out if it lies this many standard deviations from what is expected."""
_WIDTH, _HEIGHT = 320, 170


def picture(evidence: Evidence) -> str:
    """Return the picture that suits a test; the oracle's has none."""
    if not (evidence.result.problem.ci.encoding.test.reads_rows and evidence.n_rows):
        return ""
    encoding = evidence.result.problem.ci.encoding
    numbers = encoding.as_number[[evidence.x, evidence.y]].any()
    if numbers or (
        not evidence.counted and evidence.fitted(evidence.x) and evidence.fitted(evidence.y)
    ):
        return _figure(_scatter(evidence), wording.tests.scatter_caption(evidence))
    if not (strata := evidence.strata(_MOST_STRATA)):
        return ""
    labels = encoding.labels(evidence.x), encoding.labels(evidence.y)
    tables = "".join(_table(stratum, evidence.names[2], *labels) for stratum in strata)
    caption = wording.tests.counts_caption(evidence, len(strata))
    return _figure(f'<div class="strata">{tables}</div>', caption)


def _figure(content: str, caption: str) -> str:
    return f"<figure>{content}<figcaption>{wording.html(caption)}</figcaption></figure>"


def _table(stratum: Stratum, given: list[str], down: list[str], across: list[str]) -> str:
    observed, expected = stratum.observed, stratum.expected
    rows, columns = (
        np.sort(np.argsort(-observed.sum(axis), kind="stable")[:_MOST_LEVELS]) for axis in (1, 0)
    )
    longest = max(observed.max(), expected.max())
    where = ", ".join(
        f"{name}\u00a0=\u00a0{value}" for name, value in zip(given, stratum.values, strict=True)
    )
    cut = "; commonest levels" * (max(observed.shape) > _MOST_LEVELS)
    head = "".join(f"<th>{escape(across[j])}</th>" for j in columns)
    body = "".join(
        f"<tr><th>{escape(down[i])}</th>"
        + "".join(_cell(int(observed[i, j]), float(expected[i, j]), longest) for j in columns)
        + "</tr>"
        for i in rows
    )
    return (
        f"<table><caption><b>{escape(where or 'All rows')}</b>"
        f"<span>{observed.sum():,} rows, G² = {stratum.g2:,.1f}{cut}</span></caption>"
        f"<tr><td></td>{head}</tr>{body}</table>"
    )


def _cell(observed: int, expected: float, longest: float) -> str:
    striking = abs(observed - expected) > _STRIKING * expected**0.5
    sign = (" ▲" if observed > expected else " ▼") * bool(striking)
    style = f"--observed:{observed / longest:.0%};--expected:{expected / longest:.0%}"
    return (
        f'<td class="count{" striking" * bool(striking)}" style="{style}">'
        f"<span>{observed:,}{sign}</span><small>{expected:,.1f}</small></td>"
    )


def _scatter(evidence: Evidence) -> str:
    """Plot residuals, with a category that cannot be fitted along the foot."""
    encoding = evidence.result.problem.ci.encoding
    axes = list(zip((evidence.x, evidence.y), evidence.residuals(), strict=True))
    axes.sort(key=lambda axis: bool(encoding.as_number[axis[0]] or evidence.fitted(axis[0])))
    (across, x), (up, y) = axes
    levels = (
        [] if encoding.as_number[across] or evidence.fitted(across) else encoding.labels(across)
    )
    if levels:
        slices = [np.flatnonzero(x == c) for c in np.unique(x)]
        scatter = np.random.default_rng(0).uniform(-0.25, 0.25, len(x))
        x = _WIDTH * (x + 0.5 + scatter) / len(levels)
    else:
        slices = np.array_split(np.argsort(x, kind="stable"), min(_SLICES, len(x)))
        x = _scaled(x, _WIDTH)
    y = _HEIGHT - _scaled(y, _HEIGHT)
    some = slice(None, None, -(-len(x) // _MOST_DOTS))
    dots = "".join(f"M{a:.0f} {b:.0f}h0" for a, b in zip(x[some], y[some], strict=True))
    means = " ".join(f"{x[rows].mean():.0f},{y[rows].mean():.0f}" for rows in slices)
    ticks = "".join(f"<span>{escape(level)}</span>" for level in levels)
    name = evidence.result.name
    return (
        f'<div class="scatter"><b>{escape(name(up))}</b>'
        f'<svg viewBox="-4 -4 {_WIDTH + 8} {_HEIGHT + 8}" role="img" aria-label="Scatter plot">'
        f'<path class="dots" d="{dots}"/><path class="flat" d="M0 {y.mean():.0f}H{_WIDTH}"/>'
        f'<polyline points="{means}"/></svg><div>{ticks}</div><b>{escape(name(across))}</b></div>'
    )


def _scaled(values: np.ndarray, length: int) -> np.ndarray:
    """Spread values over a length, with outliers held at its ends."""
    low, high = np.quantile(values, [0.005, 0.995])
    return length * np.clip((values - low) / (high - low or 1), 0, 1)
