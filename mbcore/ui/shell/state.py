"""One visitor's settings, kept in their session and mirrored in the address bar."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import fields, replace
from typing import Any

import streamlit as st

from mbcore.errors import unknown
from mbcore.ui.shell import link
from mbcore.ui.shell.link import Settings
from mbcore.ui.shell.patches.streamlit import came_by_history

_FIELDS = {field.name for field in fields(Settings)}


def begin(page: str, method: str | None) -> None:
    """Note which page is running. A new session, Back and Forward take the link's settings."""
    st.session_state["mb.page"] = page
    st.session_state["mb.pinned"] = method
    if "mb.settings" not in st.session_state or came_by_history():
        read, own, problems = link.read(_address())
        st.session_state["mb.settings"] = read
        st.session_state.setdefault("mb.params", {})[page] = own
        if problems:
            notify("Part of this link was ignored, and defaults used. " + " ".join(problems[:4]))


def settings() -> Settings:
    return st.session_state["mb.settings"]


def method() -> str:
    """Return the method that this page is about, or else the one that the visitor chose."""
    return st.session_state["mb.pinned"] or settings().method


def option(name: str, owner: str | None = None) -> Any:
    """Return the value of a common option, or of one of a method's own."""
    if name == "seed":
        return settings().seed
    full = _full_name(name, owner or method())
    return settings().options.get(full, link.OPTIONS[full].default)


def _full_name(name: str, owner: str) -> str:
    if (full := link.full_name(name, owner)) is None:
        raise unknown("setting", name, link.OPTIONS)
    return full


def change(**values: Any) -> None:
    """Set any field of `Settings`, or any method's option, from a callback or before `st.rerun`.

    Other data has other columns, so it resets the choices that name them.
    """
    now = settings()
    new = {name: value for name, value in values.items() if name in _FIELDS}
    if any(new.get(name, old) != old for name, old in (("data", now.data), ("hash", now.hash))):
        new = {"target": "", "exclude": (), "keep": (), **new}
    options = new["options"] = dict(new.get("options", now.options))
    for name in (name for name in values if name not in _FIELDS):
        full = _full_name(name, new.get("method", method()))
        options[full] = link.OPTIONS[full].check(values[name])
    st.session_state["mb.settings"] = replace(now, **new)


def param(name: str) -> str | None:
    """Return one of this page's own link parameters. It is the visitor's text: check it."""
    return _own().get(name)


def param_among(name: str, allowed: Collection[str]) -> str:
    """Return a link parameter if it is one of those allowed, or else the first of them."""
    value = param(name)
    return value if value is not None and value in allowed else next(iter(allowed))


def set_param(name: str, value: object | None) -> None:
    """Put a parameter of this page in the link, or with None take it out."""
    if value is None:
        _own().pop(name, None)
    else:
        _own()[name] = str(value)
    publish()


def _own() -> dict[str, str]:
    return st.session_state["mb.params"].setdefault(st.session_state["mb.page"], {})


def query(page: str) -> dict[str, list[str]]:
    """Return the parameters of a link to a page, as the visitor left it."""
    own = st.session_state["mb.params"].get(page, {})
    return link.write(settings()) | {name: [value] for name, value in own.items()}


def publish() -> None:
    """Bring the address bar up to date."""
    wanted = query(st.session_state["mb.page"])
    if wanted != _address():
        st.query_params.from_dict(wanted)


def _address() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def notify(message: str) -> None:
    """Leave a notice at the top of the page, until the visitor next does something."""
    st.session_state.setdefault("mb.notices", []).append(message)


def take_notices() -> list[str]:
    return st.session_state.pop("mb.notices", [])
