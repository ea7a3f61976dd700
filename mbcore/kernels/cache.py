"""Keeps compiled kernels on disk, each in a file named after all that its machine code depends on.

numba's own cache notices a change only in the kernel's file, and trusts what it reads.
"""

import hashlib
import os
import pickle
import sys
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
import platformdirs
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_digests: dict[str, bytes] = {}
"""By the name of each module that holds compiled code."""


def cache_folder() -> Path:
    """Return the folder for compiled kernels, which is outside the package."""
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("mbcore"))


def note_source(function: Callable[..., Any]) -> bytes:
    """Hash a function's file, with the digests of the kernel modules that it imports from."""
    imported = {
        value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
        for value in function.__globals__.values()
    }
    own = function.__module__
    digest = hashlib.sha256(_source(function.__code__.co_filename))
    for name in sorted(_digests.keys() & imported - {own}):
        digest.update(_digests[name])
    _digests.setdefault(own, digest.digest())
    return digest.digest()


@cache
def _source(file: str) -> bytes:
    return Path(file).read_bytes()


class DiskCache(NullCache):
    """One kernel's files. A damaged one is compiled again, as is one that could not be written."""

    def __init__(
        self, function: Callable[..., Any], options: str, on_miss: Callable[[], None]
    ) -> None:
        self._name, self._on_miss = function.__qualname__, on_miss
        self._source = note_source(function), options

    def load_overload(self, signature: Any, context: Any) -> CompileResult | None:
        """Unlike numba's, this does not set the compiler up: a finished kernel never needs it."""
        with suppress(OSError):
            stored = self._file(signature, context.codegen()).read_bytes()
            checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if hashlib.sha256(code).digest() == checksum:
                return CompileResult._rebuild(context, *pickle.loads(code))
        self._on_miss()
        return None

    def save_overload(self, signature: Any, compiled: CompileResult) -> None:
        if compiled.library.has_dynamic_globals:
            raise TypeError(f"{self._name} reads a large global array. Pass it as an argument.")
        file, code = self._file(signature, compiled.codegen), dumps(compiled._reduce())
        # Not `tempfile`, which on Windows tries name after name in a folder that it cannot write.
        unfinished = file.with_suffix(f".{uuid.uuid4().hex}")
        with suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            try:
                unfinished.write_bytes(hashlib.sha256(code).digest() + code)
                unfinished.replace(file)
            finally:
                unfinished.unlink(missing_ok=True)

    def _file(self, signature: Any, codegen: Any) -> Path:
        tools = numba.__version__, sys.version, codegen.magic_tuple(), numba.config.BOUNDSCHECK
        key = hashlib.sha256(repr((self._source, str(signature), tools)).encode()).hexdigest()
        return cache_folder() / f"{self._name.strip('_')}-{key[:24]}.kernel"
