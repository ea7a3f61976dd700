"""Compiles the package's kernels with numba. No other folder imports numba.

With `NUMBA_DISABLE_JIT=1`, kernels run as plain Python, for a debugger or a coverage report.
"""

import threading
import time
from collections.abc import Callable, Hashable
from types import FunctionType
from typing import Any

import numba
from numba import _dispatcher
from numba.core.caching import NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from mbcore import progress
from mbcore.kernels.cache import DiskCache, note_source
from mbcore.kernels.parts import PartDispatcher

Kernel = Callable[..., Any]

# Without numba's runtime, arrays are passed with no reference counting, but cannot be allocated.
_OPTIONS: dict[str, Any] = {
    "nopython": True,
    "nogil": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "_nrt": False,
}

INTERNALS = (
    (_dispatcher, "compute_fingerprint"),
    (CPUDispatcher, "compile"),
    (CPUDispatcher, "get_call_template"),
    (Compiler, "compile_extra"),
    (JITCodeLibrary, "_optimize_final_module"),
    (JITCodeLibrary, "_get_module_for_linking"),
    (NullCache, "load_overload"),
    (NullCache, "save_overload"),
    (CompileResult, "_reduce"),
    (CompileResult, "_rebuild"),
)
"""What this folder overrides or calls, and numba does not promise to keep."""

_compiling = threading.Event()
_this_thread = threading.local()


def kernel(function: Kernel) -> Kernel:
    """Compile a function that Python calls. It is given all its arrays, and allocates none."""
    return function if numba.config.DISABLE_JIT else _Dispatcher(function)


def part(function: Kernel) -> Kernel:
    """Compile a function that only other kernels call, and inline it there."""
    note_source(function)
    options = {"forceinline": True, "no_cpython_wrapper": True, **_OPTIONS}
    return function if numba.config.DISABLE_JIT else PartDispatcher(function, options)


def direct(compiled: Any, *example: Any) -> Kernel:
    """Return a kernel without the type checks that cost microseconds a call.

    It must then be given arguments of the same types as the `example`.
    """
    if not isinstance(compiled, _Dispatcher):
        return compiled
    key = _fingerprint(example)
    if key not in compiled.entries:
        compiled.entries[key] = compiled.compile(tuple(map(numba.typeof, example)))
    return compiled.entries[key]


def _fingerprint(value: Any) -> Any:
    """Tell types apart as numba does, and also the buffers for which it takes the slow way."""
    try:
        return _dispatcher.compute_fingerprint(value)
    except NotImplementedError:
        inner = tuple(map(_fingerprint, value)) if isinstance(value, tuple) else None
        return type(value), inner or memoryview(value).format


def uncompiled(compiled: Any) -> Kernel:
    """Return a kernel as plain Python, with every part that it calls. It can then call anything.

    Other kernels that it calls stay compiled.
    """
    source = getattr(compiled, "py_func", compiled)
    used = source.__globals__.keys() & source.__code__.co_names
    called = {k: v for k in used if hasattr(v := source.__globals__[k], "py_func")}
    parts = {k: uncompiled(v) for k, v in called.items() if not isinstance(v, _Dispatcher)}
    return FunctionType(source.__code__, source.__globals__ | parts, argdefs=source.__defaults__)


def compiling() -> bool:
    """Say whether any thread is compiling a kernel."""
    return _compiling.is_set()


def seconds_compiling() -> float:
    """Return the CPU time that this thread has spent on compiling kernels, or loading them."""
    return getattr(_this_thread, "seconds", 0.0)


def thread_limit() -> int:
    """Return `NUMBA_NUM_THREADS`, which by default is the number of cores."""
    return numba.config.NUMBA_NUM_THREADS


class _Dispatcher(CPUDispatcher):
    """A kernel with our own cache, which tells watchers when it has to be compiled."""

    def __init__(self, function: Kernel) -> None:
        super().__init__(function, targetoptions=dict(_OPTIONS))
        for owner, name in (*INTERNALS, (self, "_cache")):
            if not hasattr(owner, name):
                raise RuntimeError(
                    f"mbcore relies on numba's {name!r}, which numba {numba.__version__} lacks. "
                    "Install the version of numba that mbcore asks for."
                )
        self._cache = DiskCache(function, repr(_OPTIONS), on_miss=_announce)
        self.entries: dict[Hashable, Kernel] = {}

    def compile(self, signature: Any) -> Any:
        before, began = seconds_compiling(), time.thread_time()
        with global_compiler_lock:
            try:
                return super().compile(signature)
            finally:
                _compiling.clear()
                _this_thread.seconds = before + time.thread_time() - began


def _announce() -> None:
    _compiling.set()
    progress.announce(progress.COMPILING)
