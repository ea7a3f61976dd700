"""Lessons: what should I show, or try, first?"""

import streamlit as st

from mbcore.ui.lessons import examples, practice, reader
from mbcore.ui.shell import controls, frame

VIEWS = {
    "lessons": ("Lessons", reader.contents),
    "practice": ("Practice", practice.exercises),
    "homework": ("Homework", practice.sheets),
    "find": ("Find me an example", examples.finder),
    "rules": ("Four rules", examples.four_rules),
    "relevancy": ("Where errors lie", examples.relevancy),
}

with frame.page("Lessons", method="dcmb") as choice:
    if lesson := reader.current():
        reader.show(choice, lesson)
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            frame.heading("What should I try first?")
            show = controls.view(VIEWS)
        show(choice)
