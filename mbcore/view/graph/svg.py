"""Panels of a graph as a still picture, for papers, slides and the report."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from html import escape

import numpy as np

from mbcore.view.graph import layout
from mbcore.view.graph.drawing import Edge, Node, Panel, frame
from mbcore.view.vocabulary import MARKS

_MARGIN, _TITLE, _LEGEND_ROW, _NARROWEST = 24, 34, 24, 400
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_safe(text: str) -> str:
    """Spell out the characters that XML cannot hold."""
    return _NOT_IN_XML.sub(lambda found: ascii(found[0])[1:-1], text)


def svg(panels: Sequence[Panel], legend: bool = True, note: str = "") -> str:
    """Draw panels side by side, over a legend. Inside a page of ours, colours follow its theme."""
    parts, x, height = [], 0.0, 0.0
    for panel in panels:
        left, top, right, bottom = frame(panel.positions)
        width = max(right - left + 2 * _MARGIN, _NARROWEST)
        title = _text(x + width / 2, 16, panel.title, "target", 'font-weight="600"')
        edges = "".join(_edge(panel, edge) for edge in panel.edges)
        nodes = "".join(_node(node, *panel.positions[node.name]) for node in panel.nodes)
        shift = f"{x + (width - left - right) / 2:.1f} {_TITLE + 12 - top:.1f}"
        parts.append(f'{title}<g transform="translate({shift})">{edges}{nodes}</g>')
        x, height = x + width, max(height, bottom - top + _TITLE + 12 + _MARGIN)
    used = {mark for panel in panels for node in panel.nodes for mark in node.marks}
    key, rows = _legend([mark for mark in MARKS if legend and mark in used], x, height)
    height += rows * _LEGEND_ROW + 8
    for line in textwrap.wrap(note, int(x / 7)):
        parts.append(_text(x / 2, height + 6, line, "other"))
        height += 18
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{x:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {x:.0f} {height:.0f}" font-family="Arial, Helvetica, sans-serif" '
        f'font-size="13" text-anchor="middle"><title>{_escaped(panels[0].title)}</title>'
        f"{''.join(parts)}{key}</svg>"
    )


def _escaped(text: str) -> str:
    return escape(xml_safe(text))


def _paint(what: str, mark: str | None) -> str:
    """Paint in a mark's colour, or in that of the paper. `theme_css` can restyle it."""
    return f'{what}="{MARKS[mark].light if mark else "#fff"}" data-{what}="{mark or "paper"}"'


def theme_css() -> str:
    """Return the rules that make an inline drawing follow the page's light or dark theme."""
    colours = {mark: f"var(--mb-{mark})" for mark in MARKS} | {"paper": "var(--paper)"}
    return "".join(
        f"[data-{what}={mark}]{{{what}:{colour}}}"
        for mark, colour in colours.items()
        for what in ("fill", "stroke")
    )


def _text(x: float, y: float, text: str, mark: str | None, more: str = "") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" dy="0.35em"'
    return f"<text {place} {_paint('fill', mark)} {more}>{_escaped(text)}</text>"


def _dashes(mark: str) -> str:
    return f'stroke-dasharray="{" ".join(map(str, MARKS[mark].dashes)) or "none"}"'


def _box(marks: Sequence[str], x: float, y: float, width: float, height: float) -> str:
    """Draw a node's outline, with its sign on the left corner and its badge on the right."""
    ink = next((mark for mark in reversed(marks) if not MARKS[mark].badge), "other")
    line = next((mark for mark in reversed(marks) if MARKS[mark].dashes), ink)
    left, top, radius = x - width / 2, y - height / 2, height / 2 if "spouse" in marks else 4
    rect = f'<rect x="{left:.1f}" y="{top:.1f}" width="{width}" height="{height}" rx="{radius}"'
    tint = {"target": 1, "false_negative": 0}.get(ink, 0.12)
    outline = "" if line == "other" else f'{_paint("stroke", ink)} stroke-width="2" {_dashes(line)}'
    parts = [
        f"{rect} {_paint('fill', None)}/>",
        f'{rect} {_paint("fill", ink)} fill-opacity="{tint}" {outline}/>',
    ]
    for mark in marks:
        if sign := MARKS[mark].glyph or MARKS[mark].badge:
            size = 7 + 6 * len(sign)
            at = left if MARKS[mark].glyph else left + width - size / 2 + 6
            parts += [
                f'<rect x="{at - size / 2:.1f}" y="{top - 8:.1f}" width="{size}" height="13" '
                f'rx="6.5" {_paint("fill", mark)}/>',
                _text(at, top - 1.5, sign, None, 'font-size="9" font-weight="700"'),
            ]
    return "".join(parts)


