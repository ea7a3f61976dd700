"""Each feature's probability of being in the blanket, as a bar that is split by role."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING

from mbcore.explain.wording.runs import ROLES
from mbcore.methods.posterior.marginals import Marginals
from mbcore.view import summary
from mbcore.view.analyst import plot
from mbcore.view.vocabulary import MARKS, SERIES, verdict

if TYPE_CHECKING:
    from mbcore.result import Result

BOTH = "both"
_COLOURS = dict(zip(ROLES, (SERIES[0], SERIES[2], SERIES[5], SERIES[4]), strict=True))


def chances(
    result: Result,
    names: Sequence[str],
    cut: float | None = None,
    true: Collection[str] | None = None,
    chosen_by: Mapping[str, str] | None = None,
) -> str:
    """Draw a bar for each name, with a line at `cut`.

    By the name stand who it was `chosen_by`, and the verdict of the `true` blanket.
    """
    roles, totals, selected = (
        result.details_as(Marginals).roles,
        result.probabilities or {},
        result.selected,
    )
    line = "" if cut is None else f'<s style="left:{cut:.1%}"></s>'
    rows = []
    for name in names:
        if chosen_by:
            bold, truth = chosen_by[name] != BOTH, ", true" if name in (true or ()) else ", false"
            aside = escape(chosen_by[name]) + truth * (true is not None)
        else:
            bold, aside = name in selected, "" if true is None else _verdict(name, selected, true)
        text = escape(name)
        parts = "".join(_part(role, share) for role, share in roles.get(name, {}).items())
        rows.append(
            f'<li class="{"" if bold else "plain"}"><div><b title="{text}">{text}</b>'
            f"<small>{aside}</small></div><i>{parts}{line}</i><span>{totals[name]:.2f}</span></li>"
        )
    keys = "".join(f"<span>{_part(role)}{escape(label)}</span>" for role, label in ROLES.items())
    body = f'<span class="keys">{keys}</span><ol>{"".join(rows)}</ol>'
    if assumed := summary.arrows(result):
        body += f"<p>{escape(assumed)}</p>"
    return plot.card("ranked chances", "Probability of being in the blanket", "", body)


def _part(role: str, share: float | None = None) -> str:
    size = "" if share is None else f';width:{share:.1%}" title="{escape(ROLES[role])}: {share:.2f}'
    return f'<u class="{role}" style="background-color:{_COLOURS[role]}{size}"></u>'


def _verdict(name: str, selected: Collection[str], true: Collection[str]) -> str:
    mark = verdict(name, selected, true)
    sign = MARKS[mark].glyph
    return sign and f'<em style="color:var(--mb-{mark})">{sign} {MARKS[mark].label}</em>'
