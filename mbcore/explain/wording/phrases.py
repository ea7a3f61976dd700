"""The small parts of sentences: names, lists and p-values."""

import math
from collections.abc import Sequence
from html import escape

from mbcore.words import listed

OPEN, CLOSE = "\x02", "\x03"
"""These control characters enclose each name in a sentence."""

_UNMARKED = str.maketrans("", "", OPEN + CLOSE)
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def named(name: str) -> str:
    return f"{OPEN}{plain(name)}{CLOSE}"


def plain(sentence: str) -> str:
    return sentence.translate(_UNMARKED)


def html(sentence: str) -> str:
    return (
        escape(sentence).replace(" = ", "&nbsp;=&nbsp;").replace(OPEN, "<b>").replace(CLOSE, "</b>")
    )


def names(first: Sequence[str], total: int | None = None, most: int = 4) -> str:
    """Name a few of `total` variables, and count the rest."""
    total = len(first) if total is None else total
    return listed(first, most if total <= most else most - 1, named, total)


def once(given: Sequence[str]) -> str:
    """Return " once A and B are known", or nothing for an empty set."""
    if not given:
        return ""
    return f" once {names(given, most=5)} {'is' if len(given) == 1 else 'are'} known"


def p_value(log_p: float) -> str:
    """Write a p-value from its logarithm, so that one far below the smallest float survives."""
    if log_p >= math.log(0.001):
        return f"{math.exp(log_p):#.2g}"
    if not math.isfinite(log_p):
        return "0"
    exponent, fraction = divmod(log_p / math.log(10), 1)
    digit = round(10**fraction)
    digit, exponent = (1, exponent + 1) if digit == 10 else (digit, exponent)
    return f"{digit}×10{str(int(exponent)).translate(_RAISED)}"
