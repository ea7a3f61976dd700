"""Pictures of causes and effects in plain HTML, the same on a page and in a report."""

from functools import cache
from pathlib import Path


@cache
def css() -> str:
    """Return the style of these pictures, which also need `vocabulary.css()`."""
    return Path(__file__).with_name("causes.css").read_text("utf-8")
