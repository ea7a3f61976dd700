"""An HTML page that stands alone, and the parts to fill it with. Every text given is escaped."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from html import escape
from pathlib import Path

import pandas as pd

from mbcore.view import vocabulary
from mbcore.view.document import document
from mbcore.view.graph import svg


def page(title: str, lead: str, sections: Iterable[str], script: str = "", style: str = "") -> str:
    """Return a page that follows the reader's theme, prints well, and fetches nothing.

    `script` is code of our own. Without it, the page is forbidden to run any.
    """
    style += Path(__file__).with_name("page.css").read_text("utf-8")
    body = (
        f"<header><small>Markov Blanket Explorer</small><h1>{escape(title)}</h1>{paragraph(lead)}"
        f"</header><main>{''.join(sections)}</main>"
    )
    return document(title, style + vocabulary.css() + svg.theme_css(), body, script)


def section(title: str, *parts: str) -> str:
    """Put a heading over parts that are HTML already. With nothing to show, there is no section."""
    return f"\n<section><h2>{escape(title)}</h2>{''.join(parts)}</section>" if any(parts) else ""


def paragraph(text: str, kind: str = "") -> str:
    """`kind` may be "aside" or "notice"."""
    return f'<p class="{kind}">{escape(text)}</p>' if text else ""


def bullets(texts: Iterable[str]) -> str:
    items = "".join(f"<li>{escape(text)}</li>" for text in texts)
    return items and f"<ul>{items}</ul>"


def code(text: str) -> str:
    return f"<pre>{escape(text)}</pre>"


def table(frame: pd.DataFrame, shares: Collection[str] = ()) -> str:
    """Show a frame without its index. The columns in `shares` run from 0 to 1, and get bars."""
    head = "".join(f"<th>{escape(str(name))}</th>" for name in frame.columns)
    bars = [name in shares for name in frame.columns]
    rows = "".join(
        f"<tr>{''.join(f'<td>{cell}</td>' for cell in map(_cell, row, bars))}</tr>"
        for row in frame.itertuples(index=False)
    )
    return rows and f'<div class="wide"><table><thead><tr>{head}</tr></thead>{rows}</table></div>'


def _cell(value: object, bar: bool) -> str:
    if value is None or value != value:
        return "–"
    if bar:
        return f'<span class="bar" style="--share:{value:.1%}"></span>{value:.0%}'
    return f"{value:.4g}" if isinstance(value, float) else escape(str(value))
