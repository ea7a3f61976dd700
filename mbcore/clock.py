"""A fair stopwatch: this thread's CPU time, less compilation and garbage collection.

CPU time does not grow when other programs, or other trials of a comparison, share the machine.
"""

from __future__ import annotations

import gc
import threading
import time
from collections.abc import Callable
from contextvars import Context, copy_context
from functools import cache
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


@cache
def _tick() -> float:
    """Measure the step in which CPU time advances. Windows reports less than its 15.6 ms."""
    began = time.thread_time()
    while (now := time.thread_time()) == began:
        pass
    return now - began


class Stopwatch:
    """Times a `with` block. It listens to the garbage collector only within it.

    CPU time is right to within one tick, and never exceeds the time on the wall. So where ticks
    are coarse, brief work is timed by the wall.
    """

    def __init__(self) -> None:
        self.delegated: list[float] = []
        """The times that other threads have spent on this one's behalf."""
        self._cpu = self._wall = 0.0
        self._since: tuple[float, float] | None = None

    def __enter__(self) -> Self:
        _tick()
        _running.stopwatches.append(self)
        gc.callbacks.append(self._on_collection)
        self._since = _now()
        return self

    def __exit__(self, *_: object) -> None:
        gc.callbacks.remove(self._on_collection)
        _running.stopwatches.remove(self)
        self._pause()

    @property
    def seconds(self) -> float:
        """The time so far, or that of the whole block once it has ended."""
        cpu, wall = self._read()
        return max(0.0, min(cpu + _tick(), wall)) + sum(self.delegated)

    def _read(self) -> tuple[float, float]:
        cpu, wall, since = self._cpu, self._wall, self._since
        if since is None:
            return cpu, wall
        now = _now()
        return cpu + now[0] - since[0], wall + now[1] - since[1]

    def _pause(self) -> None:
        (self._cpu, self._wall), self._since = self._read(), None

    def _on_collection(self, phase: str, _: object) -> None:
        if self in _running.stopwatches:
            self._pause()
            if phase == "stop":
                self._since = _now()


def _now() -> tuple[float, float]:
    compiling = seconds_compiling()
    return time.thread_time() - compiling, time.perf_counter() - compiling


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
