"""Where a visitor's data comes from. What they upload stays in their session, in memory."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from io import BytesIO
from typing import TYPE_CHECKING, Any, NamedTuple

import streamlit as st

from mbcore.data.dataset import Dataset
from mbcore.errors import InputError
from mbcore.independence.memo import Memo
from mbcore.networks.bundled import NETWORKS, load_network
from mbcore.networks.network import Network
from mbcore.reading.table import read_table
from mbcore.ui.shell import state, work
from mbcore.ui.shell.link import BIF, TABLE, TYPED, Settings

if TYPE_CHECKING:
    import networkx as nx
    from streamlit.typing import UploadedFile

_SAMPLES = Memo(192)


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes = field(repr=False)
    hash: str
    options: Mapping[str, Any]
    """What `read_table` was given."""
    dataset: Dataset


class _Bif(NamedTuple):
    hash: str
    network: Network


class Pending(NamedTuple):
    """A table that could not be read."""

    name: str
    content: bytes
    message: str


def upload() -> Upload | None:
    """Return the uploaded table, if it is the data in use."""
    return st.session_state.get("mb.table") if state.settings().data == TABLE else None


def pending() -> Pending | None:
    """Return the table that last failed to be read, which `reread` tries again."""
    return st.session_state.get("mb.pending")


def dismiss() -> None:
    """Give up on the pending table."""
    st.session_state.pop("mb.pending", None)


def reread(**options: Any) -> None:
    """Read the pending table, or else the one in use, with just these options.

    Raises `InputError`, and changes nothing, if that fails. Call it from a page, not a callback.
    """
    if file := pending() or upload():
        read = partial(_read, file.name, file.content, options)
        key = (_hash(file.content), repr(options))
        _use_table(work.need("Reading the table again", key, read))


def set_truth(graph: nx.DiGraph | None) -> None:
    """Give the uploaded table a true graph, or take it away."""
    if table := upload():
        st.session_state["mb.table"] = replace(table, dataset=table.dataset.with_truth(graph))


def typed() -> str:
    """Return the text of the visitor's typed network, or an example to start from."""
    from mbcore.networks.editor import EXAMPLE

    return state.settings().network or EXAMPLE


def use_typed(text: str) -> None:
    """Sample from a typed network. Raises `InputError`, and changes nothing, if it is faulty."""
    network, now = _parsed(text), state.settings()
    state.change(data=TYPED, network=text)
    _keep_columns(now, set(network.variables))


def use(data: str) -> bool:
    """Switch to a source, unless it is an upload that the visitor has yet to make."""
    if data == TYPED:
        state.change(data=TYPED, network=typed())
    elif data == TABLE and (table := st.session_state.get("mb.table")):
        # The seed of a sample must not live on, out of sight, as the seed of the methods.
        seed = state.settings().seed if state.settings().data == TABLE else Settings.seed
        state.change(data=TABLE, hash=table.hash, reading=table.options, seed=seed)
    elif data == BIF and "mb.bif" in st.session_state:
        state.change(data=BIF, hash=st.session_state["mb.bif"].hash)
    elif data in NETWORKS:
        state.change(data=data)
    return state.settings().data == data


def awaited() -> bool:
    """Say whether a link names an upload that this visitor has not made."""
    now = state.settings()
    held = st.session_state.get(f"mb.{now.data}")
    return now.data in (TABLE, BIF) and (held is None or held.hash != now.hash)


def arrive(kind: str, file: UploadedFile | None) -> None:
    """Note a new file, for `take_arrival` to read where progress can be shown."""
    if file is not None:
        content = file.getvalue()
        st.session_state["mb.arrival"] = (kind, file.name, content, _hash(content))


def drop_arrival() -> None:
    st.session_state.pop("mb.arrival", None)


def take_arrival() -> None:
    """Take a new file into use. If it is not fit, the data stays as it was."""
    if "mb.arrival" not in st.session_state:
        return
    try:
        if _receive(*st.session_state["mb.arrival"]):
            drop_arrival()
    except Exception:
        drop_arrival()
        raise


def _receive(kind: str, name: str, content: bytes, digest: str) -> bool:
    """Read a file, and say whether that is over: the visitor may have stopped it."""
    linked = awaited() and state.settings().data == kind
    if linked and digest != state.settings().hash:
        raise InputError(
            f"{name} is not the file that this link was made with. Upload that one, or choose "
            "“Start afresh” to use any other."
        )
    if kind == BIF:
        if network := work.run(
            "Reading the network", digest, lambda: load_network(BytesIO(content))
        ):
            work.forget()
            st.session_state["mb.bif"] = _Bif(digest, replace(network, title=name))
            use(BIF)
        return network is not None
    options = state.settings().reading if linked else {}
    try:
        table = work.run("Reading the table", digest, lambda: _read(name, content, options))
    except InputError as error:
        st.session_state["mb.pending"] = Pending(name, content, str(error))
        return True
    except (TypeError, AttributeError, ValueError):
        if not options:
            raise
        state.notify("The link's options for reading the table were mangled, and are ignored.")
        state.change(reading={})
        return _receive(kind, name, content, digest)
    if table:
        _use_table(table)
    return table is not None


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _read(name: str, content: bytes, options: Mapping[str, Any]) -> Upload:
    return Upload(name, content, _hash(content), options, read_table(BytesIO(content), **options))


def _use_table(table: Upload) -> None:
    before, now = st.session_state.get("mb.table"), state.settings()
    truth = before.dataset.truth if before and before.hash == table.hash else None
    if truth is not None and set(truth) <= set(table.dataset.names):
        table = replace(table, dataset=table.dataset.with_truth(truth))
    work.forget()
    dismiss()
    st.session_state["mb.table"] = table
    use(TABLE)
    if now.data == TABLE:
        _keep_columns(now, set(table.dataset.names))


def _keep_columns(before: Settings, names: set[str]) -> None:
    """Carry over the choices whose columns the new data has too."""
    state.change(
        target=before.target if before.target in names else "",
        exclude=tuple(name for name in before.exclude if name in names),
        keep=tuple(name for name in before.keep if name in names),
    )


def _parsed(text: str) -> Network:
    from mbcore.networks.editor import parse_network

    if st.session_state.get("mb.typed", (None,))[0] != text:
        st.session_state["mb.typed"] = (text, parse_network(text))
    return st.session_state["mb.typed"][1]


def bundled_sample(name: str, rows: int, seed: int) -> Dataset:
    """Return a sample of a bundled network, which all visitors share."""
    if (sample := _SAMPLES.recall((name, rows, seed))) is None:
        sample = load_network(name).sample(rows, seed)
        _SAMPLES.put((name, rows, seed), sample, work.weight(rows * len(sample.names)))
    return sample


def load() -> tuple[Dataset, Network | None]:
    """Return the data that the settings describe, and the network it was drawn from, if any."""
    now = state.settings()
    if now.data in NETWORKS:
        return bundled_sample(now.data, now.rows, now.seed), load_network(now.data)
    if now.data == TABLE:
        return st.session_state["mb.table"].dataset, None
    network = _parsed(now.network) if now.data == TYPED else st.session_state["mb.bif"].network
    recipe = (network, now.rows, now.seed)
    if st.session_state.get("mb.sample", (None,))[0] != recipe:
        st.session_state["mb.sample"] = (recipe, network.sample(now.rows, now.seed))
    return st.session_state["mb.sample"][1], network
