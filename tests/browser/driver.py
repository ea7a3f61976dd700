"""Starts the app on loopback and drives it in Chromium, for tests, benchmarks and screenshots."""

import math
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

ROOT = Path(__file__).parents[2]
PATIENCE = 90_000
"""Milliseconds; the first page may have to wait for the kernels to compile."""

_CUT_SHORT = ForwardMsg.FINISHED_EARLY_FOR_RERUN
# The page takes in the server's words a little later. Wait for it to be still, but not for ever.
_STILL = """async () => {
  let still = 0;
  const observer = new MutationObserver(() => (still = 0));
  observer.observe(document, { subtree: true, childList: true, characterData: true });
  for (let turn = 0; turn < 60 && still < 4; turn++, still++) {
    await new Promise((done) => setTimeout(() => requestAnimationFrame(done), 10));
  }
  observer.disconnect();
}"""
_STOP = """() => {
  const button = document.querySelector('[class*="st-key-stop-"] button');
  button?.click();
  return Boolean(button);
}"""
_DRAWN = """() => document.querySelector('[data-test-script-state="notRunning"]')
  && !document.querySelector('[data-testid="stSkeleton"], [data-stale="true"]')
"""


@dataclass
class Server:
    url: str
    pid: int
    port: int


@contextmanager
def serve(command=(sys.executable, "-m", "mbcore", "app"), cwd=ROOT, port=0, settings=()):
    """Run the app on a loopback port, a free one by default, until the block ends."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = port or probe.getsockname()[1]
    env = {**os.environ, "STREAMLIT_SERVER_PORT": str(port), "STREAMLIT_SERVER_HEADLESS": "true"}
    env.update(settings, STREAMLIT_CLIENT_SHOW_ERROR_DETAILS="full")
    with tempfile.TemporaryFile("w+", encoding="utf-8") as log:
        process = subprocess.Popen(command, cwd=cwd, env=env, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + PATIENCE / 1000
            while not _listening(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"The app did not start:\n{log.read()}")
                time.sleep(0.03)
            yield Server(f"http://127.0.0.1:{port}", process.pid, port)
        finally:
            process.kill()
            process.wait()


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def launch(playwright):
    """Start the Chromium on PATH, else Playwright's own."""
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    return playwright.chromium.launch(executable_path=os.fspath(found) if found else None)


