"""After an upload: what was understood, what must be asked, and then saving or just analysing."""

from functools import partial

import streamlit as st

from dashboard.department.uploads import Upload, UploadedSheet
from dashboard.pages import upload_box
from dashboard.pages.data_page import corrections, questions, saving
from dashboard.pages.kit import show
from dashboard.pages.state.screen import Library
from dashboard.pages.state.visit import Page, Visit, bound, kept
from dashboard.presentation.keeping.upload_tables import cohorts_found, first_students
from dashboard.presentation.kit.phrases import counted, joined
from data.extraction.problems import ReadError
from data.joining.merging import combine
from engine.model.cohort import Cohort
from engine.model.errors import InputError
from engine.model.years import year_order


def view(library: Library) -> None:
    visit = library.visit
    if visit.hide_names:
        show.headline("Checking an upload shows students' names. Switch off “Hide names” to go on.")
        return
    top = st.container()
    for upload in visit.uploads:
        if upload.refusal:
            show.note(upload.refusal, "problem")
        for sheet in upload.sheets:
            with st.container(border=True):
                _sheet(library, upload, sheet)
    upload_box.view(visit, "Add more files")
    with top:
        _decide(library)


def _decide(library: Library) -> None:
    visit = library.visit
    sheets = [sheet for upload in visit.uploads for sheet in upload.sheets if sheet.wanted]
    questions_left = sum(len(sheet.reading.problems) for sheet in sheets)
    cohorts: tuple[Cohort, ...] = ()
    if questions_left:
        show.headline(
            f"Before this can be analysed, {counted(questions_left, 'problem')} below must be settled."
        )
    elif not sheets:
        show.headline("There is nothing to analyse yet. See why below, or add another file.")
    elif cohorts := _combined(sheets):
        show.headline(
            f"Ready: {counted(len(cohorts), 'cohort')}. Check below what was understood, and go on."
        )
    details, buttons = st.container(), st.container(horizontal=True)
    if already_open := [each.title for each in cohorts if each.key in visit.unsaved]:
        with details:
            show.caption(f"This takes the place of {joined(already_open)}, which you opened without saving.")
    if cohorts and saving.offer(visit, cohorts, details, buttons):
        _open(visit, cohorts)
    if cohorts and buttons.button(
        "Analyse without saving", type="secondary" if visit.workspace else "primary"
    ):
        visit.unsaved |= {each.key: each for each in cohorts}
        _open(visit, cohorts)
    buttons.button("Discard the upload", on_click=visit.uploads.clear)


def _combined(sheets: list[UploadedSheet]) -> tuple[Cohort, ...]:
    cohorts = [cohort for sheet in sheets for cohort in sheet.cohorts]
    try:
        try:
            combined, notes = combine(cohorts, duplicates=None)
        except ReadError as clashes:
            show.paragraphs((problem.message for problem in clashes.problems), "problem")
            choice = st.radio(
                "Which score counts?",
                list(questions.DUPLICATES),
                None,
                questions.DUPLICATES.__getitem__,
                **kept(f"clash {sheets[0].key}"),
            )
            combined, notes = combine(cohorts, duplicates=choice) if choice else ((), [])
    except InputError as error:
        show.note(str(error), "problem")
        return ()
    show.paragraphs(notes, "caption")
    return combined


def _open(visit: Visit, cohorts: tuple[Cohort, ...]) -> None:
    visit.uploads, visit.wants_sample, visit.chosen = [], False, cohorts[0].key
    visit.go_to(Page.COURSE if len(cohorts) == 1 else Page.OVERVIEW)


def _sheet(library: Library, upload: Upload, sheet: UploadedSheet) -> None:
    reading, layout = sheet.reading, sheet.reading.layout
    left, right = st.columns([4, 1], vertical_alignment="center")
    right.toggle("Use it", **bound(f"use {sheet.key}", sheet.wanted, partial(setattr, sheet, "wanted")))
    with left:
        show.note(reading.source, "strong")
    if not sheet.wanted:
        show.caption("Passed over." if reading.is_table else "Passed over, as it holds no table of scores.")
        return
    if layout and reading.is_table:
        understood = (
            f"Read as {layout.platform.description}, with its headings in row {layout.header_row + 1}."
        )
        show.paragraphs([understood, *reading.notes], "caption")
    questions.view(upload, sheet)
    if cohorts := sheet.cohorts:
        _naming(library, upload, sheet)
        show.long_table(cohorts_found(cohorts))
        show.caption(f"The first students of {cohorts[0].title}, in percent:")
        show.table(first_students(cohorts[0]))
    corrections.view(upload, sheet)


def _naming(library: Library, upload: Upload, sheet: UploadedSheet) -> None:
    known = {
        "course": sorted({entry.course for entry in library.own_entries}, key=str.casefold),
        "year": sorted({entry.year for entry in library.own_entries} - {""}, key=year_order, reverse=True),
    }
    for column, (field, offered) in zip(st.columns(2, gap="medium"), known.items(), strict=True):
        if (as_read := sheet.as_read(field)) is None:
            continue
        rename, row = partial(upload.rename, sheet, field), column.container(horizontal=True)
        typed = bound(f"{field} {sheet.key}", sheet.naming.get(field, as_read), rename)
        row.text_input(f"Which {field}?", placeholder=as_read or "Such as 2025/26", live=True, **typed)
        if offered:
            chosen = bound(f"known {field} {sheet.key}", None, rename)
            row.selectbox(f"Or a {field} you have", offered, None, placeholder="Choose", width=170, **chosen)
