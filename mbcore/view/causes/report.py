"""Causes, the stable list and an intervention, as sections of a report or as one of their own."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

import pandas as pd

import mbcore
from mbcore.direction import wording
from mbcore.explain.wording.phrases import plain
from mbcore.options import plain as plain_value
from mbcore.view.causes import css, environments, roles
from mbcore.view.causes.shift import error_bars, network_panel
from mbcore.view.graph.svg import svg
from mbcore.view.page import bullets, page, paragraph, section, table
from mbcore.words import listed

if TYPE_CHECKING:
    from mbcore.direction.causes import Causes
    from mbcore.direction.shift import Shift
    from mbcore.networks.network import Network


def sections(found: Causes) -> str:
    """Return the roles with their tests, and any stable list. They need `css()`."""
    why = (
        f"<details><summary>{escape(name)}: {role}</summary>"
        f"{roles.grounds(found.why(name))}</details>"
        for name, role in found.roles.items()
    )
    directions = section(
        "Causes and effects",
        paragraph(plain(wording.headline(found))),
        roles.picture(found) if found.roles else "",
        bullets(wording.known(found.problem.data.knowledge)),
        paragraph(wording.ASSUMPTIONS, "aside"),
        *why,
    )
    if not found.environment:
        return directions
    return directions + section(
        f"What holds in every {found.environment}",
        paragraph(plain(wording.stable_list(found))),
        environments.skill_table(found.environment, found.left_out),
        paragraph(wording.LEFT_OUT, "aside"),
    )


def intervention(network: Network, shift: Shift) -> str:
    """Return a section on what some changes to a network do to each model."""
    return section(
        "When the world changes" if shift.changes else "Models of the network as it is",
        paragraph(plain(wording.what_happened(shift))),
        svg([network_panel(network, shift.target, shift.changes, shift.hidden)]),
        error_bars(shift),
        paragraph(f"Hidden: {listed(shift.hidden, 30)}." if shift.hidden else "", "aside"),
    )


def report(found: Causes, source: str, *more: str) -> str:
    """Write a page of `sections` and any more. `source` names the file or network."""
    data = found.problem.source
    settings = [(key, str(plain_value(value))) for key, value in found.settings.items()]
    about = section(
        "The data and the settings",
        paragraph(f"{data.n_rows:,} rows and {len(data.names):,} columns, from {source}."),
        paragraph(f"SHA-256 of its names, types and values: {data.hash}", "aside"),
        bullets([*data.notes, *found.notes]),
        table(pd.DataFrame(settings, columns=["Argument of find_causes", "Value"])),
        paragraph(f"Markov Blanket Explorer {mbcore.__version__}.", "aside"),
    )
    return page(f"The causes of {found.target}", "", [sections(found), *more, about], style=css())
