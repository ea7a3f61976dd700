"""The manual's recipe for nginx, against a real one on loopback."""

import http.client
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import tomllib
from contextlib import closing

import pytest

from mbcore.commands.app import host_name
from mbcore.reading.files import MAX_FILE_BYTES
from tests.browser import driver

NAME = "blanket.localhost"
"""Browsers find any such name on loopback, and the app knows it only through --allow-host."""
RECIPE = re.search(
    r"```nginx\n(.*?)```", (driver.ROOT / "docs/serving.md").read_text(encoding="utf-8"), re.DOTALL
)[1]


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not nginx:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No nginx.")
    folder = tmp_path_factory.mktemp("nginx")
    with driver.serve([sys.executable, "-m", "mbcore", "app", "--allow-host", NAME]) as app:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid pid; events {} http { access_log off; "
            + "".join(f"{kind}_temp_path {kind}; " for kind in kinds)
            + f"server {{ listen 127.0.0.1:{port}; "
            + RECIPE.replace("http://127.0.0.1:8501", app.url)
            + "} }",
            encoding="utf-8",
        )
        with subprocess.Popen([nginx, "-p", folder, "-e", "stderr", "-c", "nginx.conf"]) as proxy:
            while proxy.poll() is None and not (folder / "pid").exists():
                time.sleep(0.02)
            for kind in kinds:  # So that any use of the disk fails.
                (folder / kind).rmdir()
            yield port
            proxy.terminate()


def test_a_visitor_uploads_megabytes_through_the_proxy(browser, port):
    app = driver.App(browser, f"http://{NAME}:{port}").open("Data")
    app.upload("long.csv", "dose,response\n" + "low,poor\nhigh,good\nhigh,poor\n" * 100_000)
    app.main.get_by_text("300,000").first.wait_for()
    assert app.problems() == []
    app.context.close()


@pytest.mark.parametrize(("origin", "status"), [(NAME, 101), ("other.localhost", 403)])
def test_only_the_named_site_may_connect(port, origin, status):
    headers = {
        "Origin": f"https://{origin}",
        "Upgrade": "websocket",
        "Connection": "Upgrade",
        "Sec-WebSocket-Key": "A" * 22 + "==",
        "Sec-WebSocket-Version": "13",
    }
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request("GET", "/_stcore/stream", headers=headers)
        assert connection.getresponse().status == status


def test_the_uploader_the_reader_and_the_recipe_have_one_limit():
    config = tomllib.loads((driver.ROOT / ".streamlit/config.toml").read_text(encoding="utf-8"))
    megabytes = config["server"]["maxUploadSize"]
    assert megabytes * 2**20 == MAX_FILE_BYTES
    assert f"client_max_body_size {megabytes + 1}m;" in RECIPE  # One more, for the form around it.


@pytest.mark.parametrize(
    "given", ["MB.example.org", "mb.example.org:8443", "https://mb.example.org/"]
)
def test_a_host_may_be_given_as_an_address(given):
    assert host_name(given) == "mb.example.org"
