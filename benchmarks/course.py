"""The time that each page of the static course takes to open from disk, in a real Chromium.

Run from the checkout: `python -m benchmarks.course`. The time runs until the first frame after the
page's script has drawn it, and the target is one second. The CPU figure is the page's main thread.
"""

import tempfile
from pathlib import Path
from typing import Any

import pandas as pd
from playwright.sync_api import sync_playwright

from benchmarks.player import busy
from mbcore.lessons.course import pages
from tests.browser import driver

_DRAWN = "() => new Promise((done) => requestAnimationFrame(() => done(performance.now())))"


def measure() -> list[dict[str, Any]]:
    """Return, for each kind of page, the largest size and the slowest opening."""
    rows = []
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = driver.launch(playwright)
        for name, html in pages(exercises=100):
            (path := Path(folder, name)).write_text(html, "utf-8")
            page = browser.new_page()  # With nothing cached.
            devtools = page.context.new_cdp_session(page)
            devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
            page.goto(path.as_uri())
            rows.append(
                {
                    "pages": path.stem.partition("-")[0],
                    "largest (kB)": path.stat().st_size // 1000,
                    "slowest (ms)": round(page.evaluate(_DRAWN)),
                    "most CPU (ms)": round(1000 * busy(devtools)),
                }
            )
            page.close()
    return pd.DataFrame(rows).groupby("pages", as_index=False).max().to_dict("records")


if __name__ == "__main__":
    print(pd.DataFrame(measure()).to_string(index=False))
