"""The true graph: a network's own, or one attached to an uploaded table."""

from __future__ import annotations

from functools import partial

import networkx as nx
import streamlit as st

from mbcore.networks.network import Network
from mbcore.ui.data import columns
from mbcore.ui.shell import controls, graphs, state, switching, text
from mbcore.ui.shell.choice import Choice
from mbcore.view.columns import probability_table
from mbcore.view.graph import layout
from mbcore.view.graph.blanket import true_panel

_FORMATS = """
| Format | Looks like |
|---|---|
| Edge list | `Smoking -> Cancer` or `Smoking,Cancer`, one edge to a line |
| Adjacency matrix | 0 and 1, from row to column, with names or in the table's order |
| Tetrad | `Graph Nodes:` and `Graph Edges:` |
| DOT, GraphML | A drawing of a directed graph, such as Explore exports |
| BIF, Hugin, GeNIe, XMLBIF | A Bayesian network, of which only the edges are used |
"""


def drawing(truth: nx.DiGraph, target: str, reach: int, pick: bool = True) -> None:
    """Draw a true graph around the target."""
    positions = layout.around(truth, target, reach=reach)
    graphs.show(
        [true_panel(truth, target, positions, positions)],
        "truth",
        on_pick=(lambda name: state.change(target=name)) if pick else None,
        height=420,
        hint="Click a variable to make it the target." if pick else "",
    )


def network_panel(choice: Choice, network: Network) -> None:
    """Draw the network that the rows come from, with the target's probability table."""
    picture, facts = st.columns([3, 2])
    with facts:
        size = f"{len(network.graph):,} variables and {network.graph.size():,} edges."
        st.markdown(f"{text.plain(network.description)} {size}")
        reach = graphs.reach(network.graph, choice.target)
        st.caption(f"How {text.name(choice.target)} is drawn, given its parents")
        table = probability_table(network, choice.target)
        st.dataframe(table, hide_index=True, **columns.fitted(table, 9))
        st.caption(text.plain(network.credit))
    with picture:
        drawing(network.graph, choice.target, reach)


def upload_panel(choice: Choice) -> None:
    """Let the visitor attach a true graph to their table, or take it away."""
    truth = choice.dataset.truth
    left, right = st.columns([3, 2])
    with right:
        attach = partial(state.attempt, switching.attach_truth)
        controls.uploader("A true graph over this table's columns", attach, max_upload_size=20)
        if truth is not None and (file := choice.settings.truth):
            size = f"{len(truth):,} variables and {truth.size():,} edges"
            st.markdown(f"Attached: {text.name(file.name)}, with {size}.")
            reach = graphs.reach(truth, choice.target)
            st.button("Remove the true graph", on_click=state.change, kwargs={"truth": None})
    with left:
        if truth is None:
            st.markdown(
                "If you know the causal graph behind this table, attach it. Every page then "
                "scores its result, and traces each error to its cause."
            )
            st.markdown(_FORMATS)
        else:
            drawing(truth, choice.target, reach)
