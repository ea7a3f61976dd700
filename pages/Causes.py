"""Causes: which features are causes, and which still predict when the world changes?"""

import streamlit as st

from mbcore.ui.causes import intervene, knowledge, parts, roles
from mbcore.ui.shell import controls, frame
from mbcore.view import export
from mbcore.view.causes import report

with frame.page("Causes") as choice:
    network, target = choice.network, choice.target
    parts.style()
    with st.container(horizontal=True, vertical_alignment="center"):
        heading = st.container()
        views = {"intervene": "Change the world", "roles": "Find the causes"}
        intervening = network and controls.switch("task", "View", views) == "intervene"
    with heading:
        question = f"What still predicts {target}?" if intervening else f"What causes {target}?"
        frame.heading(question, choice.title)

    def download() -> None:
        if (found := roles.for_report(choice)) is None:
            return
        more = [report.intervention(network, intervene.shift(choice, network))] if network else []
        st.caption("One page with the roles and their tests, and all else that is shown here.")
        st.download_button(
            "Report",
            lambda: report.report(found, choice.title, *more).encode(errors="backslashreplace"),
            export.file_name(f"causes of {target}", "report"),
            "text/html",
            on_click="ignore",
            type="primary",
            icon=":material/download:",
        )

    if network and intervening:
        with frame.guard():
            intervene.view(choice, network)
        frame.tabs({"How it works": lambda: st.markdown(intervene.HOW), "Download": download})
    else:
        tabs = {"Forbid or require edges": lambda: knowledge.edges(choice)}
        if roles.view(choice):
            tabs |= {"Notes": lambda: roles.notes(choice), "Download": download}
            if choice.settings.environment:
                tabs = {"Each environment left out": lambda: roles.skill(choice), **tabs}
        frame.tabs(tabs)
