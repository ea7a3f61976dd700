"""The rows that the settings describe: sampled from a network, or read from an upload."""

from __future__ import annotations

import gc
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from io import BytesIO
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import streamlit as st

from mbcore.data.dataset import Dataset
from mbcore.independence.memo import Memo
from mbcore.networks.bundled import NETWORKS, load_network
from mbcore.networks.network import Network
from mbcore.reading.table import glimpse, read_table
from mbcore.ui.shell import state, uploads, work
from mbcore.ui.shell.settings import TABLE, TYPED, File, Settings

if TYPE_CHECKING:
    import networkx as nx

T = TypeVar("T")

_SAMPLES = Memo(192)


@dataclass(frozen=True)
class Upload:
    """A table, as it was read."""

    file: File
    content: bytes = field(repr=False)
    options: Mapping[str, Any]
    """What `read_table` was given. It names the sheet, if there are several."""
    dataset: Dataset
    sheets: list[str]

    @property
    def name(self) -> str:
        return self.file.name

    @property
    def title(self) -> str:
        return f"{self.name}, sheet {self.options['sheet']}" if self.sheets else self.name


def _last(kind: str, key: object, make: Callable[[], T]) -> T:
    """Return `make()`, and keep the last one of each kind, which may be large."""
    if st.session_state.get(f"mb.{kind}", (None,))[0] != key:
        st.session_state[f"mb.{kind}"] = key, make()
    return st.session_state[f"mb.{kind}"][1]


def forget() -> None:
    """Drop all that was made from this visitor's uploads."""
    kinds = ("table", "truth", "known", "network", "sample")
    held = [bool(st.session_state.pop(f"mb.{kind}", None)) for kind in kinds]
    work.forget()
    if any(held):
        gc.collect()


def table(file: File, content: bytes, options: Mapping[str, Any]) -> Upload:
    """Read a table, with progress and Stop."""

    def read() -> Upload:
        dataset = read_table(BytesIO(content), **options)
        sheets = glimpse(content)[1] if dataset.sheet else []
        if len(sheets) < 2:
            return Upload(file, content, options, dataset, [])
        return Upload(file, content, {**options, "sheet": dataset.sheet}, dataset, sheets)

    last = st.session_state.get("mb.table")
    if not last or (last[0], last[1].options) != (file.hash, options):
        found = work.need("Reading the table", (file.hash, repr(options)), read)
        forget()
        last = st.session_state["mb.table"] = file.hash, found
    return replace(last[1], file=file)


def graph(file: File, content: bytes, names: tuple[str, ...]) -> nx.DiGraph:
    from mbcore.networks.graph_files import read_graph

    return _last("truth", (file.hash, names), lambda: read_graph(BytesIO(content), names))


def knowing(dataset: Dataset, **known: Any) -> Dataset:
    """Attach a truth or knowledge once, since a new Dataset would work out its hash again."""
    known = {name: value for name, value in known.items() if value}
    return _last("known", (dataset, known), lambda: replace(dataset, **known)) if known else dataset


def uploaded_network(file: File, content: bytes) -> Network:
    def read() -> Network:
        return replace(load_network(BytesIO(content)), title=file.name or "Your network")

    key = file.hash, file.name
    return _last("network", key, lambda: work.need("Reading the network", key, read))


def typed_network(text: str) -> Network:
    from mbcore.networks.editor import parse_network

    return _last("network", text, lambda: parse_network(text))


def cells(read: Dataset | Network | nx.DiGraph) -> str:
    """Return a fingerprint of what a file holds, however it was saved."""
    if isinstance(read, Dataset):
        return read.hash[:16]
    if isinstance(read, Network):
        parts = [[np.asarray(part).tolist() for part in v] for v in read.variables.values()]
        return uploads.fingerprint(repr((list(read.variables), parts)).encode())
    return uploads.fingerprint(repr(sorted(read.edges)).encode())


def missing() -> dict[str, File]:
    """Return the files that the settings name and this tab lacks, by their field."""
    now, held = state.settings(), uploads.own().files
    named = {"file": now.file, "truth": now.truth}
    return {setting: file for setting, file in named.items() if file and file.hash not in held}


def upload() -> Upload | None:
    """Return the uploaded table, if it is the data in use."""
    now, held = state.settings(), uploads.own().files
    if now.data != TABLE or now.file is None or now.file.hash not in held:
        return None
    return table(now.file, held[now.file.hash], now.reading)


def network() -> Network:
    """Return the network in use, when the data is not a table."""
    now = state.settings()
    if now.file:
        return uploaded_network(now.file, uploads.own().files[now.file.hash])
    return typed_network(now.network) if now.data == TYPED else load_network(now.data)


def sample(drawn_from: Network, now: Settings) -> Dataset:
    """Return a network's rows. All visitors share those of a bundled one."""
    recipe = (drawn_from, now.rows, now.seed, now.hidden)
    if now.data not in NETWORKS:
        return _last("sample", recipe, lambda: drawn_from.sample(*recipe[1:]))
    if (rows := _SAMPLES.recall(recipe)) is None:
        rows = drawn_from.sample(*recipe[1:])
        _SAMPLES.put(recipe, rows, work.weight(now.rows * len(rows.names)))
    return rows
