"""A class of simulated visitors on one loopback server, which this script starts and stops. Each
changes a control every 5 s, speaking the protocol of Streamlit's own page, so the times leave out
drawing. Every fifth works on an upload, with a column name that nobody else may ever receive.

Run from the checkout: `python -m benchmarks.classroom`.
"""

import argparse
import asyncio
import itertools
import random
import time
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import psutil
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

import mbcore
from tests.browser import driver

PAGES = ("", "", "Steps", "Tune", "MICI")
HEAVY = "v=1&data=pigs&target=p82140988&rows=50000&alpha=0.5&max_conditioning=null&k_or=1"
SECRET = "private_column_of_"
PATIENCE = 60


def _name(label: str) -> str:
    """Shorten a label such as "Target: the column to predict" or "…, k_or" to one word."""
    return label.partition(":")[0].split()[-1]


class Visitor:
    def __init__(self, number: int, url: str, socket: ClientConnection, page: str, query: str):
        self.number, self.url, self.socket, self.page, self.query = number, url, socket, page, query
        self.session = ""
        self.widgets: dict[str, Any] = {}
        self.cached: set[str] = set()
        self.errors = self.leaks = self.own_seen = 0

    async def receive(self) -> ForwardMsg:
        raw = await self.socket.recv(decode=False)
        own = raw.count(f"{SECRET}{self.number}_".encode())
        self.own_seen += own
        self.leaks += raw.count(SECRET.encode()) - own
        message = ForwardMsg.FromString(raw)
        if message.metadata.cacheable:
            self.cached.add(message.hash)
        if message.new_session.initialize.session_id:
            self.session = message.new_session.initialize.session_id
        if message.HasField("page_info_changed"):
            self.query = message.page_info_changed.query_string
        kind = message.delta.new_element.WhichOneof("type")
        self.errors += kind == "exception"
        if kind in ("slider", "selectbox", "number_input", "file_uploader"):
            widget = getattr(message.delta.new_element, kind)
            self.widgets["File" if kind == "file_uploader" else _name(widget.label)] = widget
        return message

    async def run(self, *changed: WidgetState) -> float:
        """Ask for the page, and return the seconds until it is complete."""
        ask = BackMsg()
        ask.rerun_script.query_string, ask.rerun_script.page_name = self.query, self.page
        ask.rerun_script.widget_states.widgets.extend(changed)
        ask.rerun_script.cached_message_hashes.extend(self.cached)
        began = time.perf_counter()
        self.widgets.clear()
        await self.socket.send(ask.SerializeToString())
        while True:
            message = await self.receive()
            early = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
            if message.HasField("script_finished") and not early:
                return time.perf_counter() - began

    def change(self, rng: random.Random) -> WidgetState:
        """Move one of the sidebar's controls."""
        name = rng.choice([n for n in ("Target", "Seed", "k_or", "k_and") if n in self.widgets])
        state = WidgetState(id=self.widgets[name].id)
        if name == "Target":
            state.string_value = rng.choice(self.widgets[name].options)
        elif name == "Seed":
            state.double_value = rng.randrange(1000)
        else:
            state.double_array_value.data.append(rng.randrange(21) / 20)
        return state

    async def upload(self) -> None:
        frame = mbcore.load_network("lucas").sample(2000, self.number).to_frame()
        table = frame.rename(columns={"Smoking": f"{SECRET}{self.number}_"}).to_csv(index=False)
        await self.run(WidgetState(id=self.widgets["Data"].id, string_value="Upload a table"))
        ask = BackMsg()
        ask.file_urls_request.session_id = self.session
        ask.file_urls_request.file_names.append("mine.csv")
        await self.socket.send(ask.SerializeToString())
        while not (reply := (await self.receive()).file_urls_response).file_urls:
            pass
        await asyncio.to_thread(self.put, reply.file_urls[0].upload_url, table)
        state = WidgetState(id=self.widgets["File"].id)
        file_id = reply.file_urls[0].file_id
        state.file_uploader_state_value.uploaded_file_info.add(name="mine.csv", file_id=file_id)
        await self.run(state)
        self.errors += not self.own_seen

    def put(self, path: str, table: str) -> None:
        with requests.Session() as http:
            http.trust_env = False
            token = http.get(f"{self.url}/_stcore/health").cookies["_streamlit_xsrf"]
            files = {"file": ("mine.csv", table)}
            http.put(
                self.url + path, files=files, headers={"X-Xsrftoken": token}
            ).raise_for_status()


