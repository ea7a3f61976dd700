"""Shares independent tasks between the calling thread and the spare cores.

The whole process has one helper thread for each core but the first, or `NUMBA_NUM_THREADS` less
one. A caller never waits for a helper to come free, so nobody's work is held up by another's.
Helpers stand still while the caller's watchers hold it back, and stop when it is stopped.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import Context, ContextVar, copy_context
from functools import cache
from typing import Generic, TypeVar

from mbcore import progress
from mbcore.clock import charged
from mbcore.kernels import thread_limit

A = TypeVar("A")
T = TypeVar("T")

_WORTH_SHARING, _PATIENCE = 0.00004, 0.0007
"""Seconds. On shorter tasks, threads lose more to Python's lock than they gain. They are
called on once the tasks so far have overrun that allowance by so much in all."""
_AT_ONCE = 128
"""The most results that wait to be handed over."""
_sharing: ContextVar[bool] = ContextVar("sharing", default=False)


def available() -> int:
    """Return how many threads a task may use. One that is itself shared out has only its own."""
    return 1 if _sharing.get() else thread_limit()


def in_turn(
    task: Callable[[A], T], items: Sequence[A], label: str, slow: bool = False
) -> Iterator[T]:
    """Yield the task's result for each item, reporting progress.

    The items are shared once they prove slow, or from the start if they are known to be `slow`.
    """
    done, sharing = 0, slow and len(items) > 1 and available() > 1
    while done < len(items):
        if sharing:
            some = range(done, min(len(items), done + _AT_ONCE))
            yield from _Shared(task, items, some, label).run()
            done = some.stop
        due = time.perf_counter() + _PATIENCE
        for item in progress.steps(items, label, start=done):
            yield task(item)
            done, due = done + 1, due + _WORTH_SHARING
            if sharing := time.perf_counter() > due and done < len(items) - 1 and available() > 1:
                break


def together(task: Callable[[A], T], items: Sequence[A]) -> list[T]:
    """Return the task's result for each item, on all available threads from the start."""
    return _Shared(task, items, range(len(items)), None).run() if len(items) else []


@cache
def _helpers(process: int, count: int) -> ThreadPoolExecutor:
    """The process is named because a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(count, "mbcore")


class _Cancelled(BaseException):
    pass


class _Shared(Generic[A, T]):
    """Some of the items, which the threads take one at a time."""

    def __init__(self, task: Callable[[A], T], items: Sequence[A], some: range, label: str | None):
        self._task, self._items, self._some, self._label = task, items, some, label
        self._queue = iter(some)
        self._results: dict[int, T] = {}
        self._outside, self._held, self._over = copy_context(), threading.Lock(), False

    def run(self) -> list[T]:
        spare = min(available(), len(self._some)) - 1
        assist = charged(self._work_apart)
        futures = [
            _helpers(os.getpid(), thread_limit() - 1).submit(assist, self._follow)
            for _ in range(spare)
        ]
        try:
            self._work_apart(self._relay)
            futures = [future for future in futures if not future.cancel()]
            while wait(futures, timeout=0.03).not_done:
                self._relay(None, None)
        finally:
            self._over = True
            wait([future for future in futures if not future.cancel()])
            # The pool holds a cancelled job until a helper wakes, and must not hold the table too.
            results = self._results
            del self._task, self._items, self._outside, self._results
        for future in futures:
            future.result()
        return [results[i] for i in self._some]

    def _work_apart(self, watcher: progress.Watcher) -> None:
        """Work where `watcher` is the only one."""
        Context().run(self._work, watcher)

    def _work(self, watcher: progress.Watcher) -> None:
        _sharing.set(True)
        with progress.watching(watcher):
            for i in self._queue:
                progress.tick()
                self._results[i] = self._task(self._items[i])

    def _relay(self, doing: str | None, _: float | None) -> None:
        """Pass the caller's ticks on to its own watchers, as the share of the items finished."""
        with self._held:
            if doing == progress.COMPILING:
                self._outside.run(progress.announce, doing)
            elif self._label:
                done = (self._some.start + len(self._results)) / len(self._items)
                self._outside.run(progress.report, self._label, done)
            else:
                self._outside.run(progress.tick)

    def _follow(self, *_: object) -> None:
        with self._held:
            if self._over:
                raise _Cancelled
