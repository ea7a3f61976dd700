"""Spreads short kernel calls over the cores, and stays stoppable between them."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from mbcore.clock import charged
from mbcore.kernels import thread_limit
from mbcore.progress import tick

T = TypeVar("T")


def each(task: Callable[[T], object], items: Sequence[T]) -> None:
    """Call `task` on every item, on up to `NUMBA_NUM_THREADS` threads. Tasks share no output."""
    threads = min(len(items), thread_limit())
    pool = ThreadPoolExecutor(max(threads, 1))  # It starts no thread until it is given work.
    try:
        for _ in pool.map(charged(task), items) if threads > 1 else map(task, items):
            tick()
    finally:
        pool.shutdown(cancel_futures=True)


def in_slices(task: Callable[[slice], object], length: int, step: int) -> None:
    """Call `task` on slices of `step` entries, or at least one, that together cover `length`."""
    step = max(1, step)
    each(task, [slice(i, i + step) for i in range(0, length, step)])
