"""Compare: how do the methods differ on this data?"""

import streamlit as st

from mbcore.ui.compare import setup, views
from mbcore.ui.shell import frame

with frame.page("Compare") as choice:
    top = st.container(horizontal=True, vertical_alignment="center", wrap=False)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        by_truth = setup.judge(choice)
        methods = setup.methods(choice)
        with st.popover("Design", icon=":material/tune:"):
            design = setup.details(choice, methods, by_truth)
    with top:
        frame.heading("How do the methods differ?", design.describe(choice))
    views.show(choice, design)
