"""Get a file's bytes into memory, within the limits. Nothing is written to disk."""

from __future__ import annotations

import gzip
import io
import math
import os
import re
import zlib
from pathlib import Path
from typing import BinaryIO

from mbcore.errors import InputError

MAX_FILE_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 1_000_000_000

_ENCODINGS = ("utf_8", "utf_16", "cp1252")

Source = str | Path | BinaryIO


def load(source: Source) -> bytes:
    """Return the content of a path or an open binary file, unpacked if it is gzipped."""
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).expanduser().open("rb") as file:
                return load(file)
        except OSError as error:
            raise InputError(
                f"Cannot open {str(source)!r}: {error.strerror}. Check the path."
            ) from None
    if isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
        raise InputError("Give a path, or a file opened in binary mode.")
    if source.seekable():
        size = source.seek(0, os.SEEK_END)
        source.seek(0)
        _check_size(size)
        raw = source.read(size)
    else:
        raw = _read_up_to(source, MAX_FILE_BYTES)
        _check_size(len(raw))
    if raw.startswith(b"\x1f\x8b"):
        raw = _gunzip(raw)
    if not raw or raw.isspace():
        raise InputError("The file is empty. Save or export it again.")
    return raw


def check_unpacked(size: int) -> None:
    """Refuse content that is too large once unpacked."""
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            "The file unpacks to more than the limit of 1 GB. Keep fewer rows or columns."
        )


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError("The file is larger than the limit of 500 MB. Keep fewer rows or columns.")


def _read_up_to(file: BinaryIO | gzip.GzipFile, limit: int) -> bytes:
    """Read in pieces until the end, or just past `limit`; one large read would reserve it all."""
    content = io.BytesIO()
    while content.tell() <= limit and (piece := file.read(1 << 22)):
        content.write(piece)
    return content.getvalue()


def _gunzip(raw: bytes) -> bytes:
    # The last four bytes state the size. Deflate packs at most 1,032 to 1, so a larger claim
    # means a file cut short, which unpacking will report.
    stated = int.from_bytes(raw[-4:], "little")
    if stated <= 1032 * len(raw) and stated > MAX_UNPACKED_BYTES:
        raise InputError(
            "The gzip file unpacks to more than the limit of 1 GB, or is cut short. "
            "Keep fewer rows or columns, and compress it again."
        )
    try:
        content = _read_up_to(gzip.GzipFile(fileobj=io.BytesIO(raw)), MAX_UNPACKED_BYTES)
    except (OSError, EOFError, zlib.error):
        raise InputError("The gzip file is damaged or cut short. Compress it again.") from None
    check_unpacked(len(content))
    return content


def as_utf8(raw: bytes, encoding: str | None = None) -> bytes:
    """Return text as UTF-8, with plain line ends and no byte-order mark."""
    if encoding or not raw.isascii():
        raw = _decode(raw, encoding).removeprefix("\ufeff").encode(errors="replace")
    if re.search(rb"[\x01-\x08]", raw[:4096]):
        raise _not_text()
    raw = raw.replace(b"\0", b"")  # Fixed-width exports pad with these.
    return raw.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in raw else raw


def read_text(source: Source) -> str:
    """Return a whole file as text."""
    return as_utf8(load(source)).decode()


def _decode(raw: bytes, encoding: str | None) -> str:
    from charset_normalizer import from_bytes

    if encoding:
        try:
            return raw.decode(encoding)
        except (LookupError, UnicodeError):
            raise InputError(
                f"The file is not in the encoding {encoding!r}. Name another, such as cp1250."
            ) from None
    # Tables of symbols look like noise to the detector's ranking, so take the strictest that fits.
    fits = from_bytes(raw, cp_isolation=list(_ENCODINGS), threshold=math.inf)
    if not fits:
        raise _not_text()
    return str(min(fits, key=lambda fit: _ENCODINGS.index(fit.encoding)))


def _not_text() -> InputError:
    return InputError(
        "The file is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8, "
        "or set the option `encoding`."
    )
