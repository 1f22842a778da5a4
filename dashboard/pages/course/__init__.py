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
from dashboard.presentation.domination import explanation, headlines
from dashboard.presentation.results.result_sentences import weighs_most
from engine.domination.analysis import Analysis
from engine.domination.evidence import Strength
from engine.results.achieved_weight import AchievedWeights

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
    CourseTab.DOMINATION: ("Domination", domination_tab.view),
    CourseTab.RELATIONSHIPS: ("Relationships", relationships_tab.view),
    CourseTab.YEARS: ("Years", years_tab.view),
    CourseTab.REPORT: ("Report", report_panel.view_with_scope),
}


def view(screen: Screen) -> None:
    analysis = screen.analysis()
    show.title(analysis.cohort.title)
    show.headline(headlines.headline(analysis))
    if not headlines.why_no_result(analysis):
        _three_answers(analysis, screen.weights())
    show.caption(" ".join(explanation.who_took_part(analysis) + explanation.cautions(analysis)))
    if len(analysis.table):
        position, tab = show.tabs([label for label, _ in _TABS.values()], TABS_KEY)
        with tab:
            _TABS[CourseTab(position)][1](screen, analysis)


def _three_answers(analysis: Analysis, weights: AchievedWeights | None) -> None:
    pick = analysis.name(analysis.mdds.pick) or "None"
    doubt = "" if analysis.evidence.strength is not Strength.WEAK else " (weak evidence)"
    show.cards(
        [
            ("Dominates (MDDS)", pick + doubt, headlines.meaning_of_pick(analysis)),
            (
                "Separates best",
                analysis.name(analysis.separation.pick) or "None",
                headlines.best_separator(analysis),
            ),
            (
                "Weighs most in the total",
                weights.names[weights.heaviest] if weights else "Not known",
                weighs_most(weights),
            ),
        ]
    )
