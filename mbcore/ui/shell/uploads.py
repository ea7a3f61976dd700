"""The bytes that a browser tab has uploaded: in memory only, by hash, and for that tab alone."""

from __future__ import annotations

import hashlib
import secrets
import threading
import time
from collections.abc import Hashable
from dataclasses import dataclass, field

import streamlit as st

from mbcore.ui.shell.settings import File, Settings

ROOM = 1_000_000_000
"""Bytes for one tab's files, and again for those of all the tabs that may yet come back."""
PATIENCE = 12 * 3600
"""Seconds for which the files of a silent tab are kept."""


@dataclass
class Uploads:
    files: dict[str, bytes] = field(default_factory=dict, repr=False)
    """By hash, oldest first."""
    visited: dict[Hashable, Settings] = field(default_factory=dict)
    """How each source was left, oldest first."""
    seen: float = 0.0

    def add(self, file: File, content: bytes) -> None:
        """Keep a file, making room by dropping the oldest but never the last two."""
        self.files.pop(file.hash, None)
        self.files[file.hash] = content
        while self.size > ROOM and len(self.files) > 2:
            del self.files[next(iter(self.files))]

    def remove(self, file: File) -> None:
        """Drop a file, with the choices made on it and its true graphs."""
        self.files.pop(file.hash, None)
        for source, left in list(self.visited.items()):
            if left.file and left.file.hash == file.hash:
                del self.visited[source]
                if left.truth and all(s.truth != left.truth for s in self.visited.values()):
                    self.files.pop(left.truth.hash, None)

    @property
    def size(self) -> int:
        return sum(map(len, list(self.files.values())))


_BY_TAB: dict[str, Uploads] = {}
"""Oldest first. A session holds its own as well, so only a tab that has lost it needs this."""
_LOCK = threading.Lock()


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def own() -> Uploads:
    return st.session_state["mb.uploads"]


def begin() -> None:
    """Find this tab's uploads, which outlive the session that a sleeping laptop loses.

    The tab holds a secret in a hidden field, and sends it along when it connects again.
    """
    offered = st.session_state.get("mb.tab") or secrets.token_hex(16)
    secret = st.text_input("This tab", offered, key="mb.secret", autocomplete="off")
    secret = st.session_state.setdefault("mb.tab", secret or offered)
    held = st.session_state.setdefault("mb.uploads", _BY_TAB.get(secret) or Uploads())
    with _LOCK:
        held.seen = time.monotonic()
        _BY_TAB.pop(secret, None)
        total = sum(other.size for other in _BY_TAB.values())
        for oldest, other in list(_BY_TAB.items()):
            if total > ROOM or held.seen - other.seen > PATIENCE:
                total -= _BY_TAB.pop(oldest).size
        _BY_TAB[secret] = held
