"""Spreads short kernel calls over the cores, and stays stoppable between them."""

from collections.abc import Callable

from mbcore.threads import together


def in_slices(task: Callable[[slice], object], length: int, step: int) -> None:
    """Call `task` on slices of `step` entries, or at least one, that together cover `length`."""
    step = max(1, step)
    together(task, [slice(i, i + step) for i in range(0, length, step)])
