"""The time to write a run for the step player, and to draw each step in a real Chromium.

Run from the checkout: `python -m benchmarks.player`. A step's time runs from the key press until
the browser has laid the page out again, over up to 300 steps through decisions, nested runs and
single tests. The target is 50 ms. The CPU figure is the page's main thread, painting included.
"""

import json
import time
from collections.abc import Iterator
from statistics import median
from typing import Any

import pandas as pd
from playwright.sync_api import CDPSession, sync_playwright

import mbcore
from benchmarks.timing import reference
from mbcore.result import Result
from mbcore.view.player import Playback, replay
from tests.browser import driver

SAMPLES = (("lucas", 1000), ("alarm", 5000), ("insurance10", 5000))

_STEP_THROUGH = """async (root) => {
  const press = (key) => root.dispatchEvent(new KeyboardEvent("keydown", { key }));
  const times = [];
  for (const zoom of ["2", "3"]) {
    press(zoom), press("Home");
    for (let i = 0, before; i < 150 && root.dataset.at !== before; i++) {
      await new Promise(requestAnimationFrame);
      const began = performance.now();
      before = root.dataset.at;
      press("ArrowRight");
      root.getBoundingClientRect();
      times.push(performance.now() - began);
    }
  }
  return times;
}"""


def results() -> Iterator[tuple[str, Result]]:
    for name, rows in SAMPLES:
        network = mbcore.load_network(name)
        data = network.sample(rows, seed=1)
        yield f"{network.title}, {rows:,} rows", mbcore.select(data, network.default_target, "dcmb")
    dexter = mbcore.read_table(reference() / "real" / "dexter.csv.gz")
    yield "dexter, 20,000 columns", mbcore.select(dexter, "class", "dcmb")


def busy(devtools: CDPSession) -> float:
    """Return the CPU seconds that the page's main thread has spent."""
    metrics = devtools.send("Performance.getMetrics")["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")


def measure() -> list[dict[str, Any]]:
    """Return a row for DCMB on each table."""
    Playback(next(results())[1])  # Loads the kernels.
    rows = []
    with sync_playwright() as playwright:
        page = driver.App(driver.launch(playwright), "").page
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
        for name, result in results():
            began = time.process_time()
            playback = Playback(result).data
            writing = time.process_time() - began
            page.goto("about:blank")
            page.set_content(replay(result))
            began = busy(devtools)
            times = page.locator(".mb-player").evaluate(_STEP_THROUGH)
            work = (busy(devtools) - began) / len(times)
            rows.append(
                {
                    "data": name,
                    "steps": len(playback["main"]["steps"]),
                    "writing (ms)": round(1000 * writing),
                    "sent (kB)": round(len(json.dumps(playback)) / 1000),
                    "median step (ms)": round(median(times), 1),
                    "CPU per step (ms)": round(1000 * work, 1),
                    "slowest step (ms)": round(max(times), 1),
                }
            )
    return rows


if __name__ == "__main__":
    print(pd.DataFrame(measure()).to_string(index=False))
