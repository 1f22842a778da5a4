"""How the components relate to one another."""

import streamlit as st

from dashboard.pages.course.pair import choose_pair
from dashboard.pages.kit import show
from dashboard.pages.state.screen import Screen
from dashboard.pages.state.visit import kept
from dashboard.presentation.domination.domination_figures import shaded_square
from dashboard.presentation.kit.rounding import Style
from dashboard.presentation.results.result_figures import scatter
from dashboard.presentation.results.result_sentences import relationship
from engine.domination.analysis import Analysis
from engine.results.statistics import correlations, rows_by_section


def view(screen: Screen, analysis: Analysis) -> None:
    if len(analysis.table.names) < 2:
        show.caption("It takes two components to relate them.")
        return
    rows = analysis.table.rows
    if groups := rows_by_section(analysis.cohort):
        choice = kept(f"related group {analysis.cohort.id}", None, groups)
        group = st.selectbox("Section", list(groups), None, placeholder="Everyone", width=320, **choice)
        rows = rows if group is None else analysis.table_rows(groups[group])
    names, related = analysis.table.names, correlations(analysis.scores.values[rows])
    st.subheader("Correlations", anchor=False)
    show.caption(
        "How closely each two go together, among students with both scores: 1 is in step, 0 is unrelated."
    )
    show.chart(shaded_square(names, related, Style.FIGURE), "correlations", "Correlations between components")
    st.subheader("Any pair", anchor=False)
    first, second = choose_pair(analysis, "Across", "Up", key="scatter")
    show.note(relationship(names[first], names[second], float(related[first, second])), "strong")
    drawn = scatter(analysis, rows, first, second)
    show.chart(drawn, "scatter", "A dot for each student's two scores")
