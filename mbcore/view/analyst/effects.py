"""A small plot for each feature, all on one scale."""

from __future__ import annotations

import math
from html import escape

import numpy as np

from mbcore.evaluation.responses import GAP, Line, Response, Responses
from mbcore.view.analyst import plot
from mbcore.view.vocabulary import SERIES
from mbcore.words import brief

_ALL_NAMED = 3
"""More levels than this are named only at the two ends."""


def effect_plots(found: Responses, total: int) -> str:
    """Draw the responses. `total` is the length of the list, of which they may be the first."""
    if not (plots := found.features):
        return ""
    every = [y for response in plots.values() for line in response.lines for y in line.y]
    scale = plot.Scale.around([*every, 0] if found.shares else every)
    several = found.overall is None and not found.survival
    key = plot.legend(line.label for line in next(iter(plots.values())).lines) if several else ""
    figures = "".join(_figure(name, response, found, scale) for name, response in plots.items())
    more = f"<p>The first {len(plots)} of {total:,} are drawn.</p>" if total > len(plots) else ""
    aside = key or "<span>other features not held fixed</span>"
    return plot.card("effects", found.measure, aside, f'<div class="grid">{figures}{more}</div>')


def _figure(name: str, response: Response, found: Responses, scale: plot.Scale) -> str:
    xs = _places(response)
    marks = [] if found.overall is None else [plot.rule(float(scale.down(found.overall)), "mean")]
    for number, line in enumerate(response.lines):
        if found.survival:
            steps = np.repeat(xs, 2)[1:], np.repeat(scale.down(line.y), 2)[:-1]
            marks.append(plot.path(*steps, plot.stroke(number)))
        else:
            marks += _line(response, line, number, xs, scale, found.shares)
    labels = [
        plot.label(_value(tick, scale, found.shares), "y", y=float(scale.down(tick)))
        for tick in scale.ticks(3)
    ]
    own_key = found.survival or response.partner
    key = plot.legend(line.label for line in response.lines) if own_key else ""
    by = f" <span>by {escape(response.partner)}</span>" if response.partner else ""
    title = escape(name + (f" by {response.partner}" if response.partner else ""))
    return (
        f'<figure><figcaption title="{title}"><b>{escape(name)}</b>{by}</figcaption>{key}'
        f'<div class="plot"><svg role="img" aria-label="{escape(found.measure)}, by {title}">'
        f"{''.join(marks)}</svg>{''.join(labels)}</div>{_axis(response)}</figure>"
    )


def _places(response: Response) -> np.ndarray:
    """Space levels evenly, and numbers by their value with any gaps apart on the right."""
    if (x := response.x) is None:
        return 100 * (np.arange(len(response.labels)) + 0.5) / max(1, len(response.labels))
    places = plot.Scale.around(x, 0.04).across(x)
    return np.where(np.isnan(x), 90, 0.66 * places) if np.isnan(x).any() else places


def _line(
    response: Response, line: Line, number: int, xs: np.ndarray, scale: plot.Scale, shares: bool
) -> list[str]:
    assert line.margin is not None
    ys, colour = scale.down(line.y), SERIES[number]
    tops, bottoms = scale.down(line.y + line.margin), scale.down(line.y - line.margin)
    joined = np.zeros(len(xs), bool) if response.x is None else np.isfinite(response.x)
    marks = [plot.band(xs[joined], tops[joined], bottoms[joined], colour)] * bool(joined.any())
    if joined.any() or len(response.lines) > 1:
        drawn = joined if joined.any() else ~joined
        marks.append(plot.path(xs[drawn], ys[drawn], plot.stroke(number)))
    for i in np.flatnonzero(np.isfinite(ys)):
        if not joined[i]:
            ends = f'x1="{xs[i]:.1f}%" x2="{xs[i]:.1f}%" y1="{tops[i]:.1f}%" y2="{bottoms[i]:.1f}%"'
            marks.append(f'<line class="margin" {ends} stroke="{colour}"/>')
        words = escape(f"{response.labels[i]}: {_value(line.y[i], scale, shares)}")
        radius = 2 if joined[i] or len(xs) > 8 else 3.5
        marks.append(
            f'<circle cx="{xs[i]:.1f}%" cy="{ys[i]:.1f}%" r="{radius}" fill="{colour}">'
            f"<title>{words}</title></circle>"
        )
    return marks


def _axis(response: Response) -> str:
    """Name a few levels each in its place, and otherwise the two ends."""
    labels, kind = response.ends or response.labels, "ends"
    if response.x is None and len(labels) <= _ALL_NAMED:
        kind = "each"
    elif response.x is None:
        labels = [labels[0], labels[-1]]
    elif response.labels[-1:] == [GAP] and math.isnan(response.x[-1]):
        labels, kind = [*labels, "gap"], "ends gap"
    spans = "".join(f'<span title="{escape(text)}">{escape(text)}</span>' for text in labels)
    return f'<div class="axis {kind}">{spans}</div>'


def _value(value: float, scale: plot.Scale, shares: bool) -> str:
    spread = (scale.high - scale.low) / 2
    return f"{brief(100 * value, 100 * spread)}%" if shares else brief(value, spread)
