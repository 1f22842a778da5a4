"""Choosing what a report holds, and downloading it."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from dashboard.reports import WRITERS
from dashboard.reports.content import Audience, build_report
from dashboard.ui import show
from dashboard.ui.library import Library
from dashboard.ui.visit import kept
from engine.analysis import Analysis
from engine.cohort import CohortKey

_CONTENTS = {
    "Usual": "The web page names no student. The workbook lists them, with their clusters.",
    "With students": "Both list students, with their clusters and the borderlines.",
    "Share-safe": "Neither has any student, or any count from 1 to 9.",
}


def view_with_scope(library: Library, analysis: Analysis) -> None:
    scopes = {
        "This cohort": [analysis.cohort.key],
        "Every year of this course": library.years_of(analysis.cohort.key[0]),
        "Everything": list(library.entries),
    }
    view(library, scopes[st.radio("Report on", list(scopes), horizontal=True, **kept("report scope"))])


def view(library: Library, keys: Sequence[CohortKey]) -> None:
    contents = st.radio(
        "Contents", list(_CONTENTS), captions=list(_CONTENTS.values()), **kept("report contents")
    )
    settings, load = library.visit.settings, library.loader(keys)
    with_students = Audience.WITH_NEUTRAL_LABELS if library.visit.hide_names else Audience.WITH_STUDENTS

    def make(kind: str) -> bytes:
        audience = Audience.NO_STUDENTS if (contents, kind) == ("Usual", ".html") else with_students
        audience = Audience.SHARE_SAFE if contents == "Share-safe" else audience
        return WRITERS[kind](build_report(load(), settings, audience, synthetic=library.is_sample))

    with st.container(horizontal=True):
        show.download("Web page, for printing", partial(make, ".html"), "course-results.html")
        show.download("Excel workbook", partial(make, ".xlsx"), "course-results.xlsx")
