"""Where a visitor's `Settings` are kept, and the only ways to change them.

Widgets and pages propose changes here. The address bar is written from the result, once a run.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from mbcore.ui.shell import link, uploads
from mbcore.ui.shell.patches.streamlit import came_by_history
from mbcore.ui.shell.settings import QUIET, Settings

T = TypeVar("T")


def begin(name: str, method: str | None) -> None:
    """Note which page is running. A new session, Back and Forward take the link's settings."""
    st.session_state["mb.page"] = name
    st.session_state["mb.pinned"] = method
    new = "mb.settings" not in st.session_state
    if new or came_by_history():
        linked, problems = link.read(_address(), name)
        if not new:
            put(replace(linked, pages=settings().pages))
            linked = replace(linked, pages={**settings().pages, name: linked.pages.get(name, {})})
            unfinished().clear()
        correct(linked)
        if problems:
            notify("Part of this link was ignored, and defaults used. " + " ".join(problems[:4]))


def settings() -> Settings:
    return st.session_state["mb.settings"]


def page() -> str:
    return st.session_state["mb.page"]


def pinned() -> str | None:
    """Return the method that this page is about, if it is about one."""
    return st.session_state["mb.pinned"]


def option(name: str, method: str | None = None) -> Any:
    """Return the value of a common option, or of one of a method's own."""
    return settings().option(name, method or pinned() or settings().method)


def put(new: Settings) -> None:
    """Make these the visitor's settings, and remember how any other source was left."""
    old = settings()
    if new.source != old.source:
        visited = uploads.own().visited
        visited.pop(old.source, None)
        visited[old.source] = old
        unfinished().clear()
    correct(new.after(old))


def correct(new: Settings) -> None:
    """Replace the settings by a fuller statement of the same experiment, so nothing expires."""
    st.session_state["mb.settings"] = new


def moved(to: Settings) -> Settings:
    """Return what the settings would be on the source that `to` names."""
    return settings().moved(to, uploads.own().visited)


def change(**values: Any) -> None:
    """Set any field of `Settings`, or any method's option, from a callback."""
    now = settings()
    if values.get("data", now.data) != now.data:
        now = moved(Settings(values["data"]))
    put(now.changed(values, pinned() or now.method))
    if now.event and not settings().event and "event" not in values:
        notify(f"The event, {now.event}, belonged to {now.target}, so it was taken off.")


def start(**values: Any) -> None:
    """Set up an experiment afresh: whatever is not given here returns to its default."""
    put(Settings(pages=settings().pages).changed(values, Settings.method))


def setter(name: str) -> Callable[[Any], None]:
    """Return a callback that changes one field or option."""
    return lambda value: change(**{name: value})


def attempt(change: Callable[..., object], *arguments: Any) -> None:
    """Leave a change that may be slow, or raise `InputError`, for the top of the page to make."""
    unfinished()["attempt"] = partial(change, *arguments)


def unfinished() -> dict[str, Any]:
    """Return what the visitor has begun on this source, which other data or Back abandons."""
    return st.session_state.setdefault("mb.unfinished", {})


def param(name: str) -> str | None:
    """Return one of this page's own link parameters. It is the visitor's text: check it."""
    return settings().pages.get(page(), {}).get(name)


def param_among(name: str, allowed: Collection[T], default: T | None = None) -> T:
    """Return the allowed value that a parameter names, else the default, else the first."""
    given, usual = param(name), next(iter(allowed)) if default is None else default
    return next((value for value in allowed if str(value) == given), usual)


def params_among(name: str, allowed: Iterable[T], default: Iterable[T] = ()) -> tuple[T, ...]:
    """Return the allowed values that a parameter lists, or the default if it is absent."""
    if (given := param(name)) is None:
        return tuple(default)
    by_text = {str(value): value for value in allowed}
    return tuple(by_text[word] for word in dict.fromkeys(given.split(",")) if word in by_text)


def set_param(name: str, value: object | None) -> None:
    """Put a parameter of this page in the link, or with None take it out."""
    if link.reserved(name):
        raise ValueError(
            f"In a link, {name!r} is a setting. Give the page's parameter another name."
        )
    if isinstance(value, tuple):
        value = ",".join(map(str, value)) or "none"
    now = settings()
    own = {**now.pages.get(page(), {}), name: str(value)}
    if value is None:
        del own[name]
    correct(replace(now, pages={**now.pages, page(): own}))
    if name in QUIET and value is not None and _loud(query(page())) == _loud(_address()):
        publish()  # The player's own runs do not reach the page's.


def settle_param(name: str, value: object) -> None:
    """Record in the link a default that a page has shown, and that must not shift from now on.

    The parameter must be one of `QUIET`, or Back would have to undo this as well.
    """
    if param(name) != str(value):
        set_param(name, value)


def param_setter(name: str) -> Callable[[Any], None]:
    """Return a callback that changes one of this page's parameters."""
    return lambda value: set_param(name, value)


def query(to: str) -> dict[str, list[str]]:
    """Return the parameters of a link to a page, as the visitor left it."""
    return link.write(settings(), to)


def publish() -> None:
    """Bring the address bar up to date."""
    if (wanted := query(page())) != _address():
        st.query_params.from_dict(wanted)


def _address() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def _loud(query: link.Query) -> link.Query:
    return {name: values for name, values in query.items() if name not in QUIET}


def notify(message: str) -> None:
    """Leave a notice at the top of the page, until the visitor next does something."""
    st.session_state.setdefault("mb.notices", []).append(message)


def take_notices() -> list[str]:
    return st.session_state.pop("mb.notices", [])
