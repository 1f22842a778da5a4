"""Students and scores that someone may want to act on."""

import numpy as np
import streamlit as st

from dashboard.pages.course.mark_sheet_tab import borderlines
from dashboard.pages.kit import show
from dashboard.pages.kit.downloads import list_with_download
from dashboard.pages.kit.number_box import kept_number
from dashboard.pages.state.caches import remembered
from dashboard.pages.state.screen import Screen
from dashboard.presentation.findings.evidence import suspects
from dashboard.presentation.groups import student_tables
from dashboard.presentation.groups.group_sentences import to_act_on
from dashboard.presentation.results import mark_sheet_tables
from dashboard.presentation.results.result_sentences import where_results_come_from
from engine.domination.analysis import Analysis
from engine.findings.inspection import Inspection
from engine.findings.near_cuts import just_under_a_cut
from engine.model.student import CohortRows
from engine.results.attempts import Result


def view(screen: Screen, analysis: Analysis) -> None:
    answer_place = st.container()
    absent = student_tables.absences(analysis)
    sheet = screen.sheet()
    surprising = remembered(
        lambda: suspects(Inspection(sheet)), "suspects", *screen.depending_on([screen.chosen])
    )
    is_under_way = sheet.progress.is_under_way
    rows = (
        CohortRows(np.flatnonzero(sheet.on_course_to_fail))
        if is_under_way
        else sheet.students_with(Result.FAIL)
    )
    failing = mark_sheet_tables.full_sheet(sheet, rows)
    st.subheader("On course to fail" if is_under_way else "Failed", anchor=False)
    show.caption(where_results_come_from(sheet))
    list_with_download(screen, failing, "failed")

    if sheet.has_results:
        borderlines(screen, sheet)

    st.subheader("Absent scores", anchor=False)
    list_with_download(screen, absent, "absent scores")

    st.subheader("Scores out of character", anchor=False)
    show.caption(
        "Far from the student's other work, and like a slip of the hand or enough to decide their result."
    )
    list_with_download(screen, surprising, "surprising scores")

    st.subheader("Just under a category's cut", anchor=False)
    show.caption(
        "These are the categories in the sidebar. They sort students into groups, and decide no result."
    )
    margin = kept_number("Points under the cut", 1, key="under", width=220)
    near = just_under_a_cut(analysis, margin)
    list_with_download(screen, student_tables.under_a_cut(analysis, near), "under a cut")
    with answer_place:
        show.headline(to_act_on(0 if is_under_way else len(failing), len(absent), len(surprising)))
