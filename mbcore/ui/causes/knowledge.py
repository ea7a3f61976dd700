"""What the visitor knows beforehand: columns arranged in time, single edges, and files of both."""

from __future__ import annotations

import io
from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from mbcore.data.knowledge import Knowledge
from mbcore.reading.knowledge import knowledge_text, read_knowledge
from mbcore.ui.shell import controls, state
from mbcore.ui.shell.choice import Choice


def tiers(choice: Choice) -> None:
    """Offer a box for each tier, and one more at each end."""
    known, names = choice.settings.knowledge.tiers, choice.dataset.names
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.markdown(":small[**Order in time:** nothing causes what came before]", width="stretch")
        if known:
            st.button(":primary[Clear]", on_click=_change, kwargs={"tiers": ()}, type="tertiary")
        else:
            last = {"tiers": [[n for n in names if n != choice.target], [choice.target]]}
            st.button(
                ":primary[The target came last]", on_click=_change, kwargs=last, type="tertiary"
            )
    boxes = [(), *known, ()] if known else [(), ()]
    hints = ["Earlier still", *[""] * len(known), "Later"] if known else ["First", "Then"]
    for i, (tier, hint) in enumerate(zip(boxes, hints, strict=True)):
        controls.multiselect(
            hint or f"Tier {i}",
            names,
            tier,
            partial(_move, boxes, i),
            placeholder=f"{hint}…",
            label_visibility="collapsed",
            filter_mode="contains",
            key=f"tier-{i}",
        )


def _move(boxes: Sequence[Sequence[str]], place: int, members: Sequence[str]) -> None:
    """Make these a tier, taking them out of any other."""
    others = [[name for name in tier if name not in members] for tier in boxes]
    _change(tiers=[*others[:place], members, *others[place + 1 :]])


def edges(choice: Choice) -> None:
    """Offer to forbid or require an edge, to take one back, and to load or save it all."""
    known, names = choice.settings.knowledge, choice.dataset.names
    single, files = st.columns([3, 2], gap="medium")
    with single:
        form = controls.draft("edge", (choice.data_key, choice.target))
        with (
            st.form(form, border=False),
            st.container(horizontal=True, vertical_alignment="bottom"),
        ):
            ends = f"{form}-from", f"{form}-to"
            st.selectbox("From", names, key=ends[0], filter_mode="contains")
            st.selectbox(
                "To", names, names.index(choice.target), key=ends[1], filter_mode="contains"
            )
            for kind, label in (("forbidden", "Forbid"), ("required", "Require")):
                st.form_submit_button(label, on_click=_add, args=(kind, ends))
        for kind in ("forbidden", "required"):
            if pairs := getattr(known, kind):
                titles = {pair: " → ".join(pair) for pair in pairs}
                controls.multiselect(kind.capitalize(), titles, pairs, partial(_keep, kind))
    with files:
        controls.uploader(
            "Tiers and edges in Tetrad's format", partial(state.attempt, _load, names)
        )
        if known:
            text = knowledge_text(known)
            st.download_button("Save yours", text, "knowledge.txt", on_click="ignore")


def _add(kind: str, keys: Sequence[str]) -> None:
    """Add an edge, in place of anything else that was said of it."""
    edge, known = tuple(st.session_state[key] for key in keys), state.settings().knowledge
    parts = {k: [e for e in getattr(known, k) if e != edge] for k in ("forbidden", "required")}
    _change(**parts | {kind: [*parts[kind], edge]})


def _keep(kind: str, pairs: Sequence[tuple[str, str]]) -> None:
    _change(**{kind: pairs})


def _change(**parts: Any) -> None:
    """Leave the change to the top of the page, which says so if it contradicts the rest."""
    whole = state.settings().knowledge.as_options() | parts
    state.attempt(lambda: state.change(knowledge=Knowledge(**whole)))


def _load(names: Sequence[str], _: str, content: bytes) -> None:
    state.change(knowledge=read_knowledge(io.BytesIO(content), names))
