"""Cached computing for pages: a progress bar after a moment, Stop, and partial results."""

from __future__ import annotations

import gc
import uuid
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mbcore import kernels, progress
from mbcore.independence.memo import Memo
from mbcore.ui.shell import jobs, text

T = TypeVar("T")

MOMENT = 0.5
"""Seconds for which work may run before it is announced."""

_ONE_PAGE = 8
"""The most results that a page needs at once."""
_EVERYONES = Memo(192, _ONE_PAGE)


def visitor() -> str:
    return st.session_state.setdefault("mb.visitor", uuid.uuid4().hex)


def weight(cells: int) -> float:
    """Return the room in a cache, in small tables, of what may hold on to a table of this size."""
    return max(1, cells / 250_000)


def note_size(cells: int) -> None:
    """Record the size of this visitor's table: the larger it is, the fewer results are kept."""
    st.session_state["mb.cells"] = cells


def forget() -> None:
    """Drop this visitor's results and jobs, and with them any table that they hold."""
    st.session_state.pop("mb.results", None)
    st.session_state.pop("mb.problems", None)
    for job in st.session_state.pop("mb.jobs", {}).values():
        job.stop()
    gc.collect()


def run(label: str, key: Hashable, function: Callable[[], T], *, shared: bool = False) -> T | None:
    """Return `function()`, or None if the user stopped it. See `stream`."""
    items, _ = stream(label, key, lambda: [function()], shared=shared)
    return items[0] if items else None


def need(label: str, key: Hashable, function: Callable[[], T], *, shared: bool = False) -> T:
    """Return `function()`, which the page needs: if it is stopped, the page ends."""
    items, _ = stream(label, key, lambda: [function()], shared=shared)
    if not items:
        st.stop()
    return items[0]


def stream(
    label: str,
    key: Hashable,
    produce: Callable[[], Iterable[T]],
    *,
    draw: Callable[[list[T]], object] | None = None,
    shared: bool = False,
) -> tuple[list[T], bool]:
    """Return what `produce()` yields, and whether that is all of it.

    `produce` runs in another thread, so it must not call Streamlit. `label` names the work to the
    user, once on a page; new work under a label ends the old. `key` holds all that the answer
    depends on. Only work that involves no upload may be `shared` between visitors.

    While the work lasts, `draw` is called with the items so far, each time there are more, so any
    keys that it uses must differ with their number. Its drawing is cleared at the end.
    """
    cache = _EVERYONES if shared else st.session_state.setdefault("mb.results", Memo(24, _ONE_PAGE))
    area = st.empty()
    if (items := cache.recall((label, key))) is not None:
        return items, True
    running = st.session_state.setdefault("mb.jobs", {})
    job = running.get(label)
    if job is None or job.key != key or job.abandoned:
        if job:
            job.stop()
        job = running[label] = jobs.Job(key, produce, visitor())
    if not job.wait(max(0, MOMENT - job.age)):
        _watch(job, label, area.container(), draw)
        area.empty()
    if job.finished or job.error:
        running.pop(label, None)
        if job.error:
            raise job.error
        cache.put((label, key), job.items, weight(st.session_state.get("mb.cells", 0)))
    else:
        with area.container(horizontal=True, vertical_alignment="center"):
            kept = " What was finished is shown." if job.items else ""
            st.markdown(f":material/stop_circle: Stopped: {text.plain(label)}.{kept}")
            st.button("Run again", key=f"again-{label}", on_click=running.pop, args=(label, None))
    return list(job.items), job.finished


def _watch(
    job: jobs.Job, label: str, area: DeltaGenerator, draw: Callable[[list[Any]], object] | None
) -> None:
    row = area.container(horizontal=True, vertical_alignment="center")
    bar = row.empty()
    row.button("Stop", key=f"stop-{label}", icon=":material/stop:", on_click=job.stop)
    partial, drawn, due = area.empty(), 0, 0.0
    second = -1
    while True:
        # A stream of updates would keep a slow browser from drawing the rest of the page.
        if int(job.age) > second:
            second = int(job.age)
            bar.progress(min(1.0, max(0.0, job.share or 0.0)), _status(job, label))
        visitor()  # Reading the session lets Streamlit end this run for a click.
        if draw and len(job.items) > drawn and job.age >= due:
            items, began = list(job.items), job.age
            with partial.container():
                draw(items)
            drawn, due = len(items), job.age + max(1.0, min(job.age / 2, 8), 4 * (job.age - began))
        if job.wait(0.15):
            return


def _status(job: jobs.Job, label: str) -> str:
    if kernels.compiling():
        return f"{progress.COMPILING} ({job.age:.0f} s)."
    doing = f": {job.doing}" if job.doing not in (None, label, progress.COMPILING) else ""
    return text.plain(f"{label}{doing} ({job.age:.0f} s)")
