"""Steps: how did the method get there?"""

import streamlit as st

from mbcore.methods.registry import METHODS
from mbcore.ui.explore import why
from mbcore.ui.shell import charts, frame, player, state
from mbcore.view.charts import scores
from mbcore.view.graph.blanket import Blanket

with frame.page("Steps") as choice:
    title, result = METHODS[choice.method].title, choice.select()
    question = f"How did {title} get there?"
    if player.plays(choice.method):
        with st.container(horizontal=True, vertical_alignment="center"):
            frame.heading(question, "Press → or play. Click any variable for why.")
            player.download(result)
        player.show(result, "player", fills=True)
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            frame.heading(question, "It goes by scores, not tests, so it has no steps to play.")
            st.button("Watch DCMB instead", on_click=state.change, kwargs={"method": "dcmb"})
        ranking, reasons = st.columns(2, gap="medium")
        with ranking:
            measure = "probability of being in the blanket" if result.probabilities else "score"
            charts.show(scores.bars(Blanket(result), measure, charts.dark()), "scores")
        with reasons:
            why.panel(result)
