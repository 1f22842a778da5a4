"""Which component dominates here, why, and how did the cohort do, this year and before?"""

from enum import IntEnum, auto

from dashboard.pages import report_panel
from dashboard.pages.course import (
    domination_tab,
    mark_sheet_tab,
    relationships_tab,
    results_tab,
    rules_tab,
    years_tab,
)
from dashboard.pages.kit import show
from dashboard.pages.state.screen import Screen
from dashboard.presentation.domination import answer_cards, headlines
from engine.findings.summary import course_lead

TABS_KEY = "course tab"


class CourseTab(IntEnum):
    RESULTS = 0
    MARK_SHEET = auto()
    RULES = auto()
    DOMINATION = auto()
    RELATIONSHIPS = auto()
    YEARS = auto()
    REPORT = auto()


_TABS = {
    CourseTab.RESULTS: ("Results", results_tab.view),
    CourseTab.MARK_SHEET: ("Mark sheet", mark_sheet_tab.view),
    CourseTab.RULES: ("Rules", rules_tab.view),
    CourseTab.DOMINATION: ("What dominates", domination_tab.view),
    CourseTab.RELATIONSHIPS: ("Relationships", relationships_tab.view),
    CourseTab.YEARS: ("Years", years_tab.view),
    CourseTab.REPORT: ("Report", report_panel.view_with_scope),
}


def view(screen: Screen) -> None:
    analysis, refs = screen.analysis(), screen.years_of(screen.chosen)
    years, position = screen.summaries(refs), refs.index(screen.chosen)
    summary, over_the_years = years[position], course_lead(years, screen.chosen.year)
    show.title(analysis.cohort.title)
    show.headline(headlines.headline(analysis, summary.heaviest, over_the_years))
    if not len(analysis.table):
        return
    if not headlines.why_no_result(analysis):
        show.note(headlines.what_it_means(analysis, summary.heaviest, over_the_years))
    show.cards(
        answer_cards.cards(analysis, summary, years[position - 1] if position else None, over_the_years)
    )
    opened, tab = show.tabs([label for label, _ in _TABS.values()], TABS_KEY)
    with tab:
        _TABS[CourseTab(opened)][1](screen, analysis)
