"""MICI: what is relevant, what is redundant, and what is the causal graph?"""

import streamlit as st

from mbcore.ui.shell import frame, graphs, state, text, work
from mbcore.view import summary
from mbcore.view.graph.mici import STAGES, Analysis

with frame.page("MICI", method="mici") as choice:
    result = choice.select()
    analysis = work.need(
        "Learning the graph", choice.key, lambda: Analysis(result), shared=not choice.private
    )

    top = st.container(horizontal=True, vertical_alignment="center")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="sentence"):
        st.markdown(analysis.headline(text.names), width="stretch")
        reach = graphs.reach(analysis.truth or analysis.learnt, choice.target)
    panels = analysis.panels(reach)
    with top:
        frame.heading(f"What is relevant to {choice.target}?", choice.title)
        counts = {label: f"{count:,}" for label, count in analysis.counts().items()}
        frame.figures(counts | analysis.differing(panels[0]))

    ranking, drawing = st.columns([1, 3], gap="xsmall")
    ranking.html(analysis.ranking())
    with drawing:
        graphs.show(
            panels,
            "mici",
            on_pick=lambda name: state.change(target=name),
            height=410,
            edge_legend=analysis.edge_legend(panels[0]),
            hint="A line with no arrow is an edge that the data cannot direct. "
            "Click a variable to make it the target.",
        )

    if assumed := summary.arrows(result):
        st.caption(f"{assumed} The Causes page allows for hidden causes.")

    def edges() -> None:
        if analysis.differences:
            st.caption("Over the whole graph, in view or not:")
            frame.figures({words: f"{n:,}" for words, n in analysis.edge_counts().items()})
        st.dataframe(analysis.edge_table(), hide_index=True)

    def how() -> None:
        frame.notes(result.notes)
        st.markdown(STAGES)

    bits = {"Bits": st.column_config.NumberColumn(format="%.4f")}
    frame.tabs(
        {
            "How it works": how,
            "Every feature": lambda: st.dataframe(
                analysis.table(), hide_index=True, column_config=bits
            ),
            "Every edge": edges,
        }
    )
