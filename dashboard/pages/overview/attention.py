"""What needs attention in the year that is shown."""

import streamlit as st

from dashboard.pages import course, students
from dashboard.pages.kit import show
from dashboard.pages.state.screen import Screen
from dashboard.pages.state.visit import Page, kept
from dashboard.presentation.findings.finding_sentences import NOTHING_STANDS_OUT, finding, where
from dashboard.presentation.kit.phrases import sentences
from engine.findings.agenda import Finding
from engine.findings.topics import topic_of
from engine.model.years import year_order

_FINDINGS_SHOWN, _MOST_FINDINGS = 6, 100


def view(screen: Screen) -> None:
    st.subheader("Needs attention", anchor=False)
    _findings(screen)
    _point_to_the_fuller_year(screen)


def _findings(screen: Screen) -> None:
    found = {topic_of(each): each for each in screen.agenda(screen.refs)}
    lines = [(topic, each) for topic, each in found.items() if topic not in screen.notes]
    aside = [(topic, each) for topic, each in found.items() if topic in screen.notes]
    place, more = st.container(), (lines[_FINDINGS_SHOWN:] + aside)[:_MOST_FINDINGS]
    label = f"Show {len(more)} more" + (f" ({len(aside)} of them set aside)" if aside else "")
    lines = lines[:_FINDINGS_SHOWN] + (
        more if more and st.toggle(label, **kept("more findings", False)) else []
    )
    items = [
        (topic, where(each), sentences("Set aside." if topic in screen.notes else "", finding(each)))
        for topic, each in lines
    ]
    with place:
        if not items:
            show.caption("Everything has been set aside." if aside else NOTHING_STANDS_OUT)
        elif item := found.get(show.links(show.fragment("findings", items), "findings") or ""):
            if isinstance(item, Finding):
                course.open_finding(screen, item)
            screen.visit.kept[students.TABS_KEY] = students.ACROSS_COURSES
            screen.visit.go_to(Page.STUDENTS)


def _point_to_the_fuller_year(screen: Screen) -> None:
    """One early file begins a new year, while the board is still to meet on the last."""
    now = year_order(screen.chosen.year)
    latest = {ref.key.course: ref for ref in screen.refs}.values()
    behind = [ref for ref in latest if year_order(ref.year) < now]
    last = max(behind, key=lambda ref: year_order(ref.year), default=None)
    waiting = [ref for ref in behind if last and ref.key.year == last.key.year]
    if last and len(waiting) > len(screen.of_the_year):
        line = (
            last.id,
            last.year,
            f"It is still the latest year of {len(waiting):,} courses. See its findings.",
        )
        if show.links(show.fragment("findings", [line]), "fuller year"):
            screen.visit.chosen = last.id
            st.rerun()
