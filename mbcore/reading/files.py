"""Get a file's bytes into memory, within the limits. Nothing is written to disk."""

from __future__ import annotations

import bz2
import codecs
import gzip
import io
import lzma
import math
import os
import re
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any, BinaryIO

from mbcore.errors import InputError
from mbcore.words import listed

MAX_FILE_BYTES = 500 << 20
"""Streamlit's `server.maxUploadSize` counts in the same megabytes."""
MAX_UNPACKED_BYTES = 1 << 30

DAMAGED_ARCHIVE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)

_PIECE = 1 << 22
_COMPRESSIONS: dict[bytes, Any] = {rb"\x1f\x8b": gzip, rb"BZh\d1AY&SY": bz2, rb"\xfd7zXZ\0": lzma}
_BESIDE_THE_DATA = re.compile(
    r"(?i)(^|/)(__MACOSX/|\.|readme|licen[cs]e)|(/|\.(md|pdf|docx?|html?|names|png|jpe?g))$"
)
_ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
_BEYOND_ASCII = re.compile(
    rb"[\x80-\xff](?:.{0,65535}\Z|.(?:..){,32767}(?![\x80-\xbf]))", re.DOTALL
)
"""Up to 64 kB from the first such byte, ending on a whole character of UTF-8 or UTF-16."""
_CONTROLS = bytes([*range(9), *range(14, 28), 127])

Source = str | Path | BinaryIO


def load(source: Source) -> bytes:
    """Return the content of a path or an open binary file, unpacked if it is compressed."""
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
    try:
        raw = _decompressed(_unzipped(raw))
    except DAMAGED_ARCHIVE:
        raise InputError("The file is damaged or cut short. Save or compress it again.") from None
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


def _read_up_to(file: IO[bytes], limit: int) -> bytes:
    """Read in pieces until the end, or just past `limit`; one large read would reserve it all."""
    content = io.BytesIO()
    while content.tell() <= limit and (piece := file.read(_PIECE)):
        content.write(piece)
    return content.getvalue()


def _unzipped(raw: bytes) -> bytes:
    """Return the one data file in a zip archive. An office document is left as it is."""
    if not raw.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return raw
    try:
        archive = zipfile.ZipFile(io.BytesIO(raw))
        names = [name for name in archive.namelist() if not _BESIDE_THE_DATA.search(name)]
        if {"[Content_Types].xml", "mimetype", "xl/workbook.xml"}.intersection(names):
            return raw
        if len(names) != 1:
            raise InputError(
                f"The zip archive holds {listed(names) or 'no table'}. "
                "Unpack it, and give the one file that holds the table."
            )
        check_unpacked(archive.getinfo(names[0]).file_size)
        with archive.open(names[0]) as member:
            return _read_up_to(member, MAX_UNPACKED_BYTES)
    except InputError:
        raise
    except (RuntimeError, ValueError):
        raise InputError(
            "The zip archive has a password, or is packed in an unusual way. Unpack it first."
        ) from None


def _decompressed(raw: bytes) -> bytes:
    module = next((m for start, m in _COMPRESSIONS.items() if re.match(start, raw)), None)
    if module is None:
        return raw
    # Gzip's last four bytes state the size. It packs at most 1,032 to 1, so a larger claim means
    # a file cut short, which unpacking will report.
    stated = int.from_bytes(raw[-4:], "little")
    if module is gzip and MAX_UNPACKED_BYTES < stated <= 1032 * len(raw):
        raise InputError(
            "The gzip file unpacks to more than the limit of 1 GB, or is cut short. "
            "Keep fewer rows or columns, and compress it again."
        )
    content = _read_up_to(module.open(io.BytesIO(raw)), MAX_UNPACKED_BYTES)
    check_unpacked(len(content))
    return content


def encoding_of(raw: bytes) -> str:
    """Name the encoding of text: UTF-8, UTF-16 or Windows-1252."""
    if raw.isascii():
        return "UTF-8"
    from charset_normalizer import from_bytes

    sample = _BEYOND_ASCII.search(raw)
    # Tables of symbols look like noise to the detector's ranking, so take the strictest that fits.
    fits = from_bytes(sample[0] if sample else raw, cp_isolation=[*_ENCODINGS], threshold=math.inf)
    found = {name for fit in fits for name in fit.could_be_from_charset}
    if name := next((name for codec, name in _ENCODINGS.items() if codec in found), None):
        return name
    raise _not_text()


def as_utf8(raw: bytes, encoding: str) -> bytes:
    """Return text as UTF-8, with plain line ends and no byte-order mark or control character."""
    if encoding != "UTF-8" or not raw.isascii():
        raw = _transcoded(raw, encoding).removeprefix(codecs.BOM_UTF8)
    if len(set(raw[:4096]).intersection(_CONTROLS)) > 5:
        raise _not_text()
    raw = raw.translate(None, _CONTROLS)
    return raw.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in raw else raw


def read_text(source: Source) -> str:
    """Return a whole file as text."""
    raw = load(source)
    return as_utf8(raw, encoding_of(raw)).decode()


def _transcoded(raw: bytes, encoding: str) -> bytes:
    """Go a piece at a time, since a string can take four times the memory of its UTF-8."""
    content = io.BytesIO()
    try:
        text = io.TextIOWrapper(io.BytesIO(raw), encoding, newline="")
        while piece := text.read(_PIECE):
            content.write(piece.encode(errors="replace"))
    except (LookupError, UnicodeError, TypeError):
        raise InputError(
            f"The file is not text in {encoding} throughout. Save it as CSV UTF-8, or set the "
            "option `encoding` to another, such as cp1250."
        ) from None
    return content.getvalue()


def _not_text() -> InputError:
    return InputError(
        "The file is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8, "
        "or set the option `encoding`."
    )
