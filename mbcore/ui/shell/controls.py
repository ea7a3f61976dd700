"""Every widget of the app. Each shows the value that it is given, and proposes changes to it.

Streamlit's widgets remember a value under their key. So a key is kept only while its widget agrees
with the value, and is never used again; and the value is also the widget's default, to which it
returns if the browser draws it late. `key` tells apart controls whose labels vary or repeat.
"""

from __future__ import annotations

import re
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st
from streamlit.typing import UploadedFile

from mbcore.methods.registry import Option
from mbcore.ui.shell import state, text
from mbcore.ui.shell.patches.streamlit import release_upload
from mbcore.ui.shell.settings import OPTIONS

T = TypeVar("T")
Propose = Callable[[Any], object]
Options = Iterable[Any] | Mapping[Any, str]
"""Values, or the title of each."""

_ALPHAS = (0.0001, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2)
_LABELS = {
    "alpha": "Significance level, α",
    "k_or": "Discards that OR re-checks, k_or",
    "k_and": "Members that AND re-checks, k_and",
    "max_conditioning": "Largest conditioning set",
}


def draft(name: str, shape: object, renew: bool = False) -> str:
    """Return a key that lasts while `shape` stays the same, as for the fields of a form."""
    keys, slot = st.session_state.setdefault("mb.keys", {}), (state.page(), name)
    if renew or slot not in keys or keys[slot][0] != shape:
        keys[slot] = shape, f"{secrets.token_hex(4)}-{name}"
    return keys[slot][1]


def lasting(name: str, shape: object, agrees: Callable[[Any], bool]) -> str:
    """Return a key that also ends when its widget goes, or holds what does not agree."""
    key = draft(name, shape)
    if key in st.session_state and agrees(st.session_state[key]):
        return key
    return draft(name, shape, renew=True)


def _bound(
    label: str, shape: object, value: Any, propose: Propose, look: dict[str, Any], form: Any = None
) -> dict[str, Any]:
    """Return a widget's keyword arguments. `form` puts what it holds in the form of `value`."""
    form = form or (lambda held: held)
    key = lasting(look.get("key", label), shape, lambda held: form(held) == value)
    return look | {"key": key, "on_change": listener(key, value, form, propose)}


def listener(key: str, shown: Any, form: Propose, propose: Propose) -> Callable[[], None]:
    """Return a callback that proposes only what is new.

    A click that comes before the browser has drawn a new screen sends the old one's values too,
    and Streamlit then calls back for each widget that it has since dropped.
    """

    def changed() -> None:
        nonlocal shown
        if (new := form(st.session_state[key])) != shown:
            shown = new
            propose(new)

    return changed


def _clearable(widget: dict[str, Any], value: Any) -> dict[str, Any]:
    """Show a value in a widget whose default must be None, so that it can be emptied."""
    st.session_state[widget["key"]] = value
    return widget


def _titled(options: Options) -> dict[Any, str]:
    """Give each option a title of its own, since the browser knows it by that."""
    titles: dict[str, Any] = {}
    for value in options:
        title = plain = options[value] if isinstance(options, Mapping) else str(value)
        copy = 1
        while title in titles:
            title = f"{plain} ({(copy := copy + 1)})"
        titles[title] = value
    return {value: title for title, value in titles.items()}


def select(label: str, options: Options, value: Any, on_change: Propose, **look: Any) -> None:
    """Offer a list. With a `placeholder` it can be emptied, which proposes None."""
    titles = _titled(options)
    widget = _bound(label, titles, value, on_change, look)
    if look.get("placeholder"):
        st.selectbox(label, titles, None, titles.__getitem__, **_clearable(widget, value))
    else:
        st.selectbox(label, titles, list(titles).index(value), titles.__getitem__, **widget)


def segments(label: str, options: Options, value: Any, on_change: Propose, **look: Any) -> None:
    titles = _titled(options)
    widget = _bound(label, titles, value, on_change, {"required": True, **look})
    st.segmented_control(label, titles, default=value, format_func=titles.__getitem__, **widget)


def multiselect(
    label: str, options: Options, values: Sequence[Any], on_change: Propose, **look: Any
) -> None:
    """Offer any number of a list, and propose a tuple."""
    titles = _titled(options)
    widget = _bound(label, titles, tuple(values), on_change, {"select_all": False, **look}, tuple)
    st.multiselect(label, titles, values, titles.__getitem__, **widget)


