"""What the scripts that make the manual's pictures share: the real app, and a way to shoot it."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import FloatRect, Page, sync_playwright

from tests.browser import driver

IMAGES = Path(__file__).parent / "images"
OPENING = {"data": "lucas", "rows": 1000, "seed": 64, "k_or": 0.5, "k_and": 0.5}
"""The sample on which the app opens, where OR recovers Fatigue and AND removes Car_Accident."""


@contextmanager
def visit() -> Iterator[driver.App]:
    with driver.serve() as server, sync_playwright() as playwright:
        yield driver.App(driver.launch(playwright), server.url)


def shoot(page: Page, clip: FloatRect | None = None) -> Image.Image:
    return Image.open(BytesIO(page.screenshot(clip=clip))).convert("RGB")


def with_palette(picture: Image.Image) -> Image.Image:
    """Keep 255 colours, the rare ones of small marks among them."""
    return picture.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
