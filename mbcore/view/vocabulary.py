"""The one visual vocabulary: every mark has a colour, and a shape, line or sign that needs none.

Marks combine. A node may be a `spouse` (its shape), a `false_positive` (its colour, line and
sign) and `recovered` (its badge) at once. The hues are Okabe and Ito's, which survive the common
kinds of colour blindness, darkened or lightened to stand out from each background.
"""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Mark:
    label: str
    meaning: str
    light: str
    dark: str
    symbol: str
    """A Plotly marker symbol."""
    line: str = "solid"
    """A CSS border style."""
    glyph: str = ""
    """A sign on the node's left corner."""
    badge: str = ""
    """A word on the node's right corner."""
    pattern: str = ""
    """A Plotly fill pattern, for bars."""

    def colour(self, dark: bool = False) -> str:
        return self.dark if dark else self.light

    @property
    def dashes(self) -> tuple[int, ...]:
        """The line as lengths of ink and gap, for a canvas or SVG."""
        return {"dashed": (7, 5), "dotted": (2, 4), "double": (11, 3, 2, 3)}.get(self.line, ())


_INK = ("#1d2635", "#e8edf5")
_BLUE = ("#0069a8", "#5cb8f0")
_VERMILION = ("#c44a00", "#ff8f57")
_PURPLE = ("#a63d82", "#ec9ccd")
_GREEN = ("#007a58", "#3fd0a4")
_AMBER = ("#8f6200", "#f0c04a")
_GREY = ("#667285", "#94a1b5")

# fmt: off
MARKS: dict[str, Mark] = {
    "target": Mark("target", "The variable to predict.", *_INK, "star"),
    "neighbour": Mark("neighbour", "A parent or child of the target.", *_BLUE, "square"),
    "spouse": Mark("spouse", "Another parent of one of the target's children.", *_BLUE, "circle"),
    "selected": Mark("selected", "Chosen by the method.", *_BLUE, "square"),
    "other": Mark("not selected", "Outside the blanket.", *_GREY, "circle-open"),
    "correct": Mark(
        "correct", "Selected, and in the true blanket.", *_BLUE, "circle", glyph="✓"),
    "false_positive": Mark(
        "false positive", "Selected, but not in the true blanket.", *_VERMILION, "x",
        line="double", glyph="✕", pattern="x"),
    "false_negative": Mark(
        "false negative", "In the true blanket, but missed.", *_PURPLE, "diamond-open",
        line="dashed", glyph="!", pattern="/"),
    "recovered": Mark(
        "recovered by OR", "Discarded at first, and brought back by the OR rule.", *_GREEN,
        "triangle-up", badge="+OR", pattern="+"),
    "removed": Mark(
        "removed by AND", "Admitted at first, and taken out by the AND rule.", *_AMBER,
        "triangle-down", line="dotted", badge="−AND", pattern="-"),
    "misdirected": Mark(
        "reversed", "A true edge that points the wrong way.", *_AMBER,
        "triangle-left", line="dotted"),
    "unoriented": Mark(
        "left undirected", "A true edge whose direction data could tell.", *_GREY,
        "line-ew-open", line="dotted"),
    "overoriented": Mark(
        "directed without grounds", "A true edge whose direction no data can tell.", *_GREEN,
        "triangle-right", line="dashed"),
    "unverified": Mark(
        "unverified", "Selected, but there were too few rows to challenge it.", *_GREY,
        "hexagon-open", line="dotted", badge="?", pattern="."),
    "kept": Mark("kept", "Included because you asked for it.", *_INK, "pentagon", badge="kept"),
    "picked": Mark("picked", "Chosen by you.", *_BLUE, "square-open"),
    "known": Mark("known", "Given in the test.", *_INK, "square-dot", glyph="="),
    "hidden": Mark("hidden", "In the network, but not measured.", *_GREY, "circle-x-open",
        line="dashed"),
    "set": Mark("set", "Forced to one value.", *_AMBER, "cross", badge="set"),
    "random": Mark("made random", "Cut from its causes.", *_AMBER, "asterisk-open", badge="random"),
    "cut": Mark("cut", "An edge that an intervention removes.", *_AMBER, "x-open", line="dotted"),
    "cause": Mark("cause", "It causes the target.", *_GREEN, "triangle-down", glyph="↓"),
    "effect": Mark("effect", "The target causes it.", *_BLUE, "triangle-up"),
    "confounded": Mark(
        "confounded", "Something hidden drives both.", *_PURPLE, "hourglass", glyph="↔"),
    "undecided": Mark(
        "undecided", "Its direction is unknown.", *_GREY, "circle-open", line="dotted"),
    "stable": Mark("stable", "Holds in every environment.", *_GREEN, "diamond", badge="stable"),
}
# fmt: on

SERIES = ("#1f83c4", "#e0661a", "#12a07a", "#c764a3", "#c99700", "#7a6fe0", "#56b4e9", "#7d8899")
"""Colours for lines and bars that carry no mark, readable on both backgrounds."""


def verdict(name: str, selected: Collection[str], blanket: Collection[str]) -> str:
    """Return the mark that a variable earns against the true blanket."""
    if name in selected:
        return "correct" if name in blanket else "false_positive"
    return "false_negative" if name in blanket else "other"


def as_json() -> dict[str, dict[str, object]]:
    """Return the marks as data for JavaScript."""
    return {key: {**asdict(mark), "dashes": mark.dashes} for key, mark in MARKS.items()}


@cache
def css() -> str:
    """Return `--mb-<mark>` colours that follow `color-scheme`, and the `.mb-node` classes."""
    colours = "".join(f"--mb-{k}:light-dark({m.light},{m.dark});" for k, m in MARKS.items())
    rules = [f":host,:root{{{colours}}}", Path(__file__).with_name("marks.css").read_text("utf-8")]
    for key, mark in MARKS.items():
        node, colour = f".mb-node.{key}", f"var(--mb-{key})"
        if mark.badge:
            rules.append(f'{node}::after{{content:"{mark.badge}";background:{colour}}}')
        else:
            rules.append(f"{node}{{--ink:{colour}}}")
        if mark.glyph:
            rules.append(f'{node}::before{{content:"{mark.glyph}"}}')
        if mark.line != "solid":
            rules.append(f"{node}{{border-style:{mark.line}}}")
    return "\n".join(rules)
