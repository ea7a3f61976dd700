"""Each patch has its effect on the installed library, and fails loudly without its target."""

import asyncio
import re
import socket
import threading
from pathlib import Path

import pytest
import streamlit
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from streamlit import net_util
from streamlit.runtime.scriptrunner.script_cache import ScriptCache
from streamlit.testing.v1 import AppTest
from streamlit.web import bootstrap, cli
from streamlit.web.server.server_util import is_url_from_allowed_origins
from streamlit.web.server.starlette import starlette_server

import mbcore
from mbcore.paths import site
from mbcore.ui.shell.patches import starlette as starlette_patches
from mbcore.ui.shell.patches import streamlit as streamlit_patches

PACKAGE = Path(mbcore.__file__).parent


def spooled_to():
    head = b'--cut\r\nContent-Disposition: form-data; name="f"; filename="a.csv"\r\n\r\n'
    headers = [(b"content-type", b"multipart/form-data; boundary=cut")]

    async def receive():
        return {"type": "http.request", "body": head + b"1" * 3_000_000 + b"\r\n--cut--\r\n"}

    async def parse():
        async with Request({"type": "http", "headers": headers}, receive).form() as form:
            assert form["f"].size == 3_000_000
            return form["f"].file.name

    return asyncio.run(parse())


def test_once_a_page_has_opened_a_large_upload_stays_in_memory(monkeypatch):
    monkeypatch.setattr(MultiPartParser, "spool_max_size", 2**20)
    assert spooled_to() is not None

    AppTest.from_file(str(site() / "app.py"), default_timeout=120).run()

    assert spooled_to() is None


def test_a_foreign_origin_is_judged_without_opening_a_socket(monkeypatch):
    opened = []
    monkeypatch.setattr(socket, "socket", lambda *arguments: opened.append(arguments))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments: opened.append(arguments))
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, getattr(net_util, name))

    streamlit_patches.forbid_address_lookups("shown.invalid")

    assert is_url_from_allowed_origins("http://shown.invalid")
    assert not is_url_from_allowed_origins("http://foreign.invalid")
    assert not opened


@pytest.mark.parametrize(
    ("owner", "name", "use"),
    [
        (MultiPartParser, "spool_max_size", starlette_patches.keep_uploads_in_memory),
        (net_util, "get_external_ip", lambda: streamlit_patches.forbid_address_lookups(None)),
        (cli, "main", lambda: streamlit_patches.run_command(["--version"], "app")),
    ],
)
def test_a_patch_whose_target_is_gone_says_so(monkeypatch, owner, name, use):
    monkeypatch.delattr(owner, name)

    with pytest.raises(RuntimeError, match=name):
        use()


def test_back_and_forward_are_not_silently_missed(monkeypatch):
    monkeypatch.setattr(streamlit_patches, "get_script_run_ctx", object)

    with pytest.raises(RuntimeError, match="is_history_navigation"):
        streamlit_patches.came_by_history()


def test_streamlit_still_has_every_element_that_the_styles_name():
    sources = [path for path in PACKAGE.rglob("*") if path.suffix in (".css", ".js", ".py")]
    named = {
        name
        for path in sources
        for name in re.findall(r'data-testid="(st\w+)"', path.read_text("utf-8"))
    }
    scripts = (Path(streamlit.__file__).parent / "static").rglob("*.js")
    present = {name for path in scripts for name in re.findall(rb"st[A-Z]\w+", path.read_bytes())}

    assert named and {name.encode() for name in named} <= present


def test_no_page_is_loaded_until_the_server_has_prepared(monkeypatch):
    order, released = [], threading.Event()
    monkeypatch.setattr(bootstrap, "_on_server_start", lambda _: order.append("listening"))
    monkeypatch.setattr(ScriptCache, "get_bytecode", lambda *_: order.append("page"))
    streamlit_patches.before_any_page(lambda: released.wait(30) and order.append("prepared"))

    bootstrap._on_server_start(None)
    threading.Timer(0.05, released.set).start()
    ScriptCache().get_bytecode("app.py")

    assert order == ["listening", "prepared", "page"]


def test_the_server_listens_on_a_socket_that_holds_nothing_back(monkeypatch):
    monkeypatch.setattr(starlette_server, "_bind_socket", starlette_server._bind_socket)
    streamlit_patches.send_without_delay()

    with starlette_server._bind_server_socket("127.0.0.1", "127.0.0.1", 0, 1)[0] as listening:
        assert listening.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
