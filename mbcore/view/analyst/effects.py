"""A small plot for each feature, all on one scale."""

from __future__ import annotations

import math
from html import escape

import numpy as np

from mbcore.evaluation.bands import GAP
from mbcore.evaluation.responses import Line, Response, Responses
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
    kind = "effects survival" if found.survival else "effects"
    return plot.card(kind, found.measure, aside, f'<div class="grid">{figures}{more}</div>')


def _figure(name: str, response: Response, found: Responses, scale: plot.Scale) -> str:
    aside = f"by {response.partner}" if response.partner else ""
    if response.levels > len(response.labels):
        aside = f"{len(response.labels)} of {response.levels:,} {aside}"
    own_key = found.survival or response.partner
    key = plot.legend(line.label for line in response.lines) if own_key else ""
    body = (_sideways if response.levels else _upright)(response, found, scale)
    return (
        f'<figure><figcaption title="{escape(f"{name} {aside}")}"><b>{escape(name)}</b> '
        f"<span>{escape(aside)}</span></figcaption>{key}{body}</figure>"
    )


def _upright(response: Response, found: Responses, scale: plot.Scale) -> str:
    """Put the feature along the bottom."""
    xs = _places(response)
    marks = [] if found.overall is None else [plot.rule(float(scale.down(found.overall)), "mean")]
    for number, line in enumerate(response.lines):
        if found.survival:
            steps = np.repeat(xs, 2)[1:], np.repeat(scale.down(line.y), 2)[:-1]
            marks.append(plot.path(*steps, plot.stroke(number)))
        else:
            marks += _line(response, line, number, xs, scale, found.shares)
    labels = (
        plot.label(_value(tick, scale, found.shares), "y", y=float(scale.down(tick)))
        for tick in scale.ticks(3)
    )
    return f'<div class="plot"><svg>{"".join(marks)}</svg>{"".join(labels)}</div>{_axis(response)}'


def _sideways(response: Response, found: Responses, scale: plot.Scale) -> str:
    """Give each level a row, in which its name can be read."""
    ys, marks = _places(response), []
    if found.overall is not None:
        middle = scale.across(found.overall)
        marks.append(plot.segment((middle, 0), (middle, 100), 'class="mean"'))
    for number, line in enumerate(response.lines):
        assert line.margin is not None
        xs, lows, highs = (scale.across(line.y + side * line.margin) for side in (0, -1, 1))
        if len(response.lines) > 1:
            marks.append(plot.path(xs, ys, plot.stroke(number)))
        for i in np.flatnonzero(np.isfinite(xs)):
            words = f"{response.labels[i]}: {_value(line.y[i], scale, found.shares)}"
            marks.append(_margin((lows[i], ys[i]), (highs[i], ys[i]), number))
            marks.append(plot.dot(xs[i], ys[i], 3, number, words))
    labels = [plot.label(text, "y", y=y) for text, y in zip(response.labels, ys, strict=True)]
    ticks = scale.ticks(4) or [scale.low]
    labels += [
        plot.label(_value(tick, scale, found.shares), "x", x=float(scale.across(tick)))
        for tick in dict.fromkeys([ticks[0], ticks[-1]])
    ]
    return f'<div class="plot sideways"><svg>{"".join(marks)}</svg>{"".join(labels)}</div>'


def _margin(start: tuple[float, float], end: tuple[float, float], number: int) -> str:
    return plot.segment(start, end, f'class="margin" stroke="{SERIES[number]}"')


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
            marks.append(_margin((xs[i], tops[i]), (xs[i], bottoms[i]), number))
        words = f"{response.labels[i]}: {_value(line.y[i], scale, shares)}"
        marks.append(plot.dot(xs[i], ys[i], 2 if joined[i] or len(xs) > 8 else 3.5, number, words))
    return marks


def _axis(response: Response) -> str:
    """Name a few levels each in its place, and otherwise the two ends."""
    labels, kind = response.ends or response.labels, "ends"
    if response.x is None and len(labels) <= _ALL_NAMED:
        kind = "each"
    elif response.x is None:
        labels = [labels[0], labels[-1]]
    elif response.labels[-1:] == [GAP] and math.isnan(response.x[-1]):
        labels, kind = [*labels, GAP], "ends gap"
    spans = "".join(f'<span title="{escape(text)}">{escape(text)}</span>' for text in labels)
    return f'<div class="axis {kind}">{spans}</div>'


def _value(value: float, scale: plot.Scale, shares: bool) -> str:
    spread = (scale.high - scale.low) / 2
    return f"{brief(100 * value, 100 * spread)}%" if shares else brief(value, spread)
