"""Which component dominates here, why, and how did the cohort do, this year and before?"""

from dashboard.ui import show
from dashboard.ui.library import Library
from dashboard.views import reports
from dashboard.views.course import domination, relationships, results, weights, years
from dashboard.wording import answer, explanation
from dashboard.wording.results import weighs_most
from engine.analysis import Analysis
from engine.evidence import Strength
from engine.totals import compute_totals

TABS_KEY = "course tab"
_TABS = {
    "Domination": domination.view,
    "Results": results.view,
    "Relationships": relationships.view,
    "Borderlines": results.view_borderlines,
    "Weights": weights.view,
    "Years": years.view,
    "Report": reports.view_with_scope,
}


def view(library: Library) -> None:
    analysis = library.analysis()
    show.title(analysis.cohort.title)
    show.headline(answer.headline(analysis))
    if not answer.why_no_result(analysis):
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
            ("Dominates (MDDS)", pick + doubt, answer.meaning_of_pick(analysis)),
            (
                "Separates best",
                analysis.name(analysis.separation.pick) or "None",
                answer.best_separator(analysis),
            ),
            ("Weighs most in the total", analysis.name(totals.heaviest) or "None", weighs_most(totals)),
        ]
    )
