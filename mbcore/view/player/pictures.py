"""Where the player's nodes stand. A nested run adds to the main picture, and moves nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from mbcore.explain.evidence import shared_children
from mbcore.trace import INSIDE, Trace
from mbcore.view.graph import drawing, layout
from mbcore.view.graph.narrow import narrowed

if TYPE_CHECKING:
    from mbcore.result import Result

_MOST, _MOST_NESTED = 18, 22
"""Variables are added to a picture until it holds this many. The rest appear only in the trays."""


class Pictures:
    def __init__(self, result: Result) -> None:
        self.result, trace = result, result.trace
        self.truth = result.truth
        # A method that learns a graph lays out by it, for want of the truth.
        self.graph = self.truth or (result.graph if result.selection.graph else None)
        base = {result.target: (0.0, 0.0)}
        if self.graph:
            base = layout.around(self.graph, result.target)
        anchors = self._anchors(trace, result.target)
        self.main = self._extended(base, anchors, _MOST)

    def _anchors(self, trace: Trace, target: str) -> dict[str, str]:
        """Tie each variable that is ever a member to the target, or a spouse to its child."""
        name, selected = self.result.name, set(trace.selected())
        entries = [
            (x, shared_children(s)) for s in trace.steps if s.to in INSIDE for x in s.variables
        ]
        entries.sort(key=lambda entry: entry[0] not in selected)
        return {name(x): name(via[0]) if via else target for x, via in entries}

    def _extended(
        self, base: layout.Positions, anchors: dict[str, str], most: int
    ) -> layout.Positions:
        new = [name for name in anchors if name not in base][: max(2, most - len(base))]
        return layout.extend(base, {name: anchors[name] for name in new}, self.graph)

    def of(self, trace: Trace, nested: bool) -> dict[str, Any]:
        """Return a run's nodes, the true edges between them, and the lines that must bend."""
        result, at = self.result, self.main
        target = result.name(trace.target) if nested else result.target
        anchors = self._anchors(trace, target)
        if nested:
            found = {result.name(x): target for x in trace.selected()}
            at = self._extended(at, {target: result.target} | found, _MOST_NESTED)
        edges = [(a, b) for a, b in self.truth.edges if a in at and b in at] if self.truth else []
        links = [*edges, *anchors.items(), *((name, target) for name in at if name != target)]
        if result.selection.graph:
            links += result.graph.edges
        pairs = sorted({(min(link), max(link)) for link in links if {*link} <= at.keys()})
        return {
            "nodes": [[name, layout.width(name)] for name in at],
            "edges": edges,
            "wide": self._arranged(at, pairs, self.main),
            "narrow": self._arranged(narrowed(at), pairs, {}),
        }

    def _arranged(
        self, at: layout.Positions, pairs: list[tuple[str, str]], settled: layout.Positions
    ) -> dict[str, Any]:
        """Place nodes and bend lines. A line between `settled` nodes heeds no newcomer."""
        curves = (_curve(settled if a in settled and b in settled else at, a, b) for a, b in pairs)
        bends = [curve for curve in curves if curve]
        return {"at": list(at.values()), "bends": bends, "frame": drawing.frame(at)}


def _curve(at: layout.Positions, a: str, b: str) -> list[Any] | None:
    if not (by := layout.bend(at, a, b)):
        return None
    control = complex(layout.control_point(complex(*at[a]), complex(*at[b]), by))
    return [a, b, round(control.real), round(control.imag)]
