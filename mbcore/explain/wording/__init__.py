"""Every sentence about a run. Plain words come first, and symbols second.

Sentences mark the names in them. `plain` and `html` turn one into something to show.
"""

from mbcore.explain.wording import decisions, runs, tests
from mbcore.explain.wording.phrases import html, p_value, plain

__all__ = ["decisions", "html", "p_value", "plain", "runs", "tests"]
