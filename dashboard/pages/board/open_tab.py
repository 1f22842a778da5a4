"""What is open, with the most results at stake first."""

import streamlit as st

from dashboard.pages import finding_panel
from dashboard.pages.kit import show
from dashboard.pages.kit.reason_form import applying, reason_form, remove_note_button, setting_aside
from dashboard.pages.state.screen import Screen
from dashboard.presentation.decisions.decision_sentences import what_it_does
from dashboard.presentation.findings.finding_sentences import at_stake, finding, in_a_word, where
from dashboard.presentation.findings.notes import signed
from dashboard.presentation.kit.phrases import sentences
from engine.findings.agenda import Finding, Item
from engine.findings.topics import noted_scalings, topic_of
from engine.model.note import Note
from engine.results.effect import effect_of
from engine.results.mark_sheet import MarkSheet

_CHOSEN = "board finding"
_MOST_LISTED = 100


def open_items(screen: Screen) -> dict[str, Item]:
    """By topic. What is set aside, or about a cohort that is signed off, is not open."""
    items = (
        item
        for item in screen.agenda(screen.refs)
        if not (isinstance(item, Finding) and item.seen.cohort.sign_off)
    )
    return {topic: item for item in items if (topic := topic_of(item)) not in screen.notes}


def view(screen: Screen) -> None:
    for sheet in screen.sheets(screen.of_the_year):
        for topic, note in noted_scalings(sheet.uploaded, screen.notes).items():
            _noted_scaling(screen, sheet, topic, note)
    items = open_items(screen)
    if not items:
        show.caption("Nothing is open.")
        return
    chosen = screen.visit.kept.get(_CHOSEN)
    lines = [
        (topic, at_stake(item), where(item), in_a_word(item), topic == chosen)
        for topic, item in items.items()
    ]
    if clicked := show.links(show.fragment("agenda", lines[:_MOST_LISTED]), "agenda"):
        screen.visit.kept[_CHOSEN] = clicked
        if isinstance(opened := items.get(clicked), Finding):
            screen.visit.chosen = opened.seen.cohort.id
        st.rerun()
    item = items.get(chosen or "")
    if isinstance(item, Finding) and item.seen.cohort.id == screen.chosen.id:
        finding_panel.view(screen, item)
    elif item and chosen and not isinstance(item, Finding):
        show.note(sentences(finding(item), "They are listed under Cases."), "strong")
        reason_form(screen, chosen, setting_aside(screen, screen.of_the_year, chosen))
    else:
        show.caption("Click a finding to see its evidence, and to apply its remedy or set it aside.")


def _noted_scaling(screen: Screen, sheet: MarkSheet, topic: str, note: Note) -> None:
    """A scaling that the second workspace format noted. It is never applied unasked."""
    ref = screen.ref_of(sheet.cohort)
    scalings = [note.scaling] if note.scaling else []
    with st.container(border=True):
        show.note(f"{ref.course}: this scaling was noted, and is not applied. {note.about} {signed(note)}")
        if scalings:
            show.note(f"If applied: {what_it_does(effect_of(sheet, scalings))}", "effect")
            reason_form(
                screen, topic, applying(screen, sheet, lambda: scalings), label="The reason for applying it"
            )
        if not ref.is_read_only:
            remove_note_button(screen, [ref], topic, "Remove the note")
