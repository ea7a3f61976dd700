"""What the app changes in Streamlit, and reads from it, beyond its public interface."""

import socket
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit import net_util
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.scriptrunner.script_cache import ScriptCache
from streamlit.typing import UploadedFile

from mbcore.ui.shell.patches import internal, patch

_HISTORY = Path(__file__).with_name("history.js").read_text("utf-8")


def forbid_address_lookups(shown: str | None) -> None:
    """Stop Streamlit from asking outside servers for this machine's addresses.

    It would do so to print them, and to judge foreign origins. It prints `shown` instead.
    """
    patch(net_util, "get_external_ip", lambda: None)
    patch(net_util, "get_internal_ip", lambda: shown)


def send_without_delay() -> None:
    """Stop the system from holding small messages back, which costs many answers 40 ms."""
    from streamlit.web.server.starlette import starlette_server

    bind = internal(starlette_server, "_bind_socket")

    def bind_without_delay(*arguments: Any) -> socket.socket:
        listening = bind(*arguments)
        listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Connections inherit it.
        return listening

    patch(starlette_server, "_bind_socket", bind_without_delay)


def before_any_page(prepare: Callable[[], object]) -> None:
    """Call `prepare` in a thread once the server listens, and have pages wait until it has ended.

    Two threads that import the same libraries at once can deadlock.
    """
    from streamlit.web import bootstrap

    announce, load = internal(bootstrap, "_on_server_start"), internal(ScriptCache, "get_bytecode")
    thread = threading.Thread(target=prepare, daemon=True)

    def started(server: object) -> None:
        thread.start()
        patch(ScriptCache, "get_bytecode", load_when_ready)
        announce(server)

    def load_when_ready(cache: ScriptCache, path: str) -> object:
        thread.join()
        return load(cache, path)

    patch(bootstrap, "_on_server_start", started)


def run_command(words: Sequence[str], name: str) -> None:
    """Run the `streamlit` command in this process, where the patches hold."""
    from streamlit.web import cli

    internal(cli, "main")(list(words), prog_name=name)


def came_by_history() -> bool:
    """Say whether Back or Forward started this run."""
    return internal(get_script_run_ctx(), "is_history_navigation")


def release_upload(file: UploadedFile) -> None:
    """Drop Streamlit's own copy of an upload, which it would keep until the session ends."""
    context = get_script_run_ctx()
    remove = internal(internal(context, "uploaded_file_mgr"), "remove_file")
    remove(internal(context, "session_id"), file.file_id)


def release_old_widgets() -> None:
    """Drop the callbacks of widgets that have gone. Streamlit keeps them, and any table in them."""
    session = internal(internal(get_script_run_ctx(), "session_state"), "_state")
    new, old = internal(session, "_new_widget_state"), internal(session, "_old_state")
    callbacks = internal(new, "widget_metadata")
    for widget in callbacks.keys() - {*internal(new, "states"), *old}:
        callbacks.pop(widget, None)


@st.fragment(run_every="7d")
def run_on_reconnection() -> None:
    """Make a tab run its page again when it finds the server again.

    The browser does that only if some part of the page has a timer. Otherwise a tab would look
    alive after a restart, while the server knew nothing of its controls and downloads.
    """


def keep_out_of_history(quiet: Sequence[str]) -> None:
    """Make a change to these parameters alone replace the address, not add to the history."""
    st.components.v2.component("mb_history", js=_HISTORY)(key="history", data={"quiet": quiet})
