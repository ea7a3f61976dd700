"""MICI's result: the ranking with each feature's fate, and the learnt graph against the truth."""

from __future__ import annotations

import html
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from mbcore.explain.mici import RANKED, Fate, fates
from mbcore.methods.mici import MiciDetails
from mbcore.networks.structure import Differences, differences, each_edge, visible_class
from mbcore.networks.truth import hidden, true_blanket, true_neighbours
from mbcore.view.graph import layout
from mbcore.view.graph.drawing import Edge, Node, Panel
from mbcore.view.summary import Names
from mbcore.words import counted, listed

if TYPE_CHECKING:
    import networkx as nx

    from mbcore.result import Result

STAGES = """
1. **Relevance.** Features are ranked by their mutual information with the target. With no
   threshold set, a feature stays if its own test finds dependence at α.
2. **Redundancy.** A feature goes if a better-ranked one says the same about the target: the two
   depend on each other, and either makes the other useless. It is listed as a stand-in. The
   *screened* setting also drops whatever other features explain, which is in effect HITON-PC
   and not the paper's rule.
3. **The graph.** PC-stable joins the variables that no set separates, then directs what the data
   can direct. Irrelevant features stay in it, drawn faint, because leaving out a common cause
   creates false edges. It is scored against all that any data could reveal of the true graph, so
   the true edges of a feature that it leaves out count as missing.

The paper gives no threshold and no procedure for the graph, so these steps are our reading.
"""

_FAILED = ("irrelevant", "untestable")
# For each list of `Differences`: its mark, and its name.
_EDGES = {
    "found": ("correct", "right"),
    "extra": ("false_positive", "extra"),
    "missing": ("false_negative", "missing"),
    "reversed": ("misdirected", "reversed"),
    "unoriented": ("unoriented", "left undirected"),
    "overoriented": ("overoriented", "directed, though no data can tell"),
}


