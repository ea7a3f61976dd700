"""Labelled bars in plain HTML, for pages that must open at once or with no server."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple


class Bar(NamedTuple):
    label: str
    value: float
    text: str
    """The value as it is to be read."""
    mark: str = "selected"


class Bars(NamedTuple):
    """Bars on one scale, under headings that may be empty. They need `explanation.css()`."""

    title: str
    groups: Mapping[str, Sequence[Bar]]

    def html(self) -> str:
        longest = max((bar.value for bars in self.groups.values() for bar in bars), default=0) or 1
        rows = []
        for heading, bars in self.groups.items():
            rows.append(heading and f"<h5>{escape(heading)}</h5>")
            rows += [
                f'<span>{escape(bar.label)}</span><div><i class="{bar.mark}" '
                f'style="--ink:var(--mb-{bar.mark});--share:{max(0, bar.value) / longest:.3f}"></i>'
                f"{escape(bar.text)}</div>"
                for bar in bars
            ]
        return f'<div class="mb-bars"><h4>{escape(self.title)}</h4>{"".join(rows)}</div>'
