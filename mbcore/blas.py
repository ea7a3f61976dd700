"""Keeps matrix arithmetic on one thread while many small models are fitted.

numpy and scipy each bring their own threads, which spin between calls and so take the cores from
each other. On a busy machine that can make a fit fifty times slower.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_lock, _limit, _users = threading.Lock(), ExitStack(), 0


@cache
def _libraries() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  Its library must be loaded to be found.

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """Limit the whole process until the last such block, in any thread, has ended."""
    global _users
    with _lock:
        if not _users:
            _limit.enter_context(_libraries().limit(limits=1))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()
