"""Cached computing for pages: a progress bar after a moment, Stop, and partial results."""

from __future__ import annotations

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


class Stopped(Exception):
    """The visitor stopped work that the page needs. `frame.guard` ends its block quietly."""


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
    for kind in ("results", "figures", "problems"):
        st.session_state.pop(f"mb.{kind}", None)
    for job in st.session_state.pop("mb.jobs", {}).values():
        job.stop()


def run(label: str, key: Hashable, function: Callable[[], T], *, shared: bool = False) -> T | None:
    """Return `function()`, or None if the user stopped it. See `stream`."""
    items, _ = stream(label, key, lambda: [function()], shared=shared)
    return items[0] if items else None


def need(label: str, key: Hashable, function: Callable[[], T], *, shared: bool = False) -> T:
    """Return `function()`, which the page needs, or raise `Stopped`."""
    items, _ = stream(label, key, lambda: [function()], shared=shared)
    if not items:
        raise Stopped
    return items[0]


def stream(
    label: str,
    key: Hashable,
    produce: Callable[[], Iterable[T]],
    *,
    draw: Callable[[list[T]], object] | None = None,
    shared: bool = False,
    light: bool = False,
) -> tuple[list[T], bool]:
    """Return what `produce()` yields, and whether that is all of it.

    `produce` runs in another thread, so it must not call Streamlit. `label` names the work to the
    user; new work under a label ends the old, though what Stop kept stays. `key` holds all that the
    answer depends on. Only work that involves no upload may be `shared` between visitors. An answer
    that is `light` holds only a few figures and no rows, so it is kept for much longer.

    While the work lasts, `draw` is called with the items so far, each time there are more, so any
    keys that it uses must differ with their number. Its drawing is cleared at the end.
    """
    cache = _cache(shared, light)
    area = st.empty()
    if (items := cache.recall((label, key))) is not None:
        return items, True
    name = (label, key)
    job, known = _job(label, key, produce), st.session_state["mb.jobs"]
    if not job.wait(max(0, MOMENT - job.age)):
        _watch(job, label, area.container(), draw)
        area.empty()
    if job.finished or job.error:
        known.pop(name, None)
        if job.error:
            raise job.error
        cache.put(name, job.items, 1 if light else weight(st.session_state.get("mb.cells", 0)))
    else:
        with area.container(horizontal=True, vertical_alignment="center"):
            kept = " What was finished is shown." if job.items else ""
            st.markdown(f":material/stop_circle: Stopped: {text.plain(label)}.{kept}")
            own = f"again-{uuid.uuid4().hex}"  # A page may ask for the same work twice.
            st.button("Run again", key=own, on_click=known.pop, args=(name, None))
    return list(job.items), job.finished


def start(
    label: str,
    key: Hashable,
    produce: Callable[[], Iterable[Any]],
    *,
    shared: bool = False,
    light: bool = False,
) -> bool:
    """Set work going, and say whether it is done. `stream` with the same arguments collects it."""
    known = _cache(shared, light).get((label, key)) is not None
    return known or _job(label, key, produce).finished


def _cache(shared: bool, light: bool) -> Memo:
    if light and not shared:
        return st.session_state.setdefault("mb.figures", Memo(256))
    return _EVERYONES if shared else st.session_state.setdefault("mb.results", Memo(24, _ONE_PAGE))


def _job(label: str, key: Hashable, produce: Callable[[], Iterable[Any]]) -> jobs.Job:
    """Return the job that is running or was stopped for this work, or else start one."""
    known = st.session_state.setdefault("mb.jobs", {})
    job = known.get((label, key))
    if job is None or job.abandoned:
        for name, other in list(known.items()):
            if (name[0] == label and not other.stopped) or len(known) > _ONE_PAGE:
                known.pop(name).stop()
        job = known[label, key] = jobs.Job(produce, visitor())
    return job


def _watch(
    job: jobs.Job, label: str, area: DeltaGenerator, draw: Callable[[list[Any]], object] | None
) -> None:
    row = area.container(horizontal=True, vertical_alignment="center")
    bar = row.empty()
    row.button("Stop", key=f"stop-{id(job)}", icon=":material/stop:", on_click=job.stop)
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
