"""What the Tester needs from a test of independence."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mbcore.kernels import Kernel


@dataclass(frozen=True)
class Statistic:
    """A test bound to its data. `walk.py` says what a compiled one has to compute."""

    walk: Kernel
    """`walker(measure)`."""
    table: Callable[[], Any]
    """Makes the first argument of `measure`, once for each thread."""
    weight: np.ndarray
    """Float weights of the variables, by which the walk skips sets that cannot be decided."""
    budget: float = np.inf
    symmetric: bool = False
    """Whether a test decides the same when its two variables change places."""
    bounds: Callable[[int], np.ndarray | None] | None = None
    """Optional, for wide tables. Given a target, it bounds every variable's marginal test in three
    rows of float32: the least and the most that the statistic can be, and its degrees of freedom,
    which are 0 where the bounds say nothing or the test may be undecided."""
