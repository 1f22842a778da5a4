"""What is loaded, and how do I add to it, correct it or remove it?"""

import streamlit as st

from dashboard.pages import upload_box
from dashboard.pages.data_page import loaded, review
from dashboard.pages.kit import show
from dashboard.pages.state.screen import Library
from dashboard.presentation.keeping.saving_sentences import what_is_loaded
from data.exports.template import template_workbook

_FORMATS = (
    "CSV, Excel or OpenDocument, as it comes from Canvas, Moodle, Blackboard, Brightspace, Gradescope or "
    "Google Classroom, or as you keep it by hand."
)


def view(library: Library) -> None:
    visit = library.visit
    show.title("Data")
    if visit.uploads:
        review.view(library)
        return
    saved = len(library.own_entries) - len(visit.unsaved)
    show.headline(what_is_loaded(saved, len(visit.unsaved), can_save=visit.workspace is not None))
    upload_box.view(visit, "Add grade spreadsheets")
    left, right = st.columns([3, 1], vertical_alignment="center")
    left.caption(_FORMATS)
    with right:
        show.download("Download a template", template_workbook, "template.xlsx")
    if not library.is_sample:
        loaded.view(library)
    if visit.workspace:
        show.caption(f"The workspace is the file {visit.workspace.path}. It never leaves this computer.")
