"""Marks placed in percentages, so that a plot fills any box while its text keeps its size."""

from __future__ import annotations

import math
from collections.abc import Iterable
from html import escape
from typing import Any, NamedTuple

import numpy as np

from mbcore.view.vocabulary import SERIES

DASHES = ("none", "6 3", "2 3", "9 3 2 3", "1 5")
"""Lines differ in more than colour."""


class Scale(NamedTuple):
    low: float
    high: float

    @classmethod
    def around(cls, values: Iterable[float], margin: float = 0.06) -> Scale:
        """Span the values that are known, with a share to spare at each end."""
        known = [value for value in values if math.isfinite(value)] or [0.0]
        low, high = min(known), max(known)
        spare = margin * (high - low) if high > low else max(abs(high), 1) / 10
        return cls(low - spare, high + spare)

    def across(self, values: np.ndarray | float) -> np.ndarray:
        """Return percentages from the left."""
        return np.clip(100 * (np.asarray(values) - self.low) / (self.high - self.low), 0, 100)

    def down(self, values: np.ndarray | float) -> np.ndarray:
        """Return percentages from the top."""
        return 100 - self.across(values)

    def ticks(self, most: int) -> list[float]:
        """Choose round values within the scale."""
        size = 10.0 ** math.floor(math.log10((self.high - self.low) / (most + 1)))
        choices = (
            [i * step for i in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]
            for step in (size * factor for factor in (1, 2, 2.5, 5, 10, 20))
        )
        return next(ticks for ticks in choices if len(ticks) <= most)


def stroke(number: int) -> str:
    """Return the attributes of one of several lines."""
    return f'stroke="{SERIES[number]}" stroke-dasharray="{DASHES[number]}"'


def path(xs: np.ndarray, ys: np.ndarray, attributes: str) -> str:
    """Join the points that are known."""
    points = " ".join(
        f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True) if math.isfinite(x + y)
    )
    return (
        '<svg viewBox="0 0 100 100" preserveAspectRatio="none">'
        f'<polyline points="{points}" {attributes}/></svg>'
    )


def band(xs: np.ndarray, tops: np.ndarray, bottoms: np.ndarray, colour: str) -> str:
    outline = np.append(xs, xs[::-1]), np.append(tops, bottoms[::-1])
    return path(*outline, f'class="band" style="fill:{colour}"')


def segment(start: tuple[Any, Any], end: tuple[Any, Any], attributes: str) -> str:
    (x1, y1), (x2, y2) = start, end
    return f'<line x1="{x1:.1f}%" y1="{y1:.1f}%" x2="{x2:.1f}%" y2="{y2:.1f}%" {attributes}/>'


def rule(y: float, kind: str) -> str:
    """Draw a level line across the plot."""
    return segment((0, y), (100, y), f'class="{kind}"')


def dot(x: float, y: float, radius: float, number: int, tip: str) -> str:
    return (
        f'<circle cx="{x:.1f}%" cy="{y:.1f}%" r="{radius}" fill="{SERIES[number]}">'
        f"<title>{escape(tip)}</title></circle>"
    )


def label(text: str, kind: str, x: float = 0, y: float = 0) -> str:
    """Place text. Its `kind`, a class of analyst.css, says on which side of the point."""
    return f'<span class="{kind}" style="--x:{x:.1f}%;--y:{y:.1f}%">{escape(text)}</span>'


def legend(labels: Iterable[str]) -> str:
    keys = (
        f'<span title="{escape(text)}"><svg><line x2="100%" y1="50%" y2="50%" {stroke(i)}/></svg>'
        f"{escape(text)}</span>"
        for i, text in enumerate(labels)
    )
    return f'<span class="keys">{"".join(keys)}</span>'


def card(kind: str, title: str, aside: str, body: str) -> str:
    """Frame one part of the picture. `aside` and `body` are HTML already."""
    return (
        f'<div class="mb-card {kind}"><div class="top"><b>{escape(title)}</b>{aside}</div>'
        f"{body}</div>"
    )


def message(kind: str, title: str, text: str) -> str:
    """Say why a part of the picture has nothing to draw."""
    return card(kind, title, "", f'<p class="empty">{escape(text)}</p>')
