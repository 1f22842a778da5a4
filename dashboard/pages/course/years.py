"""This course over the years."""

import streamlit as st

from dashboard.pages.kit import show
from dashboard.pages.state.screen import Screen
from dashboard.pages.state.visit import kept
from dashboard.presentation.results import result_tables
from dashboard.presentation.results.result_figures import years
from dashboard.presentation.results.result_sentences import over_the_years
from dashboard.presentation.results.result_tables import means_by_year
from engine.domination.analysis import Analysis
from engine.model.identity import name_key
from engine.results.statistics import summarise


def view(screen: Screen, analysis: Analysis) -> None:
    refs = screen.years_of(screen.chosen)
    found = screen.summaries(refs)
    show.note(over_the_years(found), "strong")
    show.table(result_tables.results_by_year(found))

    drawn = screen.years_to_compare
    analyses = [screen.analysis(ref) for ref in drawn]
    by_year = {ref.year or "No year": summarise(screen.sheet(ref), screen.settings)[:-1] for ref in drawn}
    names = list(
        {name_key(name): name for each in (analysis, *analyses) for name in each.table.names}.values()
    )
    shown = st.multiselect("Components", names, **kept(f"years {analysis.cohort.id}", names, names))
    show.chart(years(by_year, shown), "years", "Each component's spread in each year")
    show.caption(
        "Components match by name. To match two that were named differently, rename one on the Data page."
    )
    show.note("Mean scores", "strong")
    show.table(means_by_year(found))
