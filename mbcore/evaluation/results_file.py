"""A results file that survives being killed: one line of settings, then one line per result."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mbcore import __version__
from mbcore.errors import InputError

FORMAT = 1
_KIND = "mbcore results"

Record = dict[str, Any]


def read(path: Path) -> tuple[Record, list[Record]]:
    """Return a file's settings and its whole lines. A torn last line is passed over."""
    try:
        *lines, _torn = path.read_bytes().split(b"\n")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    header = _record(lines[0]) if lines else None
    if header is None or header.get("kind") != _KIND or "settings" not in header:
        raise InputError(f"{path} is not a results file, and was left alone. Name another file.")
    if header.get("format") != FORMAT:
        raise InputError(
            f"{path} has format {header.get('format')}, and this version reads format {FORMAT}. "
            "Upgrade, or name another file."
        )
    records = []
    for number, line in enumerate(lines[1:], start=2):
        if (record := _record(line)) is None:
            raise InputError(f"Line {number} of {path} is damaged. Delete that line to redo it.")
        records.append(record)
    return header["settings"], records


def resume(path: Path, settings: Mapping[str, Any]) -> list[Record]:
    """Start a file, or return what it holds. One from other settings is refused, untouched."""
    header = _line({"kind": _KIND, "format": FORMAT, "mbcore": __version__, "settings": settings})
    try:
        content = path.read_bytes() if path.exists() else b""
        if header.startswith(content):  # New, or killed before its first line was whole.
            path.parent.mkdir(parents=True, exist_ok=True)
            _write(path, header[len(content) :])
            return []
        theirs, records = read(path)
        ours = json.loads(header)["settings"]
        if other := [key for key in {**ours, **theirs} if ours.get(key) != theirs.get(key)]:
            raise InputError(
                f"{path} holds results for other settings (the difference: {', '.join(other)}), "
                "and was left alone. Repeat those settings to resume, or name another file."
            )
        if not content.endswith(b"\n"):
            os.truncate(path, content.rindex(b"\n") + 1)
    except OSError as error:
        raise InputError(f"Cannot write to {path}: {error.strerror}. Name another file.") from None
    return records


def append(path: Path, record: Mapping[str, Any]) -> None:
    """Add a result, and return once it is on the disk."""
    _write(path, _line(record))


def _write(path: Path, content: bytes) -> None:
    with path.open("ab") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _line(record: Mapping[str, Any]) -> bytes:
    return json.dumps(record).encode() + b"\n"


def _record(line: bytes) -> Record | None:
    try:
        record = json.loads(line)
    except ValueError:
        return None
    return record if isinstance(record, dict) else None
