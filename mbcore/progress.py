"""Lets a caller watch, and stop, long work without every function forwarding a callback.

Long loops use `steps` or `report`; kernels pause every few hundredths of a second to `tick`.
A watcher stops the work by raising.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

Watcher = Callable[[str | None, float | None], None]
"""Receives what is being done and the share of it finished; both are None for a mere tick."""

COMPILING = "Compiling the engine for this computer. This happens once"

_watchers: ContextVar[tuple[Watcher, ...]] = ContextVar("watchers", default=())
_in_loop: ContextVar[bool] = ContextVar("in_loop", default=False)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Send the progress of everything inside the block to `watcher`."""
    token, loop = _watchers.set((*_watchers.get(), watcher)), _in_loop.set(False)
    try:
        yield
    finally:
        _watchers.reset(token)
        _in_loop.reset(loop)


def tick() -> None:
    """Give watchers a chance to stop the work."""
    for watcher in _watchers.get():
        watcher(None, None)


def report(label: str, done: float) -> None:
    """Say what is being done. Inside a `steps` loop, whose label matters more, it only ticks."""
    if _in_loop.get():
        return tick()
    return announce(label, done)


def announce(label: str, done: float = 0) -> None:
    """Say what is being done, whatever loop it interrupts."""
    for watcher in _watchers.get():
        watcher(label, done)


def steps(items: Collection[T], label: str, start: int = 0) -> Iterator[T]:
    """Iterate over `items`, or those from `start` on, reporting before each."""
    rest = islice(items, start, None) if start else iter(items)
    return _reporting(enumerate(rest, start), len(items), label) if _watchers.get() else rest


def _reporting(items: Iterator[tuple[int, T]], length: int, label: str) -> Iterator[T]:
    outer = _in_loop.get()
    for i, item in items:
        report(label, i / length)
        _in_loop.set(True)
        try:
            yield item
        finally:
            _in_loop.set(outer)