def pills(
    label: str, options: Options, values: Sequence[Any], on_change: Propose, **look: Any
) -> None:
    """Offer any number of a few, and propose a tuple in the order of the options."""
    titles = _titled(options)

    def ordered(held: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(value for value in titles if value in held)

    look = {"selection_mode": "multi", "default": values, "format_func": titles.__getitem__, **look}
    st.pills(label, titles, **_bound(label, titles, ordered(values), on_change, look, ordered))


def toggle(label: str, value: bool, on_change: Propose, **look: Any) -> None:
    st.toggle(label, value, **_bound(label, None, value, on_change, look))


def slider(label: str, low: Any, high: Any, value: Any, on_change: Propose, **look: Any) -> None:
    st.slider(label, low, high, value, **_bound(label, (low, high), value, on_change, look))


def number(label: str, low: Any, high: Any, value: Any, on_change: Propose, **look: Any) -> None:
    """Offer a number. With a `placeholder` it can be emptied, which proposes None."""
    widget = _bound(label, (low, high), value, on_change, look)
    if look.get("placeholder"):
        st.number_input(label, low, high, None, **_clearable(widget, value))
    else:
        st.number_input(label, low, high, value, **widget)


def text_input(label: str, value: str, on_change: Propose, **look: Any) -> None:
    st.text_input(label, value, **_bound(label, None, value, on_change, look))


def text_area(label: str, value: str, on_change: Propose, **look: Any) -> None:
    st.text_area(label, value, **_bound(label, None, value, on_change, look))


def tabs(labels: Sequence[str], value: str, on_change: Propose) -> Sequence[Any]:
    widget = _bound("tabs", list(labels), value, on_change, {})
    # A new default would draw the tabs anew, and take the keyboard's focus from them.
    opened = st.session_state.setdefault("mb.tabs", (None, None))
    if opened[0] != widget["key"]:
        opened = st.session_state["mb.tabs"] = widget["key"], value
    return st.tabs(labels, default=opened[1], **widget)


def uploader(label: str, on_file: Callable[[str, bytes], object], **look: Any) -> None:
    """Take a file, hand on its name and bytes, and be empty again."""
    key = lasting(look.pop("key", label), None, lambda held: held is None)

    def changed() -> None:
        # A run that is cut short leaves the browser to name the file again, once it is released.
        if isinstance(file := st.session_state[key], UploadedFile):
            on_file(file.name, file.getvalue())
            release_upload(file)

    st.file_uploader(label, key=key, on_change=changed, **look)


def switch(
    name: str, label: str, choices: Iterable[T] | Mapping[T, str], default: Any = None, **look: Any
) -> T:
    """Offer a few choices, the first by default, and keep the answer in the link."""
    value = state.param_among(name, list(choices), default)
    look = {"label_visibility": "collapsed", "key": f"switch-{label}", **look}
    segments(label, choices, value, state.param_setter(name), **look)
    return value


def view(views: Mapping[str, tuple[str, T]]) -> T:
    """Offer a page's views by their titles, and return what goes with the chosen one."""
    return views[switch("view", "View", {name: title for name, (title, _) in views.items()})][1]


def label_of(spec: Option) -> str:
    words = re.sub("^n_", "number_of_", spec.name).replace("_", " ")
    return _LABELS.get(spec.name, words.capitalize())


def option(spec: Option, method: str, without: tuple[str, ...] = ()) -> None:
    """Draw the control for one of a method's options, leaving out the choices in `without`."""
    value, label = state.option(spec.name, method), label_of(spec)
    if value in without:
        value = spec.default
    name = f"{method}.{spec.name}" if f"{method}.{spec.name}" in OPTIONS else spec.name
    propose = state.setter(name)
    help_text = spec.help + (f" Empty means {spec.none}." if spec.none else "")
    look: dict[str, Any] = {"key": name, "help": text.plain(help_text)}
    if spec.name == "alpha":
        steps = sorted({*_ALPHAS, value})
        widget = _bound(label, steps, value, propose, look)
        st.select_slider(label, steps, value, "{:g}".format, **widget)
    elif spec.choices:
        choices = [c for c in spec.choices if c not in without]
        select(label, choices, value, propose, placeholder=spec.none, **look)
    elif spec.type is bool:
        toggle(label, value, propose, **look)
    elif spec.type is float and (spec.low, spec.high) == (0, 1) and not spec.none:
        slider(label, 0.0, 1.0, value, propose, step=0.05, **look)
    else:
        low, high = (None if end is None else spec.type(end) for end in (spec.low, spec.high))
        look |= {"step": 0.01, "format": "%g"} if spec.type is float else {"step": 1}
        number(label, low, high, value, propose, placeholder=spec.none, **look)
