"""Which component dominates here, why, and how did the cohort do, this year and before?"""

from enum import IntEnum, auto
from typing import NoReturn

import streamlit as st

from dashboard.pages import questions, report_panel
from dashboard.pages.course import (
    domination_tab,
    findings_tab,
    mark_sheet_tab,
    relationships_tab,
    results_tab,
    rules_tab,
    years_tab,
)
from dashboard.pages.kit import show
from dashboard.pages.state.screen import Screen
from dashboard.pages.state.visit import Page
from dashboard.presentation.domination import answer_cards, headlines
from dashboard.presentation.findings.finding_sentences import finding
from engine.findings.agenda import Finding
from engine.findings.summary import course_lead
from engine.findings.topics import topic_of

TABS_KEY = "course tab"
_FINDINGS_SHOWN = 2


class CourseTab(IntEnum):
    RESULTS = 0
    FINDINGS = auto()
    MARK_SHEET = auto()
    RULES = auto()
    DOMINATION = auto()
    RELATIONSHIPS = auto()
    YEARS = auto()
    REPORT = auto()


_TABS = {
    CourseTab.RESULTS: ("Results", results_tab.view),
    CourseTab.FINDINGS: ("Needs attention", findings_tab.view),
    CourseTab.MARK_SHEET: ("Mark sheet", mark_sheet_tab.view),
    CourseTab.RULES: ("Rules", rules_tab.view),
    CourseTab.DOMINATION: ("What dominates", domination_tab.view),
    CourseTab.RELATIONSHIPS: ("Relationships", relationships_tab.view),
    CourseTab.YEARS: ("Years", years_tab.view),
    CourseTab.REPORT: ("Report", report_panel.view_of_the_course),
}


def view(screen: Screen) -> None:
    analysis, refs = screen.analysis(), screen.years_of(screen.chosen)
    years, position = screen.summaries(refs), refs.index(screen.chosen)
    summary, over_the_years = years[position], course_lead(years, screen.chosen.year)
    left, right = st.columns([5, 1], vertical_alignment="center")
    with left:
        show.title(analysis.cohort.title)
    with right:
        questions.choose_stage(screen)
    show.headline(headlines.headline(analysis, summary.heaviest, over_the_years))
    if not len(analysis.table):
        return
    if not headlines.why_no_result(analysis):
        show.note(headlines.what_it_means(analysis, summary.heaviest, over_the_years))
    show.cards(
        answer_cards.cards(analysis, summary, years[position - 1] if position else None, over_the_years)
    )
    with st.container():  # Whether or not it holds anything, so that the tabs keep their place.
        has_own_offer = screen.visit.kept.get(TABS_KEY) in (CourseTab.RULES, CourseTab.FINDINGS)
        questions.ask_the_first(screen, offer_too=not has_own_offer)
    _findings(screen)
    opened, tab = show.tabs([label for label, _ in _TABS.values()], TABS_KEY)
    with tab:
        _TABS[CourseTab(opened)][1](screen, analysis)


def open_finding(screen: Screen, item: Finding) -> NoReturn:
    visit = screen.visit
    visit.chosen = item.seen.cohort.id
    visit.kept |= {TABS_KEY: CourseTab.FINDINGS, findings_tab.CHOSEN_KEY: topic_of(item)}
    visit.go_to(Page.COURSE)


def _findings(screen: Screen) -> None:
    """Those that have not been set aside, unless their own tab is open."""
    place, found = (
        st.container(),
        {topic: each for each in screen.findings() if (topic := topic_of(each)) not in screen.notes},
    )
    if found and screen.visit.kept.get(TABS_KEY) != CourseTab.FINDINGS:
        lines = [(topic, "Needs attention", finding(each)) for topic, each in found.items()][:_FINDINGS_SHOWN]
        with place:
            opened = show.links(show.fragment("findings", lines), "course findings")
        if opened in found:
            open_finding(screen, found[opened])
