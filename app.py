"""Explore: which features, and are they right?"""

import streamlit as st

from mbcore.ui.explore import parts
from mbcore.ui.shell import frame

with frame.page("Explore") as choice:
    blanket = parts.find(choice)
    with st.container():
        reach = parts.header(choice, blanket)
    parts.picture(choice, blanket, reach)
    frame.tabs(parts.panels(choice, blanket))
