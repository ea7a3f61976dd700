"""Held-out skill against the length of the list, with all features as a line."""

from __future__ import annotations

import math
from html import escape

import numpy as np

from mbcore.data.roles import Roles
from mbcore.evaluation.skill_curve import SkillCurve
from mbcore.evaluation.verdict import FIGURES, unseen
from mbcore.view.analyst import plot
from mbcore.words import counted


def skill_plot(curve: SkillCurve, length: int, roles: Roles, live: bool = False) -> str:
    """Draw the curve, cut at `length`. If it is `live`, each point is a button with its length."""
    name, everything = FIGURES[curve.figure], curve.everything.mean
    title = f"{name[0].upper()}{name[1:]} on {unseen(roles)}"
    if math.isnan(everything):
        return plot.message("curve", title, "No fold holds enough of each outcome to be scored.")
    means, errors = np.array(list(curve.points.values())).T
    scale = plot.Scale.around([*(means - errors), *(means + errors), everything], 0.1)
    if scale.high - scale.low < 0.2:  # Mere noise must not fill the picture.
        scale = plot.Scale.around([scale.low, scale.low + 0.2], 0.1)
    width, ticks = 100 / len(means), scale.ticks(4)
    xs, ys, level = width * (np.arange(len(means)) + 0.5), scale.down(means), scale.down(everything)
    inside = np.array(list(curve.points)) <= length
    last = max(0, inside.sum() - 1)
    marks = [
        *(plot.rule(float(scale.down(tick)), "grid") for tick in ticks),
        plot.band(xs, scale.down(means + errors), scale.down(means - errors), "var(--mb-selected)"),
        plot.rule(float(level), "every"),
        plot.path(xs[last:], ys[last:], 'class="beyond"'),
        plot.path(xs[inside], ys[inside], 'class="within"'),
    ]
    side = "under" if level < 18 else "over"
    labels = [
        *(plot.label(f"{tick:z.10g}", "y", y=float(scale.down(tick))) for tick in ticks),
        plot.label(f"all {curve.n_features:,} features", f"every {side}", y=float(level)),
    ]
    for (k, point), x, y in zip(curve.points.items(), xs, ys, strict=True):
        kind = "chosen" if k == length else "inside" if k < length else ""
        words = f"{counted(k, 'feature')}: {point.mean:z.3f} ± {point.error:.3f}"
        tag = f'button value="{k}" aria-label="Cut at {words}"' if live and k else "span"
        labels.append(
            f'<{tag} class="point {kind}" title="{words}" '
            f'style="--x:{x:.1f}%;--y:{y:.1f}%;width:{width:.2f}%"><i></i><em>{k:,}</em>'
            f"</{tag.split()[0]}>"
        )
    here = curve.points.get(length)
    aside = f"<span>with all {curve.n_features:,}: <b>{everything:z.3f}</b></span>"
    if here:
        aside = f'<span>with {length:,}: <b class="ours">{here.mean:z.3f}</b></span>{aside}'
    body = f'<div class="plot"><svg>{"".join(marks)}</svg>{"".join(labels)}</div>'
    foot = escape(f"{_advice(curve, length)}{'Click a length to cut the list. ' * live}")
    return plot.card("curve", title, aside, f"{body}<p>{foot}{escape(_method(curve))}</p>")


def _advice(curve: SkillCurve, length: int) -> str:
    if length in curve.wanting:
        return "All features together do clearly better, so this list misses something. "
    if curve.enough >= length:
        return ""
    if not curve.enough:
        return "No length does clearly better than none. "
    return f"The first {'does' if curve.enough == 1 else f'{curve.enough:,} do'} about as well. "


def _method(curve: SkillCurve) -> str:
    sample = f", on a sample of {curve.sample:,} rows" if curve.sample else ""
    return f"Selection is redone in each of {curve.folds} folds{sample}."
