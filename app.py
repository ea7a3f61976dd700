"""Explore: which features, and are they right?"""

import streamlit as st

from mbcore.ui.explore import parts
from mbcore.ui.shell import frame

with frame.page("Explore") as choice:
    blanket = parts.find(choice)
    with st.container():
        layout = parts.header(choice, blanket)
    with st.container():
        finish_picture = parts.picture(choice, blanket, layout)
    frame.tabs(parts.panels(choice, blanket))
    finish_picture()
