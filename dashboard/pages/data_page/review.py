"""After an upload: what was understood, what must be asked, and then saving or just analysing."""

from functools import partial

import streamlit as st

from dashboard.department import importing
from dashboard.department.desk import Shelf
from dashboard.department.uploads import Upload, UploadedSheet, combine_sheets
from dashboard.pages import upload_box
from dashboard.pages.data_page import corrections, questions, saving
from dashboard.pages.kit import show
from dashboard.pages.state.screen import Screen
from dashboard.pages.state.visit import Page, Visit, bound, kept, problems_told_to
from dashboard.presentation.keeping.upload_tables import cohorts_found, first_students
from dashboard.presentation.kit.phrases import counted, joined
from engine.model.cohort import Cohort
from engine.model.errors import InputError
from engine.model.identity import CohortId
from engine.model.years import year_order


def view(screen: Screen) -> None:
    visit = screen.visit
    if visit.hide_names:
        show.headline("Checking an upload shows students' names. Switch off “Hide names” to go on.")
        return
    top = st.container()
    for upload in visit.desk.uploads:
        if upload.refusal:
            show.note(upload.refusal, "problem")
        for sheet in upload.sheets:
            with st.container(border=True):
                _sheet(screen, upload, sheet)
    upload_box.view(visit, "Add more files")
    with top:
        _decide(screen)


def _decide(screen: Screen) -> None:
    visit, desk = screen.visit, screen.desk
    sheets = [sheet for upload in desk.uploads for sheet in upload.sheets if sheet.wanted]
    questions_left = sum(len(sheet.reading.problems) for sheet in sheets)
    cohorts: tuple[Cohort, ...] = ()
    if questions_left:
        show.headline(
            f"Before this can be analysed, {counted(questions_left, 'problem')} below must be settled."
        )
    elif not sheets:
        show.headline("There is nothing to analyse yet. See why below, or add another file.")
    elif cohorts := _combined(visit, sheets):
        show.headline(
            f"Ready: {counted(len(cohorts), 'cohort')}. Check below what was understood, and go on."
        )

    def go_on(opened: list[CohortId]) -> None:
        desk.uploads = [each for each in desk.uploads if all(each is not done for done in under_review)]
        visit.wants_sample, visit.chosen = False, opened[-1]
        visit.next_page = Page.COURSE if len(opened) == 1 else Page.OVERVIEW

    def open_unsaved() -> None:
        go_on(importing.open_unsaved(desk, cohorts))

    under_review, details, buttons = list(desk.uploads), st.container(), st.container(horizontal=True)
    if cohorts:
        unsaved = {ref.entry.key for ref in screen.own if ref.shelf is Shelf.UNSAVED}
        if already_open := [each.title for each in cohorts if each.key in unsaved]:
            with details:
                show.caption(f"Analysing without saving replaces {joined(already_open)}, which is open now.")
        with problems_told_to(partial(show.note, kind="problem")):
            saving.offer(screen, cohorts, details, buttons, go_on)
        buttons.button(
            "Analyse without saving",
            type="secondary" if desk.saved else "primary",
            key=f"open {hash(tuple(each.revision for each in cohorts))}",
            on_click=visit.action(open_unsaved),
        )
    buttons.button("Discard the upload", on_click=desk.uploads.clear)


def _combined(visit: Visit, sheets: list[UploadedSheet]) -> tuple[Cohort, ...]:
    key = f"clash {sheets[0].key}"
    try:
        combined = combine_sheets(sheets, visit.kept.get(key))
    except InputError as error:
        show.note(str(error), "problem")
        return ()
    if combined.clashes:
        show.paragraphs(combined.clashes, "problem")
        st.radio(
            "Which score counts?",
            list(questions.DUPLICATES),
            None,
            questions.DUPLICATES.__getitem__,
            **kept(key, None),
        )
    show.paragraphs(combined.notes, "caption")
    return combined.cohorts


def _sheet(screen: Screen, upload: Upload, sheet: UploadedSheet) -> None:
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
        _naming(screen, upload, sheet)
        show.long_table(cohorts_found(cohorts))
        show.caption(f"The first students of {cohorts[0].title}, in percent:")
        show.table(first_students(cohorts[0]))
    corrections.view(upload, sheet)


def _naming(screen: Screen, upload: Upload, sheet: UploadedSheet) -> None:
    known = {
        "course": sorted({ref.course for ref in screen.own}, key=str.casefold),
        "year": sorted({ref.entry.year for ref in screen.own} - {""}, key=year_order, reverse=True),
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
