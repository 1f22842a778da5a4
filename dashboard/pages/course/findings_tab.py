"""What needs attention in this cohort."""

import streamlit as st

from dashboard.pages import finding_panel
from dashboard.pages.kit import show
from dashboard.pages.state.screen import Screen
from dashboard.pages.state.visit import kept
from dashboard.presentation.findings.finding_sentences import NOTHING_STANDS_OUT, in_a_word
from engine.domination.analysis import Analysis
from engine.findings.topics import topic_of

CHOSEN_KEY = "finding"


def view(screen: Screen, analysis: Analysis) -> None:
    if not (findings := {topic_of(item): item for item in screen.findings()}):
        show.caption(NOTHING_STANDS_OUT)
        return
    topic = next(iter(findings))
    if len(findings) > 1:
        topic = st.selectbox(
            "Finding",
            list(findings),
            format_func=lambda topic: in_a_word(findings[topic]),
            **kept(CHOSEN_KEY, topic, findings),
        )
    finding_panel.view(screen, findings[topic])
