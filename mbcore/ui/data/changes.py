"""Changes that a widget asks for and that may fail, made where their message can be shown."""

from collections.abc import Callable

import streamlit as st

from mbcore.errors import InputError
from mbcore.ui.shell import text

_KEY = "mb.data.change"


def ask(change: Callable[[], object]) -> None:
    """Note a change, from a widget's callback."""
    st.session_state[_KEY] = change


def make() -> None:
    """Make the change that was asked for and start the page again, or say why it failed."""
    if change := st.session_state.get(_KEY):
        try:
            change()
        except InputError as error:
            st.error(f"Nothing was changed. {text.plain(error)}", icon=":material/error:")
        else:
            st.rerun()
        finally:
            st.session_state.pop(_KEY, None)
