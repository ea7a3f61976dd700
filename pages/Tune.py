"""Tune: what do k_or and k_and change, and which values should I use?"""

import streamlit as st

from mbcore.ui.shell import controls, frame
from mbcore.ui.tune import all_targets, annealing, the_map

VIEWS = {
    "map": ("The map", the_map.show),
    "walks": ("Self-tuning", annealing.show),
    "surfaces": ("All targets", all_targets.surfaces),
    "conjectures": ("Conjectures", all_targets.conjectures),
}

with frame.page("Tune", method="dcmb") as choice:
    with st.container(horizontal=True, vertical_alignment="center"):
        frame.heading("What does k change, and which should I use?")
        show = controls.view(VIEWS)
    show(choice)
