"""The first result after a start (the median of five), and every page's controls, in a real
Chromium. A control's time runs from the key or click to the first frame after the page's script has
finished, on a sample that no cache has seen: LUCAS with 1,000 rows, or Alarm with 5,000. The seed,
the target, every slider and every tab are each timed three times.

Run from the checkout: `python -m benchmarks.pages`.
"""

import argparse
import re
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import median
from typing import Any

import pandas as pd
from playwright.sync_api import Locator, sync_playwright

import mbcore
from mbcore.ui.shell.navigation import PAGES
from tests.browser import driver

SAMPLES = (("lucas", 1000), ("alarm", 5000))

_STOPWATCH = """
for (const kind of ["keydown", "pointerup"]) {
  addEventListener(kind, () => (window.asked = performance.now()), true);
}
const mark = () => requestAnimationFrame(() => (window.answered = performance.now()));
new MutationObserver(mark).observe(document, {
  subtree: true,
  attributeFilter: ["data-test-script-state"],
});
// A busy page may skip the running state, so the server's last message counts too.
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", mark);
  }
};
"""


def timed(app: driver.App, action: Callable[[], object]) -> float:
    with app.answering():
        action()
    return app.page.evaluate("answered - asked") / 1000


def type_into(box: Locator, value: int) -> None:
    box.fill(str(value))
    box.press("Enter")


def controls(app: driver.App, data: str, turn: int) -> Iterator[tuple[str, Callable[[], object]]]:
    """Yield a change to each control that the page shows."""
    network = mbcore.load_network(data)
    target = network.blanket(network.default_target)[turn]
    yield "Seed", partial(type_into, app.sidebar.get_by_label("Seed"), 100 + turn)
    yield "Target", partial(app.choose, "Target", target)
    for slider in app.page.get_by_role("slider").all():
        key = "ArrowLeft" if slider.input_value() == slider.get_attribute("max") else "ArrowRight"
        if slider.evaluate("s => Boolean(s.closest('[data-testid=stSlider]'))"):
            label = re.sub(r"\*|\d+ of \d+ ", "", slider.get_attribute("aria-label") or "slider")
            yield label, partial(slider.press, key)
    tabs = app.main.get_by_role("tab").all()
    for tab in [*tabs[1:], *tabs[:1]] if len(tabs) > 1 else []:
        yield f"tab: {tab.inner_text()}", tab.click


def _first_result(browser: Any) -> float:
    """Time a new server and a new visitor, up to the first picture."""
    app, began = driver.App(browser, ""), time.perf_counter()
    with driver.serve() as server:
        app.page.goto(server.url)
        app.page.locator(".mb-layer .mb-node.target").first.wait_for()
        seconds = time.perf_counter() - began
    app.context.close()
    return seconds


def measure(pages: Sequence[str] = tuple(PAGES), turns: int = 3) -> list[dict[str, Any]]:
    """Return a row for the start, and one for each page and sample."""
    times: dict[tuple[str, str], dict[str, list[float]]] = {}
    with sync_playwright() as playwright:
        browser = driver.launch(playwright)
        app = driver.App(browser, "")
        app.context.add_init_script(_STOPWATCH)
        first = median(_first_result(browser) for _ in range(5))
        with driver.serve() as server:
            app.url = server.url
            for data, rows in SAMPLES:
                for number, page in enumerate(pages):
                    for turn in range(turns):
                        # Each visit has rows of its own, so nothing is answered from the cache.
                        app.open(page.replace("Explore", ""), data=data, rows=rows + number)
                        found = times.setdefault((page, data), {})
                        for name, change in controls(app, data, turn):
                            found.setdefault(name, []).append(timed(app, change))
    rows = [{"Page": "First result after start", "Data": "lucas", "Median (s)": f"{first:.1f}"}]
    for (page, data), found in times.items():
        medians = {name: median(values) for name, values in found.items()}
        slowest = max(medians, key=medians.__getitem__)
        rows.append(
            {
                "Page": page,
                "Data": data,
                "Median (s)": f"{median(medians.values()):.2f}",
                "Slowest control": slowest,
                "Its median (s)": f"{medians[slowest]:.2f}",
                "Worst single time (s)": f"{max(map(max, found.values())):.2f}",
            }
        )
    return rows


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", default=list(PAGES))
    parser.add_argument("--turns", type=int, default=3, choices=range(1, 6))
    print(pd.DataFrame(measure(**vars(parser.parse_args()))).fillna("").to_string(index=False))
