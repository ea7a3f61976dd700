"""What is known before the rows are seen: an order in time, and edges that must or cannot exist."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import chain, pairwise
from typing import Any

import numpy as np

from mbcore.errors import InputError

Edge = tuple[str, str]


@dataclass(frozen=True, init=False)
class Knowledge:
    """Tiers of time order, and forbidden and required edges. It is false if it is empty.

    Args:
        tiers: Lists of columns by time, earliest first. Nothing causes a column of an earlier
            tier. A column that is in no tier may come anywhere.
        forbidden: Edges that cannot exist, each as a cause and its effect.
        required: Edges that must exist, likewise.

    Raises:
        InputError: If the parts contradict each other.

    Example:
        >>> known = Knowledge(tiers=[["age", "sex"], ["dose"]], required=[("dose", "pain")])
        >>> known.forbids("dose", "age"), known.forbids("age", "dose")
        (True, False)
    """

    tiers: tuple[tuple[str, ...], ...]
    forbidden: tuple[Edge, ...]
    required: tuple[Edge, ...]

    def __init__(self, tiers: Any = None, forbidden: Any = None, required: Any = None) -> None:
        object.__setattr__(self, "tiers", _tiers(tiers))
        object.__setattr__(self, "forbidden", _edges("forbidden", forbidden))
        object.__setattr__(self, "required", _edges("required", required))
        self._check_required()

    def __bool__(self) -> bool:
        return bool(self.tiers or self.forbidden or self.required)

    @property
    def names(self) -> list[str]:
        """Every column that is mentioned."""
        return list(dict.fromkeys(chain(*self.tiers, *self.forbidden, *self.required)))

    @cached_property
    def tier_of(self) -> dict[str, int]:
        """The tier of each column that has one, counted from 0."""
        return {name: i for i, tier in enumerate(self.tiers) for name in tier}

    @cached_property
    def _banned(self) -> frozenset[Edge]:
        return frozenset([*self.forbidden, *((b, a) for a, b in self.required)])

    def is_later(self, a: str, b: str) -> bool:
        """Say whether the tiers put `a` after `b`."""
        return self.tier_of.get(a, -1) > self.tier_of.get(b, len(self.tiers))

    def forbids(self, cause: str, effect: str) -> bool:
        """Say whether an arrow is forbidden, runs back in time, or opposes a required one."""
        return self.is_later(cause, effect) or (cause, effect) in self._banned

    def matrices(self, names: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return cause × effect over `names`: the arrows that it forbids, and the required."""
        tier = np.array([self.tier_of.get(name, np.nan) for name in names])
        forbidden = tier[:, None] > tier
        required = np.zeros_like(forbidden)
        place = {name: i for i, name in enumerate(names)}
        for marked, edges in ((forbidden, self._banned), (required, self.required)):
            for a, b in edges:
                if a in place and b in place:
                    marked[place[a], place[b]] = True
        return forbidden, required

    def obeyed(self, arcs: Iterable[Edge], names: Collection[str]) -> list[Edge]:
        """Turn forbidden arcs round, or drop them if both ways are, and add the required ones."""
        turned = ((b, a) if self.forbids(a, b) else (a, b) for a, b in arcs)
        allowed = (arc for arc in turned if not self.forbids(*arc))
        return list(dict.fromkeys([*allowed, *self.among(names).required]))

    def among(self, names: Collection[str]) -> Knowledge:
        """Return what is known about some columns."""
        names = set(names)
        return Knowledge(
            [[name for name in tier if name in names] for tier in self.tiers],
            filter(names.issuperset, self.forbidden),
            filter(names.issuperset, self.required),
        )

    def as_options(self) -> dict[str, list[list[str]]]:
        """Return the parts that are not empty, as plain keyword arguments for `select`."""
        parts = {"tiers": self.tiers, "forbidden": self.forbidden, "required": self.required}
        return {name: list(map(list, part)) for name, part in parts.items() if part}

    def _check_required(self) -> None:
        if not self.required:
            return
        for a, b in self.required:
            if (a, b) in self.forbidden:
                raise InputError(f"{a} → {b} is both required and forbidden. Choose one.")
        order = TopologicalSorter[str | int]()
        for a, b in self.required:
            order.add(b, a)
        for i, (earlier, later) in enumerate(pairwise(self.tiers)):
            order.add(i, *earlier)  # The moment between two tiers.
            for name in later:
                order.add(name, i)
        try:
            order.prepare()
        except CycleError as error:
            cycle = error.args[1]
            edges = [f"{a} → {b}" for a, b in pairwise(cycle) if (a, b) in self.required]
            fault = "back in time" if int in map(type, cycle) else "in a circle"
            raise InputError(
                f"What is required runs {fault}: {', '.join(edges)}. Remove or reverse an edge."
            ) from None


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | dict)


def _tiers(tiers: Any) -> tuple[tuple[str, ...], ...]:
    if tiers is None:
        return ()
    if not _is_list(tiers) or isinstance(tiers, set):
        raise InputError(
            f"tiers must be lists of columns, earliest first, as in [['age', 'sex'], ['dose']], "
            f"not {tiers!r}."
        )
    found = [sorted({*map(str, tier if _is_list(tier) else [tier])}) for tier in tiers]
    seen: set[str] = set()
    for name in chain(*found):
        if name in seen:
            raise InputError(f"{name!r} is in two tiers. Leave it in one.")
        seen.add(name)
    return tuple(tuple(tier) for tier in found if tier)


def _edges(kind: str, edges: Any) -> tuple[Edge, ...]:
    found = set()
    for edge in () if edges is None else edges if _is_list(edges) else [edges]:
        ends = list(map(str, edge)) if _is_list(edge) and not isinstance(edge, set) else []
        if len(ends) != 2 or ends[0] == ends[1]:
            raise InputError(
                f"{kind} must list pairs of a cause and its effect, as in [('dose', 'pain')], but "
                f"it holds {edge!r}."
            )
        found.add((ends[0], ends[1]))
    return tuple(sorted(found))