class App:
    """One visitor's tab. Every action waits until the app has answered."""

    def __init__(self, browser, url, dark=False, **context):
        self.url = url
        self.context = browser.new_context(
            viewport={"width": 1280, "height": 720},
            color_scheme="dark" if dark else "light",
            **context,
        )
        self.context.set_default_timeout(PATIENCE)
        self.page = self.context.new_page()
        self.requests = []
        self.errors = []
        self.sessions = []
        self.runs, self.asks, self._finished_at = 0, 0, math.inf
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("websocket", self._listen)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.main = self.page.get_by_test_id("stMain")
        self.sidebar = self.page.get_by_test_id("stSidebar")

    def open(self, page="", **params):
        """Load a page afresh, as from a link: `open("Steps", data="alarm", target="HR")`."""
        query = urlencode({"v": 1, **params} if params else {}, doseq=True)
        return self.visit(f"{self.url}/{page}?{query}")

    def visit(self, link):
        with self.answering():
            self.page.goto(link)
            self.page.locator(".st-key-nav").wait_for()
        return self

    def _listen(self, connection):
        self.requests.append(connection.url)
        connection.on("framereceived", self._hear)
        connection.on("framesent", self._say)

    def _say(self, frame):
        if BackMsg.FromString(frame).HasField("rerun_script"):
            self.asks, self._finished_at = self.asks + 1, math.inf

    def _hear(self, frame):
        """Count runs from the server's own words: on a busy machine the page skips states."""
        message = ForwardMsg.FromString(frame)
        if message.HasField("new_session"):
            self.sessions.append(message.new_session.initialize.session_id)
            self._finished_at = math.inf
        elif message.HasField("script_finished") and message.script_finished != _CUT_SHORT:
            self._finished_at = time.monotonic()
            self.runs += 1

    def settle(self, after=0, quiet=100):
        """Wait until no script has run for `quiet` ms. Prefer `answering` around an action."""
        deadline = time.monotonic() + PATIENCE / 1000
        while self.runs <= after or time.monotonic() - self._finished_at < quiet / 1000:
            if time.monotonic() > deadline:
                raise TimeoutError(f"The app did not answer at {self.page.url}")
            self.page.wait_for_timeout(40)
        self.page.wait_for_function(_DRAWN)
        self.page.evaluate(_STILL)
        return self

    def rest(self, stop=math.inf):
        """Wait for any run that an action caused. Say if it was stopped, after `stop` seconds."""
        began, stopped = time.monotonic(), False
        self.page.evaluate(_STILL)
        while time.monotonic() - self._finished_at < 0.05:
            if time.monotonic() - began > PATIENCE / 1000:
                raise TimeoutError(f"The app did not answer at {self.page.url}")
            if time.monotonic() - began > stop and self.page.evaluate(_STOP):
                began, stopped = time.monotonic(), True
            self.page.wait_for_timeout(60)
        asks = self.asks
        self.page.wait_for_function(_DRAWN, timeout=PATIENCE)
        self.page.evaluate(_STILL)
        return (self.asks > asks and self.rest(stop)) or stopped

    @contextmanager
    def sending(self):
        """Wait, after the block, until the page has asked for a run."""
        asks, deadline = self.asks, time.monotonic() + PATIENCE / 1000
        yield
        while self.asks == asks:
            if time.monotonic() > deadline:
                raise TimeoutError(f"The page asked for nothing at {self.page.url}")
            self.page.wait_for_timeout(40)

    def travel(self, way):
        """Press the browser's "back", "forward" or "reload", without waiting for the answer."""
        with self.sending():
            getattr(self.page, way if way == "reload" else f"go_{way}")(timeout=PATIENCE)

    @contextmanager
    def answering(self):
        """Wait, after the block, for the run that it causes."""
        runs = self.runs
        yield
        self.settle(runs)

    def go(self, label):
        """Follow the navigation to another page, in the same session."""
        with self.answering():
            self.page.locator(".st-key-nav").get_by_role("link", name=label).click()

    def choose(self, label, option):
        """Pick from a select box by typing."""
        box = self.page.get_by_role("combobox", name=label).first
        if box.input_value() == option:
            return
        box.click()
        box.fill(option)
        similar = self.page.get_by_role("option", name=option)
        exact = self.page.get_by_role("option", name=option, exact=True)
        similar.first.wait_for()
        with self.answering():
            (exact if exact.count() else similar).first.click()

    def slide(self, label, key):
        """Press a key, such as ArrowRight, Home or End, on a slider."""
        with self.answering():
            self.page.get_by_role("slider", name=label).first.press(key)

    def press(self, label, role="button"):
        with self.answering():
            self.page.get_by_role(role, name=label).first.click()

    def stop(self):
        """Press the page's Stop. Streamlit has one too, in view until our stylesheet has loaded."""
        with self.answering():
            self.main.get_by_role("button", name="Stop").first.click()

    def toggle(self, label):
        with self.answering():
            self.page.get_by_test_id("stCheckbox").get_by_text(label).first.click()

    def upload(self, name, content):
        """Give the sidebar a table, as text or bytes."""
        if not self.sidebar.locator("input[type=file]").count():
            self.choose("Data", "Upload a table")
        raw = content.encode() if isinstance(content, str) else content
        with self.answering():
            self.sidebar.locator("input[type=file]").set_input_files(
                {"name": name, "mimeType": "application/octet-stream", "buffer": raw}
            )

    def nodes(self, mark="", panel=0):
        """Return the names in a graph panel, or those of them that carry a mark."""
        layer = self.page.locator(".mb-layer").nth(panel)
        layer.locator(".mb-node").first.wait_for(state="attached")
        return set(layer.locator(f".mb-node{'.' if mark else ''}{mark}").all_text_contents())

    def node(self, name, panel=0):
        layer = self.page.locator(".mb-layer").nth(panel)
        return layer.locator(".mb-node").filter(has=self.page.get_by_text(name, exact=True))

    def click_node(self, name, panel=0):
        """Click where a node is drawn; the canvas beneath it takes the pointer."""
        with self.answering():
            self.node(name, panel).click(force=True)

    @property
    def params(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    def problems(self):
        """Return stack traces on the page, script errors, and requests to any other host."""
        home = urlsplit(self.url).netloc
        foreign = [
            url
            for url in self.requests
            if urlsplit(url).scheme not in ("blob", "data", "file") and urlsplit(url).netloc != home
        ]
        return self.page.get_by_test_id("stException").all_inner_texts() + self.errors + foreign
