"""What a registry entry holds. Nothing here imports NumPy, so `--help` is instant."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import Any, NamedTuple

from mbcore.options import Option

__all__ = ["Line", "Listing", "Method", "Option", "listing"]


class Line(NamedTuple):
    text: str
    labels: tuple[str, ...]


class Listing(NamedTuple):
    """One procedure in pseudocode."""

    title: str
    lines: tuple[Line, ...]


def listing(title: str, text: str) -> Listing:
    """Read pseudocode in which `  # label` ends each line that a trace's steps point to."""
    parts = [line.partition("  # ") for line in text.strip("\n").splitlines()]
    return Listing(
        title, tuple(Line(code.rstrip(), tuple(tags.split())) for code, _, tags in parts)
    )


@dataclass(frozen=True)
class Method:
    """A registry entry. Its function is `f(ci, target, trace, **options) -> Selection`."""

    name: str
    title: str
    function: str
    """`module:function`, imported on first use."""
    summary: str
    citation: str
    options: tuple[Option, ...] = ()
    pseudocode: tuple[Listing, ...] = ()
    """The main procedure first. A method has a trace if it has pseudocode."""
    tests: bool = True
    """Whether it decides by independence tests, and so can run on the oracle."""
    causal: bool = True
    conditions_on_all: bool = False
    """Whether its tests are given all the members at once, rather than subsets of them."""
    finds_spouses: bool = True
    """Whether it seeks the whole blanket, rather than neighbours or relevant features alone."""
    roles: tuple[str, ...] = ("groups", "time", "event")
    """The roles of rows that it honours. A method with tests has them all from its `Tester`."""
    encoded: bool = True
    """Whether it sees the columns as the tests do, binned and pooled, rather than as they are."""
    whole_table: bool = False
    """Whether one run serves all targets, so that rows without the target stay in."""
    scores: str = "The method's own score."
    """What `Result.scores` are, for a method that has them."""
    scores_are_shares: bool = False
    max_columns: int | None = None
    departures: str = ""
    """Where ours differs from the source, or reconstructs it."""

    @cached_property
    def run(self) -> Callable[..., Any]:
        return resolve_name(self.function)
