"""Gathers the sums of products of one test, over the rows that have all its values."""

from typing import NamedTuple

import numpy as np

from mbcore.independence import moments
from mbcore.independence.moments import add, totals
from mbcore.kernels import part


class Sums(NamedTuple):
    """One thread's workspace."""

    terms: moments.Terms
    store: moments.Store
    members: np.ndarray
    """The constant, the conditioning set, the target and the candidate."""
    first: np.ndarray
    """The first term of each member."""
    shared: np.ndarray
    """The sums over the rows that all but the candidate have."""
    own: np.ndarray
    """The sums of the latest test, before they are factored, if its candidate loses more rows."""
    factor: np.ndarray
    spare: np.ndarray
    side: int
    """The four above are squares of this side, stored flat."""
    order: np.ndarray
    """The terms as they stand in `spare`."""
    by_level: np.ndarray
    """The sums within each level of an absorbed category."""
    lost: np.ndarray
    is_lost: np.ndarray


def workspace(terms: moments.Terms) -> Sums:
    n, widest = len(terms.rows), int(terms.width.max())
    side = int(min(moments.MOST_TERMS, terms.width.sum(), n + 1))
    members, first = np.zeros((2, len(terms.width) + 2), np.int64)
    shared, own, factor, spare = np.empty((4, side * side))
    return Sums(
        terms=terms,
        store=moments.store(terms),
        members=members,
        first=first,
        shared=shared,
        own=own,
        factor=factor,
        spare=spare,
        side=side,
        order=np.empty(side, np.int64),
        by_level=np.empty(widest * side),
        lost=np.empty(n, np.uint32),
        is_lost=np.zeros(n, bool),
    )


@part
def place(t: Sums, m: int, x: int) -> None:
    """Make `x` the member after the first `m`."""
    t.members[m], t.first[m + 1] = x, t.first[m] + t.terms.width[x]


@part
def present(t: Sums, x: int) -> int:
    return len(t.lost) - t.terms.gap_start[x + 1] + t.terms.gap_start[x]


@part
def lose(t: Sums, x: int, lost: int) -> int:
    """Extend `t.lost[:lost]` with the rows in which `x` is missing."""
    for gap in range(t.terms.gap_start[x], t.terms.gap_start[x + 1]):
        row = t.terms.gaps[gap]
        if not t.is_lost[row]:
            t.is_lost[row], t.lost[lost] = True, row
            lost += 1
    return lost


@part
def restore(t: Sums, start: int, end: int) -> None:
    for i in range(start, end):
        t.is_lost[t.lost[i]] = False


@part
def gather(t: Sums, new: int, redo: int, last: int, shared: int, lost: int) -> int:
    """Put in `factor` the sums of the members from `redo` on, over the rows that are not lost.

    `t.shared` keeps them without the first `shared` lost rows, and lacks the members from `new` on.
    """
    work = 0
    for m in range(redo, last + 1):
        for k in range(m + 1):
            a, b, at = t.members[m], t.members[k], t.first[m] * t.side + t.first[k]
            if m >= new:
                work += totals(t.terms, t.store, a, b, t.shared, at, t.side) + shared
                add(t.terms, a, b, t.lost[:shared], -1.0, t.shared, at, t.side)
            for i in range(t.terms.width[a]):
                for cell in range(at + i * t.side, at + i * t.side + t.terms.width[b]):
                    t.factor[cell] = t.shared[cell]
            if m < last:
                add(t.terms, a, b, t.lost[shared:lost], -1.0, t.factor, at, t.side)
                work += lost - shared
    if lost > shared:
        copy(t, t.factor, t.own, last)
    return 3 * work


@part
def copy(t: Sums, source: np.ndarray, out: np.ndarray, last: int) -> None:
    """Copy the members' part of one square to another."""
    for i in range(t.first[last + 1]):
        for cell in range(i * t.side, i * t.side + i + 1):
            out[cell] = source[cell]
