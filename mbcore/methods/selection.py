"""What a method returns, in variable numbers. `Result` puts the names on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from mbcore.methods.boosted.method import HeldOut
    from mbcore.methods.fcbf import Redundancies
    from mbcore.methods.mici import MiciDetails
    from mbcore.methods.posterior.marginals import Marginals
    from mbcore.methods.sa_dcmb import Tuning

Details: TypeAlias = "HeldOut | Marginals | MiciDetails | Redundancies | Tuning"

Arcs = Sequence[tuple[int, int]]


@dataclass(slots=True)
class Selection:
    members: Sequence[int]
    """Everything selected: in order of rank for a ranker, otherwise sorted."""
    neighbours: Sequence[int] = ()
    """Parents and children, for a method that tells them from spouses."""
    spouses: Mapping[int, Sequence[int]] = field(default_factory=dict)
    """Each spouse, with the neighbours through which it was found."""
    recovered: Sequence[int] = ()
    removed: Sequence[int] = ()
    """What the OR rule brought back, and what the AND rule took out."""
    untestable: Sequence[int] = ()
    stand_ins: Mapping[int, Sequence[int]] | None = None
    scores: Mapping[int, float] | None = None
    """A figure per feature, in order of rank, for a method that ranks."""
    probabilities: Mapping[int, float] | None = None
    graph: Callable[[], tuple[Sequence[int], Arcs]] | None = None
    """Gives the nodes and arcs of a learnt graph. Opposite arcs are an undirected edge."""
    notes: Sequence[str] = ()
    details: "Details | None" = None
    """Whatever else the method's own page shows."""