class Analysis:
    """Everything that the MICI page shows. Making one learns the graph, which may take a while."""

    def __init__(self, result: Result) -> None:
        self.result, self.target, self.learnt = result, result.target, result.graph
        self.truth = result.truth
        self.differences: Differences | None = (
            differences(self.learnt, self.truth) if self.truth else None
        )
        self.fates = fates(result)

    @property
    def on_oracle(self) -> bool:
        return not self.result.problem.ci.encoding.test.reads_rows

    def counts(self) -> dict[str, int]:
        outcomes = [fate.outcome for fate in self.fates.values()]
        usual = ("selected", "irrelevant", "redundant")
        return {outcome: outcomes.count(outcome) for outcome in dict.fromkeys([*usual, *outcomes])}

    def lost_spouses(self) -> list[str]:
        """True spouses that the relevance filter dropped, as it must if they say nothing alone."""
        if not self.truth:
            return []
        spouses = true_blanket(self.truth, self.target) - true_neighbours(self.truth, self.target)
        return [
            n for n, fate in self.fates.items() if n in spouses and fate.outcome == "irrelevant"
        ]

    def headline(self, names: Names = listed) -> str:
        """Say what MICI does here, and what that costs where the truth shows it."""
        if lost := self.lost_spouses():
            return (
                f"MICI judges relevance one feature at a time, so it drops {names(lost, 3)} from "
                "the true blanket: a spouse matters only once the shared child is known."
            )
        if not self.result.selected:
            return "No feature passes the threshold. Lower it, raise α, or add rows."
        return (
            "MICI ranks features by information, drops those that say nothing and those that "
            "repeat another, then learns a graph."
        )

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.fates.values(), columns=["Feature", "Bits", "Outcome", "Reason"])

    def ranking(self) -> str:
        """Return the ranking as an HTML list of bars, with the threshold drawn across it."""
        # A test asks more of a feature with more levels, so the failures are moved below the line.
        ranked = sorted(self.fates.values(), key=lambda fate: fate.outcome in _FAILED)[:RANKED]
        longest = max((fate.bits for fate in ranked), default=0) or 1
        rows = [self._bar(fate, longest) for fate in ranked]
        cut = sum(fate.outcome not in _FAILED for fate in ranked)
        threshold = self.result.details_as(MiciDetails).threshold
        if not self.on_oracle and (cut < len(ranked) or len(ranked) == len(self.fates)):
            alpha = self.result.settings["alpha"]
            words = f"dependence at α = {alpha:g}" if threshold is None else f"{threshold:g} bits"
            rows.insert(cut, f'<li class="cut">threshold: {words}</li>')
        if len(self.fates) > RANKED:
            rows.append(
                f"<li><small>and {len(self.fates) - RANKED:,} more, in the table</small></li>"
            )
        title = "<b>Relevance</b> by the oracle" if self.on_oracle else "<b>Information</b> in bits"
        return (
            f'<div class="mb-ranking"><p>{title}</p>'
            f'<ol tabindex="0" aria-label="Ranking">{"".join(rows)}</ol></div>'
        )

    def _bar(self, fate: Fate, longest: float) -> str:
        reason = f"<small>{fate.outcome}: {html.escape(fate.reason)}</small>" if fate.reason else ""
        share = fate.outcome not in _FAILED if self.on_oracle else fate.bits / longest
        bits = "" if self.on_oracle else f"{fate.bits:.4f}"
        return (
            f'<li class="{fate.outcome}"><b>{html.escape(fate.feature)}</b><span>{bits}</span>'
            f'<i style="width:{100 * share:.1f}%"></i>{reason}</li>'
        )

    @cached_property
    def edges(self) -> list[Edge]:
        """The learnt edges, and with a truth the missing ones too, each marked."""
        if self.differences is None:
            return _plain_edges(self.learnt)
        return [
            Edge(
                a,
                b,
                mark,
                kind != "missing" and not self.learnt.has_edge(b, a),
                None,
                f"{a} – {b}: {words}.",
            )
            for kind, (mark, words) in _EDGES.items()
            for a, b in getattr(self.differences, kind)
        ]

    def edge_counts(self, panel: Panel | None = None) -> dict[str, int]:
        """Count the edges of each kind in the learnt panel, or else in the whole graph."""
        marks = [edge.mark for edge in (panel.edges if panel else self.edges)]
        return {words: marks.count(mark) for mark, words in _EDGES.values()}

    def edge_legend(self, panel: Panel) -> dict[str, str]:
        used = {edge.mark for edge in panel.edges}
        return {mark: words for mark, words in _EDGES.values() if mark in used}

    def differing(self, panel: Panel) -> dict[str, str]:
        """Label the number of edges in which the two pictures differ, if there are two."""
        if self.differences is None:
            return {}
        drawn, total = sum(edge.mark != "correct" for edge in panel.edges), self.differences.shd
        if drawn == total:
            return {"edges that differ": f"{drawn:,}"}
        return {f"edges that differ here, of {total:,}": f"{drawn:,}"}

    def edge_table(self) -> pd.DataFrame:
        rows = [(e.source, "→" if e.directed else "–", e.target) for e in self.edges]
        frame = pd.DataFrame(rows, columns=["From", "Edge", "To"])
        if self.differences:
            frame["Verdict"] = [w for w, count in self.edge_counts().items() for _ in range(count)]
        return frame

    def panels(self, reach: int = 0) -> list[Panel]:
        """Return the learnt graph and, on the same layout, the true equivalence class."""
        if self.truth:
            near = sorted(true_neighbours(self.learnt, self.target))
            positions = layout.around(self.truth, self.target, near, reach, aspect=0.8)
        else:
            near = layout.surroundings(self.learnt, self.target, reach)
            near += [name for name in self.result.features[: layout.IN_VIEW] if name in self.learnt]
            positions = layout.layered(self.learnt, near, aspect=1.3)
        nodes = [self._node(name) for name in positions]
        edges = [e for e in self.edges if e.source in positions and e.target in positions]
        n_edges = self.learnt.to_undirected(as_view=True).number_of_edges()
        in_view = sum(edge.mark != "false_negative" for edge in edges)
        subtitle = counted(n_edges, "edge") + f", {in_view:,} in view" * (in_view < n_edges)
        panels = [Panel("Learnt", nodes, edges, positions, subtitle)]
        if self.truth:
            true = _plain_edges(visible_class(self.truth).subgraph(positions))
            panels.append(Panel("The truth", nodes, true, positions, "as data can direct it"))
        return panels

    def _node(self, name: str) -> Node:
        if name == self.target:
            return Node(name, ("target",))
        if self.truth and name in hidden(self.truth):
            return Node(
                name, ("hidden",), "It is not in the table, so what it joins is linked directly."
            )
        aside = " It is left out of the learnt graph." * (name not in self.learnt)
        if name in self.result.kept:
            return Node(name, ("selected", "kept"))
        if (fate := self.fates.get(name)) is None:
            copy = name in self.result.target_copies
            if copy:
                return Node(name, ("selected",), "It repeats the target.")
            return Node(name, note=aside.strip())
        if fate.outcome == "selected":
            return Node(name, ("selected",), "" if self.on_oracle else f"{fate.bits:.4f} bits.")
        return Node(name, ("other",), f"It is {fate.outcome}: {fate.reason}.{aside}")


def _plain_edges(graph: nx.DiGraph) -> list[Edge]:
    return [Edge(a, b, "selected", not graph.has_edge(b, a)) for a, b in each_edge(graph)]
