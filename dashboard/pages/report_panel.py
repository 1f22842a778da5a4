"""Choosing what a report holds, and downloading it."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from dashboard.pages.kit import show
from dashboard.pages.state.screen import Library
from dashboard.pages.state.visit import kept
from dashboard.reports import WRITERS
from dashboard.reports.content import audience_for, build_report
from engine.domination.analysis import Analysis
from engine.model.cohort import CohortKey

_CONTENTS = {
    "Usual": "The web page names no student. The workbook lists them, with their clusters.",
    "With students": "Both list students, with their clusters and the borderlines.",
    "Share-safe": "Neither has any student, or any count from 1 to 9.",
}


def view_with_scope(library: Library, analysis: Analysis) -> None:
    scopes = library.scopes()
    view(library, scopes[st.radio("Report on", list(scopes), horizontal=True, **kept("report scope"))])


def view(library: Library, keys: Sequence[CohortKey]) -> None:
    contents = st.radio(
        "Contents", list(_CONTENTS), captions=list(_CONTENTS.values()), **kept("report contents")
    )
    settings, load = library.visit.settings, library.loader(keys)
    hidden = library.visit.hide_names

    def make(kind: str) -> bytes:
        audience = audience_for(
            kind, names=contents == "With students", share_safe=contents == "Share-safe", hidden=hidden
        )
        return WRITERS[kind](build_report(load(), settings, audience, synthetic=library.is_sample))

    with st.container(horizontal=True):
        show.download("Web page, for printing", partial(make, ".html"), "course-results.html")
        show.download("Excel workbook", partial(make, ".xlsx"), "course-results.xlsx")
