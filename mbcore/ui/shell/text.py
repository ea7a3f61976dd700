"""Users' names and values, made safe for the places where Streamlit renders Markdown.

Those are labels, captions, headings, tabs, messages and radio options. Select boxes, data frames
and `st.text` are literal already.
"""

import re
from collections.abc import Iterable

from mbcore.words import listed

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# What Streamlit rewrites even when escaped: addresses, :emoji: and :directives, arrows and dashes.
_REWRITTEN = re.compile(r"(?<=:)(?=\S)|(?<=@)|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=])", re.IGNORECASE)
_WORD_JOINER = "\u2060"

READING_OPTIONS = {
    "sheet": "Sheet",
    "header": "First row",
    "sep": "Separator",
    "decimal": "Decimal mark",
    "dates": "Dates",
    "encoding": "Encoding",
    "skip": "Lines above the table",
    "missing": "Values that mean missing",
    "transpose": "Variables are in rows",
}
_OPTION = re.compile(f"`({'|'.join(READING_OPTIONS)})`")
_ROLES = {
    "give groups=False": "set “Groups” to None, under Rows on the Data page,",
    "give time=False": "set “Time” to None, under Rows on the Data page,",
    "lags= needs": "“Lags”, under Rows on the Data page, need",
    "with time=, or give time=True for": "under “Time”, which may be",
    "With event=": "With an event",
}


def plain(sentence: object) -> str:
    """Return Markdown that shows exactly this text, on one line."""
    line = _REWRITTEN.sub(_WORD_JOINER, " ".join(str(sentence).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", line)


def message(sentence: object) -> str:
    """Return a message like `plain`, with each argument named as the Data page labels it."""
    words = _OPTION.sub(lambda found: f"“{READING_OPTIONS[found[1]]}”", str(sentence))
    for argument, control in _ROLES.items():
        words = words.replace(argument, control)
    return plain(words)


def name(variable: object) -> str:
    """Return Markdown that shows a name literally, in bold."""
    # Markdown closes bold after punctuation only before a space; the joiners lift that rule.
    return f"**{_WORD_JOINER}{plain(variable)}{_WORD_JOINER}**"


def names(variables: Iterable[object], most: int = 12) -> str:
    """Return "A, B and C" in the manner of `name`, counting those beyond `most`."""
    return listed(variables, most, name)
