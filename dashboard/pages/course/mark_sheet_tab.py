"""What each student got, and who is on a borderline."""

from functools import partial

import numpy as np
import streamlit as st

from dashboard.department import exporting
from dashboard.department.typed_input import matching_labels
from dashboard.pages import student_decision
from dashboard.pages.kit import show
from dashboard.pages.kit.downloads import download_button, list_with_download
from dashboard.pages.kit.number_box import kept_number
from dashboard.pages.report_panel import MARGIN_KEY
from dashboard.pages.state.screen import Screen
from dashboard.pages.state.visit import kept
from dashboard.presentation.kit.phrases import counted
from dashboard.presentation.results import mark_sheet_tables, rule_sentences
from dashboard.presentation.results.result_sentences import where_results_come_from
from engine.domination.analysis import Analysis
from engine.model.student import CohortRow, CohortRows
from engine.numeric.arrays import Flags
from engine.results.attempts import Result
from engine.results.borderlines import USUAL_MARGIN, find_borderlines
from engine.results.mark_sheet import MarkSheet

_EVERYONE = "Everyone"


def view(screen: Screen, analysis: Analysis) -> None:
    sheet = screen.sheet()
    source = where_results_come_from(sheet)
    show.caption(source)
    rows = _filtered(screen, sheet)
    listing = mark_sheet_tables.full_sheet(sheet, rows)
    show.long_table(listing, empty="No student matches.", rows_in_view=14)
    everyone = len(sheet.cohort.students)
    shown = (
        f"All {counted(everyone, 'student')}."
        if len(rows) == everyone
        else f"{len(rows):,} of {everyone:,} students."
    )
    rules = rule_sentences.in_full(sheet.cohort.rules) if sheet.cohort.rules else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        download_button(
            "Download the mark sheet",
            partial(exporting.sheet, screen.chosen, "mark sheet", listing, [shown, source, rules]),
            key="mark sheet",
            disabled=not len(rows),
        )
        show.caption(f"{shown} Click a heading to sort.")
    student_decision.view(screen, [(sheet, CohortRow(row)) for row in rows.tolist()])
    if sheet.has_results:
        borderlines(screen, sheet)


def _filters(sheet: MarkSheet) -> dict[str, Flags]:
    everyone = {_EVERYONE: np.ones(len(sheet.totals), dtype=bool)}
    if sheet.progress.is_under_way:
        return everyone | {"On course to fail": sheet.on_course_to_fail}
    results = {"Passed": Result.PASS, "Failed": Result.FAIL, "Incomplete": Result.INCOMPLETE}
    return everyone | {name: np.asarray(sheet.results == result) for name, result in results.items()}


def _filtered(screen: Screen, sheet: MarkSheet) -> CohortRows:
    left, middle, right = st.columns([3, 2, 2], vertical_alignment="bottom")
    filters = {name: flags for name, flags in _filters(sheet).items() if flags.any()}
    shown = left.segmented_control(
        "Show", list(filters), required=True, **kept("result filter", _EVERYONE, filters)
    )
    grades = [name for name, count in reversed(sheet.grade_counts.items()) if count]
    chosen = (
        middle.multiselect("Grades", grades, placeholder="All", **kept("grade filter", [], grades))
        if grades
        else []
    )
    search = right.text_input(
        "Find a student",
        placeholder="Part of a name or ID",
        **kept(f"find in sheet {screen.visit.hide_names}", ""),
    )
    wanted = matching_labels(sheet.cohort.students.labels, search)
    wanted &= filters[shown or _EVERYONE]
    if chosen:
        wanted &= np.isin(sheet.grades, chosen)
    return CohortRows(np.flatnonzero(wanted))


def borderlines(screen: Screen, sheet: MarkSheet) -> None:
    heading = st.container()
    margin = kept_number(
        "Points from the pass mark, a grade or a hurdle", USUAL_MARGIN, key=MARGIN_KEY, width=320
    )
    near = find_borderlines(sheet, margin)
    heading.subheader(
        f"On a borderline: {counted(len({each.row for each in near}), 'student')}", anchor=False
    )
    list_with_download(screen, mark_sheet_tables.borderlines(sheet, near), "borderlines")
