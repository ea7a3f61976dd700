"""A fair stopwatch: this thread's CPU time, less compilation and garbage collection.

CPU time does not grow when other programs, or other trials of a comparison, share the machine.
"""

from __future__ import annotations

import gc
import threading
import time
from collections.abc import Callable
from contextvars import Context, copy_context
from typing import Self, TypeVar

from mbcore import progress
from mbcore.kernels import seconds_compiling

A = TypeVar("A")
T = TypeVar("T")


class TimedOut(BaseException):
    """Not an Exception, so that no library on the way can mistake it for its own failure."""


class _Running(threading.local):
    def __init__(self) -> None:
        self.stopwatches: list[Stopwatch] = []


_running = _Running()


def _now() -> float:
    return time.thread_time() - seconds_compiling()


class Stopwatch:
    """Times a `with` block. It listens to the garbage collector only within it."""

    def __init__(self) -> None:
        self.delegated: list[float] = []
        """The times that other threads have spent on this one's behalf."""
        self._total, self._since, self._pauses = 0.0, 0.0, 1

    def __enter__(self) -> Self:
        _running.stopwatches.append(self)
        self._resume()
        gc.callbacks.append(self._on_collection)
        return self

    def __exit__(self, *_: object) -> None:
        gc.callbacks.remove(self._on_collection)
        self._pause()
        _running.stopwatches.remove(self)

    @property
    def seconds(self) -> float:
        """The time so far, or that of the whole block once it has ended."""
        lap = 0.0 if self._pauses else _now() - self._since
        return self._total + lap + sum(self.delegated)

    def _pause(self) -> None:
        if self in _running.stopwatches:
            if not self._pauses:
                self._total += _now() - self._since
            self._pauses += 1

    def _resume(self) -> None:
        if self in _running.stopwatches and self._pauses:
            self._since, self._pauses = _now(), self._pauses - 1

    def _on_collection(self, phase: str, _: object) -> None:
        return self._pause() if phase == "start" else self._resume()


def charged(task: Callable[[A], T]) -> Callable[[A], T]:
    """Prepare a task for other threads, so that its time is added to this thread's stopwatches."""
    if not (stopwatches := list(_running.stopwatches)):
        return task

    def timed(item: A) -> T:
        with Stopwatch() as own:
            result = task(item)
        for stopwatch in stopwatches:
            stopwatch.delegated.append(own.seconds)
        return result

    return timed


def within(seconds: float | None, work: Callable[[], T]) -> T:
    """Return `work()`, or raise `TimedOut` at its first tick after so many seconds.

    Outside watchers can still stop the work, but do not hear of its inner progress.
    """
    outside, stopwatch = copy_context(), Stopwatch()

    def watch(doing: str | None, _: float | None) -> None:
        if doing == progress.COMPILING:
            outside.run(progress.announce, doing)
        outside.run(progress.tick)
        if seconds is not None and stopwatch.seconds > seconds:
            raise TimedOut

    def watched() -> T:
        with stopwatch, progress.watching(watch):
            return work()

    return Context().run(watched)
