"""How the rows of a table relate to each other: in groups, in time, or as censored times."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

ROLES = ("groups", "time", "event")


class Role(NamedTuple):
    """One role, as a result states it."""

    column: str | None
    """None where no one column plays it, as when time is the order of the file."""
    sentence: str
    found: bool = False
    """Whether it was found unasked."""


@dataclass(frozen=True, eq=False)
class Roles:
    """What `prepare` made of a table. The arrays have one entry for each row."""

    prepared: bool = False
    """Whether the roles are settled, so that part of the rows is not looked at afresh."""
    target: str | None = None
    groups: np.ndarray | None = None
    """Rows with the same code are not independent cases. Codes need not be consecutive."""
    time: np.ndarray | None = None
    event: np.ndarray | None = None
    """Whether the target is the time of the event, rather than of the end of follow-up."""
    stated: Mapping[str, Role] = field(default_factory=dict)
    """The roles in force, by their name in `ROLES`."""
    given: tuple[str, ...] = ()
    """Added columns that hold the target's past. They are known in every test and model."""
    lags: Mapping[str, tuple[str, int]] = field(default_factory=dict)
    """Each added column of earlier values, with the column that it comes from and its lag."""

    @property
    def sentences(self) -> tuple[str, ...]:
        return tuple(role.sentence for role in self.stated.values())

    @property
    def found(self) -> tuple[str, ...]:
        """The names of the roles that were found unasked."""
        return tuple(name for name, role in self.stated.items() if role.found)

    def source(self, name: str) -> str:
        """Name the column of the user's table from which a feature comes."""
        return self.lags[name][0] if name in self.lags else name

    def take(self, rows: np.ndarray) -> Roles:
        """Return the roles of some rows."""
        arrays = {name: a[rows] for name in ROLES if (a := getattr(self, name)) is not None}
        return replace(self, **arrays) if arrays else self
