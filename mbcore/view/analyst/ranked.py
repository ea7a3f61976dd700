"""The ranked list, with a bar for each feature and a line where the list is cut."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

from mbcore.evaluation.shortlist import Shortlist, ranks
from mbcore.methods.boosted.aspects import SPREAD, WITHIN
from mbcore.methods.boosted.method import HeldOut
from mbcore.methods.registry import METHODS
from mbcore.view.analyst import plot
from mbcore.view.graph.blanket import MOST
from mbcore.view.vocabulary import MARKS
from mbcore.words import listed

if TYPE_CHECKING:
    from mbcore.view.graph.blanket import Blanket

_NEXT = 4
"""Of a ranking of all features, so many are shown past the cut."""
_ASPECTS = {SPREAD: "tells the spread", WITHIN: "acts within groups"}
_GAIN = "The share that each explains of what those above it leave, in these rows."


def ranked_list(blanket: Blanket, shortlist: Shortlist, live: bool = False) -> str:
    """Draw the list. If it is `live`, each name is a button with that value."""
    result, own = blanket.result, ranks(blanket.result.method)
    names = list(shortlist.ranked)[: shortlist.length + _NEXT if own else None]
    largest = max((shortlist.ranked[name] for name in names), default=0)
    shares = METHODS[result.method].scores_are_shares or not own

    def row(name: str, place: str, inside: bool) -> str:
        value, bar = shortlist.ranked.get(name), "<i></i><span></span>"
        if value is not None and (value or inside):
            width = 100 * max(value, 0) / largest if largest > 0 else 0
            figure = _share(value) if shares else f"{value:.3g}"
            bar = f'<i><u style="width:{width:.1f}%"></u></i><span>{figure}</span>'
        text, tag = escape(name), f'button value="{escape(name)}"' if live else "b"
        member = f'data-member="{text}"' if inside else 'class="out"'
        remark = f"<small>{escape(_remark(blanket, name))}</small>"
        named = f'<{tag} title="{text}">{text}</{tag.split()[0]}>'
        return f"<li {member}><em>{place}</em><div>{named}{remark}</div>{bar}</li>"

    rows = [row(name, "", True) for name in shortlist.fixed]
    if not shortlist.features:
        rows.append('<li class="none">No feature is selected.</li>')
    for place, name in enumerate(names[:MOST]):
        if place == shortlist.length:
            rows.append('<li class="cut">not in the list</li>')
        rows.append(row(name, str(place + 1), place < shortlist.length))
    if len(names) > MOST:
        rows.append(f'<li class="cut">and {len(names) - MOST:,} more, in the download</li>')
    meaning = METHODS[result.method].scores if own else _GAIN
    foot = f"Bars: {meaning[0].lower()}{meaning[1:]} " * (largest > 0)
    foot += "Click a name to ask why." * (live and bool(names))
    return plot.card("ranked", "The list", "", f"<ol>{''.join(rows)}</ol><p>{escape(foot)}</p>")


def _share(value: float) -> str:
    return f"{value:z.0%}" if value >= 0.0995 else f"{value:z.1%}"


def _remark(blanket: Blanket, name: str) -> str:
    telling = ("spouse", "unverified", "kept")
    words = [MARKS[mark].label for mark in blanket.marks(name) if mark in telling]
    if name in blanket.result.target_copies:
        words.append("copy of the target")
    if isinstance(found := blanket.result.details, HeldOut):
        words += [
            _ASPECTS[f.aspect] for x, f in found.further.items() if blanket.result.name(x) == name
        ]
    if name in blanket.probabilities:
        words.append(f"probability {blanket.probabilities[name]:.2f}")
    if others := blanket.stand_ins.get(name):
        words.append(f"or {listed(others, 2)}")
    return ", ".join(words)
