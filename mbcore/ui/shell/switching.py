"""Changes of data. Each either succeeds whole, or raises `InputError` and changes nothing.

Those that read a file take time, so a widget hands them to `state.attempt`.
"""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from mbcore.errors import InputError
from mbcore.ui.shell import sources, state, uploads
from mbcore.ui.shell.settings import BIF, COLUMNS, OPENING, TABLE, TYPED, File, Settings

_OF_THE_CELLS = ("types", "missing", "merge_case", "dates", "transpose")
"""The reading options that still apply to a table saved in another format."""


class Pending(NamedTuple):
    """A table that could not be read."""

    file: File
    content: bytes
    message: str
    options: Mapping[str, Any]


def pending() -> Pending | None:
    """Return the table that last failed to be read, which `reread` tries again."""
    return state.unfinished().get("pending")


def dismiss() -> None:
    """Give up on the pending table."""
    state.unfinished().pop("pending", None)


def held() -> list[Settings]:
    """List the uploaded tables and networks that can be returned to, the one in use among them."""
    now, own = state.settings(), uploads.own()
    left = [s for s in own.visited.values() if s.file and s.file.hash in own.files]
    by_hash = {s.file.hash: s for s in (*left, now) if s.file}
    return sorted(by_hash.values(), key=lambda s: (s.file.name, s.file.hash) if s.file else ())


def use(to: Settings) -> None:
    """Move to the source that `to` names, as the visitor left it."""
    state.put(state.moved(to))


def typed() -> str:
    """Return the text of the visitor's typed network, or an example to start from."""
    from mbcore.networks.editor import EXAMPLE

    return state.moved(Settings(TYPED)).network or EXAMPLE


def use_typed(text: str) -> None:
    sources.typed_network(text)
    state.put(replace(state.moved(Settings(TYPED)), network=text))


def receive(kind: str, name: str, content: bytes) -> None:
    """Take an uploaded table or network into use."""
    file = File(uploads.fingerprint(content), name)
    dismiss()
    if kind == state.settings().data and "file" in sources.missing():
        _supply(file, content)
    elif kind == BIF:
        sources.uploaded_network(file, content)
        uploads.own().add(file, content)
        state.put(replace(state.moved(Settings(BIF, file)), file=file))
    else:
        known = next((s for s in held() if s.file and s.file.hash == file.hash), None)
        _try_table(file, content, known.reading if known else {})


def reread(**options: Any) -> None:
    """Read the pending table, or else the one in use, with just these options."""
    if failed := pending():
        _try_table(failed.file, failed.content, options)
    elif table := sources.upload():
        if options.get("sheet", table.options.get("sheet")) != table.options.get("sheet"):
            use_sheet(options["sheet"])
        else:
            sheet = {"sheet": table.options["sheet"]} if table.sheets else {}
            _use_table(table.file, table.content, sheet | options)


def use_sheet(sheet: str) -> None:
    """Move to another sheet of the workbook in use, read as it was last time."""
    if table := sources.upload():
        left = state.moved(Settings(TABLE, table.file, {"sheet": sheet}))
        _try_table(table.file, table.content, left.reading)


def _try_table(file: File, content: bytes, options: Mapping[str, Any]) -> None:
    try:
        _use_table(file, content, options)
    except InputError as error:
        state.unfinished()["pending"] = Pending(file, content, str(error), options)


def _use_table(file: File, content: bytes, options: Mapping[str, Any]) -> None:
    now = state.settings()
    table = sources.table(file, content, options)
    to = Settings(TABLE, file, table.options)
    if now.data == TABLE:  # A new version or sheet of a table starts with the same choices.
        to = replace(to, **{s: getattr(now, s) for s in COLUMNS if getattr(now, s)})
        to = to.among(set(table.dataset.names))
    uploads.own().add(file, content)
    dismiss()
    state.put(replace(state.moved(to), file=file, reading=table.options))


def _supply(file: File, content: bytes) -> None:
    """Take the file that a link asks for: the same bytes, or the same cells saved again."""
    now = state.settings()
    assert now.file
    same_bytes = file.hash == now.file.hash
    of_the_cells = {name: now.reading[name] for name in _OF_THE_CELLS if name in now.reading}
    for options in (now.reading, of_the_cells, {}):
        with suppress(TypeError, AttributeError, ValueError):  # A link's options may be mangled.
            if now.data == BIF:
                read: Any = sources.uploaded_network(file, content)
            else:
                read = sources.table(file, content, options).dataset
            if same_bytes and options != now.reading:
                state.notify("The link's options for reading the table were mangled, and ignored.")
            if same_bytes or sources.cells(read) == now.file.cells:
                uploads.own().add(file, content)
                state.correct(replace(now, file=file, reading=options))
                return
    raise InputError(
        f"{file.name} does not hold what this link was made with. Upload "
        f"{now.file.name or 'that file'}, or choose “Start afresh” to use any other."
    )


def attach_truth(name: str, content: bytes) -> None:
    """Give the table a true graph. If a link asks for one, it must have the same edges."""
    if table := sources.upload():
        file, asked = File(uploads.fingerprint(content), name), sources.missing().get("truth")
        edges = sources.cells(sources.graph(file, content, table.dataset.names))
        if asked and asked.hash != file.hash and asked.cells != edges:
            raise InputError(f"{name} does not hold the graph that this link was made with.")
        uploads.own().add(file, content)
        state.change(truth=file)


def remove() -> None:
    """Drop the file in use from memory, and return to the data used before it."""
    file, own = state.settings().file, uploads.own()
    assert file
    others = (s for s in reversed(own.visited.values()) if not s.file or s.file.hash != file.hash)
    use(next((s for s in others if not s.file or s.file.hash in own.files), OPENING))
    own.remove(file)
    sources.forget()
