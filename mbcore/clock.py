"""A fair stopwatch: this thread's CPU time, less compilation and garbage collection.

CPU time does not grow when other programs, or other cells of a comparison, share the machine.
"""

from __future__ import annotations

import gc
import threading
import time
from collections.abc import Callable
from contextvars import Context, copy_context
from typing import TypeVar

from numba.core import event

from mbcore import progress

A = TypeVar("A")
T = TypeVar("T")


class TimedOut(BaseException):
    """Not an Exception, so that no library on the way can mistake it for its own failure."""


class _Pauses(threading.local):
    """The time that each thread has spent on what no method should be charged for."""

    def __init__(self) -> None:
        self.depth, self.total, self.began = 0, 0.0, 0.0
        self.delegated = [0.0]
        """The time that other threads have spent on this one's behalf."""

    def start(self) -> None:
        if not self.depth:
            self.began = time.thread_time()
        self.depth += 1

    def stop(self) -> None:
        if self.depth == 1:
            self.total += time.thread_time() - self.began
        self.depth = max(0, self.depth - 1)


class _Compiler(event.Listener):
    """Numba holds its lock both to compile a kernel and to load one from its cache."""

    def on_start(self, _: event.Event) -> None:
        _pauses.start()

    def on_end(self, _: event.Event) -> None:
        _pauses.stop()


_pauses = _Pauses()
event.register("numba:compiler_lock", _Compiler())
gc.callbacks.append(lambda phase, _: _pauses.start() if phase == "start" else _pauses.stop())


def now() -> float:
    """Read the stopwatch, in seconds. Only differences within one thread mean anything."""
    return time.thread_time() - _pauses.total + _pauses.delegated[0]


def charged(task: Callable[[A], T]) -> Callable[[A], T]:
    """Prepare a task for other threads, so that its time is added to this thread's stopwatch."""
    total, lock = _pauses.delegated, threading.Lock()

    def timed(item: A) -> T:
        began = now()
        result = task(item)
        with lock:
            total[0] += now() - began
        return result

    return timed


def within(seconds: float | None, work: Callable[[], T]) -> T:
    """Return `work()`, or raise `TimedOut` at its first tick after so many seconds.

    Outside watchers can still stop the work, but do not hear of its inner progress.
    """
    outside, began = copy_context(), now()

    def watch(doing: str | None, _: float | None) -> None:
        if doing == progress.COMPILING:
            outside.run(progress.announce, doing)
        outside.run(progress.tick)
        if seconds is not None and now() - began > seconds:
            raise TimedOut

    def watched() -> T:
        with progress.watching(watch):
            return work()

    return Context().run(watched)
