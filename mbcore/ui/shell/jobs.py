"""Work that runs in a thread of its own, so that a page can watch it, stop it or leave it."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from mbcore import progress

HEAVY = 1.0
"""Seconds after which a job gives way to other visitors, or to its own once they move on."""
_A_PAGE = 0.04
"""Seconds that a page usually takes. A longer job pauses for those of other visitors."""
FORGOTTEN = 20.0
"""Seconds without a look from its page after which a job ends itself."""

_last_visit: tuple[Hashable, float] = (None, 0.0)


def share_the_process() -> None:
    """Set the server's process up for many visitors at once."""
    # A busy job holds Python's lock this long each time the server wants it. The usual 5 ms, paid
    # many times over for one page, would be felt by everyone.
    sys.setswitchinterval(0.0005)
    # The threads of scikit-learn spin while they wait for one another, so on a busy server two of
    # them take many times longer than one. It reads this when it is first imported.
    os.environ.setdefault("OMP_NUM_THREADS", "1")


def note_visit(visitor: Hashable) -> None:
    """Record that someone is waiting for a page, which other people's heavy jobs must respect."""
    global _last_visit
    _last_visit = (visitor, time.monotonic())


class _Stopped(BaseException):
    """Not an Exception, so that work which records its own failures lets it through."""


class Job:
    """Collects what `produce()` yields. Only the job's thread writes its results."""

    def __init__(self, produce: Callable[[], Iterable[Any]], owner: Hashable):
        self.items: list[Any] = []
        self.error: Exception | None = None
        self.finished = False
        self.stopped = False
        self.doing: str | None = None
        self.share: float | None = None
        self._owner = owner
        self._started = self._looked = self._resumed = time.monotonic()
        self._over = threading.Event()
        threading.Thread(target=self._work, args=(produce,), daemon=True).start()

    @property
    def age(self) -> float:
        return time.monotonic() - self._started

    @property
    def abandoned(self) -> bool:
        """Whether it ended because nobody was looking."""
        return self._over.is_set() and not (self.finished or self.stopped or self.error)

    def wait(self, seconds: float) -> bool:
        """Wait a little, and say whether there is nothing more to wait for."""
        self._looked = time.monotonic()
        return self.stopped or self._over.wait(seconds)

    def stop(self) -> None:
        self.stopped = True

    def _work(self, produce: Callable[[], Iterable[Any]]) -> None:
        try:
            with progress.watching(self._watch):
                for item in produce():
                    self.items.append(item)
                    self._watch(None, None)
            self.finished = True
        except _Stopped:
            pass
        except Exception as error:
            self.error = error
        finally:
            self._over.set()

    def _watch(self, doing: str | None, share: float | None) -> None:
        now = time.monotonic()
        if self.stopped or now - self._looked > FORGOTTEN:
            raise _Stopped
        if doing is not None:
            self.doing, self.share = doing, share
        worked = now - self._resumed
        if worked > 0.01:
            visitor, when = _last_visit
            wanted = visitor != self._owner and now - when < 0.5
            if self.age > HEAVY and (wanted or now - self._looked > HEAVY):
                time.sleep(min(4 * worked, 0.2))
            elif wanted and self.age > 2 * _A_PAGE:
                time.sleep(max(0, when + _A_PAGE - now))
            self._resumed = time.monotonic()
