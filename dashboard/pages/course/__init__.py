"""Which component dominates here, why, and how did the cohort do, this year and before?"""

from dashboard.pages import report_panel
from dashboard.pages.course import domination_tab, relationships_tab, results_tab, weights_tab, years_tab
from dashboard.pages.kit import show
from dashboard.pages.state.screen import Library
from dashboard.presentation.domination import explanation, headlines
from dashboard.presentation.results.result_sentences import weighs_most
from engine.domination.analysis import Analysis
from engine.domination.evidence import Strength
from engine.results.totals import compute_totals

TABS_KEY = "course tab"
_TABS = {
    "Domination": domination_tab.view,
    "Results": results_tab.view,
    "Relationships": relationships_tab.view,
    "Borderlines": results_tab.view_borderlines,
    "Weights": weights_tab.view,
    "Years": years_tab.view,
    "Report": report_panel.view_with_scope,
}


def view(library: Library) -> None:
    analysis = library.analysis()
    show.title(analysis.cohort.title)
    show.headline(headlines.headline(analysis))
    if not headlines.why_no_result(analysis):
        _three_answers(analysis)
    show.caption(" ".join(explanation.who_took_part(analysis) + explanation.cautions(analysis)))
    if len(analysis.table):
        name, tab = show.tabs(list(_TABS), TABS_KEY)
        with tab:
            _TABS[name](library, analysis)


def _three_answers(analysis: Analysis) -> None:
    totals = compute_totals(analysis)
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
            ("Weighs most in the total", analysis.name(totals.heaviest) or "None", weighs_most(totals)),
        ]
    )
