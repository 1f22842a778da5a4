"""How the components relate to one another."""

import streamlit as st

from dashboard.pages.kit import show
from dashboard.pages.state.visit import kept
from dashboard.presentation.domination.domination_figures import shaded_square
from dashboard.presentation.kit.rounding import Style
from dashboard.presentation.results.result_figures import scatter
from dashboard.presentation.results.result_sentences import relationship
from engine.domination.analysis import Analysis
from engine.model.identity import CohortId
from engine.results.statistics import correlations, rows_by_section


def view(analysis: Analysis) -> None:
    rows = analysis.table.rows
    if groups := rows_by_section(analysis.cohort):
        choice = kept(f"related group {analysis.cohort.id}", None, groups)
        group = st.selectbox("Section", list(groups), None, placeholder="Everyone", width=320, **choice)
        rows = rows if group is None else analysis.table_rows(groups[group])
    names, related = analysis.table.names, correlations(analysis.scores.values[rows])
    show.caption(
        "How closely each two go together, among students with both scores: 1 is in step, 0 is unrelated."
    )
    show.chart(shaded_square(names, related, Style.FIGURE), "correlations", "Correlations between components")
    first, second = _choose_pair(names, analysis.cohort.id)
    show.note(relationship(names[first], names[second], float(related[first, second])), "strong")
    drawn = scatter(analysis, rows, first, second)
    show.chart(drawn, "scatter", "A dot for each student's two scores")


def _choose_pair(names: tuple[str, ...], cohort: CohortId) -> tuple[int, int]:
    left, right = st.columns(2)
    across = left.selectbox("Across", names, **kept(f"across {cohort}", names[0], names))
    others = [name for name in names if name != across]
    up = right.selectbox("Up", others, **kept(f"up {cohort}", others[-1], others))
    return names.index(across), names.index(up)
