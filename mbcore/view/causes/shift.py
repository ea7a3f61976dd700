"""A network under an intervention, and what that does to each model."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from html import escape
from typing import TYPE_CHECKING, Any

from mbcore.direction import wording
from mbcore.direction.models import LISTS
from mbcore.explain.wording.phrases import html, plain
from mbcore.networks.truth import hiding, true_blanket, true_causes, true_neighbours
from mbcore.view.graph import layout
from mbcore.view.graph.drawing import Edge, Node, Panel
from mbcore.words import listed

if TYPE_CHECKING:
    from mbcore.direction.shift import Shift
    from mbcore.networks.network import Network


def network_panel(
    network: Network,
    target: str,
    changes: Mapping[str, Any],
    hidden: Collection[str] = (),
    reach: int = 0,
) -> Panel:
    """Draw the target's surroundings, with the edges that some changes cut."""
    truth = hiding(network.graph, hidden)
    blanket = true_blanket(truth, target)
    positions = layout.around(
        network.graph, target, sorted({*changes, *hidden, *blanket}), reach, 1.2
    )
    marks = {
        **dict.fromkeys(blanket, "spouse"),
        **dict.fromkeys(true_neighbours(truth, target), "neighbour"),
        **dict.fromkeys(truth.succ[target], "effect"),
        **dict.fromkeys(true_causes(truth, target), "cause"),
        **dict.fromkeys(hidden, "hidden"),
        target: "target",
    }

    def node(name: str) -> Node:
        if name not in changes:
            return Node(name, (marks.get(name, "other"),))
        badge = "random" if changes[name] is None else "set"
        note = f"{plain(wording.changes({name: changes[name]}))}."
        return Node(name, (marks.get(name, "other"), badge), note)

    near = {target, *network.graph.succ[target]}
    edges = [
        Edge(a, b, "cut" if b in changes else "selected" if b in near else "other")
        for a, b in network.graph.edges
        if a in positions and b in positions
    ]
    shown = f"{len(positions):,} of {len(truth):,} variables" * (len(positions) < len(truth))
    return Panel("The true network", list(map(node, positions)), edges, positions, shown)


def error_bars(shift: Shift) -> str:
    """Draw each model's error after the changes, with a tick where it was before."""
    before, after = shift.before, shift.after
    # The scale stays still unless an error outgrows it.
    longest = max(1.25 * before["none"], *after.values(), *before.values()) or 1
    rows = []
    for key, features in shift.features.items():
        was, now = wording.error(shift, before[key]), wording.error(shift, after[key])
        figure = f"<b>{now}</b>" if was == now else f"{was} → <b>{now}</b>"
        about = "" if key in ("all", "none") else listed(features, 5) or "none"
        about = about and f"<small>{escape(about)}</small>"
        rows.append(
            f'<li class="{key}" title="{escape(listed(features, 40))}" '
            f'style="--was:{before[key] / longest:.1%};--now:{after[key] / longest:.1%}">'
            f"<b>{escape(LISTS[key])}</b><span>{figure}</span><i></i>{about}</li>"
        )
    title = "Typical error" if shift.numeric else "Wrong predictions"
    return (
        f'<div class="mb-errors"><h5>{title} of a model trained on…</h5><ol>{"".join(rows)}</ol>'
        f"<p>{html(wording.lever(shift))}</p></div>"
    )
