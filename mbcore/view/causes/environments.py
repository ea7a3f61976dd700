"""Each list's skill on the environments left out."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING

from mbcore.direction.models import LISTS
from mbcore.words import listed

if TYPE_CHECKING:
    from mbcore.direction.environments import LeftOut


def skill_table(environment: str, left_out: Sequence[LeftOut]) -> str:
    """Show a row for each environment and a bar for each list, with each list's worst last."""
    keys = list(left_out[0].skill)
    rows = [
        (
            each.environment,
            [_cell(key, each.skill[key], listed(each.features[key], 20)) for key in keys],
        )
        for each in left_out
    ]
    rows.append(("At worst", [_cell(key, min(e.skill[key] for e in left_out)) for key in keys]))
    head = "".join(f"<th>{LISTS[key].removeprefix('The ').capitalize()}</th>" for key in keys)
    body = "".join(f"<tr><th>{escape(label)}</th>{''.join(cells)}</tr>" for label, cells in rows)
    return (
        f'<table class="mb-skill"><thead><tr><th>{escape(environment)} left out</th>{head}</tr>'
        f"</thead>{body}</table>"
    )


def _cell(key: str, skill: float, features: str = "") -> str:
    figure = f"{skill:.2f}" if skill > -10 else "< -10"
    return (
        f'<td class="{key}{" negative" * (skill < 0)}" title="{escape(features)}" '
        f'style="--share:{max(0, skill):.1%}">{escape(figure.replace("-", "−"))}</td>'
    )
