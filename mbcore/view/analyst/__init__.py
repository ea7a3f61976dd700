"""The analyst's picture: the ranked list, skill against its length, and each feature's effect.

It is plain HTML and SVG, so that the page and the report, which may run no script, show the same.
"""

from functools import cache
from pathlib import Path


@cache
def css() -> str:
    return Path(__file__).with_name("analyst.css").read_text("utf-8")
