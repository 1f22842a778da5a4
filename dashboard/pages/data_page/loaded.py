"""The cohorts that are loaded, and what to do about any that are damaged."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from dashboard.department import browsing, editing, exporting
from dashboard.department.desk import CohortRef, Shelf
from dashboard.pages.kit import show
from dashboard.pages.kit.downloads import download_button
from dashboard.pages.state.screen import Screen
from dashboard.presentation.keeping.undo_sentences import ERASED, will_erase
from dashboard.presentation.kit.listing import Column, Listing
from dashboard.presentation.kit.phrases import counted

_KEPT = {Shelf.SAVED: "Saved", Shelf.UNSAVED: "Not saved"}


def view(screen: Screen) -> None:
    st.header("What is loaded", anchor=False)
    show.long_table(
        Listing(
            Column("Course", (ref.course for ref in screen.own)),
            Column("Year", (ref.year for ref in screen.own)),
            Column("Kept", map(_how_kept, screen.own)),
        )
    )
    damaged, sound = (
        [ref for ref in screen.own if ref.is_damaged],
        [ref for ref in screen.own if not ref.is_damaged],
    )
    with st.container(horizontal=True):
        if sound:
            export_button(
                screen, "Export everything that is undamaged" if damaged else "Export everything", sound
            )
        if damaged and screen.rights.manages:
            with st.popover("Delete what is damaged"):
                confirm_deleting(screen, damaged)


def _how_kept(ref: CohortRef) -> str:
    if ref.is_damaged:
        return "Damaged"
    return "Saved; yours to read" if ref.is_read_only else _KEPT[ref.shelf]


def export_button(screen: Screen, label: str, refs: Sequence[CohortRef]) -> None:
    hidden = screen.visit.hide_names
    make = partial(exporting.scores, screen.desk, refs, hide_names=hidden)
    download_button(f"{label}, without names" if hidden else label, make, key=label)


def confirm_deleting(screen: Screen, refs: Sequence[CohortRef]) -> None:
    what = refs[0].title if len(refs) == 1 else counted(len(refs), "cohort")

    def delete() -> str:
        editing.delete(screen.desk, refs)
        return f"Deleted {what}. {ERASED}"

    show.note(will_erase(what, with_damaged_file=bool(browsing.damage(screen.desk, ()))))
    # The key stands for exactly these cohorts, so that a late second click finds no button.
    st.button(
        "Delete for good",
        type="primary",
        key=f"delete {hash(tuple(refs))}",
        on_click=screen.visit.action(delete),
    )
