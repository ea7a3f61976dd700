"""What every page starts with: navigation, the sidebar, the link, and errors as messages."""

from __future__ import annotations

import html
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import streamlit as st

from mbcore.errors import InputError
from mbcore.ui.shell import (
    charts,
    choice,
    controls,
    jobs,
    navigation,
    sidebar,
    sources,
    state,
    switching,
    text,
    uploads,
    work,
)
from mbcore.ui.shell.patches.starlette import keep_uploads_in_memory
from mbcore.ui.shell.patches.streamlit import (
    keep_out_of_history,
    release_old_widgets,
    run_on_reconnection,
)
from mbcore.ui.shell.settings import OPENING, QUIET, TABLE, File
from mbcore.view import vocabulary

if TYPE_CHECKING:
    import networkx as nx

NAME = "Markov Blanket Explorer"

# Tabs stand at the foot of the screen, where one would open unseen. So the page follows an opened
# tab as its content arrives, until the visitor next does something. The tabs keep their height
# meanwhile, or the page would jump up when the old content went.
_SHOW_OPENED_TAB = """
export default function ({ parentElement }) {
  const tabs = parentElement.closest(".st-key-tabs");
  // A tab empties as soon as it is pressed, so its room is held before the press reaches it.
  tabs.onpointerdown = tabs.onkeydown = ({ target }) => {
    if (!target.closest("[role=tab]")) return;
    const seen = innerHeight - tabs.getBoundingClientRect().top;
    tabs.style.minHeight = `${Math.min(tabs.offsetHeight, seen)}px`;
  };
  tabs.onclick = tabs.onkeyup = ({ target }) => {
    const shown = target.closest("[role=tab]")?.closest('[data-testid="stTabs"]');
    if (!shown) return;
    const growth = new ResizeObserver(() => shown.scrollIntoView({ block: "nearest" }));
    growth.observe(shown);
    for (const act of ["wheel", "pointerdown", "keydown"]) {
      addEventListener(act, () => growth.disconnect(), { once: true, capture: true });
    }
  };
}
"""


@contextmanager
def page(name: str, method: str | None = None) -> Iterator[choice.Choice]:
    """Set a page up, and give it the visitor's choice. A page about one `method` names it."""
    state.begin(name, method)  # First, so that Back is not lost to a run that is cut short.
    keep_uploads_in_memory()
    release_old_widgets()
    jobs.share_the_process()
    st.set_page_config(f"{name} · {NAME}", "🕸️", "wide", initial_sidebar_state=280)
    st.html(_style(charts.dark()))
    jobs.note_visit(work.visitor())
    with st.container(key="hidden-shell"):
        uploads.begin()
        charts.watch()
        run_on_reconnection()
        keep_out_of_history(QUIET)
    bar = st.container(key="nav", horizontal=True, gap=None)
    with st.sidebar:
        st.html(f'<div class="mb-brand">{NAME}</div>')
        source = st.container(key="source")
    # One container, however many messages, so that the page below keeps its place and its state.
    with (messages := st.container(key="messages")):
        chosen = _choice()
        for notice in state.take_notices():
            st.warning(text.plain(notice), icon=":material/link_off:")
        if name != "Data" or chosen is None:
            _failed_upload()
    state.publish()
    with bar:
        navigation.bar(name)
    with source:
        sidebar.source()
    if chosen is None:
        if missing := sources.missing():
            _ask_for(missing)
        st.stop()
    with st.sidebar:
        sidebar.sample(chosen)
    stopped = False
    try:
        with messages:
            chosen = choice.examined(chosen)
    except work.Stopped:
        stopped = True
    with st.sidebar:
        sidebar.settings(chosen)
    if stopped:
        st.stop()
    with guard():
        yield chosen


@contextmanager
def guard() -> Iterator[None]:
    """Show an `InputError` from the block as a message, and carry on after the block."""
    try:
        yield
    except InputError as error:
        st.error(text.message(error), icon=":material/error:")
    except work.Stopped:
        pass


