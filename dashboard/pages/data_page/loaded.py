"""The cohorts that are loaded: rename, export, save and delete."""

import io
from collections.abc import Callable
from dataclasses import replace

import pandas as pd
import streamlit as st

from dashboard.pages.data_page import saving
from dashboard.pages.kit import show
from dashboard.pages.state.screen import Library
from dashboard.presentation.keeping.saving_sentences import contents
from dashboard.presentation.kit.listing import Column, Listing
from dashboard.presentation.kit.phrases import counted
from data.exports.long_csv import write_long_csv
from data.language.text import tidy
from engine.model.cohort import Cohort, CohortKey, Component
from engine.model.errors import InputError


def view(library: Library) -> None:
    st.header("What is loaded", anchor=False)
    entries, hidden = library.entries, library.visit.hide_names
    show.long_table(
        Listing(
            Column("Course", (each.course for each in entries.values())),
            Column("Year", (each.year for each in entries.values())),
            Column("Kept", ("Saved" if library.is_saved(key) else "For this visit only" for key in entries)),
        )
    )
    without = ", without names" * hidden
    show.download(f"Export everything{without}", _exporter(library, list(entries)), "all-scores.csv")

    cohort = library.cohort(library.chosen_key)
    st.header("Change a cohort", anchor=False)
    show.note(f"{cohort.title}: {contents(cohort)}.", "strong")
    st.caption(
        "Choose another in the sidebar. To add or replace scores, upload them under its course and year."
    )
    _edit(library, cohort)
    details, buttons = st.container(), st.container(horizontal=True)
    if (
        not library.is_saved(cohort.key)
        and not hidden
        and saving.offer(library.visit, [cohort], details, buttons)
    ):
        st.rerun()
    with buttons:
        show.download(f"Export this cohort{without}", _exporter(library, [cohort.key]), "scores.csv")
        with st.popover("Delete", key=f"delete {cohort.digest}"):
            _delete(library, cohort)


def _exporter(library: Library, keys: list[CohortKey]) -> Callable[[], bytes]:
    load, hidden = library.loader(keys), library.visit.hide_names

    def export() -> bytes:
        output = io.StringIO()
        write_long_csv([cohort.anonymised() if hidden else cohort for cohort in load()], output)
        return output.getvalue().encode("utf-8-sig")

    return export


def _edit(library: Library, cohort: Cohort) -> None:
    with st.form(f"edit {cohort.digest}"):
        left, right = st.columns(2)
        course = tidy(left.text_input("Course name", cohort.course, key=f"name {cohort.digest}"))
        year = tidy(right.text_input("Year name", cohort.year, key=f"year {cohort.digest}"))
        every_year = st.checkbox("Rename the course in its other years too", value=True)
        edited = _components(cohort)
        if not st.form_submit_button("Apply changes"):
            return
        try:
            if not course:
                raise InputError("The course needs a name.")
            edits = [
                (cohort, replace(cohort, course=course, year=year, components=_as_edited(cohort, edited)))
            ]
            if every_year and course != cohort.course:
                others = [
                    library.read_uncached(key) for key in library.years_of(cohort.key[0]) if key != cohort.key
                ]
                edits += [(other, replace(other, course=course)) for other in others]
            library.edit(edits)
            for old, new in zip(cohort.component_names, edits[0][1].component_names, strict=True):
                if old != new:
                    library.visit.follow_renaming(old, new)
        except InputError as error:
            show.note(str(error), "problem")
            return
        library.visit.messages.append(("The changes were applied.", "done"))
        st.rerun()


def _components(cohort: Cohort) -> pd.DataFrame:
    frame = pd.DataFrame(
        {
            "Component": cohort.component_names,
            "Weight": pd.Series([each.weight for each in cohort.components], dtype=float),
            "Takes part": [not each.switched_off for each in cohort.components],
            "Was out of": [each.maximum for each in cohort.components],
        }
    )
    config = {"Weight": st.column_config.NumberColumn(min_value=0.0)}
    edited = st.data_editor(
        frame,
        column_config=config,
        disabled=["Was out of"],
        hide_index=True,
        placeholder="",
        key=f"parts {cohort.digest}",
    )
    st.caption("Double-click a cell to change it. Untick a component that is still being marked.")
    return edited


def _as_edited(cohort: Cohort, edited: pd.DataFrame) -> tuple[Component, ...]:
    rows = zip(
        cohort.components, edited["Component"].fillna(""), edited["Weight"], edited["Takes part"], strict=True
    )
    return tuple(
        replace(
            component.renamed(tidy(name)),
            weight=None if pd.isna(weight) else float(weight),
            switched_off=not on,
        )
        for component, name, weight, on in rows
    )


def _delete(library: Library, cohort: Cohort) -> None:
    scopes = library.scopes()
    keys = scopes[st.radio("What to delete", list(scopes), key=f"what {cohort.digest}")]
    show.note(
        f"This removes {cohort.title if keys == [cohort.key] else counted(len(keys), 'cohort')} for good."
    )
    if st.button("Delete for good", type="primary"):
        library.delete(keys)
        library.visit.messages.append((f"Deleted {counted(len(keys), 'cohort')}.", "done"))
        st.rerun()