def _node(node: Node, x: float, y: float) -> str:
    width, label = layout.width(node.name), node.name[:60]
    while layout.width(label) >= layout.WIDEST:
        label = label.removesuffix("…")[:-1] + "…"
    ink = None if "target" in node.marks else "other" if "other" in node.marks else "target"
    weight = ""
    if node.weight is not None:
        start, length = f"{x - width / 2 + 8:.1f} {y + 10:.1f}", node.weight * (width - 16)
        weight = (
            f'<path d="M{start}h{length:.1f}" {_paint("stroke", "selected")} stroke-width="3"/>'
        )
    return (
        f"<g><title>{_escaped(f'{node.name} {node.note}'.strip())}</title>"
        f"{_box(node.marks, x, y, width, layout.HEIGHT)}{weight}{_text(x, y, label, ink)}</g>"
    )


def _edge(panel: Panel, edge: Edge) -> str:
    """Draw the part of an edge's curve that lies between its two boxes."""
    drawn = {node.name: panel.positions[node.name] for node in panel.nodes}
    start, end = complex(*drawn[edge.source]), complex(*drawn[edge.target])
    control = layout.control_point(start, end, layout.bend(drawn, edge.source, edge.target))
    t = np.linspace(0, 1, 400)
    curve = (1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end
    for name, centre in ((edge.source, start), (edge.target, end)):
        away = curve - centre
        beside = np.abs(away.real) > layout.width(name) / 2 + 1
        curve = curve[beside | (np.abs(away.imag) > layout.HEIGHT / 2 + 1)]
    if len(curve) < 2:
        return ""
    ends = ""
    for kind in edge.drawn_ends:
        curve = curve[::-1]
        ends += _end(kind, curve, edge.mark)
        if kind != "tail":
            clear = np.abs(curve - curve[-1]) >= 8
            curve = curve[clear] if clear.sum() > 1 else curve
    thickness = 1.6 if edge.weight is None else 0.8 + 2.2 * edge.weight
    return (
        f'<polyline points="{_points(np.append(curve[::16], curve[-1:]))}" fill="none" '
        f'{_paint("stroke", edge.mark)} stroke-width="{thickness:.1f}" {_dashes(edge.mark)}/>{ends}'
    )


def _end(kind: str, curve: np.ndarray, mark: str) -> str:
    """Draw the arrow or circle in which a curve ends."""
    tip = curve[-1]
    ahead = (tip - curve[-2]) / abs(tip - curve[-2])
    if kind == "circle":
        centre = tip - 4.5 * ahead
        return (
            f'<circle cx="{centre.real:.1f}" cy="{centre.imag:.1f}" r="4" stroke-width="1.6" '
            f"{_paint('fill', None)} {_paint('stroke', mark)}/>"
        )
    corners = tip - ahead * np.array([0, 10 + 4.5j, 10 - 4.5j])
    return f'<polygon points="{_points(corners)}" {_paint("fill", mark)}/>' * (kind == "arrow")


def _points(points: np.ndarray) -> str:
    return " ".join(f"{z.real:.1f},{z.imag:.1f}" for z in points)


def _legend(marks: list[str], width: float, top: float) -> tuple[str, int]:
    """Return the legend, in centred rows, and how many rows it takes."""
    room = {mark: layout.width(MARKS[mark].label) + 30 for mark in marks}
    rows: list[list[str]] = [[]]
    for mark in marks:
        if sum(map(room.__getitem__, rows[-1])) + room[mark] > width:
            rows.append([])
        rows[-1].append(mark)
    parts = []
    for i, row in enumerate(rows):
        x, y = (width - sum(map(room.__getitem__, row))) / 2 + 20, top + (i + 0.5) * _LEGEND_ROW
        for mark in row:
            label = _text(x + 22, y, MARKS[mark].label, "other", 'text-anchor="start"')
            parts.append(_box([mark], x, y, 24, 14) + label)
            x += room[mark]
    return "".join(parts), len(rows) if marks else 0
