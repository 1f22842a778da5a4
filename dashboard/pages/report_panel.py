"""Choosing what a report holds, and downloading it."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from dashboard.department import exporting
from dashboard.department.desk import CohortRef
from dashboard.pages.kit.downloads import download_button
from dashboard.pages.state.screen import SCOPE_LABELS, Scope, Screen
from dashboard.pages.state.visit import kept
from dashboard.reports.audience import Contents
from engine.domination.analysis import Analysis
from engine.results.mark_sheet import USUAL_MARGIN

MARGIN_KEY = "margin"
_CONTENTS = {
    Contents.USUAL: ("Usual", "The web page names no student. The workbook lists them, with their results."),
    Contents.WITH_STUDENTS: (
        "With students",
        "Both list students, with their results, borderlines and clusters.",
    ),
    Contents.SHARE_SAFE: ("Share-safe", "Neither has any student, or any count from 1 to 9."),
}


def view_with_scope(screen: Screen, analysis: Analysis) -> None:
    scope = st.radio(
        "Report on",
        Scope,
        format_func=SCOPE_LABELS.__getitem__,
        horizontal=True,
        **kept("report scope", Scope.COHORT),
    )
    view(screen, screen.within(scope))


def view(screen: Screen, refs: Sequence[CohortRef]) -> None:
    contents = st.radio(
        "Contents",
        Contents,
        format_func=lambda each: _CONTENTS[each][0],
        captions=[caption for _, caption in _CONTENTS.values()],
        **kept("report contents", Contents.USUAL),
    )
    make = partial(
        exporting.report,
        screen.desk,
        refs,
        screen.settings,
        contents,
        hide_names=screen.visit.hide_names,
        margin=screen.visit.kept.get(MARGIN_KEY, USUAL_MARGIN),
    )
    with st.container(horizontal=True):
        download_button("Web page, for printing", partial(make, ".html"), key="web page")
        download_button("Excel workbook", partial(make, ".xlsx"), key="workbook")