def _choice() -> choice.Choice | None:
    """Make any change that was attempted, and load the data if its files are here."""
    unfinished = state.unfinished()
    if change := unfinished.get("attempt"):
        # It stays until it has ended, since Stop or any click may cut this run short.
        try:
            change()
        except work.Stopped:
            pass
        except Exception as error:
            unfinished.pop("attempt", None)
            if not isinstance(error, InputError):
                raise
            st.error(f"Nothing was changed. {text.message(error)}", icon=":material/error:")
        else:
            unfinished.pop("attempt", None)
    with guard():
        return None if sources.missing() else choice.current()
    return None


def offer_network(reason: str) -> NoReturn:
    """End a view that the visitor's own table cannot serve, and offer data that can."""
    st.info(reason, icon=":material/info:")
    st.button("Use the Alarm network", on_click=state.change, kwargs={"data": "alarm"})
    st.stop()


def truth(chosen: choice.Choice) -> nx.DiGraph:
    """Return the true graph, or end a view that needs one."""
    graph = chosen.dataset.truth
    if graph is None or chosen.target not in graph:
        offer_network(
            "This view needs a true graph that holds the target. Give your table one on the Data "
            "page, or look at a bundled network."
        )
    return graph


def heading(question: str, detail: str = "") -> None:
    """Title a page with the question that it answers. Both parts are shown as plain text."""
    title, rest = html.escape(question), html.escape(detail)
    st.html(f'<div class="mb-heading"><h1>{title}</h1><span>{rest}</span></div>')


def figures(values: Mapping[str, str]) -> None:
    """Show a few labelled numbers in one compact row, as plain text."""
    cells = (f"<div><b>{html.escape(v)}</b>{html.escape(k)}</div>" for k, v in values.items())
    st.html(f'<div class="mb-figures">{"".join(cells)}</div>', width="content")


def notes(sentences: Iterable[str]) -> None:
    """List what a reader should know about a result, compactly and as plain text."""
    if items := "\n".join(f"- {text.message(sentence)}" for sentence in sentences):
        st.container(key="notes").caption(items)


def tabs(panels: Mapping[str, Callable[[], object]]) -> None:
    """Draw tabs of which only the open one is computed. It is remembered in the link."""
    chosen = state.param_among("tab", panels)
    with st.container(key="tabs"):
        with st.container(key="hidden-tabs"):
            st.components.v2.component("mb_tabs", js=_SHOW_OPENED_TAB, isolate_styles=False)()
        drawn = controls.tabs(list(panels), chosen, state.param_setter("tab"))
    for tab, draw in zip(drawn, panels.values(), strict=True):
        if tab.open:
            with tab, guard():
                draw()


@cache
def _style(dark: bool) -> str:
    own = Path(__file__).with_name("shell.css").read_text("utf-8")
    # Dialogs stand outside the element on which Streamlit sets the colour scheme.
    scheme = f"body{{color-scheme:{'dark' if dark else 'light'}}}"
    return f"<style>{vocabulary.css()}{own}{scheme}</style>"


def _failed_upload() -> None:
    if failed := switching.pending():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.error(
                f"{text.name(failed.file.name)} could not be read. {text.message(failed.message)}",
                icon=":material/error:",
            )
            navigation.link("Data", "Reading options")
            st.button("Dismiss", on_click=switching.dismiss, type="tertiary")


def _ask_for(missing: Mapping[str, File]) -> None:
    """Name each file that the link was made with, and take the first."""
    kinds = {
        "file": "table" if state.settings().data == TABLE else "network",
        "truth": "true graph",
    }
    heading(f"This link was made with an uploaded {' and '.join(kinds[s] for s in missing)}")
    needed = [
        f"the {kinds[setting]} {text.name(file.name)}" if file.name else f"the {kinds[setting]}"
        for setting, file in missing.items()
    ]
    st.info(
        f"A link holds the settings, never a file. Upload {', then '.join(needed)}, and all will "
        "be as it was. A copy with the same contents will do.",
        icon=":material/upload_file:",
    )
    if "file" in missing:
        take = partial(state.attempt, switching.receive, state.settings().data)
        controls.uploader(f"The {kinds['file']}", take, width=420)
        st.button("Start afresh", on_click=state.put, args=(OPENING,))
    else:
        controls.uploader(
            "The true graph", partial(state.attempt, switching.attach_truth), width=420
        )
        st.button("Go on without it", on_click=state.change, kwargs={"truth": None})