def dial(url: str) -> connect:
    address = url.replace("http", "ws", 1) + "/_stcore/stream"
    return connect(address, max_size=None, proxy=None, ping_interval=None, open_timeout=PATIENCE)


async def student(
    number: int, url: str, seconds: float, pause: float, times: list[float]
) -> Visitor:
    rng, end = random.Random(number), time.monotonic() + seconds
    await asyncio.sleep(rng.uniform(0, pause))
    async with dial(url) as socket:
        query = f"v=1&data={rng.choice(['lucas', 'alarm'])}&rows={rng.choice([1000, 5000])}"
        visitor = Visitor(number, url, socket, rng.choice(PAGES), query)
        try:
            async with asyncio.timeout(seconds + PATIENCE):
                await visitor.run()
                if number % 5 == 0:
                    await visitor.upload()
                while visitor.widgets and time.monotonic() < end:
                    times.append(took := await visitor.run(visitor.change(rng)))
                    await asyncio.sleep(max(0, pause - took))
        except TimeoutError:
            visitor.errors += 1
    return visitor


async def hog(url: str, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            for seed in itertools.count():
                async with dial(url) as socket:
                    await Visitor(-1, url, socket, "", f"{HEAVY}&seed={seed}").run()


def cpu_seconds(server: driver.Server) -> float:
    return sum(psutil.Process(server.pid).cpu_times()[:2])


async def lesson(
    server: driver.Server, users: int, seconds: float, pause: float, heavy: bool
) -> dict:
    for page in set(PAGES):  # The teacher has opened each page before the class arrives.
        async with dial(server.url) as socket, asyncio.timeout(PATIENCE):
            await Visitor(-1, server.url, socket, page, "").run()
    times: list[float] = []
    memory, cpu_before = [], cpu_seconds(server)
    students = asyncio.gather(
        *(student(n, server.url, seconds, pause, times) for n in range(users))
    )
    background = asyncio.create_task(hog(server.url, seconds if heavy else 0))
    while not students.done():
        memory.append(psutil.Process(server.pid).memory_info().rss / 2**20)
        await asyncio.sleep(0.5)
    await background
    visitors = students.result()
    return {
        "class": f"{users} users, {seconds:g} s" + (", and a heavy job" if heavy else ""),
        "answers": len(times),
        "median (s)": np.median(times),
        "95% within (s)": np.quantile(times, 0.95),
        "worst (s)": max(times),
        "server CPU per answer (s)": (cpu_seconds(server) - cpu_before) / len(times),
        "errors": sum(visitor.errors for visitor in visitors),
        "uploads seen by others": sum(visitor.leaks for visitor in visitors),
        "memory half-way (MB)": memory[len(memory) // 2],
        "at the end (MB)": memory[-1],
        "peak (MB)": max(memory),
    }


def measure(users: int = 30, seconds: float = 180, pause: float = 5) -> list[dict[str, Any]]:
    """Return a row for the class alone, and one for a third of the time beside a heavy job."""
    rows = []
    for heavy in (False, True):
        with driver.serve() as server:
            length = max(seconds / 3, 2 * pause) if heavy else seconds
            rows.append(asyncio.run(lesson(server, users, length, pause, heavy)))
    return rows


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=30)
    parser.add_argument("--seconds", type=float, default=180)
    print(pd.DataFrame(measure(**vars(parser.parse_args()))).round(2).T.to_string(header=False))
